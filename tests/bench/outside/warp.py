"""The linear algebra and the geometry of NVIDIA Warp, with the options that Warp gives NVRTC."""

import numpy as np
from case import Case, Launch, Work, close, poisoned, sample, uniform, wide
from numpy import int32 as i32

from outside import caller, python_package


def svd():
    n = 1 << 21
    a, out, some = uniform((n, 3, 3), -1, 1), poisoned((n, 3, 3)), sample(n)
    u, sigma, v = np.linalg.svd(wide(a[some]))
    expected = (
        u * sigma[:, None] ** 2 @ u.swapaxes(1, 2) + v.swapaxes(1, 2) * sigma[:, None] ** 2 @ v
    )
    return Work(
        [Launch(n // 256, 256, [a, out])], lambda get: close(get(out)[some], expected, 1e-4)
    )


def scene(count, result):
    """Returns a launch over points and triangles, its output, and those to check, as float64."""
    n = 1 << 19
    points, triangles = uniform((n, 3), -1, 1), uniform((count, 3, 3), -1, 1)
    out, some = poisoned((n, *result)), sample(n)
    launch = Launch(n // 256, 256, [points, triangles, i32(count), out])
    return launch, lambda get: get(out)[some], wide(points[some]), wide(triangles)


def weights_of_closest(points, triangles):
    """For each point and triangle, the closest point is on the face or on one of the edges."""
    offsets = triangles - points[:, None, None]
    sides = (triangles[:, :2] - triangles[:, 2:]).swapaxes(1, 2)
    face = (np.linalg.pinv(sides) @ -offsets[:, :, 2, :, None])[..., 0]
    options = [np.concatenate([face, 1 - face.sum(2, keepdims=True)], 2)]
    for i, j in [(0, 1), (1, 2), (2, 0)]:
        edge = triangles[:, j] - triangles[:, i]
        along = np.clip(-(offsets[:, :, i] * edge).sum(2) / (edge**2).sum(1), 0, 1)[..., None]
        options.append((1 - along) * np.eye(3)[i] + along * np.eye(3)[j])
    options = np.array(options)
    distances = np.linalg.norm((options[..., None] * offsets).sum(3), axis=3)
    distances[0][options[0].min(2) < 0] = np.inf
    return np.take_along_axis(options, distances.argmin(0)[None, ..., None], 0)[0], distances.min(0)


def closest_point():
    launch, result, points, triangles = scene(64, ())
    expected = weights_of_closest(points, triangles)[1].min(1)
    return Work([launch], lambda get: close(result(get), expected, 1e-4))


def adjoint():
    launch, result, points, triangles = scene(32, (3,))

    def loss(at):
        return (weights_of_closest(at, triangles)[0] @ [1, 2, 0]).sum(1)

    expected = np.array([loss(points + h) - loss(points - h) for h in 1e-7 * np.eye(3)]).T / 2e-7
    return Work([launch], lambda get: close(result(get), expected, 1e-3))


def rays():
    launch, result, directions, triangles = scene(64, ())
    # A ray from the origin hits a triangle if its direction is a positive mix of the corners.
    mix = np.einsum("ri,tij->rtj", directions, np.linalg.inv(triangles))
    expected = np.where(mix.min(2) >= 0, 1 / mix.sum(2), 100).min(1).clip(0, 100)
    return Work([launch], lambda get: np.allclose(result(get), expected, 1e-3, 1e-5))


def cases(corpus):
    native = python_package(corpus / "bench", "warp") / "native"
    options = ["-default-device", "--restrict", "-DNDEBUG", "-DWP_ENABLE_MATHDX=0", f"-I{native}"]
    for work in (svd, closest_point, adjoint, rays):
        source = caller("warp.cu", "run", [*options, f"-D{work.__name__.upper()}"])
        yield Case(f"warp_{work.__name__}", source, work)
