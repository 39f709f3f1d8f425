"""--rectify auto: without a calibration, with a drifted one, in a stream, and on real pairs."""

import re

import cv2
import numpy as np
from command_test import CommandTest, main, read_image, real_data

WIDTH, HEIGHT, FOCAL = 400, 300, 400.0
SGM = ("--method", "sgm")
AUTO = (*SGM, "--rectify", "auto")
ROWS, COLUMNS = np.mgrid[:HEIGHT, :WIDTH].astype(np.float32)
TRUTH = 16 + 8 * np.sin(COLUMNS / 50) * np.cos(ROWS / 40)
INNER = np.s_[60:-60, 70:-50]


def texture(seed):
    noise = np.random.default_rng(seed).normal(size=(HEIGHT, WIDTH)).astype(np.float32)
    mixed = sum(sigma * cv2.GaussianBlur(noise, None, sigma) for sigma in (1, 3))
    return cv2.normalize(mixed, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)


def seen_from(across, down):
    """The left view, if RIGHT was taken so many baselines to its right and below it."""
    places = COLUMNS - across * TRUTH, ROWS - down * TRUTH
    return cv2.remap(RIGHT, *places, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


RIGHT = texture(1)
LEFT = seen_from(1, 0)


def turning(image, degrees, rows, zoom=1):
    middle = (image.shape[1] - 1) / 2, (image.shape[0] - 1) / 2
    return cv2.getRotationMatrix2D(middle, degrees, zoom) + [[0, 0, 0], [0, 0, rows]]


def turned(image, *how):
    return cv2.warpAffine(image, turning(image, *how), image.shape[::-1], flags=cv2.INTER_CUBIC)


def rotated(image, degrees):
    """As a camera sees it that has turned by this rotation vector."""
    camera = np.array([[FOCAL, 0, (WIDTH - 1) / 2], [0, FOCAL, (HEIGHT - 1) / 2], [0, 0, 1]])
    homography = camera @ cv2.Rodrigues(np.radians(degrees))[0] @ np.linalg.inv(camera)
    return cv2.warpPerspective(image, homography, (WIDTH, HEIGHT), flags=cv2.INTER_CUBIC)


def share_right(found, truth=TRUTH, region=INNER):
    return np.mean(np.abs(found - truth)[region] < 1)


class Synthetic(CommandTest):
    def map_of(self, left, right, *options):
        return self.match(*self.write_pair(left, right), *AUTO, *options)

    def test_roll_shift_and_zoom_up_to_the_limits(self):
        for how in (0, 5, 1), (10, -45, 1.05), (-10, 45, 0.95):
            with self.subTest(how):
                self.assertGreater(share_right(self.map_of(LEFT, turned(RIGHT, *how))), 0.97)

    def test_converging_cameras_shift_all_disparities_alike(self):
        found = self.map_of(LEFT, rotated(RIGHT, (3, -2, 1)))
        self.assertGreater(share_right(found - np.median((found - TRUTH)[INNER])), 0.95)

    def test_a_rectified_pair_keeps_its_bytes(self):
        plain = self.match(*self.write_pair(LEFT, RIGHT), *SGM)
        np.testing.assert_array_equal(self.map_of(LEFT, RIGHT), plain)

    def test_the_left_view_stays_still_if_it_can(self):
        self.map_of(LEFT, turned(RIGHT, 4, 9), "--rectified-left", "still.png")
        np.testing.assert_array_equal(read_image(self.folder / "still.png"), LEFT)

    def test_a_tilted_baseline_gives_results_in_the_left_pixels(self):
        left = seen_from(1, 0.15)
        found = self.map_of(left, RIGHT, "--confidence", "sure.png", "--verify")
        self.assertGreater(share_right(found, region=np.s_[8:-2, 30:-2]), 0.97)
        np.testing.assert_array_equal(read_image(self.folder / "sure.png") > 0, np.isfinite(found))
        part = self.map_of(left, RIGHT, "--crop", "240x160+100+60", "--downscale", "2")
        truth = TRUTH[60:220:2, 100:340:2] / 2
        self.assertGreater(share_right(part, truth, np.s_[:, 16:]), 0.95)

    def test_refusals_name_the_cause(self):
        for left, words in (
            (texture(2), "too few points"),
            (np.full_like(LEFT, 90), "too few points"),
            (seen_from(0, 1), "sideways"),
        ):
            arguments = [*self.write_pair(left, RIGHT), "out.pfm", *AUTO]
            self.assert_refused(arguments, 1, "cannot rectify", words)
        tiny = self.write_pair(LEFT[:1, :1], RIGHT[:1, :1])
        self.assert_refused([*tiny, "out.pfm", *AUTO], 1, "cannot rectify")

    def test_the_warning_names_the_option(self):
        pair = self.write_pair(LEFT, turned(RIGHT, 0, 6))
        self.assertIn("--rectify auto", self.stereo("--backend=cpu", *pair, "out.pfm").stderr)

    def test_drift_is_corrected_without_an_offset(self):
        rig = ("--focal", FOCAL, "--baseline", 0.1)
        for degrees in (0.5, 0, 0), (-2, 1, 3):
            with self.subTest(degrees):
                found = self.map_of(LEFT, rotated(RIGHT, degrees), *rig)
                self.assertLess(np.median(np.abs(found - TRUTH)[INNER]), 0.3)

    def test_drift_of_a_vertical_rig(self):
        camera = np.array([[FOCAL, 0, (HEIGHT - 1) / 2], [0, FOCAL, (WIDTH - 1) / 2], [0, 0, 1]])
        rig = {"M1": camera, "M2": camera, "D1": np.zeros(5), "D2": np.zeros(5)}
        np.savez(self.folder / "rig.npz", R=np.eye(3), T=[0, -0.1, 0], **rig)
        found = self.map_of(LEFT.T, rotated(RIGHT, (-2, 1, 3)).T, "--calib", "rig.npz")
        self.assertLess(np.median(np.abs(found.T - TRUTH)[INNER]), 0.3)

    def test_depth_still_needs_a_calibration(self):
        pair = self.write_pair(LEFT, RIGHT)
        for option in "--depth=depth.pfm", "--max-depth=2":
            self.assert_refused([*pair, "out.pfm", *AUTO, option], 2, "--calib")

    def test_a_stream_follows_drift_and_then_holds_still(self):
        pitches = [0.5] * 2 + [1] * 20
        frames = [np.hstack((LEFT, rotated(RIGHT, (pitch, 0, 0)))) for pitch in pitches]
        video = b"".join(frame.tobytes() for frame in [0 * frames[0], *frames])
        raw = ("stream", "--backend=cpu", f"--raw={2 * WIDTH}x{HEIGHT}:GRAY8", *AUTO)
        for rig in (), (f"--focal={FOCAL}", "--baseline=0.1"):
            with self.subTest(rig), open(self.folder / "maps", "wb") as output:
                with open(self.folder / self.write("video", video), "rb") as source:
                    self.stereo(*raw, "--disparities=32", *rig, stdin=source, stdout=output)
                maps = np.fromfile(self.folder / "maps", "<u2").reshape(-1, HEIGHT, WIDTH) / 256
                self.assertGreater(share_right(maps[1]), 0.97)
                self.assertGreater(share_right(maps[-1]), 0.97)
                np.testing.assert_array_equal(maps[-6], maps[-1])


class Real(CommandTest):
    def test_motorcycle_turned_and_shifted(self):
        scene = real_data("middlebury2014/Motorcycle")
        left, right = (cv2.imread(str(scene / f"im{i}.png"), cv2.IMREAD_GRAYSCALE) for i in (0, 1))
        found = self.match(
            *self.write_pair(left, turned(right, 5, 60)), *AUTO, "--rectified-right", "right2.png"
        )
        self.assertGreater(np.isfinite(found[:-100]).mean(), 0.8)
        corners = cv2.goodFeaturesToTrack(left[:-100], 300, 0.01, 10)
        partners, tracked, _ = cv2.calcOpticalFlowPyrLK(
            left, read_image(self.folder / "right2.png"), corners, None
        )
        self.assertLess(np.median(np.abs(partners - corners)[tracked == 1][:, 1]), 0.3)

    def test_euroc_without_its_calibration_and_with_a_turned_one(self):
        rig = real_data("rigs/euroc")
        pair = [next((rig / camera).glob("*.png")) for camera in ("cam0", "cam1")]
        self.assertGreater(np.isfinite(self.match(*pair, *AUTO)).mean(), 0.75)

        text = (rig / "cam1/sensor.yaml").read_text()
        numbers = re.search(r"data: \[(.*?)\]", text, re.DOTALL)[1]
        pose = np.array(numbers.split(","), float).reshape(4, 4)
        pose[:3, :3] = pose[:3, :3] @ cv2.Rodrigues(np.radians((0.5, 0, 0)))[0]
        drifted = text.replace(numbers, ", ".join(map(str, pose.flat))).encode()
        first = ("--calib", rig / "cam0/sensor.yaml")
        exact = self.match(*pair, *SGM, *first, "--calib", rig / "cam1/sensor.yaml")
        found = self.match(*pair, *AUTO, *first, "--calib", self.write("sensor.yaml", drifted))
        self.assertGreater(np.isfinite(found).mean(), np.isfinite(exact).mean() - 0.02)
        both = np.isfinite(found) & np.isfinite(exact)
        self.assertLess(abs(np.median(found[both] - exact[both])), 0.25)


if __name__ == "__main__":
    main()
