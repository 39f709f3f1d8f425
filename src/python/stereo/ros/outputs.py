"""A result as ROS messages.

Each function takes `make`, which builds a message from the name of its type and its fields, so
that rclpy and rosbags share them. Bytes are given to it as an array of uint8.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import Result
from .inputs import Message

Make = Callable[..., Message]

IMAGE = "sensor_msgs/msg/Image"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
DISPARITY_IMAGE = "stereo_msgs/msg/DisparityImage"
POINT_CLOUD = "sensor_msgs/msg/PointCloud2"
DISPARITY_STEP = 1 / 16
FLOAT32_FIELD = 7


def depth_metres(result: Result) -> NDArray[np.float32]:
    """By REP 117: NaN is unknown, and +infinity is measured, but too far to tell."""
    too_far = result.disparity <= -result.camera.disparity_offset
    return np.where(too_far, np.float32(np.inf), result.depth)


def depth_millimetres(result: Result) -> NDArray[np.uint16]:
    """By REP 118: 0 is unknown, or does not fit."""
    millimetres = np.floor(result.depth.astype(float) * 1000 + 0.5)
    return np.where(millimetres <= 65535, millimetres, 0).astype(np.uint16)


def _bytes(array: NDArray[Any]) -> NDArray[np.uint8]:
    return array.astype(array.dtype.newbyteorder("<"), copy=False).reshape(-1).view(np.uint8)


def _image(make: Make, header: Message, encoding: str, pixels: NDArray[Any]) -> Message:
    height, width = pixels.shape
    return make(
        IMAGE,
        header=header,
        height=height,
        width=width,
        encoding=encoding,
        is_bigendian=0,
        step=width * pixels.itemsize,
        data=_bytes(pixels),
    )


def _region(make: Make, height: int = 0, width: int = 0) -> Message:
    kind = "sensor_msgs/msg/RegionOfInterest"
    return make(kind, x_offset=0, y_offset=0, height=height, width=width, do_rectify=False)


def disparity_image(make: Make, header: Message, result: Result) -> Message:
    """ROS's disparity includes the offset of the principal points, so that depth is f t / d."""
    camera, searched = result.camera, result.searched
    offset = np.float32(camera.disparity_offset)
    lowest, highest = np.float32(searched[0]) + offset, np.float32(searched[-1]) + offset
    # fmax turns NaN into its other argument.
    disparity = np.fmax(result.disparity + offset, lowest - np.float32(1))
    return make(
        DISPARITY_IMAGE,
        header=header,
        image=_image(make, header, "32FC1", disparity),
        f=camera.focal_y if camera.vertical else camera.focal_x,
        t=camera.baseline,
        valid_window=_region(make, *disparity.shape),
        min_disparity=float(lowest),
        max_disparity=float(highest),
        delta_d=DISPARITY_STEP,
    )


def depth_image(make: Make, header: Message, result: Result) -> Message:
    return _image(make, header, "32FC1", depth_metres(result))


def raw_depth_image(make: Make, header: Message, result: Result) -> Message:
    return _image(make, header, "16UC1", depth_millimetres(result))


def depth_camera_info(make: Make, header: Message, result: Result) -> Message:
    """The rectified camera, after any downscale and crop."""
    height, width = result.disparity.shape
    projection = result.camera.projection
    return make(
        CAMERA_INFO,
        header=header,
        height=height,
        width=width,
        distortion_model="plumb_bob",
        d=np.zeros(5),
        k=projection[:, :3].flatten(),
        r=np.eye(3).flatten(),
        p=projection.flatten(),
        binning_x=0,
        binning_y=0,
        roi=_region(make),
    )


def point_cloud(make: Make, header: Message, result: Result) -> Message:
    """A point for each pixel, NaN where unknown, with its colour packed as PCL does."""
    height, width = result.disparity.shape
    names = ("x", "y", "z", "rgb")
    points = np.empty((height, width, len(names)), np.float32)
    # Copying by axis is several times faster than by point.
    for axis in range(3):
        points[:, :, axis] = result.points[:, :, axis]
    colours = result.rectified[0].astype(np.uint32)
    red, green, blue = np.moveaxis(colours, 2, 0) if colours.ndim == 3 else [colours] * 3
    points.view(np.uint32)[:, :, 3] = red << 16 | green << 8 | blue
    fields = [
        make("sensor_msgs/msg/PointField", name=name, offset=4 * i, datatype=FLOAT32_FIELD, count=1)
        for i, name in enumerate(names)
    ]
    return make(
        POINT_CLOUD,
        header=header,
        height=height,
        width=width,
        fields=fields,
        is_bigendian=False,
        point_step=points.strides[1],
        row_step=points.strides[0],
        data=_bytes(points),
        is_dense=False,
    )


# The type of each topic, and what makes its message.
TOPICS = {
    "disparity": (DISPARITY_IMAGE, disparity_image),
    "depth/image": (IMAGE, depth_image),
    "depth/image_raw": (IMAGE, raw_depth_image),
    "depth/camera_info": (CAMERA_INFO, depth_camera_info),
    "points2": (POINT_CLOUD, point_cloud),
}
