"""Compiles and runs CUDA kernels with only the NVIDIA driver installed.

    ptx = cudajit.compile(source, target="sm_90").ptx
    kernel = cudajit.Device().compile(source)["name"]
    kernel.launch(grid, block, x, y, n)
"""

from ._compile import Cache, Cancel, CompileOptions, Isolator, compile, link, translate
from ._device import Device
from ._drop_in import replace_nvrtc
from ._kernel import Kernel, Module, Usage
from ._library import CompileError, Diagnostic, Error, ignore_environment, licenses, version
from ._memory import Array
from ._program import GlobalInfo, KernelInfo, Parameter, Program
from ._stream import Event, Graph, Stream
from ._tune import Output, Trial, Tuning, tune

__version__ = version()
__all__ = [
    "Array",
    "Cache",
    "Cancel",
    "CompileError",
    "CompileOptions",
    "Device",
    "Diagnostic",
    "Error",
    "Event",
    "GlobalInfo",
    "Graph",
    "Isolator",
    "Kernel",
    "KernelInfo",
    "Module",
    "Output",
    "Parameter",
    "Program",
    "Stream",
    "Trial",
    "Tuning",
    "Usage",
    "compile",
    "ignore_environment",
    "licenses",
    "link",
    "replace_nvrtc",
    "translate",
    "tune",
]
