#!/usr/bin/python3
"""We have every name of CUDA's device API that NVRTC has, with the same types and values.

usage: device_names.py [HEADER]...

The candidates come from the declarations in NVIDIA's installed headers. Each becomes a line of
source that uses it: a name, a member, a call of one overload, or a number such as an enumerator or
a field's offset. If NVRTC compiles the line then so must we, and a number must be the same.
"""

import os
import re
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from declarations import declarations_of, macros_of
from nvrtc import (
    NEWEST,
    NEWEST_HEADERS,
    NEWEST_PREFIX,
    OURS,
    THEIRS,
    TOOLKIT,
    compile_with,
    ptxas_complaint,
)

# A probe is left out if one of these rules matches its label. So far no name needs a newer PTX than
# 9.0, which is our newest: where an instruction does, the headers can compute without it.
LEFT_OUT = {
    "macros other than constants": r"^#(?!cuda[A-Z]|CUDART_|CU_TENSOR|va_)",
    "macros for calling conventions": r"^#CUDART_(CB|DEVICE)",
    "namespaces for the implementation": r"::(details|\w*internal\w*)\b",
    "classes and members for the implementation": r"::(\w+::)+(_|helper_traits|thread_group_base)"
    r"|get_type|(get|build)_mask|__nv_(atomic|itex|isurf)_\w*(_if|helper|trait)",
    "what the compiler's generated code calls": r"__cuda[A-Z]|cudaCG[A-Z]\w+\(|__u128Atomic",
    "glibc's own names for long double and signbit": r"::__(signbit|(signbit|finite|isinf|isnan)l)\(",
    "a base class of libcu++, for which we take any barrier": r"__block_scope_barrier_base",
    "padding, which later releases use": r"::reserved$",
    "integer types that helper headers leak": r"::(uint64_t|uintptr_t)\b",
    "votes without a mask, which PTX lacks from sm_70 on": r"^::(__)?(any|all|ballot)\(",
    "a macro that is also declared as a function": r"__prof_trigger",
}
# These return bool, as C++ says, where NVRTC's return int.
RETURNS_BOOL = ("isnan", "isinf", "isfinite", "signbit")
DOCUMENTED_MACROS = """__align__ __block_size__ __cluster_dims__ __constant__ __device__ __global__
    __forceinline__ __grid_constant__ __host__ __inline_hint__ __launch_bounds__ __local_maxnreg__
    __managed__ __maxnreg__ __nv_pure__ __shared__ __CUDACC_DEVICE_ATOMIC_BUILTINS__ assert""".split()

# The headers whose declarations NVRTC has with no #include.
BUILT_IN = """#include <crt/host_defines.h>
    typedef unsigned long size_t; typedef long clock_t;
    #include <builtin_types.h>
    #include <library_types.h>
    #include <vector_functions.h>
    #define __CUDA_DEVICE_RUNTIME_API_H__
    #include <crt/common_functions.h>
    #undef __CUDA_DEVICE_RUNTIME_API_H__
    #include <crt/device_functions.h>
    #include <device_launch_parameters.h>
"""
# Each header, with the namespace that holds its names. A name is tried with the first that has it.
HEADERS = {
    "": "",
    "cuda_device_runtime_api.h": "",
    "cuda.h": "",
    **dict.fromkeys([f"cuda_{kind}.h" for kind in "fp16 bf16 fp8 fp6 fp4 tf32".split()], ""),
    "cuComplex.h": "",
    "math_constants.h": "",
    "cuda_awbarrier_primitives.h": "",
    "cuda_pipeline_primitives.h": "",
    "cuda_awbarrier.h": "nvcuda",
    "cuda_pipeline.h": "nvcuda",
    "mma.h": "nvcuda",
    "cooperative_groups.h": "cooperative_groups",
    **{
        f"cooperative_groups/{part}.h": "cooperative_groups"
        for part in ("reduce", "scan", "memcpy_async")
    },
}
INNERMOST = {
    "mma.h": "nvcuda::wmma",
    **dict.fromkeys(["cuda_awbarrier.h", "cuda_pipeline.h"], "nvcuda::experimental"),
}
# Most of cuda.h serves only the host. These are the parts that kernels use.
FROM_DRIVER = re.compile(
    r"(::|#|sizeof\(::)(CUtensorMap|cuuint|CUdeviceptr|CU(tex|surf)Object|CUDA_(ERROR|SUCCESS)"
    r"|CU_(TENSOR_MAP|DEVICE_ATTRIBUTE|AD_FORMAT|TR_ADDRESS_MODE|TR_FILTER_MODE|MEMORYTYPE)_)"
)
# The members of a class template are tried with these arguments.
ARGUMENTS = {
    "thread_block_tile": ["<8>", "<32, cooperative_groups::thread_block>", "<64>"],
    "fragment": ["<nvcuda::wmma::accumulator, 16, 16, 16, float>"],
}
SUPPORT = """template <class T> struct Box { typedef T type; };
template <class T> __device__ T &object() { extern __shared__ char memory[]; return *(T *)memory; }
template <class T> struct Make { static __device__ T &it() { return object<T>(); } };
template <class T> struct Make<T &> : Make<T> {};
template <class T> struct Make<T &&> { static __device__ T &&it() { return (T &&)object<T>(); } };
template <class A, class B> struct Same;
template <class A> struct Same<A, A> { enum { yes }; };
"""
RECORDS = ("CXXRecordDecl", "ClassTemplateDecl")


