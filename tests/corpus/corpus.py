#!/usr/bin/env python3
"""Compiles outside code with NVRTC and with cudajit, and assembles our PTX with ptxas.

usage: corpus.py FOLDER [--quick] [GROUP]...      FOLDER is what ./fetch prints

Of the cases that NVRTC accepts, at least 99% in each group must pass. With a GPU and CuPy, the
kernels of CUB and CuTe must also give NVRTC's results.
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "peer"))
from nvrtc import (  # noqa: E402
    OURS,
    THEIRS,
    TOOLKIT_HEADERS,
    compile_with,
    load,
    open_gpu,
    ptxas_complaint,
)

HASHCAT = Path(os.environ.get("CUDAJIT_TEST_HASHCAT", "/usr/share/hashcat/OpenCL"))


@dataclass
class Case:
    name: str
    source: str
    options: list
    names: tuple = ()
    path: str = "source.cu"


def from_file(path, options):
    return Case(path.name, path.read_text(errors="surrogateescape"), options, path=str(path))


def spread(items, count):
    return [items[i * len(items) // count] for i in range(count)] if len(items) > count else items


def hashcat_options(attack=0):
    defines = f"""KERNEL_STATIC INCLUDE_PATH={HASHCAT} XM2S(x)=#x M2S(x)=XM2S(x) LOCAL_MEM_TYPE=1
        VENDOR_ID=32 CUDA_ARCH=900 HAS_ADD=1 HAS_ADDC=1 HAS_SUB=1 HAS_SUBC=1 HAS_VADD=0 HAS_VADDC=0
        HAS_VADD_CO=0 HAS_VADDC_CO=0 HAS_VSUB=0 HAS_VSUBB=0 HAS_VSUB_CO=0 HAS_VSUBB_CO=0 HAS_VPERM=0
        HAS_VADD3=0 HAS_VBFE=0 HAS_BFE=1 HAS_LOP3=1 HAS_MOV64=1 HAS_PRMT=1 VECT_SIZE=1 DEVICE_TYPE=4
        DGST_R0=0 DGST_R1=1 DGST_R2=2 DGST_R3=3 DGST_ELEM=4 KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_MODE=0
        ATTACK_KERN={attack} FIXED_LOCAL_SIZE=8 FIXED_LOCAL_SIZE_COMP=8 SCRYPT_N=1024 SCRYPT_R=1 SCRYPT_P=1
        SCRYPT_TMTO=1 SCRYPT_TMP_ELEM=8 DESCRYPT_SALT=0"""
    return ["--restrict", "-default-device", f"-I{HASHCAT}", *(f"-D{d}" for d in defines.split())]


def hashcat(_, count=150):
    paths = spread(sorted(HASHCAT.glob("m[0-9]*.cl")), count)
    return [from_file(path, hashcat_options()) for path in paths]


def ffmpeg(folder):
    root = folder / "ffmpeg"
    options = ["-default-device", f"-I{root}"]
    return [from_file(path, options) for path in sorted(root.glob("libavfilter/*.cu"))]


def cupy(folder):
    package = next(folder.glob("lib/python*/site-packages/cupy"))
    include = package / "_core/include"
    options = ["-default-device", "-ftz=true", f"-I{include}", *TOOLKIT_HEADERS]
    headers = [path for path in sorted(include.glob("cupy/**/*")) if path.suffix in (".h", ".cuh")]
    headers = [
        path
        for path in headers
        if not any(p.startswith("_") for p in path.relative_to(include).parts)
    ]
    prologue = "#include <cupy/complex.cuh>\n#include <cupy/carray.cuh>\n"
    cases = [
        Case(str(path.relative_to(include)), f'{prologue}#include "{path}"', options)
        for path in headers
    ]
    return cases + [
        from_file(path, options) for path in sorted(package.parent.glob("cupy*/**/*.cu"))
    ]


def instantiations(file, options, groups):
    source = (HERE / file).read_text()
    return [Case(names[0], source, options, tuple(names)) for names in groups]


def cub(_):
    algorithms = """Reduce<cub::BLOCK_REDUCE_RAKING> Reduce<cub::BLOCK_REDUCE_WARP_REDUCTIONS>
        Scan<cub::BLOCK_SCAN_RAKING> Scan<cub::BLOCK_SCAN_WARP_SCANS> RadixSort MergeSort Exchange
        Difference Heads Transpose WarpSum<32> WarpSum<8> WarpScan<32> WarpScan<16> WarpSort Library"""
    groups = [[f"run<{t}, {a}>" for t in ("int", "float", "double")] for a in algorithms.split()]
    groups.append([f"run<unsigned, Histogram<cub::BLOCK_HISTO_{h}>>" for h in ("SORT", "ATOMIC")])
    return instantiations("cub.cu", ["-default-device", *TOOLKIT_HEADERS], groups)


def cute(folder):
    atoms = """16x8x16_F32F16F16F32_TN 16x8x16_F16F16F16F16_TN 16x8x16_F32BF16BF16F32_TN
        16x8x8_F32TF32TF32F32_TN 16x8x32_S32S8S8S32_TN 8x8x4_F64F64F64F64_TN"""
    groups = [
        [f"indices<{name}>" for name in ("Nested", "Divided", "Blocked", "Swizzled", "Inverse")],
        [
            f"transpose<{name}<cute::uint128_t>>"
            for name in ("UniversalCopy", "SM80_CP_ASYNC_CACHEALWAYS")
        ],
        [f"multiply<SM80_{atom}, Warps>" for atom in atoms.split()],
        ["multiply<UniversalFMA<float>, Layout<Shape<_16, _8>>>"],
    ]
    options = ["-default-device", f"-I{folder}/include", *TOOLKIT_HEADERS]
    return instantiations("cute.cu", options, groups)


GROUPS = {group.__name__: group for group in (hashcat, ffmpeg, cupy, cub, cute)}


def compile_case(library, case):
    options = ["-arch=compute_90", "--no-cache", *case.options]
    return compile_with(library, case.source, options, case.names, case.path)


def judge(case):
    """Returns whether NVRTC accepts the case, and what went wrong with cudajit, if anything."""
    ours = compile_case(OURS, case)
    fault = ours.first_error() if ours.status else ptxas_complaint(ours.ptx)
    theirs = compile_case(THEIRS, case)
    if case.names and not fault and not theirs.status and (cupy := open_gpu()):
        fault = next(
            (f"{n} gives other results" for n in case.names if differ(cupy, n, ours, theirs)), None
        )
    return theirs.status == 0, fault


def differ(cupy, name, *builds):
    import numpy

    inputs = cupy.asarray(numpy.random.default_rng(1).integers(0, 2**32, 2048, numpy.uint32))
    outputs = [cupy.full(512, cupy.nan) for _ in builds]
    for built, out in zip(builds, outputs, strict=True):
        load(cupy, built, name)((1,), (128,), (inputs, out))
    return not numpy.array_equal(*(out.get() for out in outputs))


def main():
    folder, *words = sys.argv[1:]
    if not THEIRS.exists():
        print("SKIPPED corpus: NO NVRTC\n0 passed, 0 failed, 1 skipped")
        return 0
    chosen = [word for word in words if word != "--quick"] or GROUPS
    print(
        "Kernels are run."
        if os.environ.get("CUDAJIT_TEST_NEED_GPU")
        else "Kernels run if there is a GPU."
    )
    print(f"{'group':10}{'cases':>7}{'NVRTC takes':>13}{'of those we':>13}{'only we':>9}")
    failed = 0
    with ProcessPoolExecutor(int(os.environ.get("JOBS", 2))) as pool:
        for name in chosen:
            cases = GROUPS[name](Path(folder))
            cases = spread(cases, 2) if "--quick" in words else cases
            verdicts = list(zip(cases, pool.map(judge, cases), strict=True))
            theirs = sum(max(1, len(case.names)) for case, (taken, _) in verdicts if taken)
            both = sum(
                max(1, len(c.names)) for c, (taken, fault) in verdicts if taken and not fault
            )
            extra = sum(
                max(1, len(c.names)) for c, (taken, fault) in verdicts if not taken and not fault
            )
            total = sum(max(1, len(case.names)) for case in cases)
            print(f"{name:10}{total:7}{theirs:13}{both:13}{extra:9}", flush=True)
            for case, (taken, fault) in verdicts:
                if taken and fault:
                    print(f"  missed {case.name}: {fault}")
            failed += not theirs or both < 0.99 * theirs
    print(f"{len(chosen) - failed} passed, {failed} failed, 0 skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
