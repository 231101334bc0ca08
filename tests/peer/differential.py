#!/usr/bin/env python3
"""Runs every intrinsic and header function as NVRTC builds it and as we do, and compares.

usage: differential.py [GROUP]...

We build each twice: with our own headers, and with NVIDIA's on the include path. Without a GPU
and CuPy, the builds are only assembled.
"""

import ctypes
import os
import sys
from pathlib import Path

from expressions import GROUPS
from nvrtc import OURS, THEIRS, TOOLKIT_HEADERS, compile_with, load, open_gpu, ptxas_complaint

ROWS = 8192
BUILDS = {
    "NVRTC": (THEIRS, TOOLKIT_HEADERS),
    "ours": (OURS, []),
    "ours with NVIDIA's headers": (OURS, TOOLKIT_HEADERS),
}


def source_of(group):
    includes = "".join(f"#include <{name}>\n" for name in [*group.includes.split(), "operands.cuh"])
    calls = "".join(f"store(out, {expression});\n" for expression in [*group.exact, *group.close])
    return f"""{includes}extern "C" __global__ void {group.qualifiers} __launch_bounds__(128)
        run(const ull *in, ull *cells, ulonglong2 *out, const ull *textures, const ull *surfaces) {{
        OPERANDS {group.setup} out += row * {len(group.exact) + len(group.close)};\n{calls}}}"""


def make_inputs(np):
    """Returns edge values of every width, then random bits and random moderate floats."""
    random = np.random.default_rng(int(os.environ.get("CUDAJIT_TEST_SEED", 1)))
    words = random.integers(0, 2**64, (ROWS, 3), np.uint64)
    edges = [
        0,
        1,
        0x8000,
        0x7C00,
        0xFC00,
        0x7FFF,
        0x7F80,
        0xFF80,
        0x3C00,
        0x3F80,
        0x7BFF,
        0xFFFF,
        0x7FF0,
        0x4300,
    ]
    words.view(np.uint16)[:2048] = random.choice(np.array(edges + [0] * 6, np.uint16), (2048, 12))
    moderate = random.normal(size=(2048, 6)) * 2.0 ** random.integers(-12, 18, (2048, 6))
    words.view(np.float32)[2048:4096] = moderate
    words.view(np.float64)[4096:5120] = moderate[:1024, :3]
    words.view(np.float32)[5120:6144] = random.integers(-2000, 2000, (1024, 6)) / 4
    return words


def make_images(cupy, np):
    """Returns the handles that expressions.images() uses, and the last texture's memory.

    CuPy has no layered 1D arrays, so this calls the driver, with its structs written as words.
    """
    driver = ctypes.CDLL("libcuda.so.1")
    random = np.random.default_rng(2)

    def words(*values):
        return (ctypes.c_uint64 * 25)(*values)

    def make(function, *arguments):
        handle = ctypes.c_uint64()
        assert not function(ctypes.byref(handle), *arguments)
        return handle.value

    layered, surface, cube, gather = 1, 2, 4, 8
    shapes = [
        (0, 0, 0),
        (8, 0, 0),
        (8, 6, 0),
        (0, 6, layered),
        (8, 6, layered),
        (8, 6, cube),
        (8, 12, cube | layered),
        (8, 0, gather),
    ]
    resources = []
    for height, depth, flags in shapes:
        kind, code = (np.uint8, 1) if flags == gather else (np.float32, 0x20)
        data = random.integers(0, 255, (depth or 1, height or 1, 32)).astype(kind)
        array = make(
            driver.cuArray3DCreate_v2,
            words(8, height, depth, code | 4 << 32, flags if flags == gather else flags | surface),
        )
        row = 32 * data.itemsize
        source = [0, 0, 0, 0, 1, data.ctypes.data, 0, 0, 0, row, height or 1]
        target = [0, 0, 0, 0, 3, 0, 0, array, 0, 0, 0]
        assert not driver.cuMemcpy3D_v2(words(*source, *target, row, height or 1, depth or 1))
        resources.append(words(0, array))
    line = cupy.asarray(random.integers(-100, 100, 256).astype(np.int32))
    resources.append(words(2, line.data.ptr, 10 | 4 << 32, line.nbytes))

    # All textures clamp. The float ones are interpolated, and the others are read as integers.
    textures = [
        make(
            driver.cuTexObjectCreate, resource, words(1 | 1 << 32, 1 | (i < 7) << 32, i >= 7), None
        )
        for i, resource in enumerate(resources)
    ]
    surfaces = [make(driver.cuSurfObjectCreate, resource) for resource in resources[:7]]
    return [cupy.array(handles, np.uint64) for handles in (textures, surfaces)], line


def differences(np, group, inputs, expected, got):
    for column, expression in enumerate([*group.exact, *group.close]):
        theirs, ours = expected[:, column], got[:, column]
        wrong = (
            np.maximum(theirs, ours) - np.minimum(theirs, ours) > group.close.get(expression, 0)
        ).any(axis=1)
        if wrong.any():
            row = wrong.argmax()
            operands = " ".join(f"{word:x}" for word in inputs[row])
            yield f"{expression}: {wrong.sum()} rows, as {operands} gives {ours[row, 0]:x}, not {theirs[row, 0]:x}"


def faults_of(group, cupy):
    results = {}
    for name, (library, headers) in BUILDS.items():
        built = compile_with(
            library,
            source_of(group),
            ["-arch=compute_90", "-default-device", f"-I{Path(__file__).parent}", *headers],
        )
        fault = (
            built.first_error() if built.status else library == OURS and ptxas_complaint(built.ptx)
        )
        if fault:
            yield f"{name}: {fault}"
        elif cupy:
            import numpy as np

            inputs = make_inputs(np)
            handles, _alive = make_images(cupy, np)
            out = cupy.full((ROWS, len(group.exact) + len(group.close), 2), 0xDEAD, np.uint64)
            cells = cupy.zeros(2 * ROWS, np.uint64)
            load(cupy, built, "run")(
                (ROWS // 128,), (128,), (cupy.asarray(inputs), cells, out, *handles)
            )
            results[name] = out.get()
            if "NVRTC" in results:
                yield from (
                    f"{name}: {line}"
                    for line in differences(np, group, inputs, results["NVRTC"], results[name])
                )


def main():
    if not THEIRS.exists():
        print("SKIPPED differential: NO NVRTC\n0 passed, 0 failed, 1 skipped")
        return 0
    cupy = open_gpu()
    chosen = [group for group in GROUPS if group.name in sys.argv[1:] or len(sys.argv) == 1]
    failed = 0
    for group in chosen:
        faults = list(faults_of(group, cupy))
        failed += bool(faults)
        verdict = "FAILED " if faults else "ok     " if cupy else "SKIPPED"
        note = "" if cupy else "; NO GPU, they assemble"
        print(
            f"{verdict} {group.name}: {len(group.exact) + len(group.close)} expressions{note}",
            *faults,
            sep="\n  ",
            flush=True,
        )
    good = len(chosen) - failed
    print(f"{good if cupy else 0} passed, {failed} failed, {0 if cupy else good} skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
