"""Loads the C library, and turns its errors into exceptions. Each call of it releases the GIL."""

import ctypes
import os
import sys
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import _c

NATIVE = Path(__file__).parent / "native"
lib = ctypes.CDLL(str(NATIVE / "lib/libcudajit.so"))


def text(given: bytes | None) -> str:
    return (given or b"").decode(errors="replace")


def encode(given: "str | os.PathLike[str] | None") -> bytes | None:
    if given is None:
        return None
    encoded = os.fspath(given).encode(errors="surrogateescape")
    if b"\0" in encoded:
        raise ValueError(f"{given!r} holds a NUL character")
    return encoded


def c_array(kind: Any, items: Iterable[Any]) -> Any:
    listed = list(items)
    return (kind * len(listed))(*listed)


def c_strings(texts: Iterable[str]) -> Any:
    if isinstance(texts, str):
        raise TypeError(f"give a list of strings, not the string {texts!r}")
    return c_array(ctypes.c_char_p, map(encode, texts))


def descriptor(kind: Any, **fields: object) -> Any:
    return kind(struct_size=ctypes.sizeof(kind), **fields)


def unsigned(value: int, what: str, bits: int = 64) -> int:
    """ctypes would silently wrap a number around."""
    if not 0 <= value < 1 << bits:
        raise ValueError(f"{what} cannot be {value}")
    return value


def ask(function: Any, *args: object) -> Any:
    """Calls a function whose last parameter is its output."""
    answer = function.argtypes[-1]._type_()
    function(*args, answer)
    return answer.value if hasattr(answer, "value") else answer


def constant_name(prefix: str, value: int) -> str:
    names = (name for name, each in vars(_c).items() if name.startswith(prefix) and each == value)
    return next(names).removeprefix(prefix).lower()


@dataclass(frozen=True)
class Diagnostic:
    file: str
    line: int
    column: int
    severity: str  # "error", "warning" or "note"
    message: str


def read_diagnostics(owner: int, count: int, at: Any) -> tuple[Diagnostic, ...]:
    return tuple(
        Diagnostic(
            text(each.file),
            each.line,
            each.column,
            constant_name("CUDAJIT_SEVERITY_", each.severity),
            text(each.message),
        )
        for each in (at(owner, i).contents for i in range(count))
    )


class Error(RuntimeError):
    """A call of the library failed."""

    code = ""  # a cudajit_code in small letters: "no_driver", "launch_size", "kernel_fault", ...
    driver_code = 0
    log = ""
    diagnostics: tuple[Diagnostic, ...] = ()


class CompileError(Error):
    """The source has errors. The exception's text is the compiler's log."""


def check(error: int | None, *_: object) -> None:
    """Frees the C error, if there is one, and raises it."""
    if not error:
        return
    code = constant_name("CUDAJIT_ERROR_", lib.cudajit_error_code(error))
    log, message = text(lib.cudajit_error_log(error)), text(lib.cudajit_error_message(error))
    made = (CompileError if code == "compile" else Error)(f"{message}\n{log}".rstrip())
    made.code, made.log, made.driver_code = code, log, lib.cudajit_error_driver_code(error)
    count = lib.cudajit_error_diagnostic_count(error)
    made.diagnostics = read_diagnostics(error, count, lib.cudajit_error_diagnostic)
    lib.cudajit_error_free(error)
    raise made


def _declare() -> None:
    for name, (result, can_fail, params) in _c.FUNCTIONS.items():
        function = getattr(lib, name)
        function.restype, function.argtypes = result, params
        if can_fail:
            function.errcheck = check


_declare()


class Handle:
    """Owns an object of the C library, until nothing refers to it."""

    _handle: Any

    def _own(self, handle: object, release: Callable[[Any], object]) -> None:
        self._handle = handle
        # Other threads may still use the object while the interpreter exits.
        weakref.finalize(self, release, handle).atexit = False

    def __reduce__(self) -> Any:
        raise TypeError(f"a cudajit.{type(self).__name__} cannot be copied or pickled")


def version() -> str:
    return text(lib.cudajit_version())


def licenses() -> str:
    """Returns the licence notices of everything in the library."""
    return text(lib.cudajit_licenses())


def ignore_environment() -> None:
    """After this call, the library reads no environment variables."""
    lib.cudajit_ignore_environment()


def command() -> None:
    """Becomes the `cudajit` command."""
    os.execv(NATIVE / "bin/cudajit", sys.argv)
