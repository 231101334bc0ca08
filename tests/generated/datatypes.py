"""The C++ types that kernels use."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Type:
    name: str
    kind: str  # integer, float, half, pair (of halves), vector or struct
    size: int
    align: int
    low: int = 0
    high: int = 0
    members: tuple = ()
    lane: "Type | None" = None
    # Any bytes are a value of a dense type, and it has no padding, so it may be read as another.
    dense: bool = True

    def __str__(self):
        return self.name

    @property
    def bits(self):
        return 8 * self.size

    @property
    def signed(self):
        return self.low < 0


@dataclass(frozen=True)
class Member:
    name: str
    type: Type
    count: int = 0  # of an array
    width: int = 0  # of a bit-field


def integer(name, size, signed):
    low = -(1 << 8 * size - 1) * signed
    return Type(name, "integer", size, size, low, low + (1 << 8 * size) - 1)


def vector(name, lane, count):
    align = lane.size if count == 3 else lane.size * count
    members = tuple(Member(axis, lane) for axis in "xyzw"[:count])
    return Type(f"{name}{count}", "vector", lane.size * count, align, members=members)


def struct(name, members, align=1):
    """The size is only an upper bound where there are bit-fields."""
    size = filled = 0
    for member in members:
        whole = member.type.size * (member.count or 1)
        size, filled = round_up(size, member.type.align) + whole, filled + whole
        align = max(align, member.type.align)
    size = round_up(size, align)
    dense = size == filled and all(each.type.dense and not each.width for each in members)
    return Type(name, "struct", size, align, members=tuple(members), dense=dense)


def round_up(size, align):
    return -(-size // align) * align


def takes_any_bytes(type):
    return type is not BOOL and all(
        not member.width and takes_any_bytes(member.type) for member in type.members
    )


def promoted(type):
    return INT if type.size < 4 else type


def common(a, b):
    """The type in which C++ combines two integers."""
    return max(promoted(a), promoted(b), key=lambda type: (type.size, not type.signed))


def unsigned(type):
    return {1: UCHAR, 2: USHORT, 4: UINT, 8: ULONG}[type.size]


BOOL = Type("bool", "integer", 1, 1, 0, 1, dense=False)
CHAR, UCHAR = integer("signed char", 1, True), integer("unsigned char", 1, False)
SHORT, USHORT = integer("short", 2, True), integer("unsigned short", 2, False)
INT, UINT = integer("int", 4, True), integer("unsigned", 4, False)
LONG, ULONG = integer("long long", 8, True), integer("unsigned long long", 8, False)
FLOAT, DOUBLE = Type("float", "float", 4, 4), Type("double", "float", 8, 8)
HALF, BFLOAT = Type("__half", "half", 2, 2), Type("__nv_bfloat16", "half", 2, 2)
HALF2 = Type("__half2", "pair", 4, 4, lane=HALF)
BFLOAT2 = Type("__nv_bfloat162", "pair", 4, 4, lane=BFLOAT)
PAIR_OF = {HALF: HALF2, BFLOAT: BFLOAT2}

INTEGERS = [CHAR, UCHAR, SHORT, USHORT, INT, INT, UINT, UINT, LONG, ULONG]
VECTORS = [
    vector("char", CHAR, 2),
    vector("uchar", UCHAR, 3),
    vector("uchar", UCHAR, 4),
    vector("short", SHORT, 2),
    vector("ushort", USHORT, 4),
    vector("int", INT, 2),
    vector("int", INT, 4),
    vector("uint", UINT, 2),
    vector("uint", UINT, 4),
    vector("float", FLOAT, 2),
    vector("float", FLOAT, 3),
    vector("float", FLOAT, 4),
    vector("double", DOUBLE, 2),
    vector("ulonglong", ULONG, 2),
]
