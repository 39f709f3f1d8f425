#!/usr/bin/env python3
"""Prints how `--preset best` scores on pairs that are enlarged 4 times, with noise added.

usage: enlarged_pairs.py STEREO SCENE...

A SCENE is a folder as in Middlebury 2014 or ETH3D. The figures are the percentages of non-occluded
pixels that are out by more than one of the original's pixels. A column's heading gives the
interpolation, and the noise's deviation in grey levels. Needs numpy and OpenCV's Python module.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cv2
import numpy as np

Array = np.ndarray[Any, Any]

FACTOR = 4
INTERPOLATIONS = {
    "cubic": cv2.INTER_CUBIC,
    "linear": cv2.INTER_LINEAR,
    "lanczos": cv2.INTER_LANCZOS4,
    "nearest": cv2.INTER_NEAREST,
}
CASES = [("cubic", 0), ("cubic", 2), ("cubic", 5), ("linear", 2), ("lanczos", 2), ("nearest", 2)]


def read_grey(path: Path) -> Array:
    image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if image is None:
        sys.exit(f"cannot read {path}")
    return image


def read_map(path: Path) -> Array:
    """A little-endian PFM. OpenCV would divide Middlebury's by the scale in their headers."""
    width, height = map(int, path.read_bytes()[:40].split()[1:3])
    return np.frombuffer(path.read_bytes()[-4 * width * height :], "<f4").reshape(-1, width)[::-1]


def match(stereo: str, views: list[Array], disparities: int) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{name}" for name in ("left.pgm", "right.pgm", "map.pfm")]
        for file, view in zip(files[:2], views, strict=True):
            cv2.imwrite(file, view)
        options = ["--preset=best", f"--disparities={disparities}", "--diagnose=off"]
        subprocess.run([stereo, *options, *files], check=True, capture_output=True)
        return read_map(Path(files[2]))


def enlarged(view: Array, interpolation: str, noise: int, random: np.random.Generator) -> Array:
    large = cv2.resize(view, None, None, FACTOR, FACTOR, INTERPOLATIONS[interpolation])
    noisy = large + noise * random.standard_normal(large.shape, np.float32)
    return np.asarray(noisy.round().clip(0, 255), np.uint8)


def scores(stereo: str, scene: Path) -> list[float]:
    """Of the original, and then of each case."""
    views = [read_grey(scene / f"im{i}.png") for i in range(2)]
    truth = read_map(scene / "disp0GT.pfm")
    scored = (read_grey(scene / "mask0nocc.png") == 255) & np.isfinite(truth)
    disparities = max(64, 16 * (int(truth[scored].max()) // 16 + 1))
    maps = [match(stereo, views, disparities)]
    random = np.random.default_rng(1)
    for case in CASES:
        large = [enlarged(view, *case, random) for view in views]
        found = match(stereo, large, FACTOR * disparities)
        maps.append(found[FACTOR // 2 :: FACTOR, FACTOR // 2 :: FACTOR] / FACTOR)
    return [100 * float((abs(found[scored] - truth[scored]) > 1).mean()) for found in maps]


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    headings = ["original", *(f"{interpolation} {noise}" for interpolation, noise in CASES)]
    print(" " * 18 + "".join(f"{heading:>11}" for heading in headings))
    for scene in map(Path, sys.argv[2:]):
        figures = "".join(f"{bad:11.1f}" for bad in scores(sys.argv[1], scene))
        print(f"{scene.name:18}{figures}", flush=True)


if __name__ == "__main__":
    main()
