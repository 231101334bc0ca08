"""Rules by which threads work together: barriers, warp functions, atomics and clusters.

A thread owns one slice of each pool. Between two barriers the slices may change hands, or all be
read by everyone. Meanwhile the pool's other pointers are out of scope, so nothing can race.
"""

from dataclasses import replace

from datatypes import DOUBLE, FLOAT, INT, LONG, UINT, ULONG
from floats import from_float
from integers import bounded, index
from marks import fixed, optional, tag
from memory import descend, load, new_slot, record, slice_of, store, use, writable
from scope import THREADS, UNIFORM, any_value, rule

ALL = "0xffffffffu"


def apart_from(s, pool):
    return s.inner(
        regions=[each for each in s.regions if not each.roots & pool.roots],
        pools=[each for each in s.pools if not each.roots & pool.roots],
    )


def partner(s, group):
    """A permutation of the threads within each group of that size."""
    step = s.rng.randrange(1, group)
    turned = f"((t + {step}) % {THREADS})" if group == THREADS else f"(t & 32 | (t + {step}) & 31)"
    return s.one_of(f"(t ^ {step})", "(t ^ 1)", f"(t ^ {group - 1})", turned)


def barrier(s):
    """Its text, and how many threads it holds."""
    if s.has("syncwarp") and s.chance(0.6):
        return f"{tag('syncwarp')}__syncwarp();", 32
    return f"{tag('barrier')}__syncthreads();", THREADS


def handed_over(s, pool, theirs, wait, before=""):
    """A thread writes to its slice, lends it out while it works on another, and reads it again."""
    inner, own = apart_from(s, pool), slice_of(pool, "t")
    inner.regions.append(theirs)
    path, type, width = descend(s, "", pool.type, True)
    at = s.rng.randrange(pool.count)
    mine, other = own.at(at) + path, theirs.at(at) + path
    steps = [
        optional(s.one_of(store(s, mine, type, 1), record(s, load(mine, type, width)))),
        wait + before,
        optional(record(inner, load(other, type, width))) * s.chance(0.6),
        optional(store(inner, other, type, 1)) * s.chance(0.8),
        inner.statements(2) if s.can_nest() and s.chance(0.6) else "",
        wait,
        optional(record(s, load(mine, type, width))),
    ]
    return "{\n" + "\n".join(steps) + "\n}"


@rule("exchange", 3)
def swap_slices(s):
    pool, (wait, group) = s.choose(s.pools), barrier(s)
    return handed_over(s, pool, slice_of(pool, partner(s, group)), wait)


@rule("exchange", 1)
def read_all_slices(s):
    pool, (wait, group) = s.choose(s.pools), barrier(s)
    inner = apart_from(s, pool)
    whole = pool if group == THREADS else slice_of(pool, "(t & 32)")
    whole = replace(whole, count=pool.count * group, writable=False)
    # The cast keeps the pointer's type in step with the region, which is now read-only.
    inner.regions.append(whole.called(f"((const {pool.type} *){whole.pointer})"))
    body = use(inner, inner.regions[-1]) + "\n" + (inner.statements(2) if s.can_nest() else "")
    return f"{wait}\n{{\n{body}}}\n{wait}"


@rule("exchange", 0.5)
def tree_reduction(s):
    pool, step = s.choose(s.pools), s.name("i")
    if pool.type.kind != "integer":
        return None
    own, other = (slice_of(pool, thread).at(0) for thread in ("t", f"(t + {step})"))
    loop = f"for (unsigned {step} = 32; {step} > 0; {step} /= 2)"
    body = f"if (t < {step}) {own} = ({pool.type})(3ull * {own} + {other});\n__syncthreads();"
    total = record(s, load(pool.at(0), pool.type, 0))
    return f"{tag('barrier')}__syncthreads();\n{loop} {{\n{body}\n}}\n{total}\n__syncthreads();"


@rule("statement", 9)
def exchange(s):
    return "".join(s.apply("exchange")) if s.converged and s.pools else None


@rule("statement", 2, "stored-pointer")
def double_buffered(s):
    if s.sink or not s.converged:
        return None
    type = s.any_type(lambda type: not type.members)
    first, second, table, side, step = map(s.name, ("shared", "shared", "table", "v", "i"))
    inner = s.inner(repeated=True)
    inner.variables += [load(f"{table}[{side}][{partner(s, THREADS)}]", type, 0)] * 4
    lines = [
        f"__shared__ {type} {first}[{THREADS}], {second}[{THREADS}];",
        f"{type} *{table}[2] = {{{tag('shared-initialiser')}{first}, {second}}};",
        f"int {side} = {bounded(s.only(UNIFORM), 0, 1)};",
        store(s, f"{table}[{side}][t]", type, 1),
        f"{tag('barrier')}__syncthreads();",
        f"for (int {step} = 0; {step} < {bounded(s.only(UNIFORM), 1, 4)}; {step}++) {{",
        store(inner, f"{table}[{side} ^ 1][t]", type, 1),
        f"{side} ^= 1;\n__syncthreads();\n}}",
        record(s, load(f"{table}[{side}][t ^ 33]", type, 0)),
        "__syncthreads();",
    ]
    return "\n".join(lines)


