"""Times one compiler on one source, in a process of its own. It reads a job and prints what it
measured, both as JSON."""

import ctypes
import functools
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


@functools.cache
def driver():
    return ctypes.CDLL("libcuda.so.1")


def driver_call(name, *args):
    if status := getattr(driver(), name)(*args):
        raise RuntimeError(f"{name} gave {status}")


def open_context():
    context = ctypes.c_void_p()
    driver_call("cuInit", 0)
    driver_call("cuDevicePrimaryCtxRetain", ctypes.byref(context), 0)
    driver_call("cuCtxSetCurrent", context)


def load(built):
    module = ctypes.c_void_p()
    driver_call("cuModuleLoadData", ctypes.byref(module), built.cubin or built.ptx)
    return module


def run_saxpy(module):
    kernel, memory = ctypes.c_void_p(), ctypes.c_void_p()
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

    def work(text=job["text"], options=job["options"], names=job["names"]):
        built = compile_with(job["library"], text, options, names, job["path"])
        if built.status:
            sys.exit(built.first_error())
        module = load(built) if job.get("load") else None
        if job.get("run"):
            run_saxpy(module)

    if job.get("load"):
        open_context()
    found = {}
    before = megabytes("VmRSS")
    if job.get("large"):  # too slow to repeat, so a small compile warms up the process
        work("__global__ void k(int *p) { *p = 1; }", job["options"][:2], [])
    found["first"] = timed(work)
    found["megabytes"] = megabytes("VmHWM") - before
    repeats = 0 if job.get("large") else min(25, 1 + int(0.3 / found["first"]))
    found["warm"] = statistics.median([timed(work) for _ in range(repeats)] or [found["first"]])

    def many(count):
        def repeat():
            for _ in range(1 + int(1 / found["warm"])):
                work()

        threads = [threading.Thread(target=repeat) for _ in range(count)]
        return timed(lambda: [[t.start() for t in threads], [t.join() for t in threads]])

    if count := job.get("threads"):
        many(count)
        found["speed_up"] = count * many(1) / many(count)
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
