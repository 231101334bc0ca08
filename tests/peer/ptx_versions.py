#!/usr/bin/python3
"""The PTX version that we choose is exactly the oldest that ptxas accepts for the code we wrote.

usage: ptx_versions.py [--all] [samples | cccl | cutlass | toolkit]...

The samples are those of ptx_versions.txt. The other groups are the inline assembly of installed
headers; without --all they are thinned out, and tried only on the oldest GPU that has them.
PTXAS names another assembler, such as CUDA 12's for sm_101.
"""

import bisect
import functools
import itertools
import os
import re
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from nvrtc import ROOT, TOOLKIT

PTXAS = Path(os.environ.get("PTXAS", TOOLKIT / "bin/ptxas"))
VERSIONS = [*range(70, 79), *range(80, 89), 90]
GPUS = (
    "sm_75 sm_80 sm_89 sm_90 sm_90a sm_100 sm_100a sm_101a sm_120 sm_120a sm_100f sm_103a".split()
)
PARAMETERS = "short *h, int *r, long long *l, float *f, double *d, __int128 *q"
THINNED = 300  # statements of each outside group, without --all

# For code that matches these patterns we choose at least this version, even if the installed ptxas
# accepts an older one.
FLOORS = {
    r"fence\.(acquire|release)\.": 86,  # CUDA 13.1 asks for it, and 12.8 to 13.0 do not.
    r"tcgen05\S*\.block_scale(?!\.scale_vec)": 88,  # 12.9 and 13.0 do, and 12.8 and 13.1 do not.
    r"^sm_1\d\d(?s:.*)\.elemtype": 87,  # It depends on an operand's value, which we do not see.
    r"^sm_88 ": 90,  # 13.0 takes it from 7.3, but no older driver knows that GPU.
}


@dataclass(eq=False)
class Case:
    name: str
    source: str
    gpu: str
    optional: bool = False  # Not every ptxas assembles it.
    ours: int = 0
    code: str = ""  # the PTX after its heading
    floor: int = 0
    oldest: int = 0  # the oldest version that ptxas accepts, or 0 for none
    complaint: str = ""


def kernel(body):
    return f"__global__ void KERNEL({PARAMETERS}) {{ {body} }}"


def assembly(literals, operands):
    """Each operand is a constraint's letter or a number. All are inputs, to keep the PTX short."""
    inputs = (f'"{o}"({o}[{i}])' if o.isalpha() else f'"n"({o})' for i, o in enumerate(operands))
    return kernel(f"asm volatile({literals} :: {', '.join(inputs)});")


def compile_case(case, serial=itertools.count()):  # noqa: B008
    from api import Error, compile_for, read, text_of

    try:
        program = compile_for(case.gpu, case.source, "sample.cu", [f"-DKERNEL=k{next(serial)}"])
    except Error as error:
        case.complaint = next((s for s in error.log.splitlines() if "error" in s), str(error))
        return
    ptx = text_of(program, "ptx")
    read("program_release", None, program)
    case.ours = int("".join(re.search(r"^\.version (\d+)\.(\d)", ptx, re.M).groups()))
    case.code = ptx.partition(".address_size 64\n")[2]


# Asking ptxas.


def dotted(version):
    return f"{version // 10}.{version % 10}"


def assemble(gpu, version, code):
    """Returns the errors, as pairs of a line of `code` (0 if there is none) and a message."""
    # CUDA 13's assembler has no older GPUs, but still reads their PTX.
    arch = gpu if int(re.search(r"\d+", gpu)[0]) >= 75 else "sm_75"
    text = f".version {dotted(version)} .target {gpu} .address_size 64 {code}"
    command = [PTXAS, f"-arch={arch}", "-O0", "-o", os.devnull, "-"]
    done = subprocess.run(command, input=text, capture_output=True, text=True)
    errors = re.findall(r"(?:line (\d+); )?(?:error|fatal) *: (.*)", done.stderr)
    return [(int(n or 0), m) for n, m in errors or [(0, "ptxas crashed")] if done.returncode]


