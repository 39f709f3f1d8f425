"""Scores the command's maps against truth, independently of the project's C code."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np


@dataclass
class Pair:
    left: Path
    right: Path
    truth: np.ndarray  # infinite where a pixel is not scored
    disparities: int


def read_pfm(path):
    _, size, scale, samples = path.read_bytes().split(b"\n", 3)
    columns, rows = (int(side) for side in size.split())
    dtype = np.dtype("f4").newbyteorder("<" if scale.startswith(b"-") else ">")
    return np.flipud(np.ndarray((rows, columns), dtype, samples))


def read_kitti_png(path):
    pixels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED) / 256
    pixels[pixels == 0] = np.inf
    return pixels


def visible_only(truth, mask_path):
    return np.where(cv2.imread(str(mask_path), cv2.IMREAD_GRAYSCALE) == 255, truth, np.inf)


def fill(disparity):
    """As KITTI does: a hole takes the farther of the nearest valid pixels in its row, and empty
    rows at the top and bottom repeat the nearest row."""
    filled = np.full(disparity.shape, np.inf)
    rows = [y for y, row in enumerate(disparity) if np.isfinite(row).any()]
    for y in rows:
        known = np.flatnonzero(np.isfinite(disparity[y]))
        values = np.concatenate([[np.inf], disparity[y, known], [np.inf]])
        following = np.searchsorted(known, np.arange(disparity.shape[1]))
        filled[y] = np.minimum(values[following], values[following + 1])
        filled[y, known] = disparity[y, known]
    return filled[np.arange(len(filled)).clip(rows[0], rows[-1])] if rows else filled


def over_one_pixel(error, _truth):
    return error > 1


def kitti_outlier(error, truth):
    return error > np.maximum(3, truth / 20)


def match(pair, options):
    """The map and its confidence. The range is the pair's own, unless the options give one."""
    with tempfile.TemporaryDirectory() as folder:
        out, confidence = Path(folder, "disparity.pfm"), Path(folder, "confidence.png")
        command = [os.environ["STEREO"], "--backend=cpu", f"--disparities={pair.disparities}"]
        command += [*options, "--diagnose=off", "--confidence", confidence]
        done = subprocess.run(
            [*command, pair.left, pair.right, out], capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return read_pfm(out), cv2.imread(str(confidence), cv2.IMREAD_UNCHANGED)


class Score(NamedTuple):
    """Percentages. Bad pixels are counted after filling, valid ones before."""

    bad: float
    valid: float
    bad_in_surer_half: float
    share_of_bad_in_surest_80: float


def mean_score(pairs, is_bad, *options):
    shares = []
    for pair in pairs:
        found, confidence = match(pair, options)
        scored = np.isfinite(pair.truth)
        bad = is_bad(abs(fill(found)[scored] - pair.truth[scored]), pair.truth[scored])
        ranked = bad[np.argsort(confidence[scored], kind="stable")]
        surer_half, surest_80 = ranked[len(bad) // 2 :], ranked[len(bad) // 5 :]
        valid = np.isfinite(found[scored]).mean()
        shares.append([bad.mean(), valid, surer_half.mean(), surest_80.sum() / bad.sum()])
    return Score(*100 * np.mean(shares, axis=0))
