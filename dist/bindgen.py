#!/usr/bin/env python3
"""Writes cudajit.h's declarations for Python's ctypes and for Rust.

usage: bindgen.py [--check]      --check fails if the files in the checkout are out of date
"""

import re
import sys
from dataclasses import dataclass
from pathlib import Path

DIST = Path(__file__).resolve().parent
NOTE = "dist/bindgen.py made this file from cudajit.h, which documents each name."

# The names of C's plain types in ctypes and in Rust.
PLAIN = {
    "void": ("None", "c_void"),
    "char": ("c_char", "c_char"),
    "int": ("c_int", "c_int"),
    "float": ("c_float", "f32"),
    "double": ("c_double", "f64"),
    "size_t": ("c_size_t", "usize"),
    **{f"int{n}_t": (f"c_int{n}", f"i{n}") for n in (8, 16, 32, 64)},
    **{f"uint{n}_t": (f"c_uint{n}", f"u{n}") for n in (8, 16, 32, 64)},
}


@dataclass
class Declaration:
    """A variable, or a function or a pointer to one if it has `params`."""

    name: str
    base: str
    pointers: list[bool]  # whether each pointer, from the innermost, points to something const
    length: int = 0
    params: "list[Declaration] | None" = None


def parse(text: str) -> list[Declaration]:
    """Reads a declaration such as `const char *a, *const *b[3]`, or a function pointer."""
    if call := re.fullmatch(r"(.*?)\(\*(\w+)\)(\(.*\))", text.strip()):
        return [parse_function(call[1] + call[2] + call[3])]
    if not (start := re.match(r"\s*(const )?(\w+)", text)):
        raise ValueError(f"cannot read {text!r}")
    found = []
    for rest in text[start.end() :].split(","):
        if not (name := re.fullmatch(r"([\s*]*(?:const [\s*]*)*)(\w+)(?:\[(\d+)\])?\s*", rest)):
            raise ValueError(f"cannot read {text!r}")
        inner = ["const" in part for part in name[1].split("*")[1:-1]]
        pointers = [bool(start[1]), *inner] if "*" in name[1] else []
        found.append(Declaration(name[2], start[2], pointers, int(name[3] or 0)))
    return found


def parse_function(text: str) -> Declaration:
    result, params = text.removesuffix(")").split("(", 1)
    (function,) = parse(result)
    words = [] if params == "void" else re.split(r",(?![^(]*\))", params)
    function.params = [each for word in words for each in parse(word)]
    return function


def members(body: str) -> list[Declaration]:
    return [each for line in body.split(";")[:-1] for each in parse(line)]


class Header:
    def __init__(self, path: Path) -> None:
        text = re.sub(r"\s+", " ", re.sub(r"(?s)/\*.*?\*/", "", path.read_text()))
        self.opaque = re.findall(r"typedef struct (\w+) \1;", text)
        self.enums = re.findall(r"typedef enum (\w+)", text)
        self.constants = re.findall(r"\b(CUDAJIT_\w+) = (\d+)", text)
        self.constants += re.findall(r"#define (CUDAJIT_\w+) (\d+) ", text)
        self.callbacks = [parse(each)[0] for each in re.findall(r"typedef ([^;{]*\(.*?);", text)]
        self.records: list[tuple[str, str, list[Declaration]]] = []
        for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", text):
            if union := re.search(r"union \{(.*)\} (\w+)", body):
                self.records.append(("union", f"{name}_{union[2]}", members(union[1])))
                body = body.replace(union[0], f"{name}_{union[2]} {union[2]}")
            self.records.append(("struct", name, members(body)))
        declared = re.findall(r"CUDAJIT_API ((?:const )?\w+ \** ?cudajit_\w+\(.*?\));", text)
        self.functions = [parse_function(each) for each in declared]


