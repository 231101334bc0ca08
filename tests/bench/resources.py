#!/usr/bin/env python3
"""Compares what each kernel of recorded compiles uses, with cudajit and with the toolkit's NVRTC,
and lists the outliers. The folders are those of ../corpus/replay.py. This needs no GPU."""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent.parent / name) for name in ("peer", "corpus")]
from nvrtc import OURS, THEIRS, TOOLKIT, TOOLKIT_HEADERS  # noqa: E402
from replay import assembler_target, replay  # noqa: E402

INSTRUCTION_BYTES = 16
LARGEST_SIZE_RATIO = 1.4
REGISTERS_IN_LARGEST_BLOCK = 64  # a kernel with more cannot be launched with 1,024 threads


@dataclass
class Kernel:
    stack: int
    spills: int
    registers: int
    instructions: int

    def __str__(self):
        return (
            f"{self.instructions} instructions, {self.registers} registers, "
            f"{self.spills} bytes of spills, {self.stack} of stack"
        )


@dataclass
class Assembled:
    kernels: dict
    seconds: float
    warnings: set


def assemble(result, options):
    """Returns None if the compile or the assembly failed."""
    if result.status:
        return None
    gpu, more = assembler_target(result.ptx, options)
    with tempfile.NamedTemporaryFile() as cubin:
        start = time.perf_counter()
        command = [TOOLKIT / "bin/ptxas", f"-arch={gpu}", *more, "-v", "-o", cubin.name, "-"]
        done = subprocess.run(command, input=result.ptx, capture_output=True)
        seconds = time.perf_counter() - start
        if done.returncode:
            return None
        sections = subprocess.run(["readelf", "-SW", cubin.name], capture_output=True, text=True)
    sizes = dict(re.findall(r"\] \.text\.(\S+) +PROGBITS +\w+ \w+ (\w+)", sections.stdout))
    log = done.stderr.decode()
    pattern = r"entry function '(\S+)'.*?(\d+) bytes stack frame, (\d+) bytes spill.*?Used (\d+)"
    kernels = {
        name: Kernel(*map(int, numbers), int(sizes[name], 16) // INSTRUCTION_BYTES)
        for name, *numbers in re.findall(pattern, log, re.S)
        if name in sizes
    }
    return Assembled(kernels, seconds, set(re.findall(r"(?:warning|Loss) *: ([^'\d\n]+)", log)))


def measure(path):
    record = json.loads(path.read_text())
    theirs = assemble(replay(THEIRS, record, TOOLKIT_HEADERS), record["options"])
    return theirs and assemble(replay(OURS, record), record["options"]), theirs


def report(folder, results):
    results = {path: pair for path, pair in results.items() if all(pair)}
    pairs = [
        (f"{path.stem} {name[:60]}", ours.kernels[name], kernel)
        for path, (ours, theirs) in results.items()
        for name, kernel in theirs.kernels.items()
        if name in ours.kernels
    ]
    if not pairs:
        print(f"{folder.name}: no kernel that both compile")
        return
    size = statistics.geometric_mean(a.instructions / b.instructions for _, a, b in pairs)
    registers = statistics.geometric_mean(a.registers / b.registers for _, a, b in pairs)
    seconds = [sum(pair[side].seconds for pair in results.values()) for side in (0, 1)]
    outliers = [
        (name, a, b)
        for name, a, b in pairs
        if (a.spills and not b.spills) or a.instructions > LARGEST_SIZE_RATIO * b.instructions
    ]
    print(
        f"{folder.name}: {len(pairs)} kernels, {len(outliers)} outliers; instructions {size:.2f}, "
        f"registers {registers:.2f}, the assembler's time {seconds[0] / seconds[1]:.2f} of NVRTC's"
    )
    fits = [[each.registers <= REGISTERS_IN_LARGEST_BLOCK for each in pair] for _, *pair in pairs]
    print(
        f"  a block of 1,024 threads fits only NVRTC's version of {fits.count([False, True])} "
        f"kernels, and only ours of {fits.count([True, False])}"
    )
    for name, ours, theirs in outliers:
        print(f"  {name}: {ours}; NVRTC has {theirs}")
    for path, (ours, theirs) in results.items():
        for warning in sorted(ours.warnings - theirs.warnings):
            print(f"  {path.stem}: only our PTX gets the warning: {warning}")
    sys.stdout.flush()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth compile")
    settings = parser.parse_args()
    with ProcessPoolExecutor(int(os.environ.get("JOBS", 2))) as pool:
        paths = {f: sorted(f.glob("*.json"))[:: settings.every] for f in settings.folders}
        futures = {path: pool.submit(measure, path) for group in paths.values() for path in group}
        for folder, group in paths.items():
            report(folder, {path: futures[path].result() for path in group})


if __name__ == "__main__":
    main()
