"""What OUT and the preview hold, and how they come into place."""

import os
import re
import signal
import subprocess
import time
import zlib

import numpy as np
from command_test import PNG_SIGNATURE, STEREO, CommandTest, main, read_image, shifted_pair

FORMULA = re.compile(rb"tEXtDisparity\0disparity = value / (\d+) ([+-]) (\d+); value 0 is invalid")


def pixel_stream(png):
    """The contents of the IDAT chunks."""
    stream, at = b"", len(PNG_SIGNATURE)
    while at < len(png):
        length = int.from_bytes(png[at : at + 4], "big")
        stream += png[at + 8 : at + 8 + length] if png[at + 4 : at + 8] == b"IDAT" else b""
        at += length + 12
    return stream


class Contents(CommandTest):
    def test_png_decodes_by_its_formula(self):
        for shift, first, count, scale, offset in (
            (7, 0, 256, 256, 0),
            (0, 0, 16, 256, 0),
            (300, 0, 320, 128, 0),
            (-5, -5, 16, 256, -6),
            (-5, -200, 256, 128, -201),
            (20, 0, 2048, 32, 0),
            (20, -1024, 2048, 16, -1025),
        ):
            with self.subTest(first=first, count=count):
                pair = self.write_pair(*shifted_pair(shift, width=400, height=20))
                options = ["--min-disparity", first, "--disparities", count]
                floats = self.match(*pair, *options)
                done = self.stereo("--backend", "cpu", *options, *pair, "out.png")
                self.assertEqual("KITTI" in done.stderr, (scale, offset) != (256, 0))
                stated = FORMULA.search((self.folder / "out.png").read_bytes())
                self.assertEqual((int(stated[1]), int(stated[2] + stated[3])), (scale, offset))
                self.assertIn(f"value / {scale}", done.stdout)

                stored, valid = read_image(self.folder / "out.png"), np.isfinite(floats)
                self.assertEqual(stored.dtype, np.uint16)
                self.assertEqual(np.median(floats[valid]), shift)
                expected = np.where(valid, np.maximum((floats - offset) * scale, 1), 0)
                np.testing.assert_array_equal(stored, expected)

    def test_png_of_many_strips(self):
        for width, height in (1500, 1501), (65535, 9), (3, 40001):
            pair = self.write_pair(*shifted_pair(1, width, height))
            options = "--backend=cpu", "--preset=raw", "--disparities=2", "--diagnose=off"
            floats = self.match(*pair, *options)
            self.stereo(*options, *pair, "out.png")
            expected = np.maximum(floats * 256, 1)
            np.testing.assert_array_equal(read_image(self.folder / "out.png"), expected)
            zlib.decompress(pixel_stream((self.folder / "out.png").read_bytes()))  # has a checksum

    def test_preview_has_colours_a_legend_and_black_holes(self):
        far, near = shifted_pair(2, width=300), shifted_pair(20, width=300)
        pair = self.write_pair(*(np.vstack(parts) for parts in zip(far, near, strict=True)))
        floats = self.match(*pair, "--disparities", 32, "--preview", "colour.png")
        picture = read_image(self.folder / "colour.png")
        height = floats.shape[0]
        np.testing.assert_array_equal(picture[:height].any(axis=2), np.isfinite(floats))
        self.assertEqual(
            (picture[20, 150].argmax(), picture[70, 150].argmax()), (0, 2)
        )  # blue, red
        self.assertGreater(len(np.unique(picture[height:].reshape(-1, 3), axis=0)), 100)

        self.match(*pair, "--disparities", 32, "--preview", "colour.JPG")
        self.assertEqual((self.folder / "colour.JPG").read_bytes()[:2], b"\xff\xd8")
        self.assertEqual(read_image(self.folder / "colour.JPG").shape, picture.shape)

    def test_preview_of_one_invalid_pixel(self):
        pair = self.write_pair(*shifted_pair(0, width=1, height=1))
        self.match(*pair, "--min-disparity", 5, "--disparities", 1, "--preview", "colour.png")
        self.assertFalse(read_image(self.folder / "colour.png")[0, 0].any())


class Placing(CommandTest):
    def setUp(self):
        super().setUp()
        self.pair = self.write_pair(*shifted_pair(5))

    def test_modes_follow_the_umask_or_the_earlier_file(self):
        out = self.folder / "out.png"
        self.stereo("--backend", "cpu", *self.pair, out, umask=0o027)
        self.assertEqual(out.stat().st_mode & 0o777, 0o640)
        out.chmod(0o600)
        self.stereo("--backend", "cpu", *self.pair, out)
        self.assertEqual(out.stat().st_mode & 0o777, 0o600)
        self.assertEqual(set(self.listing()), {*self.pair, "out.png"})

    def test_links_are_followed(self):
        (self.folder / "maps").mkdir()
        (self.folder / "maps/link.png").symlink_to("../target.png")
        self.stereo("--backend", "cpu", *self.pair, "maps/link.png")
        self.assertTrue((self.folder / "maps/link.png").is_symlink())
        self.assertEqual(read_image(self.folder / "target.png").shape, (48, 96))

    def test_longest_name(self):
        name = "n" * 251 + ".png"
        self.stereo("--backend", "cpu", *self.pair, name)
        self.assertIn(name, self.listing())

    def test_a_pipe_that_closes_early_leaves_no_temporary_file(self):
        pair = self.write_pair(*shifted_pair(5, 320, 100))  # more depths than a pipe holds
        os.mkfifo(self.folder / "pipe.pfm")
        depth = ["--focal=90", "--baseline=1", "--depth=pipe.pfm"]
        with subprocess.Popen(["timeout", "60", "head", "-c1", "pipe.pfm"], cwd=self.folder):
            self.assert_refused(["--backend=cpu", *pair, "out.png", *depth], 1, "Broken pipe")

    def wait_for_written_temporaries(self, count):
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            try:
                if sum(path.stat().st_size > 1 for path in self.folder.glob(".stereo-*")) >= count:
                    return
            except FileNotFoundError:  # the trial file came and went
                pass
            time.sleep(0.005)
        self.fail("no temporary file appeared")

    def test_a_failed_rename_undoes_the_others(self):
        self.write("out.png", b"an earlier result")
        os.mkfifo(self.folder / "stall.png")
        before = self.listing()
        outputs = "--preview=new.png", "--confidence=late.png", "--depth-picture=stall.png"
        job = "--backend=cpu", *self.pair, "out.png", *outputs
        process = self.start(*job, stderr=subprocess.PIPE)
        self.wait_for_written_temporaries(3)
        (self.folder / "late.png").mkdir()
        (self.folder / "stall.png").read_bytes()
        self.assertIn(b"cannot write late.png", process.communicate(timeout=60)[1])
        self.assertEqual(self.listing(), before)

    def test_signals_leave_no_temporary_file(self):
        self.write("out.png", b"an earlier result")
        os.mkfifo(self.folder / "stall.png")  # with no reader, the run stops before renaming
        before = self.listing()
        command = [STEREO, "--backend", "cpu", *self.pair, "out.png", "--preview", "stall.png"]
        for number in (signal.SIGINT, signal.SIGTERM):

            def allow(number=number):  # a shell's background jobs inherit an ignored SIGINT
                signal.signal(number, signal.SIG_DFL)

            with subprocess.Popen(command, cwd=self.folder, preexec_fn=allow) as process:
                try:
                    self.wait_for_written_temporaries(1)
                finally:
                    process.send_signal(number)
            self.assertEqual(process.returncode, -number)
            self.assertEqual(self.listing(), before)


if __name__ == "__main__":
    main()
