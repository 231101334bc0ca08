#!/usr/bin/python3
"""Runs the benchmark's kernels through the translator on an OpenCL device, at small sizes.

usage: translated.py [NAME]...
"""

import ctypes
import os
import sys
from concurrent.futures import ProcessPoolExecutor

import api
import numpy as np

os.environ["CUDAJIT_BENCH_SMALL"] = "1"
sys.path.insert(0, str(api.ROOT / "tests/bench"))
from case import Struct  # noqa: E402
from native import SPECIAL  # noqa: E402
from own_cases import CASES  # noqa: E402

# The translator must refuse these kernels, with an error that contains this text.
REFUSED = {"matmul_tensor": "tensor cores"}
ALL = {case.name: case for case in CASES + [case for case, _ in SPECIAL]}


def run(case):
    device = api.Device(os.environ.get("CUDAJIT_TEST_OPENCL", "opencl"))
    source = case.source
    program = api.compile_for(device.target, source.text, source.path, source.options, source.names)
    try:
        module = device.load(program)
    except api.Error as error:
        if "needs sub-groups" in str(error) and "sub-groups" in api.text_of(program, "log"):
            return "SKIPPED", "the device has no sub-groups"
        raise
    work, copies = case.work(), {}

    def packed(arg):
        if isinstance(arg, Struct):
            parts = [packed(member) for member in arg.members]
            return b"".join(parts).ljust(
                -(-sum(map(len, parts)) // len(parts[0])) * len(parts[0]), b"\0"
            )
        if isinstance(arg, np.ndarray):
            copies[id(arg)] = copies.get(id(arg)) or device.upload(arg)
            return bytes(copies[id(arg)])
        return arg.tobytes()

    for name, array in work.constants.items():
        memory = ctypes.c_void_p()
        api.call("module_global", module, name.encode(), ctypes.byref(memory), None)
        device.upload(array, memory)
    for launch in work.launches:
        kernel = api.make("module_kernel", module, source.names[0].encode())
        api.launch(
            kernel, launch.grid, launch.block, [packed(arg) for arg in launch.args], launch.shared
        )
    right = work.check(lambda array: device.download(copies[id(array)], array))
    return ("ok", "") if right else ("FAILED", "wrong results")


def judge(name):
    try:
        return run(ALL[name])
    except api.Error as error:
        refused = (
            name in REFUSED and REFUSED[name] in str(error) and "cannot be translated" in str(error)
        )
        return ("ok", "refused") if refused else ("FAILED", str(error))


def main():
    names = sys.argv[1:] or list(ALL)
    with ProcessPoolExecutor(int(os.environ.get("JOBS", 2))) as pool:
        verdicts = list(pool.map(judge, names))
    for name, (verdict, remark) in zip(names, verdicts, strict=True):
        print(f"{verdict:8}translated_{name}{': ' if remark else ''}{remark}")
    counts = [
        sum(verdict == kind for verdict, _ in verdicts) for kind in ("ok", "FAILED", "SKIPPED")
    ]
    print("{} passed, {} failed, {} skipped".format(*counts))
    return int(counts[1] > 0)


if __name__ == "__main__":
    sys.exit(main())
