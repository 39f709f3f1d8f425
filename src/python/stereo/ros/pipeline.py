"""From a pair of views to a result, for the node and for bags alike."""

from collections.abc import Mapping
from typing import Any

from .. import PARAMETERS, Matcher, Result, Rig, read_image
from .inputs import CameraInfo, Message, View, to_rig

SIDES = ("left", "right")
# Not estimated as in the command: a robot's first frame says nothing of how near things will come.
USUAL_DISPARITIES = 64
# What the package raises for input that it cannot use.
FAILURES = (ValueError, TypeError, OSError, RuntimeError, MemoryError)
# Those that users may set, with their descriptions.
MATCHER_KEYWORDS = {name: parameter.help for name, parameter in PARAMETERS.items()} | {
    "disparities": f"search M to M+N-1; default: {USUAL_DISPARITIES}",
    "input_bits": "the bits in use of 16-bit samples",
    "backend": "auto, opencl, cpu or reference",
    "device": "an OpenCL device from 'stereo devices'",
    "threads": "CPU threads",
}
del MATCHER_KEYWORDS["unknown_depth"]  # ROS's conventions settle it


def check_keywords(values: Mapping[str, Any]) -> dict[str, Any]:
    """Leaves out what is None, adds the default range, and raises if a matcher would."""
    keywords = {name: value for name, value in values.items() if value is not None}
    keywords.setdefault("disparities", USUAL_DISPARITIES)
    Matcher(**keywords)
    return keywords


class Pipeline:
    """Keeps one matcher until its keywords, the calibration or the images' format change.

    Another thread may replace `keywords` or an entry of `infos` at any time.
    """

    def __init__(
        self, keywords: Mapping[str, Any], raw: bool, files: list[str], mask: str | None = None
    ) -> None:
        """`files`, if any, hold a calibration that takes the place of `infos`. `mask` is a file."""
        self.keywords = keywords
        self.infos: list[CameraInfo | None] = [None, None]
        self._raw = raw
        self._saved_rig = Rig.load(*files) if files else None
        self._mask = read_image(mask) if mask else None
        self._matcher: Matcher | None = None
        self._made_for: object = None

    def _rig(self, left: CameraInfo | None, right: CameraInfo | None) -> Rig:
        if self._saved_rig:
            return self._saved_rig
        if not left or not right:
            raise ValueError(
                f"the {'right' if left else 'left'} camera has no camera_info; "
                "publish it beside the images, or give a file as calib"
            )
        return to_rig(left, right, self._raw)

    def match(self, left: View, right: View, cloud: bool = False) -> tuple[Message, Result]:
        """The header of the image that the map belongs to, and the result.

        It holds the depth, and what a `cloud` needs only on request, since that takes a while.
        """
        if left.bayer != right.bayer or {left.colour, right.colour} == {"rgb", "bgr"}:
            raise ValueError("the cameras order their colours differently; use one encoding")
        colour = left.colour or right.colour or "rgb"
        keywords = {**self.keywords, "colour": colour, "bayer": left.bayer}
        keywords["outputs"] = ("depth", "points", "rectified") if cloud else ("depth",)
        infos = tuple(self.infos)
        needed = keywords, infos, left.pixels.shape, left.pixels.dtype
        if not self._matcher or needed != self._made_for:
            self._matcher = None  # frees its memory first
            rig = self._rig(*infos)
            self._matcher = Matcher(rig=rig, mask=self._mask, video=True, tune=True, **keywords)
            self._made_for = needed
        result = self._matcher(left.pixels, right.pixels)
        return (left, right)[result.camera.index].header, result
