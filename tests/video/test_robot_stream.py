"""What a robot needs of stereo stream: depth, findings, raw frames and the newest frame."""

import json
import subprocess

import cv2
import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, real_data, shifted_pair

WIDTH, HEIGHT = 320, 200
RIG = ("--focal=300", "--baseline=0.1")


def wall(shift, width=WIDTH, height=HEIGHT):
    return np.hstack(shifted_pair(shift, width, height))


def with_box(frame, disparity, x, y, side=80):
    left, right = np.hsplit(frame.copy(), 2)
    box = cv2.resize(shifted_pair(0, 20, 20)[0], (side, side), interpolation=cv2.INTER_CUBIC)
    left[y : y + side, x : x + side] = right[y : y + side, x - disparity :][:, :side] = box
    return np.hstack([left, right])


def y4m(frames, tag=lambda number: b""):
    height, width = frames[0].shape
    body = (b"FRAME%b\n%b" % (tag(i), frame.tobytes()) for i, frame in enumerate(frames, 1))
    return b"YUV4MPEG2 W%d H%d F20:1 Cmono\n" % (width, height) + b"".join(body)


def unpack(video, sample="<u2"):
    """The lines before a video's frames, and the frames."""
    header, _, rest = video.partition(b"\n")
    width, height = (int(tag[1:]) for tag in header.split()[1:3])
    lines, frames = [], []
    while rest:
        line, _, rest = rest.partition(b"\n")
        lines.append(line)
        frames.append(np.frombuffer(rest, sample, width * height).reshape(height, width))
        rest = rest[frames[-1].nbytes :]
    return lines, np.array(frames)


