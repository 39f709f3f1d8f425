"""The accuracy of stereo-calibrate with chessboards."""

import re

import cv2
import numpy as np
import stereo
from board_test import FISHEYE, PINHOLE, BoardTest, render_boards
from command_test import main, read_image, real_data
from geometry.rendered_rig import DISTANCE, NORMAL


class Accuracy(BoardTest):
    def assert_wall(self, rig):
        result = stereo.Matcher(rig=stereo.Rig.load(self.folder / "rig.yml"), backend="cpu")(
            *rig.render()
        )
        distances = result.points @ result.camera.rotation @ NORMAL
        self.assertGreater(np.isfinite(distances).mean(), 0.5)
        self.assertAlmostEqual(np.nanmedian(distances) / DISTANCE, 1, delta=0.01)

    def test_real_squares_measure_right(self):
        folder = real_data("chessboards")
        done = self.calibrate(*sorted(folder.glob("*.jpg")), "--square", "25mm")
        self.assertRegex(done.stdout, r"13 used.*\nlens +pinhole")
        self.assertLess(float(re.search(r"error +(\S+) px", done.stdout)[1]), 0.3)
        self.assertRegex(done.stdout, "shoot again .* left view: top left, bottom left")
        rig = stereo.Rig.load(self.folder / "rig.yml")
        keywords = {"disparities": 16, "framing": "whole", "backend": "cpu", "warn": False}
        matcher = stereo.Matcher(rig=rig, outputs="rectified", **keywords)
        sides = []
        for left in folder.glob("left*.jpg"):
            right = left.with_name(left.name.replace("left", "right"))
            sides += square_sides(matcher(read_image(left), read_image(right)))
        self.assertEqual(len(sides), 13 * (8 * 6 + 9 * 5))
        self.assertLess(np.mean(np.abs(np.array(sides) / 0.025 - 1)), 0.01)

    def test_a_fisheye_rig_is_recognised_and_measured(self):
        done = self.calibrate(*self.write_side_by_side(render_boards(FISHEYE, 12)))
        self.assertRegex(done.stdout, "lens +fisheye")
        self.assert_baseline(FISHEYE)
        self.assert_wall(FISHEYE)

    def test_a_shot_in_which_the_board_moved_is_dropped(self):
        *still, moved = render_boards(PINHOLE, 9)
        moved[1] = np.roll(moved[1], 3, axis=0)
        blank = [np.zeros_like(view) for view in moved]
        done = self.calibrate(*self.write_side_by_side([*still, moved, blank]))
        self.assertEqual(re.findall(r"dropped (\S+):", done.stderr), ["8.png"])
        self.assertIn("both views: 9.png", done.stderr)
        self.assert_baseline(PINHOLE)
        self.assert_wall(PINHOLE)
        red, green = read_image(self.folder / "rig.coverage.png").astype(int).T[[2, 1]]
        self.assertTrue((red > green + 50).any() and (green > red + 50).any())


def square_sides(result):
    """Triangulates a 9x6 board in the rectified pair."""
    grids = []
    for view in result.rectified:
        corners = cv2.findChessboardCorners(view, (9, 6))[1]
        corners = cv2.cornerSubPix(view, corners, (4, 4), (-1, -1), (3, 30, 0.01)).reshape(-1, 2)
        grids.append(corners if corners[0].sum() < corners[-1].sum() else corners[::-1])
    left, right = grids
    if abs(left - right)[:, 1].max() > 5:
        right = right[::-1]
    camera = result.camera
    depths = camera.focal_x * camera.baseline / (left[:, 0] - right[:, 0] + camera.disparity_offset)
    rays = np.column_stack([left, np.ones(len(left))]) @ np.linalg.inv(camera.projection[:, :3]).T
    points = (rays * depths[:, None]).reshape(6, 9, 3)
    return [side for a in (0, 1) for side in np.linalg.norm(np.diff(points, axis=a), axis=2).flat]


if __name__ == "__main__":
    main()
