"""PyCUDA's complex numbers."""

import numpy as np
from case import Case, Launch, Work, close, poisoned, sample, uniform

from outside import caller, python_package


def lambert():
    """Newton's method finds Lambert's W, so w * exp(w) must give z."""
    n = 1 << 22
    z, out, some = uniform(2 * n, 0.1, 9).view(np.complex64), poisoned(n, np.complex64), sample(n)

    def check(get):
        w = get(out)[some].astype(complex)
        return close(w * np.exp(w), z[some])

    return Work([Launch(n // 256, 256, [z, out, np.int32(8)])], check)


def cases(corpus):
    options = ["-default-device", f"-I{python_package(corpus / 'bench', 'pycuda')}/cuda"]
    yield Case("pycuda_lambert", caller("pycuda.cu", "newton", options), lambert)
