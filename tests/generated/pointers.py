"""Rules that make a pointer from others. Each gives statements and the region that results."""

from dataclasses import replace

from datatypes import BOOL, INT, UINT, ULONG, VECTORS
from integers import index
from marks import optional, tag
from memory import element, local_object, moved, new_array, record, use, writable
from scope import THREADS, any_value, rule


def declared(s, region, text, before=""):
    name = s.name("p")
    return f"{before}{region.const}{region.type} *{name} = {text};", region.called(name)


def viewed(s, region, type):
    """The region as elements of that type, or None where it cannot be read as such."""
    if region.type is type:
        return region
    align = max(region.align, region.hoped_align if s.has("wider-view") else 1)
    if not (s.has("pun") and type.dense and region.type.dense):
        return None
    if type.align > align or type.size > region.size:
        return None
    marks = tag("pun") + tag("wider-view" * (type.align > region.align))
    text = f"({marks}({region.const}{type} *){region.pointer})"
    return region.called(
        text, type=type, count=region.size // type.size, align=max(region.align, type.align)
    )


def merged(regions):
    """What holds for a pointer that is any of these."""
    return replace(
        regions[0],
        count=min(each.count for each in regions),
        align=min(each.align for each in regions),
        hoped_align=min(each.hoped_align for each in regions),
        spaces=frozenset().union(*(each.spaces for each in regions)),
        roots=frozenset().union(*(each.roots for each in regions)),
        writable=all(each.writable for each in regions),
    )


def alike(s, region, count):
    """That many regions of its type, itself among them, and where possible of other objects."""
    mixes = s.has("mixed-spaces")
    pool = writable(s) if region.writable and s.chance(0.7) else s.regions
    views = (viewed(s, each, region.type) for each in pool if each.roots != region.roots)
    others = [each for each in views if each and (mixes or each.spaces == region.spaces)]
    found = [region] + [s.choose(others) or advanced(s, region) for _ in range(count - 1)]
    s.rng.shuffle(found)
    return found


def advanced(s, region):
    if not (by := s.rng.randrange(region.count)):
        return region
    facts = moved(region, by * region.type.size)
    return region.called(f"({region.pointer} + {by})", count=region.count - by, **facts)


def space_tags(region):
    return tag("mixed-spaces" * (len(region.spaces) > 1))


@rule("pointer", 3)
def further_on(s, region):
    if region.count == 1:
        return None
    by = index(s, s.rng.randint(2, region.count))
    distance = region.type.size * (by.low if by.low == by.high else 1)
    rest = replace(region, count=region.count - by.high, **moved(region, distance))
    return declared(s, rest, f"{region.pointer} + {by}")


@rule("pointer", 1)
def same(s, region):
    return declared(s, region, region.pointer)


@rule("pointer", 4)
def to_member(s, region):
    if not (member := s.choose(each for each in region.type.members if not each.width)):
        return None
    if region.type.kind == "vector" and s.program.portable:
        return None
    facts = {"count": member.count or 1, "align": member.type.align, "hoped_align": 0}
    text = f"{'&' * (not member.count)}{region.at(index(s, region.count))}.{member.name}"
    return declared(s, replace(region, type=member.type, **facts), text)


@rule("pointer", 10, "pun")
def as_other_type(s, region):
    # The wider of two is drawn, since kernels cast to move more bytes at once.
    type = max(s.any_type(), s.any_type(), key=lambda type: type.align)
    view = viewed(s, region, type)
    return declared(s, view, view.pointer) if view and view is not region else None


@rule("pointer", 5)
def selected(s, region):
    a, b = alike(s, region, 2)
    both = merged([a, b])
    if s.chance(0.5):
        return declared(s, both, f"{space_tags(both)}{s.condition(1)} ? {a.pointer} : {b.pointer}")
    text, both = declared(s, both, a.pointer)
    change = f"if ({s.condition(1)}) {both.base} = {b.pointer};"
    return f"{space_tags(both)}{text}\n{optional(change)}", both


@rule("pointer", 2)
def swapped_in_loop(s, region):
    pair = alike(s, region, 2)
    (first, a), (second, b) = (declared(s, merged(pair), each.pointer) for each in pair)
    counter, spare = s.name("i"), s.name("p")
    body = use(s.inner(repeated=True), a)
    swap = f"{a.const}{a.type} *{spare} = {a.base}; {a.base} = {b.base}; {b.base} = {spare};"
    loop = f"for (int {counter} = {index(s, 4)}; {counter} > 0; {counter}--) {{\n{body}\n{swap}\n}}"
    return f"{space_tags(a)}{first}\n{second}\n{loop}", a


def initialiser_tags(regions):
    return tag("shared-initialiser" * any("shared" in each.spaces for each in regions))


def whole_pools(s, count):
    """Pools of one shape, whose addresses are known before the kernel runs."""
    pool = s.choose(s.pools)
    like = [each for each in s.pools if (each.type, each.count) == (pool.type, pool.count)]
    like = [each for each in like if s.has("mixed-spaces") or each.spaces == pool.spaces]
    return [s.choose(like) for _ in range(count)]


@rule("pointer", 7, "stored-pointer")
def from_table(s, region):
    count, table = s.rng.randint(2, 3), s.name("table")
    by_pool = s.pools and s.chance(0.4)
    choices = whole_pools(s, count) if by_pool else alike(s, region, count)
    both = merged(choices)
    entries = ", ".join(each.pointer for each in choices)
    text = f"{space_tags(both)}{both.const}{both.type} *{table}[{count}]"
    if s.chance(0.6):
        text += f" = {{{initialiser_tags(choices if by_pool else [])}{entries}}};\n"
    else:
        text += (
            ";"
            + "".join(f" {table}[{i}] = {each.pointer};" for i, each in enumerate(choices))
            + "\n"
        )
    chosen = f"{table}[{index(s, count)}]"
    if by_pool:
        both, chosen = replace(both, **moved(both, both.size)), f"{chosen} + t * {both.count}"
    return declared(s, both, chosen, text)


