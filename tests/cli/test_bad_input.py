"""Bad files and options get a message with the cause, and leave every file as it was."""

import os
import resource
import shutil
import struct

import cv2
from command_test import (
    STEREO,
    CommandTest,
    main,
    png_bytes,
    png_chunk,
    png_header,
    pnm_bytes,
    shifted_pair,
)

LEFT, RIGHT = shifted_pair(5)


def jpeg_bytes(progressive=0):
    return cv2.imencode(".jpg", LEFT, [cv2.IMWRITE_JPEG_PROGRESSIVE, progressive])[1].tobytes()


class BadInputTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.pair = self.write_pair(LEFT, RIGHT)
        self.write("out.png", b"an earlier result")


class BadFiles(BadInputTest):
    def assert_unreadable(self, content, cause):
        self.write("bad.dat", content)
        for pair in (("bad.dat", "right.png"), ("left.png", "bad.dat")):
            self.assert_refused([*pair, "out.png"], 1, "bad.dat", cause)

    def test_missing_file(self):
        self.assert_refused(["left.png", "gone.png", "out.png"], 1, "gone.png", "No such file")

    def test_folder(self):
        (self.folder / "views").mkdir()
        self.assert_refused(["views", "right.png", "out.png"], 1, "views", "Is a directory")

    def test_empty_file(self):
        self.assert_unreadable(b"", "empty")

    def test_other_formats(self):
        for content in (
            b"<html>",
            b"PK\3\4",
            b"\x89HDF\r\n\x1a\n",
            b"\xff\xfeA\0",
            b"Image",
            b"Binary",
        ):
            with self.subTest(content):
                self.assert_unreadable(content, "not a PNG, JPEG, TIFF, BMP")

    def test_cut_files(self):
        files = {
            "png": png_bytes(LEFT),
            "interlaced": png_bytes(LEFT, interlaced=True),
            "pgm": pnm_bytes(LEFT),
            "text pgm": pnm_bytes(LEFT, text=True),
            "jpeg": jpeg_bytes(),
            "progressive": jpeg_bytes(progressive=1),
        }
        for name, whole in files.items():
            for length in (5, 30, len(whole) // 2, len(whole) - 6):
                with self.subTest(name, length=length):
                    self.assert_unreadable(whole[:length], "truncated")

    def test_damaged_files(self):
        png, jpeg = png_bytes(LEFT), jpeg_bytes()
        self.assert_unreadable(png[:500] + b"damage" + png[506:], "damaged")
        self.assert_unreadable(jpeg[: len(jpeg) // 2] + b"\xff\xd9", "damaged")
        self.assert_unreadable(b"P5\n-4 4\n255\n", "whole number")
        self.assert_unreadable(b"P2 2 1 9 3 1.5", "whole number")
        self.assert_unreadable(b"P2 2 1 9 3 10", "maxval")
        self.assert_unreadable(b"P5 1 1 0 \0", "maxval")
        self.assert_unreadable(b"P5 1 1 65536 \0\0", "maxval")
        self.assert_unreadable(b"P5 0 4 255 ", "of 0")

    def test_absurd_headers(self):
        jpeg = jpeg_bytes(progressive=1)
        size_at = jpeg.index(b"\xff\xc2") + 5
        for content in (
            png_header(2**31 - 1, 2**31 - 1) + png_chunk(b"IDAT", b"x"),
            png_header(65536, 1) + png_chunk(b"IDAT", b"x"),
            b"P5 30000 30000 255 ",
            b"P6 4294967295 4294967295 65535 ",
            b"P5 99999999999999999999999 1 255 ",
            jpeg[:size_at] + struct.pack(">HH", 65000, 65000) + jpeg[size_at + 4 :],
        ):
            with self.subTest(content[:24]):
                self.assert_unreadable(content, "too large")

    def test_different_sizes(self):
        self.write("right.png", RIGHT[:, :-1])
        self.assert_refused([*self.pair, "out.png"], 1, "left.png is 96x48", "right.png is 95x48")


class BadOutputs(BadInputTest):
    def test_missing_folder_is_found_before_reading(self):
        self.assert_refused(["gone", "gone", "new/out.png"], 1, "new/out.png", "create its folder")
        self.assert_refused([*self.pair, "out.png", "--preview", "new/a.png"], 1, "new/a.png")

    def test_no_permission(self):
        # Root may write anywhere, so it runs a copy that another user can reach.
        shutil.copy(STEREO, self.folder / "stereo")
        other = {"program": "./stereo", "user": 65534 if os.geteuid() == 0 else None}
        (self.folder / "locked").mkdir(0o555)
        (self.folder / "out.png").chmod(0o444)
        self.folder.chmod(0o777)
        for name in ("locked/out.png", "out.png"):
            self.assert_refused([*self.pair, name], 1, name, "Permission denied", **other)

    def test_output_is_a_folder(self):
        (self.folder / "maps.png").mkdir()
        self.assert_refused([*self.pair, "maps.png"], 1, "maps.png", "Is a directory")

    def test_unknown_endings(self):
        self.assert_refused([*self.pair, "out.jpg"], 2, "out.jpg", ".png, .pfm, .tif or .npy")
        self.assert_refused(
            [*self.pair, "out.png", "--preview", "a.pfm"], 2, "a.pfm", ".png or .jpg"
        )

    def test_output_is_an_input_by_any_path(self):
        (self.folder / "soft.png").symlink_to("left.png")
        os.link(self.folder / "right.png", self.folder / "hard.png")
        for name in ("left.png", "./right.png", self.folder / "left.png", "soft.png", "hard.png"):
            with self.subTest(name):
                self.assert_refused([*self.pair, name], 2, "also an input")
                self.assert_refused([*self.pair, "out.png", "--preview", name], 2, "also an input")

    def test_outputs_collide(self):
        (self.folder / "link.png").symlink_to("new.png")
        for first, second in (
            ("out.png", "out.png"),
            ("new.png", "./new.png"),
            ("new.png", "link.png"),
        ):
            self.assert_refused([*self.pair, first, "--preview", second], 2, "also the output")

    def assert_runs_out_of_room(self, room, arguments, name):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

        arguments = ["--backend", "cpu", *self.pair, *arguments]
        self.assert_refused(arguments, 1, name, "File too large", preexec_fn=limit)

    def test_no_room(self):
        self.write("out.pfm", b"an earlier result")
        for room in (0, 100):
            for name in ("out.png", "out.pfm"):
                self.assert_runs_out_of_room(room, [name], name)

    def test_failed_preview_keeps_the_earlier_map(self):
        self.write_pair(LEFT[:8, :8], RIGHT[:8, :8])
        self.assert_runs_out_of_room(500, ["out.png", "--preview", "colour.png"], "colour.png")


class BadOptions(BadInputTest):
    def test_senseless_values_are_found_before_reading(self):
        cases = {
            "--disparities": ["0", "-1", "2049", "12x", "1.5", "0x10", "", "9" * 30],
            "--min-disparity": ["-2048", "2048", "-"],
            "--window": ["0", "4", "33"],
            "--uniqueness": ["-1", "101", "nan"],
            "--prefilter-cap": ["128"],
            "--subpixel": ["1", "yes"],
            "--lr-tolerance": ["-1", "256"],
            "--speckle-size": ["-1"],
            "--speckle-range": ["256"],
            "--method": ["best"],
            "--preset": ["fast"],
            "--backend": ["cuda"],
            "--threads": ["0"],
            "--memory-limit": ["0", "-1M", "64Q", "M", "1e3", "inf", "64MM", "99999999999T"],
            "--preview": ["", "--json"],
        }
        for option, values in cases.items():
            for value in values:
                with self.subTest(option=option, value=value):
                    self.assert_refused([option, value, "gone", "gone", "out.png"], 2, option[2:])

    def test_wrong_usage(self):
        job = [*self.pair, "out.png"]
        for arguments, cause in (
            ([], "LEFT RIGHT OUT"),
            (self.pair, "got 2"),
            (job * 4, "got 12"),
            ([*job, "--colour"], "unknown option '--colour'"),
            ([*job, "--speckle=3"], "--speckle could mean --speckle-size or --speckle-"),
            (["-window", "9", *job], "unknown option '-window'"),
            ([*job, "--window"], "--window needs a value"),
            ([*job, "--verify=1"], "takes no value"),
            ([*job, "--size", "8x8"], "--size does not apply"),
            ([*job, "--min-disparity", "2000", "--disparities", "100"], "2047"),
            ([*job, "--backend", "cpu", "--device", "0"], "--device"),
            (["devices", "--window", "9"], "--window does not apply"),
            (["devices", "left.png"], "left.png"),
            (["bench", "left.png"], "LEFT and RIGHT"),
            (["bench", "--size", "8"], "640x480"),
            (["bench", "--size", "60000x60000"], "megapixels"),
            (["bench", "--size", "8x8", *self.pair], "--size"),
        ):
            with self.subTest(arguments):
                self.assert_refused(arguments, 2, cause)


if __name__ == "__main__":
    main()
