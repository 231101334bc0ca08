#!/usr/bin/env python3
"""Writes llvm-hot.txt: the name prefixes of the functions that ordinary compiles run.

usage: list_hot.py BUILD > llvm-hot.txt
       list_hot.py --check BUILD

BUILD is the build folder of ci/release. Writing the list needs valgrind. The benchmark's kernels
are not among the samples, so that the benchmark stays a fair test.

--check fails if the list names a function of LLVM or Clang that the build does not have.
"""

import re
import shlex
import subprocess
import sys
import tempfile
import textwrap
from bisect import bisect_left
from itertools import accumulate
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A prefix may also match this many bytes of functions that did not run, which keeps the list short.
SLACK = 4000
SAMPLES = ["saxpy", "black_scholes", "constructs", "histogram", "reduce", "stencil", "together"]
WITH_HEADERS = """
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda::wmma;
template <int N> __global__ void k(const half *in, float *out, double *wide, __nv_bfloat16 *b) {
  __shared__ half tile[N][N];
#pragma unroll
  for (int i = 0; i < N; i++) tile[i][threadIdx.x % N] = in[i * N + threadIdx.x] * in[i];
  __syncthreads();
  fragment<matrix_a, N, N, N, half, row_major> left;
  fragment<matrix_b, N, N, N, half, col_major> right;
  fragment<accumulator, N, N, N, float> sum[2];
  for (auto &each : sum) fill_fragment(each, 0);
  for (int i = 0; i < gridDim.x; i++) {
    load_matrix_sync(left, tile[0], N), load_matrix_sync(right, in + i * N, N);
    for (auto &each : sum) mma_sync(each, left, right, each);
  }
  for (int i = 0; i < 2; i++) store_matrix_sync(out + i * N, sum[i], 2 * N, mem_row_major);
  wide[threadIdx.x] = pow(sin(wide[0]), wide[1]) + float(b[0] + b[1]);
}
template __global__ void k<16>(const half *, float *, double *, __nv_bfloat16 *);
"""


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def seal_command(build: Path, member: str = "llvm") -> list[str]:
    line = output("ninja", "-C", build, "-t", "commands", "-s", f"impl/cudajit_{member}.o")
    return shlex.split(line.split("&&")[1])


def link_with_names(build: Path, program: Path, sources: list[Path], name: str = "llvm") -> None:
    """Seals LLVM again, keeping the names of its static functions."""
    member = program.with_suffix(".o")
    *seal, run, script = seal_command(build, name)
    output(*seal, f"-DOUT={member}", "-DKEEP_NAMES=ON", run, script)
    inputs = [*sources, member, build / "libcudajit.a"]
    output("cc", "-D_GNU_SOURCE", "-I", ROOT, *inputs, "-ldl", "-lpthread", "-lm", "-o", program)


def functions_run(program: Path, source: str) -> set[str]:
    profile = program.with_suffix(".profile")
    options = ["--demangle=no", "--compress-strings=no", f"--callgrind-out-file={profile}"]
    output("valgrind", "--tool=callgrind", *options, program, source)
    return set(re.findall(r"^fn=(\w+)", profile.read_text(), re.MULTILINE))


def starts(symbols: list[list[str]], run: set[str]) -> list[str]:
    """Returns the prefixes that cover the functions in `run`.

    Each symbol is a name, a kind, an address and a size. Several symbols may share an address.
    """
    hot = {address for name, _, address, _ in symbols if name in run}
    names = [name for name, *_ in symbols]
    cold = [0, *accumulate(0 if at in hot else int(size, 16) for _, _, at, size in symbols)]

    def cold_bytes(start: str) -> int:
        return cold[bisect_left(names, start + "~")] - cold[bisect_left(names, start)]

    def shortest(name: str) -> str:
        return next((name[:n] for n in range(1, len(name)) if cold_bytes(name[:n]) <= SLACK), name)

    return sorted({shortest(name) for name, _, address, _ in symbols if address in hot})


def functions_of(program: Path) -> list[list[str]]:
    lines = re.findall(r"^\w+ [tT] \w+ \w+$", output("nm", "-P", program), re.MULTILINE)
    return sorted(map(str.split, lines))


def check(program: Path) -> None:
    names = [name for name, *_ in functions_of(program)]
    listed = re.findall(
        r"\b_ZNK?(?:4llvm|5clang)\w*", (ROOT / "superbuild/llvm-hot.txt").read_text()
    )
    stale = [each for each in listed if bisect_left(names, each) == bisect_left(names, each + "~")]
    if stale:
        sys.exit(f"llvm-hot.txt is out of date. No function starts with: {' '.join(stale)}")


def write(program: Path) -> None:
    sources = [WITH_HEADERS, *((ROOT / f"tests/kernels/{name}.cu").read_text() for name in SAMPLES)]
    run = set().union(*(functions_run(program, source) for source in sources))
    pins = (ROOT / "superbuild/pins.cmake").read_text()
    version = re.findall(r"CUDAJIT_LLVM_VERSION ([0-9.]+)", pins)[0]
    print(
        f"# Made by list_hot.py for LLVM {version}.",
        "The seal groups the functions whose names start like these.",
    )
    print(textwrap.fill(" ".join(starts(functions_of(program), run)), 100, break_long_words=False))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "compile"
        link_with_names(Path(sys.argv[-1]), program, [ROOT / "tests/bench/first_compile.c"])
        (check if sys.argv[1] == "--check" else write)(program)


if __name__ == "__main__":
    main()
