#!/usr/bin/env python3
"""Compares with NVRTC what its hosts rely on: the sources that it takes, its symbols and macros,
its search for headers, and its numbers of warnings. This needs no GPU."""

import os
import re
import sys
import tempfile
from pathlib import Path

from nvrtc import NEWEST, OURS, ROOT, TOOLKIT_HEADERS, compile_with, ptxas_complaint

KERNEL = "\n__global__ void k(int *o) {{ {} }}"


def both(source, *options, **more):
    options = ["-arch=compute_90", *options]
    return [compile_with(library, source, options, **more) for library in (NEWEST, OURS)]


def taken():
    for path in sorted((ROOT / "tests/cases/nvrtc-accepts").glob("*.cu")):
        source = path.read_text()
        options = re.findall(r"^// options: (-[^;]*);", source.replace("=sm_", "=compute_"))
        theirs = compile_with(NEWEST, source, options + TOOLKIT_HEADERS)
        yield path.name, (0, 0), (theirs.status, compile_with(OURS, source, options).status)


STATICS = """
static __device__ int used, unused; static __constant__ int table[2], spare[2];
__device__ const int answer = 42; __constant__ const int steps[2] = {1, 2};
const int plain = 3; constexpr float third = 0.3f; static __managed__ int shared;
extern __device__ int outside; extern "C" __constant__ float scale;
namespace inner { static __global__ void nested() {} }
static __global__ void fill(int *) {}
template <class T> static __global__ void typed(T *) {}
template <class T> __device__ T variable;
__device__ int missing(int);
""" + KERNEL.format("*o = used++ + table[*o] + outside + scale + variable<int> + missing(1);")


def symbols():
    def declared(result):
        pattern = (
            rb"^(\.extern )?(?:\.\w+ )*\.(global|const|entry|func)\b.*?([\w$]+)(?:[\[(;]| =|$)"
        )
        plain = re.sub(rb"\(\.param[^)]*\)|\.attribute\(\S+", b"", result.ptx)
        return sorted(set(re.findall(pattern, plain, re.M)))

    for options in ([], ["-rdc=true"], ["-default-device"]):
        theirs, ours = both(STATICS, *options, names=["typed<int>", "&table", "inner::nested"])
        yield f"symbols with {options}", declared(theirs), declared(ours)
        yield f"lowered names with {options}", theirs.symbols, ours.symbols
    source = (
        "namespace { namespace a { __device__ int x; } } namespace b { static __device__ int y; }"
    )
    results = both(source + KERNEL.format(""), names=["&a::x", "&b::y"], path="src/my.file.cu")
    # What follows the program's name differs, and so do the lengths that count it.
    plain = [
        re.sub(r"\d+_(?=[GI])|(?<=_cu_)(jit|_Z1kPi|[0-9a-f]{8})", "", str(r.symbols))
        for r in results
    ]
    yield "symbols in namespaces", *plain


def launches():
    source = "__global__ void child(int *, double) {}" + KERNEL.format("child<<<2, 32>>>(o, 1);")
    for options in ([], ["-rdc=true"], ["-ewp"]):
        theirs, ours = both(source, *options)
        calls = [b"__cudaCDP2LaunchDevice" in result.ptx for result in (theirs, ours)]
        yield f"a launch with {options}", *calls
    yield "ptxas on a launch", None, ptxas_complaint(both(source, "-dc")[1].ptx, "sm_90", "-c")


def macros():
    names = """__USE_FAST_MATH__ __CUDA_FTZ __CUDA_PREC_DIV __CUDA_PREC_SQRT __CUDA_MINIMUM_ARCH__
        __CUDA_API_VER_MAJOR__ __CUDACC_VER_BUILD__>0 __NVCC_DIAG_PRAGMA_SUPPORT__ __CUDACC_EWP__
        __CUDA_ARCH_HAS_FEATURE__(SM90_ALL) __CUDA_ARCH_HAS_FEATURE__(SM100_ALL)
        __CUDA_HAS_ARCH_SPECIFIC(90) __CUDA_HAS_ARCH_SPECIFIC(100) __CUDA_MINIMUM_ARCH__>900
        __CUDA_HAS_ARCH_FAMILY_SPECIFIC(90) __CUDA_HAS_ARCH_FAMILY_SPECIFIC(100)
        __CUDA_HAS_ARCH_FAMILY_SPECIFIC(103) __CUDA_HAS_ARCH_FAMILY_SPECIFIC(120)""".split()
    source = "".join(f"#if {name}\n__device__ int is{i};\n#endif\n" for i, name in enumerate(names))
    for options in (
        *("-use_fast_math", "-use_fast_math -ftz=false", "-ftz=true -prec-div=false", "-ewp"),
        *(f"-arch=compute_{gpu}" for gpu in ("90a", "100", "100f", "103a", "120f")),
    ):
        options = options.split()
        options += [] if "arch" in options[0] else ["-arch=compute_90"]
        results = [compile_with(library, source, options) for library in (NEWEST, OURS)]
        true = [[names[int(i)] for i in re.findall(rb" is(\d+);", each.ptx)] for each in results]
        yield f"macros with {options}", sorted(true[0]), sorted(true[1]) or "none"


