"""Matrix products and a convolution of CUTLASS and CuTe."""

from dataclasses import replace
from functools import partial

import numpy as np
from case import Case, Launch, Prepared, Work, close, poisoned, sample, uniform, wide
from nvrtc import TOOLKIT_HEADERS
from products import product

from outside import caller

KIB = 1024


def convolution():
    images, side, channels = 16, 64, 128
    x = uniform((images, side, side, channels), -1, 1, np.float16)
    filters, out = uniform((channels, 3, 3, channels), -1, 1, np.float16), poisoned(x.shape)
    args = [x, filters, out, *map(np.int32, (images, side, channels))]
    launch = Launch(images * side * side // 128, 128, args, 64 * KIB)
    padded = np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)])
    some = np.unravel_index(sample(images * side * side, 200), x.shape[:3])
    image, row, column = some
    expected = sum(
        wide(padded[image, row + j, column + i]) @ wide(filters[:, j, i]).T
        for j, i in np.ndindex(3, 3)
    )
    return Work([launch], lambda get: close(get(out)[some], expected, 1e-4))


def prepared(make_work):
    """Gives the arguments to the kernel `prepare`, and its result to the launch."""
    work, params = make_work(), np.zeros(1024, np.uint8)
    (launch,) = work.launches
    prepare = Launch(1, 1, [params, *launch.args], kernel="prepare")
    return replace(work, launches=[prepare, replace(launch, args=[Prepared(params)])])


def cases(corpus):
    def case(name, work, shared, threads, gpu="90"):
        """The source asserts that the launch has the right threads and enough shared memory."""
        macros = [f"-D{name.upper()}", f"-DSHARED={shared}", f"-DTHREADS={threads}"]
        options = ["-default-device", *macros, f"-I{corpus}/include", *TOOLKIT_HEADERS]
        if name.startswith("cute"):
            return Case(name, caller("cute.cu", "run", options, gpu), work, tensor=True)
        source = caller("cutlass.cu", "cutlass::Kernel<Kernel>", options)
        return Case(name, source, partial(prepared, work), tensor=name != "cutlass_simt")

    for name, kind, result, tile, threads, tolerance, shared, gpu in [
        ("cutlass_half", "float16", "float32", 128, 128, 1e-4, 64 * KIB, "90"),
        ("cutlass_int8", "int8", "int32", 128, 128, 0, 64 * KIB, "90"),
        ("cutlass_3xtf32", "float32", "float32", 64, 128, 1e-4, 32 * KIB, "90"),
        ("cutlass_double", "float64", "float64", 64, 128, 1e-13, 64 * KIB, "90"),
        ("cutlass_simt", "float32", "float32", 128, 256, 1e-4, 32 * KIB, "90"),
        ("cute_mainloop", "bfloat16", "float32", 128, 128, 1e-4, 96 * KIB, "90"),
        ("cute_wgmma", "float16", "float32", 128, 256, 1e-4, 96 * KIB, "90a"),
        # The tensor cores keep only some 14 bits of a sum of 8-bit floats.
        ("cute_wgmma_fp8", "e4m3", "float32", 128, 256, 2e-2, 96 * KIB, "90a"),
    ]:
        n = 3072 if kind in ("int8", "e4m3", "float16", "bfloat16") else 2048
        work = partial(product, (kind, kind), result, n, tile, threads, tolerance, shared)
        yield case(name, work, shared, threads, gpu)
    yield case("cutlass_convolution", convolution, 64 * KIB, 128)
