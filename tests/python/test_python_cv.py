"""stereo.cv stands in for OpenCV's matchers."""

import unittest

import cv2
import numpy as np
import stereo
import stereo.cv
from command_test import SAMPLE, main, shifted_pair
from numpy.testing import assert_array_equal

SGBM = {"numDisparities": 80, "blockSize": 5, "P1": 600, "P2": 2400, "disp12MaxDiff": 1}
SGBM |= {"uniquenessRatio": 10, "speckleWindowSize": 100, "speckleRange": 32}


class StandIn(unittest.TestCase):
    def test_getters_setters_and_defaults_are_opencvs(self):
        for constructor in "StereoBM_create", "StereoSGBM_create":
            ours, theirs = (getattr(module, constructor)() for module in (stereo.cv, cv2))
            for setter in (name for name in dir(theirs) if name.startswith("set")):
                with self.subTest(f"{constructor}.{setter}"):
                    getter = "g" + setter[1:]
                    self.assertEqual(getattr(ours, getter)(), getattr(theirs, getter)())
                    getattr(ours, setter)(3)
                    self.assertEqual(getattr(ours, getter)(), 3)

    def test_sixteenths_and_the_invalid_value_follow_the_setters(self):
        pair = shifted_pair(20)
        matcher = stereo.cv.StereoBM_create(16, 9, backend="cpu")
        matcher.setSpeckleWindowSize(200)
        matcher.setSpeckleRange(16)
        for first in 8, -4:
            matcher.setMinDisparity(first)
            matcher.setNumDisparities(24 - first)
            place = np.zeros(pair[0].shape, np.int16)
            self.assertIs(matcher.compute(*pair, place), place)
            self.assertEqual((np.median(place), place.min()), (20 * 16, (first - 1) * 16))

    def test_fewer_bad_pixels_than_opencv(self):
        truth, mask = stereo.read_map(SAMPLE / "truth.png"), stereo.read_image(SAMPLE / "mask.png")
        for constructor, arguments, colours in [
            ("StereoSGBM_create", SGBM, cv2.IMREAD_COLOR),
            ("StereoBM_create", {"numDisparities": 80, "blockSize": 15}, cv2.IMREAD_GRAYSCALE),
        ]:
            pair = [cv2.imread(str(SAMPLE / name), colours) for name in ("left.png", "right.png")]
            bad = []
            for module in stereo.cv, cv2:
                fixed = getattr(module, constructor)(**arguments).compute(*pair)
                disparity = np.where(fixed < 0, np.nan, fixed / 16)
                bad.append(stereo.score(disparity, truth, mask=mask).bad_with_holes[2])
            self.assertLess(*bad)

    def test_colour_is_bgr_and_keywords_override(self):
        pair = [stereo.read_image(SAMPLE / name) for name in ("left.png", "right.png")]
        filters = {"uniqueness": 7, "speckle_size": 100, "speckle_range": 32, "backend": "cpu"}
        expected = stereo.match(*pair, method="sgm", disparities=80, **filters)
        matcher = stereo.cv.StereoSGBM.create(**SGBM, uniqueness=7, backend="cpu")
        found = matcher.compute(*(view[..., ::-1] for view in pair))
        assert_array_equal(found, np.nan_to_num(expected * 16, nan=-16))


if __name__ == "__main__":
    main()
