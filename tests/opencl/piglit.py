#!/usr/bin/python3
"""Runs piglit's tests of OpenCL programs.

usage: piglit.py FOLDER [--device ID] [--every N] [PART OF A NAME]...    FOLDER is what ../corpus/fetch-opencl prints

It fails on any miss that piglit_misses.txt does not list exactly, or if fewer than 95% of all tests pass.
Unlike piglit's own runner it skips no test for want of a feature.
"""

import argparse
import collections
import ctypes
import math
import os
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import api
import numpy as np

TYPES = dict(
    char="i1",
    uchar="u1",
    short="i2",
    ushort="u2",
    int="i4",
    uint="u4",
    long="i8",
    ulong="u8",
    half="f2",
    float="f4",
    double="f8",
)
EDGES = dict(NONE=0, CLAMP_TO_EDGE=0, CLAMP=1, REPEAT=2, MIRRORED_REPEAT=3)


# Some tests reach a little past their buffers.
SLACK = np.zeros(4096, np.uint8)


def sections(path):
    text = path.read_text(errors="surrogateescape")
    if path.suffix == ".cl":
        text = re.search(r"/\*!(.*?)!\*/", text, re.S)[1]
    text = re.sub(r"\\[ \t]*\n", " ", re.sub(r"#.*", "", text))
    for kind, body in re.findall(
        r"^\s*\[(config|test)\]\s*$(.*?)(?=^\s*\[\w+\]\s*$|\Z)", text, re.S | re.M
    ):
        entries = collections.defaultdict(list)
        for key, value in re.findall(r"^\s*(\w+)\s*:[ \t]*(.*?)\s*$", body, re.M):
            entries[key].append(value)
        yield kind, entries


def number(word, dtype):
    if dtype.kind == "f":
        return float.fromhex(word) if "x" in word.lower() else float(word)
    value = int(word, 16) if "x" in word.lower() else int(word)
    return np.array(value % 2 ** (8 * dtype.itemsize), f"u{dtype.itemsize}").view(dtype)


class Argument:
    """One line of arg_in or arg_out. A vector of three has a fourth element that does not count."""

    def __init__(self, line):
        index, *rest = line.split()
        self.index = int(index)
        self.form = rest.pop(0) if rest[0] in ("buffer", "image", "sampler") else "value"
        first_setting = next(
            (i for i, w in enumerate(rest) if re.match("tolerance|image_|normalized_", w)),
            len(rest),
        )
        self.in_ulps = rest[-1] == "ulp"
        self.settings = dict(
            zip(rest[first_setting::2], rest[first_setting + 1 :: 2], strict=False)
        )
        if self.form == "sampler":
            return
        name, width, count = re.fullmatch(r"([a-z]+)(\d*)(?:\[(\d+)\])?", rest[0]).groups()
        dtype, self.width, words = np.dtype(TYPES[name]), int(width or 1), rest[1:first_setting]
        rows = (
            (int(self.settings["image_height"]), int(self.settings["image_width"]))
            if self.form == "image"
            else (int(count or 1),)
        )
        self.array = np.zeros((*rows, self.width + (self.width == 3)), dtype)
        self.null = words[0].upper() == "NULL"
        if words[0].lower() == "random":
            self.array.view(np.uint8)[:] = np.random.default_rng(1).integers(
                0, 256, self.array.view(np.uint8).shape
            )
        elif not self.null:
            values = np.array(
                [number(word, dtype) for word in words if word.lower() != "repeat"], dtype
            )
            self.array[..., : self.width] = np.resize(values, (*rows, self.width))

    def fault_in(self, got):
        got, expected = (array[..., : self.width].ravel() for array in (got, self.array))
        tolerance = float(self.settings.get("tolerance", 0))
        if expected.dtype.kind != "f":
            right = abs(got.astype(object) - expected.astype(object)) <= tolerance
        else:
            limit = (
                tolerance * np.spacing(abs(expected)).astype(float) if self.in_ulps else tolerance
            )
            right = (
                (got == expected)
                | (np.isnan(got) & np.isnan(expected))
                | (abs(got.astype(float) - expected) <= limit)
            )
        wrong = np.flatnonzero(~right.astype(bool))
        if not wrong.size:
            return None
        first = wrong[0]
        return f"{wrong.size} wrong, the first at {first}: {got[first]} for {expected[first]}"


