"""Images of another size than the calibration's, --downscale, --crop and --framing."""

import cv2
import meshio
import numpy as np
from command_test import CommandTest, main, read_image, real_data, shifted_pair
from rendered_rig import DISTANCE, NORMAL, SIZE, Rig, calib_options, file_storage

RIG = Rig()
VIEWS = RIG.render()
HALF = [cv2.resize(view, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for view in VIEWS]


class Calibrated(CommandTest):
    def run_rig(self, views, files, *options):
        """Expects the wall at its place in the raw camera's frame, and returns the report."""
        outputs = ("--cloud=cloud.ply", "--depth=depth.pfm", "--rectified-left=view.png")
        options = ("--backend=cpu", *calib_options(self, *files), *outputs, *options)
        (report,) = self.reports(*options, *self.write_pair(*views), "map.pfm")
        points = meshio.read(self.folder / "cloud.ply").points
        rotation = np.reshape(report["rotation"], (3, 3))
        errors = points @ rotation @ NORMAL / DISTANCE - 1
        self.assertAlmostEqual(np.median(errors), 0, delta=0.005)
        self.assertLess(np.median(np.abs(errors)), 0.01)
        self.assertGreater(report["valid_percent"], 40)
        known = np.isfinite(read_image(self.folder / "depth.pfm"))
        self.assertEqual(known.shape, (report["height"], report["width"]))
        pixels = points @ np.reshape(report["projection"], (3, 4))[:, :3].T
        np.testing.assert_allclose(pixels[:, 1::-1] / pixels[:, 2:], np.argwhere(known), atol=1e-3)
        return report

    def test_half_size_images_and_a_downscale_give_one_map(self):
        for files in ([RIG.kalibr()], RIG.ros()):
            full = self.run_rig(VIEWS, files)
            half = self.run_rig(HALF, files)
            self.assertAlmostEqual(half["focal_x"], full["focal_x"] / 2, 2)
            self.assertAlmostEqual(half["centre_x"] + 0.5, (full["centre_x"] + 0.5) / 2, 2)
            expected = self.listing()
            self.run_rig(VIEWS, files, "--downscale=2")
            for name in ("depth.pfm", "view.png"):
                self.assertEqual(self.listing()[name], expected[name])

    def test_scaling_is_reported_and_another_shape_refused(self):
        options = ("--backend=cpu", *calib_options(self, RIG.kalibr()))
        notice = "is for 320x240 images, and is scaled to these of 160x120"
        self.assertIn(notice, self.stereo(*options, *self.write_pair(*HALF), "map.pfm").stderr)
        done = self.stereo(*options, "--downscale=2", *self.write_pair(*VIEWS), "map.pfm")
        self.assertEqual(done.stderr, "")
        for height, width in ((180, 320), (239, 320), (118, 160)):
            pair = self.write_pair(*(view[:height, :width] for view in VIEWS))
            self.assert_refused([*options, *pair, "other.pfm"], 1, "another shape")

    def test_ros_binning_and_roi(self):
        def with_roi(text, x, y, width=240):
            region = f"x_offset: {x}, y_offset: {y}, width: {width}, height: 160"
            return f"{text}binning_x: 2\nbinning_y: 2\nroi: {{{region}, do_rectify: true}}\n"

        left, right = RIG.ros()
        files = with_roi(left, 60, 40), with_roi(right, 50, 44)
        self.run_rig([HALF[0][20:100, 30:150], HALF[1][22:102, 25:145]], files)
        self.run_rig(VIEWS, files)
        options = calib_options(self, files[0], with_roi(right, 100, 40))
        self.assert_refused([*options, *self.write_pair(*HALF), "x.pfm"], 1, "240x160+100+40")

    def test_a_crop_is_part_of_the_rectified_view(self):
        for factor in (1, 2):
            self.run_rig(VIEWS, [RIG.kalibr()], f"--downscale={factor}")
            whole = read_image(self.folder / "view.png").astype(int)
            options = (f"--downscale={factor}", "--crop=202x90+70+44", "--verify")
            report = self.run_rig(VIEWS, [RIG.kalibr()], *options)
            self.assertEqual(report["crop"], "202x90+70+44")
            part = whole[44 // factor : 134 // factor, 70 // factor : 272 // factor]
            self.assertLess(np.abs(read_image(self.folder / "view.png") - part).mean(), 1)

    def test_a_cropped_rig_gives_the_same_bytes_everywhere(self):
        vertical = Rig(translation=(0.004, -0.12, 0.002))
        for rig, views in ((RIG, VIEWS), (vertical, vertical.render())):
            options = [*calib_options(self, rig.kalibr()), *self.write_pair(*views), "map.pfm"]
            options += ["--crop=131x150+70+43", "--verify", "--confidence=sure.png"]
            options += ["--disparities=32", "--speckle-size=10"]
            self.stereo(*options, "--backend=opencl")
            (whole,) = self.reports(*options, "--backend=cpu", "--threads=1")
            limit = f"--memory-limit={whole['host_bytes'] * 19 // 20}"
            self.stereo(*options, "--backend=cpu", "--threads=1", limit)

    def test_framing_runs_from_no_border_to_the_whole_view(self):
        files = [file_storage(RIG.opencv_keys())]
        marked = np.full(SIZE[::-1], 100, np.uint8)
        marked[:6, :6] = marked[:6, -6:] = marked[-6:, :6] = marked[-6:, -6:] = 255
        focals, borders, corners = [], [], []
        for framing in ("tight", "5", "50", "whole"):
            focals.append(self.run_rig(VIEWS, files, "--framing", framing)["focal_x"])
            options = [*calib_options(self, *files), "--backend=cpu", "--framing", framing]
            options += ["--rectified-left=0.png", "--rectified-right=1.png"]
            self.stereo(*options, *self.write_pair(marked, marked), "map.pfm")
            views = np.vstack([read_image(self.folder / name) for name in ("0.png", "1.png")])
            borders.append(bool((views == 0).any()))
            corners.append(cv2.connectedComponents((views == 255).astype(np.uint8))[0] - 1)
        self.assertEqual(focals, sorted(set(focals), reverse=True))
        self.assertEqual(borders, [False, True, True, True])
        self.assertEqual((corners[0], corners[-1]), (0, 8))

    def test_a_real_rig_keeps_its_depth_at_half_size(self):
        folder = real_data("rigs/euroc")
        pair = [real_data("euroc_video") / f"cam{i}/00.png" for i in (0, 1)]
        options = [f"--calib={folder}/cam{i}/sensor.yaml" for i in (0, 1)]
        options += ["--backend=cpu", "--method=sgm", "--depth=depth.pfm"]
        self.stereo(*options, *pair, "map.pfm")
        full = read_image(self.folder / "depth.pfm").reshape(240, 2, 376, 2).mean(axis=(1, 3))
        halves = [cv2.resize(read_image(path), (376, 240)) for path in pair]
        for arguments in (self.write_pair(*halves), ("--downscale=2", *pair)):
            self.stereo(*options, *arguments, "map.pfm")
            half = read_image(self.folder / "depth.pfm")
            known = np.isfinite(full + half)
            ratios = half[known] / full[known]
            print(f"median ratio {np.median(ratios):.4f}, error {np.median(abs(ratios - 1)):.4f}")
            self.assertAlmostEqual(np.median(ratios), 1, delta=0.01)


class Rectified(CommandTest):
    def test_the_map_is_that_of_the_cut_and_shrunken_images(self):
        views = shifted_pair(12, 200, 100)
        for factor in (1, 2, 3):
            parts = [view[6:90, 18:180].reshape(84 // factor, factor, -1, factor) for view in views]
            small = [np.uint8(part.mean(axis=(1, 3)) + 0.5) for part in parts]
            expected = self.match(*self.write_pair(*small))
            self.assertAlmostEqual(np.median(expected), 12 / factor, delta=0.1)
            options = (*self.write_pair(*views), "--crop=162x84+18+6", f"--downscale={factor}")
            for rig in ((), ("--focal=200", "--baseline=0.1")):
                np.testing.assert_array_equal(self.match(*options, *rig), expected)

    def test_colours_follow(self):
        views = shifted_pair(12, 200, 100, (3,))
        options = ("--focal=200", "--baseline=0.1", "--cloud=cloud.ply", "--downscale=2")
        self.match(*self.write_pair(*views), *options, "--crop=160x80+20+10")
        cloud = meshio.read(self.folder / "cloud.ply")
        known = np.isfinite(read_image(self.folder / "map.pfm"))
        red = np.uint8(views[0][10:90, 20:180, 0].reshape(40, 2, 80, 2).mean(axis=(1, 3)) + 0.5)
        np.testing.assert_array_equal(cloud.point_data["red"].astype(np.uint8), red[known])

    def test_refusals(self):
        files = (*self.write_pair(*shifted_pair(4)), "map.pfm")
        for crop in ("10x10", "0x5+0+0", "10x10+1+1x", "10x10+-1+0", "9x9+65530+0"):
            self.assert_refused(["--crop", crop, *files], 2, "crop")
        self.assert_refused(["--crop=90x40+7+0", *files], 1, "leaves the 96x48 images")
        self.assert_refused(["--crop=90x3+0+0", "--downscale=4", *files], 1, "leaves nothing")
        self.assert_refused(["--downscale=0", *files], 2, "from 1 to 16")
        self.assert_refused(["--framing=whole", *files], 2, "--calib")


if __name__ == "__main__":
    main()