@rule("statement", 25, "cluster")
def across_the_cluster(s):
    pool = s.choose(each for each in s.pools if each.spaces == {"shared"})
    if not pool or not s.converged or s.sink:
        return None
    name, type = s.name("p"), pool.type
    wait = "__cluster_barrier_arrive(); __cluster_barrier_wait();"
    if s.chance(0.2):
        relaxed = "__threadfence(); __cluster_barrier_arrive_relaxed(); __cluster_barrier_wait();"
        wait = f"{tag('relaxed-barrier')}{relaxed} __threadfence();"
    rank = "__clusterRelativeBlockRank() ^ 1"
    before = f"\n{type} *{name} = ({type} *)__cluster_map_shared_rank({pool.pointer}, {rank});"
    if s.chance(0.5):
        table = s.name("table")
        before += f"\n__shared__ {type} *{table}[{THREADS}];\n"
        before += optional(
            f"{tag('stored-pointer')}{table}[t] = {name}; {name} = {table}[t + zero];"
        )
    theirs = pool.called(name, spaces=frozenset({"cluster"}))
    return handed_over(s, pool, slice_of(theirs, s.one_of("t", partner(s, THREADS))), wait, before)


def kept(s, text, type):
    """The call comes in a statement of its own, since C++ leaves the order of operands open."""
    s.variables.append(any_value(s.name("v"), type))
    return f"const {type} {s.variables[-1]} = {text};\n{optional(record(s, s.variables[-1]))}"


@rule("statement", 7, "shuffle")
def shuffled(s):
    if not s.converged:
        return None
    others = [] if s.program.portable else s.halves() + s.pairs()
    type, width = s.one_of(INT, UINT, FLOAT, LONG, ULONG, DOUBLE, *others), s.one_of(32, 32, 16, 4)
    way = s.one_of("", "_up", "_down", "_xor")
    lane = bounded(s.only(UNIFORM) if way else s, 0, width - 1)
    return kept(s, f"__shfl{way}_sync({ALL}, {s.value(type, 1)}, {lane}, {width})", type)


@rule("statement", 4, "vote")
def voted(s):
    if not s.converged:
        return None
    test = s.condition(1)
    calls = [f"__ballot_sync({ALL}, {test})", f"__syncthreads_count({test})"]
    calls += [f"__{name}_sync({ALL}, {test}) != 0" for name in ("any", "all")]
    calls += [f"__syncthreads_{s.one_of('or', 'and')}({test}) != 0"]
    if not s.program.portable:
        calls.append(f"__match_any_sync({ALL}, {bounded(s, 0, 5)})")
        calls.append(
            f"{tag('sm_80')}__reduce_{s.one_of('add', 'max', 'xor')}_sync({ALL}, {s.value(UINT, 1)})"
        )
    return kept(s, s.rng.choice(calls), UINT)


@rule("statement", 3, "partial-warp")
def among_some_lanes(s):
    if not s.converged:
        return None
    test, mask, inner = s.name("v"), s.name("mask"), s.inner(converged=False)
    call = s.one_of(
        f"__shfl_sync({mask}, {s.value(UINT, 1)}, __ffs({mask}) - 1)",
        f"__ballot_sync({mask}, {s.condition(1)})",
        f"__match_any_sync({mask}, {bounded(s, 0, 3)})",
    )
    start = f"const bool {test} = {s.condition(1)};\nconst unsigned {mask} = __ballot_sync({ALL}, {test});"
    return f"{start}\nif ({test}) {{\n{kept(inner, call, UINT)}\n}}"


def commuting_atomic(s):
    """A type, and a call whose outcome does not depend on the order of the threads."""
    halves = [] if s.program.portable else s.halves()
    type = s.one_of(INT, UINT, UINT, ULONG, FLOAT, DOUBLE, *halves)
    if type.kind == "half":
        one_or_zero = from_float(type, f"(float){bounded(s, 0, 1)}")
        return type, lambda cell: f"atomicAdd({cell}, {one_or_zero});"
    if type.kind == "float":
        return type, lambda cell: f"atomicAdd({cell}, ({type}){bounded(s, -9, 9)});"
    if type is UINT and s.chance(0.2):
        return (
            type,
            lambda cell: f"{s.one_of('atomicInc', 'atomicDec')}({cell}, {s.rng.randint(1, 40)}u);",
        )
    name = s.one_of("Add", "Add", "Min", "Max", "Or", "Xor", "Sub" if type.size == 4 else "Add")
    return type, lambda cell: f"atomic{name}({cell}, {s.value(type, 1)});"


def sometimes(s, statement):
    return f"if ({s.condition(1)}) {statement}" if s.chance(0.4) else statement


@rule("statement", 3, "atomic")
def global_atomics(s):
    if s.sink:
        return None
    type, call = commuting_atomic(s)
    return sometimes(s, call(f"({type} *)(out + {new_slot(s)}) + {index(s, 8)}"))


@rule("statement", 3, "atomic")
def shared_atomics(s):
    if s.sink or not s.converged:
        return None
    (type, call), name = commuting_atomic(s), s.name("bins")
    zero = from_float(type, "0.0f") if type.kind == "half" else "0"
    steps = [
        f"__shared__ {type} {name}[8];\nif (t < 8) {name}[t] = {zero};",
        sometimes(s, call(f"&{name}[{index(s, 8)}]")),
        record(s, load(f"{name}[t % 8]", type, 0)),
    ]
    return "\n".join(f"{step}\n__syncthreads();" for step in steps)


@rule("statement", 4, "atomic")
def atomic_on_own_memory(s):
    """No other thread touches it, so any operation will do, and its result is known."""
    spaces = {"shared", "global", "cluster"}
    region = s.choose(
        each for each in writable(s) if each.spaces <= spaces and each.type in (INT, UINT, ULONG)
    )
    if not region:
        return None
    name, place = (
        s.one_of("Add", "Exch", "CAS", "Min", "And"),
        fixed(region.at(index(s, region.count))),
    )
    expected = f"{s.one_of(place, s.value(region.type, 0))}, " * (name == "CAS")
    return kept(s, f"atomic{name}(&{place}, {expected}{s.value(region.type, 1)})", region.type)
