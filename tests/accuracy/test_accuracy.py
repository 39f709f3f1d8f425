"""The accuracy of each method and preset, of the confidence, and with an estimated range."""

import math
import os
import sys
import unittest
from pathlib import Path

import numpy as np
import scoring

SAMPLE = Path(__file__).resolve().parents[2] / "data"
SETTINGS = [("sad", "standard"), ("sad", "dense"), ("sgm", "standard"), ("sgm", "dense")]
AUTO_RANGE_TOLERANCE = 0.5  # percentage points


def stated_range(folder):
    fields = dict(line.split("=") for line in (folder / "calib.txt").read_text().splitlines())
    return 16 * math.ceil(int(fields["ndisp"]) / 16)


class Accuracy(unittest.TestCase):
    def real_data(self, name):
        folder = Path(os.environ["STEREO_TEST_DATA"], name)
        if not folder.is_dir():
            self.skipTest(f"{folder} is missing")
        return folder

    def check(self, pairs, is_bad, limits):
        """`limits` has the most bad and the least valid for each of SETTINGS."""
        self.assertTrue(pairs)
        for (method, preset), (most_bad, least_valid) in zip(SETTINGS, limits, strict=True):
            with self.subTest(method=method, preset=preset):
                options = "--method", method, "--preset", preset
                score = scoring.mean_score(pairs, is_bad, *options)
                print(method, preset, *(f"{name} {n:.2f}" for name, n in score._asdict().items()))
                self.assertLessEqual(score.bad, most_bad)
                self.assertGreaterEqual(score.valid, least_valid)
                if preset == "dense":
                    self.assertLessEqual(score.bad_in_surer_half, score.bad / 4)
                if (method, preset) == SETTINGS[0]:
                    auto = scoring.mean_score(pairs, is_bad, *options, "--disparities=auto")
                    self.assertLessEqual(auto.bad, score.bad + AUTO_RANGE_TOLERANCE)
                    self.assertGreaterEqual(auto.valid, least_valid)

    def check_best(self, pairs, is_bad, most_bad):
        score = scoring.mean_score(pairs, is_bad, "--preset", "best")
        print("sgm best", *(f"{name} {n:.2f}" for name, n in score._asdict().items()))
        self.assertLessEqual(score.bad, most_bad)
        self.assertLess(score.share_of_bad_in_surest_80, 25)

    def test_fill(self):
        hole = np.inf
        sparse = np.array([[hole] * 6, [hole, 5, hole, 2, 7, hole]])
        self.assertEqual(scoring.fill(sparse).tolist(), [[5, 5, 2, 2, 7, 7]] * 2)

    def test_sample(self):
        truth = scoring.read_kitti_png(SAMPLE / "truth.png")
        truth = scoring.visible_only(truth, SAMPLE / "mask.png")
        pair = scoring.Pair(SAMPLE / "left.png", SAMPLE / "right.png", truth, stated_range(SAMPLE))
        self.check([pair], scoring.over_one_pixel, [(2, 97), (1.2, 100), (1, 98), (0.8, 100)])

    def scenes(self, name, disparities=0):
        """In Middlebury's layout."""
        pairs = []
        for calibration in sorted(self.real_data(name).glob("*/calib.txt")):
            scene = calibration.parent
            truth = scoring.read_pfm(scene / "disp0GT.pfm")
            truth = scoring.visible_only(truth, scene / "mask0nocc.png")
            views = scene / "im0.png", scene / "im1.png"
            pairs.append(scoring.Pair(*views, truth, disparities or stated_range(scene)))
        return pairs

    def test_noisy_cameras(self):
        pairs = self.scenes("eth3d", 64)
        for method, most_bad in ("sad", 28), ("sgm", 23):
            score = scoring.mean_score(pairs, scoring.over_one_pixel, "--method", method)
            print(method, f"standard bad {score.bad:.2f} valid {score.valid:.2f}")
            self.assertLessEqual(score.bad, most_bad)
        self.check_best(pairs, scoring.over_one_pixel, 5)

    def test_middlebury(self):
        pairs = self.scenes("middlebury2014")
        self.check(pairs, scoring.over_one_pixel, [(22, 72), (17, 100), (15, 82), (12, 100)])
        self.check_best(pairs, scoring.over_one_pixel, 9)

    def test_kitti(self):
        folder = self.real_data("kitti2015")
        pairs = []
        for truth in sorted(folder.glob("disp_noc_0/*.png")):
            views = (folder / camera / truth.name for camera in ("image_2", "image_3"))
            pairs.append(scoring.Pair(*views, scoring.read_kitti_png(truth), 128))
        self.check(pairs, scoring.kitti_outlier, [(8.5, 52), (6.3, 100), (4.8, 82), (3.9, 100)])
        self.check_best(pairs, scoring.kitti_outlier, 3.1)


if __name__ == "__main__":
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