def arguments_of(function):
    return ", ".join(f"Make<{each}>::it()" for each in function.parameters())


def function_probe(function, scope):
    """Calls one overload, and checks the type of its result."""
    name = function.name if function.name.startswith("operator") else f"{scope}::{function.name}"
    call = f"{name}({arguments_of(function)})"
    result = function.type.split("(")[0]
    check = "" if function.name in RETURNS_BOOL else f"Same<decltype({call}), {result}>::yes; "
    label = f"{name}({', '.join(function.parameters())})"
    return label, ("call", f"{check}(void){call};")


def template_probes(template):
    """Calls a function template of one type, with types that textures and atomics take."""
    parameters = [each for each in template.inner if each.kind.endswith("ParmDecl")]
    function = next((each for each in template.inner if each.kind == "FunctionDecl"), None)
    if not function or [each.kind for each in parameters] != ["TemplateTypeParmDecl"]:
        return
    parameter = parameters[0].words.split()[-1]
    deduced = re.search(rf"\b{parameter}\b", " ".join(function.parameters()))
    for sample in ("int", "float4"):
        name = f"::{function.name}{'' if deduced else f'<{sample}>'}"
        label = f"{name}({', '.join(function.parameters())}) with {sample}"
        yield label, ("call", f"typedef {sample} {parameter}; {name}({arguments_of(function)});")


def inside(record):
    """Returns the declarations in a class or a class template."""
    if record.kind == "CXXRecordDecl":
        return record.inner
    return next((each.inner for each in record.inner if each.kind == "CXXRecordDecl"), [])


def method_names(declarations):
    for each in declarations:
        if each.kind in ("CXXMethodDecl", "FunctionTemplateDecl") and each.name[:1].isalpha():
            yield each.name
        elif each.kind != "FunctionDecl" and each.name != "details":
            yield from method_names(each.inner)


def member_probes(record, name, inherited):
    public = "class" not in record.words.split() and record.kind == "CXXRecordDecl"
    for each in inside(record):
        if each.kind == "AccessSpecDecl":
            public = each.words == "public"
        elif not public or "implicit" in each.words.split():
            continue
        elif each.kind == "FieldDecl" and each.name:
            place = f"__builtin_offsetof({name}, {each.name}) << 16 | sizeof({name}::{each.name})"
            yield f"{name}::{each.name}", ("number", place)
        elif each.kind == "VarDecl":
            yield f"{name}::{each.name}", ("number", f"{name}::{each.name}")
        elif each.kind == "CXXConstructorDecl":
            label = f"{name}({', '.join(each.parameters())})"
            yield label, ("call", f"(void){name}({arguments_of(each)});")
        elif each.kind in ("CXXConversionDecl", "CXXMethodDecl"):
            label = f"{name}::{each.name}({', '.join(each.parameters())})"
            method = f"operator {each.type.split('(')[0]}" if "Conv" in each.kind else each.name
            arguments = arguments_of(each).replace("<arrival_token", f"<{name}::arrival_token")
            yield label, ("call", f"object<{name}>().{method}({arguments});")
    # A class template may get a method from any base, so every method of its namespace is a candidate.
    for method in inherited if record.kind == "ClassTemplateDecl" else ():
        yield f"{name}::{method}", ("name", f"struct S : {name} {{ using {name}::{method}; }};")


