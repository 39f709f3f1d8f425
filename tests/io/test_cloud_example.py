"""docs/examples/cloud.c, on the shared libraries, writes the command's cloud."""

import os

import cv2
from command_test import SAMPLE, CommandTest, main
from geometry.rendered_rig import Rig

EXAMPLE = os.environ["STEREO_CLOUD_EXAMPLE"]


class CloudExample(CommandTest):
    def assert_same_cloud(self, left, right, *calibration):
        self.stereo(left, right, "example.ply", *calibration, program=EXAMPLE)
        options = [f"--calib={path}" for path in calibration]
        (report,) = self.reports(left, right, "map.png", "--cloud=command.ply", *options)
        self.assertGreater(report["points"], report["width"] * report["height"] / 3)
        files = self.listing()
        self.assertEqual(files["example.ply"], files["command.ply"])

    def test_the_sample(self):
        self.assert_same_cloud(SAMPLE / "left.png", SAMPLE / "right.png", SAMPLE / "calib.txt")

    def test_raw_images_and_two_files(self):
        rig = Rig()
        views = [cv2.applyColorMap(view, cv2.COLORMAP_BONE) for view in rig.render()]
        files = [self.write(f"camera{i}", text.encode()) for i, text in enumerate(rig.ros())]
        self.assert_same_cloud(*self.write_pair(*views), *files)

    def test_a_failure_is_explained(self):
        arguments = [SAMPLE / "left.png", SAMPLE / "right.png", "cloud.ply", "absent.yml"]
        self.assert_refused(arguments, 1, "absent.yml", program=EXAMPLE)


if __name__ == "__main__":
    main()
