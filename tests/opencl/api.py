"""As much of cudajit.h as the tests in Python need."""

import ctypes as c
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = Path(os.environ.get("PACKAGE", ROOT / "dist/out"))
BUILD = Path(os.environ.get("BUILD", ROOT / "build/tests"))
BYTES, POINTER, LOCAL, IMAGE, SAMPLER = 0, 3, 4, 5, 6
FORMATS = ["float32", "float16", "uint8", "uint16", "uint32", "int8", "int16", "int32"]


def open_library():
    if ready_made := os.environ.get("WHOLE_LIBRARY"):
        return c.CDLL(os.path.abspath(ready_made))
    archive, shared = PACKAGE / "lib/libcudajit.a", BUILD / "libcudajit_whole.so"
    if not shared.exists() or shared.stat().st_mtime < archive.stat().st_mtime:
        BUILD.mkdir(parents=True, exist_ok=True)
        whole = ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"]
        subprocess.run(["cc", "-shared", "-s", *whole, "-lm", "-o", shared], check=True)
    return c.CDLL(str(shared))


library = open_library()


class Error(Exception):
    log = ""


def read(name, kind, *args):
    function = getattr(library, f"cudajit_{name}")
    function.restype = kind
    return function(*args)


def call(name, *args):
    if error := read(name, c.c_void_p, *args):
        message, log = (
            read(f"error_{part}", c.c_char_p, c.c_void_p(error)).decode(errors="replace")
            for part in ("message", "log")
        )
        failure = Error(message)
        failure.log = log
        raise failure


def make(name, *args):
    """Calls a function whose last parameter is its result."""
    result = c.c_void_p()
    call(name, *args, c.byref(result))
    return result


def words(*values):
    """Packs a descriptor as 64-bit words, with its struct_size in front."""
    return (c.c_uint64 * (len(values) + 1))(8 * len(values) + 8, *values)


def pair(low, high):
    return low | high << 32


def compile_for(target, source, name, options=(), names=()):
    texts = [
        c.create_string_buffer(t.encode(errors="surrogateescape")) for t in (source, name, target)
    ]
    lists = [(c.c_char_p * len(items))(*(i.encode() for i in items)) for items in (options, names)]
    at = c.addressof
    desc = words(
        at(texts[0]),
        0,
        at(texts[1]),
        at(texts[2]),
        at(lists[0]),
        len(options),
        0,
        0,
        at(lists[1]),
        len(names),
        0,
        0,
        0,
    )
    return make("compile", desc)


def text_of(program, part):
    return read(f"program_{part}", c.c_char_p, program, None).decode(errors="replace")


class Device:
    def __init__(self, name):
        self.handle = make("device_open", name.encode())
        _, self.name, self.target = (
            text.decode()
            for text in read("device_describe", c.POINTER(c.c_char_p), self.handle)[:3]
        )

    def load(self, program):
        return make("module_load", self.handle, program)

    def upload(self, array, memory=None):
        memory = memory or make("alloc", self.handle, c.c_size_t(array.nbytes))
        call("upload", self.handle, memory, array.ctypes, c.c_size_t(array.nbytes), None)
        return memory

    def download(self, memory, like):
        array = np.empty_like(like)
        call("download", self.handle, array.ctypes, memory, c.c_size_t(array.nbytes), None)
        return array

    def image(self, texels, normalized=False):
        height, width, channels = texels.shape
        desc = words(
            width, height, 0, 0, 0, pair(FORMATS.index(texels.dtype.name), channels), 8 * normalized
        )
        image = make("image_create", self.handle, desc)
        call("image_upload", image, texels.ctypes, None)
        return image


def sampler(edge, linear, normalized):
    return words(pair(edge, edge), pair(edge, linear), normalized, 0, 0)


def parameter_kinds(kernel):
    info = read("kernel_describe", c.POINTER(c.c_uint64), kernel)
    params = c.cast(info[2], c.POINTER(c.POINTER(c.c_uint32)))
    return [params[i][8] for i in range(info[3])]


def launch(kernel, grid, block, args, shared=0):
    """Each argument is a pair of a kind and a number, or the bytes of a value."""
    sizes = [n for shape in (grid, block) for n in (*np.atleast_1d(shape).tolist(), 1, 1)[:3]]
    desc = words(pair(*sizes[:2]), pair(*sizes[2:4]), pair(*sizes[4:]), shared, 0, 0, 0)
    packed = []
    for arg in args:
        if isinstance(arg, bytes):
            packed += [pair(BYTES, len(arg)), c.cast(arg, c.c_void_p).value]
        else:
            packed += [pair(arg[0], 8), arg[1]]
    call("launch", kernel, desc, (c.c_uint64 * len(packed))(*packed), c.c_size_t(len(args)))
