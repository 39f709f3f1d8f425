"""Bayer mosaics, and TIFFs of floats or signed samples with missing data."""

import struct
import subprocess

import cv2
import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair
from test_tiff_and_bmp import tiff_bytes

SHIFT = 9
JOB = ("--method=sgm", "--disparities=24")
NO_DATA = 42113


def with_no_data(samples, value):
    """A TIFF whose last tag is GDAL's, as text at the file's end."""
    text = f"{value:<4}\0".encode()
    tiff = tiff_bytes(samples, tags={NO_DATA: 0})
    return tiff[:-16] + struct.pack("<HHII", NO_DATA, 2, len(text), len(tiff)) + tiff[-4:] + text


def mosaic(colour):
    rows, columns = np.indices(colour.shape[:2])
    return colour[rows, columns, rows % 2 + columns % 2]


def share_right(disparity):
    return np.mean(np.abs(disparity[:, 24:] - SHIFT) < 1)


class Mosaics(CommandTest):
    def setUp(self):
        super().setUp()
        scene = cv2.GaussianBlur(shifted_pair(0, 200, 100)[0], None, 1)[..., None] * (0.9, 0.6, 0.3)
        self.colour = [scene[:, start:][:, :160].astype(np.uint8) for start in (0, SHIFT)]
        self.pair = self.write_pair(*map(mosaic, self.colour))

    def test_a_mosaic_is_matched_with_the_option_and_named_without(self):
        job = ("--backend=cpu", *JOB, *self.pair, "map.pfm")
        self.assertIn("--bayer", self.stereo(*job).stderr)
        self.assertEqual(self.stereo(*job, "--bayer=rggb").stderr, "")
        self.assertGreater(share_right(read_image(self.folder / "map.pfm")), 0.95)

    def test_a_stream_takes_the_option(self):
        frame = np.hstack([mosaic(view) for view in self.colour])
        self.write("in.y4m", b"YUV4MPEG2 W320 H100 F25:1 Cmono\nFRAME\n" + frame.tobytes())
        for options, warns in ((), True), (["--bayer=rggb"], False):
            with (self.folder / "in.y4m").open() as video:
                done = self.stereo(
                    "stream",
                    "--backend=cpu",
                    *JOB,
                    *options,
                    stdin=video,
                    stdout=subprocess.DEVNULL,
                )
            self.assertEqual("Bayer" in done.stderr, warns)

    def test_pictures_and_noise_are_no_mosaics(self):
        for pair in (
            (SAMPLE / "left.png", SAMPLE / "right.png"),
            self.write_pair(*shifted_pair(3, 96, 64)),
        ):
            self.assertNotIn("Bayer", self.stereo("--backend=cpu", *pair, "map.pfm").stderr)

    def test_colour_is_refused(self):
        pair = self.write_pair(*self.colour)
        self.assert_refused((*pair, "map.pfm", "--bayer=rggb"), 1, "left.png is in colour")


class Floats(CommandTest):
    views = shifted_pair(SHIFT, 128, 64)

    def match_tiffs(self, left, right, *options):
        return self.match(self.write("l.tif", left), self.write("r.tif", right), *JOB, *options)

    def test_every_sample_type_on_any_scale(self):
        plain = self.match(*self.write_pair(*self.views), *JOB)
        for kind in np.int16, np.int32, np.uint32, np.float32, np.float64:
            for order in "<>":
                files = (tiff_bytes(view.astype(kind), order) for view in self.views)
                np.testing.assert_array_equal(self.match_tiffs(*files), plain)
        for kind, gain in (np.int8, 1), (np.int16, 90), (np.int32, 1e6), (np.float32, 1e-4):
            files = (tiff_bytes(((view - 128.0) * gain).astype(kind)) for view in self.views)
            self.assertGreater(share_right(self.match_tiffs(*files)), 0.98, kind)

    def test_missing_data_is_a_mask(self):
        for kind, value, stated in (
            (np.float32, np.nan, "nan"),
            (np.float32, -9999, "-9999"),
            (np.float32, np.finfo(np.float32).min, "-3.40282e+38"),
            (np.int16, -32768, "-32768"),
            (np.uint16, 65535, "65535"),
        ):
            with self.subTest(stated):
                left, right = (view.astype(kind) for view in self.views)
                left[20:40, 60:90] = value
                files = (with_no_data(view, stated) for view in (left, right))
                found = self.match_tiffs(*files, "--preset=dense")
                self.assertTrue(np.isinf(found[20:40, 60:90]).all())
                self.assertEqual(np.isinf(found).sum(), 20 * 30)
                self.assertGreater(share_right(found), 0.89)

    def test_nothing_is_matched_to_missing_data_of_the_right_view(self):
        left, right = (view.astype(np.float32) for view in self.views)
        right[20:40, 60:90] = np.nan
        files = tiff_bytes(left), tiff_bytes(right)
        outputs = "--right-disparity=right.pfm", "--confidence=confidence.png"
        for options in ["--preset=standard"], ["--preset=dense", "--verify"], ["--rectify=auto"]:
            with self.subTest(options):
                found = self.match_tiffs(*files, *outputs, *options)
                self.assertTrue(np.isinf(found[20:40, 60 + SHIFT + 1 : 90 + SHIFT - 1]).all())
                self.assertGreater(share_right(found), 0.85)
                confidence = read_image(self.folder / "confidence.png")
                np.testing.assert_array_equal(confidence == 0, np.isinf(found))
                self.assertTrue(np.isinf(read_image(self.folder / "right.pfm")[20:40, 60:90]).all())

    def test_an_output_states_its_no_data_value_and_is_no_picture(self):
        pair = self.write_pair(*self.views)
        rig = ("--focal=100", "--baseline=0.1", "--depth=depth.tif", "--unknown-depth=nan")
        self.stereo("--backend=cpu", *pair, "map.tif", *rig)
        for name, value in ("map.tif", b"inf\0"), ("depth.tif", b"nan\0"):
            entry = struct.pack("=HHI", NO_DATA, 2, 4) + value
            self.assertIn(entry, (self.folder / name).read_bytes())
            self.assert_refused((name, name, "out.png"), 1, "disparity map")

    def test_a_scoring_mask_may_have_a_no_data_value(self):
        self.match(*self.write_pair(*self.views), "--preset=dense")
        mask = np.zeros((64, 128), np.uint8)
        mask[:10] = 255
        files = self.write("mask.png", mask), self.write("mask.tif", with_no_data(mask, "0"))
        png, tiff = (
            self.reports("eval", "map.pfm", "map.pfm", "--mask", name)[0] for name in files
        )
        self.assertEqual((png["scored_pixels"], tiff["scored_pixels"]), (1280, 1280))


if __name__ == "__main__":
    main()
