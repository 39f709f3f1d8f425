"""--right-disparity and --occlusion, on a square in front of a wall."""

import cv2
import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image

FAR, NEAR = 4, 14
ROWS = slice(30, 50)  # through the square


def scene():
    """The square covers columns 60 to 99 of the left view."""
    random = np.random.default_rng(3)
    wall = random.integers(0, 256, (80, 160 + FAR), np.uint8)
    left, right = wall[:, :160].copy(), wall[:, FAR:].copy()
    square = random.integers(0, 256, (40, 40), np.uint8)
    left[20:60, 60:100] = right[20:60, 60 - NEAR : 100 - NEAR] = square
    return left, right


class RightView(CommandTest):
    def run_on(self, pair, *options):
        outputs = "--right-disparity", "right.pfm", "--occlusion", "occlusion.png"
        self.match(*pair, "--method", "sgm", *outputs, *options)
        return read_image(self.folder / "right.pfm"), read_image(self.folder / "occlusion.png")

    def check(self, right, occlusion):
        for columns, disparity in (np.s_[:42], FAR), (np.s_[50:82], NEAR), (np.s_[100:150], FAR):
            np.testing.assert_allclose(right[ROWS, columns], disparity, atol=0.5)
        for columns, value in [(np.s_[1:3], 128), (np.s_[53:57], 128), (np.s_[64:96], 255)]:
            np.testing.assert_array_equal(occlusion[ROWS, columns], value)
        self.assertNotIn(128, occlusion[ROWS, 104:])

    def test_the_square_moves_left_and_hides_the_wall_beside_it(self):
        for preset in "standard", "dense":
            self.check(
                *self.run_on(self.write_pair(*scene()), "--disparities=24", "--preset", preset)
            )

    def test_a_vertical_rig(self):
        file = cv2.FileStorage(str(self.folder / "rig.yml"), cv2.FILE_STORAGE_WRITE)
        for camera in "12":
            file.write(f"K{camera}", np.array([[100, 0, 39.5], [0, 100, 79.5], [0, 0, 1]]))
            file.write(f"D{camera}", np.zeros((1, 5)))
        file.write("R", np.eye(3))
        file.write("T", np.array([[0, -0.1, 0]]))
        file.release()
        pair = self.write_pair(*(view.T for view in scene()))
        right, occlusion = self.run_on(pair, "--disparities=24", "--calib=rig.yml")
        self.check(right.T, occlusion.T)

    def test_what_lies_outside_the_right_image_is_invalid(self):
        left, right = (read_image(SAMPLE / f"{side}.png")[:200, :400] for side in ("left", "right"))
        pair = self.write_pair(left, np.roll(right, 25, axis=0))
        found, occlusion = self.run_on(pair, "--rectify=auto", "--preset=dense")
        self.assertTrue(np.isfinite(found[5:170, 5:-5]).all())
        self.assertTrue(np.isinf(found[178:]).all())
        self.assertFalse(occlusion[178:].any())

    def test_the_mask_agrees_with_middleburys(self):
        _, found = self.run_on((SAMPLE / "left.png", SAMPLE / "right.png"))
        truth = read_image(SAMPLE / "mask.png")
        for value, least in (255, 0.97), (128, 0.75):
            self.assertGreater(np.mean(truth[(found == value) & (truth > 0)] == value), least)
            self.assertGreater(np.mean(found[truth == value] == value), 0.6)


if __name__ == "__main__":
    main()
