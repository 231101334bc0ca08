"""The marked text that the generator writes, from which a kernel's sources are rendered.

Marks say what only the host or only a device sees, which feature wrote a piece, and which pieces
the reducer may replace. Features are read back from the text, so a piece that the generator
discards or the reducer drops takes its features along.
"""

import re

SEPARATOR = "\f"
NAME = re.compile(r"\b[A-Za-z_]\w*")
GENERATED_NAME = re.compile(r"\b[A-Za-z]+_\d+\b")


def host(text):
    return f"‹{text}›"


def device(text):
    return f"⟨{text}⟩"


def tag(feature):
    return f"«{feature}»" if feature else ""


def optional(text, otherwise=""):
    """The kernel stays well defined with `otherwise`, which has no optional piece, in its place."""
    return f"⟦{text}¦{otherwise}⟧"


def fixed(text):
    """The text with nothing optional, so that its copies stay alike."""
    return re.sub("⟦|¦[^⟧]*⟧", "", text)


def features(text):
    return set(re.findall("«([^»]*)»", text))


def definition(name, text):
    """Something at file scope. It is rendered only where its name is used."""
    return f"{name}\v{text}{SEPARATOR}"


def definitions(text):
    return dict(part.split("\v") for part in text.split(SEPARATOR)[:-1])


def reachable(parts, roots):
    """Those of the definitions that the roots need. Each uses only earlier ones."""
    needed = set(roots)
    for name in reversed(parts):
        if name in needed:
            needed.update(NAME.findall(re.sub("«[^»]*»", " ", parts[name])))
    return {name: text for name, text in parts.items() if name in needed}


def render(text, for_host=False):
    hidden = "⟨[^⟩]*⟩" if for_host else "‹[^›]*›"
    plain = re.sub(f"{hidden}|«[^»]*»|[‹›⟨⟩]", "", fixed(text))
    lines, depth = [], 0
    for line in filter(None, map(str.strip, plain.split("\n"))):
        lines.append("  " * (depth - line.startswith("}")) * (line[0] != "#") + line)
        depth += line.count("{") - line.count("}")
    return "\n".join(lines) + "\n"


def pieces(text):
    """The (start, middle, end) of each optional piece, an outer one before those in it."""
    found, open_ones = [], []
    for mark in re.finditer("[⟦¦⟧]", text):
        if mark[0] == "⟦":
            open_ones.append([mark.start()])
            found.append(open_ones[-1])
        elif mark[0] == "¦":
            open_ones[-1].append(mark.start())
        else:
            open_ones.pop().append(mark.end())
    return [tuple(piece) for piece in found]


def without(text, dropped):
    """The text with those pieces replaced, or None if it would use what they declare."""
    kept, gone, at = [], set(), 0
    for start, middle, end in dropped:
        if start < at:
            continue
        kept += [text[at:start], text[middle + 1 : end - 1]]
        # Generated names are unique, so the first mention of one declares it.
        earlier = set(GENERATED_NAME.findall(text, 0, start))
        gone |= set(GENERATED_NAME.findall(text, start, middle)) - earlier
        at = end
    rest = "".join([*kept, text[at:]])
    return None if gone & set(GENERATED_NAME.findall(rest)) else rest
