"""All the cases of the benchmark."""

from dataclasses import replace

import case  # noqa: F401, I001 (it makes the modules of peer/ and corpus/ visible)
import own_cases
import tensor_cases
from outside import cccl, cupy, cutlass, ffmpeg, glm, hashcat, pycuda, vkfft, warp

ORIGINS = [hashcat, cccl, vkfft, cupy, cutlass, ffmpeg, warp, glm, pycuda]


def cases(corpus):
    """Every third outside case is held out. Do not tune the compiler on those, so that their mean
    says what to expect of code that we have not seen. Add outside cases at the end, or three at a
    time, so that the same ones stay held out."""
    outside = [each for origin in ORIGINS for each in origin.cases(corpus)]
    marked = [replace(each, outside=True, held_out=i % 3 == 2) for i, each in enumerate(outside)]
    return own_cases.CASES + tensor_cases.CASES + marked
