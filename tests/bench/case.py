"""What a benchmark case is made of."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent
sys.path[:0] = [str(HERE.parent / "peer"), str(HERE.parent / "corpus")]


@dataclass
class Source:
    text: str
    options: list = field(default_factory=list)
    names: tuple = ()
    path: str = "source.cu"
    peer_options: list = field(default_factory=list)  # only for NVRTC, which has no headers
    gpu: str = "90"  # or 90a, for the instructions that only that GPU has


@dataclass
class Struct:
    """A struct passed by value. Its members are scalars, or arrays that stand for addresses."""

    members: list


@dataclass
class Prepared:
    """A struct passed by value, which an earlier launch has written into this array of bytes."""

    array: np.ndarray


@dataclass
class Texture:
    """A plane of bytes, which a kernel reads through a texture object, clamped at the edges."""

    plane: np.ndarray
    normalized: bool = False  # whether the kernel gets floats up to 1


@dataclass
class Launch:
    grid: int | tuple
    block: int | tuple
    args: list
    shared: int = 0
    kernel: str = ""  # a symbol, by default that of the source's first name


@dataclass
class Work:
    """The launches run once and are checked; then the last launch is timed."""

    launches: list
    check: Callable  # takes a function that fetches an array's copy from the GPU
    constants: dict = field(default_factory=dict)


@dataclass
class Case:
    name: str
    source: Source
    work: Callable  # goes to another process, so it must be a module's function or a partial of one
    tensor: bool = False  # whether it runs on tensor cores
    outside: bool = False
    held_out: bool = False


def size(full, small):
    """Chooses the small size when a test only checks the results."""
    return small if os.environ.get("CUDAJIT_BENCH_SMALL") else full


def rng():
    return np.random.default_rng(1)


def uniform(shape, low=0.0, high=1.0, dtype=np.float32):
    """Returns random values, which differ on each call."""
    values = uniform.generator.random(shape, np.float64 if dtype == np.float64 else np.float32)
    return (low + (high - low) * values).astype(dtype, copy=False)


uniform.generator = rng()


def wide(array):
    return array.astype(np.float64)


def poisoned(shape, dtype=np.float32):
    array = np.empty(shape, dtype)
    array.view(np.uint8).fill(0xFF)
    return array


def close(got, expected, tolerance=1e-5):
    return np.linalg.norm((got - expected).ravel()) <= tolerance * np.linalg.norm(expected.ravel())


def sample(count, wanted=64):
    """Returns evenly spread indices, so that a slow reference need not compute every element."""
    return np.linspace(0, count - 1, wanted).astype(int)
