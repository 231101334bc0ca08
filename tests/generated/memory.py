"""Rules that declare, read, write and copy memory.

Memory never holds a NaN that arithmetic made, so that its bytes may be read as any dense type.
"""

from dataclasses import replace
from math import gcd

import inputs
from datatypes import BOOL, UINT, ULONG, Member, struct, unsigned
from floats import bits, settled
from integers import index
from marks import fixed, host, optional, tag
from scope import CONSTANT, THREADS, VARYING, Region, Value, any_value, cast, rule

LOCAL = frozenset({"local"})


def record(s, value):
    """A statement that makes a value a part of the kernel's results."""
    value = bits(s, value)
    if s.sink:
        return f"{s.sink} = {s.sink} * 31 + {value};"
    slot = f"out[{new_slot(s)} + id]"
    return f"{slot} = {slot} * 31 + {value};" if s.repeated else f"{slot} = {value};"


def new_slot(s):
    """The index of a row of the output that is zero and has a word for each thread."""
    s.program.slots += 1
    return f"{s.program.slots - 1} * {s.program.blocks * THREADS}"


def descend(s, text, type, is_fixed=False):
    """A scalar within that object: its text, its type, and its width if it is a bit-field."""
    width = 0
    while type.members:
        member = s.rng.choice(type.members)
        text, type, width = f"{text}.{member.name}", member.type, member.width
        if member.count:
            text += f"[{s.rng.randrange(member.count) if is_fixed else index(s, member.count)}]"
    return text, type, width


def load(text, type, width):
    text = f"{tag('bit-field')}(({type}){text})" if width else text
    return any_value(text, type, settled=True)


def element(s, region):
    return region.at(index(s, region.count))


def store(s, text, type, depth):
    return f"{text} = {initial(s, type, depth)};"


def initial(s, type, depth, in_braces=False):
    """An expression for a whole object."""
    if not type.members:
        return settled(s, s.value(type, depth)).text
    parts = []
    for member in type.members:
        each = [initial(s, member.type, 0, True) for _ in range(member.count or 1)]
        parts.append(f"{{{', '.join(each)}}}" if member.count else each[0])
    if type.kind == "vector":
        return f"make_{type}({', '.join(parts)})"
    return f"{'' if in_braces else type}{{{', '.join(parts)}}}"


