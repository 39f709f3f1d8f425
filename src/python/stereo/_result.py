"""What a matcher returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _native
from ._findings import Finding
from ._images import to_array

# In the order of stereo_backend.
BACKENDS = ("auto", "opencl", "cpu", "reference")


@dataclass(frozen=True, eq=False)
class Camera:
    """The rectified camera that a map belongs to: the one on the left, or the upper one.

    depth = focal length along the baseline * baseline / (disparity + disparity_offset)
    """

    index: int
    """0 if it took the `left` image, 1 if it took `right`."""
    vertical: bool
    """The other camera is below it, and disparity is a difference in y."""
    focal_x: float
    focal_y: float
    centre_x: float
    centre_y: float
    baseline: float
    disparity_offset: float
    rotation: NDArray[np.float64]
    """3x3, from the raw camera's frame to this one's."""
    projection: NDArray[np.float64]
    """3x4, from a point to its pixel of the map."""


class Result:
    """The maps of one pair. The arrays are the caller's: later pairs leave them alone.

    Asking for one that is not among the matcher's `outputs` raises AttributeError.
    """

    def __init__(self, processed: _native.Processed) -> None:
        self._processed = processed

    def _array(
        self, output: str, data: bytearray | None, dtype: DTypeLike, *channels: int
    ) -> NDArray[Any]:
        if data is None:
            raise self._missing(output)
        return np.ndarray(self._processed["shape"] + channels, dtype, data)

    def _missing(self, output: str) -> AttributeError:
        if output in ("depth", "points", "rectified", "camera") and not self._processed["camera"]:
            return AttributeError(f"{output} needs the cameras' geometry; give the matcher a rig")
        return AttributeError(
            f"{output} was not asked for; add '{output}' to the matcher's outputs"
        )

    @property
    def disparity(self) -> NDArray[np.float32]:
        """x in the left image minus x in the right, in pixels; NaN where unknown."""
        return self._array("disparity", self._processed["disparity"], np.float32)

    @property
    def right_disparity(self) -> NDArray[np.float32]:
        """The same for the right view's pixels, with the same sign."""
        return self._array("right_disparity", self._processed["right_disparity"], np.float32)

    @property
    def confidence(self) -> NDArray[np.uint8]:
        """0 for an invalid pixel, up to 127 for a filled one, from 128 for a measured one."""
        return self._array("confidence", self._processed["confidence"], np.uint8)

    @property
    def occlusion(self) -> NDArray[np.uint8]:
        """255 for a left pixel that both cameras see, 128 for a hidden one, 0 where unknown."""
        return self._array("occlusion", self._processed["occlusion"], np.uint8)

    @property
    def depth(self) -> NDArray[np.float32]:
        """z in the rig's unit, which is metres for files; NaN where unknown."""
        return self._array("depth", self._processed["depth"], np.float32)

    @property
    def points(self) -> NDArray[np.float32]:
        """(height, width, 3): x right, y down and z forward of `camera`; NaN where unknown."""
        return self._array("points", self._processed["points"], np.float32, 3)

    @property
    def rectified(self) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
        """The image that the map belongs to, then the other; grey or RGB."""
        first, second = self._processed["rectified"]
        if not first or not second:
            raise self._missing("rectified")
        return to_array(first), to_array(second)

    @property
    def camera(self) -> Camera:
        """The geometry of the map."""
        camera = self._processed["camera"]
        if not camera:
            raise self._missing("camera")
        rotation, projection = (np.frombuffer(matrix).reshape(3, -1) for matrix in camera[8:])
        return Camera(*camera[:8], rotation, projection)

    @property
    def findings(self) -> list[Finding]:
        """Likely reasons for a poor map; empty if none was seen."""
        return [Finding(*finding) for finding in self._processed["findings"]]

    @property
    def searched(self) -> range:
        """The disparities that were searched, whether given or estimated."""
        first, count = self._processed["range"]
        return range(first, first + count)

    @property
    def match_scale(self) -> int:
        """By how much the views were shrunk for matching, whether given or chosen."""
        return max(self._processed["match_scale"], 1)  # still open while a video is blind

    @property
    def input_bits(self) -> int:
        """The significant bits of a sample, whether given or guessed."""
        return self._processed["input_bits"]

    @property
    def backend(self) -> str:
        """Where the work ran: "opencl", "cpu" or "reference"."""
        return BACKENDS[self._processed["backend"]]

    @property
    def device(self) -> str:
        """The name of the processor or GPU."""
        return self._processed["device"]
