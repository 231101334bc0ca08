"""Modules and kernels."""

import ctypes
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import DTypeLike

from . import _c, _launch
from ._arguments import READERS, Arguments
from ._library import Handle, ask, c_array, check, descriptor, encode, lib, text, unsigned
from ._memory import Array
from ._numbers import Extent, extent, kind_of, limits
from ._program import read_kernel
from ._stream import Stream, as_stream, handle_of

if TYPE_CHECKING:
    from ._device import Device


@dataclass(frozen=True)
class Usage:
    """The fields of cudajit_kernel_usage."""

    registers: int
    local_bytes: int
    shared_bytes: int
    constant_bytes: int
    max_threads: int


def read_usage(usage: Any) -> Usage:
    return Usage(**{name: getattr(usage, name) for name, _ in usage._fields_})


class Kernel(Handle):
    def __init__(self, module: "Module", handle: int) -> None:
        """Use module["name"]."""
        self.module, self.device, self._handle = module, module.device, handle
        self.info = read_kernel(lib.cudajit_kernel_describe(handle).contents)
        self.usage = read_usage(lib.cudajit_kernel_resources(handle).contents)
        # launch.c takes an argument once its type or dtype is in the parameter's set.
        self._accepted: list[set[object]] = [set() for _ in self.info.parameters]
        rules = (
            (kind_of(each), each.size, *(max(-(2**63), min(n, 2**63 - 1)) for n in limits(each)), seen)
            for each, seen in zip(self.info.parameters, self._accepted, strict=True)
        )
        self._plan = handle, self.device._handle, self.device._index, tuple(rules), READERS

    def __repr__(self) -> str:
        return f"<cudajit.Kernel {self.info.name}({', '.join(map(str, self.info.parameters))})>"

    def launch(
        self,
        grid: Extent,
        block: Extent,
        *args: object,
        shared_bytes: int = 0,
        stream: object = None,
        cluster: Extent | None = None,
        cooperative: bool = False,
        dependent: bool = False,
    ) -> None:
        """Checks the arguments against the kernel's parameters, and queues the launch.

        A pointer takes an Array, an array of NumPy, CuPy, PyTorch or JAX, an address, or None. A
        NumPy array is copied to a GPU, and back unless the parameter is const. The stream defaults
        to the current one of the arrays' library.
        """
        if stream is not None:
            stream = as_stream(self.device, stream)
        if cluster is None and not cooperative and not dependent:
            handle = stream._handle if isinstance(stream, Stream) else 0
            outcome = _launch.launch(self._plan, grid, block, args, shared_bytes, handle)
            if outcome is None:
                return
            check(outcome)
        desc = descriptor(
            _c.cudajit_launch_desc,
            grid=extent(grid, "grid"),
            block=extent(block, "block"),
            shared_bytes=unsigned(shared_bytes, "shared_bytes"),
            cluster=() if cluster is None else extent(cluster, "cluster"),
            cooperative=bool(cooperative),
            flags=_c.CUDAJIT_LAUNCH_DEPENDENT if dependent else 0,
        )
        self._check_and_launch(desc, args, stream)

    def _check_and_launch(self, desc: Any, args: tuple[object, ...], stream: object) -> None:
        if len(args) != len(self._accepted):
            raise TypeError(f"{self} takes {len(self._accepted)} arguments, and got {len(args)}")
        held = Arguments(self.device)
        made = c_array(_c.cudajit_arg, map(held.convert, self.info.parameters, args, self._accepted))
        own = held.begin(stream)
        desc.stream = handle_of(own)
        lib.cudajit_launch(self._handle, desc, made, len(made))
        held.end(own)

    def suggest_block(self, shared_bytes: int = 0) -> int:
        """Returns the block size with the highest occupancy."""
        return int(ask(lib.cudajit_kernel_suggest_block, self._handle, shared_bytes))

    def resident_blocks(self, threads: int, shared_bytes: int = 0) -> int:
        """Returns how many such blocks run at once, which is the largest cooperative grid."""
        count = unsigned(threads, "threads", 32)
        return int(ask(lib.cudajit_kernel_resident_blocks, self._handle, count, shared_bytes))

    def set_carveout(self, percent: int) -> None:
        lib.cudajit_kernel_set_carveout(self._handle, percent)

    @property
    def native(self) -> int:
        """The CUfunction."""
        return lib.cudajit_kernel_native(self._handle) or 0


class Module(Handle):
    """A program on a device. module["name"] gives a kernel."""

    def __init__(self, device: "Device", handle: int, owner: Handle | None = None) -> None:
        """Use Device.load or Device.compile."""
        self.device, self._handle, self._owner = device, handle, owner
        if owner is None:
            self._own(handle, lib.cudajit_module_release)

    def __getitem__(self, name: str) -> Kernel:
        return Kernel(self, ask(lib.cudajit_module_kernel, self._handle, encode(name)))

    def variable(self, name: str, dtype: DTypeLike) -> Array:
        """Returns the memory of a __device__ or __constant__ variable, as a flat array."""
        memory, element = ctypes.c_void_p(), numpy.dtype(dtype)
        size = ask(lib.cudajit_module_global, self._handle, encode(name), memory)
        if size % element.itemsize:
            raise TypeError(f"{name} has {size} bytes, which is no whole number of {element}")
        return Array(self.device, size // element.itemsize, element, (memory.value or 0, self))

    @property
    def log(self) -> str:
        """What the driver's assembler said."""
        return text(lib.cudajit_module_log(self._handle))

    @property
    def native(self) -> int:
        """The CUmodule."""
        return lib.cudajit_module_native(self._handle) or 0
