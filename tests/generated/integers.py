"""Rules for integers and conditions. Each value has a range, which rules out signed overflow."""

import operator

import inputs
from datatypes import (
    BOOL,
    CHAR,
    INT,
    INTEGERS,
    LONG,
    SHORT,
    UINT,
    ULONG,
    USHORT,
    common,
    promoted,
    unsigned,
)
from marks import fixed, host, optional, tag
from scope import CONSTANT, VARYING, Value, any_value, cast, rule, span

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


def literal(number, type=INT):
    suffix = {UINT: "u", LONG: "ll", ULONG: "ull"}.get(type, "")
    text = f"{number:#x}{suffix}" if number > 9999 else f"{number}{suffix}"
    if number < 0:
        text = f"({number + 1}{suffix} - 1)" if number == promoted(type).low else f"({text})"
    return Value(text if type.size >= 4 else f"(({type}){text})", type, number, number)


def edge_literal(s, type):
    return literal(
        (inputs.edge_integer(s.rng, type.bits) - type.low) % 2**type.bits + type.low, type
    )


def variables(s, fits):
    return [each for each in s.variables if each.level <= s.level and fits(each)]


def read_input(s, table):
    first = table.first + s.rng.randrange(inputs.COUNT - 128)
    index = s.one_of("t + ", "t + ", "2 * t + ", "(t ^ 5) + ", "") if s.level == VARYING else ""
    base = "in" if table.type is UINT else f"((const {table.type} *)in)"
    text = f"{base}[{index}{first}]"
    if s.has("ldg") and table.type.kind != "half" and s.chance(0.3):
        text = f"{tag('ldg')}__ldg(&{text})"
    return Value(text, table.type, table.low, table.high, settled=True)


def bounded(s, low, high, depth=0):
    """An int within that range."""

    def fits(each):
        return each.type.kind == "integer" and low <= each.low and each.high <= high

    way, count = s.rng.random(), high - low + 1
    if way < 0.2 or count == 1:
        return literal(s.one_of(low, high, s.rng.randint(low, high)))
    if way < 0.5 and (found := s.choose(variables(s, fits))):
        value = cast(found, INT)
    elif way < 0.65 and s.level > CONSTANT and (found := s.choose(filter(fits, inputs.TABLES))):
        value = cast(read_input(s, found), INT)
    elif way < 0.75:
        value = Value(f"min(max({s.value(INT, depth)}, {literal(low)}), {high})", INT, low, high)
    else:
        step = f"% {count}u" if count & count - 1 else f"& {count - 1}u"
        text = f"(int)({s.value(UINT, depth)} {step})"
        value = Value(f"({text} + {literal(low)})" if low else f"({text})", INT, low, high)
    return Value(optional(value.text, literal(value.low).text), INT, value.low, value.high)


def index(s, count):
    return bounded(s, 0, count - 1)


def arithmetic_of(a, sign, b):
    """None if it could overflow."""
    type = common(a.type, b.type)
    apply = {"+": operator.add, "-": operator.sub, "*": operator.mul}[sign]
    ends = [apply(x, y) for x in span(a, type) for y in span(b, type)]
    if type.low <= min(ends) and max(ends) <= type.high:
        return Value(f"({a} {sign} {b})", type, min(ends), max(ends))
    return None if type.signed else any_value(f"({a} {sign} {b})", type)


@rule("integer leaf", 3)
def constant(s, _):
    return literal(s.rng.randint(0, 9)) if s.chance(0.3) else edge_literal(s, s.choose(INTEGERS))


@rule("integer leaf", 8)
def variable(s, _):
    return s.choose(variables(s, lambda each: each.type.kind == "integer"))


@rule("integer leaf", 4)
def given(s, _):
    table = s.rng.choice(inputs.TABLES[:2] if s.chance(0.6) else inputs.TABLES[6:])
    return read_input(s, table) if s.level > CONSTANT else None


@rule("integer", 12)
def arithmetic(s, depth):
    a, sign, b = s.integer(depth), s.one_of("+", "-", "*"), s.integer(depth)
    type = common(a.type, b.type)
    narrow = INT if type is LONG else s.one_of(SHORT, SHORT, CHAR)
    if s.chance(0.5) or not (result := arithmetic_of(a, sign, b)):
        if type.signed and s.chance(0.5):
            return arithmetic_of(cast(cast(a, narrow), type), sign, cast(b, narrow))
        return arithmetic_of(cast(a, unsigned(type)), sign, b)
    return result


