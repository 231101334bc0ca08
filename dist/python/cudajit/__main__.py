"""usage: python -m cudajit (SCRIPT | -m MODULE) [ARGUMENT]...

Runs a Python program with cudajit in NVRTC's place, for CuPy, PyTorch and the like. To compile a
file, use the command `cudajit` instead.
"""

import os
import runpy
import sys

from . import replace_nvrtc


def main() -> None:
    words = sys.argv[1:]
    is_module = words[:1] == ["-m"] and len(words) > 1
    if not is_module and not (words and os.path.exists(words[0])):
        print(__doc__, end="", file=sys.stderr)
        sys.exit(0 if words in (["-h"], ["--help"]) else 2)
    replace_nvrtc()
    sys.argv = words[is_module:]
    if is_module:
        runpy.run_module(words[1], run_name="__main__", alter_sys=True)
    else:
        sys.path[0] = os.path.dirname(os.path.realpath(words[0]))
        runpy.run_path(words[0], run_name="__main__")


main()
