"""A picture in the place of a map is kept."""

import cv2
import numpy as np
from command_test import CommandTest, main, png_bytes, read_image, shifted_pair

PHOTO = shifted_pair(0, channels=(3,))[0]


class Backups(CommandTest):
    def setUp(self):
        super().setUp()
        self.job = ["--backend=cpu", "--disparities=16", *self.write_pair(*shifted_pair(3))]

    def backups(self):
        return {name: content for name, content in self.listing().items() if ".bak" in name}

    def test_each_picture_gets_a_backup_of_its_own(self):
        photos = {
            "out.png.bak": png_bytes(PHOTO),
            "out.png.bak2": png_bytes(PHOTO[..., 0]),
            "out.png.bak3": cv2.imencode(".jpg", PHOTO)[1].tobytes(),
            "out.png.bak4": png_bytes(PHOTO[..., 0].astype(np.uint16) << 4),
        }
        for backup, content in photos.items():
            warning = self.stereo(*self.job, self.write("out.png", content)).stderr
            self.assertIn(f"kept as {backup};", warning)
            self.assertEqual(round(read_image(self.folder / "out.png")[20, 50] / 256), 3)
        self.assertEqual(self.backups(), photos)

    def test_depth_and_tiff_too(self):
        photo = cv2.imencode(".tif", PHOTO)[1].tobytes()
        rig = ["--focal=100", "--baseline=0.1"]
        self.stereo(*self.job, "out.pfm", *rig, "--depth", self.write("depth.tif", photo))
        self.assertEqual(self.backups(), {"depth.tif.bak": photo})

    def test_earlier_results_are_replaced(self):
        others = ["--preview=view.png", "--confidence=sure.png", "--focal=100", "--baseline=0.1"]
        for ending in ("png", "pfm", "tif") * 2:
            done = self.stereo(*self.job, f"out.{ending}", f"--depth=depth.{ending}", *others)
            self.assertNotIn("kept as", done.stderr)
        self.assertEqual(self.backups(), {})

    def test_a_failure_leaves_the_picture_in_place(self):
        (self.folder / "view.png").symlink_to("/dev/full")
        job = [*self.job, self.write("out.png", PHOTO), "--preview=view.png"]
        self.assert_refused(job, 1, "free some space")


if __name__ == "__main__":
    main()
