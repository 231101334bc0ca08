"""FFmpeg's video filters, on planar frames whose three planes have the same size."""

import numpy as np
from case import Case, Launch, Source, Texture, Work, poisoned, rng, sample, wide
from numpy import float32 as f32
from numpy import int32 as i32


def frame(width, height):
    """Returns three planes, and the rows and columns to check, which avoid the edges."""
    planes = list(rng().integers(0, 256, (3, height, width), np.uint8))
    return planes, tuple(np.meshgrid(8 + sample(height - 16), 8 + sample(width - 16)))


def over(plane, args):
    return Launch((plane.shape[1] // 32, plane.shape[0] // 16), (32, 16), args)


def truncates(got, expected):
    """Whether the bytes are the values rounded down, but for the error of floats."""
    return (abs(got + 0.5 - expected) < 0.51).all()


def bilateral():
    planes, (y, x) = frame(2048, 1024)
    outs, sizes = [poisoned(p.shape, np.uint8) for p in planes], [i32(2048), i32(1024), i32(2048)]
    args = [*(Texture(p, True) for p in planes), *outs, *sizes, *sizes, i32(9), f32(3), f32(80)]
    pixels, sums, total = np.stack(planes), 0, 0
    for j, i in np.array(list(np.ndindex(9, 9))) - 4:
        near = wide(pixels[:, y + j, x + i])
        weight = np.exp(-(i * i + j * j) / 18 - ((near - pixels[:, y, x]) ** 2).sum(0) / 12800)
        sums, total = sums + weight * near, total + weight
    return Work(
        [over(outs[0], args)],
        lambda get: truncates(np.array([get(out)[y, x] for out in outs]), sums / total),
    )


def yadif():
    frames, (y, x) = frame(8192, 4096)
    out, sizes = poisoned((4096, 8192), np.uint8), [i32(8192), i32(4096)]
    args = [out, *map(Texture, frames), *sizes, i32(8192), *sizes, i32(0), i32(1), np.bool_(False)]
    before, now, after = (lambda j, i=0, f=f: f[y + j, x + i].astype(int) for f in frames)

    def along(slope):
        score = sum(abs(now(-1, i + slope) - now(1, i - slope)) for i in (-1, 0, 1))
        return np.array([score, (now(-1, slope) + now(1, -slope)) // 2])

    best = along(0)
    for direction in (-1, 1):
        better = True
        for slope in (direction, 2 * direction):
            better = better & (along(slope)[0] < best[0])
            best = np.where(better, along(slope), best)
    upper, middle, lower = ((before(j) + now(j)) // 2 for j in (-2, 0, 2))
    changes = [(abs(f(-1) - now(-1)) + abs(f(1) - now(1))) // 2 for f in (before, after)]
    gaps, outer = [middle - now(-1), middle - now(1)], [upper - now(-1), lower - now(1)]
    low, high = np.min([*gaps, np.max(outer, 0)], 0), np.max([*gaps, np.min(outer, 0)], 0)
    room = np.max([abs(before(0) - now(0)), *changes, low, -high], 0)
    expected = np.where(y % 2, np.clip(best[1], middle - room, middle + room), now(0))
    return Work([over(out, args)], lambda get: np.array_equal(get(out)[y, x], expected))


def chroma_key():
    planes, (y, x) = frame(4096, 2048)
    outs, sizes = (
        [poisoned((2048, 4096), np.uint8) for _ in range(4)],
        [i32(4096), i32(2048), i32(4096)],
    )
    args = [
        *(Texture(p, True) for p in planes),
        *outs,
        *sizes,
        *sizes,
        *map(f32, (54, 34, 0.3, 0.4)),
    ]
    u, v = (
        wide(np.array([p[y + j - 1, x + i - 1] for j, i in np.ndindex(3, 3)])) for p in planes[1:]
    )
    distance = np.hypot(u - 54, v - 34).mean(0) / (255 * np.sqrt(2))
    expected = 255 * np.clip((distance - 0.3) / 0.4, 0, 1)
    return Work([over(outs[0], args)], lambda get: truncates(get(outs[3])[y, x], expected))


def overlay():
    (main, top, alpha), at = frame(8192, 4096)
    pitch = i32(8192)
    args = [i32(0), i32(0), main, pitch, top, pitch, pitch, i32(4096), alpha, pitch, i32(1), i32(1)]
    expected = main[at] + alpha[at] / 255 * (wide(top[at]) - main[at])
    return Work([over(main, args)], lambda get: truncates(get(main)[at], expected))


def cases(corpus):
    root = corpus / "ffmpeg"
    for work, file, kernel in [
        (bilateral, "bilateral", "Process_uchar"),
        (yadif, "yadif", "yadif_uchar"),
        (chroma_key, "chromakey", "Process_uchar"),
        (overlay, "overlay", "Overlay_Cuda"),
    ]:
        path = root / f"libavfilter/vf_{file}_cuda.cu"
        source = Source(path.read_text(), ["-default-device", f"-I{root}"], (kernel,), str(path))
        yield Case(f"ffmpeg_{work.__name__}", source, work)