def header_order():
    def marker(name):
        return f"__device__ int {re.sub('[./]', '_', name)};\n"

    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in ("far", "src", "lib"):
            Path(name).mkdir()
            Path(name, "x.h").write_text(marker("disk/" + name))
        Path("far/y.h").write_text('#include "x.h"\n')
        includers = [(name, '#include "x.h"\n') for name in ("a.h", "lib/a.h", "none/a.h")]
        for include in ('"x.h"', "<x.h>", '"./x.h"', "<y.h>", *(f"<{n}>" for n, _ in includers)):
            for names in ([], ["x.h"], ["./x.h", "src/x.h", "far/x.h", "lib/x.h", "none/x.h"]):
                headers = includers + [(name, marker("memory/" + name)) for name in names]
                results = both(f"#include {include}\n", "-Ifar", path="src/s.cu", headers=headers)
                found = [(r.status, re.findall(rb"(?:disk|memory)_\w+", r.ptx)) for r in results]
                yield f"{include} with {names}", *found
        os.chdir(ROOT)


WARNINGS = {
    39: KERNEL.format("*o = *o / 0;"),
    47: "#define A 1\n#define A 2",
    61: KERNEL.format("*o = 2147483647 + 1;"),
    62: KERNEL.format("*o = *o << -1;"),
    63: KERNEL.format("*o = *o << 40;"),
    69: KERNEL.format("*(unsigned char *)o = 300;"),
    117: "__device__ int f() { return; }",
    174: KERNEL.format("*o + 1;"),
    177: KERNEL.format("int unused;"),
    179: KERNEL.format("*o = *o % 0;"),
    181: KERNEL.format('printf("%d", 1.0);'),
    187: KERNEL.format("if (*o = 1) o[1] = 2;"),
    224: KERNEL.format('printf("%d %d", 1);'),
    225: KERNEL.format('printf("%d", 1, 2);'),
    554: "struct S { __device__ operator S() const; };",
    836: "__device__ int &f() { int a = 1; return a; }",
    940: "__device__ int f() {}",
    1056: "__device__ int *f() { int a = 1; return &a; }",
    1105: "#warning mind this",
    1215: "[[deprecated]] __device__ void f() {}" + KERNEL.format("f();"),
    1427: "struct S { int a; virtual __device__ void f(); };"
    + KERNEL.format("*o = __builtin_offsetof(S, a);"),
    1444: '[[deprecated("old")]] __device__ void f() {}' + KERNEL.format("f();"),
    2464: KERNEL.format('char *p = "a"; *o = *p;'),
    2809: "[[nodiscard]] __device__ int f() { return 1; }" + KERNEL.format("f();"),
}


def warnings():
    def outcomes(source, *options):
        return [(result.status, bool(result.log.strip())) for result in both(source, *options)]

    for number, source in WARNINGS.items():
        yield f"warning {number}", [(0, True)] * 2, outcomes(source)
        pragma = f"#pragma nv_diag_suppress {number}\n"
        yield f"warning {number}, suppressed", [(0, False)] * 2, outcomes(pragma + source)
    source = WARNINGS[1215]
    for start in (
        "#pragma nv_diag_suppress = deprecated_entity, 174",
        "#pragma nv_diagnostic push\n#pragma nv_diag_suppress 1215\n#pragma nv_diagnostic pop",
        "#pragma nv_diag_suppress 1215\n#pragma nv_diag_default 1215",
        "#pragma nv_diag_error 1215",
    ):
        yield start, *outcomes(f"{start}\n{source}")
    for option in ("-diag-suppress=174,1215", "-diag-error=1215", "-diag-suppress=174"):
        yield option, *outcomes(source, option)
    quiet = "#define NULL 0\ntemplate <class T> __device__ void f(T t) { int a; undeclared<T>(t); }"
    quiet += KERNEL.format("float2 made = make_float2(1, 2);")
    yield "what only Clang warns about", *outcomes(quiet)
    # Code generators write such expressions.
    for test in ("(*o == 0)", "*o << o[1] + 1", "!*o == o[1]", "*o & o[1] == 1", "*o == *o"):
        yield test, [(0, False)] * 2, outcomes(KERNEL.format(f"if ({test}) o[2] = 1;"))


def main():
    if not NEWEST.exists():
        print("SKIPPED dialect: NO NVRTC 13.4\n0 passed, 0 failed, 1 skipped")
        return 0
    groups = (taken, symbols, launches, macros, header_order, warnings)
    failed = 0
    for group in groups:
        faults = [(what, expected, got) for what, expected, got in group() if expected != got]
        for what, expected, got in faults:
            print(f"FAILED  {what}: expected {expected}, got {got}")
        failed += bool(faults)
    print(f"{len(groups) - failed} passed, {failed} failed, 0 skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
