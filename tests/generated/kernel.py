"""Turns a seed into a kernel, with its options, parameters and variables."""

import struct
from dataclasses import replace

import calls
import control  # noqa: F401 (importing a module registers its rules)
import inputs
import threads  # noqa: F401
from case import Case
from datatypes import FLOAT, INT, UINT, Member, round_up, takes_any_bytes
from datatypes import struct as struct_type
from floats import float_literal
from integers import edge_literal
from marks import definition, device, host, optional, tag
from memory import array_alignment, digest, fields, fill, new_struct, record, slice_of, use
from scope import THREADS, UNIFORM, Program, Region, Scope, Value, any_value

# Each kernel draws some of the features, so that those few meet often and one fault hides no other.
# These are their chances. The features that are undefined under NVRTC are kept rare.
PORTABLE_FEATURES = {
    **dict.fromkeys(["call", "struct", "vector", "pun", "copy"], 0.6),
    **dict.fromkeys(["noinline", "restrict", "stored-pointer", "unroll", "syncwarp"], 0.4),
    **dict.fromkeys(["half", "memcpy", "union", "shuffle", "vote", "atomic", "switch"], 0.25),
    **dict.fromkeys(["intrinsic", "widening", "dynamic-shared", "struct-parameter"], 0.25),
    **dict.fromkeys(["rotation", "folding", "ldg", "volatile", "static-variable"], 0.15),
    **dict.fromkeys(["long-shift", "saturation", "bool-bytes", "odd-name"], 0.1),
    **dict.fromkeys(["known-long-shift", "known-saturation", "wider-view"], 0.06),
    **dict.fromkeys(["host-rounding", "check", "specialize", "link"], 0.08),
    "flush": 0.3,
    "debug": 0.03,
}
OTHER_FEATURES = {
    **dict.fromkeys(["mixed-spaces", "pair", "abstract"], 0.6),
    **dict.fromkeys(["bfloat16", "bit-field", "pointer-as-integer", "cvta", "lambda"], 0.25),
    **dict.fromkeys(["virtual", "function-pointer", "goto", "destructor", "partial-warp"], 0.15),
    **dict.fromkeys(["recursion", "varargs", "int128", "simd", "local-atomic"], 0.1),
    "cluster": 0.08,
    "large-parameter": 0.03,
    "alloca": 0.04,
}
# The stack of a kernel with these has a fixed size, which large frames would overflow.
OPEN_STACK = {"virtual", "function-pointer", "recursion"}
# Words of PTX and of OpenCL C.
ODD_NAMES = (
    "param0 param1 retval0 func_retval0 temp_param_reg tid global local kernel generic".split()
)


def draw_features(s):
    program = s.program
    program.portable = s.chance(0.3)
    chances = PORTABLE_FEATURES | ({} if program.portable else OTHER_FEATURES)
    program.features = {name for name, chance in chances.items() if s.chance(chance)}
    if s.has("wider-view"):
        program.features |= {"pun", "vector", s.one_of("check", "pun")}
    if s.has("odd-name"):
        program.features |= {"call", "noinline"}
    if s.has("host-rounding"):
        program.features.add("folding")
    if s.has("restrict") or s.has("link"):
        program.features.add("call")
    if s.has("large-parameter") or s.has("debug"):
        program.features -= OPEN_STACK
    if s.has("debug"):
        program.features -= {"specialize", "link"}
    program.blocks = 2 if s.has("cluster") else s.one_of(1, 1, 1, 2, 3)
    program.flushes = s.has("flush")
    program.approximates = program.flushes and s.chance(0.6)
    program.fuses = s.chance(0.6)


def header(s):
    """Comments that say how to compile the kernel."""
    program = s.program
    flush = "--use_fast_math" if program.approximates else "--ftz=true"
    options = optional(f"{tag('flush')} {flush}") * program.flushes
    options += " -fmad=false" * (not program.fuses)
    options += optional(f"{tag('debug')} -G") * s.has("debug")
    steps = "".join(
        optional(f"{tag(name)} {name}")
        for name in ("link", "specialize", "check", "host-rounding")
        if s.has(name)
    )
    return f"// options:{options}\n// steps:{steps}\n"


def variable_name(s, prefix):
    unused = [name for name in ODD_NAMES if name not in s.program.definitions]
    if s.has("debug"):  # NVIDIA's assembler then crashes on this name, so we refuse it
        unused = [name for name in unused if name != "func_retval0"]
    if s.has("odd-name") and s.chance(0.7):
        return s.one_of(*unused[:3] * 2, *unused), tag("odd-name")
    return s.name(prefix), ""


