#!/usr/bin/python3
"""Checks that each hook into Clang has a test in unit/hooks.c, and that the test fails without it.

A hook is switched off in a copy of the test program: the first instruction of its wrapper becomes
a jump to the function that it wraps. BUILD names the folder that holds the program, and PACKAGE the
package.
"""

import os
import re
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
# These hooks must change nothing but the time, so their tests must also pass without them.
ONLY_FASTER = {
    "hook_overloaded_operator",
    "hook_visible_conversions",
    "hook_parsed_name",
    "hook_initialization",
    "hook_copy_initialization",
}
# Only the command compiles the host's side of a program, so these hooks are tested with a source for it.
ON_THE_HOST = {"hook_builtin_function": "float root(float x) { return rsqrtf(x); }"}
X86_JUMP = b"\xe9"


def output(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def hooks():
    """Yields the name of each hook's test, and the symbol that the hook wraps."""
    for path in sorted((HERE.parent / "impl/bridge/clang/hooks").glob("*.cpp")):
        for name, pieces in re.findall(
            r'^WRAP\([^,]+,\s*(\w+),((?:\s*"\w+")+)', path.read_text(), re.M
        ):
            test = "hook_" + re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)
            yield test, re.sub(r'["\s]', "", pieces)


def totals(program, test):
    """Returns the numbers of tests that passed and that failed."""
    if test in ON_THE_HOST:
        command = [program, "cc", "--no-cpu", "-c", "-x", "cu", "/dev/stdin", "-o", f"{program}.o"]
        done = subprocess.run(command, input=ON_THE_HOST[test], capture_output=True, text=True)
        return (0, 1) if done.returncode else (1, 0)
    text = subprocess.run([program, test], cwd=HERE, capture_output=True, text=True).stdout
    return tuple(map(int, re.findall(r"^(\d+) passed, (\d+) failed", text, re.M)[-1]))


def swap_bytes(program, offset, new):
    with open(program, "r+b") as file:
        old = os.pread(file.fileno(), len(new), offset)
        os.pwrite(file.fileno(), new, offset)
    return old


def check(original, chosen, count):
    """Yields the faults of the chosen hooks in a program that must have `count` hooks in all."""
    with tempfile.TemporaryDirectory() as folder:
        program = shutil.copy(original, folder)
        symbols = re.findall(r"^(\w+) [tT] (\w+)", output("nm", "-P", program), re.M)
        address = {name: int(value, 16) for name, value in symbols}
        code = re.findall(r"LOAD +(\w+) (\w+) .* R E ", output("readelf", "-lW", program))[0]
        to_offset = int(code[0], 16) - int(code[1], 16)
        if count != sum(name.startswith("__wrap__Z") for name in address):
            yield f"{original.name} does not have the hooks that the sources have"
        for test, symbol in chosen:
            if totals(program, test) != (1, 0):
                yield f"{test} is missing, or fails with its hook"
                continue
            wrapper = address["__wrap_" + symbol]
            jump = X86_JUMP + struct.pack("<i", address[symbol] - (wrapper + 5))
            before = swap_bytes(program, wrapper + to_offset, jump)
            if totals(program, test) != ((1, 0) if test in ONLY_FASTER else (0, 1)):
                yield f"{test} does not end as it should without its hook"
            swap_bytes(program, wrapper + to_offset, before)


def main():
    found = list(hooks())
    tests = Path(os.environ["BUILD"]) / "cudajit-tests"
    command = Path(os.environ["PACKAGE"]) / "bin/cudajit"
    faults = [
        *check(tests, [hook for hook in found if hook[0] not in ON_THE_HOST], len(found)),
        *check(command, [hook for hook in found if hook[0] in ON_THE_HOST], len(found)),
    ]
    for fault in faults:
        print("FAILED ", fault)
    print(f"{len(found) - len(faults)} passed, {len(faults)} failed, 0 skipped")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
