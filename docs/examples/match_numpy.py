"""Matches two NumPy arrays through ctypes."""

from ctypes import CDLL, Structure, byref, c_int, c_size_t, c_uint32, c_void_p, sizeof
from ctypes import create_string_buffer as make_buffer

import numpy as np
from numpy.typing import NDArray

library = CDLL("libstereo.so.0")
METHOD_SAD, PRESET_STANDARD = 0, 0


# A struct states its size, so it may end early, or leave room for the fields that a preset fills.
class Params(Structure):
    _fields_ = [
        ("size", c_uint32),
        ("method", c_int),
        ("min_disparity", c_int),
        ("disparities", c_int),
        ("others", c_int * 64),
    ]


class Config(Structure):
    _fields_ = [("size", c_uint32), ("width", c_int), ("height", c_int)]


class Frame(Structure):
    _fields_ = [
        ("size", c_uint32),
        ("left", c_void_p),
        ("right", c_void_p),
        ("left_stride", c_size_t),
        ("right_stride", c_size_t),
        ("disparity", c_void_p),
    ]


def call(name: str, *arguments: object) -> None:
    error = make_buffer(4096)
    if library[name](*arguments, error):
        raise RuntimeError(error.value.decode())


def match(
    left: NDArray[np.uint8], right: NDArray[np.uint8], disparities: int
) -> NDArray[np.float32]:
    """The disparity of two grey images; infinity where invalid. For video, keep the matcher."""
    height, width = left.shape
    pair = np.ascontiguousarray([left, right], np.uint8)
    disparity = np.empty((height, width), np.float32)

    params = Params(sizeof(Params))
    call("stereo_params_preset", byref(params), METHOD_SAD, PRESET_STANDARD)
    params.disparities = disparities
    config = Config(sizeof(Config), width, height)
    frame = Frame(sizeof(Frame), pair[0].ctypes.data, pair[1].ctypes.data)
    frame.disparity = disparity.ctypes.data

    matcher = c_void_p()
    call("stereo_matcher_create", byref(config), byref(params), byref(matcher))
    try:
        call("stereo_match", matcher, byref(frame))
    finally:
        library.stereo_matcher_destroy(matcher)
    return disparity


if __name__ == "__main__":
    wall = np.random.default_rng(1).integers(0, 256, (240, 332), np.uint8)
    print(f"disparity at the centre: {match(wall[:, :-12], wall[:, 12:], 32)[120, 160]:.0f}")
