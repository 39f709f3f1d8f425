"""Runs the ROS 2 node."""

import importlib.util
import sys

if not importlib.util.find_spec("rclpy"):
    sys.exit("stereo.ros: rclpy is missing; run: source /opt/ros/$ROS_DISTRO/setup.bash")

from .node import main

main()
