"""Matching pairs, over the library's processor."""

from __future__ import annotations

import os
import re
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import nullcontext
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._findings import warn
from ._images import BAYER, Image
from ._parameters import PARAMETERS, resolve, to_settings
from ._result import BACKENDS, Result
from ._rig import Rig

# The values of STEREO_WANT_... and WANT_FIXED_POINT.
_OUTPUTS = {
    "disparity": 0,
    "confidence": 1,
    "depth": 2,
    "points": 4,
    "rectified": 8,
    "right_disparity": 16,
    "occlusion": 16,
}
FIXED_POINT = 1 << 16
_NEED_A_RIG = {"depth", "points", "rectified"}
_WIDEST_USUAL_BASELINE = 2.0  # metres


def _check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} takes {', '.join(choices)}, not {value!r}")


def _output_bits(outputs: Iterable[str] | None, rig: Rig | None, rectifies: bool) -> int:
    if outputs is None:
        outputs = ("confidence", "depth", "points") if rig else ("confidence",)
    bits = 0
    for output in [outputs] if isinstance(outputs, str) else outputs:
        _check_choice("outputs", output, _OUTPUTS)
        if output in _NEED_A_RIG and not rig and not (rectifies and output == "rectified"):
            raise ValueError(f"{output} needs the cameras' geometry; give a rig")
        bits |= _OUTPUTS[output]
    return bits


def _to_bytes(limit: int | str) -> int:
    parts = re.fullmatch(r"(\d+)([KMG]?)", str(limit).upper())
    if not parts:
        raise ValueError(f"memory_limit takes bytes, or a size such as '64M', not {limit!r}")
    return int(parts[1]) << {"": 0, "K": 10, "M": 20, "G": 30}[parts[2]]


def _doubt_unit(baseline: float) -> Iterator[str]:
    if baseline > _WIDEST_USUAL_BASELINE:
        yield (
            f"the baseline is taken as {baseline:g} metres, which is unusually wide; if that is "
            "wrong, give the files' unit, as in Rig.load(path, unit='mm')"
        )


def _cache_folder() -> bytes:
    """The command's, so that both share compiled kernels and tuning. Empty if there is none."""
    folders = os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache")
    return next((os.fsencode(f"{path}/stereo") for path in folders if os.path.isabs(path)), b"")


class _Processor:
    """The library's processor, with the state that belongs to one process."""

    def __init__(self, arguments: tuple[Any, ...], video: bool) -> None:
        self.handle = _native.create_processor(*arguments)
        self.process_id = os.getpid()
        # The library lets threads share a processor, unless its pairs are a video.
        self.lock = threading.RLock() if video else nullcontext()
        self.is_fresh = True
        self.findings: list[str] = []


