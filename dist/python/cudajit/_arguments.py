"""Turns arrays of several libraries, numbers and structs into the arguments of one launch."""

import ctypes
import operator
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import NDArray

from . import _c
from ._memory import Array
from ._numbers import Parameter, number
from ._stream import Event, Stream, as_stream

if TYPE_CHECKING:
    from ._device import Device

# For each type of array that needs no copy and no waiting: a function that gives its pointer, its
# dtype, whether it is contiguous and the index of its device; and a function that gives the
# library's current stream on a device. launch.c uses these too.
Reader = tuple[Callable[[Any], Any], Callable[[int], int] | None]
READERS: dict[type, Reader] = {
    Array: (operator.attrgetter("pointer", "dtype", "_is_contiguous", "device._index"), None)
}

# The dtypes that a pointer to each type takes. Pointers to other types take all.
_ELEMENTS = {
    r"float[234]?": {"float32", "complex64"},
    r"double[234]?": {"float64", "complex128"},
    r"(__)?half2?": {"float16"},
    r"(__)?nv_bfloat162?": {"bfloat16"},
    r"u?short[234]?|u?int16_t": {"int16", "uint16"},
    r"u?int[234]?|u?int32_t": {"int32", "uint32"},
    r"u?long[234]?|long long|u?int64_t|size_t": {"int64", "uint64"},
}
_QUALIFIERS = r"\b(const|volatile|unsigned|__global|__constant) "
_DLPACK_CPU, _DLPACK_CUDA = 1, 2


def _read_tensor(tensor: Any) -> tuple[int, object, bool, int]:
    # A conjugate or negative view shares the memory of its base, with other values.
    is_plain = tensor.is_contiguous() and not tensor.is_conj() and not tensor.is_neg()
    return tensor.data_ptr(), tensor.dtype, is_plain, tensor.get_device()


def _cupys_stream(index: int) -> int:
    return sys.modules["cupy"].cuda.get_current_stream(index).ptr  # type: ignore[no-any-return]


def _reader_of(given: object) -> Reader | None:
    if type(given) not in READERS:
        cupy, torch = sys.modules.get("cupy"), sys.modules.get("torch")
        if cupy and isinstance(given, cupy.ndarray):
            read = operator.attrgetter("data.ptr", "dtype", "_c_contiguous", "data.device_id")
            READERS[type(given)] = read, _cupys_stream
        elif torch and isinstance(given, torch.Tensor) and torch.version.cuda:
            READERS[type(given)] = _read_tensor, torch._C._cuda_getCurrentRawStream
    return READERS.get(type(given))


@dataclass
class View:
    """An array as a kernel sees it."""

    pointer: int
    dtype: Any
    is_read_only: bool = False

    @property
    def element(self) -> str:
        return str(self.dtype).removeprefix("torch.")


def check_pointee(parameter: Parameter, view: View) -> None:
    pointee = re.sub(_QUALIFIERS, "", parameter.type).removesuffix("*").strip()
    for pattern, dtypes in _ELEMENTS.items():
        if re.fullmatch(pattern, pointee) and view.element not in dtypes:
            raise TypeError(f"the parameter {parameter} cannot take an array of {view.element}")


def may_write(parameter: Parameter) -> bool:
    return not re.search(r"\b(const|__constant) [^*]*[*&]$", parameter.type)


