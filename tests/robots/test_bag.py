"""stereo-bag, on bags of both generations of ROS."""

import sys

import numpy as np
import ros_camera
from command_test import CommandTest, main, png_bytes, read_image
from ros_camera import VIEWS, camera_info, header, image, pixels_of
from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

ROS1, ROS2 = get_typestore(Stores.ROS1_NOETIC), get_typestore(Stores.ROS2_HUMBLE)
STAMPS = (10**9, 2 * 10**9)


def make2(kind, **fields):
    return ROS2.types[kind](**fields)


def make1(kind, **fields):
    fields = {name.upper() if len(name) == 1 else name: value for name, value in fields.items()}
    return ROS1.types[kind](**fields, **({"seq": 0} if kind.endswith("Header") else {}))


def recording(make, sides=("left", "right"), delay=0):
    """Topics and messages. The calibration comes after the first pair."""
    images = [
        (f"/{side}/image_raw", image(make, camera, stamp + camera * delay))
        for stamp in STAMPS
        for camera, side in enumerate(sides)
    ]
    infos = [(f"/{side}/camera_info", camera_info(make, n)) for n, side in enumerate(sides)]
    return images[:2] + infos + images[2:]


class Bags(CommandTest):
    def record(self, name, messages):
        path = self.folder / name
        if path.suffix == ".bag":
            store, serialize, writer = ROS1, ROS1.serialize_ros1, rosbag1.Writer(path)
        else:
            store, serialize = ROS2, ROS2.serialize_cdr
            writer = rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[name])
        kinds = {topic: message.__msgtype__ for topic, message in messages}
        with writer:
            connections = {t: writer.add_connection(t, kinds[t], typestore=store) for t in kinds}
            for time, (topic, message) in enumerate(messages):
                writer.write(connections[topic], time, serialize(message, kinds[topic]))
        return name

    def convert(self, *arguments, status=0):
        program = ("-Bc", "from stereo._extras import bag; bag()", "--backend", "cpu")
        return self.stereo(*program, *arguments, program=sys.executable, status=status)

    def test_an_mcap_file_gives_the_commands_depth(self):
        mask = self.write("mask.png", np.triu(np.full_like(VIEWS[0], 255), -150))
        options = ("--method", "sgm", "--mask", mask, "--max-depth", "2m")
        ros_camera.run_command(self, *options)
        self.record("MCAP", recording(make2))
        self.convert("MCAP/MCAP.mcap", "out", *options)
        files = sorted((self.folder / "out").iterdir())
        self.assertEqual([f.stem for f in files], ["000000_1000000000", "000001_2000000000"])
        for file in files:
            np.testing.assert_array_equal(read_image(file), read_image(self.folder / "depth.png"))
        self.assertIn("name a new folder", self.convert("MCAP", "out", status=1).stderr)

    def test_a_ros_1_bag_with_unequal_stamps_becomes_a_ros_2_bag(self):
        disparity, depth = ros_camera.run_command(self)
        self.record("old.bag", recording(make1, ("cam0", "cam1"), delay=10**6))
        self.assertIn("--tolerance", self.convert("old.bag", "out", status=1).stderr)
        topics = ("disparity", "depth/image", "depth/camera_info", "points2")
        options = ("--format=mcap", "--tolerance=0.002", *(f"--topic={t}" for t in topics))
        self.convert("old.bag", "out", *options)
        with AnyReader([self.folder / "out"]) as bag:
            self.assertEqual(bag.message_count, 2 * len(topics))
            last = {c.topic: bag.deserialize(data, c.msgtype) for c, _, data in bag.messages()}
        ros_camera.assert_disparity(last["/disparity"], disparity)
        np.testing.assert_array_equal(pixels_of(last["/depth/image"]), depth)
        stamped = last["/points2"].header
        self.assertEqual((stamped.frame_id, stamped.stamp.sec), ("left", 2))

    def test_compressed_images_with_other_names_and_a_calibration_file(self):
        _, depth = ros_camera.run_command(self)
        messages = []
        for camera, topic in enumerate(("/a/compressed", "/b/compressed")):
            data = np.frombuffer(png_bytes(VIEWS[camera]), np.uint8)
            fields = {"header": header(make2, camera, 5), "format": "png", "data": data}
            messages.append((topic, make2("sensor_msgs/msg/CompressedImage", **fields)))
        given = (self.record("SQLITE3", messages), "out", "--format=npy")
        self.assertIn("/a/compressed, /b/compressed", self.convert(*given, status=1).stderr)
        given += ("--left=/a/compressed", "--right=/b/compressed")
        self.assertIn("no camera_info", self.convert(*given, status=1).stderr)
        self.convert(*given, "--calib=calib0", "--calib=calib1")
        np.testing.assert_array_equal(np.load(self.folder / "out/000000_5.npy"), depth)

    def test_what_is_no_bag_is_named(self):
        for name in ("text.bag", "text.mcap", "text.db3", "text.txt"):
            done = self.convert(self.write(name, b"not a bag\n"), "out", status=1)
            self.assertIn(f"cannot read {name} as a bag", done.stderr)


if __name__ == "__main__":
    main()
