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


@dataclass
class Struct:
    """A struct passed by value. Its members are scalars, or arrays that stand for addresses."""

    members: list


@dataclass
class Launch:
    grid: int | tuple
    block: int | tuple
    args: list
    shared: int = 0
    kernel: str = ""  # by default the source's first name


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
    work: Callable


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


def poisoned(shape, dtype=np.float32):
    array = np.empty(shape, dtype)
    array.view(np.uint8).fill(0xFF)
    return array


def close(got, expected, tolerance=1e-5):
    return np.linalg.norm((got - expected).ravel()) <= tolerance * np.linalg.norm(expected.ravel())


def sample(count, wanted=64):
    """Returns evenly spread indices, so that a slow reference need not compute every element."""
    return np.linspace(0, count - 1, wanted).astype(int)
