"""Rules for float, double, half and bfloat16, which give the same bits on every machine.

Three things could differ, and each is hidden:
- The bits of a NaN. `settled` replaces a NaN by a number before its bits are stored or seen.
- Which multiplies fuse with adds. Only a product that goes straight to the output may be fusable.
- Denormal floats under --ftz, which the CPU keeps. `coarse` turns small operands into zero.
"""

import struct

import inputs
from datatypes import (
    BFLOAT,
    BOOL,
    DOUBLE,
    FLOAT,
    HALF,
    INT,
    INTEGERS,
    LONG,
    UINT,
    ULONG,
    USHORT,
)
from integers import COMPARISONS, bounded, literal, read_input, variables
from marks import fixed, host, tag
from scope import CONSTANT, Value, any_value, cast, rule

WORDS = {HALF: "half", BFLOAT: "bfloat16"}


def from_float(type, text):
    if type.kind == "pair":
        return f"__float2{WORDS[type.lane]}2_rn({text})"
    return f"__float2{WORDS[type]}({text})"


def suffixed(name, type):
    return name + "f" * (type is FLOAT)


def function(s, name, type, body):
    return s.define(name, f"__device__ inline {type} {name}({type} x) {{ return {body}; }}")


def settled(s, value):
    type = value.type
    if value.settled or type.kind not in ("float", "half", "pair"):
        return value
    if type.kind == "float":
        name = function(s, f"settle_{type}", type, f"x != x ? {suffixed('77.0', type)} : x")
    elif type.kind == "half":
        test = "isnan(__half2float(x))" if s.program.portable else "__hisnan(x)"
        name = function(
            s, f"settle_{WORDS[type]}", type, f"{test} ? {from_float(type, '77.0f')} : x"
        )
    else:
        word = WORDS[type.lane]
        lanes = (settled(s, Value(f"__{end}2{word}(x)", type.lane)).text for end in ("low", "high"))
        name = function(s, f"settle_{word}_pair", type, f"__halves2{word}2({', '.join(lanes)})")
    return Value(f"{name}({value})", type, settled=True, coarse=value.coarse)


def coarse(s, value):
    if value.type is not FLOAT or value.coarse or not s.program.flushes:
        return value
    name = function(s, "coarse", FLOAT, "fabsf(x) < 1e-6f ? 0.0f : x")
    return Value(f"{name}({value})", FLOAT, settled=value.settled, coarse=True)


def operand(s, type, depth):
    return coarse(s, s.value(type, depth))


def to_round(s, type, depth):
    """PoCL 3.1 drops the rounding of a constant that is huge or not finite, so it gets none."""
    if not s.program.portable:
        return operand(s, type, depth)
    value = given(s, 0, type)
    return value and coarse(s, value)


def bits(s, value):
    """An integer that tells the value."""
    type, value = value.type, settled(s, value)
    if type.kind == "integer":
        return value
    if type is DOUBLE:
        return any_value(f"__double_as_longlong({value})", LONG)
    if type is FLOAT:
        return any_value(f"__float_as_uint({value})", UINT)
    if s.program.portable:
        return bits(s, Value(f"__half2float({value})", FLOAT))
    if type.kind == "half":
        return any_value(f"__{WORDS[type]}_as_ushort({value})", USHORT)
    word = WORDS[type.lane]
    low, high = (f"__{word}_as_ushort(__{end}2{word}(x))" for end in ("low", "high"))
    name, body = f"{word}_pair_bits", f"{low} | (unsigned){high} << 16"
    s.define(name, f"__device__ inline unsigned {name}({type} x) {{ return {body}; }}")
    return any_value(f"{name}({value})", UINT)


def result(s, type, depth):
    """A value that nothing is added to, so it may be a product that a compiler could fuse."""
    if type.kind == "integer" or s.chance(0.7):
        return s.value(type, depth)
    a, b = operand(s, type, depth - 1), operand(s, type, depth - 1)
    return Value(f"{half_tag(type)}({a} * {b})", type)


def half_tag(type):
    return tag(WORDS.get(type.lane or type))


def float_type(s):
    return s.one_of(FLOAT, FLOAT, DOUBLE)


def float_literal(s, type):
    number = inputs.finite_float(s.rng)
    if type is FLOAT:
        number = float(f"{struct.unpack('f', struct.pack('f', number))[0]:.9g}")
    text = suffixed(repr(number), type)
    return Value(f"({text})" if text[0] == "-" else text, type, settled=True, coarse=True)


@rule("stand-in", 1)
def stand_in(s, value):
    """The plain constant that the reducer may put in a value's place."""
    type = value.type
    if type is BOOL:
        return "true" if value.high else "false"
    if type.kind == "integer":
        return literal(min(max(1, value.low), value.high), type).text
    return suffixed("1.5", type) if type.kind == "float" else from_float(type, "1.5f")


