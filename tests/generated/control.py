"""Rules for variables, branches and loops."""

from dataclasses import replace

from datatypes import DOUBLE, FLOAT, INT, INTEGERS, UINT, ULONG
from floats import float_literal, result
from integers import bounded, edge_literal
from marks import optional, tag
from memory import record
from scope import CONSTANT, UNIFORM, VARYING, Value, any_value, rule


def value_type(s):
    return s.one_of(*[s.scalar_type()] * 4, *s.pairs())


@rule("statement", 14)
def recorded(s):
    if s.chance(0.4):
        return record(s, s.integer(s.one_of(2, 2, 3)))
    return record(s, result(s, value_type(s), s.one_of(1, 2, 2, 3)))


@rule("statement", 8)
def new_variable(s):
    name, type = s.name("v"), value_type(s)
    if s.chance(0.6):
        text = f"{type} {name} = {s.value(type, 2)};"
        s.variables.append(any_value(name, type, mutable=True))
    else:
        level = s.one_of(CONSTANT, UNIFORM, VARYING, VARYING)
        value = s.only(level).value(type, 2)
        text = f"const {type} {name} = {value};"
        s.variables.append(replace(value, text=name, level=level))
    return f"{text}\n{optional(record(s, s.variables[-1]))}" if s.chance(0.5) else text


@rule("statement", 1)
def new_constant(s):
    value = float_literal(s, FLOAT) if s.chance(0.4) else edge_literal(s, s.choose(INTEGERS))
    s.variables.append(replace(value, text=s.name("c"), level=CONSTANT))
    return f"constexpr {value.type} {s.variables[-1]} = {value};"


@rule("statement", 8, "folding")
def folded(s):
    """A compiler may work this out with the host's own arithmetic."""
    type, constant = s.one_of(FLOAT, DOUBLE), s.only(CONSTANT)
    root = Value(f"sqrt(fabs({constant.value(DOUBLE, 1)}))", DOUBLE)
    return record(s, s.one_of(root, constant.value(type, 3), constant.integer(3)))


@rule("statement", 7)
def assigned(s):
    if not (target := s.choose(each for each in s.variables if each.mutable)):
        return None
    sign = s.one_of("=", "+=", "^=", "*=") if target.type in (UINT, ULONG) else "="
    return f"{target} {sign} {s.value(target.type, 2)};"


def apart(s, **changes):
    """A scope that only some threads enter."""
    return s.inner(converged=False, **changes)


@rule("statement", 6)
def branch(s):
    if not s.can_nest():
        return None
    together = s.converged and s.chance(0.3)
    test = (s.only(UNIFORM) if together else s).condition(2)
    first, second = (s.inner() if together else apart(s) for _ in range(2))
    text = f"if ({test}) {{\n{first.statements(3)}}}"
    return text + optional(f" else {{\n{second.statements(2)}}}") if s.chance(0.4) else text


@rule("statement", 3, "switch")
def switch(s):
    if not s.can_nest():
        return None
    low, count = s.one_of(0, 0, -2, 100), s.one_of(3, 5, 8)
    text = f"switch ({bounded(s, low, low + count - 1, 1)}) {{\n"
    labels = [f"case {each}:" for each in s.rng.sample(range(low, low + count), min(count - 1, 5))]
    labels.insert(s.rng.randint(0, len(labels)), "default:")
    target = s.choose(each for each in s.variables if each.mutable)
    is_table = target and s.chance(0.4)
    for label in labels:
        if is_table:
            body = f"{target} = {s.only(CONSTANT).value(target.type, 0)};\n"
        else:
            body = apart(s, nesting=3).statements(1) if s.chance(0.6) else ""
        text += optional(f"{label} {{\n{body}}}{' break;' * s.chance(0.75)}") + "\n"
    return text + "}"


@rule("statement", 6)
def loop(s):
    if not s.can_nest():
        return None
    name, most = s.name("i"), s.one_of(2, 3, 4) if s.repeated else s.one_of(2, 3, 4, 4, 6)
    level = s.one_of(CONSTANT, UNIFORM, VARYING)
    end = most if level == CONSTANT else bounded(s.only(level), 0, most)
    together = s.converged and level < VARYING and s.chance(0.6)
    returns = tuple(each for each in s.exits if each.startswith("return"))
    exits = () if together else (*returns, "break;", "continue;")
    inner = s.inner(converged=together, repeated=True, exits=exits)
    step, type = s.one_of(1, 1, 1, 8, 16), s.one_of(INT, INT, UINT, s.choose(INTEGERS))
    inner.variables += [Value(name, type, 0, most * step, level=level)] * 3
    limit = s.name("n")
    before = f"const {type} {limit} = {end}{f' * {step}' * (step > 1)};\n"
    head = s.one_of(
        *[f"for ({type} {name} = 0; {name} < {limit}; {name} += {step})"] * 3,
        f"for ({type} {name} = {limit}; {name} != 0; {name} -= {step})",
    )
    if s.has("unroll"):
        hints = ["unroll"] * 3 * (level == CONSTANT) + ["unroll 1", "unroll 2"]
        before += optional(f"{tag('unroll')}#pragma {s.one_of(*hints)}") + "\n"
    elif step == 1 and s.chance(0.3):
        start, body = f"{before}{type} {name} = 0;\n", inner.statements(3)
        if s.chance(0.5):
            return f"{start}while ({name}++ < {limit}) {{\n{body}}}"
        return f"{start}do {{\n{body}}} while (++{name} < {limit});"
    return f"{before}{head} {{\n{inner.statements(3)}}}"


@rule("statement", 8)
def left_early(s):
    return f"if ({s.condition(1)}) {s.one_of(*s.exits)}" if s.exits else None


@rule("statement", 3, "goto")
def jump(s):
    if not s.can_nest():
        return None
    label, name, way = s.name("label"), s.name("i"), s.rng.randrange(3)
    if way == 0:
        inner = apart(s, exits=(*s.exits, f"goto {label};"))
        return (
            f"{{\nif ({s.condition(1)}) goto {label};\n{{\n{inner.statements(3)}}}\n{label}:;\n}}"
        )
    first, second = (apart(s, repeated=True, exits=()) for _ in range(2))
    if way == 1:
        again = f"if (++{name} < {bounded(s, 0, 3)}) goto {label};"
        return f"{{\nint {name} = 0;\n{label}: {{\n{first.statements(2)}}}\n{again}\n}}"
    # A jump into a loop gives it two entries.
    body = f"{{\n{first.statements(1)}}}\n{label}: {{\n{second.statements(1)}}}\n"
    start = f"int {name} = 0;\nif ({s.condition(1)}) goto {label};"
    return f"{{\n{start}\nfor (; {name} < {bounded(s, 0, 3)}; {name}++) {{\n{body}}}\n}}"


@rule("statement", 3, "destructor")
def guarded(s):
    if not s.can_nest():
        return None
    name, target = s.name("Guard"), any_value(s.name("v"), UINT, mutable=True)
    start = f"unsigned {target} = {s.value(UINT, 0)};"
    s.variables.append(target)
    ending = f"__device__ ~{name}() {{ *count = *count * 3 + step; }}"
    s.define(name, f"struct {name} {{\n{target.type} *count;\nint step;\n{ending}\n}};")
    guard = f"{name} {s.name('guard')} = {{&{target}, {s.value(INT, 1)}}};"
    return f"{start}\n{{\n{guard}\n{s.inner().statements(3)}}}\n{record(s, target)}"
