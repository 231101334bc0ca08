#!/usr/bin/env python3
"""Makes the profile with which a release's LLVM is optimised.

usage: train.py PACKAGE CORPUS PROFILE

PACKAGE was built with CUDAJIT_LLVM_PROFILE=record, and CORPUS is what tests/corpus/fetch prints.
Code that these compiles do not run is optimised for size.
"""

import os
import subprocess
import sys
import tempfile
from multiprocessing import get_context
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
KERNELS = ["saxpy", "black_scholes", "constructs", "histogram", "matmul", "reduce", "stencil"]
VARIANTS = [
    ["-arch=sm_75"],
    ["-arch=sm_90", "--use_fast_math", "-lineinfo"],
    ["-arch=sm_120", "-dc"],
    ["-arch=sm_90", "-G"],
    ["-arch=cpu+v3"],
]
# How many sources to take from each group of the corpus.
SHARES = {"hashcat": 4, "ffmpeg": 12, "cupy": 16, "cub": 9, "cute": 4}


def compile_corpus(folder: Path) -> None:
    """Compiles in one process, as a host does, so that headers are precompiled and reused too."""
    sys.path.insert(0, str(ROOT / "tests/corpus"))
    import corpus

    for group, count in SHARES.items():
        cases = corpus.spread(corpus.GROUPS[group](folder), count)
        if all([corpus.compile_case(corpus.OURS, case).status for case in cases]):
            sys.exit(f"No source of {group} compiles.")


def main() -> None:
    package, corpus, profile = (Path(each).resolve() for each in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        # With no toolkit on the include path, the compiles use the built-in headers.
        os.environ.update(PACKAGE=str(package), CUDA_HOME=folder, CUDAJIT_CACHE="0")
        os.environ.update(LLVM_PROFILE_FILE=f"{folder}/%m.profraw")
        for name in KERNELS:
            for options in VARIANTS:
                command = ["compile", str(ROOT / f"tests/kernels/{name}.cu"), "-DTILE=16", *options]
                subprocess.run([package / "bin/cudajit", *command, "-o", f"{folder}/out"], check=True)
        # The counts are written when a process ends.
        process = get_context("spawn").Process(target=compile_corpus, args=(corpus,))
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(1)
        counts = Path(folder).glob("*.profraw")
        subprocess.run(["llvm-profdata-22", "merge", "-o", profile, *counts], check=True)


if __name__ == "__main__":
    main()
