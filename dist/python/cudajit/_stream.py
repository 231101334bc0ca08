"""Streams, events and graphs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from ._library import Handle, ask, lib

if TYPE_CHECKING:
    from ._device import Device


class Stream(Handle):
    def __init__(self, handle: int, wrapped: object = None) -> None:
        """Use Device.stream. `wrapped` is another library's stream, which must stay alive."""
        self._own(handle, lib.cudajit_stream_release)
        self._wrapped = wrapped

    @property
    def native(self) -> int:
        """The CUstream."""
        return lib.cudajit_stream_native(self._handle) or 0

    def __cuda_stream__(self) -> tuple[int, int]:
        return 0, self.native

    @property
    def done(self) -> bool:
        return bool(ask(lib.cudajit_stream_query, self._handle))

    def synchronize(self) -> None:
        lib.cudajit_stream_synchronize(self._handle)

    def wait(self, event: "Event") -> None:
        """Makes later work on the stream wait for the event."""
        lib.cudajit_stream_wait(self._handle, event._handle)

    @contextmanager
    def capture(self) -> Iterator["Graph"]:
        """Records the work that the `with` block gives the stream. The graph is ready after it."""
        graph = Graph()
        lib.cudajit_capture_begin(self._handle)
        try:
            yield graph
        finally:
            graph._own(ask(lib.cudajit_capture_end, self._handle), lib.cudajit_graph_release)


def handle_of(stream: Stream | None) -> int | None:
    if stream is not None and not isinstance(stream, Stream):
        raise TypeError(f"this takes a cudajit.Stream; Device.stream can wrap {stream!r}")
    return None if stream is None else int(stream._handle)


def as_stream(device: "Device", given: Any) -> Stream:
    """Takes a stream of ours, of CuPy, PyTorch or cuda.core, or a CUstream as an integer."""
    if isinstance(given, Stream):
        return given
    if hasattr(given, "__cuda_stream__"):
        native = given.__cuda_stream__()[1]
    else:
        native = getattr(given, "cuda_stream", getattr(given, "ptr", given))
    if not isinstance(native, int):
        raise TypeError(f"a {type(given).__name__} is not a stream")
    return Stream(ask(lib.cudajit_stream_wrap, device._handle, native), given)


class Event(Handle):
    def __init__(self, device: "Device", stream: object = None) -> None:
        """Makes an event, and records it after the work that is on the stream now."""
        self._device = device
        self._own(ask(lib.cudajit_event_create, device._handle), lib.cudajit_event_release)
        self.record(stream)

    def record(self, stream: object = None) -> None:
        own = None if stream is None else as_stream(self._device, stream)
        lib.cudajit_event_record(self._handle, handle_of(own))

    @property
    def native(self) -> int:
        """The CUevent."""
        return lib.cudajit_event_native(self._handle) or 0

    @property
    def done(self) -> bool:
        return bool(ask(lib.cudajit_event_query, self._handle))

    def synchronize(self) -> None:
        lib.cudajit_event_synchronize(self._handle)

    def milliseconds_since(self, start: "Event") -> float:
        """Waits for both events."""
        return float(ask(lib.cudajit_event_elapsed, start._handle, self._handle))


class Graph(Handle):
    """Recorded work. Keep the arrays that it uses alive."""

    _handle = None

    def launch(self, stream: Stream | None = None) -> None:
        lib.cudajit_graph_launch(self._handle, handle_of(stream))
