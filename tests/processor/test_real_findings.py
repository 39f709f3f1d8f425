"""Other people's pairs raise no alarm as they are, and do once a view is wrong."""

from subprocess import DEVNULL

import cv2
import numpy as np
from command_test import CommandTest, main, pnm_bytes, real_data


def real_pairs():
    kitti = real_data("kitti2015")
    for paths in (
        *(sorted(scene.glob("im?.png")) for scene in sorted(real_data("middlebury2014").iterdir())),
        *(sorted(scene.glob("im?.png")) for scene in sorted(real_data("eth3d").iterdir())),
        *((left, kitti / "image_3" / left.name) for left in sorted(kitti.glob("image_2/*"))),
        sorted(real_data("middlebury_classic/tsukuba").glob("*.ppm")),
    ):
        yield paths[0], *(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in paths)


class RealFindings(CommandTest):
    def warnings(self, left, right, *options):
        pair = self.write_pair(pnm_bytes(left), pnm_bytes(right))
        return self.stereo("--backend=cpu", *options, *pair, "out.pfm").stderr

    def test_sound_pairs_have_no_warning(self):
        for name, left, right in real_pairs():
            for preset in ("standard", "dense"):
                with self.subTest(name, preset=preset):
                    self.assertEqual(self.warnings(left, right, "--preset", preset), "")

    def test_sound_pairs_have_no_warning_as_a_moving_video(self):
        for name, left, right in real_pairs():
            frame = np.hstack([left, right])
            video = b"".join(np.roll(frame, 5 * i, axis=0).tobytes() for i in range(4))
            raw = f"--raw={frame.shape[1]}x{frame.shape[0]}:GRAY8"
            with self.subTest(name), (self.folder / self.write("video", video)).open() as file:
                done = self.stereo("stream", "--backend=cpu", raw, stdin=file, stdout=DEVNULL)
                self.assertNotIn("warning", done.stderr)

    def test_wrong_views_do_not_match(self):
        pairs = list(real_pairs())
        for index, (name, left, right) in enumerate(pairs):
            over_under, half = np.vstack([left, right]), left.shape[1] // 2
            for kind, views in {
                "mirrored": (left, right[:, ::-1]),
                "upside down": (left, right[::-1, ::-1]),
                "unrelated": (left, cv2.resize(pairs[index - 7][2], left.shape[::-1])),
                "over-under": (over_under[:, :half], over_under[:, half : 2 * half]),
            }.items():
                with self.subTest(name, kind=kind):
                    self.assertIn(
                        "the views do not match", self.warnings(*views, "--disparities=1")
                    )


if __name__ == "__main__":
    main()
