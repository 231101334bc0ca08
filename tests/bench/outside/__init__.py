"""Cases whose code comes from outside packages, one module for each. The code is read from the
packages at run time. The .cu files here only call it."""

from pathlib import Path

from case import Source


def caller(file, kernel, options, gpu="90"):
    return Source(Path(__file__).with_name(file).read_text(), options, (kernel,), file, gpu=gpu)


def python_package(prefix, name):
    return next(prefix.glob(f"lib/python*/site-packages/{name}"))
