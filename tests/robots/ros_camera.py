"""A rendered camera's ROS messages, and the command's results for it.

`make` builds a message from the name of its type and its fields.
"""

import cv2
import numpy as np
from command_test import read_image
from geometry.rendered_rig import SIZE, Rig, calib_options

RIG = Rig(rotation=cv2.Rodrigues((0.02, 0.02, 0.015))[0])
VIEWS = RIG.render()
# Without CALIB_ZERO_DISPARITY, the principal points differ.
RECTIFICATION = {"flags": 0, "alpha": 0}
KEYS = RIG.opencv_keys() | RIG.rectification_keys(**RECTIFICATION)
FOCAL, OFFSET = KEYS["P1"][0, 0], KEYS["P2"][0, 2] - KEYS["P1"][0, 2]
BASELINE = np.linalg.norm(RIG.translation)


def header(make, camera, nanoseconds):
    seconds, rest = divmod(nanoseconds, 10**9)
    stamp = make("builtin_interfaces/msg/Time", sec=seconds, nanosec=rest)
    return make("std_msgs/msg/Header", stamp=stamp, frame_id=("left", "right")[camera])


def image(make, camera, nanoseconds=0, pixels=None, encoding="mono8"):
    pixels = VIEWS[camera] if pixels is None else pixels
    return make(
        "sensor_msgs/msg/Image",
        header=header(make, camera, nanoseconds),
        height=pixels.shape[0],
        width=pixels.shape[1],
        encoding=encoding,
        is_bigendian=int(pixels.dtype.byteorder == ">"),
        step=pixels[0].nbytes,
        data=np.frombuffer(pixels.tobytes(), np.uint8),
    )


def camera_info(make, camera):
    k, d, r, p = (np.array(KEYS[f"{key}{camera + 1}"], float).ravel() for key in "MDRP")
    whole = dict.fromkeys(("x_offset", "y_offset", "height", "width"), 0)
    return make(
        "sensor_msgs/msg/CameraInfo",
        header=header(make, camera, 0),
        height=SIZE[1],
        width=SIZE[0],
        distortion_model="plumb_bob",
        d=d,
        k=k,
        r=r,
        p=p,
        binning_x=0,
        binning_y=0,
        roi=make("sensor_msgs/msg/RegionOfInterest", **whole, do_rectify=False),
    )


def pixels_of(message, dtype="<f4"):
    return np.frombuffer(message.data, dtype).reshape(message.height, message.width)


def run_command(test, *options):
    """Its disparity and depth, NaN where unknown. It also leaves depth.png and cloud.ply."""
    options = ("--disparities", 64, *calib_options(test, *RIG.ros(**RECTIFICATION)), *options)
    pair = test.write_pair(*VIEWS)
    test.match(*pair, *options, "--depth", "depth.png", "--cloud", "cloud.ply")
    disparity = test.match(*pair, *options, "--depth", "depth.pfm")
    maps = disparity, read_image(test.folder / "depth.pfm")
    test.assertGreater(np.isfinite(maps[1]).mean(), 0.5)
    return [np.where(np.isinf(values), np.float32("nan"), values) for values in maps]


def assert_disparity(message, expected):
    """It has the command's map, with the offset of the principal points."""
    values = pixels_of(message.image)
    known = np.where(values < message.min_disparity, np.float32("nan"), values)
    assert np.isfinite(values).all()
    np.testing.assert_array_equal(known, expected + np.float32(OFFSET))
