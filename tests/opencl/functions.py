#!/usr/bin/python3
"""Compares the OpenCL built-in functions that piglit leaves out with an OpenCL platform's. Also
compares CUDA's intrinsics, translated, with their results on the CPU device."""

import dataclasses
import os
import re
import sys
import tempfile
from pathlib import Path

import api
import numpy as np

sys.path.insert(0, str(api.ROOT / "tests/peer"))
from cpu_and_gpu import results_on  # noqa: E402
from differential import differences, make_inputs, source_of  # noqa: E402
from expressions import GROUPS, each  # noqa: E402

PEER = os.environ.get("CUDAJIT_TEST_OPENCL", "opencl")
INTEGERS, MODES = "char uchar short ushort int uint long ulong", "_rte _rtz _rtp _rtn"
EXACT = [
    *each("convert_{}_sat({})", INTEGERS, "(char)a (ushort)a i u l a"),
    *each("convert_{}_sat{}({})", INTEGERS, MODES, "x p"),
    *each("convert_float{}({})", MODES, "i u l a p"),
    *each("convert_double{}({})", MODES, "l a"),
    *each("(vstore_half{0}({1}, 1, (half *)&cell), isnan({1}) ? 0 : cell.y)", MODES, "x p"),
    *each(
        "{0}(({1})a, ({1})b)",
        "hadd rhadd add_sat sub_sat abs_diff mul_hi rotate",
        "char ushort int long ulong",
    ),
    *each(
        "{0}(({1})a, ({1})b, ({1})c)",
        "mad_sat mad_hi bitselect select",
        "char ushort int uint long ulong",
    ),
    *each("{}(as_char8(a) {})", "any all", ["", "| as_char8(b) | as_char8(c)"]),
    "as_ulong(select(as_short4(a), as_short4(b), as_ushort4(c)))",
    "as_ulong(shuffle2(as_uchar4(u), as_uchar4(i + 1), as_uchar8(b)))",
    "as_ulong(isless(as_float2(a), as_float2(b)))",
    "upsample((short)a, (ushort)b)",
]
CLOSE = [
    *each("{}({})", "length fast_length", "v v.xyz v.x"),
    *each("{}(v, v.wxyz)", "distance fast_distance"),
    *each("{}(v.xyz).y", "normalize fast_normalize"),
    *each("length(v * {})", "1e30f 1e-30f"),
    "dot(v, v.yzwx)",
    "cross(v, v.yzwx + (float4)(9, 0, 0, 0)).z",
    "length(convert_double4(v) * 1e200) * 1e-200",
    *each("{}(v.x / 4)", "acospi asinpi atanpi half_log half_sin degrees"),
    *each("{}(v.x, {})", "rootn pown", "3 -5"),
    *each("{}(v.x, v.y)", "powr atan2pi maxmag"),
    "(remquo(v.x * 40, v.y, &i), i & 7)",
]


def run(device, expressions, result, inputs):
    calls = "".join(f"*out++ = {expression};\n" for expression in expressions)
    source = f"""kernel void k(global const ulong *in, global {result} *out) {{
        in += 3 * get_global_id(0), out += {len(expressions)} * get_global_id(0);
        ulong a = in[0], b = in[1], c = in[2]; long l = a; uint u = a; int i = u; ushort2 cell;
        float x = as_float(u); double p = as_double(a);
        float4 v = convert_float4(as_ushort4(b)) / 65536 + 1; {calls} }}"""
    module = device.load(api.compile_for(device.target, source, "builtins.cl", ["-w"]))
    out = np.zeros((len(inputs), len(expressions)), np.uint64 if result == "ulong" else np.float32)
    memory = device.upload(out)
    args = [(api.POINTER, each.value) for each in (device.upload(inputs), memory)]
    api.launch(api.make("module_kernel", module, b"k"), len(inputs) // 32, 32, args)
    return device.download(memory, out)


def opencl_faults(name, inputs):
    exact = [
        f"isnan({e}) ? 0 : as_ulong((double){e})" if re.match("convert_(float|double)", e) else e
        for e in EXACT
    ]
    for expressions, result in (exact, "ulong"), (CLOSE, "float"):
        got, expected = (run(api.Device(on), expressions, result, inputs) for on in (name, PEER))
        wrong = got != expected if result == "ulong" else ~np.isclose(got, expected, 2e-6, 0)
        for column in np.flatnonzero(wrong.any(0)):
            row = wrong[:, column].argmax()
            yield f"{expressions[column]} of {inputs[row, 0]:#x}: {got[row, column]}, not {expected[row, column]}"


def translatable(group):
    """Returns the group without the expressions at which the translator reports an error."""
    lines = source_of(group).splitlines()
    try:
        api.compile_for("opencl", "\n".join(lines), "k.cu", [f"-I{api.ROOT}/tests/peer", "-w"])
        return group
    except api.Error as error:
        refused = {lines[int(n) - 1] for n in re.findall(r"^k\.cu:(\d+):.* error", error.log, re.M)}
        left = [
            e
            for e in [*group.exact, *group.close]
            if not any(f"store(out, {e});" in line for line in refused)
        ]
        if len(left) == len(group.exact) + len(group.close):
            raise
    exact, close = (
        [e for e in group.exact if e in left],
        {e: 4 * n for e, n in group.close.items() if e in left},
    )
    return translatable(dataclasses.replace(group, exact=exact, close=close))


def translation_faults(name, least, inputs):
    group = next(group for group in GROUPS if group.name == name)
    # OpenCL leaves open which of two zeros is less.
    exact = [e for e in group.exact if not re.match(r"(min|max)\([xp]", e)]
    group = translatable(dataclasses.replace(group, exact=exact))
    if len(group.exact) + len(group.close) < least:
        yield f"only {len(group.exact) + len(group.close)} expressions translate"
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder) / "in.npy", inputs)
        got, expected = (results_on(device, group, Path(folder)) for device in (PEER, "cpu"))
    yield from differences(np, group, inputs, expected, got)


def main():
    inputs = make_inputs(np)
    devices = ["cpu", "cuda"] if os.environ.get("CUDAJIT_TEST_NEED_GPU") else ["cpu"]
    checks = {f"opencl_builtins_on_{name}": opencl_faults(name, inputs) for name in devices}
    checks["translated_intrinsics"] = translation_faults("scalars", 140, inputs)
    failed = 0
    for name, found in checks.items():
        faults = list(found)
        failed += bool(faults)
        print(f"{'FAILED ' if faults else 'ok     '} {name}", *faults, sep="\n  ")
    print(f"{len(checks) - failed} passed, {failed} failed, 0 skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
