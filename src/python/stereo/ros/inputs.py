"""Image and CameraInfo messages, from rclpy or from a bag, as arrays and rigs."""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import Rig

Message = Any

_SYNONYMS = {"8UC1": "mono8", "8UC3": "bgr8", "8UC4": "bgra8", "16UC1": "mono16"}
_SYNONYMS |= {"16UC3": "bgr16", "16UC4": "bgra16", "32FC1": "mono32"}
_SAMPLES = {"8": "u1", "16": "u2", "32": "f4"}
# Of YUV only the luma is used: the bytes from pixel to pixel, and where the first is.
_LUMA = {"yuv422": (2, 1), "uyvy": (2, 1), "yuv422_yuy2": (2, 0), "yuyv": (2, 0)}
_LUMA |= dict.fromkeys(("nv12", "nv21", "nv24"), (1, 0))
_PINHOLE_MODELS = ("", "plumb_bob", "rational_polynomial")
_FISHEYE_MODELS = ("equidistant", "fisheye")


class View(NamedTuple):
    """One camera's image. `colour` and `bayer` are the matcher's keywords, where they apply."""

    header: Message
    pixels: NDArray[Any]
    colour: str | None = None
    bayer: str | None = None


class CameraInfo(NamedTuple):
    """What counts of the message, in a form that can be compared."""

    size: tuple[int, int]
    model: str
    k: tuple[float, ...]
    d: tuple[float, ...]
    r: tuple[float, ...]
    p: tuple[float, ...]
    region: tuple[int, int, int, int]
    binning: tuple[int, int]


def nanoseconds(header: Message) -> int:
    return int(header.stamp.sec) * 10**9 + int(header.stamp.nanosec)


def _samples(image: Message, sample: str, channels: int) -> NDArray[Any]:
    dtype = np.dtype((">" if image.is_bigendian else "<") + sample)
    pixel = channels * dtype.itemsize
    if image.step < image.width * pixel or len(image.data) < image.step * image.height:
        raise ValueError(
            f"a {image.width}x{image.height} {image.encoding} image has a step of {image.step} "
            f"and {len(image.data)} bytes, which is too few; check the camera's driver"
        )
    shape, strides = (image.height, image.width, channels), (image.step, pixel, dtype.itemsize)
    return np.ndarray(shape, dtype, image.data, strides=strides)


def to_view(image: Message) -> View:
    """The pixels are the message's own."""
    if image.encoding in _LUMA:
        step, first = _LUMA[image.encoding]
        return View(image.header, _samples(image, "u1", step)[:, :, first])
    encoding = _SYNONYMS.get(image.encoding, image.encoding)
    parts = re.fullmatch(r"(?:mono|(rgb|bgr)(a?)|bayer_([rgb]{4}))(8|16|32)", encoding)
    if not parts:
        raise ValueError(
            f"cannot read the encoding '{image.encoding}'; publish mono, RGB, BGR, Bayer or YUV"
        )
    colour, alpha, bayer, bits = parts.groups()
    channels = 4 if alpha else 3 if colour else 1
    return View(image.header, _samples(image, _SAMPLES[bits], channels), colour, bayer)


def to_camera_info(info: Message) -> CameraInfo:
    # ROS 1 spells the matrices in capitals.
    k, d, r, p = (tuple(getattr(info, name)) for name in ("kdrp" if hasattr(info, "k") else "KDRP"))
    region = info.roi.width, info.roi.height, info.roi.x_offset, info.roi.y_offset
    binning = info.binning_x, info.binning_y
    return CameraInfo((info.width, info.height), info.distortion_model, k, d, r, p, region, binning)


def _is_fisheye(left: CameraInfo, right: CameraInfo) -> bool:
    for models in (_PINHOLE_MODELS, _FISHEYE_MODELS):
        if left.model in models and right.model in models:
            return models is _FISHEYE_MODELS
    raise ValueError(
        f"camera_info has the lens models '{left.model}' and '{right.model}'; calibrate both "
        "cameras as plumb_bob, rational_polynomial or equidistant"
    )


def to_rig(left: CameraInfo, right: CameraInfo, raw: bool) -> Rig:
    if not left.p[0] or not right.p[0]:
        raise ValueError("camera_info is empty; calibrate the cameras, or give a file as calib")
    if not any(info.p[3] or info.p[7] for info in (left, right)):
        raise ValueError(
            "camera_info has no baseline: P[3] is 0 in both; calibrate the cameras as a pair, "
            "or give a file as calib"
        )
    lenses: dict[str, Any] = {}
    if raw:
        lenses = {"K1": left.k, "D1": left.d, "R1": left.r, "K2": right.k, "D2": right.d}
        lenses |= {"R2": right.r, "fisheye": _is_fisheye(left, right)}
    regions = left.region, right.region
    return Rig.from_opencv(
        left.size, P1=left.p, P2=right.p, regions=regions, binning=left.binning, **lenses
    )