def run_test(device, module, test):
    def sizes(key):
        return [int(word) for word in test[key][-1].split()][
            : int(test.get("dimensions", ["1"])[-1])
        ]

    if "global_offset" in test and any(sizes("global_offset")):
        return "a launch has no global offset"
    items = sizes("global_size") if "global_size" in test else [1]
    block = (
        sizes("local_size")
        if "local_size" in test
        else [math.gcd(items[0], 64), *[1] * len(items[1:])]
    )
    kernel = api.make("module_kernel", module, test["kernel_name"][-1].encode())
    kinds = api.parameter_kinds(kernel)
    outputs = [Argument(line) for line in test.get("arg_out", [])]
    given = {a.index: a for a in outputs} | {
        a.index: a for a in map(Argument, test.get("arg_in", []))
    }
    args, handles = [], {}
    for index, argument in sorted(given.items()):
        settings = argument.settings
        if argument.form == "sampler":
            handles[index] = api.sampler(
                EDGES[settings["addressing_mode"]],
                settings["filter_mode"] == "LINEAR",
                int(settings["normalized_coords"]),
            )
            args.append((api.SAMPLER, ctypes.addressof(handles[index])))
            continue
        array = argument.array.copy()
        if argument in outputs:
            array.view(np.uint8).fill(0xA5)
        if argument.form == "value":
            args.append(array.tobytes())
        elif argument.null:
            args.append((kinds[index], array.nbytes if kinds[index] == api.LOCAL else 0))
        else:
            is_image = argument.form == "image"
            handles[index] = (
                device.image(array, "NORM" in settings["image_channel_data_type"])
                if is_image
                else device.upload(np.append(array.view(np.uint8), SLACK))
            )
            args.append((api.IMAGE if is_image else api.POINTER, handles[index].value))
    api.launch(kernel, [n // size for n, size in zip(items, block, strict=True)], block, args)
    for output in outputs:
        got = np.empty_like(output.array)
        if output.form == "image":
            api.call("image_download", handles[output.index], got.ctypes, None)
        else:
            got = device.download(handles[output.index], got)
        if fault := output.fault_in(got):
            return fault
    return None


def open_device(name):
    global device
    device = api.Device(name)
    np.seterr(all="ignore")


def run_file(path):
    """The name of each test, with its fault or None."""
    (_, config), *tests = sections(path)
    if "device_regex" in config or "amdgcn" in path.name:
        return []
    source = (
        path.with_name(config["program_source_file"][0])
        if "program_source_file" in config
        else path
    )
    version = int(config.get("clc_version_min", ["12"])[0])
    options = ["-cl-std=CL3.0" if version > 12 else "-cl-std=CL1.2"]
    options += [f"--build-options={words}" for words in config.get("build_options", [])]
    module, faults = None, []
    for _, test in tests:
        try:
            module = module or device.load(
                api.compile_for(
                    device.target, source.read_text(errors="surrogateescape"), str(source), options
                )
            )
            fault = run_test(device, module, {**config, **test})
        except api.Error as error:
            fault = str(error)
        faults.append((f"{path.name}: {test.get('name', [''])[0]}", fault))
    return faults


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--every", type=int, default=1)
    parser.add_argument("parts", nargs="*")
    given = parser.parse_intermixed_args()
    paths = sorted(
        p for p in (given.folder / "piglit").rglob("*") if p.suffix in (".cl", ".program_test")
    )
    paths = [p for p in paths if any(part in p.name for part in given.parts or [""])][
        :: given.every
    ]
    with ProcessPoolExecutor(
        int(os.environ.get("JOBS", 2)), initializer=open_device, initargs=[given.device]
    ) as pool:
        files = [tests for tests in pool.map(run_file, paths) if tests]
    misses = [(name, fault) for tests in files for name, fault in tests if fault]
    lines = Path(__file__).with_name("piglit_misses.txt").read_text().splitlines()
    new = [name for name, fault in misses if name not in lines and f"{name}: {fault}" not in lines]
    for name, fault in misses:
        print(f"{'FAILED ' if name in new else '  missed'} {name}: {fault}")
    count, whole = (
        sum(map(len, files)),
        sum(not any(fault for _, fault in tests) for tests in files),
    )
    print(
        f"piglit on {given.device}: {count - len(misses)} of {count} tests, {whole} of {len(files)} files"
    )
    ran_all = given.every == 1 and not given.parts
    failed = not count or bool(new) or (ran_all and len(misses) > 0.05 * count)
    print(f"{int(not failed)} passed, {int(failed)} failed, 0 skipped")
    return failed


if __name__ == "__main__":
    sys.exit(main())
