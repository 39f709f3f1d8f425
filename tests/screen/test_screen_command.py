"""Blank areas, repeating texture, --mask and the depth limits, through the command."""

import itertools

import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, real_data, shifted_pair

METHODS = ("sad", "sgm")
SAMPLE_PAIR = (SAMPLE / "left.png", SAMPLE / "right.png", "--disparities=64")


class Doubt(CommandTest):
    def test_a_blown_out_or_black_sky_is_invalid_or_rates_low(self):
        for method, level in itertools.product(METHODS, (255, 0)):
            views = [view.copy() for view in shifted_pair(12, 160, 120)]
            for view in views:
                view[:60] = level
            job = (*self.write_pair(*views), "--disparities=32", "--method", method)
            for preset in "standard", "safe":
                found = self.match(*job, "--preset", preset)
                self.assertFalse(np.isfinite(found[:60]).any())
                self.assertGreater(np.mean(np.abs(found[70:, 32:] - 12) < 0.5), 0.99)
            self.match(*job, "--preset=dense", "--confidence=sure.png")
            self.assertLess(read_image(self.folder / "sure.png")[:60].max(), 128)

    def test_safe_gives_a_fence_its_disparity_or_none(self):
        random = np.random.default_rng(1)
        fence = np.tile(random.integers(40, 216, (80, 16)), 12)
        views = (fence[:, x : x + 160] + random.normal(0, 3, (80, 160)) for x in (0, 6))
        pair = self.write_pair(*(view.astype(np.uint8) for view in views))
        for method in METHODS:
            found = self.match(*pair, "--disparities=48", "--preset=safe", "--method", method)
            self.assertLessEqual(np.abs(found[np.isfinite(found)] - 6).max(initial=0), 1)

    def test_the_range_check_drops_only_the_last_disparity(self):
        job = (*self.write_pair(*shifted_pair(15)), "--range-check=on")
        self.assertFalse(np.isfinite(self.match(*job, "--disparities=16")[:, 20:]).any())
        self.assertTrue(np.isfinite(self.match(*job, "--disparities=17")[:, 20:90]).all())

    def test_a_lone_box_beyond_the_range_is_reported_unless_it_is_masked(self):
        left, right = (view.copy() for view in shifted_pair(8, 320, 200))
        left[60:140, 160:240] = right[60:140, 100:180] = shifted_pair(0, 80, 80)[0]
        job = (*self.write_pair(left, right), "out.pfm", "--backend=cpu", "--disparities=32")
        warning = "disparity 60, beyond the top end"
        self.assertIn(warning, self.stereo(*job, "--preset=safe").stderr)
        mask = np.full(left.shape, 255, np.uint8)
        mask[180:] = 0
        self.assertIn(warning, self.stereo(*job, "--mask", self.write("mask.png", mask)).stderr)
        mask[60:140, 160:240] = 0
        self.assertEqual(self.stereo(*job, "--mask", self.write("mask.png", mask)).stderr, "")


