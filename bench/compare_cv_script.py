"""Runs OpenCV's usual scripts with cv2 and with stereo.cv, for time and bad pixels.

usage: compare_cv_script.py MIDDLEBURY_FOLDER
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import stereo
import stereo.cv

RUNS = 7


def sgbm(module: Any, disparities: int) -> Any:
    """With the arguments of OpenCV's samples."""
    return module.StereoSGBM_create(
        minDisparity=0,
        numDisparities=disparities,
        blockSize=5,
        P1=8 * 3 * 5**2,
        P2=32 * 3 * 5**2,
        disp12MaxDiff=1,
        uniquenessRatio=10,
        speckleWindowSize=100,
        speckleRange=32,
    )


def bm(module: Any, disparities: int) -> Any:
    """With the arguments of OpenCV's tutorial."""
    return module.StereoBM_create(numDisparities=disparities, blockSize=15)


def fastest_ms(work: Callable[[], object]) -> float:
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def measure(scene: Path, matcher_for: Callable[[int], Any], read_as: int) -> tuple[float, ...]:
    """Milliseconds, and bad-2 with the holes counted as wrong, then filled, then left out."""
    pair = [cv2.imread(str(scene / name), read_as) for name in ("im0.png", "im1.png")]
    calibration = dict(line.split("=") for line in (scene / "calib.txt").read_text().splitlines())
    matcher = matcher_for(-(-int(calibration["ndisp"]) // 16) * 16)
    disparity = matcher.compute(*pair).astype(np.float32) / 16
    disparity[disparity < 0] = np.nan
    truth, mask = stereo.read_map(scene / "disp0GT.pfm"), stereo.read_image(scene / "mask0nocc.png")
    score = stereo.score(disparity, truth, mask=mask)
    milliseconds = fastest_ms(partial(matcher.compute, *pair))
    return milliseconds, score.bad_with_holes[2], score.bad_filled[2], score.bad_valid[2]


def main() -> None:
    scenes = sorted(path.parent for path in Path(sys.argv[1]).glob("*/disp0GT.pfm"))
    print(f"OpenCV {cv2.__version__}; means of {len(scenes)} scenes")
    print(f"{'':16}{'ms':>8}{'bad-2':>8}{'filled':>8}{'valid':>8}")
    for create, read_as in (sgbm, cv2.IMREAD_COLOR), (bm, cv2.IMREAD_GRAYSCALE):
        for module in cv2, stereo.cv:
            rows = [measure(scene, partial(create, module), read_as) for scene in scenes]
            means = "".join(f"{statistics.mean(column):8.1f}" for column in zip(*rows, strict=True))
            print(f"{create.__name__:6}{module.__name__:10}{means}")


if __name__ == "__main__":
    main()