@rule("float leaf", 6)
@rule("half leaf", 6)
@rule("pair leaf", 6)
def variable(s, _, type):
    return s.choose(variables(s, lambda each: each.type is type))


@rule("float leaf", 5)
@rule("half leaf", 8)
def given(s, _, type):
    table = next(each for each in inputs.TABLES if each.type is type)
    return read_input(s, table) if s.level > CONSTANT else None


@rule("float leaf", 4)
def constant(s, _, type):
    if s.chance(0.9):
        return float_literal(s, type)
    special = s.one_of("0x7f800000", "0xff800000", "0x7fffffff")
    return Value(f"(({type})__uint_as_float({special}))", type, coarse=True)


@rule("float", 12)
def arithmetic(s, depth, type):
    a, b, sign = operand(s, type, depth), operand(s, type, depth), s.one_of(*"++--***/")
    exact = {"+": "add", "-": "sub", "*": "mul", "/": "div"}[sign]
    # A division by a power of two becomes a multiply.
    if sign in "*/" and s.program.fuses or sign == "/" and s.program.approximates or s.chance(0.1):
        text = f"__{type.name[0]}{exact}_rn({a}, {b})"
    else:
        text = f"({a} {sign} {b})"
    return coarse(s, Value(text, type)) if sign == "/" else Value(text, type)


@rule("float", 2)
def fused(s, depth, type):
    operands = ", ".join(operand(s, type, depth).text for _ in range(3))
    return Value(f"{suffixed('fma', type)}({operands})", type)


@rule("float", 5)
def of_one(s, depth, type):
    name = s.one_of("-", "-", "fabs", "floor", "ceil", "trunc", "rint", "round", "sqrt")
    a = (to_round if name in ("floor", "ceil", "trunc", "rint") else operand)(s, type, depth)
    if a is None:
        return None
    if name == "sqrt" and type is FLOAT and s.program.approximates:
        return Value(f"__fsqrt_rn({a})", type, coarse=True)
    return Value(f"(-{a})" if name == "-" else f"{suffixed(name, type)}({a})", type, coarse=True)


@rule("float", 4)
def of_two(s, depth, type):
    name, a, b = (
        s.one_of("fmin", "fmax", "copysign"),
        operand(s, type, depth),
        operand(s, type, depth),
    )
    if name == "copysign":
        return Value(f"{suffixed(name, type)}({a}, {settled(s, b)})", type, coarse=True)
    if s.program.portable:
        # OpenCL may give either of two zeros, and a NaN for a signalling one.
        call = f"{suffixed(name, type)}({settled(s, a)}, {settled(s, b)})"
        return Value(f"({call} + {suffixed('0.0', type)})", type, coarse=True)
    return Value(f"{suffixed(name, type)}({a}, {b})", type, coarse=True)


@rule("float", 2)
def smaller_or_larger(s, _, type):
    a, b = (fixed(operand(s, type, 0).text) for _ in range(2))
    return Value(f"({a} {s.one_of(*COMPARISONS)} {b} ? {a} : {b})", type, coarse=True)


@rule("float", 3)
@rule("half", 2)
@rule("pair", 1)
def chosen(s, depth, type):
    a, b = s.value(type, depth), s.value(type, depth)
    facts = {"settled": a.settled and b.settled, "coarse": a.coarse and b.coarse}
    return Value(f"({s.condition(depth)} ? {a} : {b})", type, **facts)


@rule("float leaf", 2)
@rule("float", 6)
def from_integer(s, depth, type):
    return Value(f"(({type}){s.integer(depth)})", type, settled=True, coarse=True)


@rule("float", 3)
def from_other_width(s, depth, type):
    return coarse(
        s, Value(f"(({type}){operand(s, FLOAT if type is DOUBLE else DOUBLE, depth)})", type)
    )


@rule("float", 1)
def from_bits(s, depth, type):
    name, source = ("__uint_as_float", UINT) if type is FLOAT else ("__longlong_as_double", LONG)
    return Value(f"{name}({s.value(source, depth)})", type, settled=True)


@rule("float", 6)
def from_half(s, depth, type):
    if type is not FLOAT or not (source := s.choose(s.halves() + s.pairs())):
        return None
    name = f"__{s.one_of('low', 'high') if source.lane else WORDS[source]}2float"
    if not source.lane and s.chance(0.3):
        name = "(float)"
    return Value(f"({half_tag(source)}{name}({s.value(source, depth)}))", FLOAT)


@rule("integer", 3)
def truncated_in_range(s, depth):
    type, target = float_type(s), s.rng.choice(INTEGERS)
    low, high = max(target.low, -(1 << 24)), min(target.high, 1 << 24)
    value = operand(s, type, depth)
    value = settled(s, value) if s.program.portable else value
    lifted = f"{suffixed('fmax', type)}({value}, {suffixed(f'{low}.0', type)})"
    text = f"{suffixed('fmin', type)}({lifted}, {suffixed(f'{high}.0', type)})"
    return Value(f"(({target}){text})", target, low, high)