class Mask(CommandTest):
    def setUp(self):
        super().setUp()
        self.mask = np.full((48, 96), 255, np.uint8)
        self.mask[10:30, 40:64] = 0
        self.job = (*self.write_pair(*shifted_pair(9)), "--disparities=16")

    def test_only_its_zeros_are_invalid_in_every_preset(self):
        name = self.write("mask.png", self.mask)
        for method, preset in itertools.product(METHODS, ("raw", "standard", "safe", "dense")):
            options = ("--method", method, "--preset", preset, "--confidence=sure.png")
            found = self.match(*self.job, "--mask", name, *options)
            np.testing.assert_array_equal(np.isinf(found[:, 20:90]), self.mask[:, 20:90] == 0)
            self.assertFalse(read_image(self.folder / "sure.png")[self.mask == 0].any())

    def test_it_may_be_stored_in_any_way(self):
        expected = self.match(*self.job, "--mask", self.write("mask.png", self.mask))
        ones = self.mask // 255
        for stored in ones, ones.astype(np.uint16), np.dstack([0 * ones, 0 * ones, ones]):
            found = self.match(*self.job, "--mask", self.write("mask.png", stored))
            np.testing.assert_array_equal(found, expected)

    def test_masked_pixels_keep_no_speckle_alive(self):
        self.mask[15:20, 50:55] = 255
        found = self.match(*self.job, "--mask", self.write("mask.png", self.mask))
        self.assertFalse(np.isfinite(found[10:30, 40:64]).any())

    def test_no_hole_is_filled_from_masked_pixels(self):
        left, right = (view.copy() for view in shifted_pair(9, 160))
        left[:, 100:] = right[:, 98:158]
        left[:, 60:100] = 128
        mask = np.full(left.shape, 255, np.uint8)
        mask[:, 92:] = 0
        job = (*self.write_pair(left, right), "--disparities=16", "--fill=on")
        self.assertLess(np.median(self.match(*job)[:, 72:88]), 8)
        found = self.match(*job, "--mask", self.write("mask.png", mask))
        self.assertAlmostEqual(np.median(found[:, 72:88]), 9, delta=0.5)

    def test_it_is_shrunk_and_cropped_with_the_images(self):
        self.mask[35, 71] = 0
        options = ("--preset=raw", "--downscale=2", "--crop=64x40+16+4")
        found = self.match(*self.job, "--mask", self.write("mask.png", self.mask), *options)
        blocks = self.mask[4:44, 16:80].reshape(20, 2, 32, 2).min(axis=(1, 3))
        np.testing.assert_array_equal(np.isinf(found), blocks == 0)

    def test_it_is_rectified_with_the_left_image(self):
        euroc = real_data("rigs/euroc")
        mask = np.full((480, 752), 255, np.uint8)
        mask[300:, 500:] = 0
        name = self.write("mask.png", mask)
        options = ("--calib", euroc / "euroc_camchain.yaml", "--disparities=1", "--preset=raw")
        unmasked = self.match(name, name, *options, "--rectified-left=warped.png")
        expected = np.isinf(unmasked) | (read_image(self.folder / "warped.png") < 255)
        found = self.match(name, name, *options, "--mask", name)
        np.testing.assert_array_equal(np.isinf(found), expected)

    def test_an_inverted_mask_is_named_as_the_cause_of_an_empty_map(self):
        name = self.write("mask.png", 255 - self.mask)
        done = self.stereo(*self.job, "out.pfm", "--backend=cpu", "--mask", name)
        self.assertIn("check --mask", done.stderr)

    def test_only_unmasked_pixels_count_towards_an_empty_map(self):
        self.mask[10:] = 0
        job = (*self.job, "out.pfm", "--backend=cpu", "--mask", self.write("mask.png", self.mask))
        for preset in "standard", "dense":
            self.assertEqual(self.stereo(*job, "--preset", preset).stderr, "")
        warning = self.stereo(*job, "--min-texture=255").stderr
        self.assertIn("of the unmasked pixels were measured", warning)
        self.assertNotIn("--mask", warning)

    def test_a_wrong_mask_is_refused(self):
        name = self.write("mask.png", self.mask[:, 1:])
        self.assert_refused([*self.job, "out.pfm", "--mask", name], 1, "95x48", "96x48")
        self.assert_refused([*self.job, "out.pfm", "--mask=none.png"], 1, "none.png")
        self.assert_refused([*self.job, name, "--mask", name], 2, name)


class DepthLimits(CommandTest):
    def test_exactly_the_pixels_outside_become_invalid(self):
        for preset in "standard", "dense":
            job = (*SAMPLE_PAIR, "--focal=500", "--baseline=10cm", "--preset", preset)
            whole = self.match(*job)
            found = self.match(*job, "--min-depth=160cm", "--max-depth=2.5")
            inside = (whole >= 20) & (whole <= 31.25)
            self.assertTrue((whole < 20).any() and inside.any() and (whole > 32).any())
            np.testing.assert_array_equal(found, np.where(inside, whole, np.inf))

    def test_they_are_named_as_the_cause_of_an_empty_map(self):
        job = (*SAMPLE_PAIR, "out.pfm", "--backend=cpu", "--focal=500", "--baseline=10cm")
        self.assertIn("check --max-depth", self.stereo(*job, "--max-depth=5mm").stderr)

    def test_a_small_part_within_them_gets_no_warning_unless_little_matches(self):
        rig = "--backend=cpu", "--focal=500", "--baseline=10cm"
        done = self.stereo(*SAMPLE_PAIR, "out.pfm", *rig, "--max-depth=1.2")
        self.assertRegex(done.stdout, r"valid +(1\d|[2-9])\.\d%")
        self.assertEqual(done.stderr, "")
        views = [view.copy() for view in shifted_pair(9, 320, 200)]
        for view in views:
            view[:185] = 128
        done = self.stereo(*self.write_pair(*views), "out.pfm", *rig, "--max-depth=100")
        self.assertIn("too little texture", done.stderr)

    def test_they_need_a_calibration(self):
        self.assert_refused([*SAMPLE_PAIR, "out.pfm", "--max-depth=5"], 2, "--calib")


if __name__ == "__main__":
    main()
