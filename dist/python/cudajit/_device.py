"""Devices."""

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy
from numpy.typing import ArrayLike, DTypeLike

from . import _c
from ._compile import Cache, CompileOptions, compile
from ._kernel import Module
from ._library import Handle, ask, c_array, descriptor, encode, lib, text
from ._memory import Array
from ._program import Program
from ._stream import Event, Stream, as_stream

if TYPE_CHECKING:
    from typing import Unpack


class Device(Handle):
    def __init__(self, id: str = "cuda") -> None:
        """Opens "cuda:N", "cpu" or "opencl:N". "any" is the first NVIDIA GPU, or else the CPU."""
        self._own(ask(lib.cudajit_device_open, encode(id)), lib.cudajit_device_release)
        info = lib.cudajit_device_describe(self._handle).contents
        self.id, self.name, self.target = text(info.id), text(info.name), text(info.target)
        self.compute_capability: tuple[int, int] = info.compute_major, info.compute_minor
        self.memory_bytes: int = info.memory_bytes
        self.multiprocessors: int = info.multiprocessors
        self.warp_size: int = info.warp_size
        self.max_threads_per_block: int = info.max_threads_per_block
        self.max_shared_bytes: int = info.max_shared_bytes
        self._is_cuda = self.id.startswith("cuda:")
        # Devices with the same index share their memory. Only those of NVIDIA's are not negative.
        other = -2 if self.id == "cpu" else -self._handle
        self._index: int = int(self.id.removeprefix("cuda:")) if self._is_cuda else other

    def __repr__(self) -> str:
        return f"<cudajit.Device {self.id}: {self.name}>"

    @staticmethod
    def count(kind: str = "cuda") -> int:
        """If there is no such device, this raises an Error that says why."""
        return int(ask(lib.cudajit_device_count, encode(kind)))

    @property
    def unused_memory(self) -> int:
        return int(ask(lib.cudajit_device_unused_memory, self._handle))

    @property
    def native(self) -> int:
        """The CUcontext."""
        return int(ask(lib.cudajit_device_native, self._handle))

    def synchronize(self) -> None:
        """Waits for all work on the device, and raises a kernel's fault."""
        lib.cudajit_device_synchronize(self._handle)

    def compile(self, source: str | bytes, **how: "Unpack[CompileOptions]") -> Module:
        """Compiles for this device, and loads the program."""
        how.setdefault("target", self.target)
        return self.load(compile(source, **how), how.get("cache"))

    def load(self, program: Program, cache: Cache | None = None) -> Module:
        """The cache keeps the driver's machine code."""
        kept = cache and cache._handle
        return Module(self, ask(lib.cudajit_module_load_cached, self._handle, program._handle, kept))

    def load_best(self, programs: Sequence[Program]) -> Module:
        """Loads the program with the newest target that this device can run."""
        handles = c_array(ctypes.c_void_p, (each._handle for each in programs))
        return Module(self, ask(lib.cudajit_module_load_best, self._handle, handles, len(handles)))

    def assemble(self, program: Program) -> Program:
        """Returns a copy of the program that also has this GPU's cubin."""
        return Program(ask(lib.cudajit_program_assemble, program._handle, self._handle))

    def empty(self, shape: int | Sequence[int], dtype: DTypeLike) -> Array:
        return Array(self, shape, dtype)

    def zeros(self, shape: int | Sequence[int], dtype: DTypeLike) -> Array:
        made = Array(self, shape, dtype)
        if made.nbytes:
            lib.cudajit_fill(self._handle, made.pointer, 0, made.nbytes, None)
        return made

    def array(self, values: ArrayLike, dtype: DTypeLike = None) -> Array:
        """Copies values from the host to the device."""
        host = numpy.asarray(values, dtype)
        made = Array(self, host.shape, host.dtype)
        made.set(host)
        return made

    def stream(self, wrap: object = None, *, non_blocking: bool = False, priority: int = 0) -> Stream:
        """Makes a stream, or wraps one of CuPy, PyTorch or cuda.core."""
        if wrap is not None:
            return as_stream(self, wrap)
        flags = _c.CUDAJIT_STREAM_NON_BLOCKING if non_blocking else 0
        desc = descriptor(_c.cudajit_stream_desc, flags=flags, priority=priority)
        return Stream(ask(lib.cudajit_stream_create_with, self._handle, desc))

    def event(self, stream: object = None) -> Event:
        """Records a new event after the work that is on the stream now."""
        return Event(self, stream)
