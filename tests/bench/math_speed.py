#!/usr/bin/env python3
"""Times every math function on the GPU, compiled by cudajit and by NVRTC from the same source.

usage: math_speed.py [OPTION]...   the options go to both compilers

Each thread adds up a few hundred calls. Its operands start at random in the function's usual range
and drift, so the threads of a warp take different paths wherever the function has any.
"""

import statistics
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "peer"))
from nvrtc import OURS, THEIRS, TOOLKIT, compile_with, load, open_gpu  # noqa: E402

CALLS = 256
BLOCK = 256
BLOCKS_PER_MULTIPROCESSOR = 48
ROUNDS = 5
COMPARED = 1 << 16
NAMED = "exp log sin cos tan pow tanh erf sqrt rsqrt divide".split()

# The operands: x and y lie in the case's range; z, w and the integers are fixed for a thread.
KERNEL = """
extern "C" __global__ void timed(const T *in, T *out, T low, T span, int calls) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
  T x = low + span * in[i], y = low + span * in[i + count];
  // As plain products, a compiler could fuse these into the loop's additions.
  T dx = fma(span, in[i + 2 * count], T(0)), dy = fma(span, in[i + 3 * count], T(0));
  T z = y + 1, w = x - 1, sum = 0;
  int n = 2 + i % 8, m = (int)(y / 8);
#pragma unroll 4
  for (int k = 0; k < calls; k++) {
    T p, q, all[] = {x, y, z, w};
    int e;
    sum += (CALL);
    x += dx;
    y += dy;
  }
  out[i] = sum;
}
"""

# Each family has its names, their call with {} for the function, and the range of the operands.
FAMILIES = [
    ("sin cos tan", "{}(x)", -10, 10),
    ("sinpi cospi", "{}(x)", -4, 4),
    ("sincos sincospi", "{}(x, &p, &q), p + q", -10, 10),
    ("asin acos atanh erfinv", "{}(x)", -1, 1),
    ("atan asinh sinh cosh expm1", "{}(x)", -5, 5),
    ("tanh erf", "{}(x)", -3, 3),
    ("erfc normcdf", "{}(x)", -5, 5),
    ("erfcx", "{}(x)", -2, 10),
    ("erfcinv", "{}(x)", 0, 2),
    ("normcdfinv", "{}(x)", 0, 1),
    ("exp exp2 exp10", "{}(x)", -10, 10),
    ("log log2 log10 log1p sqrt rsqrt", "{}(x)", 0, 100),
    ("acosh", "{}(x)", 1, 10),
    ("cbrt rcbrt logb ilogb", "{}(x)", -100, 100),
    ("pow", "{}(x, y)", 0, 8),
    ("lgamma tgamma j0 j1 y0 y1 cyl_bessel_i0 cyl_bessel_i1", "{}(x)", 0, 20),
    ("jn yn", "{}(n, x)", 1, 20),
    ("atan2 hypot rhypot fdim fmin fmax copysign nextafter", "{}(x, y)", -10, 10),
    ("norm3d rnorm3d fma", "{}(x, y, z)", -10, 10),
    ("norm4d rnorm4d", "{}(x, y, z, w)", -10, 10),
    ("norm rnorm", "{}(4, all)", -10, 10),
    ("fmod remainder", "{}(x * 16, y)", 1, 10),
    ("remquo", "p = {}(x * 16, y, &e), p + (e & 7)", 1, 10),
    ("frexp", "p = {}(x, &e), p + e", -100, 100),
    ("modf", "p = {}(x, &q), p - q", -100, 100),
    ("ldexp scalbn scalbln", "{}(x, m ^ (k & 7))", -100, 100),
    ("fabs ceil floor trunc round rint nearbyint lrint llrint lround llround", "{}(x)", -100, 100),
]
INTRINSICS = [
    ("__sinf __cosf __tanf __tanhf", "{}(x)", -1.5, 1.5),
    ("__sincosf", "{}(x, &p, &q), p + q", -3, 3),
    ("__expf __exp10f", "{}(x)", -10, 10),
    ("__logf __log2f __log10f __frsqrt_rn", "{}(x)", 0, 100),
    ("__powf __fdividef", "{}(x, y)", 0, 8),
]


@dataclass
class Case:
    name: str
    kind: str
    call: str
    low: float
    high: float

    def source(self):
        return f"typedef {self.kind} T;" + KERNEL.replace("CALL", self.call)


