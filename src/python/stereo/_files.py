"""Reading images and maps, and scoring a map against the truth."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._findings import warn
from ._images import Image, to_array
from ._rig import Path

# In the order of stereo_criterion.
_CRITERIA: tuple[float | str, ...] = (0.5, 1, 2, 4, "d1")


def read_image(path: Path) -> NDArray[Any]:
    """Reads a picture as the command does: upright, grey or RGB, with the file's kind of sample."""
    notices: list[str] = []
    image = to_array(_native.load_image(os.fsencode(path), notices))
    warn(notices)
    return image


def read_map(
    path: Path, *, scale: int | None = None, zero_unknown: bool = False
) -> NDArray[np.float32]:
    """Reads disparities from any file that `stereo eval` takes; NaN where unknown.

    scale: stored values per pixel. By default as the file says, else KITTI's 256.
    zero_unknown: 0 is unknown in a file of floats, as it is in one of integers.
    """
    notices: list[str] = []
    pixels = to_array(_native.load_map(os.fsencode(path), scale or 0, zero_unknown, notices))
    warn(notices)
    pixels[~np.isfinite(pixels)] = np.nan
    return pixels


@dataclass(frozen=True)
class Score:
    """The figures of `stereo eval`. One is NaN where there is nothing to average.

    The `bad` tables give the percentage of wrong pixels for the keys 0.5, 1, 2 and 4 (wrong by
    more than so many pixels) and "d1" (KITTI's outliers). Errors are in pixels.
    """

    scored_pixels: int
    """Those that have a truth."""
    valid_pixels: int
    """Those of them that have an estimate."""
    bad: dict[float | str, float]
    """Of all scored pixels, with holes not counted as wrong: Middlebury's bad."""
    bad_with_holes: dict[float | str, float]
    """Holes count as wrong: Middlebury's totbad."""
    bad_valid: dict[float | str, float]
    """Among the valid pixels."""
    bad_filled: dict[float | str, float]
    """After filling the holes from the background, as KITTI ranks."""
    mean_error_valid: float
    mean_error_filled: float
    rms_error_valid: float
    rms_error_filled: float


def _as_map(name: str, given: ArrayLike) -> Image:
    pixels = np.asarray(given)
    if pixels.dtype.kind != "f" or pixels.ndim != 2:
        raise ValueError(
            f"{name} must be (height, width) floats, in pixels and NaN where unknown, not "
            f"{pixels.shape} of {pixels.dtype}; stereo.read_map reads files that way"
        )
    return Image(name, given)


def score(
    estimate: ArrayLike,
    truth: ArrayLike,
    *,
    mask: ArrayLike | None = None,
    clip: int | None = None,
    round: bool = False,
) -> Score:
    """Scores a map as Middlebury and KITTI do. The truth may be 2 or 4 times as large.

    mask: of the truth's size; only pixels that are True, or 255, are scored.
    clip: first clip the estimate to 0 to this (Middlebury's ndisp).
    round: and round it to whole pixels (Middlebury's isint).
    """
    maps = _as_map("the estimate", estimate), _as_map("the truth", truth)
    region = None if mask is None else Image("the mask", mask)
    notices: list[str] = []
    figures = _native.score(
        maps[0].description,
        maps[1].description,
        region.description if region else None,
        clip or 0,
        round,
        notices,
    )
    warn(notices)
    by_counting = np.frombuffer(figures[2]).reshape(len(_CRITERIA), -1).T.tolist()
    bad, with_holes, valid, filled = (dict(zip(_CRITERIA, row, strict=True)) for row in by_counting)
    return Score(*figures[:2], bad, with_holes, valid, filled, *figures[3:])
