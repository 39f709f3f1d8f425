"""Each calibration format, as programs write it and as people then save or damage it."""

import json
import re

import cv2
import numpy as np
from command_test import CommandTest, main, read_image
from rendered_rig import SIZE, Rig, calib_options, file_storage, listed

RIG = Rig()
VIEWS = RIG.render()
KEYS = RIG.opencv_keys()
RECTIFYING = RIG.rectification_keys()
OPENCV = file_storage(KEYS)
MIDDLEBURY = "cam0=[260 0 150; 0 260 120; 0 0 1]\ncam1=[260 0 154; 0 260 120; 0 0 1]\n"
MIDDLEBURY += "doffs=4\nbaseline=120.5\nwidth=320\nheight=240\nndisp=70\n"
JOB = ("--backend=cpu", "--preset=raw", "--disparities=32", "left.png", "right.png", "map.pfm")


def kitti(keys):
    return "".join(f"{key}: {' '.join(f'{v:e}' for v in np.ravel(m))}\n" for key, m in keys.items())


def kitti_cam_to_cam(raw_size, rectified_size):
    keys, ours = {}, KEYS | RECTIFYING
    for n, number in (("1", "02"), ("2", "03")):
        keys |= {f"S_{number}": raw_size, f"S_rect_{number}": rectified_size}
        names = {"K": "M", "D": "D", "R_rect": "R", "P_rect": "P"}
        keys |= {f"{name}_{number}": ours[key + n] for name, key in names.items()}
    return "calib_time: 09-Jan-2012 13:57:47\n" + kitti(keys)


def without(key, keys=KEYS):
    return {name: value for name, value in keys.items() if name != key}


