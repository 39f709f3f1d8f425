"""stereo stream: every frame is the single pair's, comes out at once, and survives bad input."""

import json
import os
import pty
import select
import signal
import subprocess
from pathlib import Path

import numpy as np
from command_test import CommandTest, main, read_image, shifted_pair

RANGE = ("--disparities", "16")
WIDTH, HEIGHT = 96, 47


def side_by_side(shift):
    return np.hstack(shifted_pair(shift, WIDTH, HEIGHT))


def header(tags="Cmono"):
    return f"YUV4MPEG2 W{2 * WIDTH} H{HEIGHT} {tags}\n".encode()


def frame(luma):
    return b"FRAME\n" + luma.astype(luma.dtype.newbyteorder("<")).tobytes()


def maps_in(video):
    frames = np.frombuffer(video.partition(b"\n")[2], np.uint8).reshape(-1, 6 + 2 * WIDTH * HEIGHT)
    return frames[:, 6:].copy().view("<u2").reshape(-1, HEIGHT, WIDTH)


class Stream(CommandTest):
    def start(self, *options, **settings):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        settings = {"bufsize": 0, **pipes, **settings}
        return super().start("stream", "--backend", "cpu", *options, **settings)

    def stream(self, video, *options, status=0, **settings):
        """What comes out on stdout and stderr."""
        process = self.start(*options, **settings)
        output, messages = process.communicate(video, timeout=120)
        self.assertEqual(process.returncode, status, messages)
        return output, messages.decode(errors="replace")

    def ffmpeg(self, arguments, given):
        command = ["ffmpeg", "-v", "error", *arguments.split()]
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout

    def alone(self, luma, *options):
        """The main job's 16-bit values for the same picture."""
        pair = self.write("pair.png", luma)
        self.stereo("--backend", "cpu", "--side-by-side", *options, pair, "map.png")
        return read_image(self.folder / "map.png")

    def test_temporal_frames_pass_verification(self):
        still = side_by_side(9)
        glitch = np.hstack([still[:, :WIDTH], still[::-1, WIDTH:]])
        glitch[:, WIDTH + 30 :] = still[:, WIDTH + 30 :]
        video = header() + frame(still) + frame(glitch)
        output, _ = self.stream(video, *RANGE, "--temporal=on", "--verify")
        self.assertFalse(self.alone(glitch, *RANGE)[:15, 20:30].any())
        self.assertTrue(maps_in(output)[1, :15, 20:30].all())

    def test_between_two_ffmpegs_each_frame_is_the_single_pairs(self):
        source = np.array([side_by_side(shift) for shift in (3, 9, 14)]).tobytes()
        raw = f"-f rawvideo -pix_fmt gray -s {2 * WIDTH}x{HEIGHT} -r 30000/1001 -i -"
        for layout in "gray", "yuv420p", "yuv422p", "yuv444p", "yuv411p", "yuv420p10le":
            with self.subTest(layout):
                video = self.ffmpeg(f"{raw} -pix_fmt {layout} -strict -1 -f yuv4mpegpipe -", source)
                output, _ = self.stream(video, *RANGE)
                self.assertIn(b" F30000:1001 ", output[:80])
                maps = self.ffmpeg("-i - -f rawvideo -pix_fmt gray16le -", output)
                frames = np.frombuffer(video.partition(b"\n")[2], np.uint8).reshape(3, -1)[:, 6:]
                samples = frames.copy().view("<u2" if "10" in layout else "u1")
                lumas = samples[:, : 2 * WIDTH * HEIGHT].reshape(3, HEIGHT, -1)
                np.testing.assert_array_equal(
                    np.frombuffer(maps, "<u2").reshape(3, HEIGHT, WIDTH),
                    [self.alone(luma, *RANGE) for luma in lumas],
                )

    def test_frames_keep_their_order_round_the_queue(self):
        lumas = [side_by_side(shift) for shift in range(1, 8)]
        expected = [self.alone(luma, *RANGE) for luma in lumas] * 5
        for backend in "cpu", "opencl":
            video = header() + b"".join(map(frame, lumas)) * 5
            output, _ = self.stream(video, *RANGE, "--backend", backend, "--verify")
            np.testing.assert_array_equal(maps_in(output), expected)

    def test_deep_samples_match_as_in_files(self):
        luma = side_by_side(5).astype(np.uint16)
        for deep in luma * 257, luma * 16 + 3, luma + 29300:
            output, messages = self.stream(header("Cmono16") + 2 * frame(deep), *RANGE)
            np.testing.assert_array_equal(maps_in(output), [self.alone(deep, *RANGE)] * 2)
            self.assertIn("guessed", messages)

    def test_the_header_gives_the_bit_depth(self):
        bright = side_by_side(5)
        glare = bright // 8
        glare[:, :WIDTH] += 100
        lumas = [bright // 8, glare, bright]
        video = header("Cmono12") + b"".join(frame(it.astype(np.uint16) * 16 + 9) for it in lumas)
        output, messages = self.stream(video, *RANGE)
        np.testing.assert_array_equal(maps_in(output), [self.alone(it, *RANGE) for it in lumas])
        self.assertIn("12-bit\n", messages)

    def test_input_bits_override_the_header(self):
        luma = side_by_side(5)
        video = header("Cmono12") + frame(luma.astype(np.uint16) * 4)
        output, _ = self.stream(video, *RANGE, "--input-bits", "10")
        np.testing.assert_array_equal(maps_in(output), [self.alone(luma, *RANGE)])

    def test_the_first_frame_fixes_an_estimated_range(self):
        lumas = [side_by_side(-6), side_by_side(4)]
        output, messages = self.stream(header() + b"".join(map(frame, lumas)), "--json")
        report = json.loads(messages.splitlines()[-1])
        self.assertEqual(report["frames"], 2)
        self.assertIn(report["formula"], messages.splitlines()[-2])
        fixed = "--min-disparity", report["min_disparity"], "--disparities", report["disparities"]
        expected = [self.alone(lumas[0]), self.alone(lumas[1], *fixed)]
        np.testing.assert_array_equal(maps_in(output), expected)

    def test_a_disparity_keeps_its_colour_and_the_legend_stays(self):
        near, far = side_by_side(14), side_by_side(1)
        both = np.vstack([near[:24], far[24:]])
        video = header() + frame(near) + frame(far) + frame(both)
        output, _ = self.stream(video, *RANGE, "--preview", "-", "--subpixel", "off")
        width, height = (int(tag[1:]) for tag in output.split(maxsplit=3)[1:3])
        self.assertEqual((width % 2, height % 2), (0, 0))
        pixels = self.ffmpeg("-i - -f rawvideo -pix_fmt rgb24 -", output)
        near, far, both = np.frombuffer(pixels, np.uint8).reshape(3, height, width, 3)
        np.testing.assert_array_equal(both[[8, 40], 50], [near[8, 50], far[40, 50]])
        np.testing.assert_allclose(near[8, 50], (241, 105, 30), atol=3)  # 14/16 along the colours
        np.testing.assert_array_equal(near[HEIGHT:], far[HEIGHT:])

    def test_a_frame_comes_out_while_the_next_is_still_arriving(self):
        picture = frame(side_by_side(5))
        for backend in "cpu", "opencl":
            process = self.start(*RANGE, "--backend", backend)
            process.stdin.write(header() + picture[:100])
            output = b""
            for count in range(1, 8):
                process.stdin.write(picture[100:] + picture[:100])
                while len(output.partition(b"\n")[2]) < count * (6 + 2 * WIDTH * HEIGHT):
                    self.assertTrue(select.select([process.stdout], [], [], 100)[0])
                    self.assertIsNone(process.poll())
                    output += process.stdout.read(1 << 16)
            np.testing.assert_allclose(maps_in(output)[:, 20, 50], [5 * 256] * 7, atol=64)

    def test_memory_is_flat_over_ten_thousand_frames(self):
        process = self.start("--disparities", "4", "--threads", "1", stdout=subprocess.DEVNULL)
        process.stdin.write(b"YUV4MPEG2 W64 H8 Cmono\n")
        thousand = frame(np.hstack(shifted_pair(2, 32, 8))) * 1000
        pages = []
        for _ in range(10):
            process.stdin.write(thousand)
            pages.append(int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]))
        self.assertIn(b"frames    10000", process.communicate()[1])
        self.assertLess(pages[-1] - pages[3], 32)  # the first 3,000 may still be in the pipe

    def test_a_closed_pipe_ends_it_quietly_though_the_input_stays_open(self):
        process = self.start(*RANGE)
        process.stdout.close()
        process.stdin.write(header() + frame(side_by_side(5)))
        self.assertEqual(process.wait(100), 0)
        self.assertEqual(process.stderr.read(), b"")

    def test_closed_standard_streams(self):
        video = header() + 2 * frame(side_by_side(0))  # which gets a warning
        output, _ = self.stream(video, preexec_fn=lambda: os.close(2))
        self.assertEqual(output, self.stream(video)[0])
        _, messages = self.stream(video, preexec_fn=lambda: os.close(1), status=1)
        self.assertIn("cannot write to standard output", messages)
        self.assertEqual(self.stream(b"", preexec_fn=lambda: os.close(0), status=1)[0], b"")

    def test_a_signal_gets_the_summary(self):
        def allow():  # a shell's background jobs inherit an ignored SIGINT
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        video = header() + 3 * frame(side_by_side(5))
        expected, _ = self.stream(video, *RANGE)
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start(*RANGE, preexec_fn=allow, bufsize=-1)
            process.stdin.write(video)
            process.stdin.flush()
            self.assertEqual(process.stdout.read(len(expected)), expected)
            process.send_signal(number)
            self.assertEqual(process.wait(100), -number)
            self.assertRegex(process.stderr.read(), b"frames    3, .*\noutput .*value / 256")

    def test_the_first_frame_is_diagnosed(self):
        video = header() + 2 * frame(side_by_side(0))
        self.assertEqual(self.stream(video)[1].count("identical"), 1)
        self.assertNotIn("identical", self.stream(video, "--diagnose", "off")[1])
        near = header() + 2 * frame(side_by_side(15))
        for diagnose in "--diagnose=on", "--diagnose=off":
            self.assertEqual(self.stream(near, *RANGE, diagnose)[1].count("raise --disparities"), 1)

    def test_a_full_disk_is_reported(self):
        with open("/dev/full", "wb") as full:
            _, messages = self.stream(header() + frame(side_by_side(5)), status=1, stdout=full)
        self.assertIn("No space left", messages)

    def test_the_frames_before_a_bad_one_come_out(self):
        picture = frame(side_by_side(5)) + bytes(2 * WIDTH * 24)
        for ending, words in [
            (picture[:3], "frame 3 is cut short"),
            (picture[:1000], "frame 3 is cut short"),
            (picture[:-1], "frame 3 is cut short"),
            (header() + picture, "frame 3 does not start with FRAME"),
            (b"FRAME" + b" " * 5000, "frame 3 does not start with FRAME"),
        ]:
            output, messages = self.stream(header("F25:1") + 2 * picture + ending, status=1)
            self.assertEqual(len(maps_in(output)), 2)
            self.assertIn(words, messages)

    def test_bad_headers_name_their_cause(self):
        for video, words in [
            (b"", "empty"),
            (b"\x89PNG\r\n", "not YUV4MPEG2"),
            (b"YUV4MPEG2 W4 H", "cut short"),
            (b"YUV4MPEG2 X" + b"x" * 5000 + b"\n", "bytes long"),
            (b"YUV4MPEG2 W4\n", "no height"),
            (b"YUV4MPEG2 W5 H4\n", "odd"),
            (b"YUV4MPEG2 W-4 H4\n", "W-4"),
            (b"YUV4MPEG2 W4294967300 H4\n", "W4294967300"),
            (b"YUV4MPEG2 W131070 H65535\n", "too large"),
            (b"YUV4MPEG2 W4 H4 Cmono32\n", "Cmono32"),
            (b"YUV4MPEG2 W4 H4 F25\n", "F25"),
            (header(), "no frames"),
        ]:
            output, messages = self.stream(video, status=1)
            self.assertEqual(output, b"")
            self.assertIn(words, messages)

    def test_wrong_usage(self):
        self.assertIn("use < and >", self.stream(b"", "in.y4m", status=2)[1])
        self.assertIn("--preview -", self.stream(b"", "--preview", "a.png", status=2)[1])
        terminal, line = pty.openpty()
        self.addCleanup(os.close, terminal)
        self.addCleanup(os.close, line)
        self.assertIn("terminal", self.stream(b"", status=2, stdout=line)[1])


if __name__ == "__main__":
    main()
