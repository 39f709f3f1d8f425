"""The warnings about a pair that cannot match well."""

import re

import cv2
import numpy as np
from command_test import SAMPLE, CommandTest, main, pnm_bytes, shifted_pair

WORDS = ("swapped", "rectified", "identical", "no texture")


def grey(path):
    return cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)


def noisy(view, sigma, seed=0):
    noise = np.random.default_rng(seed).normal(0, sigma, view.shape)
    return (view + noise).clip(0, 255).astype(np.uint8)


def warped(view, matrix):
    return cv2.warpAffine(view, np.float32(matrix), view.shape[::-1], flags=cv2.INTER_CUBIC)


LEFT, RIGHT = grey(SAMPLE / "left.png"), grey(SAMPLE / "right.png")


class DiagnosisTest(CommandTest):
    def diagnose(self, left, right, *options):
        """Returns the words that the warnings hold, and the row error that they state."""
        maxval = np.iinfo(left.dtype).max
        pair = self.write_pair(pnm_bytes(left, maxval), pnm_bytes(right, maxval))
        quickly = ["--backend=cpu", "--preset=raw", "--window=1", "--disparities=1"]
        warnings = self.stereo(*quickly, *options, *pair, "out.pfm").stderr
        rows = re.search(r"([\d.]+) rows apart", warnings)
        return [word for word in WORDS if word in warnings], rows and float(rows[1])

    def assert_finds(self, word, left, right, *options):
        self.assertEqual(self.diagnose(left, right, *options)[0], [word] if word else [])

    def assert_row_error(self, expected, tolerance, left, right):
        words, rows = self.diagnose(left, right)
        self.assertEqual(words, ["rectified"])
        self.assertAlmostEqual(rows, expected, delta=tolerance)


class Sample(DiagnosisTest):
    def test_sound_pairs_raise_no_alarm(self):
        stripes = np.tile(np.uint8([0, 0, 0, 0, 200, 200, 200, 200]), (200, 40))
        squares = stripes ^ stripes[0, :200, None]
        for name, pair in {
            "plain": (LEFT, RIGHT),
            "noisy": (noisy(LEFT, 12), noisy(RIGHT, 12, seed=1)),
            "dark": (LEFT // 16, RIGHT // 16),
            "unequal exposure": (LEFT, RIGHT // 2 + 30),
            "repeated": (np.tile(LEFT, (2, 2)), np.tile(RIGHT, (2, 2))),
            "toed in": (LEFT[:, :-30], np.roll(RIGHT, 30, axis=1)[:, :-30]),
            "stripes": (stripes, np.roll(stripes, -3, axis=1)),
            "squares": (squares, np.roll(squares, -3, axis=1)),
            "one row": shifted_pair(3, width=500, height=1),
            "small dots": shifted_pair(1, width=9, height=9),
        }.items():
            with self.subTest(name):
                self.assert_finds(None, *pair)

    def test_swapped(self):
        self.assert_finds("swapped", RIGHT, LEFT)
        self.assert_finds("swapped", RIGHT.astype(np.uint16) * 16, LEFT.astype(np.uint16) * 16)
        self.assert_finds("swapped", *shifted_pair(-5, width=320, height=240))
        self.assert_finds(None, RIGHT, LEFT, "--min-disparity=-64")
        self.assert_finds(None, RIGHT, LEFT, "--diagnose=off")

    def test_swapped_by_the_estimated_range_alone(self):
        for pair in shifted_pair(-100, 1920, 1080), (LEFT, np.roll(RIGHT, 125, axis=1)):
            self.assert_finds("swapped", *pair, "--disparities=auto")

    def test_row_offset_is_measured(self):
        for offset in (1, -1.5, 4, -23.25, 90):
            self.assert_row_error(
                abs(offset), 0.2, LEFT, warped(RIGHT, [[1, 0, 0], [0, 1, offset]])
            )

    def test_rolled_and_stacked_cameras(self):
        rolled = warped(RIGHT, cv2.getRotationMatrix2D((320, 200), 1.5, 1))
        self.assert_finds("rectified", LEFT, rolled)
        self.assert_finds("rectified", LEFT.T, RIGHT.T)

    def test_identical(self):
        self.assert_finds("identical", LEFT, LEFT)
        self.assert_finds("identical", LEFT, noisy(LEFT, 1))
        self.assert_finds("identical", *shifted_pair(0, width=9, height=9))

    def test_no_texture(self):
        flat = np.full_like(LEFT, 20)
        self.assert_finds("no texture", flat, flat)
        self.assert_finds("no texture", noisy(flat, 2), noisy(flat, 2, seed=1))
        self.assert_finds("no texture", LEFT, noisy(flat, 2))
        self.assert_finds("no texture", flat[:1, :1], flat[:1, :1])

    def test_scene_beyond_the_range(self):
        def warnings(left, right, disparities):
            job = [*self.write_pair(left, right), "out.pfm", "--disparities", disparities]
            return self.stereo("--backend=cpu", *job).stderr

        dots = shifted_pair(40, width=320, height=200)
        self.assertRegex(warnings(*dots, 16), "disparity 40, .* raise --disparities")
        self.assertEqual(warnings(*dots, 42), "")
        toed_in = LEFT[:, :-30], np.roll(RIGHT, 30, axis=1)[:, :-30]
        self.assertRegex(warnings(*toed_in, 64), "disparity -1., .* lower --min-disparity")
        self.assertEqual(warnings(np.tile(LEFT, 3), np.tile(RIGHT, 3), 64), "")

    def test_views_that_do_not_match(self):
        over_under = self.write("pair.png", np.vstack([LEFT, RIGHT]))
        inputs = {"over-under": ["--side-by-side", over_under]}
        unrelated = shifted_pair(0, *LEFT.shape[::-1])[0]
        for name, view in (
            ("mirrored", RIGHT[:, ::-1]),
            ("upside down", RIGHT[::-1, ::-1]),
            ("unrelated", unrelated),
        ):
            inputs[name] = [SAMPLE / "left.png", self.write(f"{name}.png", view)]
        for name, files in inputs.items():
            with self.subTest(name):
                done = self.stereo("--backend=cpu", *files, "out.pfm")
                self.assertIn("the views do not match", done.stderr)

    def test_a_filled_map_states_the_measured_share(self):
        job = ["--backend=cpu", "--preset=dense", *self.write_pair(LEFT, RIGHT[:, ::-1]), "a.pfm"]
        done = self.stereo(*job, "--confidence=sure.png")
        self.assertIn("the views do not match", done.stderr)
        measured = 100 * (grey(self.folder / "sure.png") >= 128).mean()
        self.assertLess(measured, 30)
        self.assertIn(f"100.0% of the pixels; {measured:.1f}% measured", done.stdout)
        (report,) = self.reports(*job)
        self.assertEqual((report["valid_percent"], report["finding"]), (100, "no match"))
        self.assertAlmostEqual(report["measured_percent"], measured, places=3)

    def test_swapped_and_two_rows_off_with_dense(self):
        self.assert_finds("swapped", RIGHT[2:], LEFT[:-2], "--align-rows=on")

    def test_json(self):
        job = ["--backend=cpu", "--disparities=1", *self.write_pair(LEFT[2:], RIGHT[:-2]), "a.pfm"]
        (report,) = self.reports(*job)
        self.assertEqual((report["finding"], round(report["row_error"])), ("not rectified", 2))
        (report,) = self.reports(*job, "--diagnose=off")
        self.assertEqual((report["finding"], report["row_error"]), (None, None))


if __name__ == "__main__":
    main()
