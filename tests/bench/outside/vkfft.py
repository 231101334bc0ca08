"""Kernels that VkFFT generates."""

import os
import subprocess
import tempfile
from functools import partial

import numpy as np
from case import HERE, Case, Launch, Source, Work, close, sample, uniform
from nvrtc import TOOLKIT


def transform(points, text):
    sizes = [int(word) for word in text.splitlines()[-1].split()[1:]]
    data, some = uniform((4096, 2 * points), -1, 1).view(np.complex64), sample(4096)
    launch = Launch(tuple(sizes[:3]), tuple(sizes[3:6]), [data, data], sizes[6], "VkFFT_main")
    return Work([launch], lambda get: close(get(data)[some], np.fft.fft(data[some])))


def cases(_):
    with tempfile.TemporaryDirectory() as folder:
        includes = [f"-I{TOOLKIT}/include", f"-I{os.environ.get('VKFFT_INCLUDE', '/usr/include')}"]
        build = ["cc", "-w", *includes, HERE / "vkfft_source.c", "-lm", "-o", f"{folder}/print"]
        subprocess.run(build, check=True)
        for points in (4096, 2310):
            text = subprocess.check_output([f"{folder}/print", str(points), "4096"], text=True)
            yield Case(f"vkfft_{points}", Source(text), partial(transform, points, text))
