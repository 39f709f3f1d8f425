"""Runs the node in a process of its own, and talks to it on the loopback interface alone."""

import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from stereo.ros import outputs
from stereo.ros.node import message_type

NODE = Path(__file__).resolve().parents[2] / "src/python/ros_package/stereo_node"
PATIENCE = 60  # seconds; it only ends a test that has failed
# Parameters with which the transport loses no image.
RELIABLE = {
    f"qos_overrides.{{namespace}}/{side}/image_raw.subscription.{policy}": value
    for side in ("left", "right")
    for policy, value in (("reliability", "reliable"), ("depth", 50))
}


def start_ros():
    for name in list(os.environ):
        if name.startswith(("ROS_", "RMW_", "FASTDDS_", "FASTRTPS_")):
            del os.environ[name]
    os.environ.update(
        RMW_IMPLEMENTATION="rmw_fastrtps_cpp",
        FASTDDS_DEFAULT_PROFILES_FILE=str(Path(__file__).with_name("loopback.xml")),
        ROS_AUTOMATIC_DISCOVERY_RANGE="SYSTEM_DEFAULT",  # leaves it to that file
        ROS_DOMAIN_ID="87",
    )
    rclpy.init(args=["--ros-args", "--disable-external-lib-logs"])


class Robot:
    """Publishes a camera to a new node, and keeps what arrives on `topics` in `received`."""

    count = 0

    def __init__(self, topics, **parameters):
        Robot.count += 1
        self.namespace = f"/robot_{os.getpid()}_{Robot.count}"
        self.node = rclpy.create_node("robot", namespace=self.namespace)
        image = "image_raw" if parameters.get("raw") else "image_rect"
        self.images, self.infos = (
            [
                self.node.create_publisher(message_type(kind), f"{side}/{name}", 50)
                for side in ("left", "right")
            ]
            for kind, name in ((outputs.IMAGE, image), (outputs.CAMERA_INFO, "camera_info"))
        )
        self.received = defaultdict(list)
        for topic in topics:
            self.listen(message_type(outputs.TOPICS[topic][0]), topic)
        self.listen(DiagnosticArray, "diagnostics")
        arguments = ["--ros-args", "--disable-external-lib-logs", "-r", f"__ns:={self.namespace}"]
        arguments += ["-r", "/diagnostics:=diagnostics"]
        for name, value in parameters.items():
            arguments += ["-p", f"{name.format(namespace=self.namespace)}:={value}"]
        self.process = subprocess.Popen([sys.executable, "-B", NODE, *arguments])

    def listen(self, kind, topic):
        self.node.create_subscription(kind, topic, lambda m: self.received[topic].append(m), 50)

    def wait(self, condition, meanwhile=lambda: None):
        """Calls `meanwhile` now and then, as a camera keeps publishing."""
        deadline, next_call = time.monotonic() + PATIENCE, 0
        while not condition():
            assert self.process.poll() is None, "the node has ended"
            assert time.monotonic() < deadline, f"no answer, but {self.statuses()[-1:]}"
            if time.monotonic() > next_call:
                meanwhile()
                next_call = time.monotonic() + 0.2
            rclpy.spin_once(self.node, timeout_sec=0.05)

    def publish(self, images, infos=()):
        for publishers, messages in ((self.infos, infos), (self.images, images)):
            for publisher, message in zip(publishers, messages, strict=False):
                publisher.publish(message)

    def statuses(self):
        return [report.status[0] for report in self.received["diagnostics"]]

    def set_parameter(self, name, value):
        client = self.node.create_client(SetParameters, "stereo/set_parameters")
        self.wait(client.service_is_ready)
        change = Parameter(name, value=value).to_parameter_msg()
        answer = client.call_async(SetParameters.Request(parameters=[change]))
        self.wait(answer.done)
        return answer.result().results[0]

    def stop(self):
        """As Ctrl-C does. Returns the node's exit status."""
        self.node.destroy_node()
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()