@functools.cache
def versions_of(gpu):
    empty = ".entry k() { ret; }"
    known = list(itertools.dropwhile(lambda v: assemble(gpu, v, empty), VERSIONS))
    while known and assemble(gpu, known[-1], empty):
        known.pop()
    return known


def accepted(cases, gpu, version):
    """Returns the cases that ptxas accepts. It assembles them as one file, drops those that the
    errors point at, and tries again."""
    while cases:
        errors = assemble(gpu, version, "".join(case.code for case in cases))
        if not errors:
            break
        ends = list(itertools.accumulate(case.code.count("\n") for case in cases))
        blamed = {
            cases[bisect.bisect_left(ends, n)]: m for n, m in errors[::-1] if 0 < n <= ends[-1]
        }
        if len(cases) == 1:
            blamed = {cases[0]: errors[0][1]}
        if not blamed:
            half = len(cases) // 2
            return accepted(cases[:half], gpu, version) + accepted(cases[half:], gpu, version)
        for case, message in blamed.items():
            case.complaint = message
        cases = [case for case in cases if case not in blamed]
    return cases


def floor_of(case):
    text = f"{case.gpu} {case.code}"
    return max((version for code, version in FLOORS.items() if re.search(code, text)), default=0)


def judge(cases):
    by_gpu = defaultdict(list)
    for case in cases:
        compile_case(case)
        case.floor = floor_of(case)
        if case.code:
            by_gpu[case.gpu].append(case)
    for gpu, left in by_gpu.items():
        for version in versions_of(gpu):
            for case in accepted([c for c in left if c.floor <= version], gpu, version):
                case.oldest = version
            left = [case for case in left if not case.oldest]


def is_beyond_ptxas(case):
    return case.ours > versions_of(case.gpu)[-1] or (
        case.optional and case.ours and not case.oldest
    )


def fault_of(case):
    if not case.ours:
        return f"does not compile: {case.complaint}"
    if not case.oldest:
        return f"no version serves: {case.complaint}"
    if case.ours != case.oldest:
        return f"we chose {dotted(case.ours)}, and the oldest that serves is {dotted(case.oldest)}"
    return None


# Our own samples.


def sample_source(language, line):
    if language == "cuda":
        headers = "".join(f"#include <{name}>\n" for name in re.findall(r"#include <(.*?)>", line))
        line = re.sub(r"#include <.*?>", "", line)
        return headers + (line if "KERNEL" in line else kernel(line))
    operands = []

    def number(match):
        first = len(operands)
        operands.extend([match[1]] * int(match[2] or 1))
        return ", ".join(f"%{i}" for i in range(first, len(operands)))

    text = re.sub(r"\$([hrlfdq]\b|\d+)(?:\*(\d+))?", number, line).replace('"', '\\"')
    return assembly(f'"{{ .reg .pred p; {text}\\n}}"', operands)


def own_samples():
    cases = []
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if heading := re.fullmatch(r"\[(ptx|cuda) (.*?)( if-accepted)?\]", line):
            language, gpus, optional = heading[1], heading[2].split(), bool(heading[3])
        elif line.partition(" ")[0] not in ("", "#"):
            cases += [Case(line, sample_source(language, line), gpu, optional) for gpu in gpus]
    return cases


# The statements of other people's headers.

STRING = r'"(?:[^"\\\n]|\\.)*"'
OPERAND = r'"[=+&]*([hrlfdqn])"\s*\(\s*(\d*)'


def statements_in(path):
    """Yields the string literals and the operands of each statement that needs no macro."""
    text = path.read_text(errors="replace").replace("\\\n", "")
    text = re.sub(rf"({STRING})|//.*|/\*(?s:.*?)\*/", lambda match: match[1] or " ", text)
    start = r"\b_*asm_*\s*(?:_*volatile_*\s*)?\("
    for match in re.finditer(rf"{start}\s*((?:{STRING}\s*)+)([:)][^;]*);", text):
        literals = " ".join(re.findall(STRING, match[1]))
        if "(" not in match[2] and ":" not in match[2]:
            literals = literals.replace("%", "%%")
        operands = re.findall(OPERAND, match[2])
        yield literals, tuple((n or "1") if kind == "n" else kind for kind, n in operands)


