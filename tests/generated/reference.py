"""Gets the right results of kernels from a host compiler, which knows nothing of CUDA."""

import os
import re
import subprocess
import tempfile
from pathlib import Path

import inputs
import marks

HERE = Path(__file__).resolve().parent
FLAGS = ["-std=c++20", "-O0", "-w", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-exceptions"]
FLAGS += [
    "-frounding-math",  # without it, GCC turns 0.0f - (float)n into a negation, which gives -0
    "-fno-rtti",
    "-fno-asynchronous-unwind-tables",
    "-fno-pie",
    "-no-pie",
    "-pipe",
    f"-I{HERE}",
]
SANITIZERS = ["-fsanitize=undefined,float-cast-overflow,address", "-fno-sanitize-recover=all"]


class Invalid(Exception):
    """The kernel has no one right result, which is the generator's fault."""


def launcher(case):
    types = [
        re.sub("const |__grid_constant__ ", "", marks.render(type).strip())
        for type, _ in case.given
    ]
    names = [f"argument{i}" for i in range(len(types))]
    read_back = [name for name, (_, is_read_back) in case.variables.items() if is_read_back]
    arguments = ", ".join(["buffers.out", "buffers.work", "buffers.in", *names])
    lines = [
        *(f"static {type} {name};" for type, name in zip(types, names, strict=True)),
        "static void run() {",
        *(f"  take(&{name}, sizeof {name});" for name in [*names, *case.variables]),
        f"  launch({case.blocks}, [] {{ entry({arguments}); }});",
        "  give_buffers();",
        *(f"  give(&{name}, sizeof {name});" for name in read_back),
        "}",
    ]
    return "\n".join(lines)


def program_text(cases):
    parts = [
        f"namespace kernels::number{i} {{\n{case.host_source}{launcher(case)}\n}}\n"
        for i, case in enumerate(cases)
    ]
    table = ", ".join(f"kernels::number{i}::run" for i in range(len(cases)))
    return f'#include "host.h"\n{"".join(parts)}void (*const launchers[])() = {{{table}}};\n'


class Reference:
    def __init__(self, folder, sanitize):
        """Builds the part that all kernels share, in that folder."""
        self.folder, self.runtime = folder, folder / "host.o"
        self.compiler = [os.environ.get("CXX", "g++"), *FLAGS]
        subprocess.run(
            [*self.compiler, "-O1", "-c", HERE / "host.cpp", "-o", self.runtime], check=True
        )
        self.compiler += SANITIZERS * sanitize

    def results(self, cases):
        """For each case its results as bytes, or an Invalid."""
        if not cases:
            return []
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            program = Path(folder) / "kernels"
            command = [*self.compiler, self.runtime, "-x", "c++", "-", "-o", program]
            built = subprocess.run(command, input=program_text(cases).encode(), capture_output=True)
            if not built.returncode:
                return [run(program, i, case) for i, case in enumerate(cases)]
        if len(cases) == 1:
            return [Invalid(first_error(built))]
        return self.results(cases[: len(cases) // 2]) + self.results(cases[len(cases) // 2 :])


def first_error(process):
    lines = process.stderr.decode(errors="replace").splitlines()
    return next((line for line in lines if "error" in line.lower()), f"status {process.returncode}")


def run(program, number, case):
    data = [case.work, inputs.DATA, *(data for _, data in case.given)]
    data += [data for data, _ in case.variables.values()]
    sizes = [str(size) for size in (case.out_bytes, len(case.work), len(inputs.DATA))]
    results = []
    for variant in "01":
        try:
            command = [program, str(number), variant, *sizes]
            done = subprocess.run(command, input=b"".join(data), capture_output=True, timeout=60)
        except subprocess.TimeoutExpired:
            return Invalid("it does not end")
        if done.returncode:
            return Invalid(first_error(done))
        results.append(done.stdout)
    return (
        results[0]
        if results[0] == results[1]
        else Invalid("it races, or reads what it never wrote")
    )
