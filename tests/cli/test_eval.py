"""stereo eval: the benchmarks' rules, and the files that it reads."""

import cv2
import numpy as np
from accuracy import scoring
from command_test import SAMPLE, CommandTest, main, png_bytes, png_chunk, pnm_bytes, read_image

HOLE = np.inf
THRESHOLDS = {"bad_0_5": 0.5, "bad_1": 1, "bad_2": 2, "bad_4": 4}


def pfm_bytes(rows, scale="-1.0", order="<", line_end="\n"):
    rows = np.array(rows, order + "f4", ndmin=2)
    header = line_end.join(["Pf", f"{rows.shape[1]} {rows.shape[0]}", scale, ""])
    return header.encode() + rows[::-1].tobytes()


class EvalTest(CommandTest):
    def files(self, estimate, truth):
        """Saves bytes as they are, and anything else as a PFM."""
        return [
            self.write(name, content if isinstance(content, bytes) else pfm_bytes(content))
            for name, content in (("estimate", estimate), ("truth", truth))
        ]

    def score(self, estimate, truth, *options):
        (report,) = self.reports("eval", *self.files(estimate, truth), *options)
        return report

    def assert_has(self, report, **expected):
        for key, value in expected.items():
            self.assertAlmostEqual(report[key], value, delta=1e-3, msg=key)


class Rules(EvalTest):
    def test_d1_needs_both_3_pixels_and_5_percent(self):
        for truth, estimate, outlier in (
            (10, 13, False),
            (10, 13.0625, True),
            (100, 104, False),
            (100, 105, False),
            (100, 106, True),
            (-100, -104, False),
        ):
            self.assert_has(self.score(estimate, truth), d1_filled=100 * outlier)

    def test_bad_means_over_the_threshold(self):
        for name, threshold in THRESHOLDS.items():
            estimate = 20 + np.array([-threshold, threshold, 0, -threshold - 1 / 16])
            self.assert_has(self.score(estimate, [20] * 4), **{f"{name}_wrong": 25})

    def test_holes_are_counted_in_four_ways(self):
        report = self.score([5, HOLE, np.nan, 9, 8, 1], [5, 5, 8, 9, 5, HOLE])
        self.assert_has(report, scored_pixels=5, density_percent=60, holes_percent=40)
        self.assert_has(
            report, bad_1_wrong=20, bad_1_total=60, bad_1_valid=100 / 3, bad_1_filled=40
        )
        self.assert_has(report, mean_error_valid=1, mean_error_filled=1.2, rms_error_valid=3**0.5)
        table = self.stereo("eval", "estimate", "truth").stdout
        self.assertIn("60.00% valid, 40.00% holes", table)
        self.assertRegex(table, r"bad-1 +20.00% +60.00% +33.33% +40.00%")

    def test_an_empty_row_is_filled_only_at_the_top_and_bottom(self):
        empty = [HOLE] * 2
        report = self.score(
            [empty, [HOLE, 2], empty, [1, HOLE], empty], [[2, 2]] * 2 + [[1, 1]] * 3
        )
        self.assert_has(report, bad_0_5_filled=20)
        self.assertIsNone(report["mean_error_filled"])

    def test_an_empty_map_is_all_wrong(self):
        report = self.score([HOLE], [1])
        self.assert_has(report, density_percent=0, d1_total=100, d1_filled=100)
        self.assertIsNone(report["d1_valid"])
        self.assertNotIn("nan", self.stereo("eval", "estimate", "truth").stdout)

    def test_only_white_in_the_mask_is_scored(self):
        mask = self.write("mask.png", np.uint8([[255, 128, 0, 254]]))
        self.assert_has(
            self.score([1, 9, 9, 9], [1] * 4, "--mask", mask), scored_pixels=1, d1_total=0
        )

    def test_small_maps_are_enlarged_then_clipped_and_rounded(self):
        for factor in (2, 4):
            truth = np.kron([[0, 5, 10]], np.ones((factor, factor))) * factor
            report = self.score([-1, 5.0625, 12], truth)
            self.assert_has(report, enlargement=factor, mean_error_valid=3.0625 * factor / 3)
            report = self.score([-1, 5.0625, 12], truth, "--clip", 10, "--round")
            self.assert_has(report, mean_error_valid=0)

    def test_a_downscaled_map_of_an_odd_size(self):
        for factor in (2, 4):
            whole = np.kron([[1, 2, 3], [4, 5, 6]], np.ones((factor, factor))) * factor
            truth = np.pad(whole, (0, factor - 1), "edge")
            report = self.score([[1, 2, 3], [4, 5, 6]], truth)
            self.assert_has(report, enlargement=factor, valid_pixels=truth.size, mean_error_valid=0)

    def test_agrees_with_the_independent_scorer(self):
        found = self.match(SAMPLE / "left.png", SAMPLE / "right.png", "--window=5")
        mask = SAMPLE / "mask.png"
        truth = scoring.visible_only(scoring.read_kitti_png(SAMPLE / "truth.png"), mask)
        scored = np.isfinite(truth)
        error = abs(scoring.fill(found)[scored] - truth[scored])
        valid = np.isfinite(found[scored])
        rules = {name: error > threshold for name, threshold in THRESHOLDS.items()}
        (report,) = self.reports("eval", "map.pfm", SAMPLE / "truth.png", "--mask", mask)
        for name, wrong in (rules | {"d1": scoring.kitti_outlier(error, truth[scored])}).items():
            expected = {f"{name}_filled": wrong.mean(), f"{name}_valid": wrong[valid].mean()}
            self.assert_has(report, **{key: 100 * share for key, share in expected.items()})
        self.assert_has(report, density_percent=100 * valid.mean(), mean_error_filled=error.mean())

    def test_error_picture_has_a_colour_for_each_class(self):
        estimate, truth = [1, 1.5, 2, 3, 5, 6, HOLE, 1], [1] * 7 + [HOLE]
        self.score(estimate, truth, "--error-picture", "errors.png")
        picture = read_image(self.folder / "errors.png")
        colours = [tuple(pixel) for pixel in picture[0, :8]]
        self.assertEqual([colours.index(colour) for colour in colours], [0, 0, 2, 3, 4, 5, 6, 7])
        self.assertEqual(colours[6], (0, 0, 0))
        self.assertLessEqual(set(colours), set(map(tuple, picture[1:].reshape(-1, 3))))


