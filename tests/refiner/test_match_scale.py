"""`--match-scale`, and its automatic choice."""

import cv2
import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair

SGM = ("--method", "sgm", "--preset", "dense")
NARROW = np.s_[:, :-3]  # a width that no scale divides


def noisy(view, noise):
    sums = view + np.random.default_rng(int(view.sum())).normal(0, noise, view.shape)
    return sums.round().clip(0, 255).astype(np.uint8)


def enlarged(view, interpolation=cv2.INTER_CUBIC, noise=0):
    return noisy(cv2.resize(view, None, None, 4, 4, interpolation), noise)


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

    def test_a_slope_is_the_bilinear_enlargement_of_the_downscaled_map(self):
        texture = cv2.resize(shifted_pair(0, 300, 12)[0], (1200, 48), interpolation=cv2.INTER_CUBIC)
        y, x = np.indices(texture.shape, np.float32)
        pair = self.write_pair(cv2.remap(texture, x * 0.98 + 12, y, cv2.INTER_LINEAR), texture)
        for scale in 2, 3, 4:
            small_range = ("--min-disparity", -24 // scale, "--disparities", 48 // scale + 1)
            small = self.match(*pair, *SGM, *small_range, "--downscale", scale)
            expected = scale * cv2.resize(small, (1200, 48))
            full_range = ("--min-disparity", -24, "--disparities", 49)
            found = self.match(*pair, *SGM, *full_range, "--match-scale", scale)
            np.testing.assert_allclose(found[:, 40:-40], expected[:, 40:-40], atol=0.032)

    def test_an_image_may_be_smaller_than_a_block(self):
        pair = self.write_pair(*shifted_pair(1, width=5, height=3))
        for lowest in -2047, 2044:
            options = ("--min-disparity", lowest, "--disparities", 4, "--match-scale", 16)
            found = self.match(*pair, "--preset", "best", *options)
            self.assertEqual(found.shape, (3, 5))
            self.assertTrue(((found >= lowest) & (found <= lowest + 3)).all())

    def test_each_frame_of_a_stream_is_the_single_pairs(self):
        pairs = [[enlarged(view) for view in shifted_pair(shift)] for shift in (2, 3, 4, 5)]
        options = ("--backend", "cpu", "--disparities", 32, "--match-scale", 4)
        self.write("video.raw", b"".join(np.hstack(views).tobytes() for views in pairs))
        with open(self.folder / "video.raw") as video, open(self.folder / "maps.raw", "w") as maps:
            self.stereo("stream", "--raw", "768x192:gray", *options, stdin=video, stdout=maps)
        frames = np.fromfile(self.folder / "maps.raw", "<u2").reshape(-1, 192, 384)
        for views, frame in zip(pairs, frames, strict=True):
            self.stereo(*self.write_pair(*views), "map.png", *options)
            np.testing.assert_array_equal(frame, read_image(self.folder / "map.png"))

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

    def blurred(self, sigma, noise):
        views = [cv2.GaussianBlur(np.tile(view, (2, 2)), (0, 0), sigma) for view in self.views]
        return [noisy(view, noise) for view in views]

    def test_a_soft_lens_keeps_the_full_size_unless_noise_hides_its_detail(self):
        self.assertEqual(self.scale_for(self.blurred(1.4, noise=1)), 1)
        self.assertEqual(self.scale_for(self.blurred(1.4, noise=4)), 2)

    def test_summaries_tell_of_the_choice(self):
        options = ("--backend", "cpu", "--disparities", 4, "--preset", "best")
        soft = [enlarged(view[:200, :260], noise=2) for view in self.views]
        summary = self.stereo(*self.write_pair(*soft), "map.pfm", *options).stdout
        self.assertIn("matched at 1/4 of the size (little fine detail; --match-scale", summary)
        (self.folder / "pairs").mkdir()
        self.write("pairs/soft.png", np.hstack(soft))
        self.write("pairs/small.png", np.hstack(shifted_pair(2)))
        summary = self.stereo("batch", "--side-by-side", "pairs", "maps", *options).stdout
        self.assertIn("reduced for 1 of the pairs", summary)

    def test_a_video_keeps_its_first_choice(self):
        soft = [enlarged(view[:200, :260], noise=2) for view in self.views]
        sharp = [np.tile(view, (2, 2))[:800, :1040] for view in self.views]
        self.write("video.raw", np.hstack(soft).tobytes() + np.hstack(sharp).tobytes())
        options = ("stream", "--raw", "2080x800:gray", "--backend", "cpu", "--preset", "best")
        options += ("--disparities", 16, "--temporal", "on", "--match-scale")
        for scale in "auto", "4":
            with open(self.folder / "video.raw") as video, open(self.folder / scale, "w") as maps:
                self.stereo(*options, scale, stdin=video, stdout=maps)
        self.assertTrue((self.folder / "auto").read_bytes() == (self.folder / "4").read_bytes())

    def test_fine_dots_on_smooth_shading_are_not_taken_for_noise(self):
        shading = np.linspace(0, 127, 800, dtype=np.uint8)[:, None]
        views = [view // 2 + shading for view in shifted_pair(2, width=1040, height=800)]
        self.assertEqual(self.scale_for(views), 1)


if __name__ == "__main__":
    main()
