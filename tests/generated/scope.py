"""The generator's state, and the choice among the rules that write each kind of code.

A rule is a function of a scope. It returns None, and leaves the scope alone, where it does not fit.
"""

import random
from collections import defaultdict
from dataclasses import dataclass, field, replace

from datatypes import BFLOAT, BOOL, DOUBLE, FLOAT, HALF, INTEGERS, PAIR_OF, VECTORS, Type
from marks import optional, tag

THREADS = 64
# What a value may depend on: nothing at run time, nothing that differs among threads, or anything.
CONSTANT, UNIFORM, VARYING = range(3)
RULES = defaultdict(list)


def rule(kind, weight, feature=None):
    """Registers a rule. One that has a feature serves only the kernels that drew that feature."""

    def register(function):
        RULES[kind].append((function.__name__, function, weight, feature))
        return function

    return register


@dataclass(frozen=True)
class Value:
    """An expression with no side effect."""

    text: str
    type: Type
    low: int = 0  # the range of an integer
    high: int = 0
    settled: bool = False  # it is no NaN that arithmetic made, whose bits differ among machines
    coarse: bool = False  # it is too large, or zero, for one operation to make a denormal of it
    level: int = VARYING  # of a variable
    mutable: bool = False

    def __str__(self):
        return self.text


def any_value(text, type, **facts):
    return Value(text, type, type.low, type.high, **facts)


@dataclass(frozen=True)
class Region:
    """Initialised elements that this thread may read, and perhaps write, without a race."""

    base: str
    type: Type
    count: int
    spaces: frozenset
    roots: frozenset  # names the objects that it may lie in
    align: int  # as the language promises
    writable: bool = True
    hoped_align: int = 0  # as it is if the array that it lies in starts at a multiple of 16
    offset: str = ""
    is_object: bool = False  # the base is one variable, not an array or a pointer

    @property
    def pointer(self):
        if self.is_object:
            return f"(&{self.base})"
        return f"({self.base} + {self.offset})" if self.offset else self.base

    @property
    def const(self):
        return "" if self.writable else "const "

    @property
    def size(self):
        return self.count * self.type.size

    def at(self, index):
        if self.is_object:
            return self.base
        return f"{self.base}[{self.offset} + {index}]" if self.offset else f"{self.base}[{index}]"

    def called(self, base, **changes):
        """The same elements through another pointer."""
        return replace(self, base=base, offset="", is_object=False, **changes)


class Program:
    """What holds for a whole kernel and its functions."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.features = set()
        self.portable = False  # it keeps to what the translator to OpenCL takes
        self.flushes = self.approximates = self.fuses = False
        self.blocks = 1
        self.definitions = {}
        self.structs = []
        self.tables = []  # the read-only regions at file scope
        self.filled = {}  # the variables that the host fills: their bytes, and if it reads them back
        self.external = {}  # the prototypes of the functions that a link takes from a second part
        self.budget = 0  # of statements
        self.names = self.slots = self.work_bytes = self.dynamic_bytes = 0
        self.rules = {}

    def rules_for(self, kind):
        if kind not in self.rules:
            usable = [each for each in sorted(RULES[kind]) if each[3] in (None, *self.features)]
            self.rules[kind] = usable, [each[2] for each in usable]
        return self.rules[kind]


@dataclass
class Scope:
    program: Program
    variables: list = field(default_factory=list)
    regions: list = field(default_factory=list)
    # A pool is memory with a slice for each thread of the block. Its region is thread 0's slice.
    pools: list = field(default_factory=list)
    sink: str = ""  # the variable in which a function hashes its results; the kernel has none
    nesting: int = 0
    level: int = VARYING
    converged: bool = True  # all threads come here together, so there may be barriers
    repeated: bool = False
    exits: tuple = ()  # the statements that may leave it early
    isolated: bool = False  # it may name no variable at file scope

    def __post_init__(self):
        self.rng = self.program.rng

    def inner(self, **changes):
        copies = {name: list(getattr(self, name)) for name in ("variables", "regions", "pools")}
        return replace(self, **{**copies, "nesting": self.nesting + 1, **changes})

    def only(self, level):
        return replace(self, level=min(level, self.level))

    def chance(self, probability):
        return self.rng.random() < probability

    def choose(self, items):
        """One of them, the later ones more often, or None."""
        items = list(items)
        return items[int(len(items) * self.rng.random() ** 0.7)] if items else None

    def one_of(self, *items):
        return self.rng.choice(items)

    def has(self, feature):
        return feature in self.program.features

    def name(self, prefix):
        self.program.names += 1
        return f"{prefix}_{self.program.names}"

    def define(self, name, text):
        self.program.definitions.setdefault(name, text)
        return name

    def halves(self):
        return [
            type for type, feature in ((HALF, "half"), (BFLOAT, "bfloat16")) if self.has(feature)
        ]

    def pairs(self):
        return [PAIR_OF[type] for type in self.halves() if self.has("pair")]

    def scalar_type(self):
        return self.rng.choice([*INTEGERS, BOOL, FLOAT, FLOAT, FLOAT, DOUBLE, *self.halves() * 4])

    def any_type(self, fits=lambda type: True):
        while True:
            kinds = [[self.scalar_type()]] * 3 + [self.program.structs] * 2 + [self.pairs()]
            type = self.choose(self.rng.choice(kinds + [VECTORS] * self.has("vector")))
            if type and fits(type):
                return type

    def apply(self, kind, *arguments):
        """The result of a rule that fits, and its feature's tag."""
        rules, weights = self.program.rules_for(kind)
        while True:
            _, function, _, feature = self.rng.choices(rules, weights)[0]
            if (result := function(self, *arguments)) is not None:
                return result, tag(feature)

    def expression(self, kind, depth, *type):
        if depth > 0 and self.level > CONSTANT and self.chance(0.08):
            return self.only(CONSTANT).expression(kind, depth, *type)
        is_leaf = depth <= 0 or self.chance(0.12)
        value, mark = self.apply(f"{kind} leaf" if is_leaf else kind, depth - 1, *type)
        plain = self.apply("stand-in", value)[0]
        text = mark + value.text
        return replace(value, text=text if text == plain else optional(text, plain), mutable=False)

    def integer(self, depth):
        """A value of any integer type."""
        return self.expression("integer", depth)

    def condition(self, depth):
        return self.expression("condition", depth)

    def value(self, type, depth):
        if type is BOOL:
            return self.condition(depth)
        if type.kind == "integer":
            return cast(self.integer(depth), type)
        return self.expression(type.kind, depth, type)

    def statement(self):
        self.program.budget -= 1
        text, mark = self.apply("statement")
        return optional(mark + text) + "\n"

    def statements(self, most):
        count = self.rng.randint(1, most) if self.program.budget > 0 else 1
        return "".join(self.statement() for _ in range(count))

    def can_nest(self):
        return self.nesting < 3 and self.program.budget > 0


def span(value, type):
    """The range of an integer once it is converted."""
    fits = type.low <= value.low and value.high <= type.high
    return (value.low, value.high) if fits else (type.low, type.high)


def cast(value, type):
    return value if value.type is type else Value(f"(({type}){value})", type, *span(value, type))
