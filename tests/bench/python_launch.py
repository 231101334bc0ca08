#!/usr/bin/env python3
"""Times a launch from Python, against CuPy's RawKernel. It needs the wheel, CuPy and a GPU."""

import statistics
import time
from contextlib import suppress

import cupy
import numpy

import cudajit

SOURCE = """extern "C" __global__ void saxpy(int n, float a, const float *x, float *y) {
  if (threadIdx.x < n) y[threadIdx.x] += a * x[threadIdx.x];
}"""
LAUNCHES, ROUNDS = 500, 101


def microseconds(launch):
    cupy.cuda.Device().synchronize()
    start = time.perf_counter()
    for _ in range(LAUNCHES):
        launch()
    return 1e6 * (time.perf_counter() - start) / LAUNCHES


def main():
    ours, theirs = cudajit.Device().compile(SOURCE)["saxpy"], cupy.RawKernel(SOURCE, "saxpy")
    n, a, x, y = numpy.int32(32), numpy.float32(0), cupy.ones(32, "f4"), cupy.ones(32, "f4")
    ways = {
        "RawKernel": lambda: theirs((1,), (32,), (n, a, x, y)),
        "cudajit, with the same arguments": lambda: ours.launch((1,), (32,), n, a, x, y),
    }
    with suppress(ImportError):
        import torch

        t, u = torch.ones(32).cuda(), torch.ones(32).cuda()
        ways["cudajit, with tensors"] = lambda: ours.launch(1, 32, 32, 0.0, t, u)
    rounds = [[microseconds(way) for way in ways.values()] for _ in range(ROUNDS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip(ways, medians, strict=True):
        print(f"{name}: {median:.2f} µs, {median / medians[0]:.2f}×")


if __name__ == "__main__":
    main()
