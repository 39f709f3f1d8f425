"""The ways to give stereo-calibrate its pictures, and what it refuses."""

import re

import cv2
import numpy as np
from board_test import PINHOLE, BoardTest, render_boards
from command_test import main

PAIRS = render_boards(PINHOLE, 8)


class Inputs(BoardTest):
    def test_two_folders_of_deep_pictures_with_one_missing(self):
        for camera, folder in enumerate("ab"):
            (self.folder / folder).mkdir()
            for i, pair in enumerate(PAIRS):
                self.write(f"{folder}/{i}.png", pair[camera].astype(np.uint16) * 16)
        (self.folder / "b/2.png").unlink()
        self.write("a/rig.coverage.png", PAIRS[0][0])
        warnings = self.calibrate("a", "b").stderr
        self.assertEqual(re.findall(r"(\S+) has no partner", warnings), ["a/2.png"])
        self.assert_baseline(PINHOLE)

    def test_a_video_counts_each_pose_once(self):
        codec = cv2.VideoWriter_fourcc(*"MJPG")
        video = cv2.VideoWriter(str(self.folder / "boards.avi"), codec, 25, (640, 240))
        for pair in 2 * PAIRS:
            video.write(cv2.cvtColor(np.hstack(pair), cv2.COLOR_GRAY2BGR))
        video.release()
        self.assertIn("8 used, of 16", self.calibrate("--side-by-side", "boards.avi").stdout)
        self.assert_baseline(PINHOLE)

    def test_an_odd_width_loses_its_middle_column(self):
        divided = [(left, 0 * left[:, :1], right) for left, right in PAIRS]
        self.assertIn("320x240", self.calibrate(*self.write_side_by_side(divided)).stdout)
        self.assert_baseline(PINHOLE)

    def test_what_gives_no_calibration_is_refused_and_keeps_the_old_one(self):
        self.write("rig.yml", b"earlier")
        cases = [
            (PAIRS[:3], (), 1, "only 3 different poses"),
            (PAIRS[:1], ("--board", "10x7"), 1, "inner corners"),
            (PAIRS[:1], ("--square", "40"), 2, "as in 40mm"),
            ([PAIRS[0], [view[:200] for view in PAIRS[1]]], (), 1, "1.png has a view of 320x200"),
            (render_boards(PINHOLE, 6, tilt=0), ("--lens", "pinhole"), 1, "tilt it"),
            ([(left, left) for left, _ in PAIRS], (), 1, "the same place"),
        ]
        for pairs, options, status, words in cases:
            with self.subTest(words):
                done = self.calibrate(*self.write_side_by_side(pairs), *options, status=status)
                self.assertIn(words, done.stderr)
                self.assertEqual((self.folder / "rig.yml").read_text(), "earlier")
        self.assertIn("--side-by-side", self.calibrate("0.png", "1.png", status=1).stderr)


if __name__ == "__main__":
    main()
