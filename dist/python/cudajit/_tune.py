"""The tuner."""

import ctypes
import numbers
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _c
from ._arguments import Arguments, View, check_pointee, pointer_argument
from ._compile import Cancel, CompileOptions, describe
from ._device import Device
from ._kernel import Kernel, Module, Usage, read_usage
from ._library import Handle, ask, c_array, c_strings, constant_name, descriptor, encode, lib, text, unsigned
from ._numbers import Extent, extent

if TYPE_CHECKING:
    from typing import Unpack

Expressions = str | int | Sequence[str | int]

_FORMATS = {
    **{f"{name}{bits}": f"{name[0].upper()}{bits}" for name in ("int", "uint") for bits in (8, 16, 32, 64)},
    **{f"float{bits}": f"F{bits}" for bits in (16, 32, 64)},
    **{"bool": "U8", "bfloat16": "BF16", "complex64": "F32", "complex128": "F64"},
}


@dataclass(frozen=True)
class Output:
    """Marks an argument of `tune` that the kernel writes. The tuning leaves the array as it was."""

    array: Any
    expected: ArrayLike | None = None  # by default, what the first candidate gives
    tolerance: float = 0  # 0 means the default for the dtype


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Any]
    outcome: str  # "passed", "failed_to_compile", "failed_to_run" or "wrong"
    milliseconds: float
    message: str
    usage: Usage


class Tuning:
    """The winner of a tuning, and how it was found. `trials` is empty if it is from the cache."""

    def __init__(self, device: Device, pointer: Any, read: Callable[[Any], Trial]) -> None:
        owner, found = Handle(), pointer.contents
        owner._own(pointer, lib.cudajit_tuning_release)
        self.kernel = Kernel(Module(device, found.module, owner), found.kernel)
        self.grid: tuple[int, ...] = tuple(found.launch.contents.grid)
        self.block: tuple[int, ...] = tuple(found.launch.contents.block)
        self.shared_bytes: int = found.launch.contents.shared_bytes
        self.best = read(found.best.contents)
        self.trials = [read(found.trials[i].contents) for i in range(found.trial_count)]
        self.candidate_count: int = found.candidate_count

    def launch(self, *args: object, stream: object = None) -> None:
        self.kernel.launch(self.grid, self.block, *args, shared_bytes=self.shared_bytes, stream=stream)


class _Arguments(Arguments):
    """The kernel's parameters are not known yet, so the library converts the numbers."""

    def __init__(self, device: Device, args: Sequence[object]) -> None:
        super().__init__(device)
        self.outputs: list[_c.cudajit_tune_output] = []
        self.views: dict[int, View] = {}
        self.all = c_array(_c.cudajit_arg, map(self._convert, range(len(args)), args))

    def _convert(self, index: int, given: Any) -> _c.cudajit_arg:
        is_output = isinstance(given, Output)
        if given is None:
            return pointer_argument(None)
        if isinstance(given, numbers.Integral | numpy.bool_):
            if not -(2**63) <= int(given) < 2**64:
                raise OverflowError(f"{given} does not fit in 64 bits")
            return _c.cudajit_arg(_c.CUDAJIT_KIND_INTEGER, 8, _c.cudajit_arg_value(i64=int(given)))
        if isinstance(given, float | numpy.float32):
            return _c.cudajit_arg(_c.CUDAJIT_KIND_FLOAT, 8, _c.cudajit_arg_value(f64=float(given)))
        array = given.array if is_output else given
        view = None if isinstance(array, numpy.generic) else self.view(array, False)
        if is_output and (not view or view.is_read_only or view.element not in _FORMATS):
            raise TypeError("an Output must be an array of numbers that can be written")
        if not view:
            return self.struct(given)
        self.views[index] = view
        if is_output:
            self._add_output(given, view)
        return pointer_argument(view.pointer)

    def _add_output(self, given: Output, view: View) -> None:
        form = getattr(_c, f"CUDAJIT_FORMAT_{_FORMATS[view.element]}")
        made = _c.cudajit_tune_output(view.pointer, given.array.nbytes, None, given.tolerance, form)
        if given.expected is not None:
            expected = numpy.ascontiguousarray(given.expected, view.element)
            if expected.nbytes != made.size:
                raise ValueError(f"an output has {made.size} bytes, and {expected.nbytes} are expected")
            self._kept.append(expected)
            made.expected = expected.ctypes.data
        self.outputs.append(made)


