#!/usr/bin/env python3
"""Gives recorded compiles to cudajit, and our PTX to ptxas. Lists those that only NVRTC takes.

Each folder holds the compiles of one code base, as JSON files with the arguments of NVRTC's
functions: "source", "name", "options", "headers" (pairs of a name and a text) and "names".
"""

import argparse
import json
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "peer"))
from nvrtc import NEWEST, NEWEST_HEADERS, OURS, compile_with, ptxas_complaint  # noqa: E402


def replay(library, record, more_options=()):
    options = [*record["options"], *more_options]
    return compile_with(
        library, record["source"], options, record["names"], record["name"], record["headers"]
    )


def assembler_target(ptx, options):
    """Returns the GPU to assemble for, and more options for ptxas."""
    gpu = re.search(rb"\.target (sm_\w+)", ptx)[1].decode()
    gpu = "sm_75" if int(re.sub(r"\D", "", gpu)) < 75 else gpu
    relocatable = any(re.match(r"-+(rdc|relocatable.*)=true|-dc|--device-c", o) for o in options)
    # Without optimisation, ptxas takes many minutes over a large kernel.
    return gpu, ["-O3", *["-c"] * relocatable]


def judge(settings, path):
    """Returns whether NVRTC takes the source, and what went wrong with cudajit, if anything."""
    record = json.loads(path.read_text())
    ours = replay(OURS, record)
    fault = ours.first_error() if ours.status else None
    if not fault and not settings.no_ptxas:
        gpu, options = assembler_target(ours.ptx, record["options"])
        fault = ptxas_complaint(ours.ptx, gpu, *options)
    return not (fault and NEWEST.exists() and replay(NEWEST, record, NEWEST_HEADERS).status), fault


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--no-ptxas", action="store_true", help="do not assemble the PTX")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth compile")
    settings = parser.parse_args()
    missed = 0
    with ProcessPoolExecutor(int(os.environ.get("JOBS", 2))) as pool:
        for folder in settings.folders:
            paths = sorted(folder.glob("*.json"))[:: settings.every]
            verdicts = zip(paths, pool.map(partial(judge, settings), paths), strict=True)
            taken = {path: fault for path, (valid, fault) in verdicts if valid}
            faults = {path: fault for path, fault in taken.items() if fault}
            print(f"{folder.name}: {len(taken) - len(faults)} of {len(taken)}")
            for path, fault in faults.items():
                print(f"  missed {path.name}: {fault}", flush=True)
            missed += len(faults) + (not taken)
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main())
