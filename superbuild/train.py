#!/usr/bin/env python3
"""Runs the compiles that the release build is optimised for.

usage: train.py COMMAND CORPUS

COMMAND is a `cudajit` command, and CORPUS is the folder that tests/corpus/fetch prints. The
compiles are the tests' kernels and a slice of the corpus. The benchmark's own kernels, Warp, VkFFT,
GLM and PyCUDA are left out, so that they can show what the profile does for code it has not seen.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests/corpus"))
import corpus  # noqa: E402

SLICES = {"hashcat": 3, "ffmpeg": 8, "cupy": 16, "cub": 6, "cute": 3}
KERNELS = "saxpy black_scholes constructs histogram library matmul reduce stencil together".split()


def own_compiles() -> Iterator[list[str]]:
    for name in KERNELS:
        source = [f"{ROOT}/tests/kernels/{name}.cu", "--std=c++20", "-default-device"]
        for more in (["-arch=sm_90"], ["-arch=sm_75", "--use_fast_math", "-lineinfo"]):
            yield source + more
        yield [*source, "-arch=cpu", "--emit=program"]
    for path in sorted(ROOT.glob("tests/cases/[cs]*-[qr]*/*.cu")):
        yield [str(path), "-arch=sm_90"]


def outside_compiles(folder: Path, work: Path) -> Iterator[list[str]]:
    for group, count in SLICES.items():
        for case in corpus.spread(corpus.GROUPS[group](folder), count):
            path = Path(case.path)
            if not path.is_absolute():
                path = work / "source.cu"
                path.write_text(case.source)
            options = [option for option in case.options if option not in corpus.TOOLKIT_HEADERS]
            names = [word for name in case.names for word in ("-e", name)]
            yield [str(path), "-arch=sm_90", *options, *names]


def main() -> None:
    command, folder = sys.argv[1:]
    with tempfile.TemporaryDirectory() as work:
        environment = dict(os.environ, CUDAJIT_CACHE_DIR=f"{work}/cache")
        # Some of the corpus needs headers that only its host has, and errors are compiled too.
        failed = [
            subprocess.run(
                [command, "compile", *arguments], env=environment, capture_output=True
            ).returncode
            for compiles in (own_compiles(), outside_compiles(Path(folder), Path(work)))
            for arguments in compiles
        ]
    print(f"Trained on {len(failed)} compiles, of which {failed.count(0)} succeeded")
    if failed.count(0) < 0.75 * len(failed):
        sys.exit("Too many failed for the profile to be typical.")


if __name__ == "__main__":
    main()