def cases():
    for kind, suffix in (("float", "f"), ("double", "")):
        for names, call, low, high in FAMILIES:
            for name in names.split():
                yield Case(name + suffix, kind, call.format(name + suffix), low, high)
        yield Case("divide" + suffix, kind, "x / y", 1, 100)
    for names, call, low, high in INTRINSICS:
        for name in names.split():
            yield Case(name, "float", call.format(name), low, high)


def unit_operands(count):
    """Returns x and y from 0 to 1, and the steps by which they drift up to 1/30 in all."""
    import numpy

    random = numpy.random.default_rng(1)
    start = random.uniform(1e-4, 1 - 1e-4, 2 * count)
    room = (0.5 - abs(start - 0.5)).clip(max=1 / 15) / 2
    return numpy.concatenate([start, random.uniform(-1, 1, 2 * count) * room / CALLS])


def check_agreement(case, ours, theirs):
    tolerance = 1e-11 if case.kind == "double" else 2e-3 if case.name[0] == "_" else 1e-4
    # __tanf is infinite where __cosf is 0.
    differ = ours != theirs
    typical = statistics.median(abs(theirs[:999]))
    ours, theirs = ours[differ], theirs[differ]
    # A sum may cancel to nearly 0, so we add a typical sum to the error's denominator.
    if not (abs(ours - theirs) / (abs(theirs) + typical) <= tolerance).all():
        raise AssertionError(f"the two compilers' {case.name} disagree")


def time_case(cupy, case, kernels, given):
    threads = len(given) // 4
    sums = [cupy.empty(threads, given.dtype) for _ in kernels]
    ends = [given.dtype.type(value) for value in (case.low, case.high - case.low)]

    def launch(side):
        kernels[side]((threads // BLOCK,), (BLOCK,), (given, sums[side], *ends, cupy.int32(CALLS)))

    for side, out in enumerate(sums):
        out.data.memset(0xFF, out.nbytes)
        launch(side)
    check_agreement(case, *(out[-COMPARED:].get() for out in sums))
    # The launches are queued back to back, so that no timed interval includes waiting for the host.
    sides = [0, 1] * ROUNDS
    marks = [cupy.cuda.Event() for _ in range(len(sides) + 1)]
    launch(0)
    launch(1)
    marks[0].record()
    for side, mark in zip(sides, marks[1:], strict=True):
        launch(side)
        mark.record()
    marks[-1].synchronize()
    times = [cupy.cuda.get_elapsed_time(marks[i], marks[i + 1]) / 1e3 for i in range(len(sides))]
    return case.name, statistics.median(times[0::2]), statistics.median(times[1::2])


def assembled(library, case, options, gpu):
    """Assembles with ptxas, which can use all cores; the driver takes one kernel at a time."""
    result = compile_with(library, case.source(), [f"-arch=compute_{gpu}", *options])
    assert not result.status, f"{case.name}: {result.first_error()}"
    with tempfile.NamedTemporaryFile() as cubin:
        command = [TOOLKIT / "bin/ptxas", f"-arch=sm_{gpu}", "-o", cubin.name, "-"]
        subprocess.run(command, input=result.ptx, check=True)
        result.ptx = Path(cubin.name).read_bytes()
    return result


def measure(cupy, options=()):
    """Returns each function's name, our time and NVRTC's time, in seconds."""
    device = cupy.cuda.Device()
    gpu = device.compute_capability
    unit = unit_operands(
        device.attributes["MultiProcessorCount"] * BLOCKS_PER_MULTIPROCESSOR * BLOCK
    )
    given = {"float": cupy.asarray(unit.astype("float32")), "double": cupy.asarray(unit)}

    def build(case):
        return case, [assembled(library, case, options, gpu) for library in (OURS, THEIRS)]

    with ThreadPoolExecutor() as pool:
        built = list(pool.map(build, cases()))
    return [
        time_case(cupy, case, [load(cupy, side, "timed") for side in sides], given[case.kind])
        for case, sides in built
    ]


def main():
    cupy = open_gpu()
    if not cupy:
        print("SKIPPED math_speed.py: NO GPU")
        return
    results = measure(cupy, sys.argv[1:])
    print(f"{'function':16}{'ours, us':>10}{'NVRTC, us':>11}{'ratio':>7}")
    for name, ours, theirs in results:
        print(f"{name:16}{ours * 1e6:10.0f}{theirs * 1e6:11.0f}{ours / theirs:7.2f}")
    ratios = {name: ours / theirs for name, ours, theirs in results}
    print(f"\ngeometric mean of {len(ratios)}: {statistics.geometric_mean(ratios.values()):.3f}")
    for suffix in ("f", ""):
        print(", ".join(f"{name + suffix} {ratios[name + suffix]:.2f}" for name in NAMED))


if __name__ == "__main__":
    main()