def truncated(target, value):
    return any_value(f"(({target}){host(f'saturate<{target}>')}({value}))", target)


@rule("integer", 8, "saturation")
def truncated_input(s, _):
    """The compiler knows nothing of this float, so it has to convert it at run time."""
    value = given(s, 0, float_type(s))
    return value and truncated(s.rng.choice(INTEGERS), value)


@rule("integer", 10, "known-saturation")
def truncated_anything(s, depth):
    return truncated(s.rng.choice(INTEGERS), s.value(float_type(s), depth))


@rule("integer", 2, "intrinsic")
def rounded(s, depth):
    word, target = s.one_of(("int", INT), ("uint", UINT), ("ll", LONG), ("ull", ULONG))
    type, mode = float_type(s), s.one_of("rn", "rz", "ru", "rd")
    value = to_round(s, type, depth)
    return value and any_value(f"__{type}2{word}_{mode}({value})", target)


@rule("integer", 3)
def bits_of_float(s, depth):
    return bits(s, s.value(s.one_of(FLOAT, DOUBLE, *s.halves() * 2, *s.pairs()), depth))


@rule("integer", 2)
def truncated_half(s, depth):
    if s.program.portable or not (type := s.choose(s.halves())):
        return None
    return any_value(f"{half_tag(type)}__{WORDS[type]}2int_rz({s.value(type, depth)})", INT)


@rule("condition leaf", 2)
@rule("condition", 4)
def compared_floats(s, depth):
    type = float_type(s)
    if s.chance(0.15):
        return any_value(f"((bool){s.one_of('isnan', 'isinf')}({s.value(type, depth)}))", BOOL)
    a, b = operand(s, type, depth), operand(s, type, depth)
    return any_value(f"({a} {s.one_of(*COMPARISONS)} {b})", BOOL)


@rule("condition leaf", 4)
@rule("condition", 6)
def compared_halves(s, depth):
    if s.program.portable or not (type := s.choose(s.halves())):
        return None
    a, b = s.value(type, depth), s.value(type, depth)
    call = f"{s.one_of('__hlt', '__hge', '__heq', '__hgtu')}({a}, {b})"
    text = s.one_of(call, f"({a} {s.one_of(*COMPARISONS)} {b})")
    return any_value(half_tag(type) + text, BOOL)


@rule("half leaf", 2)
@rule("pair leaf", 1)
def half_constant(s, _, type):
    number = s.one_of(float_literal(s, FLOAT).text, "0.0f", "3e-6f", "0.005f")
    return Value(from_float(type, number), type, settled=True)


@rule("half", 4)
@rule("pair", 1)
def narrowed(s, depth, type):
    if type.kind == "pair" or s.program.portable or s.chance(0.6):
        text = from_float(type, s.value(FLOAT, depth))
    elif s.chance(0.4):
        text = f"__double2{WORDS[type]}({s.value(DOUBLE, depth)})"
    elif s.chance(0.5):
        text = f"__int2{WORDS[type]}_rn({bounded(s, -70000, 70000, depth)})"
    else:
        text = f"__ushort_as_{WORDS[type]}({cast(s.integer(depth), USHORT)})"
    return Value(half_tag(type) + text, type)


@rule("half", 12)
@rule("pair", 10)
def half_arithmetic(s, depth, type):
    two = "2" * (type.kind == "pair")
    forms = ["({} + {})", "({} - {})", "__hadd#({}, {})", "__hsub#({}, {})", "__hfma#({}, {}, {})"]
    if not s.program.portable:
        forms += ["__hmul#_rn({}, {})"] * 3 + ["__hadd#_rn({}, {})", "__hneg#({})", "__habs#({})"]
        forms += ["__hmin#({}, {})", "__hmax#({}, {})"]
    if two:
        forms += ["__hgt2({}, {})", "__hle2({}, {})", "__lowhigh2highlow({})"]
    form = s.rng.choice(forms).replace("#", two)
    operands = [s.value(type, depth) for _ in range(form.count("{}"))]
    return Value(half_tag(type) + form.format(*operands), type)


@rule("half", 2, "pair")
def lane_of_pair(s, depth, type):
    pair = next(each for each in s.pairs() if each.lane is type)
    return Value(f"__{s.one_of('low', 'high')}2{WORDS[type]}({s.value(pair, depth)})", type)


@rule("pair leaf", 8)
@rule("pair", 3)
def packed(s, depth, type):
    name, lane = s.one_of(*[("__halves2", type.lane)] * 3, ("__floats2", FLOAT))
    name += WORDS[type.lane] + ("2_rn" if lane is FLOAT else "2")
    return Value(f"{half_tag(type)}{name}({s.value(lane, depth)}, {s.value(lane, depth)})", type)
