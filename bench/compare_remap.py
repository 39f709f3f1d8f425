#!/usr/bin/env python3
"""Time what rectifying both 1080p views adds to a frame, beside OpenCV's remap of the same views.

`stereo bench` matches the raw pair with its calibration, and the rectified pair without; the
difference is the added time. Both are verified. Times are wall-clock medians in milliseconds.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from compare_opencv import ROOT, Image, median_ms, read_grey

SIZE = (1920, 1080)
MATRIX = np.array([[1170.0, 0, 955], [0, 1170, 545], [0, 0, 1]])
DISTORTION = np.array([-0.28, 0.07, 2e-4, -1e-4, 0])
ROTATION = cv2.Rodrigues(np.array([0.01, -0.015, 0.02]))[0]
TRANSLATION = np.array([[-0.1], [0.001], [0.002]])
FRAMINGS = {"cropped": 0.0, "with borders": 1.0}  # stereoRectify's alpha
# The CPU's added time would drown in the noise of real matching, so it gets next to none.
MATCHING = {
    "opencl": ["--preset", "standard", "--disparities", "128"],
    "cpu": ["--preset", "raw", "--disparities", "1", "--window", "1"],
}


def write_calibration(path: Path, alpha: float) -> list[tuple[Image, Image]]:
    """Returns each camera's rectification and projection."""
    first = (MATRIX, DISTORTION)
    r1, r2, p1, p2 = cv2.stereoRectify(*first, *first, SIZE, ROTATION, TRANSLATION, alpha=alpha)[:4]
    keys = {"M1": MATRIX, "M2": MATRIX, "D1": DISTORTION, "D2": DISTORTION}
    keys |= {"R1": r1, "R2": r2, "P1": p1, "P2": p2}
    path.write_text(json.dumps({key: value.tolist() for key, value in keys.items()}))
    return [(r1, p1), (r2, p2)]


def remap_both(raw: list[Image], maps: list[Any], out: list[Image]) -> None:
    for view, (first, second), target in zip(raw, maps, out, strict=True):
        cv2.remap(view, first, second, cv2.INTER_LINEAR, target)


def time_remap(raw: list[Image], cameras: list[tuple[Image, Image]], ours: list[Image]) -> float:
    """With whichever kind of map OpenCV is faster."""
    times = []
    for kind in (cv2.CV_16SC2, cv2.CV_32FC1):
        maps = [cv2.initUndistortRectifyMap(MATRIX, DISTORTION, *c, SIZE, kind) for c in cameras]
        out = [np.empty_like(view) for view in raw]
        times.append(median_ms(partial(remap_both, raw, maps, out)))
        if np.mean(np.abs(np.array(out, int) - ours) > 1) > 0.01:
            sys.exit("OpenCV's rectified images differ from ours")
    return min(times)


def time_frame(command: list[str]) -> float:
    report = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    if not report["verified"]:
        sys.exit("the output differs from the reference")
    return float(report["resident_ms"])


def compare(arguments: argparse.Namespace, folder: Path, framing: str) -> None:
    raw = [cv2.resize(read_grey(ROOT / f"data/{name}.png"), SIZE) for name in ("left", "right")]
    raw_files = [str(folder / f"raw{i}.pgm") for i in range(2)]
    left, right = (str(folder / f"rectified{i}.png") for i in range(2))
    for path, view in zip(raw_files, raw, strict=True):
        cv2.imwrite(path, view)
    cameras = write_calibration(folder / "rig.json", FRAMINGS[framing])
    calibrated = ["--calib", str(folder / "rig.json"), *raw_files]
    save = [str(folder / "map.pfm"), "--rectified-left", left, "--rectified-right", right]
    save += ["--backend", "cpu", "--diagnose", "off"]
    subprocess.run([arguments.stereo, *calibrated, *save], check=True, stdout=subprocess.DEVNULL)
    ours = [read_grey(Path(path)) for path in (left, right)]

    for backend in arguments.backends:
        bench = [arguments.stereo, "bench", "--json", "--method", "sad", "--backend", backend]
        bench += [*MATCHING[backend], "--threads", str(arguments.threads)]
        rounds = range(arguments.rounds)
        times = [
            (time_frame(bench + calibrated), time_frame([*bench, left, right])) for _ in rounds
        ]
        with_rig, without = map(statistics.median, zip(*times, strict=True))
        line = f"{framing:13}{backend:7} adds {with_rig - without:.3f} to {without:.3f}"
        if backend == "cpu":
            remap = statistics.median(time_remap(raw, cameras, ours) for _ in rounds)
            line += f"; OpenCV {cv2.__version__}'s remap takes {remap:.3f}"
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stereo", default=str(ROOT / "build/stereo"))
    parser.add_argument("--backends", nargs="+", choices=MATCHING, default=list(MATCHING))
    parser.add_argument("--threads", type=int, default=1, help="for both programs; default: 1")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    cv2.setNumThreads(arguments.threads)
    with tempfile.TemporaryDirectory() as folder:
        for framing in FRAMINGS:
            compare(arguments, Path(folder), framing)


if __name__ == "__main__":
    main()
