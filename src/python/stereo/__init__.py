"""Stereo matching on OpenCL and the CPU, with the same bytes on both.

    disparity = stereo.match(left, right, method="sgm", preset="dense")

    matcher = stereo.Matcher(rig=stereo.Rig.load("rig.yml"))
    depth = matcher(left, right).depth

Keywords are the options of the `stereo` command. Maps are float32, NaN where unknown.
"""

from . import _native
from ._files import Score, read_image, read_map, score
from ._findings import Finding, StereoWarning
from ._matcher import Matcher, match
from ._parameters import PARAMETERS, Parameter
from ._result import Camera, Result
from ._rig import Rig

__version__ = _native.version()
__all__ = [
    "PARAMETERS",
    "Camera",
    "Finding",
    "Matcher",
    "Parameter",
    "Result",
    "Rig",
    "Score",
    "StereoWarning",
    "match",
    "read_image",
    "read_map",
    "score",
]
