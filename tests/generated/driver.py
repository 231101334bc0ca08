"""Runs NVRTC's machine code through NVIDIA's driver, with nothing of cudajit's in between."""

import ctypes as c
import os

NOT_FOUND = 500
STACK_LIMIT = 0
# Kernels that recurse or call through pointers get this much. The default, 1 KiB, is too little.
STACK_BYTES = 4096
BUFFER_BYTES = 1 << 20


class DriverError(Exception):
    pass


class Driver:
    """Makes the first GPU's primary context current, which is the one that cudajit uses too."""

    def __init__(self):
        self.library = c.CDLL(os.environ.get("CUDAJIT_DRIVER", "libcuda.so.1"))
        device, context = c.c_int(), c.c_void_p()
        self.call("cuInit", 0)
        self.call("cuDeviceGet", c.byref(device), 0)
        self.call("cuDevicePrimaryCtxRetain", c.byref(context), device)
        self.call("cuCtxSetCurrent", context)
        self.call("cuCtxSetLimit", STACK_LIMIT, c.c_size_t(STACK_BYTES))
        self.buffers = [c.c_uint64() for _ in range(3)]
        for buffer in self.buffers:
            self.call("cuMemAlloc_v2", c.byref(buffer), c.c_size_t(BUFFER_BYTES))

    def call(self, name, *arguments, allowed=0):
        status = getattr(self.library, name)(*arguments)
        if status not in (0, allowed):
            text = c.c_char_p()
            self.library.cuGetErrorName(status, c.byref(text))
            raise DriverError(f"{name}: {text.value.decode() if text.value else status}")
        return status

    def load(self, built):
        self.module, self.symbols = c.c_void_p(), built.symbols
        self.call("cuModuleLoadData", c.byref(self.module), built.cubin)

    def unload(self):
        self.call("cuModuleUnload", self.module)

    def variable(self, name):
        memory, size, symbol = c.c_uint64(), c.c_size_t(), self.symbols[f"&{name}"].encode()
        arguments = c.byref(memory), c.byref(size), self.module, symbol
        return None if self.call("cuModuleGetGlobal_v2", *arguments, allowed=NOT_FOUND) else memory

    def upload(self, memory, data):
        self.call("cuMemcpyHtoD_v2", memory, data, c.c_size_t(len(data)))

    def download(self, memory, size):
        data = c.create_string_buffer(size)
        self.call("cuMemcpyDtoH_v2", data, memory, c.c_size_t(size))
        return data.raw

    def launch(self, blocks, threads, shared_bytes, arguments):
        kernel = c.c_void_p()
        self.call("cuModuleGetFunction", c.byref(kernel), self.module, b"entry")
        values = [c.create_string_buffer(each, len(each)) for each in arguments]
        addresses = (c.c_void_p * len(values))(*map(c.addressof, values))
        shape = blocks, 1, 1, threads, 1, 1
        self.call("cuLaunchKernel", kernel, *shape, shared_bytes, None, addresses, None)
        self.call("cuCtxSynchronize")
