"""Turns Python's numbers into a kernel's arguments and sizes."""

import numbers
import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy

from . import _c

Extent = SupportsIndex | Sequence[SupportsIndex]


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str  # as in the source: "const float *"
    size: int
    kind: str  # a cudajit_kind in small letters: "pointer", "integer", "float", "bytes", ...

    def __str__(self) -> str:
        return f"{self.type}{'' if self.type.endswith('*') else ' '}{self.name}".strip()


def extent(given: Extent, what: str, bits: int = 32) -> tuple[int, ...]:
    sizes = tuple(map(operator.index, given if isinstance(given, Sequence) else [given]))
    if not 1 <= len(sizes) <= 3 or not all(0 < size < 1 << bits for size in sizes):
        raise ValueError(f"the {what} must have one to three sizes above 0, not {given!r}")
    return sizes


def limits(parameter: Parameter) -> tuple[int, int]:
    """A type whose sign we cannot tell from its name takes the values of both."""
    name, count = parameter.type.removeprefix("const "), 1 << 8 * parameter.size
    if name == "bool":
        return 0, 1
    if parameter.kind == "local" or re.match(r"unsigned|size_t$|uint\d*(_t)?$", name):
        return 0, count - 1
    is_signed = re.fullmatch(r"int(\d+_t)?|short|long|long long|signed char", name)
    return -count // 2, (count // 2 if is_signed else count) - 1


def kind_of(parameter: Parameter) -> int:
    return int(getattr(_c, f"CUDAJIT_KIND_{parameter.kind.upper()}"))


def number(parameter: Parameter, given: Any) -> _c.cudajit_arg:
    made = _c.cudajit_arg(kind_of(parameter), parameter.size)
    is_integer = isinstance(given, numbers.Integral | numpy.bool_)
    if parameter.kind == "float" and (is_integer or isinstance(given, numbers.Real)):
        setattr(made.value, "f32" if parameter.size == 4 else "f64", float(given))
    elif parameter.kind in ("integer", "local") and is_integer:
        least, most = limits(parameter)
        if not least <= int(given) <= most:
            raise OverflowError(f"{given} does not fit in the parameter {parameter}")
        made.value.i64 = int(given)
    else:
        raise TypeError(f"the parameter {parameter} cannot take a {type(given).__name__}")
    return made
