"""The node's ROS parameters."""

from collections.abc import Mapping
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from .pairing import USUAL_TOLERANCE
from .pipeline import MATCHER_KEYWORDS, check_keywords

UNSET = "default"

# Read once, at the start: the default and the description.
FIXED = {
    "raw": (False, "take image_raw and rectify it, instead of image_rect"),
    "calib": ("", "a calibration file to use instead of camera_info"),
    "mask": ("", "a picture of the left image's size; where it is 0, nothing is matched"),
    "approximate_sync": (False, "pair images whose stamps differ"),
    "approximate_sync_tolerance_seconds": (0.0, f"by at most this; 0: {USUAL_TOLERANCE}"),
    "queue_size": (5, "images of each camera that may wait for a partner"),
    "use_system_default_qos": (False, "instead of sensor data in, and reliable out"),
}

# stereo_image_proc's names, where ours differ. Ours win if both are set.
ALIASES = {
    "stereo_algorithm": "method",
    "disparity_range": "disparities",
    "correlation_window_size": "window",
    "uniqueness_ratio": "uniqueness",
}
ALGORITHMS = {0: "sad", 1: "sgm"}


def declare_fixed(node: Node) -> dict[str, Any]:
    values = {}
    for name, (default, text) in FIXED.items():
        descriptor = ParameterDescriptor(description=text, read_only=True)
        values[name] = node.declare_parameter(name, default, descriptor).value
    if values["queue_size"] < 1 or values["approximate_sync_tolerance_seconds"] < 0:
        raise ValueError("queue_size must be at least 1, and the tolerance at least 0")
    return values


def declare_live(node: Node) -> dict[str, Any]:
    """Their types are open, since many take a number or a word."""
    texts = {alias: f"the same as {name}" for alias, name in ALIASES.items()} | MATCHER_KEYWORDS
    values = {}
    for name, text in texts.items():
        descriptor = ParameterDescriptor(description=text, dynamic_typing=True)
        values[name] = node.declare_parameter(name, UNSET, descriptor).value
    return values


def to_keywords(values: Mapping[str, Any]) -> dict[str, Any]:
    """Raises as the matcher does for values that it would refuse."""
    keywords: dict[str, Any] = {}
    for name in (*ALIASES, *MATCHER_KEYWORDS):
        value = values[name]
        if name == "stereo_algorithm":
            value = ALGORITHMS.get(value, value)
        elif name == "uniqueness_ratio" and isinstance(value, float):
            value = round(value)
        if value not in (UNSET, None):
            keywords[ALIASES.get(name, name)] = value
    return check_keywords(keywords)