def python_type(header: Header, of: Declaration) -> str:
    depth = len(of.pointers)
    if depth and of.base == "char":
        text, depth = "c.c_char_p", depth - 1
    elif depth and of.base in ("void", *header.opaque):
        text, depth = "c.c_void_p", depth - 1
    elif of.base in PLAIN or of.base in header.enums:
        text = "None" if of.base == "void" else "c." + PLAIN.get(of.base, ("c_uint",))[0]
    else:
        text = of.base
    text = "c.POINTER(" * depth + text + ")" * depth + (f" * {of.length}" if of.length else "")
    if of.params is None:
        return text
    return f"c.CFUNCTYPE({', '.join([text, *(python_type(header, p) for p in of.params)])})"


def python(header: Header) -> list[str]:
    lines = [f"# {NOTE}", "# fmt: off", "import ctypes as c", "from typing import Any", ""]
    lines += [f"{name} = {value}" for name, value in header.constants]
    lines += [f"{each.name} = {python_type(header, each)}" for each in header.callbacks]
    for kind, name, fields in header.records:
        lines += ["", f"class {name}(c.{'Union' if kind == 'union' else 'Structure'}):"]
        lines.append("    _fields_ = [")
        lines += [f'        ("{each.name}", {python_type(header, each)}),' for each in fields]
        lines.append("    ]")
    lines += ["", "# Each function has its result, whether that is an error, and its parameters."]
    lines.append("FUNCTIONS: dict[str, tuple[Any, bool, list[Any]]] = {")
    for each in header.functions:
        result = python_type(header, Declaration("", each.base, each.pointers))
        params = ", ".join(python_type(header, param) for param in each.params or [])
        lines.append(f'    "{each.name}": ({result}, {each.base == "cudajit_error"}, [{params}]),')
    return [*lines, "}"]


def rust_type(of: Declaration) -> str:
    text = "".join("*const " if const else "*mut " for const in reversed(of.pointers))
    text += PLAIN.get(of.base, ("", of.base))[1]
    if of.params is not None:
        return f'Option<unsafe extern "C" fn{rust_signature(of)}>'
    return f"[{text}; {of.length}]" if of.length else text


def rust_variable(of: Declaration) -> str:
    return f"{'r#' * (of.name in ('type', 'box'))}{of.name}: {rust_type(of)}"


def rust_signature(of: Declaration) -> str:
    result = rust_type(Declaration("", of.base, of.pointers))
    params = ", ".join(map(rust_variable, of.params or []))
    return f"({params})" if result == "c_void" else f"({params}) -> {result}"


def rust(header: Header) -> list[str]:
    lines = [f"// {NOTE}", "use core::ffi::{c_char, c_int, c_void};", ""]
    lines += [f"pub const {name}: u32 = {value};" for name, value in header.constants]
    lines += [f"pub type {name} = u32;" for name in header.enums]
    lines += [f"pub type {each.name} = {rust_type(each)};" for each in header.callbacks]
    lines += [f"#[repr(C)] pub struct {name} {{ _private: [u8; 0] }}" for name in header.opaque]
    for kind, name, fields in header.records:
        lines += ["", "#[repr(C)]", "#[derive(Clone, Copy)]", f"pub {kind} {name} {{"]
        lines += [*(f"    pub {rust_variable(each)}," for each in fields), "}"]
    lines += ["", 'extern "C" {']
    lines += [f"    pub fn {each.name}{rust_signature(each)};" for each in header.functions]
    return [*lines, "}"]


def main() -> None:
    header = Header(DIST.parent / "cudajit.h")
    for name, lines in ("python/cudajit/_c.py", python(header)), (
        "rust/sys/src/declarations.rs",
        rust(header),
    ):
        text = "\n".join(lines) + "\n"
        if sys.argv[1:] != ["--check"]:
            (DIST / name).write_text(text)
        elif (DIST / name).read_text() != text:
            sys.exit(f"dist/{name} is out of date; run dist/bindgen.py")


if __name__ == "__main__":
    main()