def fill(s, region):
    """A statement that gives each of a region's elements its first value."""
    if region.type.dense and s.chance(0.6 if region.type.members else 0.2):
        first = 4 * s.rng.randrange(inputs.EDGE_BYTES // 16 - 100)
        return f"memcpy({region.pointer}, in + {first} + t, {region.size});"
    if region.count == 1:
        return store(s, region.at(0), region.type, 1)
    counter, inner = s.name("i"), s.inner()
    inner.variables.append(Value(counter, UINT, 0, region.count - 1, level=CONSTANT))
    body = store(inner, region.at(counter), region.type, 1)
    return f"for (unsigned {counter} = 0; {counter} < {region.count}; {counter}++) {body}"


def array_alignment(s, type, is_aligned=False):
    """What to write before an array's type, and the facts of its region."""
    if is_aligned or s.chance(0.3):
        return "__align__(16) ", {"align": 16, "hoped_align": 16}
    return host("__align__(16) "), {"align": type.align, "hoped_align": 16}


def moved(region, distance):
    """The alignment of a pointer that is some multiple of that many bytes further on."""
    return {
        "align": gcd(region.align, distance),
        "hoped_align": gcd(region.hoped_align or 1, distance),
    }


def slice_of(pool, thread):
    offset = thread if pool.count == 1 else f"{thread} * {pool.count}"
    return replace(pool, offset=offset, **moved(pool, pool.size))


def new_struct(s):
    name, members = s.name("Struct"), []
    for letter in "abcd"[: s.rng.randint(2, 4)]:
        type = s.any_type(lambda type: type.kind != "pair" and type.size <= 12)
        if members and s.chance(0.3):
            type = members[-1].type
        if type.kind == "integer" and type is not BOOL and s.has("bit-field") and s.chance(0.8):
            members.append(Member(letter, type, width=s.rng.randint(1, type.bits - 1)))
        elif not type.members and s.chance(0.3):
            members.append(Member(letter, type, count=s.rng.randint(2, 4)))
        else:
            members.append(Member(letter, type))
    align = s.one_of(1, 1, 1, 16)
    s.define(name, f"struct {'__align__(16) ' * (align > 1)}{name} {{ {fields(members)} }};")
    s.program.structs.append(struct(name, members, align))


def fields(members):
    return " ".join(
        f"{each.type} {each.name}{f'[{each.count}]' * bool(each.count)}{f' : {each.width}' * bool(each.width)};"
        for each in members
    )


def local_object(name, type, **facts):
    return Region(name, type, 1, LOCAL, frozenset({name}), type.align, is_object=True, **facts)


def writable(s):
    return [region for region in s.regions if region.writable]


def loaded(s, fits):
    if s.level < VARYING or not s.regions or s.chance(0.25):
        return None
    for _ in range(3):
        region = s.choose(s.regions)
        # The indices come last, since writing one may load from memory in turn.
        if fits(descend(s, "", region.type, True)[1]):
            text, type, width = descend(s, element(s, region), region.type)
            return load(text, type, width) if fits(type) else None
    return None


@rule("integer leaf", 9)
def loaded_integer(s, _):
    return loaded(s, lambda type: type.kind == "integer")


@rule("float leaf", 14)
@rule("half leaf", 14)
@rule("pair leaf", 14)
def loaded_float(s, _, wanted):
    return loaded(s, lambda type: type is wanted)


@rule("condition leaf", 10, "bool-bytes")
@rule("condition", 6, "bool-bytes")
def byte_as_bool(s, _):
    if s.level < VARYING:
        return None
    region = s.choose(each for each in s.regions if each.type.dense)
    if region and s.chance(0.5):
        flag = f"((const bool *){region.pointer})[{index(s, region.size)}]"
    else:
        flag = f"((const bool *)in)[t + {inputs.TABLES[6].first + s.rng.randrange(128)}]"
    # Only a condition may look at such a bool, so this gives one that is 0 or 1.
    return any_value(f"(({host('is_set')}({flag}) ? 3 : 5) == 3)", BOOL)


def new_array(s, type, count, is_aligned=False):
    """Declares a local array and gives it values."""
    name, (prefix, facts) = s.name("a"), array_alignment(s, type, is_aligned)
    region = Region(name, type, count, LOCAL, frozenset({name}), **facts)
    text = f"{prefix}{type} {name}[{count}]"
    if not type.members and type.kind != "pair" and s.chance(0.4):
        given = count if type.kind == "half" else s.one_of(0, 1, min(count, 4))
        source = s.only(CONSTANT) if s.chance(0.4) else s
        text += f" = {{{', '.join(initial(source, type, 0) for _ in range(given))}}};"
    else:
        text += f";\n{fill(s, region)}"
    s.regions.append(region)
    return tag("local-array") + text, region


@rule("statement", 6)
def local_array(s):
    type = s.any_type(lambda type: type.size <= 32)
    count = s.one_of(*(n for n in (2, 3, 4, 4, 5, 8, 8, 16) if n * type.size <= 64))
    text, region = new_array(s, type, count)
    return f"{text}\n{use(s, region)}"


def use(s, region):
    """Statements that put a new region to work."""
    lines = []
    if region.writable and s.chance(0.6):
        text, type, _ = descend(s, element(s, region), region.type)
        lines.append(store(s, text, type, 1))
    lines.append(record(s, load(*descend(s, element(s, region), region.type))))
    return "\n".join(map(optional, lines))


@rule("statement", 4)
def local_aggregate(s):
    if not (type := s.one_of(s.choose(s.program.structs), s.any_type())) or not type.members:
        return None
    name, source = s.name("s"), s.choose(each for each in s.regions if each.type is type)
    text = element(s, source) if source and s.chance(0.7) else initial(s, type, 0, True)
    s.regions.append(local_object(name, type))
    return f"{tag(type.kind)}{type} {name} = {text};\n{use(s, s.regions[-1])}"


@rule("statement", 9)
def stored(s):
    if not (region := s.choose(writable(s))):
        return None
    text, type, width = descend(s, element(s, region), region.type)
    if type in (UINT, ULONG) and not width and s.chance(0.4):
        return f"{text} {s.one_of('+=', '^=', '-=', '|=')} {s.value(type, 2)};"
    return tag("bit-field" * bool(width)) + store(s, text, type, 2)


@rule("statement", 6, "copy")
def copied(s):
    if not (target := s.choose(writable(s))):
        return None
    source = s.choose(each for each in s.regions if each.type is target.type)
    to, origin = element(s, target), element(s, source)
    # Two views of one object may overlap in part, which an assignment does not allow.
    if (source is target or not source.roots & target.roots) and s.chance(0.7):
        return f"{to} = {origin};"
    name = s.name("s")
    if source is target:
        to, origin = fixed(to), fixed(origin)
        first, second = s.name("p"), s.name("p")
        pointers = f"{target.type} *{first} = &{to}, *{second} = &{origin};"
        return f"{{ {pointers} {target.type} {name} = *{first}; *{first} = *{second}; *{second} = {name}; }}"
    return f"{{ {target.type} {name} = {origin}; {to} = {name}; }}"


@rule("statement", 5, "memcpy")
def copied_bytes(s):
    if not (target := s.choose(each for each in writable(s) if each.type.dense)):
        return None
    source = s.choose(
        each for each in s.regions if each.type.dense and not each.roots & target.roots
    )
    most = min(target.size, source.size if source else 64, 64)
    size = s.one_of(most, s.rng.randint(1, most))
    length = index(s, size + 1) if s.chance(0.25) else size
    to = f"(char *){target.pointer} + {index(s, target.size - size + 1)}"
    if not source or s.chance(0.25):
        return f"memset({to}, {s.one_of(0, 0, 255, index(s, 256))}, {length});"
    return f"memcpy({to}, (const char *){source.pointer} + {index(s, source.size - size + 1)}, {length});"


@rule("statement", 4, "union")
def through_union(s):
    def fits(type):
        return type.dense and type.kind != "pair" and type.size <= 16 and 16 % type.size == 0

    first, second, name = s.any_type(fits), s.any_type(fits), s.name("u")
    size = max(first.size, second.size) * s.one_of(1, 1, 2)
    if size // first.size > 8:
        return None
    views = [
        Region(f"{name}.{letter}", type, size // type.size, LOCAL, frozenset({name}), type.align)
        for letter, type in (("a", first), ("b", second))
    ]
    members = " ".join(f"{view.type} {view.base[-1]}[{view.count}];" for view in views)
    union = s.name("Union")
    s.define(union, f"union {union} {{ {members} }};")
    text = f"{union} {name};\n{fill(s, views[0])}"
    s.regions += views
    return f"{text}\n{use(s, views[1])}"


@rule("statement", 3, "volatile")
def accessed_as_volatile(s):
    region = s.choose(each for each in writable(s) if each.type.kind in ("integer", "float"))
    if not region:
        return None
    first, second = (
        f"((volatile {region.type} *){region.pointer})[{index(s, region.count)}]" for _ in range(2)
    )
    return f"{store(s, first, region.type, 1)}\n{record(s, load(second, region.type, 0))}"


@rule("statement", 8, "alloca")
def on_the_stack(s):
    if s.repeated or s.nesting:
        return None
    name, type = s.name("a"), s.any_type(lambda type: not type.members)
    region = Region(name, type, 4, LOCAL, frozenset({name}), type.align)
    size = f"{region.size} + {type.size} * {fixed(index(s, 4).text)}"
    text = f"{type} *{name} = ({type} *)__builtin_alloca({size});\n{fill(s, region)}"
    s.regions.append(region)
    return f"{text}\n{use(s, region)}"


def digest(s, region):
    """A statement that records something of each element."""
    counter, total = s.name("i"), s.name("h")
    value = bits(s, load(*descend(s, region.at(counter), region.type, True)))
    value = cast(value, unsigned(value.type))
    loop = f"for (int {counter} = 0; {counter} < {region.count}; {counter}++)"
    done = record(s, any_value(total, ULONG))
    return f"{{ unsigned long long {total} = 0; {loop} {total} = {total} * 33 + {value}; {done} }}"