def define_filled(s, name, text, size, is_read_back):
    """Defines a variable that the host fills before the launch."""
    if s.has("static-variable") and s.chance(0.8):
        text = tag("static-variable") + s.one_of(
            text.replace("@", "static "), f"namespace {{ {text} }}"
        )
    s.define(name, text.replace("@", ""))
    data = inputs.some_bytes(s.rng, min(size, 4096))
    s.program.filled[name] = (data * 8)[:size], is_read_back


def new_table(s):
    """Read-only memory at file scope."""
    (name, mark), space = variable_name(s, "table"), s.one_of("constant", "global")
    type, count = s.any_type(takes_any_bytes), s.one_of(1, 3, 4, 8, 16)
    qualifier = "__constant__" if space == "constant" else "__device__"
    prefix, facts = array_alignment(s, type)
    if count == 1 or space == "constant":
        prefix, facts = "", {"align": type.align}
    declarator = f"{type} {name}" + f"[{count}]" * (count > 1)
    values = ""
    if type.kind in ("integer", "float") and s.chance(0.5):
        literal = edge_literal if type.kind == "integer" else float_literal
        values = ", ".join(literal(s, type).text for _ in range(count))
        values = f" = {{{values}}}" if count > 1 else f" = {values}"
    if values and s.chance(0.5):
        const = s.one_of("", "const ")
        s.define(name, f"{mark}{prefix}{qualifier} {const}{declarator}{values};")
        if const and s.program.portable:
            space = "constant"  # as the translator has it
    else:
        text = f"{mark}{prefix}@{qualifier} {declarator}{values};"
        define_filled(s, name, text, count * type.size, False)
    spaces, roots = frozenset({space}), frozenset({name})
    table = Region(name, type, count, spaces, roots, writable=False, is_object=count == 1, **facts)
    s.program.tables.append(table)
    s.regions.append(table)
    return use(s, table)


def slice_shape(s, fits):
    """The type and count of a slice. Pools often agree in them, so that pointers can mix."""
    if (last := s.choose(s.pools)) and fits(last.type) and s.chance(0.5):
        return last.type, last.count
    type = s.any_type(lambda type: fits(type) and type.size <= 32)
    return type, s.one_of(*(n for n in (1, 1, 2, 3, 4, 4, 8) if n * type.size <= 32))


def add_pool(s, name, type, count, space, root=None, **facts):
    pool = Region(name, type, count, frozenset({space}), frozenset({root or name}), **facts)
    s.pools.append(pool)
    s.regions.append(slice_of(pool, "t"))


def filled_pool(s, name, type, count, space, **facts):
    """Adds a pool that has no values yet, and gives the statement that fills it."""
    before = s.inner()
    add_pool(s, name, type, count, space, **facts)
    return fill(before, s.regions[-1])


def shared_pool(s):
    name, (type, count) = s.name("shared"), slice_shape(s, lambda type: True)
    prefix, facts = array_alignment(s, type)
    text = f"{tag('shared')}{prefix}__shared__ {type} {name}[{THREADS * count}];"
    return f"{text}\n{filled_pool(s, name, type, count, 'shared', **facts)}"


def dynamic_pool(s):
    """A stretch of the dynamic shared memory, seen through arrays of two types."""
    type, count = slice_shape(s, lambda type: type.dense)
    size, start = count * type.size, s.program.dynamic_bytes
    s.program.dynamic_bytes += THREADS * size
    other = s.any_type(lambda other: other.dense and size % other.size == 0)
    text, root = tag("dynamic-shared"), s.name("dynamic")
    for view in (type, other)[: s.one_of(1, 2, 2)]:
        array, name = s.name("dynamic"), s.name("p")
        text += device(f"extern __shared__ {view} {array}[];")
        text += host(f"{view} *{array} = ({view} *)dynamic_shared;")
        text += (
            f"\n{view} *const {name} = ({view} *)((char *){array} + {start});\n" if start else "\n"
        )
        shape = name if start else array, view, size // view.size, "shared"
        facts = {"root": root, "align": view.align, "hoped_align": 16}
        if s.pools and root in s.pools[-1].roots:
            add_pool(s, *shape, **facts)
            text += tag("dynamic-views")
        else:
            text += filled_pool(s, *shape, **facts) + "\n"
    return text


def global_pool(s):
    """A stretch of the work buffer or a __device__ array, which the host fills and reads back."""
    name, (type, count) = s.name("p"), slice_shape(s, lambda type: type.dense)
    size = s.program.blocks * THREADS * count * type.size
    if s.chance(0.5):
        base, facts = f"({type} *)(work + {s.program.work_bytes})", {"align": 16}
        s.program.work_bytes += size
    else:
        (base, mark), (prefix, facts) = variable_name(s, "array"), array_alignment(s, type)
        text = f"{mark}{prefix}@__device__ {type} {base}[{size // type.size}];"
        define_filled(s, base, text, size, True)
    add_pool(s, name, type, count, "global", **facts)
    return f"{type} *const {name} = {base} + blockIdx.x * {THREADS * count};"


