#!/usr/bin/env python3
"""Runs the benchmarks of OpenMM and hashcat on the GPU, with our library in NVRTC's place and with
the toolkit's. It prints our time divided by NVRTC's, so lower is better."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import geometric_mean, median

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "peer"))
from nvrtc import OURS, THEIRS, TOOLKIT  # noqa: E402

ROUNDS = 3
OPENMM_TESTS = ["gbsa", "rf", "pme"]
HASH_MODES = [0, 100, 1400, 1700, 3200]


def run(library, command, folder):
    """Returns the output of a command that has empty caches, and the seconds that it took."""
    with tempfile.TemporaryDirectory() as home:
        folders = [library.parent, os.environ.get("LD_LIBRARY_PATH"), TOOLKIT / "lib64"]
        environment = dict(
            os.environ,
            LD_LIBRARY_PATH=":".join(str(each) for each in folders if each),
            LD_PRELOAD=str(library),
            CUDA_CACHE_DISABLE="1",
            **dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "OPENMM_CACHE_DIR"], home),
        )
        start = time.perf_counter()
        output = subprocess.check_output(command, cwd=folder, env=environment, text=True)
        return output, time.perf_counter() - start


def openmm(settings, library, test):
    folder = settings.openmm / "share/openmm/examples/benchmarks"
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        options = ["--platform=CUDA", f"--test={test}", "--seconds=2", f"--outfile={report}"]
        _, seconds = run(library, [sys.executable, "benchmark.py", *options], folder)
        result = json.loads(report.read_text())["benchmarks"][0]
    return 1 / result["ns_per_day"], seconds


def hashcat(settings, library, mode):
    options = ["--machine-readable", "--backend-ignore-opencl", "--hwmon-disable"]
    output, seconds = run(library, [settings.hashcat, "-b", f"-m{mode}", *options], None)
    return 1 / float(re.findall(r"^\d+:\d+:.*:(\d+)$", output, re.M)[0]), seconds


def compare(settings, application, cases):
    ratios = []
    for each in cases:
        rounds = [
            [application(settings, library, each) for library in (OURS, THEIRS)]
            for _ in range(ROUNDS)
        ]
        work = sorted(ours[0] / theirs[0] for ours, theirs in rounds)
        whole = [median(pair[side][1] for pair in rounds) for side in (0, 1)]
        ratios.append(median(work))
        print(
            f"{application.__name__} {each}: the work takes {ratios[-1]:.3f}× NVRTC's time "
            f"({work[0]:.3f} to {work[-1]:.3f}); the whole run {whole[0]:.1f} s against "
            f"{whole[1]:.1f}",
            flush=True,
        )
    print(f"{application.__name__}: {geometric_mean(ratios):.3f}× NVRTC's time")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--openmm", type=Path, help="the prefix where this Python has OpenMM")
    parser.add_argument("--hashcat", help="the program")
    settings = parser.parse_args()
    if not settings.openmm and not settings.hashcat:
        parser.error("name at least one application")
    if settings.openmm:
        compare(settings, openmm, OPENMM_TESTS)
    if settings.hashcat:
        compare(settings, hashcat, HASH_MODES)


if __name__ == "__main__":
    main()
