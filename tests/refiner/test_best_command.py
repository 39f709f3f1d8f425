"""`--preset best`, as a user runs it."""

import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair

SAMPLE_PAIR = (SAMPLE / "left.png", SAMPLE / "right.png")
TRUTH = SAMPLE / "truth.png"


class Best(CommandTest):
    def match(self, *options):
        self.stereo(*SAMPLE_PAIR, "map.pfm", "--backend", "cpu", *options)
        return read_image(self.folder / "map.pfm")

    def test_it_selects_sgm_and_beats_dense(self):
        truth = read_image(TRUTH) / 256

        def bad(*options):
            return (np.abs(self.match("--disparities", 64, *options) - truth) > 1)[truth > 0].mean()

        self.assertLess(bad("--preset", "best"), 0.9 * bad("--method", "sgm", "--preset", "dense"))

    def test_with_sad_it_is_dense(self):
        maps = [self.match("--method", "sad", "--preset", preset) for preset in ("best", "dense")]
        np.testing.assert_array_equal(*maps)

    def test_refine_fills_within_the_range(self):
        found = self.match(
            "--method", "sgm", "--refine", "on", "--min-disparity", -5, "--disparities", 30
        )
        self.assertGreaterEqual(found.min(), -5)
        self.assertLessEqual(found.max(), 24)

    def match_burnt_out(self, rows):
        """The map of a wall at disparity 20 that is white in these rows, searched from 3."""
        views = [view // 2 for view in shifted_pair(20, width=400, height=240)]
        for view in views:
            view[rows] = 255
        options = ("--preset", "best", "--min-disparity", 3, "--disparities", 40)
        self.stereo(*self.write_pair(*views), "map.pfm", "--backend", "cpu", *options)
        return read_image(self.folder / "map.pfm")

    def test_a_burnt_out_sky_is_far(self):
        found = self.match_burnt_out(slice(0, 90))
        self.assertLess(np.percentile(found[:80], 90), 8)
        np.testing.assert_allclose(found[100:, 30:], 20, atol=1)

    def test_a_burnt_out_stripe_stays_on_its_wall(self):
        found = self.match_burnt_out(slice(110, 140))
        np.testing.assert_allclose(found[:, 30:], 20, atol=2)

    def test_a_memory_limit_changes_nothing(self):
        options = ("--preset", "best", "--disparities", 64)
        limited = self.match(*options, "--memory-limit", "32M")
        np.testing.assert_array_equal(limited, self.match(*options))


if __name__ == "__main__":
    main()
