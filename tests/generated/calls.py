"""Rules for functions and their calls. A function hashes what it records, and returns the hash."""

from dataclasses import replace

from datatypes import DOUBLE, INT, LONG, UINT, ULONG
from integers import bounded, edge_literal, index, literal
from marks import optional, tag
from memory import element, initial, local_object, record, slice_of, use
from pointers import alike, merged, space_tags
from scope import CONSTANT, THREADS, Scope, Value, any_value, rule

HASH = "unsigned long long"
THREAD = Value("t", UINT, 0, THREADS - 1)


class Signature:
    """Parameters, with the arguments of each of several calls."""

    def __init__(self, s, calls=1, may_restrict=False, converged=False):
        self.parameters = ["const unsigned *in"]
        self.arguments = [["in"] for _ in range(calls)]
        self.variables, self.regions, self.pools = [THREAD], [], []
        self.converged = converged
        pool = s.choose(s.pools) if converged and s.chance(0.7) else None
        pointers = [[pool] * calls] if pool else []
        for _ in range(s.one_of(0, 1, 1, 2) if s.regions else 0):
            pointers.append(alike(s, s.choose(s.regions), calls))
        for regions in pointers:
            others = [merged(each) for each in pointers if each is not regions]
            self.add_pointer(s, regions, others, may_restrict, regions[0] is pool)
        for _ in range(s.one_of(1, 1, 2)):
            self.add_value(s, s.any_type())

    def add(self, parameter, arguments):
        self.parameters.append(parameter)
        for call, argument in zip(self.arguments, arguments, strict=True):
            call.append(str(argument))

    def add_pointer(self, s, regions, others, may_restrict, is_pool):
        name, region = s.name("p"), merged(regions)
        is_alone = not any(each.roots & region.roots for each in others)
        restrict = may_restrict and is_alone and s.has("restrict") and s.chance(0.8)
        qualifier = f"{tag('restrict')}__restrict__ " * restrict
        text = f"{space_tags(region)}{region.const}{region.type} *{qualifier}{name}"
        self.add(text, [each.pointer for each in regions])
        if is_pool:
            self.pools.append(region.called(name))
        self.regions.append(slice_of(self.pools[-1], "t") if is_pool else region.called(name))

    def add_value(self, s, type):
        name = s.name("x")
        if type.members:
            sources = [each for each in s.regions if each.type is type]
            values = [
                element(s, s.choose(sources)) if sources else initial(s, type, 0)
                for _ in self.arguments
            ]
            self.regions.append(local_object(name, type))
            self.add(f"{tag('by-value')}{type} {name}", values)
            return
        values = [s.value(type, 1) for _ in self.arguments]
        if s.chance(0.5):
            self.variables.append(any_value(name, type, mutable=True))
        else:
            low, high = min(each.low for each in values), max(each.high for each in values)
            self.variables.append(Value(name, type, low, high))
        self.add(f"{type} {name}", values)

    def scope(self, s, isolated=False):
        sink, isolated = s.name("h"), isolated or s.isolated
        return Scope(
            s.program,
            variables=[*self.variables, any_value(sink, ULONG)],
            regions=([] if isolated else s.program.tables) + self.regions,
            pools=list(self.pools),
            sink=sink,
            nesting=s.nesting + 1,
            converged=self.converged,
            exits=() if self.converged else (f"return {sink};",),
            isolated=isolated,
        )

    def body(self, inner, most, ending=None):
        uses = "".join(use(inner, each) + "\n" for each in self.regions if inner.chance(0.6))
        if self.pools:
            uses += optional("".join(inner.apply("exchange"))) + "\n"
        start = f"const unsigned t = threadIdx.x;\n{HASH} {inner.sink} = 0;\n"
        statements = inner.statements(most)
        return f"{{\n{start}{uses}{statements}return {ending() if ending else inner.sink};\n}}"

    def head(self, name):
        return f"{name}({', '.join(self.parameters)})"

    def call(self, s, callee, which=0):
        return record(s, any_value(f"{callee}({', '.join(self.arguments[which])})", ULONG))


def inlining(s):
    if s.has("noinline") and s.chance(0.7):
        return f"{tag('noinline')}{s.one_of('', 'static ')}__device__ __noinline__"
    return s.one_of("static __device__", "__device__ inline", "__device__ __forceinline__")


