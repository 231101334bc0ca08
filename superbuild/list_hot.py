#!/usr/bin/env python3
"""Writes llvm-hot.txt: the starts of the names of the functions that ordinary compiles run.

usage: list_hot.py LIBCUDAJIT_A SOURCE.cu... > llvm-hot.txt

The archive is a release's, and the sources are those of tests/kernels that compile alone. Needs
valgrind. A list that is out of date costs only memory and time.
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A start may also cover this many bytes of functions that did not run; that keeps the list short.
SLACK = 2000


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def functions_run(program: Path, source: Path) -> set[str]:
    profile = program.with_suffix(".profile")
    options = ["--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}"]
    output("valgrind", "--tool=callgrind", *options, program, source.read_text())
    return set(re.findall(r"^fn=(\w+)", profile.read_text(), re.MULTILINE))


def starts(symbols: list[list[str]], run: set[str]) -> list[str]:
    """Each symbol is a name, a kind, an address and a size. Several may share an address."""
    hot = {address for name, _, address, _ in symbols if name in run}
    names = [name for name, *_ in symbols]
    cold = [0, *accumulate(0 if at in hot else int(size, 16) for _, _, at, size in symbols)]

    def cold_bytes(start: str) -> int:
        return cold[bisect_left(names, start + "~")] - cold[bisect_left(names, start)]

    def shortest(name: str) -> str:
        return next((name[:n] for n in range(1, len(name)) if cold_bytes(name[:n]) <= SLACK), name)

    return sorted({shortest(name) for name, _, address, _ in symbols if address in hot})


def main() -> None:
    archive, *sources = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "compile"
        host = ROOT / "tests/bench/first_compile.c"
        output("cc", "-I", ROOT, host, archive, "-ldl", "-lpthread", "-lm", "-o", program)
        run = set().union(*(functions_run(program, source) for source in sources))
        lines = re.findall(r"^\w+ [tT] \w+ \w+$", output("nm", "-P", program), re.MULTILINE)
    print("# Made by list_hot.py. The seal puts the functions whose names start so side by side.")
    words = " ".join(starts(sorted(map(str.split, lines)), run))
    print(textwrap.fill(words, 100, break_long_words=False))


if __name__ == "__main__":
    main()