def parameters(s):
    """The declaration and the bytes of each parameter after the buffers."""
    count, scale = s.rng.randint(1, 4), inputs.finite_float(s.rng)
    s.variables += [
        Value("zero", INT, 0, 0, level=UNIFORM),
        Value("count", INT, 1, 4, level=UNIFORM),
        Value("scale", FLOAT, settled=True, coarse=True, level=UNIFORM),
    ]
    found = [("int", "zero", bytes(4)), ("int", "count", struct.pack("i", count))]
    found.append(("float", "scale", struct.pack("f", scale)))
    types = [each for each in s.program.structs if takes_any_bytes(each)]
    if s.has("struct-parameter"):
        type = s.choose(types) or s.any_type(lambda type: type.dense and type.kind != "half")
        found.append(by_value(s, type, s.chance(0.6)))
    if s.has("large-parameter"):
        name, members = s.name("Large"), [Member("a", UINT), Member("b", FLOAT, 1100)]
        s.define(name, f"{tag('large-parameter')}struct {name} {{ {fields(members)} }};")
        found.append(by_value(s, struct_type(name, members), False))
    return found


def by_value(s, type, is_writable):
    name = s.name("given")
    qualifier = "" if is_writable else "const "
    if not is_writable and not s.program.portable and s.chance(0.5):
        qualifier += f"{tag('grid-constant')}__grid_constant__ "
    spaces = frozenset({"local" if is_writable or s.program.portable else "parameter"})
    region = Region(
        name, type, 1, spaces, frozenset({name}), type.align, is_writable, is_object=True
    )
    if type.name.startswith("Large"):
        region = replace(region, base=f"{name}.b", type=FLOAT, count=1100, is_object=False)
    s.regions.append(region)
    return f"{qualifier}{type}", name, inputs.some_bytes(s.rng, type.size)


def body(s):
    program = s.program
    steps = [use(s, region) for region in s.regions]
    steps += [new_table(s) for _ in range(s.one_of(0, 1, 1, 2) or s.has("static-variable"))]
    makers = [shared_pool, shared_pool, global_pool] + [dynamic_pool] * 3 * s.has("dynamic-shared")
    steps += [shared_pool(s)] if s.has("cluster") else []
    steps += [s.rng.choice(makers)(s) for _ in range(s.one_of(0, 1, 1, 2, 2, 3))]
    text = "".join(optional(step) + "\n" for step in steps)
    program.budget = s.rng.randint(6, 16)
    leaves_at = s.rng.randint(1, 6) * s.chance(0.2)
    while program.budget > 0:
        # From here on threads may return, so there are no more barriers.
        if program.budget <= leaves_at:
            s.converged, s.exits = False, ("return;",)
        text += s.statement()
    written = [each for each in s.regions if each.writable and each.spaces != {"global"}]
    ending = [digest(s, each) for each in written if each.count <= 16 and s.chance(0.4)]
    ending += [record(s, each) for each in s.variables if each.mutable]
    return text + "".join(optional(line) + "\n" for line in ending)


def generate(seed):
    program = Program(seed)
    s = Scope(program)
    draw_features(s)
    comments = header(s)
    for _ in range(s.one_of(1, 2) * s.has("struct")):
        new_struct(s)
    s.variables += [calls.THREAD, any_value("id", UINT)]
    given = parameters(s)
    restrict = optional(f"{tag('restrict')}__restrict__ ") * (s.has("restrict") and s.chance(0.6))
    declared = [f"unsigned long long *{restrict}out", f"char *{restrict}work"]
    declared += [f"const unsigned *{restrict}in", *(f"{type} {name}" for type, name, _ in given)]
    cluster = f"{tag('cluster-launch')}__cluster_dims__(2, 1, 1) " * s.has("cluster")
    bounds = optional(f"__launch_bounds__({THREADS}) ") * s.chance(0.2)
    linkage = device('extern "C" ')
    head = f"{linkage}__global__ void {cluster}{bounds}entry({', '.join(declared)})"
    start = f"const unsigned t = threadIdx.x, id = blockIdx.x * {THREADS} + t;"
    entry = f"{head} {{\n{start}\n{body(s)}}}"
    parts = {"header": comments, **program.definitions, "entry": entry}
    return Case(
        seed=seed,
        text="".join(definition(name, text) for name, text in parts.items()),
        blocks=program.blocks,
        dynamic_bytes=program.dynamic_bytes,
        out_bytes=8 * max(program.slots, 1) * program.blocks * THREADS,
        work=(inputs.DATA * 2)[: round_up(program.work_bytes + 1, 16)],
        given=tuple((type, data) for type, _, data in given),
        filled=program.filled,
        external=program.external,
        is_portable=program.portable,
        gpu=s.one_of(*["sm_90"] * 4, "sm_80", "sm_75"),
    )
