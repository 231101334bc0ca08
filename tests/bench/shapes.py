#!/usr/bin/env python3
"""Compiles sources of awkward shapes at one size and at ten times that size. The time should grow
about tenfold, or the source should be refused quickly. This needs no GPU."""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "peer"))
from nvrtc import NEWEST, OURS, compile_with  # noqa: E402


def kernel(body):
    return f"__global__ void k(unsigned *p, unsigned n) {{ unsigned x = *p; {body}\n *p = x; }}"


def chain(count, step):
    links = (f"__device__ unsigned f{i + 1}(unsigned x) {{ {step(i)} }}\n" for i in range(count))
    first = "__device__ unsigned f0(unsigned x) { return x; }\n"
    return first + "".join(links) + kernel(f"x = f{count}(x);")


def calls(count):
    return chain(count, lambda i: f"return f{i}(x * (x >> 3) + {i}) ^ x;")


def branching_calls(count):
    return chain(count, lambda i: f"if (x == {i}) return 7; return f{i}(x * (x >> 3) + {i});")


def template_depth(count):
    return f"""template <int N> __device__ unsigned f(unsigned x) {{
      if constexpr (N) return f<N - 1>(x * (x >> 3) + N) ^ x; else return x; }}
      {kernel(f"x = f<{count}>(x);")}"""


def class_depth(count):
    return f"""template <int N> struct S : S<N - 1> {{ unsigned member = N;
      __device__ unsigned f(unsigned x) {{ return S<N - 1>::f(x * (x >> 3) + member); }} }};
      template <> struct S<0> {{ __device__ unsigned f(unsigned x) {{ return x; }} }};
      {kernel(f"x = S<{count}>().f(x);")}"""


def else_ifs(count):
    return kernel("\nelse ".join(f"if (n == {i * 3}) x = x * {i} + p[{i}];" for i in range(count)))


def else_if_ranges(count):
    return kernel("\nelse ".join(f"if (p[{i}] < n) x = x * (x >> 3) + {i};" for i in range(count)))


def squares_in_branches(count):
    return kernel("\n".join(f"if (p[{i + 1}] == x) return; x = x * x + {i};" for i in range(count)))


def stores(count):
    return kernel("\n".join(f"p[n + {i}] = x = x * (x >> 3) + p[{i}];" for i in range(count)))


def unroll_count(count):
    return kernel(f"\n#pragma unroll {count}\nfor (int i = 0; i < n; i++) x = x * (x >> 3) + p[i];")


def unroll_all(count):
    return kernel(
        f"\n#pragma unroll {count}\nfor (int i = 0; i < {count}; i++) x = x * (x >> 3) + p[i];"
    )


def headers(count):
    texts = [(f"lib/h{i}.h", f"#pragma once\nconst int c{i} = {i};\n") for i in range(count)]
    return "".join(f'#include "{name}"\n' for name, _ in texts) + kernel("x += c1;"), texts


SIZES = {
    calls: 300,
    branching_calls: 300,
    template_depth: 90,
    class_depth: 45,
    else_ifs: 300,
    else_if_ranges: 300,
    squares_in_branches: 100,
    stores: 300,
    unroll_count: 10000,
    unroll_all: 10000,
    headers: 2000,
}


def measure(library, shape, size):
    made = shape(size)
    source, supplied = made if isinstance(made, tuple) else (made, ())
    options = ["-arch=compute_90", *["--no-pch"] * (library == OURS)]
    start = time.process_time()
    result = compile_with(library, source, options, headers=supplied)
    return time.process_time() - start, result.first_error() if result.status else None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=" ".join(shape.__name__ for shape in SIZES))
    parser.add_argument("--peer", action="store_true", help="measure NVRTC 13.4 instead")
    parser.add_argument("--scale", type=float, default=1, help="multiply all sizes by this")
    settings = parser.parse_args()
    library = NEWEST if settings.peer else OURS
    measure(library, calls, 1)
    for shape, size in SIZES.items():
        if settings.names and shape.__name__ not in settings.names:
            continue
        size = int(size * settings.scale)
        small = min(measure(library, shape, size)[0] for _ in range(3))
        large, error = measure(library, shape, 10 * size)
        outcome = f"refused: {error}" if error else f"{large / small:.1f}× the time"
        print(f"{shape.__name__}: {size} take {small:.3f} s, {10 * size} {large:.3f} s; {outcome}")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
