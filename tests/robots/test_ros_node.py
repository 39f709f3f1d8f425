"""The node under a real rclpy."""

import runpy
import sys
from unittest import mock

import numpy as np
import ros_camera
from command_test import CommandTest, main
from diagnostic_msgs.msg import DiagnosticStatus
from loopback import NODE, RELIABLE, Robot, start_ros
from ros_camera import camera_info, header, image, pixels_of
from stereo.ros import outputs, parameters
from stereo.ros.inputs import nanoseconds
from stereo.ros.node import make

INFOS = [camera_info(make, camera) for camera in (0, 1)]


def pair(stamp, delay=0):
    return [image(make, camera, stamp + camera * delay) for camera in (0, 1)]


class NodeTest(CommandTest):
    def start_robot(self, topics=("disparity",), **given):
        robot = Robot(topics, **{"raw": True, "backend": "cpu", **given})
        self.addCleanup(lambda: self.assertEqual(robot.stop(), 0))
        return robot

    def answer(self, robot, stamp, topic="disparity", delay=0, infos=INFOS):
        """Publishes a pair until the topic has its result."""

        def answers():
            return [m for m in robot.received[topic] if nanoseconds(m.header) == stamp]

        robot.wait(answers, lambda: robot.publish(pair(stamp, delay), infos))
        return answers()[0]

    def complaint(self, robot, words, *published):
        def found():
            return [status for status in robot.statuses() if words in status.message]

        robot.wait(found, lambda: robot.publish(*published))
        return found()[0]

    def test_subscribers_get_the_commands_results_with_live_parameters(self):
        robot = self.start_robot(outputs.TOPICS)
        status = self.complaint(robot, "no camera_info", pair(1))
        self.assertEqual(status.level, DiagnosticStatus.ERROR)
        self.complaint(robot, "set approximate_sync", pair(2, delay=10), INFOS)

        disparity, depth = ros_camera.run_command(self)
        ros_camera.assert_disparity(self.answer(robot, 3), disparity)
        np.testing.assert_array_equal(pixels_of(self.answer(robot, 3, "depth/image")), depth)
        cloud = self.answer(robot, 3, "points2")
        np.testing.assert_array_equal(pixels_of(cloud, [("xyzc", "<4f4")])["xyzc"][..., 2], depth)
        for topic in outputs.TOPICS:
            self.assertEqual(self.answer(robot, 3, topic).header, header(make, 0, 3))

        self.assertIn("window", robot.set_parameter("window", 8).reason)
        self.assertFalse(robot.set_parameter("raw", False).successful)
        for name, value in (("stereo_algorithm", 1), ("preset", "dense"), ("disparity_range", 48)):
            self.assertTrue(robot.set_parameter(name, value).successful)
        options = ("--method", "sgm", "--preset", "dense", "--disparities", 48)
        expected = ros_camera.run_command(self, *options)[0]
        ros_camera.assert_disparity(self.answer(robot, 4), expected)

    def test_approximate_stamps_and_a_calibration_file(self):
        self.write("rig.yml", ros_camera.RIG.kalibr().encode())
        expected = self.match(
            *self.write_pair(*ros_camera.VIEWS), "--calib", "rig.yml", "--disparities", 64
        )
        robot = self.start_robot(
            approximate_sync=True, use_system_default_qos=True, calib=self.folder / "rig.yml"
        )
        message = self.answer(robot, 1, delay=10**6, infos=())
        np.testing.assert_array_equal(pixels_of(message.image), np.nan_to_num(expected, posinf=-1))

    def test_a_slow_node_drops_old_frames_and_matches_the_newest(self):
        robot = self.start_robot(backend="reference", method="sgm", queue_size=50, **RELIABLE)
        self.answer(robot, 1)
        burst = [pair(stamp) for stamp in range(2, 22)]
        for images in burst:
            robot.publish(images)
        self.answer(robot, 21)
        stamps = [nanoseconds(message.header) for message in robot.received["disparity"]]
        self.assertEqual(stamps, sorted(stamps))
        self.assertLess(len(set(stamps)), len(burst))

        def dropped():
            values = [value for status in robot.statuses() for value in status.values]
            return sum(int(value.value) for value in values if value.key == "dropped")

        robot.wait(dropped)

    def test_the_launch_file_sets_parameters_that_exist(self):
        modules = ["launch", "launch.actions", "launch.substitutions", "launch_ros"]
        modules += ["launch_ros.actions", "launch_ros.parameter_descriptions"]
        launch = mock.MagicMock()
        with mock.patch.dict(sys.modules, dict.fromkeys(modules, launch)):
            file = runpy.run_path(NODE.parent / "launch/stereo.launch.py")
            file["generate_launch_description"]()
        started = launch.Node.call_args.kwargs
        self.assertEqual(started["executable"], NODE.name)
        manifest = (NODE.parent / "package.xml").read_text()
        self.assertIn(f"<name>{started['package']}</name>", manifest)
        known = parameters.FIXED | parameters.MATCHER_KEYWORDS
        self.assertLessEqual(started["parameters"][0].keys(), known.keys())


if __name__ == "__main__":
    start_ros()
    main()