@rule("statement", 9, "call")
def called(s):
    if not s.can_nest():
        return None
    name, calls = s.name("f"), s.one_of(1, 1, 2)
    signature = Signature(s, calls, True, s.converged and s.chance(0.7))
    is_external = s.has("link") and not s.isolated and s.chance(0.7)
    inner = signature.scope(s, is_external)
    head = f"{'__device__' if is_external else inlining(s)} {HASH} {signature.head(name)}"
    callees = [name] * calls
    if is_external:
        s.program.external[name] = f"extern {head};"
    elif s.chance(0.35):
        constant = s.name("N")
        values = [s.one_of(edge_literal(s, INT), literal(s.rng.randrange(4))) for _ in callees]
        low, high = min(each.low for each in values), max(each.high for each in values)
        inner.variables += [Value(constant, INT, low, high, level=CONSTANT)] * 2
        head = f"{tag('template')}template <int {constant}> {head}"
        callees = [f"{name}<{each}>" for each in values]
    s.define(name, f"{head} {signature.body(inner, 3)}")
    return "\n".join(optional(signature.call(s, callee, i)) for i, callee in enumerate(callees))


@rule("statement", 3, "call")
def returned_aggregate(s):
    type = s.one_of(s.choose(s.program.structs), s.any_type())
    if not type or not type.members or not s.can_nest():
        return None
    name, signature = s.name("f"), Signature(s)
    inner = replace(signature.scope(s), exits=())

    def ending():
        source = inner.choose(each for each in inner.regions if each.type is type)
        return element(inner, source) if source else initial(inner, type, 0)

    body = signature.body(inner, 2, ending)
    s.define(name, f"{tag('by-value')}{inlining(s)} {type} {signature.head(name)} {body}")
    call = f"{name}({', '.join(signature.arguments[0])})"
    target = s.choose(
        each for each in s.regions if each.type is type and each.writable and each.is_object
    )
    if target and s.chance(0.6):
        return f"{target.base} = {call};\n{use(s, target)}"
    s.regions.append(local_object(s.name("s"), type))
    return f"{type} {s.regions[-1].base} = {call};\n{use(s, s.regions[-1])}"


@rule("statement", 4, "function-pointer")
def called_indirectly(s):
    if not s.can_nest():
        return None
    signature, names = Signature(s), [s.name("f"), s.name("f")]
    for name in names:
        body = signature.body(signature.scope(s), 1)
        s.define(name, f"static __device__ {HASH} {signature.head(name)} {body}")
    pointer, table = s.name("Function"), s.name("table")
    s.define(pointer, f"typedef {HASH} {signature.head(f'(*{pointer})')};")
    if s.chance(0.3):
        return signature.call(s, f"({s.condition(1)} ? {names[0]} : {names[1]})")
    text = f"{pointer} {table}[2] = {{{', '.join(names)}}};"
    call = signature.call(s, f"{table}[{index(s, 2)}]")
    if s.isolated or s.chance(0.5):
        return f"{text}\n{call}"
    s.define(table, f"{s.one_of('__device__', '__constant__')} {text}")
    return call


@rule("statement", 4, "virtual")
def called_virtually(s):
    if not s.can_nest():
        return None
    signature, base, field = Signature(s), s.name("Base"), s.name("field")
    head = f"{HASH} {signature.head('run')} const"

    def body():
        inner = signature.scope(s)
        inner.variables += [any_value(field, UINT)] * 2
        return signature.body(inner, 1)

    method = f"{tag('abstract')}= 0;" if s.has("abstract") else body()
    make = (
        f"__device__ {'__noinline__ ' * s.chance(0.3)}{base}(unsigned first) : {field}(first) {{}}"
    )
    ending = f"__device__ virtual ~{base}() {{ {field} = 0; }}"
    members = f"unsigned {field};\n{make}\n{ending}\n__device__ virtual {head} {method}"
    s.define(base, f"struct {base} {{\n{members}\n}};")
    other = "struct Other { int kind = 3; __device__ virtual int other() { return kind; } };"
    names = [s.name("Derived"), s.name("Derived")]
    for name in names:
        bases = f"{s.define('Other', other)}, {base}" if s.chance(0.3) else base
        make = f"__device__ {name}(unsigned first) : {base}(first) {{}}"
        s.define(
            name, f"struct {name} : {bases} {{\n{make}\n__device__ {head} override {body()}\n}};"
        )
    pointer, test, values = s.name("p"), s.condition(1), [s.value(UINT, 0) for _ in names]
    call = signature.call(s, f"{pointer}->run")
    if s.chance(0.3):
        a, b = (f"({base} *)new {name}({value})" for name, value in zip(names, values, strict=True))
        return f"{tag('heap')}{base} *{pointer} = {test} ? {a} : {b};\n{call}\ndelete {pointer};"
    a, b = s.name("s"), s.name("s")
    objects = f"{names[0]} {a}{{{values[0]}}};\n{names[1]} {b}{{{values[1]}}};"
    return f"{objects}\n{base} *{pointer} = {test} ? ({base} *)&{a} : &{b};\n{call}"


