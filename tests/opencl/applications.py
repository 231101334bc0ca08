#!/usr/bin/python3
"""Compiles darktable's and FFmpeg's OpenCL to PTX, which ptxas must accept.

usage: applications.py FOLDER [N]    FOLDER is what ../corpus/fetch-opencl prints; takes every Nth file
"""

import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import api

sys.path.insert(0, str(api.ROOT / "tests/peer"))
from nvrtc import TOOLKIT, ptxas_complaint  # noqa: E402

# FFmpeg writes these settings before its sources, and joins two of them.
TONEMAP = """
    constant float tone_param = 1, desat_param = 0.5f, target_peak = 1, sdr_avg = 0.25f, scene_threshold = 0.2f;
    constant float rgb2rgb[9] = {2, 1, 3}, yuv_matrix[9] = {3, 2, 1}, rgb_matrix[9] = {1, 3, 2};
    constant float3 luma_src = {0.3f, 0.6f, 0.1f}, luma_dst = {0.2f, 0.7f, 0.1f};
    #define TONE_FUNC hable
    #define DETECTION_FRAMES 63
    #define chroma_loc 1
    #define linearize eotf_st2084
    #define delinearize inverse_eotf_bt1886
"""


def judge(path):
    source = path.read_text()
    if path.stem in ("tonemap", "colorspace_common") and "ffmpeg" in path.parts:
        source = TONEMAP + "".join(
            path.with_stem(s).read_text() for s in ("tonemap", "colorspace_common")
        )
    try:
        program = api.compile_for("sm_90", source, str(path), ["--language=cl", f"-I{path.parent}"])
    except api.Error as error:
        return str(error)
    return ptxas_complaint(api.text_of(program, "ptx").encode())


def main():
    folder, every = Path(sys.argv[1]), int((*sys.argv[2:], 1)[0])
    if not (TOOLKIT / "bin/ptxas").exists():
        print("SKIPPED applications: NO PTXAS\n0 passed, 0 failed, 1 skipped")
        return 0
    failed = 0
    with ProcessPoolExecutor(int(os.environ.get("JOBS", 2))) as pool:
        for name in "darktable", "ffmpeg":
            paths = sorted((folder / name).rglob("*.cl"))[::every]
            misses = [
                f"  missed {p.name}: {fault}"
                for p, fault in zip(paths, pool.map(judge, paths), strict=True)
                if fault
            ]
            print(f"{name}: {len(paths) - len(misses)} of {len(paths)} files", *misses, sep="\n")
            failed += not paths or len(misses) > 0.05 * len(paths)
    print(f"{2 - failed} passed, {failed} failed, 0 skipped")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
