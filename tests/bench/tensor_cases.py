"""Our own kernels for tensor cores. They stay out of own_cases, which also test the translator."""

from functools import partial

import numpy as np
from case import HERE, Case, Launch, Source, Work, close, poisoned, sample, size, uniform, wide
from nvrtc import TOOLKIT_HEADERS
from products import product

N = size(2048, 256)


def case(name, file, kernel, work, options=(), gpu="90"):
    text = (HERE / "kernels/tensor" / file).read_text()
    return Case(
        name, Source(text, list(options), (kernel,), file, TOOLKIT_HEADERS, gpu), work, True
    )


def wmma(name, kind, result, types, side, depth, tolerance):
    work = partial(product, (kind, kind), result, N, 8 * side, 256, tolerance)
    return case(f"wmma_{name}", "wmma.cu", f"multiply<{types}, {side}, {depth}>", work)


def wgmma(name, kinds, tolerance, *options):
    work = partial(product, kinds, "float32", N, 128, 256, tolerance)
    return case(f"wgmma_{name}", "wgmma.cu", "multiply", work, options, "90a")


def attention():
    heads, n = size(16, 2), N
    q, k = (uniform((heads, n, 64), -2, 2, np.float16) for _ in range(2))
    v, out = uniform((heads, 64, n), -1, 1, np.float16), poisoned((heads, n, 64))
    launch = Launch((n // 64, heads), 128, [q, k, v, out, np.int32(n)])
    rows = sample(n, 32)
    weights = np.exp(wide(q[:, rows]) @ wide(k).swapaxes(1, 2) / 8)
    expected = weights @ wide(v).swapaxes(1, 2) / weights.sum(2, keepdims=True)
    return Work([launch], lambda get: close(get(out)[:, rows], expected, 2e-3))


CASES = [
    wmma("bf16", "bfloat16", "float32", "__nv_bfloat16, __nv_bfloat16, float", 16, 16, 1e-4),
    wmma("tf32", "float32", "float32", "float, wmma::precision::tf32, float", 16, 8, 2e-3),
    wmma("int8", "int8", "int32", "signed char, signed char, int", 16, 16, 0),
    wmma("double", "float64", "float64", "double, double, double", 8, 4, 1e-13),
    case("attention", "attention.cu", "attention", attention),
    wgmma("half", ("float16", "float16"), 1e-4),
    wgmma("converted", ("float32", "bfloat16"), 5e-3, "-DCONVERT"),
]