class CalibrationFiles(CommandTest):
    def setUp(self):
        super().setUp()
        self.write_pair(*VIEWS)

    def depth(self, *files, options=()):
        calib = calib_options(self, *files)
        (self.report,) = self.reports(*JOB, *calib, "--depth=depth.pfm", *options)
        return read_image(self.folder / "depth.pfm")

    def assert_same(self, expected, *files):
        with self.subTest(files[0][:60]):
            close = np.isclose(self.depth(*files), expected, rtol=1e-5)
            self.assertGreater(close.mean(), 0.999)

    def test_formats_with_a_pose_agree_in_either_order(self):
        expected = self.depth(OPENCV)
        pose = {key: KEYS[key] for key in "RT"}
        two_files = [file_storage(without("R", without("T"))), file_storage(pose)]
        for files in (two_files, RIG.euroc(), [RIG.kalibr()]):
            self.assert_same(expected, *files)
            self.assert_same(expected, *files[::-1])

    def test_formats_with_projections_agree_in_either_order(self):
        expected = self.depth(file_storage(KEYS | RECTIFYING))
        self.assertAlmostEqual(self.report["focal_x"], RECTIFYING["P1"][0, 0], 2)
        intrinsics = file_storage(without("R", without("T")))
        tagged = [re.sub(r":\n  rows", ": !!opencv-matrix\n  rows", text) for text in RIG.ros()]
        for files in (
            [intrinsics, file_storage(RECTIFYING)],
            RIG.ros(),
            ["%YAML:1.0\n" + text for text in tagged],
            [kitti_cam_to_cam(SIZE, (300, 200))],
        ):
            self.assert_same(expected, *files)
            self.assert_same(expected, *files[::-1])

    def test_opencvs_headers_tags_and_key_names(self):
        expected = self.depth(OPENCV)
        body = OPENCV[OPENCV.index("M1") :]
        for header in ("", "%YAML:1.0\n", "%YAML 1.0\n---\n", "%YAML 1.2\n---\n"):
            self.assert_same(expected, header + body)
        self.assert_same(
            expected, body.replace("!!opencv-matrix", "!<tag:yaml.org,2002:opencv-matrix>")
        )
        for names in (
            "K1 D1 K2 D2 R T",
            "cameraMatrix1 distCoeffs1 cameraMatrix2 distCoeffs2 R T",
            "mtxL distL mtxR distR rot trans",
            "left_camera_matrix left_distortion right_camera_matrix right_distortion R T",
            "LEFT.K LEFT.D RIGHT.K RIGHT.D rotation translation",
        ):
            pairs = zip(names.split(), KEYS.values(), strict=True)
            self.assert_same(expected, "".join(f"{name}: {listed(m)}\n" for name, m in pairs))
        self.assert_same(expected, file_storage(KEYS | {"R": cv2.Rodrigues(RIG.rotation)[0]}))
        self.assert_same(expected, json.dumps({k: np.array(m).tolist() for k, m in KEYS.items()}))

    def test_line_ends_encodings_and_comments_change_nothing(self):
        for text in (OPENCV, MIDDLEBURY, kitti_cam_to_cam(SIZE, (300, 200))):
            expected = self.depth(text)
            commented = text.replace("\n", "  # größe: 1,5\n") + "\n# the end"
            self.assert_same(expected, text.replace("\n", "\r\n").encode("utf-8-sig"))
            self.assert_same(expected, text.replace("\n", "\r").rstrip())
            self.assert_same(expected, text.replace(" ", "\N{NO-BREAK SPACE}"))
            for encoding in ("utf-8", "latin-1", "utf-16"):
                self.assert_same(expected, commented.encode(encoding))

    def test_rectified_images_are_not_warped_again(self):
        plain = self.match("left.png", "right.png", *JOB[1:3])
        projections = {"P2": RECTIFYING["P1"], "P3": RECTIFYING["P2"]}
        for text, baseline in (
            (MIDDLEBURY, 0.1205),
            (kitti_cam_to_cam((400, 300), SIZE), np.linalg.norm(RIG.translation)),
            (kitti({"P0": RECTIFYING["P1"], "P1": RECTIFYING["P1"]} | projections), 0.120054),
        ):
            self.depth(text)
            self.assertEqual((self.report["warped"], self.report["unit_assumed"]), (False, False))
            self.assertAlmostEqual(self.report["baseline"], baseline, 5)
            np.testing.assert_array_equal(read_image(self.folder / "map.pfm"), plain)

    def test_another_pair_of_cameras(self):
        later = RIG.kalibr().replace("cam1", "cam3").replace("cam0", "cam2")
        chain = RIG.reversed().kalibr() + later
        depth = self.depth(chain, options=["--calib-camera=2"])
        np.testing.assert_array_equal(depth, self.depth(RIG.kalibr()))

    def test_doubts_are_voiced(self):
        four = file_storage(KEYS | {"D1": KEYS["D1"][:4]})
        self.assertIn("--fisheye", self.stereo(*JOB, *calib_options(self, four)).stderr)
        self.assertEqual(self.stereo(*JOB, *calib_options(self, OPENCV)).stderr, "")
        self.write_pair(*(cv2.resize(view, None, fx=2, fy=2) for view in VIEWS))
        self.assertIn(
            "about 314x244, and these are 640x480", self.stereo(*JOB, "--calib=calib0").stderr
        )

    def test_each_missing_key_is_named(self):
        for key in KEYS:
            self.refused([file_storage(without(key))], f"the key {key} is missing from calib0")
        left, right = RIG.ros()
        self.refused([left, right.replace("projection_", "")], "projection_matrix", "calib1")
        self.refused([RIG.kalibr().replace("T_cn_cnm1", "T")], "cam1.T_cn_cnm1")
        self.refused([RIG.euroc()[0], RIG.euroc()[1].replace("T_BS", "pose")], "T_BS", "calib1")
        self.refused([MIDDLEBURY.replace("baseline", "base")], "key baseline")
        self.refused([kitti({"P_rect_02": RECTIFYING["P1"]})], "P_rect_03")

    def test_a_size_that_does_not_fit_is_named(self):
        self.write_pair(*(view[:200] for view in VIEWS))
        sized = [OPENCV + "image_width: 320\nimage_height: 240\n"]
        for files in (sized, RIG.ros(), RIG.euroc(), [RIG.kalibr()], [MIDDLEBURY]):
            self.refused(files, "320x240", "320x200")
        self.refused([kitti_cam_to_cam((400, 300), SIZE)], "320x240", "320x200")
        self.write_pair(*[np.hstack(VIEWS)] * 2)
        self.refused(RIG.ros(), "--side-by-side")

    def refused(self, files, *words):
        with self.subTest(words):
            self.assert_refused((*JOB, *calib_options(self, *files)), 1, *words)

    def test_damaged_files_are_refused_with_the_cause(self):
        left, right = RIG.ros()
        self.refused([""], "none of the keys")
        self.refused([(self.folder / "left.png").read_bytes()], "calib0")
        self.assert_refused(["left.png", "right.png", "out.png", "--calib=."], 1, "each of the rig")
        self.refused(['<?xml version="1.0"?>'], "not valid XML")
        self.refused([OPENCV[:200]], "not valid YAML")
        self.refused([left.replace("-0.28", "-0,28"), right], "calib0, line 11", "decimal commas")
        self.refused([MIDDLEBURY.replace("120.5", "120,5")], "line 4", "decimal commas")
        self.refused([left, right.replace("-0.25", "\u22120.25")], "calib1", "0.25'")
        self.refused([left.replace("-0.28", ".nan"), right], "'.nan'")
        self.refused([file_storage(KEYS, cv2.FileStorage_BASE64)], "base64")
        self.refused([left], "second --calib")
        self.refused([left, left], "baseline")
        self.refused([left, OPENCV], "different formats")
        self.refused([OPENCV, file_storage({"T": [1, 0, 0]})], "calib1", "T appears a second time")
        self.refused([RIG.kalibr().replace("pinhole", "omni")], "'omni'")
        self.refused([RIG.kalibr().replace("radtan", "fov")], "'fov'")
        self.refused([file_storage(KEYS | {"D1": [0.1] * 14})], "tilt")
        self.refused([file_storage(KEYS | {"M2": KEYS["M2"].T})], "transposed")
        self.assert_refused((*JOB, "--calib=absent.yml"), 1, "absent.yml", "No such file")

    def test_decimal_commas_in_distortion(self):
        def listing(coefficients):
            return file_storage(without("D1")) + f"D1: {coefficients}\n"

        for text in (
            "[-0,28, 0,07, 0,0, 0,0]",
            "[-0,28,0,07,0,0,0,0]",
            "[-0.28, 0,07, 0, 0]",
            "[-2,80e-01, 7,00e-02, 0,0, 0,0]",
            "-0,28 0,07 0,0 0,0",
        ):
            self.refused([listing(text)], "D1 seems to have decimal commas")
        expected = self.depth(listing("[-0.28, 0.07, 0, 1e-7, 0]"))
        self.assert_same(expected, listing("[-0.28,0.07,0,1e-7,0]"))

    def test_transposed_matrices_are_named(self):
        self.refused([file_storage(KEYS | {"M1": KEYS["M1"].T})], "M1", "transposed")
        self.refused(
            [MIDDLEBURY.replace("150; 0 260 120; 0 0", "0; 0 260 0; 150 120")], "transposed"
        )
        self.refused([kitti({"P2": RECTIFYING["P1"].T, "P3": RECTIFYING["P2"].T})], "row by row")

    def test_middlebury_keys_in_upper_case(self):
        self.assert_same(self.depth(MIDDLEBURY), MIDDLEBURY.upper())

    def test_limits(self):
        self.refused(["a: " + "[" * 100000], "nests")
        self.refused(["".join(f"k{i}: 1\n" for i in range(3000))], "2048 keys")
        self.assert_refused((*JOB, "--calib=/dev/zero"), 1, "4 MiB")

    def test_a_batch_reports_a_bad_calibration_once(self):
        (self.folder / "pairs").mkdir()
        for name in "abc":
            self.write(f"pairs/{name}.png", np.hstack(VIEWS))
        calib = calib_options(self, file_storage(without("T")))
        done = self.stereo("batch", "--side-by-side", "pairs", "maps", *calib, status=1)
        self.assertEqual(done.stderr.count("the key T is missing"), 1)


if __name__ == "__main__":
    main()
