"""stereo-calibrate with ChArUco boards, which need a current OpenCV."""

import cv2
from board_test import FISHEYE, PINHOLE, TEXELS, BoardTest, render_boards
from command_test import main


def pattern(legacy):
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    board = cv2.aruco.CharucoBoard((7, 6), 4, 3, markers)
    board.setLegacyPattern(legacy)
    return board.generateImage((7 * 2 * TEXELS, 6 * 2 * TEXELS))


class Charuco(BoardTest):
    board = ("--charuco", "4x4_50", "--marker", "60mm")

    def test_boards_that_are_partly_out_of_view(self):
        for rig, legacy, size in ((PINHOLE, False, "7x6"), (FISHEYE, True, "6x7")):
            with self.subTest(fisheye=rig.fisheye, legacy=legacy):
                pictures = self.write_side_by_side(
                    render_boards(rig, 16, pattern(legacy), spread=2)
                )
                done = self.calibrate(*pictures, "--board", size, "--square", "80mm")
                self.assertIn("fisheye" if rig.fisheye else "pinhole", done.stdout)
                self.assert_baseline(rig)

    def test_an_unknown_dictionary_lists_the_known(self):
        options = ("--board", "7x6", "--square", "80mm", "--charuco", "4x4")
        self.assertIn("4X4_50", self.calibrate(".", *options, status=1).stderr)


if __name__ == "__main__":
    main()
