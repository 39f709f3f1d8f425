"""StereoBM and StereoSGBM, for scripts written for OpenCV.

The calls and the format are OpenCV's, but the map is this library's. Further keywords of the
constructors go to `stereo.Matcher`, as in `preset="dense"`, and override what OpenCV's give.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._matcher import FIXED_POINT, Matcher
from ._parameters import PARAMETERS

__all__ = [
    "STEREO_BM_PREFILTER_NORMALIZED_RESPONSE",
    "STEREO_BM_PREFILTER_XSOBEL",
    "STEREO_MATCHER_DISP_SCALE",
    "STEREO_MATCHER_DISP_SHIFT",
    "STEREO_SGBM_MODE_HH",
    "STEREO_SGBM_MODE_HH4",
    "STEREO_SGBM_MODE_SGBM",
    "STEREO_SGBM_MODE_SGBM_3WAY",
    "StereoBM",
    "StereoBM_create",
    "StereoMatcher",
    "StereoSGBM",
    "StereoSGBM_create",
]

STEREO_MATCHER_DISP_SHIFT = 4
STEREO_MATCHER_DISP_SCALE = 16
STEREO_BM_PREFILTER_NORMALIZED_RESPONSE, STEREO_BM_PREFILTER_XSOBEL = range(2)
STEREO_SGBM_MODE_SGBM, STEREO_SGBM_MODE_HH, STEREO_SGBM_MODE_SGBM_3WAY = range(3)
STEREO_SGBM_MODE_HH4 = 3

_Kind = TypeVar("_Kind", bound="StereoMatcher")


def _accessors(
    name: str,
) -> tuple[Callable[[StereoMatcher], Any], Callable[[StereoMatcher, Any], None]]:
    def getter(self: StereoMatcher) -> Any:
        return self._values[name]

    def setter(self: StereoMatcher, value: Any) -> None:
        if value != self._values[name]:
            self._values[name] = value
            self._matcher = None

    return getter, setter


def _within_limits(**values: int) -> dict[str, int]:
    """For the tuning values, where OpenCV allows more than is of use."""
    return {
        name: int(min(max(value, PARAMETERS[name].lowest), PARAMETERS[name].highest))
        for name, value in values.items()
    }


class StereoMatcher(ABC):
    """What both matchers share."""

    def __init__(self, keywords: dict[str, Any], **values: Any) -> None:
        self._keywords = keywords
        self._values = values
        self._matcher: Matcher | None = None

    @abstractmethod
    def _method_parameters(self) -> dict[str, Any]: ...

    def _parameters(self) -> dict[str, Any]:
        values = self._values
        return {
            "min_disparity": values["minDisparity"],
            "disparities": values["numDisparities"],
            **_within_limits(
                uniqueness=values["uniquenessRatio"],
                speckle_size=values["speckleWindowSize"],
                lr_tolerance=values["disp12MaxDiff"] or 1,
            ),
            **({"lr_tolerance": "off"} if values["disp12MaxDiff"] < 0 else {}),
            **self._method_parameters(),
        }

    def compute(
        self, left: ArrayLike, right: ArrayLike, disparity: NDArray[Any] | None = None
    ) -> NDArray[np.int16]:
        """The left view's disparity x 16, and (minDisparity - 1) x 16 where it is unknown.

        Colour images are BGR. `disparity` receives the map if it has its shape and type.
        """
        if not self._matcher:
            keywords = {"colour": "bgr", "outputs": (), **self._parameters(), **self._keywords}
            self._matcher = Matcher(**keywords)
        processed = self._matcher._process(left, right, None, FIXED_POINT)
        fixed: NDArray[np.int16] = np.ndarray(processed["shape"], np.int16, processed["disparity"])
        if disparity is None or (disparity.shape, disparity.dtype) != (fixed.shape, fixed.dtype):
            disparity = fixed
        # The library's invalid value is the lowest of all.
        np.maximum(fixed, (processed["range"][0] - 1) * STEREO_MATCHER_DISP_SCALE, out=disparity)
        return disparity

    @classmethod
    def create(cls: type[_Kind], *arguments: Any, **keywords: Any) -> _Kind:
        """The constructor, under its other name in OpenCV."""
        return cls(*arguments, **keywords)

    getMinDisparity, setMinDisparity = _accessors("minDisparity")
    getNumDisparities, setNumDisparities = _accessors("numDisparities")
    getBlockSize, setBlockSize = _accessors("blockSize")
    getDisp12MaxDiff, setDisp12MaxDiff = _accessors("disp12MaxDiff")
    getPreFilterCap, setPreFilterCap = _accessors("preFilterCap")
    getUniquenessRatio, setUniquenessRatio = _accessors("uniquenessRatio")
    getSpeckleWindowSize, setSpeckleWindowSize = _accessors("speckleWindowSize")
    getSpeckleRange, setSpeckleRange = _accessors("speckleRange")


class StereoBM(StereoMatcher):
    """Block matching: `method="sad"`."""

    def __init__(self, numDisparities: int = 0, blockSize: int = 21, **keywords: Any) -> None:
        super().__init__(
            keywords,
            minDisparity=0,
            numDisparities=numDisparities if numDisparities > 0 else 64,
            blockSize=blockSize,
            disp12MaxDiff=-1,
            preFilterCap=31,
            uniquenessRatio=15,
            speckleWindowSize=0,
            speckleRange=0,
            preFilterType=STEREO_BM_PREFILTER_XSOBEL,
            preFilterSize=9,
            textureThreshold=10,
            smallerBlockSize=0,
            roi1=(0, 0, 0, 0),
            roi2=(0, 0, 0, 0),
        )

    def _method_parameters(self) -> dict[str, Any]:
        values = self._values
        return {
            "method": "sad",
            **_within_limits(
                window=values["blockSize"],
                prefilter_cap=values["preFilterCap"],
                # Unlike StereoSGBM, OpenCV's StereoBM counts this in sixteenths.
                speckle_range=math.ceil(values["speckleRange"] / STEREO_MATCHER_DISP_SCALE),
            ),
        }

    getPreFilterType, setPreFilterType = _accessors("preFilterType")
    getPreFilterSize, setPreFilterSize = _accessors("preFilterSize")
    getTextureThreshold, setTextureThreshold = _accessors("textureThreshold")
    getSmallerBlockSize, setSmallerBlockSize = _accessors("smallerBlockSize")
    getROI1, setROI1 = _accessors("roi1")
    getROI2, setROI2 = _accessors("roi2")


class StereoSGBM(StereoMatcher):
    """Semi-global matching: `method="sgm"`."""

    def __init__(
        self,
        minDisparity: int = 0,
        numDisparities: int = 16,
        blockSize: int = 3,
        P1: int = 0,
        P2: int = 0,
        disp12MaxDiff: int = 0,
        preFilterCap: int = 0,
        uniquenessRatio: int = 0,
        speckleWindowSize: int = 0,
        speckleRange: int = 0,
        mode: int = STEREO_SGBM_MODE_SGBM,
        **keywords: Any,
    ) -> None:
        super().__init__(
            keywords,
            minDisparity=minDisparity,
            numDisparities=numDisparities,
            blockSize=blockSize,
            P1=P1,
            P2=P2,
            disp12MaxDiff=disp12MaxDiff,
            preFilterCap=preFilterCap,
            uniquenessRatio=uniquenessRatio,
            speckleWindowSize=speckleWindowSize,
            speckleRange=speckleRange,
            mode=mode,
        )

    def _method_parameters(self) -> dict[str, Any]:
        return {"method": "sgm", **_within_limits(speckle_range=self._values["speckleRange"])}

    getP1, setP1 = _accessors("P1")
    getP2, setP2 = _accessors("P2")
    getMode, setMode = _accessors("mode")


StereoBM_create = StereoBM
StereoSGBM_create = StereoSGBM
