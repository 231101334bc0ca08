#!/usr/bin/env python3
"""Writes llvm-profiled.txt: the files of LLVM and Clang in which compiles spend their time.

usage: list_profiled.py BUILD CORPUS > llvm-profiled.txt

BUILD is a build folder, and CORPUS is the folder that tests/corpus/fetch prints. This needs perf.
"""

import re
import sys
import tempfile
import textwrap
from collections import Counter, defaultdict
from pathlib import Path

from list_hot import ROOT, link_with_names, output, seal_command

# The listed files hold this share of the time that is spent in LLVM's and Clang's own files.
SHARE = 0.93


def owners(archives: list[str]) -> dict[str, tuple[str, str]]:
    """Returns the library and the file of each function that is not inline."""
    found: dict[str, tuple[str, str]] = {}
    for line in output("nm", "-A", "-P", "--defined-only", *archives).splitlines():
        if match := re.match(r".*/lib(\w+)\.a\[(\w+)\.cpp\.o\]: (\w+) [Tt]", line):
            found.setdefault(match[3], (match[1], match[2]))
    return found


def samples(command: Path, corpus: str) -> Counter[str]:
    data = command.with_suffix(".perf")
    output("perf", "record", "-q", "-o", data, ROOT / "superbuild/train.py", command, corpus)
    return Counter(output("perf", "script", "-i", data, "-F", "ip,sym", "--no-demangle").split())


def choose(counts: Counter[str], files: dict[str, tuple[str, str]]) -> dict[str, list[str]]:
    times: Counter[tuple[str, str]] = Counter()
    for function in counts.keys() & files.keys():
        times[files[function]] += counts[function]
    chosen = defaultdict(list)
    left = SHARE * times.total()
    for (library, file), time in times.most_common():
        if left > 0:
            chosen[library].append(file)
        left -= time
    return chosen


def write(chosen: dict[str, list[str]]) -> None:
    print("# Made by list_profiled.py. Compiles spend their time in these files.")
    for library, files in sorted(chosen.items()):
        for line in textwrap.wrap(" ".join(sorted(files)), 99 - len(library)):
            print(library, line)


def main() -> None:
    build, corpus = Path(sys.argv[1]), sys.argv[2]
    others = next(word for word in seal_command(build) if word.startswith("-DOTHERS="))
    with tempfile.TemporaryDirectory() as folder:
        command = Path(folder) / "cudajit"
        objects = list(build.glob("impl/CMakeFiles/cudajit_command_objects.dir/**/*.o"))
        link_with_names(build, command, objects, "llvm_with_host")
        write(choose(samples(command, corpus), owners(others.split("=")[1].split(";"))))


if __name__ == "__main__":
    main()