class StreamTest(CommandTest):
    def start_stream(self, *options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self.start("stream", "--backend=cpu", "--status=status.json", *options, **pipes)

    def stream(self, video, *options, status=0):
        """Returns stdout, and leaves the messages."""
        process = self.start_stream(*options)
        output, messages = process.communicate(video, timeout=120)
        self.messages = messages.decode()
        self.assertEqual(process.returncode, status, self.messages)
        return output

    def status(self, key):
        lines = (self.folder / "status.json").read_text().splitlines()
        return [json.loads(line)[key] for line in lines]


class Outputs(StreamTest):
    def test_depth_and_confidence_are_the_single_pairs(self):
        frames = [wall(6), with_box(wall(10), 25, 100, 50)]
        options = (*RIG, "--disparities=32")
        output = self.stream(y4m(frames), *options, "--output=depth", "--confidence=sure.y4m")
        self.assertIn("millimetres = value", self.messages)
        depths, sure = unpack(output)[1], unpack(self.listing()["sure.y4m"], "u1")[1]
        self.assertEqual(np.median(depths, axis=(1, 2)).tolist(), [5000, 3000])
        options += ("--backend=cpu", "--depth=depth.png", "--confidence=sure.png")
        self.stereo(*options, "--side-by-side", self.write("pair.png", frames[1]), "map.png")
        np.testing.assert_array_equal(depths[1], read_image(self.folder / "depth.png"))
        np.testing.assert_array_equal(sure[1], read_image(self.folder / "sure.png"))
        self.assertEqual((self.status("frame"), self.status("time")), ([1, 2], [0, 0.05]))

    def test_unknown_depth_can_be_nan(self):
        pair = self.write_pair(*np.hsplit(with_box(wall(10), 25, 100, 50), 2))
        self.match(*pair, *RIG, "--depth=usual.pfm")
        usual = read_image(self.folder / "usual.pfm")
        self.assertTrue(np.isinf(usual).any())
        for name in ("depth.pfm", "depth.tif"):
            options = ("--backend=cpu", *RIG, "--unknown-depth=nan", "--depth", name)
            self.assertIn("NaN is invalid", self.stereo(*options, *pair, "map.png").stdout)
            expected = np.where(np.isinf(usual), np.nan, usual)
            np.testing.assert_array_equal(read_image(self.folder / name), expected)

    def test_each_raw_format_gives_the_same_bare_frames(self):
        frames = np.array([wall(6, 97, 47), wall(10, 97, 47)])
        expected = unpack(self.stream(y4m(frames)))[1].tobytes()
        for name, raw in {
            "GRAY8": frames,
            "GRAY16": frames.astype("<u2") * 256 + 7,
            "YUYV": np.stack([frames, frames[::-1]], axis=-1),
            "nv12": np.concatenate([frames, frames[::-1, :24]], axis=1),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.stream(raw.tobytes(), f"--raw=194x47:{name}"), expected)
                output = self.stream(raw.tobytes()[:-1], f"--raw=194x47:{name}", status=1)
                self.assertEqual(output, expected[: len(expected) // 2])
                self.assertIn("frame 2 is cut short", self.messages)

    def test_only_a_result_replaces_earlier_side_files(self):
        video, options = y4m([wall(6)] * 2), ("--disparities=16", "--confidence=sure.y4m")
        self.stream(video, *options)
        earlier = self.listing()
        self.stream(video[:1000], *options, status=1)
        self.assertEqual(self.listing(), earlier)
        self.stream(y4m([wall(6)]), *options)
        self.assertEqual(self.status("frame"), [1])
        self.assertEqual(len(unpack(self.listing()["sure.y4m"], "u1")[1]), 1)

    def test_refusals_lose_no_file(self):
        rig = self.write("rig.txt", (SAMPLE / "calib.txt").read_bytes())
        for options, status, words in [
            (["--output=depth"], 2, "--output depth needs the rig"),
            (["--output=depth", "--preview=-", *RIG], 2, "leave one out"),
            (["--calib", rig, "--status", rig], 2, "would replace rig.txt"),
            (["--calib=a", "--calib=b", "--calib", rig, "--status", rig], 2, "replace rig.txt"),
            (["--confidence=status.json"], 2, "would replace status.json"),
            (["--confidence=-"], 2, "named pipe"),
            (["--status=missing/status.json"], 1, "cannot write missing/"),
            (["--status=/dev/full"], 1, "cannot write the status"),
            (["--raw=640x200"], 2, "as in 1280x480:YUYV"),
            (["--raw=640x200:RGB"], 2, "GRAY8, GRAY16"),
            (["--raw=641x200:GRAY8"], 2, "odd"),
            (["--raw=640x200:GRAY8"], 1, "leave --raw out"),
        ]:
            with self.subTest(options):
                self.stream(y4m([wall(6)]), *options, status=status)
                self.assertIn(words, self.messages)
        self.assertEqual(self.listing()[rig], (SAMPLE / "calib.txt").read_bytes())

    def test_live_drops_what_it_cannot_deliver_and_keeps_the_timestamps(self):
        count = 40
        process = self.start_stream("--live", "--disparities=64", "--json")
        # Nothing is read meanwhile, and the pipe holds only eight maps.
        process.stdin.write(y4m([wall(i + 1) for i in range(count)], lambda i: b" Xpts=%d" % i))
        output, messages = process.communicate(timeout=120)
        lines, maps = unpack(output)
        numbers = self.status("frame")
        self.assertEqual(lines, [b"FRAME Xpts=%d" % number for number in numbers])
        self.assertEqual(self.status("tags"), [f"Xpts={number}" for number in numbers])
        self.assertEqual((np.median(maps, axis=(1, 2)) / 256).tolist(), numbers)
        self.assertEqual(numbers, sorted({*numbers, count}))
        self.assertLess(len(numbers), count * 3 // 4)
        dropped = json.loads(messages.splitlines()[-1])["dropped"]
        self.assertEqual([dropped, self.status("dropped")[-1]], [count - len(numbers)] * 2)


class Findings(StreamTest):
    def test_a_large_mask_raises_no_alarm(self):
        mask = np.zeros((HEIGHT, WIDTH), np.uint8)
        mask[80:120] = 255
        options = ("--disparities=16", "--mask", self.write("mask.png", mask))
        for preset in "safe", "dense":
            self.stream(y4m([wall(6)] * 2), *options, "--preset", preset)
            self.assertEqual(self.status("finding"), ["none", "none"])

    def test_a_black_start_leaves_the_range_and_the_encoding_open(self):
        maps = unpack(self.stream(y4m([0 * wall(1), wall(-6)]), "--json"))[1]
        report = json.loads(self.messages.splitlines()[-1])
        self.assertFalse(maps[0].any())
        self.assertEqual(np.median(maps[1]) / report["scale"] + report["offset"], -6)

    def test_the_range_widens_as_far_as_its_encoding_holds(self):
        shifts = [8, 60, 60, 240, 240, 300, 300, 8, 8]
        video = y4m([wall(shift, 800, 64) for shift in shifts])
        output = self.stream(video)
        medians = np.median(unpack(output)[1][:, :, 400:], axis=(1, 2)) / 256
        self.assertEqual(np.delete(medians, [5, 6]).tolist(), [8, 60, 60, 240, 240, 8, 8])
        self.assertEqual(self.status("disparities")[1:], [80, 80] + [256] * 6)
        self.assertEqual(
            self.status("finding"), ["none"] * 5 + ["nearer than range"] * 3 + ["none"]
        )
        self.assertEqual(self.stream(video, "--backend=opencl", "--memory-limit=8M"), output)


class RealVideo(StreamTest):
    def setUp(self):
        super().setUp()
        self.rig = [f"--calib={real_data('rigs/euroc')}/cam{i}/sensor.yaml" for i in (0, 1)]
        paths = (sorted(real_data(f"euroc_video/cam{i}").iterdir()) for i in (0, 1))
        self.pairs = list(zip(*paths, strict=True))
        self.frames = [np.hstack([read_image(path) for path in pair]) for pair in self.pairs]

    def test_a_covered_lens_and_a_drift_are_the_only_alarms(self):
        covered, drifted = self.frames[0].copy(), self.frames[0].copy()
        covered[:, 752:] = np.random.default_rng(1).normal(15, 4, (480, 752)).clip(0)
        drifted[:, 752:] = np.roll(drifted[:, 752:], 2, axis=0)
        frames = self.frames + [covered] * 2 + self.frames[:2] + [drifted] * 5
        output = self.stream(y4m(frames), *self.rig, "--disparities=96", "--method=sgm")
        self.assertEqual(self.status("finding")[:16], ["none"] * 12 + ["blind"] * 2 + ["none"] * 2)
        self.assertEqual(self.status("finding")[-2:], ["not rectified"] * 2)
        self.assertEqual([not it.any() for it in unpack(output)[1][11:15]], [0, 1, 1, 0])
        self.assertRegex(self.messages, "frame 13, a camera is blind.*\n.*frame 15, all is well")
        self.assertEqual(self.messages.count("may have drifted"), 1)

    def test_a_box_at_half_a_metre(self):
        outputs = ("map.pfm", "--rectified-left=0.png", "--rectified-right=1.png")
        self.stereo("--backend=cpu", *self.rig, *self.pairs[0], *outputs)
        room = np.hstack([read_image(self.folder / name) for name in ("0.png", "1.png")])
        for x, y in ((120, 10), (330, 215), (660, 390)):
            video = y4m([room] + [with_box(room, 101, x, y)] * 3)
            output = self.stream(video, "--disparities=96", "--method=sgm", "--preset=safe")
            self.assertFalse(unpack(output)[1][1:, y + 8 : y + 72, x + 8 : x + 72].any())
            first, _, *later = self.status("finding")
            self.assertEqual([first, *later], ["none"] + ["nearer than range"] * 2)


if __name__ == "__main__":
    main()
