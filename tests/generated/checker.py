"""Runs kernels on the sides and holds their results against the reference. One to each job."""

import functools
import time
from collections import Counter
from dataclasses import dataclass, field, replace

import sides
from case import digest
from kernel import generate
from reducer import reduce
from reference import Invalid
from scope import THREADS
from worker import Outcome, Worker


@dataclass
class Checked:
    seed: int
    features: set
    size: int
    outcomes: dict = field(default_factory=dict)  # by side
    seconds: Counter = field(default_factory=Counter)  # by side
    answer: tuple = ()  # the digests of the kernel and of its right results


def difference(case, expected, got):
    """Names the first output that differs, and the line that writes it."""
    at = next(i for i in range(len(expected)) if expected[i] != got[i]) // 8 * 8
    right, wrong = (int.from_bytes(data[at : at + 8], "little") for data in (expected, got))
    place = f"byte {at - case.out_bytes} of what the host reads back"
    if at < case.out_bytes:
        threads = case.blocks * THREADS
        row, thread = divmod(at // 8, threads)
        lines = enumerate(case.source.splitlines(), 1)
        line = next(
            (n for n, text in lines if f"out[{row} * " in text or f"out + {row} * " in text), "?"
        )
        place = f"out[{row} * {threads} + {thread}], from line {line},"
    return f"{place} is {wrong:#x}, not {right:#x}"


class Checker:
    def __init__(self, strides, reference, answers, folder):
        """A side runs on the seeds that its stride divides, and on those that fail elsewhere."""
        self.strides = dict(sorted(strides.items(), key=lambda each: each[1]))
        self.reference, self.answers, self.folder = reference, answers, folder
        self.workers = {}

    def call(self, function, side, case):
        # The two sides on the GPU share a context, since each context costs time and memory.
        worker = self.workers.setdefault("gpu" if side == "nvrtc" else side, Worker())
        return worker.call(function, side, case)

    def judge(self, side, case, right_digest, expected):
        """`expected` is a function, so that the results are made only if the digest differs."""
        outcome = self.call(sides.run, side, case)
        if outcome.results is not None and digest(outcome.results) != right_digest:
            right = expected()
            if isinstance(right, Invalid):
                return replace(outcome, verdict="no reference", message=str(right), results=None)
            if right != outcome.results:
                outcome.verdict, outcome.message = "wrong", difference(case, right, outcome.results)
        return replace(outcome, results=None)

    def check(self, seeds, deadline):
        began = time.monotonic()
        if began > deadline:
            return []
        cases = [generate(seed) for seed in seeds]
        prints = {case.seed: case.fingerprint() for case in cases}
        generated = time.monotonic()
        unknown = [case for case in cases if prints[case.seed] not in self.answers]
        results = dict(zip((c.seed for c in unknown), self.reference.results(unknown), strict=True))
        shares = {"generator": generated - began, "reference": time.monotonic() - generated}
        done = []
        for case in cases:
            if time.monotonic() > deadline:
                break
            done.append(self.check_one(case, prints[case.seed], results))
            done[-1].seconds.update({name: whole / len(cases) for name, whole in shares.items()})
        return done

    def check_one(self, case, fingerprint, results):
        def expected():
            if case.seed not in results:
                (results[case.seed],) = self.reference.results([case])
            return results[case.seed]

        checked = Checked(case.seed, case.features, len(case.source))
        if isinstance(results.get(case.seed), Invalid):
            checked.outcomes["reference"] = Outcome("invalid kernel", str(expected()))
            self.keep(case, {}, str(case.seed))
            return checked
        checked.outcomes["reference"] = Outcome("ok")
        checked.answer = fingerprint, self.answers.get(fingerprint) or digest(expected())
        for side, stride in self.strides.items():
            has_failed = any(each.is_fault for each in checked.outcomes.values())
            if sides.applies(side, case) and (case.seed % stride == 0 or has_failed):
                checked.outcomes[side] = self.judge(side, case, checked.answer[1], expected)
                checked.seconds[side] = checked.outcomes[side].seconds
        if faults := {side: each for side, each in checked.outcomes.items() if each.is_fault}:
            self.keep(case, faults, str(case.seed))
        return checked

    def keep(self, case, faults, name, with_listings=False):
        if not self.folder:
            return
        notes = [f"seed {case.seed}: {case.blocks} blocks of {THREADS} threads, {case.target}"]
        notes += [f"{side}: {each.verdict}: {each.message}" for side, each in faults.items()]
        notes.append(f"features: {' '.join(sorted(case.features))}")
        scalars = ", ".join(data.hex() for _, data in case.given[:3])
        notes.append(
            f"bytes of zero, count and scale: {scalars}; dynamic shared: {case.dynamic_bytes}"
        )
        (self.folder / f"{name}.cu").write_text(case.source + "".join(f"// {n}\n" for n in notes))
        for side in faults:
            # NVRTC is slow, and its listing is wanted only once the kernel is small.
            if side in sides.OURS or with_listings:
                ending = "cl" if side == "opencl" else "ptx" if side in sides.OURS else "nvrtc.ptx"
                text = self.call(sides.listing, side, case).results
                (self.folder / f"{name}.{ending}").write_bytes(text or b"")

    def reduced(self, seed, side, signature, deadline):
        """The same fault in a smaller kernel, or None if it does not come again."""
        outcomes = {}

        def still_fails(case):
            expected = functools.cache(lambda: self.reference.results([case])[0])
            outcome = outcomes[case.source] = self.judge(side, case, None, expected)
            return outcome.signature == signature and not isinstance(expected(), Invalid)

        case = generate(seed)
        if not still_fails(case):
            return None
        case = reduce(case, still_fails, deadline)
        faults = {side: outcomes[case.source]}
        self.keep(case, faults, f"{seed}-{side}-reduced", with_listings=True)
        return Checked(seed, case.features, len(case.source), faults)
