"""The result of a compile."""

import ctypes
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import _c
from ._library import (
    Diagnostic,
    Handle,
    ask,
    c_array,
    constant_name,
    descriptor,
    encode,
    lib,
    read_diagnostics,
    text,
)
from ._numbers import Extent, Parameter, extent, number

__all__ = ["GlobalInfo", "KernelInfo", "Parameter", "Program", "read_kernel"]


@dataclass(frozen=True)
class KernelInfo:
    name: str
    symbol: str
    parameters: tuple[Parameter, ...]


@dataclass(frozen=True)
class GlobalInfo:
    name: str
    symbol: str
    type: str
    size: int
    space: str  # "global", "constant" or "managed"


def read_kernel(info: Any) -> KernelInfo:
    parameters = (
        Parameter(text(p.name), text(p.type), p.size, constant_name("CUDAJIT_KIND_", p.kind))
        for p in (info.params[i].contents for i in range(info.param_count))
    )
    return KernelInfo(text(info.name), text(info.symbol), tuple(parameters))


class Program(Handle):
    """Compiled code, which needs no device. It is immutable, and can be pickled."""

    def __init__(self, handle: int) -> None:
        """Use cudajit.compile, Program.restore or Program.from_code."""
        self._own(handle, lib.cudajit_program_release)

    @staticmethod
    def restore(saved: bytes) -> "Program":
        """Opens what `save` returned. That is executable code, so it must be from one you trust."""
        return Program(ask(lib.cudajit_program_restore, bytes(saved), len(saved)))

    @staticmethod
    def from_code(code: str | bytes) -> "Program":
        """Takes PTX or a cubin that another compiler made."""
        data = code.encode() if isinstance(code, str) else bytes(code)
        return Program(ask(lib.cudajit_program_import, data, len(data)))

    def _bytes(self, getter: Any) -> bytes:
        size = ctypes.c_size_t()
        return ctypes.string_at(getter(self._handle, size), size.value)

    def save(self) -> bytes:
        return self._bytes(lib.cudajit_program_save)

    def __reduce__(self) -> Any:
        return Program.restore, (self.save(),)

    @property
    def target(self) -> str:
        return text(lib.cudajit_program_target(self._handle))

    @property
    def host_abi(self) -> str:
        return text(lib.cudajit_program_host_abi(self._handle))

    @property
    def ptx(self) -> str:
        return text(lib.cudajit_program_ptx(self._handle, None))

    @property
    def cubin(self) -> bytes:
        """This is empty unless the program is from Device.assemble."""
        return self._bytes(lib.cudajit_program_cubin)

    @property
    def opencl(self) -> str:
        return text(lib.cudajit_program_opencl(self._handle, None))

    @property
    def host_source(self) -> str:
        return text(lib.cudajit_program_host_source(self._handle, None))

    @property
    def log(self) -> str:
        return text(lib.cudajit_program_log(self._handle))

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        count = lib.cudajit_program_diagnostic_count(self._handle)
        return read_diagnostics(self._handle, count, lib.cudajit_program_diagnostic)

    @property
    def kernels(self) -> list[KernelInfo]:
        indices = range(lib.cudajit_program_kernel_count(self._handle))
        return [read_kernel(lib.cudajit_program_kernel(self._handle, i).contents) for i in indices]

    @property
    def globals(self) -> list[GlobalInfo]:
        indices = range(lib.cudajit_program_global_count(self._handle))
        return [
            GlobalInfo(
                text(each.name),
                text(each.symbol),
                text(each.type),
                each.size,
                constant_name("CUDAJIT_SPACE_", each.space),
            )
            for each in (lib.cudajit_program_global(self._handle, i).contents for i in indices)
        ]

    @property
    def dependencies(self) -> list[str]:
        """The headers that the compile read from disk."""
        indices = range(lib.cudajit_program_dependency_count(self._handle))
        return [os.fsdecode(lib.cudajit_program_dependency(self._handle, i)) for i in indices]

    def kernel(self, name: str) -> KernelInfo:
        return read_kernel(ask(lib.cudajit_program_find_kernel, self._handle, encode(name)).contents)

    def specialize(
        self, kernel: str, values: Mapping[str, float], block: Extent | None = None
    ) -> "Program":
        """Optimises a kernel for the values of some parameters. Compile it with --keep-ir."""
        found = {each.name: (i, each) for i, each in enumerate(self.kernel(kernel).parameters)}
        if unknown := values.keys() - found.keys():
            raise ValueError(f"{kernel} has no parameter {min(unknown)}")
        bindings = [(found[name][0], number(found[name][1], v)) for name, v in values.items()]
        desc = descriptor(
            _c.cudajit_specialize_desc,
            kernel=encode(kernel),
            bindings=c_array(_c.cudajit_binding, bindings),
            binding_count=len(bindings),
            block=() if block is None else extent(block, "block"),
        )
        return Program(ask(lib.cudajit_specialize, self._handle, desc))
