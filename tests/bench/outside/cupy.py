"""The kernels and special functions that CuPy compiles at run time."""

import ast
import math

import numpy as np
from case import Case, Launch, Source, Work, close, poisoned, sample, uniform, wide
from numpy import float64 as f64
from numpy import int32 as i32
from numpy import int64 as i64
from nvrtc import TOOLKIT_HEADERS

from outside import python_package


def upfirdn():
    n, up, down, taps = 1 << 22, 3, 2, 32
    x, phases, out = uniform(n), uniform((up, taps)), poisoned(n * up // down)
    numbers = map(i32, (up, down, 0, n, taps, n + taps - 1))
    launch = Launch(2640, 512, [x, phases, *numbers, out, i32(out.size)])
    some = 100 + sample(out.size - 100)
    ends = some * down // up + 1
    expected = [x[e - taps : e] @ phases[i * down % up] for i, e in zip(some, ends, strict=True)]
    return Work([launch], lambda get: close(get(out)[some], np.array(expected)))


def lombscargle():
    n = 132 * 2048
    times, y, frequencies = uniform(256, 0, 10), uniform(256, -1, 1), uniform(n, 1, 9)
    out, some = poisoned(n), sample(n)
    args = [i32(256), i32(n), times, y, frequencies, out, np.zeros(1, np.float32)]
    angle = frequencies[some, None].astype(float) * times
    angle -= np.arctan2(np.sin(2 * angle).sum(1), np.cos(2 * angle).sum(1))[:, None] / 2
    expected = (
        sum((wave @ y) ** 2 / (wave**2).sum(1) for wave in (np.cos(angle), np.sin(angle))) / 2
    )
    return Work([Launch(n // 512, 512, args)], lambda get: close(get(out)[some], expected, 1e-4))


def b_spline():
    """On uniform knots a cubic B-spline's basis has a closed form."""
    n = 1 << 21
    knots, points = np.arange(1004.0), uniform(1000, dtype=np.float64)
    x, out = uniform(n, 3, 999, np.float64), poisoned(n, np.float64)
    cell, t = x.astype(np.int64), x % 1
    args = [knots, points, i32(3), i32(0), x, cell, out, np.zeros(7 * n), i32(1), i32(1), i32(n)]
    basis = [(1 - t) ** 3, 3 * t**3 - 6 * t**2 + 4, -3 * t**3 + 3 * t**2 + 3 * t + 1, t**3]
    expected = sum(points[cell - 3 + i] * basis[i] for i in range(4)) / 6
    return Work([Launch(n // 128, 128, args)], lambda get: close(get(out), expected, 1e-12))


def gamma():
    n = 1 << 23
    x, out, some = uniform(n, -20, 60, np.float64), poisoned(n, np.float64), sample(n)
    expected = np.array([math.gamma(value) for value in x[some]])
    return Work(
        [Launch(n // 256, 256, [x, out])],
        lambda get: np.allclose(get(out)[some], expected, 1e-12, 0),
    )


def bessel():
    """The trapezoid rule converges fast on Bessel's integral, because that is periodic."""
    n = 1 << 20
    x, out, some = uniform(n, 0.1, 40, f64), poisoned(n, f64), sample(n)
    angles = np.linspace(0, 2 * np.pi, 256, endpoint=False)
    expected = np.cos(5 * angles - x[some, None] * np.sin(angles)).mean(1)
    return Work(
        [Launch(n // 128, 128, [x, out])], lambda get: close(get(out)[some], expected, 1e-12)
    )


def incomplete_gamma():
    """For a whole number, it is a finite sum."""
    n = 1 << 21
    x, out, some = uniform(n, 0.1, 30, f64), poisoned(n, f64), sample(n)
    expected = np.exp(-x[some]) * sum(x[some] ** k / math.factorial(k) for k in range(9))
    return Work(
        [Launch(n // 128, 128, [x, out])], lambda get: close(get(out)[some], expected, 1e-12)
    )


def kd_tree():
    points, n, k = uniform((2**14 - 1, 3), dtype=f64), 132 * 512, 4
    groups, levels = points[None], []
    for level in range(14):
        groups = np.take_along_axis(groups, groups[..., level % 3].argsort()[..., None], 1)
        middle = groups.shape[1] // 2
        levels.append(groups[:, middle])
        groups = np.delete(groups, middle, 1).reshape(2 * len(groups), middle, 3)
    tree, queries = np.concatenate(levels), uniform((n, 3), dtype=f64)
    squares, nodes = np.full((n, k), np.inf), np.zeros((n, k), i64)
    numbers = [*map(i32, (k, len(tree), n, 3)), *map(f64, (0, 2, np.inf))]
    arrays = [queries, tree, np.arange(len(tree)), np.full(3, np.inf), np.uint64(0), squares, nodes]
    some = sample(n)
    expected = np.sort(((queries[some, None] - points) ** 2).sum(2))[:, :k]
    launch = Launch(n // 128, 128, numbers + arrays)
    return Work([launch], lambda get: close(get(squares)[some], expected, 1e-12))


def channelizer():
    n, channels, taps = 1 << 16, 64, 16
    x, h = (uniform((rows, 2 * channels), -1, 1).view(np.complex64) for rows in (n, taps))
    out, some = poisoned(x.shape, np.complex64), taps + sample(n - taps)
    launch = Launch((4, 1056), (16, 16), [i32(channels), i32(taps), i32(n), x, h, out])
    expected = sum(h[tap] * x[some - tap, ::-1] for tap in range(taps)).conj()
    return Work([launch], lambda get: close(get(out)[some], expected))


def prominences():
    x, reach = uniform(1 << 23), 200
    peaks = 1 + np.flatnonzero((x[1:-1] > x[:-2]) & (x[1:-1] > x[2:]))
    out, bases = poisoned(peaks.size), [poisoned(peaks.size, i64) for _ in range(2)]
    args = [i32(x.size), i32(peaks.size), x, peaks, i64(2 * reach), out, *bases]

    def lowest(side):
        return side[np.logical_and.accumulate(side <= side[0])].min()

    some = sample(peaks.size, 500)
    expected = [
        x[p] - max(lowest(x[p::-1][: reach + 1]), lowest(x[p:][: reach + 1])) for p in peaks[some]
    ]
    launch = Launch(-(-peaks.size // 128), 128, args)
    return Work([launch], lambda get: close(get(out)[some], np.array(expected)))


def iir():
    """The first pass of a second-order section filters each block of 1024 values by itself."""

    def filtered(x, last=0.0, before=0.0):
        y = wide(x)
        for i in range(1024):
            y[..., i] += 1.2 * last - 0.5 * before
            last, before = y[..., i], last
        return y

    blocks, silence = 8192, np.zeros(1024)
    factors = np.array([filtered(silence, last=1.0), filtered(silence, before=1.0)], np.float32)
    data, some = uniform((blocks, 1024), -1, 1), sample(blocks)
    args = [i32(1024), i32(data.size), i32(blocks), factors, data, poisoned((blocks, 2))]
    expected = filtered(data[some])
    return Work([Launch(blocks, 512, args)], lambda get: close(get(data)[some], expected))


def cases(corpus):
    cupy = python_package(corpus, "cupy")
    options = ["-default-device", "-ftz=true", f"-I{cupy}/_core/include", *TOOLKIT_HEADERS]

    def string(module, name):
        """Reads a string, or a sum of strings, from a module that we cannot import."""
        body = ast.parse((cupy.parent / f"cupyx/{module}.py").read_text()).body
        values = {
            getattr(n.targets[0], "id", ""): n.value for n in body if isinstance(n, ast.Assign)
        }

        def text(node):
            if isinstance(node, ast.BinOp):
                return text(node.left) + text(node.right)
            return text(values[node.id]) if isinstance(node, ast.Name) else ast.literal_eval(node)

        return text(values[name])

    def special(header, call):
        return f"""#include <cupy/complex.cuh>
        #include <cupy/xsf/{header}>
        __global__ void map(const double *x, double *y) {{
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          y[i] = xsf::{call};
        }}"""

    for work, text, kernel in [
        (upfirdn, string("scipy/signal/_upfirdn", "UPFIRDN_KERNEL"), "_cupy_upfirdn1D_float32"),
        (
            lombscargle,
            string("scipy/signal/_spectral_impl", "LOMBSCARGLE_KERNEL"),
            "_cupy_lombscargle_float32",
        ),
        (b_spline, string("scipy/interpolate/_bspline", "D_BOOR_KERNEL"), "d_boor<double>"),
        (gamma, special("gamma.h", "gamma(x[i])"), "map"),
        (bessel, special("cephes/jv.h", "cephes::jv(5.0, x[i])"), "map"),
        (incomplete_gamma, special("cephes/igam.h", "cephes::igamc(9.0, x[i])"), "map"),
        (kd_tree, string("scipy/spatial/_kdtree_utils", "KNN_KERNEL"), "knn<double>"),
        (
            channelizer,
            string("signal/_filtering/_filtering", "_CHANNELIZER_16X16_KERNEL"),
            "_cupy_channelizer_16x16<thrust::complex<float>, thrust::complex<float>>",
        ),
        (
            prominences,
            string("scipy/signal/_peak_finding", "PEAKS_KERNEL"),
            "peak_prominences<float>",
        ),
        (iir, string("scipy/signal/_iir_utils", "IIR_SOS_KERNEL"), "first_pass_iir_sos<float>"),
    ]:
        yield Case(f"cupy_{work.__name__}", Source(text, options, (kernel,)), work)