def _joined(given: Expressions | None) -> bytes | None:
    if given is None:
        return None
    return encode(str(given) if isinstance(given, str | int) else ", ".join(map(str, given)))


def _spelled(value: object) -> str:
    if "," in (spelling := str(int(value) if isinstance(value, bool) else value)):
        raise ValueError(f"a parameter's value cannot hold a comma, as {value!r} does")
    return spelling


def tune(
    device: Device,
    source: str | bytes,
    *args: object,
    parameters: Mapping[str, Iterable[object]],
    size: Extent,
    block: Expressions,
    tile: Expressions | None = None,
    shared_bytes: str | int | None = None,
    constraints: Sequence[str] = (),
    kernel: str | None = None,
    variables: Mapping[str, NDArray[Any]] | None = None,
    problem: str | None = None,
    max_trials: int = 0,
    threads: int = 0,
    progress: Callable[[Trial, int, int], object] | None = None,
    **how: "Unpack[CompileOptions]",
) -> Tuning:
    """Finds the values of the macros in `parameters` that make the kernel fastest.

    `args` are the kernel's, with Output(array) for each array that it writes. `block`, `tile`,
    `shared_bytes` and `constraints` are C expressions of the parameters, and the grid has enough
    tiles to cover `size`. A `cache` keeps the winner, and `progress` is called on another thread.
    cudajit_tune_desc describes each keyword.
    """
    choices = {name: {_spelled(v): v for v in values} for name, values in parameters.items()}
    held = _Arguments(device, args)
    contents = {name: numpy.ascontiguousarray(data) for name, data in (variables or {}).items()}
    cancel = how["cancel"] = how.get("cancel") or Cancel()
    raised: list[BaseException] = []

    def read(trial: Any) -> Trial:
        settings = {n: choices[n][text(trial.values[i])] for i, n in enumerate(choices)}
        outcome = constant_name("CUDAJIT_TRIAL_", trial.outcome)
        return Trial(settings, outcome, trial.milliseconds, text(trial.message), read_usage(trial.usage))

    def report(_: object, trial: Any, done: int, total: int) -> None:
        try:
            if progress:
                progress(read(trial.contents), done, total)
        except BaseException as error:
            raised.append(error)
            cancel.request()

    with describe(source, how) as compile:
        desc = descriptor(
            _c.cudajit_tune_desc,
            compile=ctypes.pointer(compile),
            kernel=encode(kernel),
            parameters=c_strings(f"{name}={','.join(each)}" for name, each in choices.items()),
            parameter_count=len(choices),
            constraints=c_strings(constraints),
            constraint_count=len(constraints),
            size=extent(size, "size", 64),
            block=_joined(block),
            tile=_joined(tile),
            shared_bytes=_joined(shared_bytes),
            args=held.all,
            arg_count=len(args),
            outputs=c_array(_c.cudajit_tune_output, held.outputs),
            output_count=len(held.outputs),
            globals=c_array(
                _c.cudajit_tune_global,
                ((encode(n), d.ctypes.data, d.nbytes) for n, d in contents.items()),
            ),
            global_count=len(contents),
            problem=encode(problem),
            max_trials=unsigned(max_trials, "max_trials"),
            threads=unsigned(threads, "threads"),
        )
        desc.progress = type(desc.progress)(report)
        # The search runs on another thread, so that Ctrl-C can reach this one and cancel it.
        with ThreadPoolExecutor(1) as pool:
            search = pool.submit(lambda: Tuning(device, ask(lib.cudajit_tune, device._handle, desc), read))
            try:
                search.exception()
            except BaseException:
                cancel.request()
                raise
    if raised:
        raise raised[0]
    found = search.result()
    for index, view in held.views.items():
        check_pointee(found.kernel.info.parameters[index], view)
    return found