@rule("integer", 7)
def bitwise(s, depth):
    a, sign, b = s.integer(depth), s.one_of("&", "|", "^"), s.integer(depth)
    type = common(a.type, b.type)
    highs = [high for low, high in (span(a, type), span(b, type)) if low >= 0]
    if sign == "&" and highs:
        return Value(f"({a} & {b})", type, 0, min(highs))
    if len(highs) == 2:
        return Value(f"({a} {sign} {b})", type, 0, 2 ** max(highs).bit_length() - 1)
    return any_value(f"({a} {sign} {b})", type)


@rule("integer", 3)
def unary(s, depth):
    a = s.integer(depth)
    type = promoted(a.type)
    if not type.signed:
        return any_value(f"({s.one_of('-', '~')}{a})", type)
    if a.low == type.low or s.chance(0.3):
        return Value(f"(~(({type}){a}))", type, ~a.high, ~a.low)
    if s.chance(0.5):
        return Value(f"abs({cast(a, type)})", type, 0, max(-a.low, a.high))
    return Value(f"(-{a})", type, -a.high, -a.low)


@rule("integer", 3)
def division(s, depth):
    a, sign = s.integer(depth), s.one_of("/", "%")
    if s.chance(0.6):
        b = edge_literal(s, s.choose(INTEGERS))
    else:
        b = s.integer(0)
    type = common(a.type, b.type)
    low, high = span(b, type)
    may_overflow = type.signed and span(a, type)[0] == type.low and low <= -1 <= high
    if not may_overflow and not low <= 0 <= high:
        return any_value(f"({a} {sign} {b})", type)
    if low == high:
        return None
    b = fixed(b.text)
    return any_value(f"({b} {'>' if may_overflow else '!='} 0 ? {a} {sign} {b} : 1)", type)


def shifted(a, sign, amount, is_known_small):
    type = promoted(a.type)
    if sign == ">>":
        low, high = min(a.low, 0), max(a.high, 0)
        if is_known_small:
            ends = [end >> by for end in (a.low, a.high) for by in (amount.low, amount.high)]
            low, high = min(ends), max(ends)
    elif is_known_small and 0 <= a.low and a.high << amount.high <= type.high:
        low, high = a.low << amount.low, a.high << amount.high
    else:
        low, high = type.low, type.high
    return Value(f"({a} {sign} {host('Amount(')}{amount}{host(')')})", type, low, high)


@rule("integer", 6)
def shift(s, depth):
    a = s.integer(depth)
    return shifted(a, s.one_of("<<", ">>"), bounded(s, 0, promoted(a.type).bits - 1, depth), True)


@rule("integer", 8, "long-shift")
def long_shift(s, depth):
    """The amount comes from the input, so that no compiler can tell that it is too large."""
    if s.level == CONSTANT:
        return None
    table = s.one_of(*[each for each in inputs.TABLES if each.high == 70] * 3, *inputs.TABLES[:2])
    return shifted(s.integer(depth), s.one_of("<<", ">>"), read_input(s, table), False)


@rule("integer", 8, "known-long-shift")
def known_long_shift(s, depth):
    amount = s.one_of(bounded(s, 30, 66), bounded(s, 0, 64), s.integer(depth))
    return shifted(s.integer(depth), s.one_of("<<", ">>"), amount, False)


@rule("integer", 3, "rotation")
def rotation(s, depth):
    type = s.one_of(UINT, UINT, ULONG)
    x, (first, second) = fixed(s.value(type, 0).text), s.one_of(("<<", ">>"), (">>", "<<"))
    if s.chance(0.5):
        by, last = fixed(s.value(UINT, 0).text), type.bits - 1
        return any_value(f"({x} {first} ({by} & {last}) | {x} {second} (-{by} & {last}))", type)
    reaches_width = s.has("long-shift")
    by = fixed(bounded(s, 1 - reaches_width, type.bits - 1 + reaches_width).text)
    amount, mark = host("Amount"), tag("long-shift" * reaches_width)
    text = f"({mark}{x} {first} {amount}({by}) | {x} {second} {amount}({type.bits} - {by}))"
    return any_value(text, type)


@rule("integer", 7, "widening")
def scaled_then_widened(s, depth):
    power = s.one_of(31, 31, 30, s.rng.randint(2, 31))
    value, limit = None, 1 << 31 - power
    if s.level > CONSTANT and s.chance(0.6):
        tables = (each for each in inputs.TABLES[7:] if -limit <= each.low and each.high < limit)
        value = read_input(s, s.choose(tables))
    value = value or bounded(s, -limit, limit - 1, depth)
    first = s.rng.randint(1, power - 1) if power == 31 or s.chance(0.3) else 0
    for factor in filter(None, (first, power - first)):
        value = arithmetic_of(value, "*", literal(1 << factor))
    return cast(value, s.one_of(LONG, LONG, ULONG))


