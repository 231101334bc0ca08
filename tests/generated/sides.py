"""The ways to compile and run a kernel. All of this runs in a process that may crash."""

import ctypes as c
import functools
import os
import re
import struct
import sys
from contextlib import contextmanager
from pathlib import Path

import inputs
from driver import BUFFER_BYTES, Driver, DriverError
from scope import THREADS
from worker import Outcome

sys.path += [str(Path(__file__).resolve().parents[1] / folder) for folder in ("opencl", "peer")]
import api  # noqa: E402
import nvrtc  # noqa: E402

DEVICES = {"cpu": "cpu", "gpu": "cuda", "opencl": os.environ.get("CUDAJIT_TEST_OPENCL", "opencl")}
OURS = ("ptxas", "cpu", "opencl", "gpu")
# The last only compiles, so it can check the generator where there is no GPU.
THEIRS = ("nvrtc", "nvrtc-compile")
ONLY_ON_A_GPU = {"cluster-launch", "alloca"}
INTEGER, FLOAT, UPWARD = 1, 2, 0x800


def applies(side, case):
    if side == "opencl":
        return case.is_portable
    if side in THEIRS:
        return "alloca" not in case.features  # NVRTC has none, though nvcc does
    return side != "cpu" or not case.features & ONLY_ON_A_GPU


@contextmanager
def host_rounding(is_changed):
    set_mode = c.CDLL("libm.so.6").fesetround
    set_mode(UPWARD * is_changed)
    try:
        yield
    finally:
        set_mode(0)


def replaced(program, *parts):
    for part in parts:
        api.read("program_release", None, part)
    return program


def specialized(program, case):
    """Binds the three scalars that every kernel takes after its buffers, and the block."""
    bindings = b"".join(
        struct.pack("QII8s", 3 + i, FLOAT if type == "float" else INTEGER, 4, data)
        for i, (type, data) in enumerate(case.given[:3])
    )
    name, bound = c.create_string_buffer(b"entry"), c.create_string_buffer(bindings)
    desc = api.words(c.addressof(name), c.addressof(bound), 3, api.pair(THREADS, 1), 1, 0)
    return replaced(api.make("specialize", program, desc), program)


def build(side, case):
    target = device(side).device.target if side in ("cpu", "opencl") else case.target
    options = ["-w", *case.options]
    steps = case.features - {"link", "specialize"} if side == "opencl" else case.features
    options += ["--check"] * (side == "cpu" and "check" in steps)
    options += ["--keep-ir"] * ("specialize" in steps)
    with host_rounding("host-rounding" in steps):
        if "link" in steps:
            parts = [
                api.compile_for(target, source, f"part{i}.cu", [*options, "-dc"])
                for i, source in enumerate(case.link_sources)
            ]
            program = replaced(api.make("link", (c.c_void_p * 2)(*parts), c.c_size_t(2)), *parts)
        else:
            program = api.compile_for(target, case.source, "kernel.cu", options)
        return specialized(program, case) if "specialize" in steps else program


def build_with_nvrtc(case):
    options = ["-arch=sm_90", "-w", *nvrtc.TOOLKIT_HEADERS, *case.options]
    options += ["--device-int128"] * ("int128" in case.features)
    names = [f"&{name}" for name in case.variables]
    return nvrtc.compile_with(nvrtc.THEIRS, case.source, options, names, "kernel.cu")


class Device:
    """One of cudajit's, with the methods of a Driver."""

    def __init__(self, name):
        self.device = api.Device(name)
        self.handle = self.device.handle
        self.buffers = [api.make("alloc", self.handle, c.c_size_t(BUFFER_BYTES)) for _ in range(3)]

    def load(self, program):
        self.program, self.module = program, self.device.load(program)

    def unload(self):
        api.read("module_release", None, self.module)
        api.read("program_release", None, self.program)

    def variable(self, name):
        for i in range(api.read("program_global_count", c.c_size_t, self.program)):
            info = api.read("program_global", c.POINTER(c.c_char_p), self.program, c.c_size_t(i))
            if info[0].decode().split("::")[-1] == name:
                memory = c.c_void_p()
                api.call("module_global", self.module, info[1], c.byref(memory), None)
                return memory
        return None

    def upload(self, memory, data):
        api.call("upload", self.handle, memory, data, c.c_size_t(len(data)), None)

    def download(self, memory, size):
        data = c.create_string_buffer(size)
        api.call("download", self.handle, data, memory, c.c_size_t(size), None)
        return data.raw

    def launch(self, blocks, threads, shared_bytes, arguments):
        kernel = api.make("module_kernel", self.module, b"entry")
        api.launch(kernel, blocks, threads, arguments, shared_bytes)
        api.call("device_synchronize", self.handle)


