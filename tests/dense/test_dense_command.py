"""The dense preset and --confidence, as the command offers them."""

import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair

PAIR = SAMPLE / "left.png", SAMPLE / "right.png"
MEASURED = 128


class Dense(CommandTest):
    def rated(self, pair, *options):
        found = self.match(*pair, "--confidence", "confidence.png", *options)
        return found, read_image(self.folder / "confidence.png")

    def test_confidence_tells_invalid_filled_and_measured_apart(self):
        for method in ("sad", "sgm"):
            options = "--method", method, "--preset", "dense", "--verify"
            sparse, sparse_confidence = self.rated(PAIR, *options, "--fill", "off")
            dense, confidence = self.rated(PAIR, *options)
            holes = np.isinf(sparse)
            self.assertTrue(holes.any() and np.isfinite(dense).all())
            self.assertEqual((confidence.dtype, confidence.shape), (np.uint8, dense.shape))
            np.testing.assert_array_equal(sparse_confidence == 0, holes)
            np.testing.assert_array_equal(confidence < MEASURED, holes)
            self.assertGreater(confidence.min(), 0)

    def test_confidence_changes_no_disparity(self):
        for preset in ("raw", "standard", "dense"):
            found, _ = self.rated(PAIR, "--preset", preset)
            np.testing.assert_array_equal(found, self.match(*PAIR, "--preset", preset))

    def test_min_confidence_drops_exactly_the_pixels_below_it(self):
        for preset, least in (("standard", 230), ("dense", MEASURED)):
            whole, confidence = self.rated(PAIR, "--preset", preset)
            options = "--preset", preset, "--min-confidence", least
            found, kept = self.rated(PAIR, *options, "--verify")
            self.assertTrue(((confidence > 0) & (confidence < least)).any())
            np.testing.assert_array_equal(found, np.where(confidence < least, np.inf, whole))
            np.testing.assert_array_equal(kept, np.where(confidence < least, 0, confidence))
            np.testing.assert_array_equal(self.match(*PAIR, *options), found)

    def test_misaligned_rows_are_matched(self):
        left, right = shifted_pair(7, width=128, height=66)
        pair = self.write_pair(left[:-2], right[2:])
        for method in ("sad", "sgm"):
            options = "--method", method, "--preset", "dense", "--disparities", 16
            aligned = self.match(*pair, *options)
            self.assertGreater((abs(aligned - 7) < 0.5).mean(), 0.9)
            unaligned = self.match(*pair, *options, "--align-rows", "off")
            self.assertLess((abs(unaligned - 7) < 0.5).mean(), 0.5)

    def test_the_warning_of_misaligned_rows_ends_with_its_remedy(self):
        left, right = (read_image(view) for view in PAIR)
        job = "--backend=cpu", *self.write_pair(left[:-2], right[2:]), "map.pfm"
        self.assertIn("--align-rows on", self.stereo(*job).stderr)
        self.assertEqual(self.stereo(*job, "--align-rows", "on").stderr, "")

    def test_the_confidence_file_is_checked_and_reported(self):
        pair = self.write_pair(*shifted_pair(3))
        for name, cause in (("c.pfm", ".png"), ("map.png", "also the output"), (pair[0], "input")):
            self.assert_refused([*pair, "map.png", "--confidence", name], 2, cause)
        (report,) = self.reports("--backend=cpu", *pair, "map.png", "--confidence", "c.png")
        self.assertEqual(report["confidence"], "c.png")

    def test_penalties_out_of_order_are_refused(self):
        self.assert_refused([*PAIR, "map.png", "--method=sgm", "--p1=50", "--p2=40"], 2, "p1", "40")


if __name__ == "__main__":
    main()
