#!/usr/bin/env python3
"""Times recorded compiles as their host makes them: one after another in a new process, with the
host's options. The peer is NVRTC 13.4, and the two take turns. The folders are those of
../corpus/replay.py. This needs no GPU."""

import argparse
import ctypes
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path[:0] = [str(Path(__file__).parent.parent / name) for name in ("peer", "corpus")]
from nvrtc import NEWEST, NEWEST_HEADERS, OURS  # noqa: E402
from replay import replay  # noqa: E402
from workers import Workers  # noqa: E402

CUB = """#include <cub/block/block_reduce.cuh>
__global__ void sum(int *p) {
  using Reduce = cub::BlockReduce<int, %d>;
  __shared__ Reduce::TempStorage room;
  p[threadIdx.x] = Reduce(room).Sum(p[threadIdx.x]);
}"""


def timed(library, record, more=()):
    start = time.process_time()
    result = replay(library, record, [*more, *(NEWEST_HEADERS if library == NEWEST else [])])
    if result.status:
        raise RuntimeError(result.first_error())
    return time.process_time() - start


def time_folder(paths):
    records = (json.loads(path.read_text()) for path in paths)
    return [(timed(OURS, record), timed(NEWEST, record)) for record in records]


def time_cub(library, folder, numbers, more=()):
    """Returns the time of the last of these kernels. `folder` holds the caches of both sides."""
    os.chdir(folder)
    os.environ.update(CUDAJIT_CACHE_DIR=folder, CUDA_CACHE_DISABLE="1")
    if "--pch" in more:  # CUB does not fit in the default heap, and NVRTC then reuses nothing
        ctypes.CDLL(str(library)).nvrtcSetPCHHeapSize(ctypes.c_size_t(1 << 30))
    record = dict(name="sum.cu", options=["-arch=compute_90"], names=[], headers=[])
    return [timed(library, dict(record, source=CUB % (32 * n)), more) for n in numbers][-1]


def in_new_process(function, *args):
    with Workers(seconds=3600) as workers:
        return workers.call(function, *args)


def compare_cub():
    with tempfile.TemporaryDirectory() as folder:
        first, *later = (in_new_process(time_cub, OURS, folder, [n]) for n in range(1, 5))
        plain = in_new_process(time_cub, NEWEST, folder, [4])
        precompiled = in_new_process(time_cub, NEWEST, folder, [1, 2, 3, 4], ["--pch"])
    ours = statistics.median(later)
    print(
        f"a new CUB kernel in a new process: {ours * 1000:.0f} ms, after {first * 1000:.0f} for the "
        f"first; {plain / ours:.1f}× sooner than NVRTC, and {precompiled / ours:.1f}× sooner than "
        "its fourth compile with --pch in one process"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--cub", action="store_true", help="also time CUB with a warm cache")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth compile")
    settings = parser.parse_args()
    for folder in settings.folders:
        times = in_new_process(time_folder, sorted(folder.glob("*.json"))[:: settings.every])
        ours, theirs = map(sum, zip(*times, strict=True))
        ratios = [peer / own for own, peer in times]
        print(
            f"{folder.name}: {len(times)} compiles, {theirs / ours:.2f}× sooner in total "
            f"({ours:.1f} s); the median {statistics.median(ratios):.1f}×, the worst "
            f"{min(ratios):.2f}×, {sum(ratio < 1 for ratio in ratios)} slower than NVRTC",
            flush=True,
        )
    if settings.cub:
        compare_cub()


if __name__ == "__main__":
    main()
