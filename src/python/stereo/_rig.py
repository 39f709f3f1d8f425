"""Calibrated pairs of cameras."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._findings import warn

Size: TypeAlias = tuple[int, int]
Rectangle: TypeAlias = tuple[int, int, int, int]
Path: TypeAlias = str | bytes | os.PathLike[Any]

_DISTORTION_TERMS = 12
_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}


class Calibration(NamedTuple):
    """A rig, for images of one size."""

    packed: bytes
    unit_is_doubtful: bool = False


def _matrix(name: str, given: ArrayLike | None, count: int) -> bytes:
    values = np.zeros(count) if given is None else np.asarray(given, np.float64)
    if values.size != count:
        raise ValueError(f"{name} must have {count} numbers, not the shape {values.shape}")
    return values.tobytes()


def _distortion(name: str, given: ArrayLike | None) -> bytes:
    terms: NDArray[np.float64] = np.asarray(() if given is None else given, np.float64).ravel()
    if terms[_DISTORTION_TERMS:].any():
        raise ValueError(f"{name} has a tilted sensor; calibrate without CALIB_TILTED_MODEL")
    return terms[:_DISTORTION_TERMS].tobytes().ljust(_DISTORTION_TERMS * terms.itemsize, b"\0")


def _read(
    paths: tuple[bytes, ...], unit: float, baseline: float, fisheye: bool, camera: int, size: Size
) -> Calibration:
    notices: list[str] = []
    packed, has_unit = _native.load_calibration(
        paths, size, False, unit, baseline, fisheye, camera, notices
    )
    warn(notices)
    return Calibration(packed, not has_unit or bool(unit or baseline))


def _from_focal(focal: float, baseline: float, size: Size) -> Calibration:
    return Calibration(_native.focal_calibration(size, focal, baseline))


def _fixed(packed: bytes, _size: Size) -> Calibration:
    return Calibration(packed)


class Rig:
    """Two calibrated cameras, for `Matcher(rig=...)`. Make one with `load` or a `from_` method.

    Sizes are (width, height), as in OpenCV. Images of another size but the same shape are taken
    to be scaled ones, with a warning.
    """

    def __init__(self, calibrate: Callable[[Size], Calibration]) -> None:
        self._calibrate = calibrate
        self._by_size: dict[Size, Calibration] = {}

    def _calibration(self, size: Size) -> Calibration:
        if size not in self._by_size:
            self._by_size[size] = self._calibrate(size)
        return self._by_size[size]

    @classmethod
    def load(
        cls,
        path: Path,
        *more_paths: Path,
        unit: float | str | None = None,
        baseline: float | None = None,
        fisheye: bool = False,
        camera: int | None = None,
    ) -> Rig:
        """Reads the files that the command's --calib takes.

        They are checked now, and read again with the first pair of each size, since some formats
        state no size and others hold several.

        unit: what 1 is in the files: "mm", "cm", "m", "in", or a number of metres.
        baseline: scale the lengths so that the baseline is this, in metres.
        fisheye: files that name no lens model are of fisheye lenses.
        camera: use this camera and the next, of a file that has more.
        """
        if isinstance(unit, str):
            if unit not in _METRES:
                raise ValueError(f"unit takes {', '.join(_METRES)} or metres, not '{unit}'")
            unit = _METRES[unit]
        paths = tuple(os.path.abspath(os.fsencode(name)) for name in (path, *more_paths))
        options = unit or 0.0, baseline or 0.0, fisheye, -1 if camera is None else camera
        _native.load_calibration(paths, (1, 1), True, *options, [])
        return cls(partial(_read, paths, *options))

    @classmethod
    def from_focal(cls, focal: float, baseline: float) -> Rig:
        """For rectified images, centred on their cameras' axes. The focal length is in pixels."""
        return cls(partial(_from_focal, focal, baseline))

    @classmethod
    def from_opencv(
        cls,
        size: Size,
        *,
        K1: ArrayLike | None = None,
        D1: ArrayLike | None = None,
        K2: ArrayLike | None = None,
        D2: ArrayLike | None = None,
        R: ArrayLike | None = None,
        T: ArrayLike | None = None,
        R1: ArrayLike | None = None,
        R2: ArrayLike | None = None,
        P1: ArrayLike | None = None,
        P2: ArrayLike | None = None,
        fisheye: bool = False,
        regions: tuple[Rectangle, Rectangle] | None = None,
        binning: Size = (1, 1),
    ) -> Rig:
        """From the matrices of stereoCalibrate and stereoRectify, or of ROS's CameraInfo.

        For raw images give K1, D1, K2 and D2, with either R and T, or R1, R2, P1 and P2.
        For rectified images give P1 and P2 alone.

        regions: each camera delivers only this (width, height, x, y) of its image; zeros: all.
        binning: and averages blocks of this size.
        """
        calibration = _native.make_calibration(
            size,
            (fisheye, fisheye),
            _matrix("K1", K1, 9) + _matrix("K2", K2, 9),
            _distortion("D1", D1) + _distortion("D2", D2),
            _matrix("R", R, 9),
            _matrix("T", T, 3),
            _matrix("R1", R1, 9) + _matrix("R2", R2, 9),
            _matrix("P1", P1, 12) + _matrix("P2", P2, 12),
        )
        whole = 0, 0, 0, 0
        calibration = _native.reduce_calibration(calibration, regions or (whole, whole), binning)
        return cls(partial(_fixed, calibration))