class Files(EvalTest):
    MAP = np.float32([[1, 2.5], [HOLE, 4]])

    def assert_equal_maps(self, first, second, *options):
        report = self.score(first, second, *options)
        self.assert_has(report, holes_percent=0, mean_error_valid=0, scored_pixels=3)

    def test_pfm_in_both_byte_orders_bottom_row_first(self):
        kitti = png_bytes(np.uint16([[256, 640], [0, 1024]]))
        for file in (
            b"Pf\n2 2\n-1.0\n\0\0\x80\x7f\0\0\x80\x40\0\0\x80\x3f\0\0\x20\x40",
            b"Pf\n2 2\n1.0\n\x7f\x80\0\0\x40\x80\0\0\x3f\x80\0\0\x40\x20\0\0",
            pfm_bytes(self.MAP, "-0.003922"),
            pfm_bytes(self.MAP, "-1,000000"),
            pfm_bytes(self.MAP, "2.5e-02", ">", "\r\n"),
            cv2.imencode(".pfm", self.MAP)[1].tobytes(),
            cv2.imencode(".tif", self.MAP)[1].tobytes(),
        ):
            with self.subTest(file[:20]):
                self.assert_equal_maps(kitti, file)

    def test_scaled_integers(self):
        stored = np.uint8([[4, 10], [0, 16]])
        for file in (
            png_bytes(stored),
            png_bytes(np.dstack([stored] * 3)),
            png_bytes(stored.astype(np.uint16)),
            pnm_bytes(stored),
            pnm_bytes(stored, maxval=16, text=True),
            pnm_bytes(stored, maxval=1023),
        ):
            with self.subTest(file[:30]):
                self.assert_equal_maps(self.MAP, file, "--truth-scale=4")
                self.assert_equal_maps(file, self.MAP, "--estimate-scale=4")

    def test_16_bit_values_that_look_like_8_bit_ones(self):
        self.assert_has(self.score(png_bytes(np.uint16([[257 * 8]])), 8), mean_error_valid=8 / 256)

    def test_our_own_files_agree(self):
        pair = self.write_pair(
            *(read_image(SAMPLE / name)[:40] for name in ("left.png", "right.png"))
        )
        for span in (["--min-disparity=1"], ["--min-disparity=-200", "--disparities=300"]):
            valid = np.isfinite(self.match(*pair, *span)).sum()
            for name in ("out.png", "out.tif"):
                self.stereo("--backend=cpu", *span, *pair, name)
                (report,) = self.reports("eval", "map.pfm", name)
                self.assert_has(report, scored_pixels=valid, holes_percent=0, rms_error_valid=0)

    def test_depth_is_not_taken_for_disparity(self):
        pair = [SAMPLE / "left.png", SAMPLE / "right.png", "--calib", SAMPLE / "calib.txt"]
        for depth in ("depth.pfm", "depth.tif"):
            self.stereo("--backend=cpu", *pair, "map.pfm", "--depth", depth)
        truth = SAMPLE / "truth.png"
        self.assertEqual(self.stereo("eval", "map.pfm", truth).stderr, "")
        self.assertIn("may hold depth", self.stereo("eval", "depth.pfm", truth).stderr)
        self.assertIn("may hold depth", self.stereo("eval", "map.pfm", "depth.pfm").stderr)
        self.assert_refused(["eval", "depth.tif", truth], 1, "metres")

    def test_zeros_in_a_float_truth(self):
        estimate, option = np.full((32, 48), 9, np.float32), "--truth-zero-unknown"
        truth = estimate * (np.arange(48) >= 12)
        job = ["eval", *self.files(estimate, cv2.imencode(".tif", truth)[1].tobytes())]
        self.assertIn(option, self.stereo(*job).stderr)
        self.assert_has(self.reports(*job)[0], scored_pixels=1536, bad_1_total=25)
        self.assertEqual(self.stereo(*job, option).stderr, "")
        self.assert_has(self.reports(*job, option)[0], scored_pixels=1152, bad_1_total=0)
        truth[0, 0] = HOLE  # a file that can say "unknown" means 0 by 0
        self.assertEqual(self.stereo("eval", *self.files(estimate, truth)).stderr, "")

    def test_bad_files(self):
        ones = np.ones((2, 2), np.uint16)

        def stating(formula):
            return png_bytes(ones, chunks=png_chunk(b"tEXt", b"Disparity\0" + formula))

        for truth, cause in (
            (pfm_bytes(ones)[:-1], "truncated"),
            (pfm_bytes(ones, "0.0e1"), "byte order"),
            (pfm_bytes(ones, "nan"), "byte order"),
            (b"PF\n2 2\n-1\n" + bytes(48), "3 channels"),
            (b"Pf\n30000 30000\n-1\n", "too large"),
            (png_bytes(ones.astype(np.uint8)), "--truth-scale"),
            (png_bytes(np.dstack([ones, ones, 2 * ones])), "colour picture"),
            (stating(b"disparity = value / 0 + 0; value 0 is invalid"), "formula"),
            (png_bytes(ones, chunks=png_chunk(b"tEXt", b"Depth\0millimetres")), "millimetres"),
            (np.ones((6, 6)), "6x6"),
            (np.ones((2, 4)), "4x2"),
            (np.ones((1, 1)), "1x1"),
            (ones * HOLE, "nothing to score"),
        ):
            with self.subTest(cause):
                self.assert_refused(["eval", *self.files(ones, truth)], 1, "truth", cause)

    def test_bad_options(self):
        job = ["eval", *self.files(self.MAP, self.MAP)]
        small = self.write("small.png", np.uint8([[255]]))
        dark = self.write("dark.png", np.ones((2, 2), np.uint8))
        for arguments, status, cause in (
            (job[:2], 2, "ESTIMATE and TRUTH"),
            ([*job, "--mask", small], 1, "small.png is 1x1"),
            ([*job, "--mask", dark], 1, "mask is 255"),
            ([*job, "--truth-scale=4"], 1, "leave --truth-scale out"),
            ([*job, "--mask", dark, "--error-picture", dark], 2, "also an input"),
            ([*job, "--error-picture=a.pfm"], 2, ".png or .jpg"),
            ([*job, "--error-picture=new/a.png"], 1, "create its folder"),
        ):
            with self.subTest(cause):
                self.assert_refused(arguments, status, cause)


if __name__ == "__main__":
    main()
