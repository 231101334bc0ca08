#!/usr/bin/env python3
"""Compares the bindings with cudajit.h.

usage: declarations.py coverage    each function is wrapped, or listed in dist/left-out.txt
       declarations.py c | rust    prints a program that prints the layout of each struct
       declarations.py python      prints the same layouts, as ctypes has them
"""

import ctypes
import re
import runpy
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = {"cpp": "cpp/*.hpp", "python": "python/cudajit/[!.]*.py", "rust": "rust/src/*.rs"}
GENERATED = runpy.run_path(str(ROOT / "dist/python/cudajit/_c.py"))
STRUCTS = {
    name: kind
    for name, kind in GENERATED.items()
    if isinstance(kind, type) and issubclass(kind, ctypes.Structure)
}
FIELDS = [(name, field) for name, kind in STRUCTS.items() for field, _ in kind._fields_]


def without_comments(path):
    return re.sub(r'(?s)/\*.*?\*/|""".*?"""|(//|# )[^\n]*', "", path.read_text())


def coverage():
    # This does not rely on bindgen.py, which could overlook a function.
    header = without_comments(ROOT / "cudajit.h")
    functions = set(re.findall(r"CUDAJIT_API[^;(#]*\b(cudajit_\w+)\(", header))
    faults = [f"bindgen.py overlooks {name}" for name in functions - GENERATED["FUNCTIONS"].keys()]
    listed = {binding: set() for binding in SOURCES}
    for bindings, names in re.findall(
        r"(?m)^(\w[\w ]*): (.*)", (ROOT / "dist/left-out.txt").read_text()
    ):
        for binding in bindings.split():
            listed[binding] |= {f"cudajit_{name}" for name in names.split()}
    for binding, pattern in SOURCES.items():
        paths = [path for path in (ROOT / "dist").glob(pattern) if path.name != "_c.py"]
        used = set(re.findall(r"\w+", " ".join(map(without_comments, paths))))
        left = functions - used
        faults += [f"{binding} neither wraps nor lists {name}" for name in left - listed[binding]]
        faults += [
            f"{binding} lists {name}, which it wraps or is gone" for name in listed[binding] - left
        ]
    sys.exit("\n".join(sorted(faults)) or 0)


def c():
    print('#include "cudajit.h"\n#include <stdio.h>\nint main(void) {')
    for name, field in FIELDS:
        sizes = f"sizeof({name}), offsetof({name}, {field}), sizeof((({name} *)0)->{field})"
        print(f'printf("{name}.{field} %zu %zu %zu\\n", {sizes});')
    print("}")


def rust():
    print(
        f'#![allow(warnings)]\ninclude!("{ROOT}/dist/rust/sys/src/declarations.rs");\nfn main() {{'
    )
    for name, field in FIELDS:
        own = f"s.r#{field}"
        offset = f"&{own} as *const _ as usize - &s as *const _ as usize"
        sizes = f"std::mem::size_of_val(&s), {offset}, std::mem::size_of_val(&{own})"
        print(
            f'let s: {name} = unsafe {{ std::mem::zeroed() }}; println!("{name}.{field} {{}} {{}} {{}}", {sizes});'
        )
    print("}")


def python():
    for name, field in FIELDS:
        place = getattr(STRUCTS[name], field)
        print(f"{name}.{field}", ctypes.sizeof(STRUCTS[name]), place.offset, place.size)


if __name__ == "__main__":
    {each.__name__: each for each in (coverage, c, rust, python)}[sys.argv[1]]()