def probes_of(declarations, scope="", inherited=()):
    """Yields a label, and the kind and text of a probe, for each use of the declarations."""
    for each in declarations:
        name = f"{scope}::{each.name}"
        if each.kind == "LinkageSpecDecl":
            yield from probes_of(each.inner, scope, inherited)
        elif each.kind == "NamespaceDecl":
            if each.name == "__v1":
                yield from probes_of(each.inner, scope, inherited)
            elif each.name not in ("cuda", "std", "nv"):
                yield from probes_of(each.inner, name, inherited)
        elif "implicit" in each.words.split() or re.search("Specialization|Using", each.kind):
            continue
        elif each.kind == "FunctionDecl":
            yield function_probe(each, scope)
        elif each.kind == "FunctionTemplateDecl" and not scope:
            yield from template_probes(each)
        elif each.kind == "EnumDecl":
            outer = name if "class" in each.words.split() else scope
            for constant in each.inner:
                yield f"{outer}::{constant.name}", ("number", f"{outer}::{constant.name}")
        elif each.kind in RECORDS and each.name and inside(each):
            for arguments in [""] if each.kind == RECORDS[0] else ARGUMENTS.get(each.name, []):
                yield from member_probes(each, name + arguments, inherited)
            if not scope and each.kind == RECORDS[0]:
                yield f"sizeof({name})", ("number", f"sizeof({name}) << 16 | alignof({name})")
        if each.kind == "TypedefDecl":
            yield f"{name} = {each.type}", ("name", f"int n = Same<{name}, {each.type}>::yes;")
        if each.name.isidentifier() and re.match(
            "Typedef|TypeAlias|Var|Enum|CXXRecord|.*Template", each.kind
        ):
            yield name, ("name", f"using {name};")


def candidates_of(header, folders):
    source = BUILT_IN + (f"#include <{header}>\n" if header else "")
    declarations = declarations_of(source, folders, HEADERS[header])
    methods = {name for name in method_names(declarations) if name.isidentifier()}
    probes = dict(
        probes_of(
            declarations, "", sorted(methods) if HEADERS[header] and "/" not in header else ()
        )
    )
    for name in macros_of(source, folders):
        is_integer = re.match(r"cuda[A-Z]|CU_", name)
        probes[f"#{name}"] = ("macro", name)
        if is_integer:
            probes[f"#{name} as a number"] = ("number", name)
    kept = {
        label: probe
        for label, probe in probes.items()
        if not any(re.search(rule, label) for rule in LEFT_OUT.values())
        and (header != "cuda.h" or FROM_DRIVER.match(label))
    }
    return kept | {f"#{name}": ("macro", name) for name in [*DOCUMENTED_MACROS, "va_copy"]}


def line_of(number, kind, text, emit):
    """Only a kernel that is emitted shows that a function has a definition."""
    text = re.sub(r"(?<![:\w])uint32_t", "unsigned", re.sub(r"(?<![:\w])uint64_t", "Word", text))
    if kind == "macro":
        return f"#ifndef {text}\n#line {number}\nint n{number} = undefined_macro;\n#endif"
    if kind == "number":
        text = f'extern "C" {{ __device__ long long n{number} = 1 + 2 * (long long)({text}); }}'
    elif kind == "call":
        text = f"{'__global__' if emit else 'inline __device__'} void n{number}() {{ {text} }}"
    else:
        text = f"namespace n{number} {{ {text.replace('int n =', 'const int n =')} }}"
    return f"#line {number}\n{text}"


def try_probes(library, header, probes, options):
    """Returns the error of each probe that is refused, the numbers of the others, and their PTX."""
    labels, refused = list(probes), {}
    top = f"#include <{header}>\n" if header else ""
    top += f"typedef unsigned long{' long' * (header != 'cuda.h')} Word;\n"
    if HEADERS[header]:
        top += f"using namespace {INNERMOST.get(header, HEADERS[header])};\n"
    while True:
        lines = [
            line_of(1000 + i, *probes[label], emit=library == OURS or "-rdc=true" in options)
            for i, label in enumerate(labels)
            if label not in refused
        ]
        built = compile_with(library, top + SUPPORT + "\n".join(lines), options)
        if not built.status:
            break
        # An error within a header is blamed on the line that its notes lead to.
        blamed = {
            labels[int(line) - 1000]: re.search(r"error[^:]*: (.*)", f"error{message}")[1]
            for message in re.split(r"^(?=\S.*\berror\b)", built.log, flags=re.MULTILINE)[1:]
            for line in re.findall(r"(?:source\.cu[(:]|at line )(\d{4,})", message)[:1]
            if int(line) - 1000 < len(labels)
        }
        # NVRTC declares a few functions that it does not define, and names no line for those.
        for name in re.findall(
            r'function "(?:\w+::__v1::)?([\w:]+)[^"]*" was referenced but', built.log
        ):
            blamed |= {
                each: "not defined" for each in labels if re.search(rf"{name}\((\)|.* with )", each)
            }
        if not blamed.keys() - refused.keys():
            return dict.fromkeys(labels, built.first_error()) | refused, {}, b""
        refused |= blamed
    numbers = re.findall(r" n(\d+) = (-?\d+);", built.ptx.decode())
    return refused, {labels[int(n) - 1000]: int(value) % 2**64 for n, value in numbers}, built.ptx


