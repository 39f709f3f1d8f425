"""From raw images of a plane at a known distance to depth files and clouds."""

import itertools

import cv2
import meshio
import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair
from rendered_rig import DISTANCE, NORMAL, SIZE, Rig, calib_options, camera_matrix, file_storage

RIG = Rig()
VIEWS = RIG.render()
CPU = ("--backend", "cpu")


class Plane(CommandTest):
    def cloud(self, views, files, *options):
        options = (*CPU, *calib_options(self, *files), "--cloud", "cloud.ply", *options)
        (self.report,) = self.reports(*options, *self.write_pair(*views), "map.pfm")
        return meshio.read(self.folder / "cloud.ply").points

    def assert_plane(self, views, files, *options, distance=DISTANCE, share=0.6, tolerance=0.005):
        """The rectified frame is turned, so the plane is fitted, and its distance compared."""
        points = self.cloud(views, files, *options).astype(float)
        self.assertEqual(self.report["finding"], "none")
        self.assertGreater(len(points), share * SIZE[0] * SIZE[1])
        near = points
        for _ in range(4):
            plane = np.linalg.lstsq(near / near[:, 2:], 1 / near[:, 2], rcond=None)[0]
            errors = np.abs(points @ plane - 1)
            near = points[errors <= np.quantile(errors, 0.8)]
        self.assertAlmostEqual(1 / np.linalg.norm(plane) / distance, 1, delta=tolerance)
        self.assertGreater(plane @ NORMAL / np.linalg.norm(plane), 0.995)
        self.assertLess(np.median(errors), 0.01)
        return errors

    def test_each_lens_model(self):
        rational = [0.6, 0.05, 1e-3, -1e-3, 0.002, 0.9, 0.15, 0.01]
        prism = [*rational, 0.01, -0.004, -0.01, 0.004, 0, 0]
        for distortion in (RIG.distortion, ([0.2, 0, 0, 0, 0.1],) * 2, (rational, prism)):
            with self.subTest(distortion):
                rig = Rig(distortion)
                self.assert_plane(rig.render(), [file_storage(rig.opencv_keys())])

    def test_fisheye(self):
        matrix = (camera_matrix(190, 190, 157, 122), camera_matrix(192, 191, 163, 118))
        rig = Rig(([0.05, -0.02, 0.01, -0.003], [0.03, 0.01, 0, 0]), True, matrix)
        self.assert_plane(rig.render(), [rig.kalibr()])
        self.assert_plane(rig.render(), [file_storage(rig.opencv_keys())], "--fisheye")

    def test_cameras_the_other_way_round_with_the_images_in_either_order(self):
        rig = RIG.reversed()
        for files in ([file_storage(rig.opencv_keys())], rig.ros(), rig.euroc(), [rig.kalibr()]):
            for step in (1, -1):
                with self.subTest(files[0][:20], step=step):
                    self.assert_plane(VIEWS[::step], files)
                    self.assertEqual(self.report["map_image"], step < 0)

    def test_a_black_first_pair_leaves_the_camera_order_open(self):
        options = (*CPU, *calib_options(self, *RIG.reversed().euroc()), "--side-by-side")
        (self.folder / "pairs").mkdir()
        self.write("pairs/1.png", np.zeros_like(np.hstack(VIEWS)))
        for step in (1, -1):
            self.stereo(*options, self.write("pairs/2.png", np.hstack(VIEWS[::step])), "alone.png")
            _, report = self.reports("batch", *options, "pairs", "maps")
            self.assertGreater(report["valid_percent"], 60)
            self.assertEqual((self.folder / "maps/2.png").read_bytes(), self.listing()["alone.png"])

    def test_one_camera_above_the_other(self):
        rig = Rig(translation=(0.004, -0.12, 0.002))
        views = rig.render()
        for given in (rig, rig.reversed()):
            for files in ([file_storage(given.opencv_keys())], given.ros()):
                for step in (1, -1):
                    with self.subTest(files[0][:20], step=step):
                        self.assert_plane(views[::step], files)
                        self.assertTrue(self.report["vertical"])
                        self.assertEqual(read_image(self.folder / "map.pfm").shape, SIZE[::-1])

    def test_cameras_that_converge_and_keep_their_own_principal_points(self):
        turn = cv2.Rodrigues((0, 0.2, 0))[0]
        rig = Rig(rotation=turn, translation=tuple(turn @ (-0.12, 0, 0)))
        self.assert_plane(rig.render(), rig.ros(flags=0), share=0.5)
        self.assertGreater(self.report["disparity_offset"], 40)

    def test_borders_give_no_depth_and_no_false_depth_beside_them(self):
        files, white = RIG.ros(alpha=1), np.full_like(VIEWS[0], 255)
        self.cloud((white, white), files, "--rectified-left", "inside.png")
        outside = read_image(self.folder / "inside.png") == 0
        self.assertGreater(outside.mean(), 0.05)
        for method, preset in itertools.product(("sad", "sgm"), ("raw", "standard", "dense")):
            with self.subTest(method, preset=preset):
                matching = ("--method", method, "--preset", preset)
                if preset == "raw":
                    self.cloud(VIEWS, files, *matching)
                else:
                    errors = self.assert_plane(VIEWS, files, *matching, share=0.5)
                    self.assertLess(np.mean(errors > 0.05), 0.004)
                self.assertTrue(np.isinf(read_image(self.folder / "map.pfm")[outside]).all())

    def test_units(self):
        keys = RIG.opencv_keys() | {"T": np.multiply(RIG.translation, 40)}
        baseline = np.linalg.norm(RIG.translation)
        self.assert_plane(VIEWS, [file_storage(keys)], distance=40 * DISTANCE)
        self.assertTrue(self.report["unit_assumed"])
        done = self.stereo(*CPU, "--calib", "calib0", "left.png", "right.png", "map.pfm")
        self.assertRegex(done.stdout, r"baseline +4.8022 m \(metres assumed.*--calib-unit")
        self.assertIn("unusually wide", done.stderr)
        for option in ("--calib-unit=25mm", "--calib-unit=2.5 cm", f"--baseline={baseline}"):
            self.assert_plane(VIEWS, [file_storage(keys)], option)
            self.assertFalse(self.report["unit_assumed"])
            self.assertAlmostEqual(self.report["baseline"], baseline, 5)

    def test_the_saved_pair_is_opencvs_and_gives_the_same_map(self):
        keys = RIG.opencv_keys() | RIG.rectification_keys(alpha=0)
        saved = ("--rectified-left", "1.png", "--rectified-right", "2.png")
        self.cloud(VIEWS, [file_storage(keys)], *saved, "--verify")
        through_rig = read_image(self.folder / "map.pfm")
        for view, n in zip(VIEWS, "12", strict=True):
            lens = (np.array(keys[key + n], float) for key in "MDRP")
            maps = cv2.initUndistortRectifyMap(*lens, SIZE, cv2.CV_32FC1)
            expected = cv2.remap(view, *maps, cv2.INTER_LINEAR).astype(int)
            self.assertLess(np.abs(read_image(self.folder / f"{n}.png") - expected).mean(), 1)
        np.testing.assert_array_equal(self.match("1.png", "2.png"), through_rig)

    def test_batch_stream_and_deep_images_give_the_same_map(self):
        options = (*CPU, *calib_options(self, RIG.kalibr()), "--disparities", 48)
        self.stereo(*options, *self.write_pair(*VIEWS), "map.png", "--cloud", "cloud.ply")
        (self.folder / "pairs").mkdir()
        self.write("pairs/a.png", np.hstack(VIEWS))
        self.write("pairs/deep.png", np.hstack(VIEWS).astype(np.uint16) * 16)
        self.stereo("batch", *options, "--side-by-side", "pairs", "maps", "--cloud", "clouds")
        for name in ("a", "deep"):
            for single, batch in (("map.png", "maps/{}.png"), ("cloud.ply", "clouds/{}.ply")):
                content = (self.folder / batch.format(name)).read_bytes()
                self.assertTrue(content == (self.folder / single).read_bytes(), (name, single))

        header = f"YUV4MPEG2 W{2 * SIZE[0]} H{SIZE[1]} F30:1 Cmono\nFRAME\n".encode()
        self.write("in.y4m", header + np.hstack(VIEWS).tobytes())
        with open(self.folder / "in.y4m", "rb") as video, open(self.folder / "out", "wb") as out:
            self.stereo("stream", *options, stdin=video, stdout=out)
        expected = read_image(self.folder / "map.png").astype("<u2").tobytes()
        self.assertTrue((self.folder / "out").read_bytes().endswith(expected))


