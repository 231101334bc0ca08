"""One side's compiles of one source, in a process of its own. Reads a job and prints what it
measured, both as JSON."""

import ctypes
import json
import re
import statistics
import sys
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "peer"))
from nvrtc import compile_with  # noqa: E402


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1000


def timed(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def driver_call(name, *args, library=[]):  # noqa: B006
    library += [] if library else [ctypes.CDLL("libcuda.so.1")]
    if status := getattr(library[0], name)(*args):
        raise RuntimeError(f"{name} gave {status}")


def open_context():
    context = ctypes.c_void_p()
    driver_call("cuInit", 0)
    driver_call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    driver_call("cuCtxSetCurrent", context)


def first_result(built):
    """Loads saxpy, runs it and reads its result."""
    module, kernel, memory = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_void_p()
    driver_call("cuModuleLoadData", ctypes.byref(module), built.cubin or built.ptx)
    driver_call("cuModuleGetFunction", ctypes.byref(kernel), module, b"_Z5saxpyifPKfPf")
    y, size = ctypes.c_float(3), ctypes.c_size_t(4)
    driver_call("cuMemAlloc_v2", ctypes.byref(memory), size)
    driver_call("cuMemcpyHtoD_v2", memory, ctypes.byref(y), size)
    values = [ctypes.c_int(1), ctypes.c_float(2), memory, memory]
    args = (ctypes.c_void_p * 4)(*map(ctypes.addressof, values))
    driver_call("cuLaunchKernel", kernel, 1, 1, 1, 32, 1, 1, 0, None, args, None)
    driver_call("cuMemcpyDtoH_v2", ctypes.byref(y), memory, size)
    assert y.value == 9


def main():
    job = json.load(sys.stdin)

    def build(text=job["text"], options=job["options"], names=job["names"]):
        built = compile_with(job["library"], text, options, names, job["path"])
        if built.status:
            sys.exit(built.first_error())
        return built

    def work():
        return first_result(build()) if job.get("run") else build()

    if job.get("run"):
        open_context()
    found = {}
    before = megabytes("VmRSS")
    if job.get("large"):  # too slow to repeat, so something small warms the process
        build("__global__ void k(int *p) { *p = 1; }", [], [])
    found["first"] = timed(work)
    found["megabytes"] = megabytes("VmHWM") - before
    repeats = 0 if job.get("large") else min(25, 1 + int(job.get("seconds", 0.5) / found["first"]))
    found["warm"] = statistics.median([timed(work) for _ in range(repeats)] or [found["first"]])

    def many(count):
        def repeat():
            for _ in range(1 + int(1 / found["warm"])):
                build()

        threads = [threading.Thread(target=repeat) for _ in range(count)]
        return timed(lambda: [[t.start() for t in threads], [t.join() for t in threads]])

    if count := job.get("threads"):
        many(count)
        found["speed_up"] = count * many(1) / many(count)
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
