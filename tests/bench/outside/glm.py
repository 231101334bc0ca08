"""GLM's matrices and quaternions."""

import numpy as np
from case import Case, Launch, Work, close, poisoned, rng, sample, uniform, wide
from nvrtc import TOOLKIT_HEADERS

from outside import caller


def inverse():
    n = 1 << 20
    matrices = uniform((n, 4, 4), -1, 1) + 4 * np.eye(4, dtype=np.float32)
    out, some = poisoned(matrices.shape), sample(n)
    expected = np.linalg.inv(wide(matrices[some]))
    return Work(
        [Launch(n // 256, 256, [matrices, out])], lambda get: close(get(out)[some], expected)
    )


def skinning():
    n, poses = 1 << 22, uniform((64, 2, 4), 0.1, 1)
    poses /= np.linalg.norm(poses, axis=2, keepdims=True)
    vertices, bones = uniform((n, 3), -1, 1), rng().integers(0, 64, (n, 4), np.uint8)
    weights, out, some = uniform((n, 4)), poisoned((n, 3)), sample(n)
    launch = Launch(n // 256, 256, [vertices, bones, weights, poses, np.float32(0.3), out])
    first, second = wide(poses).swapaxes(0, 1)
    angle = np.arccos((first * second).sum(1, keepdims=True))
    turns = ((np.sin(0.7 * angle) * first + np.sin(0.3 * angle) * second) / np.sin(angle))[
        bones[some]
    ]
    axis, scalar, point = turns[..., :3], turns[..., 3:], vertices[some, None]
    turned = point + 2 * np.cross(axis, np.cross(axis, point) + scalar * point)
    expected = (weights[some, :, None] * turned).sum(1)
    return Work([launch], lambda get: close(get(out)[some], expected, 1e-4))


def cases(corpus):
    # Without this macro GLM includes cuda.h, which NVRTC cannot compile.
    options = [
        "-default-device",
        "-DCUDA_VERSION=13000",
        f"-I{corpus}/bench/include",
        f"-I{corpus}/bench/std",
        *TOOLKIT_HEADERS,
    ]
    for work in (inverse, skinning):
        source = caller("glm.cu", "run", [*options, f"-D{work.__name__.upper()}"])
        yield Case(f"glm_{work.__name__}", source, work)
