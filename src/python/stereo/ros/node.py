"""The ROS 2 node. The executor receives images, and a second thread matches the newest pair."""

import array
import importlib
import sys
import threading
import time
import warnings
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.msg import SetParametersResult
from rclpy.exceptions import ParameterException
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data, qos_profile_system_default
from rclpy.qos_overriding_options import QoSOverridingOptions

from . import outputs, parameters
from .health import Health
from .inputs import Message, to_camera_info, to_view
from .pairing import USUAL_TOLERANCE, Synchroniser
from .pipeline import FAILURES, SIDES, Pipeline

REPORT_SECONDS = 1.0
LOG_SECONDS = 10.0  # between repeats of a failure


def message_type(name: str) -> Any:
    package, _, kind = name.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), kind)


def make(kind: str, /, **fields: Any) -> Message:
    # rclpy checks any other sequence of bytes element by element.
    if "data" in fields:
        data = array.array("B")
        data.frombytes(fields["data"])
        fields["data"] = data
    lists = {name: value.tolist() for name, value in fields.items() if type(value) is np.ndarray}
    return message_type(kind)(**fields | lists)


class StereoNode:
    def __init__(self, node: Node) -> None:
        self._node = node
        fixed = parameters.declare_fixed(node)
        self._values = parameters.declare_live(node)
        files = [fixed["calib"]] if fixed["calib"] else []
        keywords = parameters.to_keywords(self._values)
        self._pipeline = Pipeline(keywords, fixed["raw"], files, fixed["mask"])
        node.add_on_set_parameters_callback(self._set_parameters)
        tolerance = fixed["approximate_sync_tolerance_seconds"] or USUAL_TOLERANCE
        self._synchroniser = Synchroniser(
            tolerance if fixed["approximate_sync"] else 0, fixed["queue_size"]
        )
        self._changed = threading.Condition()  # guards the next three
        self._newest: tuple[Message, Message] | None = None
        self._health = Health()
        self._stopping = False
        self._connect(fixed)

    def _connect(self, fixed: dict[str, Any]) -> None:
        node = self._node
        qos_in, qos_out = qos_profile_sensor_data, 1
        if fixed["use_system_default_qos"]:
            qos_in = qos_out = qos_profile_system_default
        overrides = {"qos_overriding_options": QoSOverridingOptions.with_default_policies()}
        self._publishers = {
            topic: node.create_publisher(message_type(kind), topic, qos_out, **overrides)
            for topic, (kind, _) in outputs.TOPICS.items()
        }
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", 1)
        node.create_timer(REPORT_SECONDS, self._report)
        images = [f"{side}/image_{'raw' if fixed['raw'] else 'rect'}" for side in SIDES]
        self._image_topics = [node.resolve_topic_name(topic) for topic in images]
        for camera, side in enumerate(SIDES):
            for kind, topic, receive in (
                (outputs.CAMERA_INFO, f"{side}/camera_info", self._receive_info),
                (outputs.IMAGE, images[camera], self._receive_image),
            ):
                callback = partial(receive, camera)
                node.create_subscription(message_type(kind), topic, callback, qos_in, **overrides)

    def _set_parameters(self, changes: list[Any]) -> SetParametersResult:
        values = self._values | {change.name: change.value for change in changes}
        try:
            self._pipeline.keywords = parameters.to_keywords(values)
        except FAILURES as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._values = values
        return SetParametersResult(successful=True)

    def _receive_info(self, camera: int, info: Message) -> None:
        self._pipeline.infos[camera] = to_camera_info(info)

    def _receive_image(self, camera: int, image: Message) -> None:
        pair = self._synchroniser.add(camera, image)
        with self._changed:
            self._health.images[camera] += 1
            if pair:
                self._health.pairs += 1
                self._health.dropped += self._newest is not None
                self._newest = pair
                self._changed.notify()

    def _report(self) -> None:
        with self._changed:
            health, self._health = self._health, Health()
        status = health.status(self._node.get_fully_qualified_name(), self._image_topics)
        if not health.pairs:
            self._node.get_logger().warning(status.message, throttle_duration_sec=LOG_SECONDS)
        report = DiagnosticArray(status=[status])
        report.header.stamp = self._node.get_clock().now().to_msg()
        self._diagnostics.publish(report)

    def _next_pair(self) -> tuple[Message, Message] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest or self._stopping)
            pair, self._newest = self._newest, None
            return None if self._stopping else pair

    def _match(self, left: Message, right: Message) -> None:
        start = time.monotonic()
        wanted = [topic for topic, out in self._publishers.items() if out.get_subscription_count()]
        header, result = self._pipeline.match(to_view(left), to_view(right), "points2" in wanted)
        for topic in wanted:
            _, convert = outputs.TOPICS[topic]
            self._publishers[topic].publish(convert(make, header, result))
        with self._changed:
            self._health.frame_seconds.append(time.monotonic() - start)
            self._health.result = result

    def _match_pairs(self) -> None:
        while pair := self._next_pair():
            try:
                self._match(*pair)
            except FAILURES as error:
                if not rclpy.ok():  # publishing fails once a signal has shut ROS down
                    return
                self._node.get_logger().error(str(error), throttle_duration_sec=LOG_SECONDS)
                with self._changed:
                    self._health.failure = str(error)

    def spin(self) -> None:
        worker = threading.Thread(target=self._match_pairs, name="matcher")
        worker.start()
        try:
            with suppress(KeyboardInterrupt, ExternalShutdownException):
                rclpy.spin(self._node)
        except RuntimeError:
            if rclpy.ok():
                raise
        finally:
            with self._changed:
                self._stopping = True
                self._changed.notify()
            worker.join()


def main() -> None:
    rclpy.init()
    node = Node("stereo")

    def log_warning(message: Warning | str, *_: object, **__: object) -> None:
        node.get_logger().warning(str(message))

    warnings.showwarning = log_warning
    try:
        StereoNode(node).spin()
    except (*FAILURES, ParameterException) as error:
        node.get_logger().fatal(str(error))
        sys.exit(1)
    finally:
        node.destroy_node()
        rclpy.try_shutdown()
