"""Specialised kernels and the cost of a launch, through native.c."""

import ctypes
import subprocess
import tempfile

import numpy as np
from case import HERE, Case, Launch, Source, Work, close, poisoned, rng, sample, size, uniform
from numpy import int32 as i32
from nvrtc import PACKAGE


def filter_work():
    n = size(4096, 256)
    image, weights, out = uniform((n, n)), uniform((5, 5)), poisoned((n, n))
    launch = Launch((n // 32, n // 8), (32, 8), [image, weights, out, i32(n), i32(2)])
    padded, rows = np.pad(image, 2, "edge").astype(float), sample(n)
    expected = sum(w * padded[rows + j, i : i + n] for (j, i), w in np.ndenumerate(weights))
    return Work([launch], lambda get: close(get(out)[rows], expected))


def permute_work():
    images = size(128, 2)
    planes, out = uniform((images, 3, 224, 224)), poisoned((images, 224, 224, 3))
    launch = Launch(planes.size // 256, (256,), [planes, out, *map(np.uint64, planes.shape[1:])])
    return Work([launch], lambda get: np.array_equal(get(out), planes.transpose(0, 2, 3, 1)))


def small_products_work():
    count = size(1 << 21, 1 << 12)
    a, b, c = uniform((4, 4, count)), uniform((4, 4, count)), poisoned((4, 4, count))
    launch = Launch(count // 256, (256,), [a, b, c, i32(count), i32(4)])
    some = sample(count)
    expected = np.einsum("ikm,kjm->ijm", a[..., some].astype(float), b[..., some])
    return Work([launch], lambda get: close(get(c)[..., some], expected))


def bloom_work():
    n, bits = size(1 << 24, 1 << 12), 100003
    keys, table = rng().integers(0, 2**64, n, np.uint64), rng().random(bits) < 0.8
    words, out = np.packbits(np.resize(table, 100032), bitorder="little"), poisoned(n, np.uint8)
    launch = Launch(n // 256, (256,), [keys, words, out, np.uint64(bits), i32(7)])
    some = sample(n, 1000)
    state, expected = keys[some], True
    for _ in range(7):
        state = state * np.uint64(6364136223846793005) + np.uint64(1)
        expected &= table[state % np.uint64(bits)]
    return Work([launch], lambda get: np.array_equal(get(out)[some], expected))


def special(name, work, *bound):
    return Case(name, Source((HERE / f"kernels/{name}.cu").read_text(), names=(name,)), work), bound


# Each case comes with the indices of the arguments to bind.
SPECIAL = [
    special("filter", filter_work, 3, 4),
    special("bloom", bloom_work, 3, 4),
    special("permute", permute_work, 2, 3, 4),
    special("small_products", small_products_work, 4),
]


class Native:
    def __init__(self):
        with tempfile.TemporaryDirectory() as folder:
            inputs = [f"-I{PACKAGE}/include", HERE / "native.c", PACKAGE / "lib/libcudajit.a"]
            command = ["cc", "-O2", "-shared", "-fPIC", *inputs, "-lm", "-o", f"{folder}/native.so"]
            subprocess.run(command, check=True)
            self.library = ctypes.CDLL(f"{folder}/native.so")

    def call(self, name, *args):
        function = getattr(self.library, name)
        function.restype = ctypes.c_char_p
        if message := function(*(a.ctypes if isinstance(a, np.ndarray) else a for a in args)):
            raise RuntimeError(message.decode())

    def specialize(self, case, launch, bound):
        """Returns the PTX, and the times to specialise and to compile again."""
        values = np.array([n for i in bound for n in (i, int(launch.args[i]))] + [-1], np.int64)
        block = np.array([*launch.block, 0, 0], np.uint32)
        ptx, seconds = ctypes.c_char_p(), np.zeros((15, 2))
        for row in seconds:
            texts = case.source.text.encode(), case.name.encode()
            self.call("specialize", *texts, values, block, ctypes.byref(ptx), row)
        return ptx.value, np.median(seconds, 0)

    def launch_times(self, saxpy):
        seconds = np.zeros((301, 3))
        self.call("launch_times", saxpy.encode(), ctypes.c_size_t(len(seconds)), seconds)
        return np.median(seconds, 0)