@rule("pointer", 4, "stored-pointer")
def from_struct(s, region):
    a, b = alike(s, region, 2)
    both, view, first, second = merged([a, b]), s.name("View"), s.name("s"), s.name("s")
    pointer = f"{both.const}{both.type} *"
    s.define(view, f"struct {view} {{ int size; {pointer}data; }};")
    text = f"{view} {first} = {{{a.count}, {a.pointer}}}, {second} = {first};\n"
    text += optional(f"if ({s.condition(1)}) {second}.data = {b.pointer};") + "\n"
    if s.chance(0.5):
        return declared(s, both, f"{second}.data", space_tags(both) + text)
    get = s.name("data")
    parameter = s.one_of(f"{view} view", f"const {view} &view")
    s.define(get, f"__device__ __noinline__ {pointer}{get}({parameter}) {{ return view.data; }}")
    return declared(s, both, f"{get}({second})", space_tags(both) + text)


@rule("pointer", 6, "stored-pointer")
def from_shared_or_global_slot(s, region):
    if s.sink or s.program.portable:
        return None
    table, pointer = s.name("table"), f"{region.const}{region.type} *"
    if s.chance(0.5):
        text, slot = f"__shared__ {pointer}{table}[{THREADS}];\n", f"{table}[t"
    else:
        s.define(table, f"__device__ {pointer}{table}[{s.program.blocks * THREADS}];")
        text, slot = "", f"{table}[id"
    # Adding a zero that only the host knows keeps the compiler from forwarding the store.
    return declared(s, region, f"{slot} + zero]", f"{text}{slot}] = {region.pointer};\n")


@rule("pointer", 5, "pointer-as-integer")
def through_integer(s, region):
    name, skipped = s.name("address"), s.rng.randrange(region.count)
    distance = f"{skipped} * sizeof({region.type})"
    rest = replace(
        region, count=region.count - skipped, **moved(region, skipped * region.type.size)
    )
    text = f"unsigned long long {name} = (unsigned long long){region.pointer};\n"
    if s.chance(0.4):
        other = alike(s, region, 2)
        rest = merged([region, *other])
        choice = f"if ({s.condition(0)}) {name} = (unsigned long long){other[0].pointer};\n"
        text, distance = space_tags(rest) + text + choice, 0
    return declared(s, rest, f"({rest.const}{rest.type} *)({name} + {distance})", text)


@rule("pointer", 6, "cvta")
def through_own_space(s, region):
    if len(region.spaces) > 1 or not region.spaces <= {"shared", "global", "local"}:
        return None
    (space,), name = region.spaces, s.name("address")
    type = "unsigned" if space == "shared" and s.chance(0.7) else "size_t"
    by = index(s, region.count)
    rest = replace(region, count=region.count - by.high, **moved(region, region.type.size))
    text = f"{type} {name} = ({type})__cvta_generic_to_{space}({region.pointer});\n"
    address = f"__cvta_{space}_to_generic({name} + (unsigned)sizeof({region.type}) * {by})"
    return declared(s, rest, f"({rest.const}{rest.type} *){address}", text)


@rule("statement", 12)
def new_pointer(s):
    if not s.regions:
        return None
    (text, region), mark = s.apply("pointer", s.choose(s.regions))
    s.regions.append(region)
    return f"{mark}{text}\n{use(s, region)}"


@rule("statement", 1)
def address_of_variable(s):
    found = s.choose(each for each in s.variables if each.mutable and each.type.kind == "integer")
    if not found:
        return None
    text, region = same(s, local_object(found.text, found.type))
    s.regions.append(region)
    return f"{text}\n{use(s, region)}"


@rule("statement", 2, "cvta")
def asked_for_space(s):
    if not (region := s.choose(each for each in s.regions if "cluster" not in each.spaces)):
        return None
    return record(s, any_value(f"(__isShared({region.pointer}) != 0)", BOOL))


@rule("statement", 5, "local-atomic")
def atomic_on_local(s):
    """The GPU has no such instruction, so it is never reached. It must still be assembled."""
    if s.sink:
        return None
    text, region = new_array(s, s.one_of(INT, UINT, ULONG), 4)
    name, value = s.one_of("Add", "Max", "Exch", "CAS"), s.value(region.type, 0)
    more = f", ({region.type})2" * (name == "CAS")
    return (
        f"{text}\nif (zero) atomic{name}(&{element(s, region)}, {value}{more});\n{use(s, region)}"
    )


@rule("statement", 8, "pun")
def moved_in_wide_pieces(s):
    """Fills a local array from other memory, or the other way round, a vector at a time."""
    wide = s.rng.choice([each for each in VECTORS if each.align >= 8] + [ULONG])
    views = (viewed(s, each, wide) for each in s.regions)
    if not (other := s.choose(filter(None, views))):
        return None
    type = s.any_type(lambda type: type.dense and type.size == type.align <= 4)
    count = s.one_of(1, 2) * wide.size // type.size + s.one_of(0, 0, 1)
    text, region = new_array(s, type, count, is_aligned=not s.has("wider-view"))
    own = viewed(s, region, wide)
    to, source = (other, own) if other.writable and s.chance(0.4) else (own, other)
    return f"{text}\n{optional(f'{element(s, to)} = {element(s, source)};')}\n{use(s, region)}"
