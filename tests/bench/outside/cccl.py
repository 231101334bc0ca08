"""CUB and libcu++, from the toolkit."""

from functools import partial

import numpy as np
from case import HERE, Case, Launch, Source, Work, close, poisoned, rng, sample, uniform, wide
from numpy import int32 as i32
from numpy import uint32 as u32
from nvrtc import TOOLKIT_HEADERS

from outside import caller


def tiles(reference):
    keys = rng().integers(0, 2**32, (8192, 2048), u32)
    out, some = poisoned(keys.shape, u32), sample(8192)
    expected = reference(keys[some])
    return Work(
        [Launch(8192, 256, [keys, out])], lambda get: np.array_equal(get(out)[some], expected)
    )


def histogram():
    data, out = rng().integers(0, 256, (8192, 2048), np.uint8), poisoned((8192, 256), u32)
    some = sample(8192)
    expected = [np.bincount(row, minlength=256) for row in data[some]]
    return Work(
        [Launch(8192, 256, [data, out])], lambda get: np.array_equal(get(out)[some], expected)
    )


def run_lengths():
    values = rng().integers(0, 2**32, (8192, 256), u32)
    lengths, out = values % 15 + 1, np.zeros((8192, 4096), u32)
    some = sample(8192)
    rows = [np.repeat(values[i], lengths[i]) for i in some]
    expected = [np.pad(row, (0, 4096 - row.size)) for row in rows]
    launch = Launch(8192, 128, [values, lengths, out])
    return Work([launch], lambda get: np.array_equal(get(out)[some], expected))


def complex_functions():
    n = 1 << 22
    z, out = uniform(2 * n, -2, 2, np.float64).view(complex), poisoned(n, complex)
    some = sample(n, 1000)
    expected = np.exp(z[some]) / np.sqrt(z[some]) + np.log(z[some]) * np.tanh(z[some])
    return Work(
        [Launch(n // 256, 256, [z, out])], lambda get: close(get(out)[some], expected, 1e-13)
    )


def mdspan():
    n = 256
    u, out = uniform((n, n, n)), poisoned((n, n, n))
    launch = Launch((n // 32, n // 8, n // 8), (32, 8), [u, out, i32(n), i32(n), i32(n)])
    z, padded = sample(n, 8), np.pad(u, 1, "edge")
    expected = (
        sum(wide(padded[z + k, j : j + n, i : i + n]) for k, j, i in np.ndindex(3, 3, 3)) / 27
    )
    return Work([launch], lambda get: close(get(out)[z], expected))


def cases(_):
    text = (HERE / "kernels/cub.cu").read_text()
    references = {
        "radix_sort": np.sort,
        "merge_sort": np.sort,
        "scan": partial(np.cumsum, axis=1, dtype=u32),
    }
    for number, (name, reference) in enumerate(references.items(), 1):
        source = Source(text, [f"-DCHOICE={number}", *TOOLKIT_HEADERS], ("tiles",))
        yield Case(f"cub_{name}", source, partial(tiles, reference))
    for name, work in [
        ("cub_histogram", histogram),
        ("cub_run_lengths", run_lengths),
        ("libcudacxx_complex", complex_functions),
        ("libcudacxx_mdspan", mdspan),
    ]:
        yield Case(name, caller("cccl.cu", "run", [f"-D{name.upper()}", *TOOLKIT_HEADERS]), work)
