#!/usr/bin/python3
"""Measures this build against another cudajit package, such as the last release.

It times the compiles of the benchmark's kernels with both, and the kernels too if there is a GPU.
Build both packages in the same way. Each figure is this build's time over the other's.
"""

import argparse
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import case  # noqa: I001 (it makes the modules of peer/ and corpus/ visible)
import suite
from compile_time import build, measure, medians
from kernel_time import Runner
from nvrtc import OURS, open_gpu


def compile_ratio(other, turns, each):
    large = each.source.path.endswith(".cl")
    ways = [partial(measure, side, each.source, large=large) for side in (OURS, other)]
    ours, theirs = medians(ways, turns)
    return ours["warm"] / theirs["warm"]


def kernel_ratio(cupy, each, builds):
    if builds[0].ptx == builds[1].ptx:
        return 1.0
    runner = Runner(cupy, each)
    ours, theirs = runner.seconds([runner.checked(built.ptx, built.symbols) for built in builds])
    return ours / theirs


def report(what, cases, ratios):
    named = []
    for each, ratio in zip(cases, ratios, strict=True):
        print(f"  {each.name:24}{ratio:6.3f}", flush=True)
        named.append((ratio, each.name))
    worst, name = max(named)
    mean = geometric_mean(ratio for ratio, _ in named)
    print(f"{what}: {mean:.3f}x; the worst {worst:.3f}x ({name})", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", type=Path)
    parser.add_argument("--corpus", type=Path, help="what tests/bench/fetch prints")
    parser.add_argument("--turns", type=int, default=5, help="of compiles; 0 leaves them out")
    parser.add_argument("--jobs", type=int, default=max(1, os.cpu_count() // 2))
    settings = parser.parse_args()
    fetch = case.HERE / "fetch"
    corpus = settings.corpus or Path(subprocess.check_output(fetch, text=True).strip())
    other = settings.package / "lib/cudajit-nvrtc" / OURS.name
    cases = suite.cases(corpus)
    os.environ.update(CUDA_CACHE_DISABLE="1")
    pool = ThreadPoolExecutor(settings.jobs)

    if cupy := open_gpu():
        pairs = pool.map(lambda each: [build(side, each.source) for side in (OURS, other)], cases)
        report("kernel time", cases, map(partial(kernel_ratio, cupy), cases, list(pairs)))
    else:
        print("SKIPPED kernel time: NO GPU")
    if settings.turns:
        report(
            "compile time", cases, pool.map(partial(compile_ratio, other, settings.turns), cases)
        )


if __name__ == "__main__":
    main()