class Arguments:
    """Keeps what the arguments of one launch point to, and orders the launch among their streams."""

    def __init__(self, device: "Device") -> None:
        self.device = device
        self._kept: list[object] = []
        self._streams: list[int] = []  # on which the arrays' libraries are working
        self._copies: list[tuple[NDArray[Any], Array]] = []
        self._written: list[tuple[NDArray[Any], Array]] = []
        self._others: list[Stream] = []  # those of them that the launch does not run on
        self._must_wait = False

    def view(self, given: Any, is_written: bool) -> View | None:
        """Returns None if this is no array."""
        if reader := _reader_of(given):
            pointer, dtype, is_contiguous, index = reader[0](given)
            if index != -1:  # PyTorch's index for the host
                self._require(is_contiguous, index)
                if reader[1]:
                    self._streams.append(reader[1](index))
                return View(pointer, dtype)
        if isinstance(given, numpy.ndarray):
            return self._host_view(given, is_written)
        place = given.__dlpack_device__() if hasattr(given, "__dlpack_device__") else (0, 0)
        if place[0] == _DLPACK_CPU:
            is_tensor = hasattr(given, "detach")
            return self._host_view(given.detach().numpy() if is_tensor else numpy.asarray(given), is_written)
        # We cannot order a launch on the streams of the other libraries, so we wait on both sides.
        if place[0] == _DLPACK_CUDA and hasattr(given, "unsafe_buffer_pointer"):  # JAX
            self._require(True, place[1])
            self._must_wait = True
            return View(given.block_until_ready().unsafe_buffer_pointer(), given.dtype, True)
        if interface := getattr(given, "__cuda_array_interface__", None):
            return self._interface_view(interface)
        return None

    def _require(self, is_contiguous: bool, index: int) -> None:
        if not is_contiguous:
            raise ValueError("the array is not contiguous in C's order; make a contiguous copy")
        if index != self.device._index:
            raise ValueError(f"the array is on another device than {self.device.id}")

    def _interface_view(self, interface: dict[str, Any]) -> View:
        dtype, strides = numpy.dtype(interface["typestr"]), interface.get("strides")
        is_contiguous, packed = interface.get("mask") is None, dtype.itemsize
        for size, stride in zip(interface["shape"][::-1], (strides or ())[::-1], strict=False):
            is_contiguous &= size < 2 or stride == packed
            packed *= size
        self._require(is_contiguous, max(self.device._index, 0))
        self._must_wait = True
        if interface.get("stream"):
            as_stream(self.device, interface["stream"]).synchronize()
        return View(interface["data"][0], dtype, interface["data"][1])

    def _host_view(self, host: NDArray[Any], is_written: bool) -> View:
        self._require(host.flags.c_contiguous and host.flags.aligned, self.device._index)
        if host.dtype.hasobject or not host.dtype.isnative:
            raise TypeError(f"a kernel cannot take an array of {host.dtype}")
        self._kept.append(host)
        if self.device.id == "cpu":
            return View(host.ctypes.data, host.dtype, not host.flags.writeable)
        copy = self._copy_of(host)
        if is_written and host.flags.writeable:
            self._written.append((host, copy))
        return View(copy.pointer, host.dtype, not host.flags.writeable)

    def _copy_of(self, host: NDArray[Any]) -> Array:
        for other, copy in self._copies:
            if (other.ctypes.data, other.nbytes) == (host.ctypes.data, host.nbytes):
                return copy
            if numpy.may_share_memory(other, host):
                raise ValueError("two arrays on the host overlap; put them on the device")
        self._copies.append((host, self.device.array(host)))
        return self._copies[-1][1]

    def pointer(self, parameter: Parameter, given: Any, accepted: set[object]) -> _c.cudajit_arg:
        """`accepted` gets the dtype, for launch.c."""
        if given is None or type(given) is int:
            return pointer_argument(given)
        if not (view := self.view(given, may_write(parameter))):
            raise TypeError(f"the parameter {parameter} cannot take a {type(given).__name__}")
        check_pointee(parameter, view)
        if view.is_read_only and may_write(parameter):
            raise ValueError(f"the array is read-only, so the parameter {parameter} must be const")
        accepted.add(view.dtype)
        return pointer_argument(view.pointer)

    def struct(self, given: Any) -> _c.cudajit_arg:
        """The launch compares the size with the parameter's."""
        if isinstance(given, numpy.generic):
            given = given.tobytes()
        data = ctypes.create_string_buffer(memoryview(given).tobytes())
        self._kept.append(data)
        made = _c.cudajit_arg(_c.CUDAJIT_KIND_BYTES, len(data) - 1)
        made.value.pointer = ctypes.addressof(data)
        return made

    def convert(self, parameter: Parameter, given: Any, accepted: set[object]) -> _c.cudajit_arg:
        if not parameter.type:  # of an imported kernel, which tells only its parameters' sizes
            is_value = isinstance(given, numpy.generic | bytes | ctypes.Structure)
            return self.struct(given) if is_value else self.pointer(parameter, given, set())
        if parameter.kind == "pointer":
            return self.pointer(parameter, given, accepted)
        if parameter.kind == "bytes":
            if isinstance(given, int | float | str):
                raise TypeError(f"the parameter {parameter} takes bytes, a struct or a NumPy value")
            return self.struct(given)
        made = number(parameter, given)
        if not isinstance(given, numpy.bool_):  # which C cannot read as an integer
            accepted.add(type(given))
        return made

    def begin(self, given: object) -> Stream | None:
        """Returns the stream for the launch: the one that was given, or else the first array's."""
        natives = [] if given is not None else list(dict.fromkeys(self._streams))
        self._others = [as_stream(self.device, native) for native in natives[1:]]
        if given is None and not natives:
            return None
        stream = as_stream(self.device, natives[0] if given is None else given)
        for other in self._others:
            stream.wait(Event(self.device, other))
        return stream

    def end(self, stream: Stream | None) -> None:
        for other in self._others:
            other.wait(Event(self.device, stream))
        if self._must_wait or self._copies or (self._kept and self.device.id == "cpu"):
            (stream or as_stream(self.device, 0)).synchronize()
        for host, copy in self._written:
            host.reshape(-1).view(numpy.uint8)[:] = copy.get().reshape(-1).view(numpy.uint8)


def pointer_argument(address: int | None) -> _c.cudajit_arg:
    made = _c.cudajit_arg(_c.CUDAJIT_KIND_POINTER, ctypes.sizeof(ctypes.c_void_p))
    made.value.pointer = address
    return made