def imports_of(ptx):
    """Returns the prototypes of the functions that the PTX calls and does not define."""
    return {
        " ".join(re.sub(r"\w+_param_\d+|func_retval0", "", each).split())
        for each in re.findall(r"\.extern \.func(.*?);", ptx.decode(), re.DOTALL)
    }


def faults_of(header, probes, folders):
    """Returns the probes that NVRTC compiles, and what we get wrong among them."""
    options = ["-arch=compute_100a", "-w", "-default-device"]
    options += ["-rdc=true"] * (header == "cuda_device_runtime_api.h")
    refused, expected, their_ptx = try_probes(NEWEST, header, probes, options + folders)
    wanted = {label: probe for label, probe in probes.items() if label not in refused}
    if not header:
        # Counts and sizes grow with each release, and we report the older peer's version.
        numbers = {label: probe for label, probe in probes.items() if probe[0] == "number"}
        older = try_probes(THEIRS, header, numbers, options)[1]
        expected, wanted = expected | older, wanted | {label: probes[label] for label in older}
    missing, numbers, ptx = try_probes(OURS, header, wanted, options)
    faults = [f"{label}: {error}" for label, error in missing.items()]
    faults += [
        f"{label} is {value // 2}, not {expected[label] // 2}"
        for label, value in numbers.items()
        if value != expected[label]
    ]
    if not wanted:
        faults.append(f"NVRTC compiles nothing: {next(iter(refused.values()), 'no candidates')}")
    if "-rdc=true" in options:
        faults += [f"the PTX differs in {each}" for each in imports_of(ptx) ^ imports_of(their_ptx)]
    elif ptx and (complaint := ptxas_complaint(ptx, "sm_100a")):
        faults.append(complaint)
    return wanted, faults


def check_all(folders):
    """Yields each chosen header, the probes that NVRTC compiles with it, and our faults."""
    with ThreadPoolExecutor(int(os.environ.get("JOBS", 2))) as pool:
        seen, checks = set(), {}
        candidates = pool.map(candidates_of, HEADERS, [folders] * len(HEADERS))
        for header, found in zip(HEADERS, candidates, strict=True):
            probes = {label: probe for label, probe in found.items() if label not in seen}
            seen |= probes.keys()
            name = header or "prelude"
            if name in sys.argv[1:] or len(sys.argv) == 1:
                checks[name] = pool.submit(faults_of, header, probes, folders)
        for name, check in checks.items():
            yield name, *check.result()


def main():
    if not NEWEST.exists() or not THEIRS.exists():
        print("SKIPPED device_names: NO NVRTC\n0 passed, 0 failed, 1 skipped")
        return 0
    total = missing = failed = passed = 0
    with tempfile.TemporaryDirectory() as folder:
        # NVIDIA's headers include these from the host's C library.
        Path(folder, "features.h").touch()
        Path(folder, "stdlib.h").touch()
        Path(folder, "stdint.h").write_text(
            "typedef unsigned uint32_t; typedef unsigned long uint64_t;"
        )
        compile_with(NEWEST, "", NEWEST_HEADERS)  # NVRTC unpacks its headers on first use
        bundled = NEWEST_PREFIX / "headers"
        folders = [bundled, bundled / "cccl", TOOLKIT / "include", folder]
        for name, wanted, faults in check_all([f"-I{each}" for each in folders]):
            total, missing = total + len(wanted), missing + len(faults)
            failed, passed = failed + bool(faults), passed + (not faults)
            verdict = "FAILED " if faults else "ok     "
            print(f"{verdict} {name}: {len(wanted)} uses", *faults, sep="\n  ", flush=True)
    print(f"{missing} of {total} uses are missing or differ")
    print(f"{passed} passed, {failed} failed, 0 skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