@rule("integer", 7, "widening")
def widened_then_scaled(s, depth):
    narrow = s.one_of(SHORT, USHORT, INT, INT, UINT, UINT)
    wide = s.one_of(LONG, ULONG) if narrow.size == 4 else s.one_of(INT, UINT)
    a = cast(s.value(narrow, depth), wide)
    power = s.one_of(narrow.bits - 1, narrow.bits - 1, narrow.bits, s.rng.randrange(narrow.bits))
    if s.chance(0.3):
        return shifted(a, "<<", literal(power), True)
    factor = literal(s.one_of(1, 1, -1 if wide.signed else 1) << power, wide)
    product = arithmetic_of(a, "*", s.one_of(factor, cast(s.value(narrow, depth), wide)))
    if product and s.chance(0.3):
        return shifted(product, ">>", literal(narrow.bits), True)
    return product


@rule("integer", 3, "int128")
def widest(s, depth):
    wide, type = s.one_of(("unsigned __int128", ULONG), ("__int128", LONG))
    product = f"({wide}){s.value(type, depth)} * {s.value(type, depth)}"
    return any_value(f"(({type})({product} >> {bounded(s, 0, 127)}))", type)


@rule("integer", 5)
def converted(s, depth):
    return cast(s.integer(depth), s.rng.choice(INTEGERS))


@rule("integer", 4)
def chosen(s, depth):
    a, b = s.integer(depth), s.integer(depth)
    type = common(a.type, b.type)
    a, b = cast(a, type), cast(b, type)
    if s.chance(0.6):
        text = f"({s.condition(depth)} ? {a} : {b})"
    else:
        text = f"{s.one_of('min', 'max')}({a}, {b})"
    return Value(text, type, min(a.low, b.low), max(a.high, b.high))


@rule("integer", 2)
def truth(s, depth):
    return cast(s.condition(depth + 1), INT)


INTRINSICS = {
    "__popc": (INT, UINT),
    "__popcll": (INT, ULONG),
    "__clz": (INT, INT),
    "__clzll": (INT, LONG),
    "__ffs": (INT, INT),
    "__brev": (UINT, UINT),
    "__mulhi": (INT, INT, INT),
    "__umulhi": (UINT, UINT, UINT),
    "__umul64hi": (ULONG, ULONG, ULONG),
    "__umul24": (UINT, UINT, UINT),
    "__usad": (UINT, UINT, UINT, UINT),
    "__byte_perm": (UINT, UINT, UINT, USHORT),
    "__funnelshift_l": (UINT, UINT, UINT, UINT),
    "__funnelshift_r": (UINT, UINT, UINT, UINT),
}


@rule("integer", 5, "intrinsic")
def intrinsic(s, depth):
    name = s.rng.choice(list(INTRINSICS))
    result, *parameters = INTRINSICS[name]
    arguments = ", ".join(s.value(type, depth).text for type in parameters)
    return any_value(f"{name}({arguments}{' & 0x7777' * (name == '__byte_perm')})", result)


@rule("integer", 3, "simd")
def simd(s, depth):
    name = s.one_of("__vadd2", "__vsub2", "__vmaxs2", "__vminu2")
    return any_value(f"{name}({s.value(UINT, depth)}, {s.value(UINT, depth)})", UINT)


@rule("condition leaf", 6)
@rule("condition", 6)
def compared(s, depth):
    return any_value(f"({s.integer(depth)} {s.one_of(*COMPARISONS)} {s.integer(depth)})", BOOL)


@rule("condition leaf", 5)
@rule("condition", 2)
def bit_is_set(s, depth):
    return any_value(f"(({s.integer(depth)} & {1 << s.rng.randrange(5)}) != 0)", BOOL)


@rule("condition leaf", 3)
def some_threads(s, _):
    test = s.one_of(f"t < {s.rng.randint(1, 63)}", "t % 3 == 1", "t % 2 == 0", "t >= 32")
    return any_value(f"({test})", BOOL) if s.level == VARYING else None


@rule("condition", 4)
def combined(s, depth):
    sign = s.one_of("&&", "||", "&&", "||", "!=")
    return any_value(
        f"({s.one_of('', '', '!')}{s.condition(depth)} {sign} {s.condition(depth)})", BOOL
    )
