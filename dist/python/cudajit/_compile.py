"""Compiling, and what a compile can be given."""

import ctypes
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypedDict, cast

from . import _c
from ._library import Handle, ask, c_array, c_strings, descriptor, encode, lib, unsigned
from ._program import Program

if TYPE_CHECKING:
    from typing import Unpack


class Cache(Handle):
    """A folder that keeps programs, machine code and the winners of tunings between runs."""

    def __init__(self, folder: "str | os.PathLike[str] | None" = None, max_bytes: int = 0) -> None:
        limit = unsigned(max_bytes, "max_bytes")
        desc = descriptor(_c.cudajit_cache_desc, folder=encode(folder), max_bytes=limit)
        self._own(ask(lib.cudajit_cache_open, desc), lib.cudajit_cache_release)

    @property
    def folder(self) -> str:
        return os.fsdecode(lib.cudajit_cache_folder(self._handle))

    @property
    def statistics(self) -> dict[str, int]:
        """The fields of cudajit_cache_stats, such as "hits" and "misses"."""
        stats = descriptor(_c.cudajit_cache_stats)
        lib.cudajit_cache_statistics(self._handle, stats)
        return {name: getattr(stats, name) for name, _ in stats._fields_[1:]}

    def trim(self, max_bytes: int) -> int:
        """Removes the least recently used entries, and returns the bytes that remain."""
        limit = unsigned(max_bytes, "max_bytes")
        return int(ask(lib.cudajit_cache_trim, self._handle, limit, None))


class Isolator(Handle):
    """Runs compiles in another process, under limits."""

    def __init__(self, seconds: float = 60, memory_bytes: int = 4 << 30) -> None:
        desc = descriptor(
            _c.cudajit_isolator_desc,
            milliseconds=unsigned(round(1000 * seconds), "the time"),
            memory_bytes=unsigned(memory_bytes, "memory_bytes"),
        )
        self._own(ask(lib.cudajit_isolator_create, desc), lib.cudajit_isolator_release)


class Cancel(Handle):
    """Lets another thread stop the compiles that were given it."""

    def __init__(self) -> None:
        self._own(ask(lib.cudajit_cancel_create), lib.cudajit_cancel_free)

    def request(self) -> None:
        lib.cudajit_cancel_request(self._handle)


class CompileOptions(TypedDict, total=False):
    target: str  # "sm_90", "native", "cpu", "opencl"
    options: Sequence[str]  # in NVRTC's spelling: ["-DN=4", "--use_fast_math"]
    name: "str | os.PathLike[str]"  # the source's path, for diagnostics and #include "..."
    headers: Mapping[str, str | bytes]
    name_expressions: Sequence[str]  # templates to instantiate: ["sum<float>"]
    include: Callable[[str], str | bytes | None]  # returns a header's text, or None
    cache: Cache | None
    isolator: Isolator | None
    cancel: Cancel | None


def _bytes(source: str | bytes) -> bytes:
    return source if isinstance(source, bytes) else source.encode(errors="surrogateescape")


@contextmanager
def describe(source: str | bytes, how: CompileOptions) -> Iterator[Any]:
    """Yields the C descriptor. An exception from the include callback is raised at the end."""
    if unknown := how.keys() - CompileOptions.__annotations__.keys():
        raise TypeError(f"a compile has no keyword {min(unknown)!r}")
    raised: list[BaseException] = []
    latest: dict[int, bytes] = {}  # keeps each thread's last header alive

    def include(_: object, name: bytes, text: Any, size: Any) -> bool:
        try:
            if (found := how["include"](os.fsdecode(name))) is None:
                return False
            text[0] = latest[threading.get_ident()] = data = _bytes(found)
            size[0] = len(data)
            return True
        except BaseException as error:
            raised.append(error)
            return False

    data = _bytes(source)
    options = c_strings(how.get("options", ()))
    names = c_strings(how.get("name_expressions", ()))
    texts = {name: _bytes(text) for name, text in how.get("headers", {}).items()}
    headers = c_array(_c.cudajit_header, ((encode(n), t, len(t)) for n, t in texts.items()))
    helpers = {"cache": how.get("cache"), "isolator": how.get("isolator"), "cancel": how.get("cancel")}
    try:
        yield descriptor(
            _c.cudajit_compile_desc,
            source=data,
            source_size=len(data),
            name=encode(how.get("name")),
            target=encode(how.get("target")),
            options=options,
            option_count=len(options),
            headers=headers,
            header_count=len(headers),
            name_expressions=names,
            name_expression_count=len(names),
            include=_c.cudajit_include_fn(include) if how.get("include") else _c.cudajit_include_fn(0),
            **{key: _handle_of(key, helper) for key, helper in helpers.items()},
        )
    finally:
        if raised:
            raise raised[0]


def _handle_of(keyword: str, helper: object) -> int | None:
    kind = {"cache": Cache, "isolator": Isolator, "cancel": Cancel}[keyword]
    if helper is not None and not isinstance(helper, kind):
        raise TypeError(f"{keyword} takes a cudajit.{kind.__name__}, not {helper!r}")
    return None if helper is None else int(cast(Handle, helper)._handle)


def compile(source: str | bytes, **how: "Unpack[CompileOptions]") -> Program:
    """Compiles CUDA or OpenCL source. This needs no device, and other threads run meanwhile."""
    with describe(source, how) as desc:
        return Program(ask(lib.cudajit_compile, desc))


def translate(source: str | bytes, **how: "Unpack[CompileOptions]") -> Program:
    """Translates CUDA to OpenCL. The program's `opencl` and `host_source` hold the results."""
    with describe(source, how) as desc:
        return Program(ask(lib.cudajit_translate, desc))


def link(*parts: Program) -> Program:
    """Links programs that were compiled with -dc."""
    handles = c_array(ctypes.c_void_p, (each._handle for each in parts))
    return Program(ask(lib.cudajit_link, handles, len(parts)))
