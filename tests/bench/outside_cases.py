"""Kernels of hashcat, CUB, VkFFT and CuPy, read from their packages."""

import ast
import hashlib
import math
import os
import subprocess
import tempfile
from functools import partial

import numpy as np
from case import HERE, Case, Launch, Source, Work, close, poisoned, rng, sample, uniform
from corpus import HASHCAT, hashcat_options
from numpy import int32 as i32
from numpy import uint32 as u32
from nvrtc import TOOLKIT, TOOLKIT_HEADERS

CANDIDATES = 132 * 2048
HASHCAT_PARAMETERS = """pws rules combs words tmps hooks a1 b1 c1 d1 a2 b2 c2 d2 plains digests shown
    salts esalts found extra0 extra1 extra2 extra3 settings""".split()


def hashcat_launch(kernel, inner=0, loops=0, **buffers):
    buffers["settings"] = np.array([0] * 5 + [loops, inner, 1] + [0] * 6 + [CANDIDATES, 0], u32)
    args = [buffers.get(name, np.uint64(0)) for name in HASHCAT_PARAMETERS]
    return Launch(CANDIDATES // 64, 64, args, kernel=kernel)


def passwords(order):
    """Returns passwords of 8 letters, and hashcat's records of them."""
    letters = rng().integers(97, 123, (CANDIDATES, 8), np.uint8)
    records = np.zeros((CANDIDATES, 65), u32)
    records[:, :2], records[:, 64] = letters.view(f"{order}u4"), 8
    return letters, records


def search(kernel, records, inner, constants, digest):
    """The kernel must find candidate 12345 with word or rule number 7, and no other."""
    plains, found, shown = np.zeros(8, u32), np.zeros(1, u32), np.zeros(1, u32)
    buffers = dict(pws=records, digests=digest.astype(u32), plains=plains, found=found, shown=shown)
    return Work(
        [hashcat_launch(kernel, inner, **buffers)],
        lambda get: list(get(shown)) == [1] and list(get(plains)[:3]) == [12345, 0, 7],
        {"generic_constant": constants},
    )


def brute_force(kernel, algorithm, order, words_of_digest):
    letters, records = passwords(order)
    records[:, 0] = 0
    starts = letters[:128, :4].copy()
    digest = hashlib.new(algorithm, starts[7].tobytes() + letters[12345, 4:].tobytes()).digest()
    digest = np.frombuffer(digest, f"{order}u4")[words_of_digest]
    return search(kernel, records, 128, starts.view(f"{order}u4").astype(u32), digest)


def with_rules(kernel):
    letters, records = passwords("<")
    rules = np.zeros((32, 32), u32)
    rules[:, 0], rules[:, 1], rules[:, 2] = ord("r"), ord("u"), ord("$") + 256 * np.arange(48, 80)
    digest = hashlib.md5(letters[12345].tobytes()[::-1].upper() + b"7").digest()
    return search(kernel, records, 32, rules, np.frombuffer(digest, "<u4"))


def pbkdf2(kernel):
    letters, records = passwords("<")
    state, salts, salt = np.zeros((CANDIDATES, 80), u32), np.zeros(142, u32), np.zeros(64, u32)
    salts[128], salt[:2] = 8, np.frombuffer(b"saltsalt", "<u4")
    buffers = dict(pws=records, tmps=state, salts=salts, esalts=salt)
    some = sample(CANDIDATES)
    keys = b"".join(hashlib.pbkdf2_hmac("sha256", bytes(letters[i]), b"saltsalt", 65) for i in some)
    return Work(
        [hashcat_launch("m10900_init", **buffers), hashcat_launch(kernel, loops=64, **buffers)],
        lambda get: get(state)[some, 48:56].astype(">u4").tobytes() == keys,
    )


def hashcat_cases():
    first = [0, 1, 2, 3]
    for name, file, kernel, attack, work, *details in [
        ("md5", "m00000_a3", "m00000_sxx", 3, brute_force, "md5", "<", first),
        ("sha1", "m00100_a3", "m00100_sxx", 3, brute_force, "sha1", ">", first),
        ("sha512", "m01700_a3", "m01700_sxx", 3, brute_force, "sha512", ">", [15, 14, 7, 6]),
        ("rules", "m00000_a0", "m00000_sxx", 0, with_rules),
        ("pbkdf2", "m10900", "m10900_loop", 0, pbkdf2),
    ]:
        path = HASHCAT / f"{file}-pure.cl"
        source = Source(path.read_text(), hashcat_options(attack), path=str(path))
        yield Case(f"hashcat_{name}", source, partial(work, kernel, *details))


def cub_cases():
    def work(reference):
        keys = rng().integers(0, 2**32, (8192, 2048), u32)
        out, some = poisoned(keys.shape, u32), sample(8192)
        return Work(
            [Launch(8192, 256, [keys, out])],
            lambda get: np.array_equal(get(out)[some], reference(keys[some])),
        )

    text = (HERE / "kernels/cub.cu").read_text()
    references = {"radix_sort": np.sort, "merge_sort": np.sort, "scan": lambda x: x.cumsum(1, u32)}
    for number, (name, reference) in enumerate(references.items(), 1):
        source = Source(text, [f"-DCHOICE={number}", *TOOLKIT_HEADERS], ("tiles",))
        yield Case(f"cub_{name}", source, partial(work, reference))


def vkfft_cases():
    def work(points, text):
        sizes = [int(word) for word in text.splitlines()[-1].split()[1:]]
        data, some = uniform((4096, 2 * points), -1, 1).view(np.complex64), sample(4096)
        launch = Launch(tuple(sizes[:3]), tuple(sizes[3:6]), [data, data], sizes[6], "VkFFT_main")
        return Work([launch], lambda get: close(get(data)[some], np.fft.fft(data[some])))

    with tempfile.TemporaryDirectory() as folder:
        includes = [f"-I{TOOLKIT}/include", f"-I{os.environ.get('VKFFT_INCLUDE', '/usr/include')}"]
        build = ["cc", "-w", *includes, HERE / "vkfft_source.c", "-lm", "-o", f"{folder}/print"]
        subprocess.run(build, check=True)
        for points in (4096, 2310):
            text = subprocess.check_output([f"{folder}/print", str(points), "4096"], text=True)
            yield Case(f"vkfft_{points}", Source(text), partial(work, points, text))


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


def cupy_cases(corpus):
    packages = next(corpus.glob("lib/python*/site-packages"))
    options = ["-default-device", "-ftz=true", f"-I{packages}/cupy/_core/include", *TOOLKIT_HEADERS]

    def string(module, name):
        for node in ast.parse((packages / f"cupyx/scipy/{module}.py").read_text()).body:
            if isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name:
                return ast.literal_eval(node.value)
        raise LookupError(f"CuPy's {module} has no {name}")

    special = """#include <cupy/complex.cuh>
        #include <cupy/xsf/gamma.h>
        __global__ void map(const double *x, double *y) {
          int i = blockIdx.x * blockDim.x + threadIdx.x;
          y[i] = xsf::gamma(x[i]);
        }"""
    for work, text, kernel in [
        (upfirdn, string("signal/_upfirdn", "UPFIRDN_KERNEL"), "_cupy_upfirdn1D_float32"),
        (
            lombscargle,
            string("signal/_spectral_impl", "LOMBSCARGLE_KERNEL"),
            "_cupy_lombscargle_float32",
        ),
        (b_spline, string("interpolate/_bspline", "D_BOOR_KERNEL"), "d_boor<double>"),
        (gamma, special, "map"),
    ]:
        yield Case(f"cupy_{work.__name__}", Source(text, options, (kernel,)), work)


def cases(corpus):
    return [*hashcat_cases(), *cub_cases(), *vkfft_cases(), *cupy_cases(corpus)]