class Matcher:
    """Matches pair after pair, and keeps its memory and kernels between them.

    Threads may share it. A child of fork, or a pickled copy, starts afresh with its settings.

    Further keywords decide the map. They are the command's options, and `PARAMETERS` lists them:
    `method="sgm"`, `preset="dense"`, `disparities=96`, `subpixel=False`, ...

    rig: the images are these cameras', and are rectified if they need it.
    mask: of the left image's size; where it is 0 or False, nothing is matched.
    outputs: what a result holds beside the disparity: "confidence", "depth", "points",
        "rectified", "right_disparity" and "occlusion". By default the first, and with a rig the
        first three.
    colour: the order of the channels, "rgb" or "bgr".
    bayer: the images are mosaics, such as "rggb".
    input_bits: the bits in use of 16-bit samples. By default they are guessed.
    video: the pairs are one video, so range, bit depth and camera order carry over from frame to
        frame. By default only with `temporal=True`.
    diagnose: look for swapped, unrectified or blank images. By default in the first pair, and
        throughout a video.
    warn: issue findings as `StereoWarning`, besides listing them in the result.

    These never change the map:

    backend: "auto" (the best GPU, else the CPU), "opencl", "cpu" or "reference".
    device, variant: as `stereo devices` lists them.
    max_work_group, threads, memory_limit: caps; the last is in bytes, or as in "64M".
    tune: on a GPU that shares the host's memory, the very first pair waits some seconds while the
        kernel variants and the CPU are timed. The fastest is saved for later runs.
    """

    def __init__(
        self,
        *,
        rig: Rig | None = None,
        mask: ArrayLike | None = None,
        outputs: Iterable[str] | None = None,
        colour: str = "rgb",
        bayer: str | None = None,
        input_bits: int | None = None,
        video: bool | None = None,
        diagnose: bool | None = None,
        warn: bool = True,
        backend: str = "auto",
        device: int | str | None = None,
        variant: str | None = None,
        max_work_group: int | None = None,
        threads: int | None = None,
        memory_limit: int | str | None = None,
        tune: bool = True,
        **parameters: object,
    ) -> None:
        if not isinstance(rig, Rig | None):
            raise TypeError(f"rig must be a Rig, not {type(rig).__name__}; see stereo.Rig.load")
        _check_choice("backend", backend, BACKENDS)
        if device is not None and backend in ("cpu", "reference"):
            raise ValueError(f"device names an OpenCL device; leave it or backend='{backend}' out")
        _check_choice("colour", colour, ("rgb", "bgr"))
        if bayer is not None:
            _check_choice("bayer", bayer, BAYER)
        settings = to_settings(parameters)
        self._parameters = resolve(settings)
        self._rig = rig
        self._mask = None if mask is None else Image("mask", mask).array.copy()
        self._outputs = _output_bits(outputs, rig, self._parameters["rectify"] == "auto")
        self._format = colour, bayer
        self._video = bool(self._parameters["temporal"] if video is None else video)
        self._diagnose = self._video or None if diagnose is None else diagnose
        self._warns = warn
        self._arguments = (
            settings,
            self._outputs,
            self._video,
            tune,
            input_bits or 0,
            BACKENDS.index(backend),
            None if device is None else str(device),
            variant,
            max_work_group or 0,
            threads or 0,
            _to_bytes(memory_limit or 0),
        )
        self._processor: _Processor | None = None
        self._own_processor()
        self._warn_of_ignored(name for name, _ in settings)

    def _warn_of_ignored(self, names: Iterable[str]) -> None:
        method = self._parameters["method"]
        warn(
            f"{name} has no effect with method='{method}'; leave it out, or change the method"
            for name in names
            if method not in PARAMETERS[name].methods
        )

    def _own_processor(self) -> _Processor:
        """An inherited one has lost its threads and its device, and may be locked for good."""
        if not self._processor or self._processor.process_id != os.getpid():
            self._processor = _Processor((*self._arguments, _cache_folder()), self._video)
        return self._processor

    def __getstate__(self) -> dict[str, object]:
        return {**self.__dict__, "_processor": None}

    @property
    def parameters(self) -> dict[str, bool | int | float | str]:
        """The value of every parameter, with those that the preset gives."""
        return dict(self._parameters)

    def __call__(self, left: ArrayLike, right: ArrayLike, mask: ArrayLike | None = None) -> Result:
        """Matches a pair, without holding the GIL.

        The images are (height, width) or (height, width, 3 or 4), of uint8, uint16, or floats on
        any scale. A mask takes the place of the matcher's own.
        """
        return Result(self._process(left, right, mask, self._outputs))

    def _process(
        self, left: ArrayLike, right: ArrayLike, mask: ArrayLike | None, outputs: int
    ) -> _native.Processed:
        views = Image("left", left, *self._format), Image("right", right, *self._format)
        mask = self._mask if mask is None else mask
        region = None if mask is None else Image("mask", mask)
        calibration = self._rig._calibration(views[0].description[1:3]) if self._rig else None
        processor = self._own_processor()
        notices: list[str] = []
        with processor.lock:
            diagnose = processor.is_fresh if self._diagnose is None else self._diagnose
            processed = _native.process(
                processor.handle,
                views[0].description,
                views[1].description,
                region.description if region else None,
                calibration.packed if calibration else None,
                not diagnose,
                outputs,
                notices,
            )
            if processor.is_fresh and calibration and calibration.unit_is_doubtful:
                notices += _doubt_unit(Result(processed).camera.baseline)
            processor.is_fresh = False
            findings = processed["findings"]
            if self._warns:
                notices += [text for name, text in findings if name not in processor.findings]
            if self._video:  # a finding that lasts is issued once
                processor.findings = [name for name, _ in findings]
        warn(notices)
        return processed

    def reset(self) -> None:
        """Forgets the earlier pairs, as after a cut in a video or a change of its size."""
        processor = self._own_processor()
        with processor.lock:
            _native.reset(processor.handle)
            processor.is_fresh = True
            processor.findings = []


# Opening a GPU takes far longer than a match, so a loop over `match` keeps its matcher.
_latest: tuple[str, Matcher] | None = None


def match(
    left: ArrayLike, right: ArrayLike, *, mask: ArrayLike | None = None, **keywords: Any
) -> NDArray[np.float32]:
    """The left view's disparity in pixels, NaN where unknown. Keywords are those of `Matcher`."""
    global _latest
    keywords = {"outputs": (), "video": False, "diagnose": True, "tune": False, **keywords}
    key, latest = repr(keywords), _latest
    if not latest or latest[0] != key:
        latest = _latest = key, Matcher(**keywords)
    return latest[1](left, right, mask).disparity
