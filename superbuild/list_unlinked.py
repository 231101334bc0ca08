#!/usr/bin/env python3
"""Writes llvm-unlinked.txt: the files of LLVM that the source build need not compile.

usage: list_unlinked.py LLVM_LIB_DIR BRIDGE_OBJECT... > llvm-unlinked.txt

With the libraries and objects for aarch64, the result is llvm-unlinked-aarch64.txt.

LLVM_LIB_DIR holds the complete static libraries of an installed LLVM. A file is needed when some
of its code can be reached from the bridge or from a needed file's static constructors.
"""

import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

HERE = Path(__file__).parent
# LLVM compiles this file only for the processors that need it, but Debian compiles it for all.
BY_PROCESSOR = {"blake3_neon"}


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def libraries() -> list[str]:
    text = (HERE / "llvm-libraries.cmake").read_text()
    return sorted(set(re.findall(r"\b(?:clang[A-Z]|LLVM[A-Za-z])\w*", text)))


def unpack(archive: Path, folder: Path) -> list[Path]:
    """Extracts every member, even where an archive holds two with the same name."""
    members: list[Path] = []
    names = output("ar", "t", archive).split()
    folder.mkdir()
    output("ar", "x", f"--output={folder}", archive)
    for name in sorted(set(names)):
        for nth in range(1, names.count(name) + 1):
            if names.count(name) > 1:
                output("ar", "xN", str(nth), f"--output={folder}", archive, name)
            members.append((folder / name).rename(folder / f"{name}.{nth}"))
    return members


def symbols(kind: str, *objects: Path) -> list[list[str]]:
    lines = output("llvm-nm-22", "-APg", kind, *objects).splitlines()
    return [line.replace(": ", " ", 1).split() for line in lines]


def needed_objects(objects: list[Path], bridge: list[Path], scratch: Path) -> set[Path]:
    definer: dict[str, Path] = {}
    for path, name, kind, *_ in symbols("--defined-only", *objects):
        if kind not in "WVu" or name not in definer:
            definer[name] = Path(path)
    roots = [name for _, name, kind, *_ in symbols("--defined-only", *bridge) if kind == "T"]
    needed = {definer[root] for root in roots if root in definer}
    linked = scratch / "linked.o"
    while True:
        keep = [f"--undefined={root}" for root in roots]
        output("ld.lld-22", "-r", "--gc-sections", *keep, "-o", linked, *bridge, *sorted(needed))
        missing = {definer[s[1]] for s in symbols("--undefined-only", linked) if s[1] in definer}
        if missing <= needed:
            return needed
        needed |= missing


def main() -> None:
    lib_dir, *bridge = map(Path, sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        members = {n: unpack(lib_dir / f"lib{n}.a", scratch / n) for n in libraries()}
        needed = needed_objects([m for ms in members.values() for m in ms], bridge, scratch)
    print("# Made by list_unlinked.py. Each line: a library, then files of it that nothing links.")
    for library, files in members.items():
        used = {file.name.split(".")[0] for file in files if file in needed}
        unused = sorted({file.name.split(".")[0] for file in files} - used - BY_PROCESSOR)
        if not used and re.match("LLVM(X86|AArch64|MCDisassembler)", library):
            continue  # the back end of the other architecture
        if not used:
            print(f"nothing links {library}", file=sys.stderr)
            continue  # CMake refuses a library that has no sources
        for line in textwrap.wrap(" ".join(unused), 99 - len(library), break_on_hyphens=False):
            print(library, line)


if __name__ == "__main__":
    main()
