"""Puts cudajit in the place of NVRTC, for the libraries that load it by name."""

import ctypes
import os
import sys
from pathlib import Path

from ._library import NATIVE


def _installed(pattern: str) -> list[Path]:
    return [found for folder in sys.path for found in sorted(Path(folder).glob(pattern))]


def _nvidias(major: int) -> list[Path]:
    return _installed(f"nvidia/*/lib/libnvrtc.so.{major}")


def replace_nvrtc(major: int | None = None, *, fallback: bool = True) -> None:
    """Call this before you import CuPy, PyTorch or another user of NVRTC.

    `major` is their CUDA version, 12 or 13; by default it follows the installed packages. With
    `fallback`, requests for NVIDIA's closed formats go to its own NVRTC, if pip has installed that.
    """
    if major is None:
        is_older = (_nvidias(12) or _installed("cupy_cuda12x-*")) and not _nvidias(13)
        major = 12 if is_older else 13
    if major not in (12, 13):
        raise ValueError(f"the major version is 12 or 13, not {major!r}")
    ours = (NATIVE / f"lib/cudajit-nvrtc/libnvrtc.so.{major}").resolve()
    lines = Path("/proc/self/maps").read_bytes().splitlines()
    loaded = {os.fsdecode(line.split(None, 5)[5]) for line in lines if b"/libnvrtc.so" in line}
    if loaded and str(ours) not in loaded:
        raise RuntimeError(
            f"{min(loaded)} is already loaded; call replace_nvrtc before you import its user"
        )
    if fallback and (theirs := _nvidias(major)):
        os.environ.setdefault("CUDAJIT_NVRTC_FALLBACK", str(theirs[0]))
    ctypes.CDLL(str(ours), ctypes.RTLD_GLOBAL)
