"""The inputs and the reference of a matrix product, for each type that tensor cores take."""

import numpy as np
from case import Launch, Work, close, poisoned, sample, uniform, wide
from numpy import float32 as f32


def matrix(kind, shape):
    """Returns random values as a kernel takes them, and the numbers that they stand for."""
    if kind == "bfloat16":
        bits = (uniform(shape, -1, 1).view(np.uint32) >> 16).astype(np.uint16)
        return bits, (bits.astype(np.uint32) << 16).view(f32)
    if kind == "e4m3":  # a sign, an exponent from -3 to 0, and 3 bits of fraction
        codes = np.arange(256)
        numbers = (-1.0) ** (codes >> 7) * 2.0 ** ((codes >> 3 & 15) - 7) * (1 + (codes & 7) / 8)
        bits = uniform(shape, 0, 255).astype(np.uint8) & 0x9F | 0x20
        return bits, numbers.astype(f32)[bits]
    values = uniform(shape, *((-100, 100) if kind == "int8" else (-1, 1)), np.dtype(kind))
    return values, values


def product(kinds, result, n, tile, threads, tolerance, shared=0):
    """The kernel takes a, b, c and n, and sets c to a times the transpose of b."""
    (a, left), (b, right) = (matrix(kind, (n, n)) for kind in kinds)
    c, rows = poisoned((n, n), result), sample(n, 32)
    launch = Launch((n // tile, n // tile), threads, [a, b, c, np.int32(n)], shared)
    expected = wide(left[rows]) @ wide(right).T
    return Work([launch], lambda get: close(get(c)[rows], expected, tolerance))