def headers_of(group):
    if group == "cutlass":
        fetch = subprocess.run([ROOT / "tests/corpus/fetch"], stdout=subprocess.PIPE, text=True)
        folders = [Path(fetch.stdout.strip()) / "include"] if fetch.returncode == 0 else []
    else:
        folders = [TOOLKIT / "include"]
    paths = sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())
    return [path for path in paths if ("cccl" in path.parts) == (group == "cccl")]


def mnemonics(literals):
    return " ".join(re.findall(r"\b[a-z]\w*(?:\.[\w:]+)+|%%\w+", re.sub(r"\\.", " ", literals)))


def thinned(statements):
    """Prefers the statements that pair an opcode with a modifier for the first time."""
    seen, novel, rest = set(), [], []
    for statement in statements:
        words = [
            name.split(".") for name in re.sub(r"n\d+k", "nk", mnemonics(statement[0])).split()
        ]
        pairs = {(name[0], word) for name in words for word in name}
        (rest if pairs <= seen else novel).append(statement)
        seen |= pairs
    room = max(THINNED - len(novel), 1)
    return novel + rest[:: len(rest) // room + 1]


def harvest(group, everything):
    statements = list(dict.fromkeys(s for path in headers_of(group) for s in statements_in(path)))
    probes = [
        Case(mnemonics(literals) or literals, assembly(literals, operands), GPUS[0])
        for literals, operands in (statements if everything else thinned(statements))
    ]
    for probe in probes:
        compile_case(probe)
    cases, left = [], [probe for probe in probes if probe.code]
    for gpu in filter(versions_of, GPUS):
        valid = accepted(left, gpu, versions_of(gpu)[-1])
        cases += [Case(probe.name, probe.source, gpu) for probe in valid]
        if not everything:
            left = [probe for probe in left if probe not in valid]
    usable = len({case.source for case in cases})
    return cases, f"; of {len(statements)} statements, {len(probes)} tried and {usable} valid alone"


def main():
    groups = ["samples", "cccl", "cutlass", "toolkit"]
    if not {*sys.argv[1:]} <= {*groups, "--all"}:
        print(__doc__, file=sys.stderr)
        return 2
    if not PTXAS.exists():
        print("SKIPPED ptx_versions: NO PTXAS\n0 passed, 0 failed, 1 skipped")
        return 0
    sys.path.append(str(ROOT / "tests/opencl"))
    passed = failed = skipped = 0
    for group in [group for group in groups if group in sys.argv] or groups:
        if group == "samples":
            cases, note = own_samples(), ""
        else:
            cases, note = harvest(group, "--all" in sys.argv)
        for gpu in sorted({case.gpu for case in cases if not versions_of(case.gpu)}):
            print(f"SKIPPED {group}: THIS PTXAS HAS NO {gpu}")
            skipped += 1
        if not cases:
            print(f"SKIPPED {group}: NO HEADERS")
            skipped += 1
            continue
        cases = [case for case in cases if versions_of(case.gpu)]
        judge(cases)
        for case in [case for case in cases if is_beyond_ptxas(case)]:
            print(f"SKIPPED {group}: THIS PTXAS IS TOO OLD FOR {case.gpu}: {case.name}")
            cases.remove(case)
            skipped += 1
        faults = [f"{c.gpu}: {c.name}\n    {fault}" for c in cases if (fault := fault_of(c))]
        passed, failed = passed + len(cases) - len(faults), failed + len(faults)
        verdict = "FAILED " if faults else "ok     "
        print(f"{verdict} {group}: {len(cases)} cases{note}", *faults, sep="\n  ", flush=True)
    print(f"{passed} passed, {failed} failed, {skipped} skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
