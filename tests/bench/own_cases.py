"""Our own kernels, with their inputs and their references in NumPy."""

import math

import numpy as np
from case import (
    HERE,
    Case,
    Launch,
    Source,
    Struct,
    Work,
    close,
    poisoned,
    rng,
    sample,
    size,
    uniform,
    wide,
)
from numpy import float32 as f32
from numpy import int32 as i32
from nvrtc import TOOLKIT_HEADERS

CASES = []
MILLION = size(1 << 20, 1 << 13)


def case(file=None, kernel=None, options=(), tensor=False):
    def add(work):
        stem = file or work.__name__
        path = next(p for d in (HERE, HERE.parent) if (p := d / f"kernels/{stem}.cu").exists())
        text = path.read_text()
        folders = TOOLKIT_HEADERS if "#include" in text else []
        source = Source(text, list(options), (kernel or stem,), path.name, folders)
        CASES.append(Case(work.__name__, source, work, tensor))
        return work

    return add


@case()
def saxpy():
    n = 32 * MILLION
    x, y = uniform(n), uniform(n)
    launch = Launch(n // 256, 256, [i32(n), f32(0.5), x, y])
    return Work([launch], lambda get: close(get(y), 0.5 * x + y))


@case()
def triad():
    n = 32 * MILLION
    a, b, c = poisoned(n), uniform(n), uniform(n)
    launch = Launch(2048, 256, [a, b, c, f32(3), np.uint64(n // 4)])
    return Work([launch], lambda get: close(get(a), b + 3 * c))


@case()
def transpose():
    n = size(4096, 256)
    a, out = uniform((n, n)), poisoned((n, n))
    launch = Launch((n // 32, n // 32), (32, 8), [a, out, i32(n)])
    return Work([launch], lambda get: np.array_equal(get(out), a.T))


def product(n, tile, block, dtype=f32, sizes=1):
    a, b, c = uniform((n, n), -1, 1, dtype), uniform((n, n), -1, 1, dtype), poisoned((n, n))
    launch = Launch((n // tile, n // tile), block, [a, b, c, *[i32(n)] * sizes])
    rows = sample(n)
    return Work([launch], lambda get: close(get(c)[rows], wide(a[rows]) @ wide(b), 1e-4))


@case()
def matmul_plain():
    return product(size(1024, 128), 16, (16, 16))


@case("matmul", options=["-DTILE=32"])
def matmul_tiled():
    return product(size(1024, 128), 32, (32, 32), sizes=3)


@case()
def matmul_blocked():
    return product(size(2048, 256), 128, 256)


@case(tensor=True)
def matmul_tensor():
    return product(size(2048, 256), 64, 128, np.float16)


@case(kernel="reduce<float, 256>")
def reduce():
    x, sums = uniform(32 * MILLION), poisoned(1024)
    launch = Launch(1024, 256, [x, sums, i32(x.size)])
    return Work([launch], lambda get: close(get(sums), x.reshape(-1, 1024, 256).sum((0, 2), float)))


@case()
def dot_groups():
    x, y, sums = uniform(32 * MILLION), uniform(32 * MILLION), poisoned(8192)
    launch = Launch(1024, 256, [x, y, sums, i32(x.size)])
    expected = (x * y).reshape(-1, 8192, 32).sum((0, 2), float)
    return Work([launch], lambda get: close(get(sums), expected))


@case()
def histogram():
    data, bins = rng().integers(0, 256, 32 * MILLION, np.uint8), np.zeros(256, np.uint32)
    launch = Launch(1024, 256, [data, np.uint64(data.size), bins])
    return Work([launch], lambda get: np.array_equal(get(bins), np.bincount(data)))


@case()
def scan_warps():
    shape = size(4096, 16), 4096
    x, out = rng().integers(0, 100, shape, i32), poisoned(shape, i32)
    launch = Launch(len(x), 256, [x, out, i32(4096)])
    return Work([launch], lambda get: np.array_equal(get(out), x.cumsum(1, i32)))


@case()
def scan_tree():
    shape = size(16384, 16), 1024
    x, out = rng().integers(0, 100, shape, i32), poisoned(shape, i32)
    launch = Launch(len(x), 512, [x, out], shared=4096)
    return Work([launch], lambda get: np.array_equal(get(out), x.cumsum(1, i32) - x))


@case()
def heat():
    n = size(256, 64)
    u, out = uniform((n, n, n), dtype=np.float64), poisoned((n, n, n), np.float64)
    launch = Launch((n // 32, n // 4), (32, 4), [u, out, i32(n), np.float64(0.1)])
    z = 1 + sample(n - 2, 8)
    around = u[z - 1] + u[z + 1] + sum(np.roll(u[z], by, axis) for by in (-1, 1) for axis in (1, 2))
    expected = u[z] + 0.1 * (around - 6 * u[z])
    return Work(
        [launch], lambda get: close(get(out)[z, 1:-1, 1:-1], expected[:, 1:-1, 1:-1], 1e-13)
    )


@case()
def convolve():
    n = size(4096, 256)
    image, weights, out = uniform((n, n)), uniform((7, 7)), poisoned((n, n))
    launch = Launch((n // 32, n // 32), (32, 8), [image, out, i32(n)])
    padded, rows = np.pad(image, 3, "edge"), sample(n)
    expected = sum(w * wide(padded[rows + j, i : i + n]) for (j, i), w in np.ndenumerate(weights))
    return Work([launch], lambda get: close(get(out)[rows], expected), {"weights": weights})


def sparse(lanes, rows, longest):
    starts = np.concatenate([[0], rng().integers(1, longest, rows).cumsum()]).astype(i32)
    count = starts[-1]
    near = np.repeat(np.arange(rows, dtype=i32), np.diff(starts))
    columns = (near + rng().integers(0, 2000, count, i32)) % i32(rows)
    values, x, y = uniform(count), uniform(rows), poisoned(rows)
    launch = Launch(rows * lanes // 256, 256, [Struct([starts, columns, values, i32(rows)]), x, y])
    expected = np.add.reduceat(wide(values * x[columns]), starts[:-1])
    return Work([launch], lambda get: close(get(y), expected))


@case("sparse", "sparse<1>")
def sparse_by_thread():
    return sparse(1, 2 * MILLION, 16)


@case("sparse", "sparse<32>")
def sparse_by_warp():
    return sparse(32, MILLION // 8, 256)


@case()
def bitonic():
    shape = size(4096, 16), 1024
    keys, out = rng().integers(0, 2**32, shape, np.uint32), poisoned(shape, np.uint32)
    return Work(
        [Launch(len(keys), 512, [keys, out])], lambda get: np.array_equal(get(out), np.sort(keys))
    )


@case()
def nearest():
    n = MILLION // 4
    queries, points, out = uniform((n, 4)), uniform((1024, 4)), poisoned((n, 8))
    launch = Launch(n // 128, 128, [queries, points, i32(1024), out])
    some = sample(n)
    expected = np.sort(((wide(queries[some, None]) - points) ** 2).sum(2))[:, :8]
    return Work([launch], lambda get: close(get(out)[some], expected))


@case()
def nbody():
    n = size(132, 2) * 512
    bodies, out = uniform((n, 4)), poisoned((n, 3))
    launch = Launch(n // 256, 256, [bodies, out, i32(n)], shared=256 * 16)
    some = sample(n, 16)
    r = wide(bodies[:, :3]) - bodies[some, None, :3]
    expected = (r * (bodies[:, 3] * ((r * r).sum(2) + 0.01) ** -1.5)[..., None]).sum(1)
    return Work([launch], lambda get: close(get(out)[some], expected, 1e-4))


@case()
def monte_carlo():
    seeds, out = rng().integers(0, 2**64, MILLION, np.uint64), poisoned(MILLION)
    launch = Launch(MILLION // 256, 256, [seeds, out, i32(100), f32(1e-4), f32(0.02), f32(0.9)])
    some = sample(MILLION)
    state, draws = seeds[some], []
    for _ in range(200):
        state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
        draws.append(((state >> np.uint64(41)) + 0.5) / 2**23)
    normals = np.sqrt(-2 * np.log(draws[::2])) * np.cos(2 * np.pi * np.array(draws[1::2]))
    expected = np.maximum(np.exp((1e-4 + 0.02 * normals).cumsum(0)).mean(0) - 0.9, 0)
    return Work([launch], lambda get: close(get(out)[some], expected, 1e-4))


@case()
def black_scholes():
    n = 16 * MILLION
    inputs, out = [uniform(n, 20, 60), uniform(n, 20, 60), uniform(n, 0.2, 5)], poisoned((n, 2))
    launch = Launch(n // 256, 256, [*inputs, Struct([f32(0.03), f32(0.3)]), out, i32(n)])
    some = sample(n)
    spot, strike, years = (wide(array[some]) for array in inputs)
    cdf = np.vectorize(lambda x: math.erfc(-x / math.sqrt(2)) / 2)
    spread, discounted = 0.3 * np.sqrt(years), strike * np.exp(-0.03 * years)
    d1 = np.log(spot / discounted) / spread + spread / 2
    call = spot * cdf(d1) - discounted * cdf(d1 - spread)
    expected = np.stack([call, call - spot + discounted], 1)
    return Work([launch], lambda get: close(get(out)[some], expected))


@case()
def softmax():
    rows, width = size(16384, 64), 1024
    x, out = uniform((rows, width), -4, 4, np.float16), poisoned((rows, width), np.float16)
    launch = Launch(rows // 8, 256, [x, out, i32(width)])
    some = sample(rows)
    powers = np.exp(wide(x[some]))
    return Work([launch], lambda get: close(get(out)[some], powers / powers.sum(1)[:, None], 1e-3))


@case()
def layer_norm():
    rows, width = 8192, 4096
    x, out = uniform((rows, width), -1, 3, np.float16), poisoned((rows, width), np.float16)
    gain, bias = uniform(width, dtype=np.float16), uniform(width, dtype=np.float16)
    launch = Launch(rows, 256, [x, gain, bias, out, i32(width // 2)])
    some = sample(rows)
    centred = wide(x[some]) - wide(x[some]).mean(1)[:, None]
    expected = centred / np.sqrt(centred.var(1) + 1e-5)[:, None] * gain + bias
    return Work([launch], lambda get: close(get(out)[some], expected, 2e-3))


@case()
def kepler():
    n = 4 * MILLION
    means, eccentricities = uniform(n, -3, 3, np.float64), uniform(n, 0, 0.6, np.float64)
    out = poisoned((n, 2), np.float64)
    launch = Launch(n // 256, 256, [means, eccentricities, out, i32(n)])
    some = sample(n)
    e, anomaly = eccentricities[some], 0
    for _ in range(100):
        anomaly = means[some] + e * np.sin(anomaly)
    true = 2 * np.arctan(np.sqrt((1 + e) / (1 - e)) * np.tan(anomaly / 2))
    distance = 1 - e * np.cos(anomaly)
    expected = np.stack([true, np.log(distance ** (2.5 + e) + np.exp(-distance))], 1)
    return Work([launch], lambda get: close(get(out)[some], expected, 1e-13))


@case()
def march():
    def scene(x, y, z):
        ball = np.hypot(np.hypot(x - 2 * np.rint(x / 2), y), z - 5) - 0.6
        ring = np.hypot(np.hypot(x, z - 5) - 2, y) - 0.3
        blend = np.maximum(0.4 - abs(ball - ring), 0)
        return np.minimum(np.minimum(ball, ring) - blend**2 / 1.6, y + 1)

    n = size(2048, 128)
    image, some = poisoned((n, n)), sample(n)
    x, y = np.meshgrid(some, some)
    ray = np.array([x / n - 0.5, 0.1 - y / n, np.ones(x.shape)])
    ray /= np.linalg.norm(ray, axis=0)
    eye, travelled = np.array([0, 1.5, 0])[:, None, None], np.zeros(x.shape)
    for _ in range(96):
        room = scene(*(eye + ray * travelled))
        travelled += room * ((room >= 1e-3) & (travelled < 20))
    hit = eye + ray * travelled
    light = (scene(hit[0] + 0.03, hit[1] + 0.04, hit[2]) - scene(*hit)) / 0.05
    expected = (travelled < 20) * np.maximum(light, 0.05) ** 0.45 * np.exp(-0.05 * travelled)
    launch = Launch((n // 16, n // 16), (16, 16), [image, i32(n)])
    return Work([launch], lambda get: close(get(image)[y, x], expected, 1e-3))


@case()
def large_struct():
    n = 16 * MILLION
    x, knots, out = np.linspace(0, 1, n, dtype=f32), uniform(250), poisoned(n)
    launch = Launch(n // 256, 256, [x, out, Struct([i32(250), f32(2), *knots])])
    some = sample(n, 1000)
    expected = 2 * np.interp(x[some], np.linspace(0, 1, 250), knots)
    return Work([launch], lambda get: close(get(out)[some], expected, 1e-4))


@case()
def edit_distance():
    words = rng().integers(97, 101, (MILLION, 32), np.int8)
    pattern, out = words[5, :29][::-1].copy(), poisoned(MILLION, i32)
    launch = Launch(MILLION // 128, 128, [words, pattern, i32(pattern.size), out])
    some = sample(MILLION)
    row = [np.full(some.size, j) for j in range(33)]
    for letter in pattern:
        above, row = row, [row[0] + 1]
        for j in range(32):
            changed = above[j] + (words[some, j] != letter)
            row.append(np.minimum(np.minimum(above[j + 1], row[j]) + 1, changed))
    return Work([launch], lambda get: np.array_equal(get(out)[some], row[32]))


@case()
def matmul_casts():
    n = size(2048, 256)
    a, b, c = uniform((n, n), -1, 1), uniform((n, n), -1, 1), poisoned((n, n))
    launch = Launch((n // 128, n // 128), 256, [a, b, c, i32(n)])
    rows = sample(n)
    return Work([launch], lambda get: close(get(c)[rows], wide(a[:, rows].T) @ wide(b), 1e-4))


@case()
def byte_pool():
    shape = size(8192, 8), 256, 4
    data, out = rng().integers(0, 2**32, shape, np.uint32), poisoned(shape, np.uint32)
    launch = Launch(len(data), 256, [data, out, i32(4096), i32(32)], shared=2 * 4096)
    some = sample(len(data))
    expected = data[some]
    for step in range(32):
        other = expected[:, np.arange(256) ^ (step + 1)]
        expected = expected + np.roll(other, -1, 2)
    return Work([launch], lambda get: np.array_equal(get(out)[some], expected))


@case()
def gather_structs():
    n = MILLION // 2
    particles, order, out = uniform((n, 40)), rng().permutation(n).astype(i32), poisoned((n, 40))
    launch = Launch(n // 256, 256, [particles, out, order])
    some = sample(n, 1000)
    return Work([launch], lambda get: np.array_equal(get(out)[some], particles[order[some]]))


@case(options=["--use_fast_math"])
def ewald():
    n, box = size(132 * 1024, 256), np.array([0.3, 0.4, 0.5], f32)
    atoms, sums, out = uniform((n, 4)), uniform((7, 13, 13, 2), -1, 1), poisoned((n, 3))
    launch = Launch(n // 128, 128, [atoms, sums, out, Struct(list(box)), i32(n)])
    # Of each pair of opposite waves, the kernel visits the one that comes later in the table.
    waves = (np.indices((7, 13, 13)).reshape(3, -1).T - [0, 6, 6])[85:] * wide(box)
    real, imaginary = sums.reshape(-1, 2)[85:].T
    some, squares = sample(n), (waves**2).sum(1)
    phase = atoms[some, :3] @ waves.T
    weight = np.exp(-squares / 4) / squares * (real * np.sin(phase) - imaginary * np.cos(phase))
    expected = atoms[some, 3:] * (weight @ waves)
    return Work([launch], lambda get: close(get(out)[some], expected, 1e-4))


@case()
def block_atomics():
    shape = size(2048, 4), 4096
    bins, weights = rng().integers(0, 512, shape, i32), uniform(shape)
    sums, largest = np.zeros((len(bins), 64), f32), np.zeros(len(bins), i32)
    launch = Launch(len(bins), 256, [bins, weights, sums, largest, i32(4096)])
    some = sample(len(bins))
    expected = np.array([np.bincount(bins[i] % 64, weights[i]) for i in some])
    fullest = [np.bincount(bins[i]).max() for i in some]
    return Work(
        [launch],
        lambda get: close(get(sums)[some], expected) and list(get(largest)[some]) == fullest,
    )