@functools.cache
def device(side):
    if side == "nvrtc":
        return Driver()
    if side == "gpu":
        device("nvrtc")  # it raises the stack's limit in the context that both use
    return Device(DEVICES[side])


def execute(on, case):
    out, work, given = on.buffers
    on.upload(out, bytes(case.out_bytes))
    on.upload(work, case.work)
    on.upload(given, inputs.DATA)
    # A compiler may drop a variable that the kernel never uses. It then keeps the host's bytes.
    variables = [(on.variable(name), *facts) for name, facts in case.variables.items()]
    for memory, data, _ in variables:
        if memory is not None:
            on.upload(memory, data)
    arguments = [bytes(buffer) for buffer in on.buffers] + [data for _, data in case.given]
    on.launch(case.blocks, THREADS, case.dynamic_bytes, arguments)
    results = [
        data if memory is None else on.download(memory, len(data))
        for memory, data, is_read_back in variables
        if is_read_back
    ]
    return b"".join([on.download(out, case.out_bytes), on.download(work, len(case.work)), *results])


def reason(error):
    lines = [*getattr(error, "log", "").splitlines(), *str(error).splitlines()]
    return next((line for line in lines if "error" in line), str(error).split("\n")[0])


def run(side, case):
    if side in THEIRS:
        program = build_with_nvrtc(case)
        if program.status:
            return Outcome("refused", program.first_error())
        if side == "nvrtc-compile":
            return Outcome("ok")
    else:
        try:
            program = build(side, case)
        except api.Error as error:
            # An error in translation.cl is one in what the translator wrote, not a refusal.
            is_outside = re.match("kernel.cu:.*cannot be translated", reason(error))
            return Outcome("not taken" if is_outside else "refused", reason(error))
    if side == "ptxas":
        ptx = replaced(api.text_of(program, "ptx"), program)
        complaint = nvrtc.ptxas_complaint(ptx.encode(), case.target)
        return Outcome("invalid PTX", complaint.split(" : ")[-1]) if complaint else Outcome("ok")
    on = device(side)
    try:
        on.load(program)
    except (api.Error, DriverError) as error:
        refused = "needs sub-groups" in str(error) or "needs an NVIDIA GPU" in str(error)
        return Outcome("not taken" if refused else "not loaded", reason(error))
    try:
        results = execute(on, case)
        on.unload()
    except (api.Error, DriverError) as error:
        return Outcome("faulted", reason(error))
    return Outcome("ok", results=results)


def listing(side, case):
    """The PTX or OpenCL C that the side runs. For the CPU it is the GPU's PTX."""
    if side in THEIRS:
        return Outcome("ok", results=build_with_nvrtc(case).ptx)
    try:
        program = build("opencl" if side == "opencl" else "ptxas", case)
    except api.Error as error:
        return Outcome("ok", results=f"{error}\n{error.log}".encode())
    text = api.text_of(program, "opencl" if side == "opencl" else "ptx")
    return Outcome("ok", results=replaced(text, program).encode())


def probe(side, _):
    """Says why this machine cannot run the side."""
    if side in THEIRS and not nvrtc.THEIRS.exists():
        return Outcome("missing", "NO NVRTC")
    if side == "ptxas" and not (nvrtc.TOOLKIT / "bin/ptxas").exists():
        return Outcome("missing", "NO PTXAS")
    if side in ("ptxas", "nvrtc-compile"):
        return Outcome("ok")
    is_gpu = side in ("gpu", "nvrtc")
    try:
        target = device("gpu" if is_gpu else side).device.target
    except (api.Error, DriverError, OSError) as error:
        return Outcome("missing", f"NO {'GPU' if is_gpu else side.upper()}: {error}")
    if is_gpu and not target.startswith("sm_90"):
        return Outcome("missing", f"NO GPU: these kernels are for sm_90, not {target}")
    return Outcome("ok")
