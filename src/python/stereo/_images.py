"""Arrays as the library takes and gives them."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

# The values of stereo_sample and stereo_layout.
_SAMPLES: list[np.dtype[Any]] = [np.dtype(np.uint8), np.dtype(np.uint16), np.dtype(np.float32)]
_GREY = 0
_COLOUR = {"rgb": {3: 1, 4: 3}, "bgr": {3: 2, 4: 4}}
BAYER = {"rggb": 5, "bggr": 6, "grbg": 7, "gbrg": 8}


def _with_library_samples(name: str, image: NDArray[Any]) -> NDArray[Any]:
    if image.dtype in _SAMPLES:
        return image
    if image.dtype.kind == "f":
        return image.astype(np.float32)
    if image.dtype.kind == "b":
        return np.where(image, np.uint8(255), np.uint8(0))
    low, high = image.min(), image.max()
    if low < 0 or high > 65535:
        raise ValueError(
            f"{name} has {image.dtype} values from {low} to {high}, and integers must lie "
            "within 0 to 65535; convert it to floats, which may have any scale"
        )
    # Wide integers are what Python's lists and numpy's arithmetic make of 8-bit pictures.
    return image.astype(np.uint8 if image.itemsize != 2 and high < 256 else np.uint16)


def _as_array(given: ArrayLike) -> NDArray[Any]:
    """What a masked array hides, as rasterio's do for missing data, becomes NaN."""
    if isinstance(given, np.ma.MaskedArray) and given.mask.any():
        return np.where(given.mask, np.float32(np.nan), given.data)
    return np.asarray(given)


def _as_image(name: str, given: ArrayLike) -> NDArray[Any]:
    image = _as_array(given)
    if image.dtype.kind not in "buif":
        found = f"an array of {image.dtype}" if image.ndim else type(given).__name__
        remedy = "its file could not be read" if given is None else "stereo.read_image reads files"
        raise TypeError(f"{name} must be an array of numbers, not {found}; {remedy}")
    if image.ndim == 3 and image.shape[2] == 1:
        image = image[:, :, 0]
    if not (image.ndim == 2 or image.ndim == 3 and image.shape[2] in (3, 4)) or not image.size:
        channels_first = image.ndim == 3 and image.shape[0] in (1, 3, 4)
        raise ValueError(
            f"{name} has the shape {image.shape}; give (height, width), or (height, width, 3 or 4)"
            + (", as np.moveaxis(image, 0, -1) does" if channels_first else "")
        )
    return _with_library_samples(name, image)


def _has_packed_rows(image: NDArray[Any]) -> bool:
    return (
        image.flags.aligned
        and image[0].flags.c_contiguous
        and image.strides[0] >= image.nbytes // len(image)
    )


class Image:
    """An array that the library can read. It is a copy only if the given one would not do."""

    __slots__ = ("array", "description")

    def __init__(
        self, name: str, given: ArrayLike, colour: str = "rgb", bayer: str | None = None
    ) -> None:
        image = _as_image(name, given)
        if not _has_packed_rows(image):
            image = image.copy(order="C")
        if image.ndim == 2:
            layout = BAYER[bayer] if bayer else _GREY
        elif bayer:
            raise ValueError(f"{name} is in colour, and so no mosaic; leave bayer out")
        else:
            layout = _COLOUR[colour][image.shape[2]]
        height, width = image.shape[:2]
        sample = _SAMPLES.index(image.dtype)
        self.array = image
        self.description = image.ctypes.data, width, height, layout, sample, image.strides[0]


def to_array(image: _native.ImageOut) -> NDArray[Any]:
    pixels, width, height, channels, sample = image
    shape = (height, width) if channels == 1 else (height, width, channels)
    return np.ndarray(shape, _SAMPLES[sample], pixels)
