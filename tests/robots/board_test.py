"""What the tests of stereo-calibrate share: rendered boards, and running it."""

import sys
from dataclasses import replace

import cv2
import numpy as np
from command_test import CommandTest
from geometry.rendered_rig import Rig, camera_matrix

SQUARE = 0.04
TEXELS = 32  # to a square
CHESSBOARD = np.kron(np.indices((7, 10)).sum(axis=0) % 2, np.full((TEXELS, TEXELS), 255))
PINHOLE = Rig()
FISHEYE = replace(
    PINHOLE,
    fisheye=True,
    distortion=([-0.03, 0.005, 0, 0], [-0.02, 0.003, 0, 0]),
    matrix=(camera_matrix(150, 149, 157, 122), camera_matrix(152, 151, 164, 117)),
)
BASELINE = np.linalg.norm(PINHOLE.translation)


def render_boards(rig, count, pattern=CHESSBOARD, tilt=0.5, spread=1):
    """Pairs of views of the pattern, held at random."""
    paper = np.pad(pattern * 0.8 + 25, 900, constant_values=229).astype(np.uint8)
    paper = cv2.GaussianBlur(paper, None, 2)
    scale = TEXELS / SQUARE
    distance = rig.matrix[0][0, 0] / 370
    random = np.random.default_rng(0).uniform
    pairs = []
    for _ in range(count):
        turn = cv2.Rodrigues(random(-1, 1, 3) * (tilt, tilt, 0.2))[0]
        middle = (0.06, 0, distance) + random(-1, 1, 3) * (0.1 * spread, 0.09 * spread, 0.04)
        corner = middle - turn @ (*paper.shape[::-1], 0) / 2 / scale
        pairs.append(rig.render(paper, turn, corner, scale))
    return pairs


class BoardTest(CommandTest):
    board = ("--board", "9x6")

    def calibrate(self, *arguments, status=0):
        program = ("-Bc", "from stereo._extras import calibrate; calibrate()")
        usual = (*self.board, "--square", "40mm", "--output", "rig.yml")
        return self.stereo(*program, *usual, *arguments, program=sys.executable, status=status)

    def write_side_by_side(self, pairs):
        names = [self.write(f"{i}.png", np.hstack(pair)) for i, pair in enumerate(pairs)]
        return "--side-by-side", *names

    def assert_baseline(self, rig):
        """The command loads the calibration with no further option."""
        options = ("--backend", "cpu", "--disparities", 32, "--calib", "rig.yml")
        (report,) = self.reports(*options, *self.write_pair(*rig.render()), "map.pfm")
        self.assertFalse(report["unit_assumed"])
        self.assertAlmostEqual(report["baseline"] / BASELINE, 1, delta=0.005)
