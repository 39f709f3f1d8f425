"""The conversions between ROS messages and the library, without ROS."""

import unittest
from types import SimpleNamespace

import numpy as np
import ros_camera
from command_test import CommandTest, main, read_image, shifted_pair
from ros_camera import BASELINE, FOCAL, OFFSET, VIEWS, camera_info, image, pixels_of
from stereo.ros import outputs
from stereo.ros.inputs import nanoseconds, to_camera_info, to_view
from stereo.ros.pairing import Synchroniser
from stereo.ros.pipeline import Pipeline


def make(_kind, **fields):
    return SimpleNamespace(**fields)


def calibrated_pipeline(raw=True, **keywords):
    keywords = {"backend": "cpu", "disparities": 64, **keywords}
    pipeline = Pipeline(keywords, raw, [])
    pipeline.infos = [to_camera_info(camera_info(make, camera)) for camera in (0, 1)]
    return pipeline


def match(pipeline, views=VIEWS, encoding="mono8"):
    images = [image(make, camera, 0, view, encoding) for camera, view in enumerate(views)]
    return pipeline.match(*map(to_view, images), cloud=True)


class Outputs(CommandTest):
    def test_they_hold_the_commands_results(self):
        disparity, depth = ros_camera.run_command(self)
        frame = match(calibrated_pipeline())
        message = outputs.disparity_image(make, *frame)
        ros_camera.assert_disparity(message, disparity)
        self.assertGreater(abs(OFFSET), 1)
        described = message.f, message.t, message.min_disparity, message.max_disparity
        np.testing.assert_allclose(described, (FOCAL, BASELINE, OFFSET, OFFSET + 63), 1e-6)
        known = np.isfinite(depth)
        by_ros = message.f * message.t / pixels_of(message.image)[known]
        np.testing.assert_allclose(by_ros, depth[known], 1e-5)

        np.testing.assert_array_equal(pixels_of(outputs.depth_image(make, *frame)), depth)
        millimetres = pixels_of(outputs.raw_depth_image(make, *frame), "<u2")
        np.testing.assert_array_equal(millimetres, read_image(self.folder / "depth.png"))

        cloud = pixels_of(outputs.point_cloud(make, *frame), [("xyz", "<3f4"), ("bgr", "4u1")])
        saved = (self.folder / "cloud.ply").read_bytes().split(b"end_header\n")[1]
        vertices = np.frombuffer(saved, [("xyz", "<3f4"), ("rgb", "3u1")])
        np.testing.assert_array_equal(cloud["xyz"][known], vertices["xyz"])
        np.testing.assert_array_equal(cloud["bgr"][known][:, :3], vertices["rgb"])
        self.assertTrue(np.isnan(cloud["xyz"][~known]).all())

    def test_the_depths_camera_info_follows_a_downscale(self):
        frame = match(calibrated_pipeline(downscale=2))
        info = outputs.depth_camera_info(make, *frame)
        self.assertEqual((info.width, info.height), (160, 120))
        x, y, z = info.k.reshape(3, 3) @ frame[1].points[50, 90]
        np.testing.assert_allclose((x / z, y / z), (90, 50), 1e-5)

    def test_colours_are_packed_as_pcl_does(self):
        views = shifted_pair(20, 320, 240, (3,))
        frame = match(calibrated_pipeline(raw=False), views, "bgr8")
        packed = pixels_of(outputs.point_cloud(make, *frame), [("xyz", "<3f4"), ("rgb", "<u4")])
        np.testing.assert_array_equal(packed["rgb"], views[0] @ [1, 1 << 8, 1 << 16])

    def test_infinity_is_not_unknown(self):
        pipeline = calibrated_pipeline(raw=False, subpixel=False, warn=False)
        left, right = pipeline.infos
        pipeline.infos[1] = right._replace(p=(*left.p[:3], *right.p[3:]))
        frame = match(pipeline, shifted_pair(0, 320, 240))
        self.assertEqual(pixels_of(outputs.depth_image(make, *frame))[100, 100], np.inf)
        self.assertEqual(pixels_of(outputs.raw_depth_image(make, *frame), "<u2")[100, 100], 0)


class Inputs(unittest.TestCase):
    def test_every_encoding_of_a_picture_gives_its_map(self):
        pipeline = calibrated_pipeline()
        expected = match(pipeline)[1].disparity
        encodings = {
            "rgb8": lambda view: np.dstack([view] * 3),
            "bgra8": lambda view: np.dstack([view] * 3 + [~view]),
            "16UC1": lambda view: view.astype("<u2") << 8,
            "mono16": lambda view: (view.astype("<u2") << 8).astype(">u2"),
            "yuv422": lambda view: np.dstack([~view, view]),
            "yuv422_yuy2": lambda view: np.dstack([view, ~view]),
        }
        for encoding, encode in encodings.items():
            with self.subTest(encoding):
                result = match(pipeline, map(encode, VIEWS), encoding)[1]
                np.testing.assert_array_equal(result.disparity, expected)

    def test_padded_rows_and_mosaics(self):
        message = image(make, 0, encoding="bayer_grbg8")
        message.width -= 6
        view = to_view(message)
        np.testing.assert_array_equal(view.pixels[:, :, 0], VIEWS[0][:, :-6])
        self.assertEqual(view.bayer, "grbg")

    def test_bad_images_are_refused(self):
        for encoding, words in (("rgb8", "too few"), ("h264", "encoding 'h264'")):
            with self.assertRaisesRegex(ValueError, words):
                to_view(image(make, 0, encoding=encoding))

    def test_a_change_to_a_bad_calibration_is_noticed(self):
        pipeline = calibrated_pipeline()
        match(pipeline)
        left, right = pipeline.infos
        for info, words in (
            (None, "right camera has no camera_info"),
            (right._replace(p=(0,) * 12), "empty"),
            (left, "no baseline"),
            (right._replace(model="equidistant"), "lens models"),
        ):
            pipeline.infos[1] = info
            with self.assertRaisesRegex(ValueError, words):
                match(pipeline)


class Pairing(unittest.TestCase):
    def pairs(self, tolerance, arrivals):
        """Arrivals are such as L10: a camera, and a stamp in milliseconds."""
        synchroniser, found = Synchroniser(tolerance, 3), []
        for arrival in arrivals.split():
            camera = "LR".index(arrival[0])
            if pair := synchroniser.add(camera, image(make, camera, int(arrival[1:]) * 10**6)):
                found.append(tuple(nanoseconds(each.header) // 10**6 for each in pair))
        return found

    def test_exact(self):
        self.assertEqual(self.pairs(0, "L1 L2 R2 R1 R3 L4 R5 L5"), [(2, 2), (5, 5)])

    def test_approximate_takes_the_nearest(self):
        self.assertEqual(self.pairs(0.01, "L0 L8 R7 R40 L51 L70 R60"), [(8, 7), (51, 60)])

    def test_the_queue_is_bounded_and_time_may_restart(self):
        self.assertEqual(self.pairs(0, "L11 L12 L13 L14 R11 L1 R1"), [(1, 1)])


if __name__ == "__main__":
    main()
