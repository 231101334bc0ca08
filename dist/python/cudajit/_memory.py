"""Arrays in a device's memory."""

import math
import operator
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._library import Error, Handle, ask, lib, unsigned
from ._stream import Stream, handle_of

if TYPE_CHECKING:
    from ._device import Device


def _free(device: "Device", pointer: int) -> None:
    # A device that has faulted refuses this too, and its other calls report that.
    with suppress(Error):
        lib.cudajit_free(device._handle, pointer)


class Array(Handle):
    """A contiguous array on a device. CuPy and PyTorch take one on a GPU without a copy."""

    def __init__(
        self,
        device: "Device",
        shape: int | Sequence[int],
        dtype: DTypeLike,
        borrowed: tuple[int, object] | None = None,
    ) -> None:
        """Use Device.empty, Device.zeros or Device.array. `borrowed` is a pointer and its owner."""
        sizes = shape if isinstance(shape, Sequence) else [shape]
        self.device, self.dtype = device, numpy.dtype(dtype)
        self.shape = tuple(unsigned(operator.index(size), "a size") for size in sizes)
        self.nbytes = unsigned(math.prod(self.shape) * self.dtype.itemsize, "the bytes")
        if self.dtype.hasobject:
            raise TypeError("a device cannot hold Python objects")
        self._borrowed = borrowed
        self._is_contiguous = True
        self.pointer: int = (
            borrowed[0] if borrowed else ask(lib.cudajit_alloc, device._handle, self.nbytes) or 0
        )
        if not borrowed:
            weakref.finalize(self, _free, device, self.pointer).atexit = False

    def __repr__(self) -> str:
        return f"<cudajit.Array of {self.dtype}{list(self.shape)} on {self.device.id}>"

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        if not self.device._is_cuda:
            raise AttributeError(f"the array is on {self.device.id}, which is no NVIDIA GPU")
        layout = {"shape": self.shape, "typestr": self.dtype.str, "descr": self.dtype.descr}
        return {**layout, "data": (self.pointer, False), "version": 3, "stream": 1}

    def get(self, stream: Stream | None = None) -> NDArray[Any]:
        """Returns a copy on the host, after the work that is queued on the stream."""
        copy = numpy.empty(self.shape, self.dtype)
        self._transfer(lib.cudajit_download, copy.ctypes.data, self.pointer, stream)
        return copy

    def set(self, values: "ArrayLike | Array", stream: Stream | None = None) -> None:
        """Copies another Array, or whatever NumPy could assign to an array like this one."""
        if isinstance(values, Array):
            if (values.shape, values.dtype) != (self.shape, self.dtype):
                raise ValueError(f"cannot copy {values} to {self}")
            if values.device._index != self.device._index:
                return self.set(values.get(), stream)
            return self._transfer(lib.cudajit_copy, self.pointer, values.pointer, stream)
        whole = numpy.broadcast_to(numpy.asarray(values, self.dtype), self.shape)
        packed = numpy.ascontiguousarray(whole)
        self._transfer(lib.cudajit_upload, self.pointer, packed.ctypes.data, stream)

    def _transfer(self, function: Any, to: int, source: int, stream: Stream | None) -> None:
        if self.nbytes:
            function(self.device._handle, to, source, self.nbytes, handle_of(stream))
        if stream is not None:
            stream.synchronize()
