"""Feeds the ROS 2 node 640x480 frames on loopback, and measures what a subscriber gets.

Run it with the Python of the ROS tests' environment; see docs/ros.md.
"""

import argparse
import os
import statistics
import threading
import time
from pathlib import Path

import cv2
import rclpy
from loopback import Robot, start_ros
from ros_camera import VIEWS, camera_info, image
from stereo.ros import outputs
from stereo.ros.inputs import Message, nanoseconds
from stereo.ros.node import make

SIZE = (640, 480)


def cpu_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def publish(
    robot: Robot, images: list[Message], infos: list[Message], rate: float, count: int
) -> None:
    start = time.monotonic()
    for frame in range(count):
        time.sleep(max(0, start + frame / rate - time.monotonic()))
        for message in images:
            message.header.stamp.sec, message.header.stamp.nanosec = divmod(time.time_ns(), 10**9)
        images[1].header.stamp = images[0].header.stamp
        robot.publish(images, infos)


def measure(robot: Robot, topic: str, rate: float, seconds: float) -> None:
    images = [image(make, n, 0, cv2.resize(each, SIZE)) for n, each in enumerate(VIEWS)]
    infos = [camera_info(make, camera) for camera in (0, 1)]
    robot.wait(lambda: robot.received[topic], lambda: robot.publish(images, infos))

    count, delays = round(rate * seconds), []
    camera = threading.Thread(target=publish, args=(robot, images, infos, rate, count))
    cpu_before, last_arrival = cpu_seconds(robot.process.pid), time.monotonic()
    camera.start()
    while camera.is_alive() or time.monotonic() < last_arrival + 1:
        rclpy.spin_once(robot.node, timeout_sec=0.1)
        for message in robot.received.pop(topic, []):
            last_arrival = time.monotonic()
            if stamp := nanoseconds(message.header):
                delays.append((time.time_ns() - stamp) / 1e6)
        for other in outputs.TOPICS:
            robot.received.pop(other, None)
    cpu = cpu_seconds(robot.process.pid) - cpu_before
    print(f"received   {len(delays)} of {count} frames, {len(delays) / seconds:.1f} a second")
    print(f"delay      median {statistics.median(delays):.0f} ms, most {max(delays):.0f} ms")
    print(f"node's CPU {1000 * cpu / len(delays):.1f} ms a frame")
    print(f"machine    {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rate", type=float, default=30)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--topics", nargs="+", choices=outputs.TOPICS, default=["disparity"])
    parser.add_argument("parameters", nargs="*", metavar="NAME=VALUE", help="of the node")
    given = parser.parse_args()
    start_ros()
    parameters = dict(parameter.split("=", 1) for parameter in given.parameters)
    robot = Robot(given.topics, **{"raw": True, **parameters})
    try:
        measure(robot, given.topics[0], given.rate, given.seconds)
    finally:
        robot.stop()


if __name__ == "__main__":
    main()
