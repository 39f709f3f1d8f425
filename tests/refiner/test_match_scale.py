"""`--match-scale`, and its automatic choice."""

import cv2
import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair

SGM = ("--method", "sgm", "--preset", "dense")
NARROW = np.s_[:, :-3]  # a width that no scale divides


def enlarged(view, interpolation=cv2.INTER_CUBIC, noise=0):
    large = cv2.resize(view, None, None, 4, 4, interpolation)
    noisy = large + np.random.default_rng(int(view.sum())).normal(0, noise, large.shape)
    return noisy.round().clip(0, 255).astype(np.uint8)


class GivenScale(CommandTest):
    def write_wall(self, disparity):
        """At 4 times that disparity."""
        return self.write_pair(*(enlarged(view)[NARROW] for view in shifted_pair(disparity)))

    def test_the_map_and_the_range_are_in_full_size_pixels(self):
        for disparity, lowest in (5, 3), (-3, -13):
            options = ("--min-disparity", lowest, "--disparities", 22, "--match-scale", 4)
            found = self.match(*self.write_wall(disparity), *SGM, *options)
            self.assertEqual(found.shape, (192, 381))
            np.testing.assert_allclose(found[:, 40:-40], 4 * disparity, atol=1)
            self.assertTrue(((found >= lowest) & (found < lowest + 22)).all())

    def test_holes_stay_holes(self):
        views = [enlarged(view) for view in shifted_pair(5)]
        for view in views:
            view[64:128] = 90
        options = ("--disparities", 32, "--match-scale", 4, "--confidence", "confidence.png")
        found = self.match(*self.write_pair(*views), *options)
        self.assertTrue(np.isinf(found[72:120]).all())
        np.testing.assert_allclose(found[:56, 40:-40], 20, atol=1)
        np.testing.assert_array_equal(
            read_image(self.folder / "confidence.png") == 0, np.isinf(found)
        )

    def test_a_mask_holds_to_the_pixel(self):
        mask = np.full((192, 381), 1, np.uint8)
        mask[33:90, 101:207] = 0
        options = ("--disparities", 32, "--match-scale", 3, "--mask", self.write("mask.png", mask))
        found = self.match(*self.write_wall(5), *SGM, *options)
        np.testing.assert_array_equal(np.isinf(found), mask == 0)

    def test_depth_and_its_limits_come_from_the_full_size_rig(self):
        options = (*self.write_wall(5), *SGM, "--disparities", 32, "--match-scale", 4)
        rig = ("--focal", 100, "--baseline", 0.4)
        self.match(*options, *rig, "--depth", "depth.pfm")
        np.testing.assert_allclose(read_image(self.folder / "depth.pfm")[:, 40:-40], 2, rtol=0.05)
        self.assertTrue(np.isinf(self.match(*options, *rig, "--max-depth", 1.5)[:, 40:-40]).all())

    def test_opencl_gives_the_same_map(self):
        arguments = (*self.write_wall(5), "--disparities", 252, "--match-scale", 4)
        self.stereo("--backend", "opencl", *arguments, "opencl.pfm")
        found = read_image(self.folder / "opencl.pfm")
        np.testing.assert_array_equal(found, self.match(*arguments))


class AutomaticScale(CommandTest):
    def setUp(self):
        super().setUp()
        self.views = [cv2.imread(str(SAMPLE / f"{name}.png"), 0) for name in ("left", "right")]

    def scale_for(self, views, *options):
        options = ("--backend", "cpu", "--disparities", 4, "--preset", "best", *options)
        (report,) = self.reports(*self.write_pair(*views), "map.pfm", *options)
        return report["match_scale"]

    def test_an_enlarged_pair_scores_like_its_original(self):
        truth = read_image(SAMPLE / "truth.png") / 256

        def bad(views, factor):
            options = ("--preset", "best", "--disparities", 64 * factor)
            found = self.match(*self.write_pair(*views), *options)
            found = found[factor // 2 :: factor, factor // 2 :: factor] / factor
            return (abs(found - truth) > 1)[truth > 0].mean()

        large = [enlarged(view, noise=5) for view in self.views]
        self.assertLess(bad(large, 4), 2 * bad(self.views, 1))

    def test_only_a_large_pair_without_fine_detail_is_shrunk(self):
        soft = [enlarged(view[:200, :260], cv2.INTER_NEAREST, noise=2) for view in self.views]
        self.assertEqual(self.scale_for(soft), 4)
        self.assertEqual(self.scale_for(soft, "--match-scale", 2), 2)
        self.assertEqual(self.scale_for([view[:400] for view in soft]), 1)
        self.assertEqual(self.scale_for([np.tile(view, (2, 2)) for view in self.views]), 1)

    def test_fine_dots_on_smooth_shading_are_not_taken_for_noise(self):
        shading = np.linspace(0, 127, 800, dtype=np.uint8)[:, None]
        views = [view // 2 + shading for view in shifted_pair(2, width=1040, height=800)]
        self.assertEqual(self.scale_for(views), 1)


if __name__ == "__main__":
    main()