class Files(CommandTest):
    def test_depth_in_each_format_and_the_cloud_follow_the_formula(self):
        pair = (SAMPLE / "left.png", SAMPLE / "right.png", "map.pfm", *CPU)
        for ending in ("pfm", "tif", "png"):
            outputs = ("--depth", f"depth.{ending}", "--cloud", "cloud.ply")
            (report,) = self.reports(*pair, "--calib", SAMPLE / "calib.txt", *outputs)
        disparity = read_image(self.folder / "map.pfm").astype(float)
        valid = np.isfinite(disparity) & (disparity > 0)
        depth = np.where(valid, 600 * 0.2 / np.maximum(disparity, 1e-9), np.inf)
        for ending in ("pfm", "tif"):
            np.testing.assert_allclose(read_image(self.folder / f"depth.{ending}"), depth, 1e-6)
        millimetres = read_image(self.folder / "depth.png")
        self.assertEqual(millimetres.dtype, np.uint16)
        np.testing.assert_allclose(millimetres, np.where(depth < 65.535, 1000 * depth, 0), 0, 0.51)

        cloud = meshio.read(self.folder / "cloud.ply")
        y, x = np.nonzero(valid)
        rays = np.column_stack([(x - 319.5) / 600, (y - 199.5) / 600, np.ones(len(x))])
        np.testing.assert_allclose(cloud.points, rays * depth[valid, None], 1e-6)
        colours = np.column_stack([cloud.point_data[name] for name in ("blue", "green", "red")])
        np.testing.assert_array_equal(colours.astype(np.uint8), read_image(pair[0])[valid])
        header, body = (self.folder / "cloud.ply").read_bytes().split(b"end_header\n", 1)
        self.assertIn(f"element vertex {report['points']}\n".encode(), header)
        self.assertEqual(len(body), 15 * report["points"])

    def test_deep_images_keep_their_colours(self):
        left, right = (view.astype(np.uint16) for view in shifted_pair(5, channels=(3,)))
        self.write(
            "calib.txt", b"cam0=[90 0 48 0 90 24 0 0 1]\ncam1=[90 0 48 0 90 24 0 0 1]\nbaseline=9"
        )
        options = (*CPU, "--calib", "calib.txt", "--rectified-left", "saved.png")
        for files in (
            ("--side-by-side", self.write("pair.png", np.hstack([left, right]) << 4)),
            self.write_pair(left << 2, right.astype(np.uint8)),
        ):
            self.stereo(*options, *files, "map.pfm")
            np.testing.assert_array_equal(read_image(self.folder / "saved.png")[..., ::-1], left)

    def shifted(self, shift, *options):
        """The depth of a pair at one disparity, away from its edges, and the run's warnings."""
        pair = self.write_pair(*shifted_pair(shift))
        matching = (*CPU, "--preset", "raw", "--min-disparity", -8, "--disparities", 24)
        done = self.stereo(*matching, *pair, "map.pfm", "--cloud", "cloud.ply", *options)
        return np.unique(read_image(self.folder / options[-1])[:, 16:-16]).tolist(), done.stderr

    def test_focal_length_and_baseline_as_options(self):
        for baseline in ("0.25", "25cm", "250mm"):
            depth, _ = self.shifted(8, "--focal=400", "--baseline", baseline, "--depth", "d.pfm")
            self.assertEqual(depth, [12.5])

    def test_a_focal_length_in_millimetres_is_refused(self):
        job = [*self.write_pair(*shifted_pair(5)), "map.pfm", "--focal=3.6", "--baseline=6cm"]
        self.assert_refused(job, 1, "--focal 3.6", "in pixels")

    def test_a_length_without_its_unit_gets_a_warning(self):
        job = (*CPU, SAMPLE / "left.png", SAMPLE / "right.png", "map.pfm", "--disparities=1")
        for option in ("--calib-unit=25", "--baseline=60"):
            done = self.stereo(*job, "--diagnose=off", "--calib", SAMPLE / "calib.txt", option)
            self.assertIn("unusually wide", done.stderr)

    def test_nothing_at_or_beyond_infinity_has_a_depth(self):
        for shift in (0, -3):
            depth, _ = self.shifted(shift, "--focal=400", "--baseline=1", "--depth", "d.pfm")
            self.assertEqual(depth, [np.inf])
            self.assertTrue(np.isfinite(meshio.read(self.folder / "cloud.ply").points).all())

    def test_a_png_never_wraps(self):
        depth, warnings = self.shifted(5, "--focal=400", "--baseline=1", "--depth", "d.png")
        self.assertEqual(depth, [0])
        self.assertIn("beyond the 65.535 metres", warnings)

    def test_middleburys_offset_counts_once(self):
        text = "cam0=[400 0 10; 0 400 9; 0 0 1]\ncam1=[400 0 510; 0 400 9; 0 0 1]\n"
        calib = calib_options(self, text + "doffs=500\nbaseline=640\nwidth=96\nheight=48\n")
        self.assertEqual(self.shifted(12, *calib, "--depth", "d.png")[0], [500])
        self.assertEqual(read_image(self.folder / "map.pfm")[24, 48], 12)

    def test_options_that_lack_or_contradict_another(self):
        job = (*self.write_pair(*shifted_pair(3)), "map.pfm")
        for options, words in (
            (["--depth=d.pfm"], ["--depth", "--calib", "--focal"]),
            (["--cloud=c.ply", "--focal=400"], ["--baseline"]),
            (["--focal=400", "--calib=a"], ["leave it or --focal out"]),
            (["--fisheye"], ["--calib"]),
            (["--calib=a"] * 65, ["at most 64 times"]),
            (["--focal=400", "--baseline=0,12"], ["'0,12'", "0.12"]),
            (["--focal=400", "--baseline=-1"], ["above 0"]),
            (["--focal=4mm", "--baseline=1"], ["'4mm'"]),
            (["--focal=400", "--baseline=1", "--cloud=c.xyz"], [".ply"]),
            (["--focal=400", "--baseline=1", "--depth=left.png"], ["also an input"]),
            (["--calib=d.pfm", "--depth=d.pfm"], ["also an input"]),
        ):
            with self.subTest(options):
                self.assert_refused((*job, *options), 2, *words)


if __name__ == "__main__":
    main()
