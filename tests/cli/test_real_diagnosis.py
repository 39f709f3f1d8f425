"""The diagnosis and the estimated range on other people's pairs."""

import re

from command_test import main, real_data
from test_diagnosis import DiagnosisTest, grey


class RealPairs(DiagnosisTest):
    def test_rectified_pairs_as_they_are_swapped_and_shifted(self):
        kitti = real_data("kitti2015")
        for paths in (
            *(sorted(scene.glob("im?.png")) for scene in real_data("middlebury2014").iterdir()),
            *((left, kitti / "image_3" / left.name) for left in (kitti / "image_2").iterdir()),
            sorted(real_data("middlebury_classic/tsukuba").glob("*.ppm")),
        ):
            left, right = map(grey, paths)
            with self.subTest(paths[0]):
                self.assert_finds(None, left, right)
                self.assert_finds("swapped", right, left)
                self.assert_row_error(3, 0.4, left[3:], right[:-3])

    def test_raw_rigs(self):
        euroc, board = real_data("rigs/euroc"), real_data("rigs/chessboard")
        self.assert_row_error(12.9, 0.5, *map(grey, sorted(euroc.glob("cam?/*.png"))))
        for number in ("01", "02", "03"):
            self.assert_finds("rectified", *map(grey, sorted(board.glob(f"*{number}.jpg"))))

    def test_chessboards_raise_no_alarm_once_rectified(self):
        board = real_data("rigs/chessboard")
        files = [f"--calib={path}" for path in board.glob("*.yml")]
        for number in ("01", "02", "03"):
            pair = map(grey, sorted(board.glob(f"*{number}.jpg")))
            self.assert_finds(None, *pair, *files, "--calib-unit=25mm")

    def test_estimated_ranges_are_snug(self):
        for scene in real_data("middlebury2014").iterdir():
            nearest = int(re.search(r"vmax=(\d+)", (scene / "calib.txt").read_text())[1])
            (report,) = self.reports("--backend=cpu", *sorted(scene.glob("im?.png")), "out.pfm")
            with self.subTest(scene.name):
                self.assertEqual(report["min_disparity"], 0)
                self.assertAlmostEqual(report["disparities"] / nearest, 1.3, delta=0.35)


if __name__ == "__main__":
    main()
