"""Times compiles. Each measurement is made by compile_worker.py in a new process."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache, partial

from case import HERE
from nvrtc import OURS, PACKAGE, THEIRS, TOOLKIT, compile_with


@cache
def reuses_unasked(library):
    """Earlier releases do not, and refuse the option that turns it off."""
    return not compile_with(library, "", ["--no-pch"]).status


def options_for(library, source, form="compute"):
    """The form is "compute" for PTX, or "sm" for a cubin as well."""
    own = source.peer_options if library == THEIRS else []
    # The benchmark compiles one source many times, which would otherwise parse its headers once.
    if library != THEIRS and "--pch" not in source.options and reuses_unasked(library):
        own = ["--no-pch"]
    return [f"-arch={form}_{source.gpu}", "--no-cache", *source.options, *own]


def build(library, source, form="compute"):
    options = options_for(library, source, form)
    built = compile_with(library, source.text, options, source.names, source.path)
    if built.status:
        raise RuntimeError(built.first_error())
    return built


def measure(library, source, form="compute", **how):
    job = dict(
        vars(source), library=str(library), options=options_for(library, source, form), **how
    )
    # NVRTC's --pch writes into the working folder.
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, HERE / "compile_worker.py"]
        return json.loads(
            subprocess.check_output(command, input=json.dumps(job).encode(), cwd=folder)
        )


def medians(ways, times=1):
    """Calls each measuring function in `ways` that many times, in turns, and returns medians."""
    rounds = [[way() for way in ways] for _ in range(times)]
    return [
        {key: statistics.median(run[key] for run in runs) for key in runs[0]}
        for runs in zip(*rounds, strict=True)
    ]


def both(source, times=1, **how):
    """Returns our measurements, then NVRTC's."""
    return medians(
        [lambda side=side: measure(side, source, **how) for side in (OURS, THEIRS)], times
    )


def from_start(source):
    """Times a program from its start to its PTX, less an empty program: ours, then NVRTC's."""
    peer = ["-DPEER", f"-I{TOOLKIT}/include", THEIRS, f"-Wl,-rpath,{THEIRS.parent}"]
    links = [[f"-I{PACKAGE}/include", PACKAGE / "lib/libcudajit.a", "-lm"], peer, ["-DEMPTY"]]

    def run(program):
        start = time.monotonic()
        return {"first": float(subprocess.check_output([program, source.text])) - start}

    with tempfile.TemporaryDirectory() as folder:
        programs = [f"{folder}/{number}" for number in range(len(links))]
        for program, link in zip(programs, links, strict=True):
            subprocess.run(
                ["cc", "-O2", HERE / "first_compile.c", *link, "-o", program], check=True
            )
        *sides, empty = medians([partial(run, program) for program in programs], 31)
    return [{"first": side["first"] - empty["first"]} for side in sides]


def with_pch(source):
    return replace(source, options=[*source.options, "--pch"])


def to_result(source, times=1, **how):
    """Times up to a loaded kernel: ours, then NVRTC's by the quicker of PTX and cubin."""
    routes = [(OURS, "compute"), (THEIRS, "compute"), (THEIRS, "sm")]
    ways = [lambda r=route: measure(r[0], source, r[1], load=True, **how) for route in routes]
    ours, by_ptx, by_cubin = medians(ways, times)
    return ours, {key: min(by_ptx[key], by_cubin[key]) for key in ours}


def many_kernels(source, count):
    """Joins copies of a source, each with its own namespace and its own value of a constant."""
    copies = (
        f"namespace n{i} {{\n{source.text.replace('0.01f', f'{i + 1}e-2f')}}}" for i in range(count)
    )
    return replace(source, text="\n".join(copies), names=())
