"""The input buffer, which is the same for all kernels: a table of values for each type."""

import random
import struct
from dataclasses import dataclass
from math import inf, nan

from datatypes import BFLOAT, DOUBLE, FLOAT, HALF, INT, UCHAR, UINT, ULONG, Type

COUNT = 256
ROUND_NUMBERS = [0.0, -0.0, 0.5, -0.5, 1.0, -1.0, 1.5, 2.0, -2.5, 3.0, 0.1, 0.004, 2.0**-20]
INTEGER_LIMITS = [127.5, 128.0, -129.0, 255.0, 256.0, 300.0, 32768.0, -32769.0, 65504.0, 65536.0]
INTEGER_LIMITS += [2.0**31, -(2.0**31), 2.0**32, 3e10, -3e10, 2.0**63, -(2.0**63), 2.0**64, 1e20]


@dataclass(frozen=True)
class Table:
    """Its range is known to the generator and hidden from the compiler."""

    type: Type
    first: int  # in elements of that type
    low: int
    high: int


def edge_integer(rng, bits):
    near = rng.choice([0, 0, 1 << rng.randrange(bits), 1 << rng.choice([7, 8, 15, 16, 31, 32, 63])])
    value = rng.choice([near, -near]) + rng.randint(-2, 2)
    return rng.choice([value, value, rng.getrandbits(bits), rng.randrange(256)]) % (1 << bits)


def finite_float(rng):
    """Zero, or at least 2**-20 in magnitude."""
    scaled = rng.choice([-1, 1]) * (1 + rng.random()) * 2.0 ** rng.randint(-20, 40)
    everyday = round(rng.uniform(-300, 300), 2)
    return rng.choice([rng.choice(ROUND_NUMBERS), rng.choice(INTEGER_LIMITS), scaled, everyday])


def edge_float(rng, tiny, huge):
    if rng.random() < 0.85:
        return finite_float(rng)
    return rng.choice([inf, -inf, nan, tiny, -3 * tiny, huge, -huge])


def edge_half(rng, fraction_bits):
    """The bits of one. Many are subnormal, or have a subnormal product."""
    top = (1 << 15 - fraction_bits) - 1
    exponent = rng.choice([0, 0, 1, top // 4, rng.randint(0, top)] + [top // 2 + 2] * 3)
    fraction = rng.choice([0, 1] + [rng.getrandbits(fraction_bits)] * 4)
    return rng.getrandbits(1) << 15 | exponent << fraction_bits | fraction


def build():
    rng, data, tables = random.Random(0), bytearray(), []

    def add(type, code, make, low=None, high=None):
        span = (type.low, type.high) if low is None else (low, high)
        tables.append(Table(type, len(data) // type.size, *span))
        data.extend(struct.pack(f"<{COUNT}{code}", *(make() for _ in range(COUNT))))

    add(UINT, "I", lambda: edge_integer(rng, 32))
    add(ULONG, "Q", lambda: edge_integer(rng, 64))
    add(FLOAT, "f", lambda: edge_float(rng, 1e-42, 3e38))
    add(DOUBLE, "d", lambda: edge_float(rng, 1e-310, 1e308))
    add(HALF, "H", lambda: edge_half(rng, 10))
    add(BFLOAT, "H", lambda: edge_half(rng, 7))
    add(UCHAR, "B", lambda: rng.choice([0, 0, 0, 1, 2, 4, 128, 254, 255]))
    for low, high in (-1, 0), (0, 3), (0, 31), (0, 70), (-100, 100), (-32768, 32767):
        add(INT, "i", lambda low=low, high=high: rng.randint(low, high), low, high)
    return bytes(data), tables


def some_bytes(rng, size):
    """A stretch of the tables of edge values."""
    start = 8 * rng.randrange((EDGE_BYTES - size) // 8)
    return DATA[start : start + size]


DATA, TABLES = build()
EDGE_BYTES = COUNT * 29
