"""Sums up a run by side, by symptom and by feature, and tells known kinds of wrong code apart."""

from collections import Counter, defaultdict

from sides import OURS, THEIRS

# The kinds of wrong code that cudajit has had. A kernel can show a kind if it has all the features
# of one of its lines. Those with no line are errors in the source, which no valid kernel can show.
KINDS = {
    "static variables that the host fills": ["static-variable"],
    "--ftz with half or bfloat16": ["flush half", "flush bfloat16"],
    "float to integer out of range": ["saturation", "known-saturation"],
    "a pointer stored and loaded again": ["stored-pointer cluster"],
    "arrays read through a wider type": ["wider-view"],
    "__restrict__ across a barrier": ["restrict barrier", "restrict syncwarp"],
    "bool bytes, long shifts, widening multiplies": [
        "bool-bytes",
        "long-shift",
        "known-long-shift",
        "widening",
    ],
    "shared addresses in initialisers, local atomics, odd names": [
        "shared-initialiser",
        "local-atomic",
        "odd-name",
    ],
    "an abstract base class": ["abstract"],
    "a jump past a destructor": [],
    "delayed template parsing": [],
    "the host's rounding mode": ["host-rounding"],
    "too low a PTX version": ["large-parameter", "alloca", "relaxed-barrier", "simd"],
    "memory past the limits": [],
}
# OpenCL's results come through another compiler too, so they prove no kind.
WITNESSES = ("ptxas", "cpu", "gpu")
CAUSES = {cause: kind for kind, causes in KINDS.items() for cause in causes}


def causes_in(checked):
    return [cause for cause in CAUSES if set(cause.split()) <= checked.features]


def faults_of(results, sides):
    return [
        (each, side)
        for each in results
        for side, outcome in each.outcomes.items()
        if side in sides and outcome.is_fault
    ]


class Triage:
    """Chooses the faults to reduce: one for each symptom and likely cause, and then more."""

    def __init__(self, results):
        self.topics, self.tries, self.taken = defaultdict(list), Counter(), set()
        self.reduced = []
        for checked, side in faults_of(results, OURS + THEIRS):
            self.topics[side, checked.outcomes[side].signature].append((checked, side))
            for cause in causes_in(checked) * (side in WITNESSES):
                self.topics[cause].append((checked, side))
        for faults in self.topics.values():
            faults.sort(key=lambda fault: (len(causes_in(fault[0])), fault[0].size))

    def next(self):
        for topic in sorted(
            self.topics, key=lambda topic: (self.tries[topic], topic not in CAUSES)
        ):
            for checked, side in self.topics[topic]:
                if (checked.seed, side) not in self.taken:
                    self.taken.add((checked.seed, side))
                    self.tries[topic] += 1
                    return checked.seed, side, checked.outcomes[side].signature
        return None

    def add(self, checked):
        self.reduced.append(checked)
        ((side, outcome),) = checked.outcomes.items()
        if side in WITNESSES and len(causes := causes_in(checked)) == 1:
            self.tries[causes[0]] += 100
        if outcome.verdict != "wrong":
            self.tries[side, outcome.signature] += 100


def print_sides(results, sides):
    print(f"\n{'side':14}{'kernels':>8}{'agree':>8}{'differ':>8}{'not taken':>11}{'ms each':>9}")
    for side in ("generator", "reference", *sides):
        ran = [each for each in results if side in each.seconds or side in each.outcomes]
        verdicts = Counter(each.outcomes[side].verdict for each in ran if side in each.outcomes)
        good, outside = verdicts.pop("ok", 0), verdicts.pop("not taken", 0)
        each_ms = 1000 * sum(each.seconds[side] for each in ran) / max(len(ran), 1)
        counts = f"{good:8}{verdicts.total():8}{outside:11}" if side != "generator" else " " * 27
        print(f"{side:14}{len(ran):8}{counts}{each_ms:9.0f}")


def print_symptoms(title, results, sides, is_wanted=lambda outcome: outcome.is_fault):
    seeds = defaultdict(list)
    for each in results:
        for side, outcome in each.outcomes.items():
            if side in sides and is_wanted(outcome):
                seeds[side, outcome.signature].append(each.seed)
    if seeds:
        print(f"\n{title}")
    for (side, signature), found in sorted(seeds.items(), key=lambda item: -len(item[1]))[:30]:
        print(f"{len(found):6}  {side}: {signature}; seeds {' '.join(map(str, found[:6]))}")


def print_features(results, side):
    """Lists the feature that best predicts a fault, then the best among the rest, and so on."""
    left = [each for each in results if side in each.outcomes]
    lines = []
    while len(lines) < 10:
        failing = [each for each in left if each.outcomes[side].is_fault]
        having, failed = (
            Counter(f for each in group for f in each.features) for group in (left, failing)
        )
        best = max(sorted(failed), key=lambda f: failed[f] / (having[f] + 10), default=None)
        if (
            not best
            or failed[best] < 3
            or failed[best] / having[best] < 1.5 * len(failing) / len(left)
        ):
            break
        lines.append(f"{best} {failed[best]}/{having[best]}")
        left = [each for each in left if best not in each.features]
    if lines:
        rest = sum(each.outcomes[side].is_fault for each in left)
        print(f"  {side}: {', '.join(lines)}, the rest {rest}/{len(left)}")


def print_kinds(reduced):
    """A kind counts as found if a reduced kernel still fails, and can show no other known kind.

    A fault of a new kind may have such features by chance, so the kernel is named, to be read.
    """
    proofs, faults = defaultdict(dict), faults_of(reduced, WITNESSES)
    # A message that also comes with no known cause has another cause.
    unexplained = {each.outcomes[side].signature for each, side in faults if not causes_in(each)}
    for checked, side in faults:
        causes, outcome = causes_in(checked), checked.outcomes[side]
        if outcome.verdict != "wrong" and outcome.signature in unexplained:
            continue
        if len({CAUSES[cause] for cause in causes}) == 1:
            proof = f"seed {checked.seed}, {side}, {outcome.signature[:80]}"
            proofs[CAUSES[causes[0]]].setdefault(" or ".join(causes), proof)
    print("\nKnown kinds of wrong code, by reduced kernels with the features of one kind alone:")
    for kind, causes in KINDS.items():
        print(f"  {'FOUND' if kind in proofs else '-' if causes else 'n/a':7}{kind}")
        for cause, proof in proofs.get(kind, {}).items():
            print(f"           {cause}: {proof}")
    print(f"  {len(proofs)} of {len(KINDS)} kinds found")


def print_report(results, sides):
    print_sides(results, sides)
    print_symptoms(
        "Kernels with no one right result, a fault of the generator:", results, ["reference"]
    )
    print_symptoms(
        "Outside the translator's subset:", results, OURS, lambda each: each.verdict == "not taken"
    )
    print_symptoms("Faults of ours:", results, OURS)
    print_symptoms("Where NVRTC differs from the reference:", results, THEIRS)
    if faults_of(results, sides):
        print("\nKernels that differ, of those that have a feature and none before it:")
    for side in sides:
        print_features(results, side)