@rule("statement", 4, "lambda")
def called_lambda(s):
    if not s.can_nest():
        return None
    name, parameter, sink, by_reference = s.name("f"), s.name("x"), s.name("h"), s.chance(0.7)
    inner = s.inner(sink=sink, converged=False, pools=[], exits=(f"return {sink};",))
    if not by_reference:
        inner.variables = [replace(each, mutable=False) for each in s.variables]
        inner.regions = [] if s.isolated else list(s.program.tables)
    inner.variables.append(any_value(parameter, INT))
    body = f"{HASH} {sink} = 0;\n{inner.statements(3)}return {sink};\n"
    text = f"auto {name} = [{'&' if by_reference else '='}](int {parameter}) {{\n{body}}};\n"
    call = f"{name}({s.value(INT, 1)})"
    if s.chance(0.5):
        apply = s.name("apply")
        twice = f"{HASH} first = f(x); return first * 5 + f(~x);"
        s.define(
            apply, f"template <class F> {inlining(s)} {HASH} {apply}(F f, int x) {{ {twice} }}"
        )
        call = f"{apply}({name}, {s.value(INT, 1)})"
    return text + record(s, any_value(call, ULONG))


@rule("statement", 3, "recursion")
def recursive(s):
    if not s.can_nest() or s.sink:
        return None
    name, depth, signature = s.name("f"), s.name("depth"), Signature(s)
    passed = [each.split()[-1].lstrip("*") for each in signature.parameters]
    signature.add(f"int {depth}", [bounded(s, 0, 3)])
    inner = replace(signature.scope(s), nesting=3)
    inner.variables.append(Value(depth, INT, 0, 3))
    again = f"{name}({', '.join(passed)}, {depth} - 1)"
    deeper = s.one_of(f"{again} + {inner.sink}", again, f"({again} >> 1) * 7 ^ {inner.sink}")
    body = signature.body(inner, 2, lambda: f"{depth} > 0 ? {deeper} : {inner.sink}")
    s.define(name, f"static __device__ {HASH} {signature.head(name)} {body}")
    return signature.call(s, name)


@rule("statement", 3, "varargs")
def called_with_varargs(s):
    name, sink = s.name("f"), s.name("h")
    inner, arguments, lines = Scope(s.program, sink=sink), [], []
    for _ in range(s.rng.randint(1, 4)):
        type = s.one_of(INT, UINT, LONG, DOUBLE)
        region = s.choose(each for each in s.regions if each.type is type)
        if region and s.chance(0.6):
            arguments.append(f"(const {type} *){region.pointer}")
            lines.append(record(inner, any_value(f"*va_arg(list, const {type} *)", type)))
        else:
            arguments.append(s.value(type, 1).text)
            lines.append(record(inner, any_value(f"va_arg(list, {type})", type)))
    steps = "".join(f"if (count > {i}) {line}\n" for i, line in enumerate(lines))
    body = f"va_list list;\nva_start(list, count);\n{HASH} {sink} = 0;\n{steps}va_end(list);\nreturn {sink};"
    s.define(name, f"static __device__ {HASH} {name}(int count, ...) {{\n{body}\n}}")
    count = s.one_of(len(lines), bounded(s, 1, len(lines)))
    return record(s, any_value(f"{name}({count}, {', '.join(arguments)})", ULONG))
