"""Shrinks a kernel by dropping statements and options and putting constants for expressions."""

import time
from dataclasses import replace

import marks


def layer(text, depth):
    """The optional pieces that lie within that many others."""
    found, ends = [], []
    for piece in marks.pieces(text):
        while ends and ends[-1] <= piece[0]:
            ends.pop()
        if len(ends) == depth:
            found.append(piece)
        ends.append(piece[2])
    return found


def pruned(case):
    parts = marks.reachable(marks.definitions(case.text), ["header", "entry"])
    return replace(case, text="".join(marks.definition(*part) for part in parts.items()))


def reduce(case, still_fails, deadline):
    def drop(pieces):
        """Tries all at once, and then each half. The later goes first, so no piece moves."""
        nonlocal case
        if not pieces or time.monotonic() > deadline:
            return
        if text := marks.without(case.text, pieces):
            smaller = replace(case, text=text)
            is_same = (smaller.source, smaller.features) == (case.source, case.features)
            if is_same or still_fails(smaller):
                case = smaller
                return
        if len(pieces) > 1:
            drop(pieces[len(pieces) // 2 :])
            drop(pieces[: len(pieces) // 2])

    # An expression that goes may have been the last use of a declaration, hence the second round.
    for _ in range(2):
        case, depth = pruned(case), 0
        while pieces := layer(case.text, depth):
            drop(pieces)
            case, depth = pruned(case), depth + 1
    return case
