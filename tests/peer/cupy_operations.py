#!/usr/bin/env python3
"""CuPy against NumPy, with our library in NVRTC's place. drop_in.sh runs it.

An operation counts only if it made CuPy compile a kernel.
"""

import sys
import warnings
from pathlib import Path

import cupy
import numpy
from cupy.cuda import compiler

warnings.simplefilter("ignore")
compiles = []
compile_program = compiler._NVRTCProgram.compile
compiler._NVRTCProgram.compile = lambda *a, **k: compiles.append(1) or compile_program(*a, **k)

random = numpy.random.default_rng(1)
REAL = random.uniform(0.1, 0.9, (2, 37, 53))
DATA = {kind: REAL.astype(kind) for kind in ("float16", "float32", "float64")}
DATA |= {kind: (REAL + 1j * REAL[::-1]).astype(kind) for kind in ("complex64", "complex128")}
DATA |= {kind: (REAL * 20 + 1).astype(kind) for kind in ("int32", "uint8", "int64")}
INDEX = random.permutation(37)[:20]
FLOATS = "float16 float32 float64"


def operations():
    """Expressions in the module xp, the arrays x and y, and the indices k, by family."""

    def table(family, patterns, kinds):
        return [(family, pattern, kind) for pattern in patterns for kind in kinds.split()]

    unary = "sin cos tan arcsin arccos arctan sinh cosh tanh arcsinh arctanh exp exp2 expm1 log log2 log10 log1p sqrt cbrt rint floor"
    binary = "add subtract multiply divide power hypot arctan2 maximum fmod logaddexp"
    reductions = [
        "x.sum(axis=1)",
        "x.max(axis=0)",
        "x.argmin(axis=1)",
        "x.mean()",
        "x[:, :4].prod(axis=1)",
        "x.var(axis=0)",
        "(x > y).any(axis=0)",
    ]
    indexing = [
        "x[k]",
        "xp.take(x, k, axis=1)",
        "x[x > y]",
        "xp.where(x < y, x, y)",
        "xp.argwhere(x > y)",
        "xp.concatenate([x.T, y.T])",
        "xp.triu(x)",
        "xp.searchsorted(xp.arange(30).astype(x.dtype), x)",
    ]
    return [
        *table("element-wise", [f"xp.{name}(x)" for name in unary.split()], FLOATS),
        *table("element-wise", [f"xp.{name}(x, y)" for name in binary.split()], FLOATS),
        *table(
            "element-wise",
            ["x // y", "x % y", "x ^ y", "x << (y % 3)", "xp.gcd(x, y)", "xp.clip(x, 3, 9)"],
            "int32 uint8 int64",
        ),
        *table("reduction", reductions, "float16 float32 float64 int32"),
        *table(
            "scan",
            ["x.cumsum()", "x.cumsum(axis=0)", "x[:, :5].cumprod(axis=1)"],
            "float32 float64 int64 complex64",
        ),
        *table("indexing", indexing, "float16 float32 int32"),
        *table(
            "complex",
            [
                "x * y",
                "x / y",
                "abs(x)",
                "xp.exp(x)",
                "xp.sqrt(x)",
                "xp.log(x)",
                "xp.tanh(x)",
                "x ** y",
                "xp.angle(x)",
                "x.conj()",
                "x.sum(axis=0)",
            ],
            "complex64 complex128",
        ),
    ]


def agrees(expression, kind):
    x, y = DATA[kind]
    expected = eval(expression, {"xp": numpy, "x": x, "y": y, "k": INDEX})
    arrays = {name: cupy.asarray(value) for name, value in (("x", x), ("y", y), ("k", INDEX))}
    got = eval(expression, {"xp": cupy, **arrays}).get()
    tolerance = {"float16": 2e-2, "float32": 2e-5, "complex64": 2e-5}.get(kind, 1e-12)
    return got.shape == expected.shape and numpy.allclose(got, expected, tolerance, tolerance / 100)


def raw_agrees(name, kind):
    source = """#include <cupy/complex.cuh>
        template <class T, int N> __global__ void scale(T *x) { x[threadIdx.x] *= T(N); }
        extern "C" __global__ void plain(KIND *x) { x[threadIdx.x] *= KIND(3); }"""
    spelling = {
        "float32": "float",
        "float64": "double",
        "int32": "int",
        "complex64": "complex<float>",
    }[kind]
    source = source.replace("KIND", spelling)
    template = f"scale<{spelling}, 3>"
    if name == "RawKernel":
        kernel = cupy.RawKernel(source, "plain")
    else:
        kernel = cupy.RawModule(code=source, name_expressions=[template]).get_function(template)
    values = cupy.asarray(DATA[kind][0, 0])
    kernel((1,), (len(values),), (values,))
    return numpy.array_equal(values.get(), DATA[kind][0, 0] * 3)


def main():
    raw = [
        (name, name, kind)
        for name in ("RawKernel", "RawModule")
        for kind in ("float32", "float64", "int32", "complex64")
    ]
    counted = {}
    wrong = 0
    for family, expression, kind in operations() + raw:
        before = len(compiles)
        try:
            fault = (
                None
                if (raw_agrees if family == expression else agrees)(expression, kind)
                else "differs"
            )
        except Exception as error:
            fault = str(error)[:300]
        if fault:
            wrong += 1
            print(f"{expression} for {kind}: {fault}")
        elif len(compiles) > before:
            counted[family] = counted.get(family, 0) + 1

    loaded = {
        line.split()[-1]
        for line in Path("/proc/self/maps").read_text().splitlines()
        if "libnvrtc" in line
    }
    print(
        f"{sum(counted.values())} operations compiled and agree, {wrong} do not: {counted}; loaded {loaded}"
    )
    return int(
        wrong > 0
        or sum(counted.values()) < 200
        or any("cudajit-nvrtc" not in path for path in loaded)
    )


if __name__ == "__main__":
    sys.exit(main())
