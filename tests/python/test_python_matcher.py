"""The package gives the command's results, from any array, and says what is wrong with others."""

import re
import tracemalloc
import warnings

import cv2
import numpy as np
import stereo
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair
from numpy.testing import assert_allclose, assert_array_equal

LEFT, RIGHT = SAMPLE / "left.png", SAMPLE / "right.png"
QUICK = {"backend": "cpu", "disparities": 16}
CAMERA = np.array([[100.0, 0, 48], [0, 100, 24], [0, 0, 1]])


def with_nan(pixels):
    return np.where(np.isfinite(pixels), pixels, np.float32("nan"))


class PackageTest(CommandTest):
    def setUp(self):
        super().setUp()
        caught = warnings.catch_warnings()
        caught.__enter__()
        self.addCleanup(caught.__exit__, None, None, None)
        warnings.simplefilter("error", stereo.StereoWarning)


class Maps(PackageTest):
    def test_automatic_rectification_needs_no_rig(self):
        left, right = shifted_pair(8, 320, 246)
        matcher = stereo.Matcher(rectify="auto", outputs=["rectified"], **QUICK)
        result = matcher(left[6:], right[:-6])
        self.assertAlmostEqual(np.nanmedian(result.disparity), 8, delta=0.2)
        assert_array_equal(result.rectified[0], left[6:])

    def test_keywords_are_the_commands_options(self):
        pair = stereo.read_image(LEFT), stereo.read_image(RIGHT)
        for keywords, options in [
            ({}, ""),
            ({"method": "sgm", "preset": "dense"}, "--method sgm --preset dense"),
            (
                {"subpixel": False, "lr_tolerance": "off", "crop": (300, 100, 8, 40), "window": 7},
                "--subpixel off --lr-tolerance off --crop 300x100+8+40 --window 7",
            ),
        ]:
            with self.subTest(options):
                found = stereo.match(*pair, backend="cpu", **keywords)
                self.assertEqual(found.dtype, np.float32)
                assert_array_equal(found, with_nan(self.match(LEFT, RIGHT, *options.split())))

    def test_the_manuals_examples_run(self):
        page = (SAMPLE.parent / "docs/python.md").read_text().replace('"data/', f'"{SAMPLE}/')
        names = {"print": lambda *_: None}
        warnings.simplefilter("ignore", stereo.StereoWarning)
        for example in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
            exec(example, names)
        self.assertLess(stereo.score(names["disparity"], names["truth"]).bad[2], 15)

    def test_every_parameter_takes_its_own_value(self):
        values = stereo.Matcher(preset="dense", window=5).parameters
        self.assertEqual(list(values), list(stereo.PARAMETERS))
        self.assertEqual(
            (values["window"], values["fill"], values["disparities"]), (5, True, "auto")
        )
        used = {k: v for k, v in values.items() if "sad" in stereo.PARAMETERS[k].methods}
        self.assertEqual(stereo.Matcher(**used).parameters, values)

    def test_storage_does_not_change_the_map(self):
        pair = shifted_pair(5, channels=(3,))
        expected = with_nan(self.match(*self.write_pair(*pair), "--disparities", 16))
        assert_allclose(np.nanmedian(expected), 5, atol=0.1)
        for name, store in {
            "wider rows": lambda image: image,
            "Fortran order": np.asfortranarray,
            "bottom up": lambda image: image[::-1].copy()[::-1],
            "every other column": lambda image: image.repeat(2, axis=1)[:, ::2],
            "alpha": lambda image: np.dstack([image, image[..., 0]]),
            "16 bits": lambda image: image * np.uint16(257),
            "big-endian": lambda image: (image * np.uint16(257)).astype(">u2"),
            "float32 to 1": lambda image: image / np.float32(255),
            "float64 to 255": lambda image: image.astype(float),
            "lists": lambda image: image.tolist(),
        }.items():
            with self.subTest(name):
                assert_array_equal(stereo.match(*map(store, pair), **QUICK), expected)
        reversed_channels = (image[..., ::-1] for image in pair)
        assert_array_equal(stereo.match(*reversed_channels, colour="bgr", **QUICK), expected)

    def test_halves_of_a_frame_are_not_copied(self):
        frame = np.hstack(shifted_pair(5, 640, 480, channels=(3,)))
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        disparity = stereo.match(frame[:, :640], frame[:, 640:], **QUICK)
        self.assertLess(tracemalloc.get_traced_memory()[1], disparity.nbytes + frame.nbytes // 4)

    def test_results_are_the_callers(self):
        matcher = stereo.Matcher(**QUICK)
        first, second = matcher(*shifted_pair(3)), matcher(*shifted_pair(7))
        del matcher
        first.disparity[0] = 3
        assert_allclose([np.nanmedian(r.disparity) for r in (first, second)], [3, 7], atol=0.1)
        assert_array_equal(second.confidence == 0, np.isnan(second.disparity))
        self.assertEqual((second.searched, second.backend), (range(16), "cpu"))

    def test_the_scale_is_reported(self):
        for given, used in ("auto", 1), (2, 2):
            result = stereo.Matcher(match_scale=given, **QUICK)(*shifted_pair(4))
            self.assertEqual(result.match_scale, used)

    def test_masks(self):
        pair, mask = shifted_pair(5), np.ones((48, 96), bool)
        mask[:20, 30:] = False
        options = "--disparities=16", "--mask", self.write("mask.png", mask * np.uint8(255))
        expected = with_nan(self.match(*self.write_pair(*pair), *options))
        self.assertTrue(np.isnan(expected[~mask]).all())
        assert_array_equal(stereo.match(*pair, mask=mask, **QUICK), expected)
        assert_array_equal(stereo.Matcher(mask=mask, **QUICK)(*pair).disparity, expected)

    def test_a_masked_array_has_missing_data(self):
        left, right = shifted_pair(8)
        hidden = np.zeros(left.shape, bool)
        hidden[10:30, 40:60] = True
        found = stereo.match(np.ma.array(left, mask=hidden), right, preset="dense", **QUICK)
        assert_array_equal(np.isnan(found), hidden)
        truth = np.ma.array(np.full(left.shape, 8.0), mask=hidden)
        self.assertEqual(stereo.score(found, truth).scored_pixels, np.sum(~hidden))

    def test_the_right_view(self):
        result = stereo.Matcher(outputs=["right_disparity"], **QUICK)(*shifted_pair(5))
        assert_allclose(result.right_disparity[24, 1:5], 5, atol=0.5)
        assert_array_equal(result.occlusion[24, [2, 40]], [128, 255])

    def test_a_video_warns_once_of_a_lasting_finding(self):
        matcher, pair = stereo.Matcher(temporal=True, **QUICK), shifted_pair(5)
        covered = np.zeros_like(pair[0])
        with self.assertWarns(stereo.StereoWarning):
            matcher(covered, covered)
        self.assertEqual(matcher(covered, covered).findings[0].name, "blind")
        self.assertEqual(matcher(*pair).findings, [])

    def test_scores_are_the_commands(self):
        truth, mask = SAMPLE / "truth.png", SAMPLE / "mask.png"
        estimate = self.match(LEFT, RIGHT)
        pixels = stereo.read_map(truth)
        scored = (stereo.read_image(mask) == 255) & ~np.isnan(pixels)
        score = stereo.score(stereo.read_map(self.folder / "map.pfm"), pixels, mask=scored)
        errors = np.abs(estimate - pixels)[scored]
        valid = errors[np.isfinite(errors)]
        self.assertEqual((score.scored_pixels, score.valid_pixels), (errors.size, valid.size))
        assert_allclose(score.bad_with_holes[2], 100 * np.mean(errors > 2))
        assert_allclose(score.bad_valid[0.5], 100 * np.mean(valid > 0.5))
        assert_allclose(score.mean_error_valid, valid.mean(), rtol=1e-4)


class Rigs(PackageTest):
    def write_rig(self, baseline):
        matrices = {"K1": CAMERA, "K2": CAMERA, "R": np.eye(3), "T": np.array([[-baseline, 0, 0]])}
        matrices["D1"] = matrices["D2"] = np.array([[-0.02, 0, 0, 0, 0]])
        file = cv2.FileStorage(str(self.folder / "rig.yml"), cv2.FILE_STORAGE_WRITE)
        for name, matrix in matrices.items():
            file.write(name, matrix)
        file.release()
        return matrices

    def test_depth_and_points_follow_from_the_focal_length(self):
        result = stereo.Matcher(rig=stereo.Rig.from_focal(100, 0.2), **QUICK)(*shifted_pair(5))
        self.assertTrue(np.isnan(result.depth).any())
        assert_allclose(result.depth, 20 / result.disparity, rtol=1e-6)
        columns = np.arange(96) - result.camera.centre_x
        assert_allclose(result.points[..., 0], columns * result.depth / 100, rtol=1e-5)
        assert_array_equal(result.points[..., 2], result.depth)

    def test_depth_limits(self):
        rig, pair = stereo.Rig.from_focal(100, 0.2), shifted_pair(5)  # at 4 m
        for limit, share in (4.5, 1), ("350cm", 0):
            matcher = stereo.Matcher(rig=rig, max_depth=limit, warn=False, **QUICK)
            assert_allclose(np.isfinite(matcher(*pair).depth[:, 16:]).mean(), share, atol=0.01)

    def test_files_and_matrices_give_the_commands_depth(self):
        matrices, pair = self.write_rig(0.2), shifted_pair(5)
        options = "--calib rig.yml --disparities 16 --depth depth.pfm --rectified-left view.png"
        self.match(*self.write_pair(*pair), *options.split())
        for rig in (
            stereo.Rig.load(self.folder / "rig.yml"),
            stereo.Rig.from_opencv((96, 48), **matrices),
        ):
            result = stereo.Matcher(rig=rig, outputs=["depth", "rectified"], **QUICK)(*pair)
            assert_array_equal(result.depth, with_nan(read_image(self.folder / "depth.pfm")))
            assert_array_equal(result.rectified[0], read_image(self.folder / "view.png"))

    def test_millimetres_are_questioned(self):
        self.write_rig(200.0)
        path, pair = self.folder / "rig.yml", shifted_pair(5)
        with self.assertWarnsRegex(stereo.StereoWarning, "200 metres.*unit='mm'"):
            stereo.match(*pair, rig=stereo.Rig.load(path), **QUICK)
        result = stereo.Matcher(rig=stereo.Rig.load(path, unit="mm"), **QUICK)(*pair)
        self.assertAlmostEqual(result.camera.baseline, 0.2)


class Complaints(PackageTest):
    def test_findings_are_warnings_at_the_callers_line(self):
        swapped = stereo.read_image(RIGHT), stereo.read_image(LEFT)
        with self.assertWarnsRegex(stereo.StereoWarning, "swapped") as caught:
            stereo.match(*swapped, **QUICK)
        self.assertEqual(caught.filename, __file__)
        quiet = stereo.Matcher(warn=False, **QUICK)
        self.assertEqual(quiet(*swapped).findings[0].name, "swapped")

    def test_a_parameter_of_the_other_method(self):
        with self.assertWarnsRegex(stereo.StereoWarning, "window has no effect"):
            stereo.Matcher(method="sgm", window=5)

    def test_wrong_images(self):
        good = shifted_pair(5)[0]
        for image, kind, words in [
            (None, TypeError, "could not be read"),
            ("right.png", TypeError, "read_image"),
            (good[:, :90], ValueError, "96x48.*90x48"),
            (good[:0], ValueError, "shape"),
            (np.stack([good] * 3), ValueError, "moveaxis"),
            (good.astype(int) - 9, ValueError, "from -9"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(kind, words):
                stereo.match(good, image, **QUICK)

    def test_wrong_keywords(self):
        for keywords, kind, words in [
            ({"disparity": 64}, TypeError, "did you mean.*disparities"),
            ({"window": 8}, ValueError, "window.*odd"),
            ({"window": 7.5}, ValueError, "whole number"),
            ({"backend": "gpu"}, ValueError, "opencl"),
            ({"backend": "cpu", "device": 0}, ValueError, "OpenCL device"),
            ({"memory_limit": -5}, ValueError, "64M"),
            ({"outputs": ["depth"]}, ValueError, "rig"),
            ({"rig": "rig.yml"}, TypeError, "Rig.load"),
        ]:
            with self.subTest(keywords), self.assertRaisesRegex(kind, words):
                stereo.Matcher(**keywords)

    def test_too_little_memory(self):
        with self.assertRaises(MemoryError):
            stereo.match(*shifted_pair(5), memory_limit="1K", **QUICK)

    def test_missing_things(self):
        with self.assertRaisesRegex(OSError, "absent.yml"):
            stereo.Rig.load(self.folder / "absent.yml")
        with self.assertRaisesRegex(AttributeError, "rig"):
            _ = stereo.Matcher(**QUICK)(*shifted_pair(5)).depth


if __name__ == "__main__":
    main()
