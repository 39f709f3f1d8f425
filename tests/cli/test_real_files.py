"""The command on other people's files."""

import re

import numpy as np
from command_test import CommandTest, main, pnm_bytes, read_image, real_data


class RealFiles(CommandTest):
    def test_pngsuite_reads_as_opencv_reads_it(self):
        files = sorted(real_data("pngsuite").glob("[!x]*.png"))
        self.assertGreater(len(files), 150)
        # With a window of one pixel against noise, a wrong sample changes the map.
        options = ["--preset", "raw", "--window", 1, "--min-disparity", -40, "--disparities", 80]
        for path in files:
            samples = read_image(path)
            samples = samples[..., 2::-1] if samples.ndim == 3 else samples
            plain = self.write("plain.pnm", pnm_bytes(samples, np.iinfo(samples.dtype).max))
            noise = np.random.default_rng(4).integers(0, 256, samples.shape[:2], np.uint8)
            right = self.write("noise.png", noise)
            with self.subTest(path.name):
                found = self.match(path, right, *options)
                np.testing.assert_array_equal(found, self.match(plain, right, *options))

    def assert_no_warning(self, left, right, disparities):
        for preset in ("standard", "raw"):
            with self.subTest(left, preset=preset):
                options = ["--backend=cpu", "--preset", preset, "--disparities", disparities]
                self.assertEqual(self.stereo(*options, left, right, "out.png").stderr, "")

    def test_no_warning_on_middlebury(self):
        for scene in real_data("middlebury2014").iterdir():
            disparities = re.search(r"ndisp=(\d+)", (scene / "calib.txt").read_text())[1]
            self.assert_no_warning(scene / "im0.png", scene / "im1.png", disparities)
        tsukuba = real_data("middlebury_classic/tsukuba")
        self.assert_no_warning(*sorted(tsukuba.glob("scene*.ppm")), 16)

    def test_no_warning_on_kitti(self):
        kitti = real_data("kitti2015")
        for left in (kitti / "image_2").iterdir():
            self.assert_no_warning(left, kitti / "image_3" / left.name, 128)


if __name__ == "__main__":
    main()
