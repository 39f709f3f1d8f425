"""Photographers' files: MPO, packed layouts, and the depth picture."""

import struct

import cv2
import numpy as np
from command_test import CommandTest, main, read_image, shifted_pair

VIEWS = shifted_pair(9, channels=(3,))
DISPARITY_VIEW, LARGE_PREVIEW = 0x020002, 0x010001


def jpeg(view):
    return cv2.imencode(".jpg", view)[1].tobytes()


def mpo(pictures, types, order="<"):
    """The JPEG files in a row, with an index at the start of the first."""
    index = (b"II" if order == "<" else b"MM") + struct.pack(
        order + "HIHHHIII", 42, 8, 1, 0xB002, 7, 16 * len(pictures), 26, 0
    )
    segment_bytes = 8 + len(index) + 16 * len(pictures)
    sizes = [len(pictures[0]) + segment_bytes, *map(len, pictures[1:])]
    for i, kind in enumerate(types):
        index += struct.pack(order + "IIII", kind, sizes[i], sum(sizes[:i]) - 10 if i else 0, 0)
    segment = b"\xff\xe2" + struct.pack(">H", segment_bytes - 2) + b"MPF\0" + index
    return pictures[0][:2] + segment + b"".join(pictures)[2:]


class Photos(CommandTest):
    def unpack(self, *arguments):
        """The map of one file, and the messages."""
        messages = self.stereo("--backend=cpu", *arguments, "packed.pfm").stderr
        return read_image(self.folder / "packed.pfm"), messages

    def test_an_mpo_file_gives_the_map_of_its_views(self):
        left, right = map(jpeg, VIEWS)
        expected = self.match(self.write("left.jpg", left), self.write("right.jpg", right))
        self.assertEqual(np.round(np.median(expected)), 9)
        plain = mpo([left, right], [DISPARITY_VIEW] * 2)
        types = DISPARITY_VIEW, LARGE_PREVIEW, DISPARITY_VIEW
        with_preview = mpo([left, jpeg(VIEWS[0][::2, ::2]), right], types, ">")
        for arguments in (
            [self.write("a.mpo", plain)],
            [self.write("B.MPO", with_preview)],
            ["--side-by-side", "a.mpo"],
            [self.write("renamed.jpg", plain)],
        ):
            np.testing.assert_array_equal(self.unpack(*arguments)[0], expected)

    def test_a_jpeg_with_a_gain_map_is_one_picture(self):
        photo = mpo([jpeg(np.hstack(VIEWS)), jpeg(VIEWS[0][::4, ::4, 0])], [0x030000, 0])
        self.assert_refused([self.write("hdr.jpg", photo), "out.png"], 2, "expected 3 file names")
        self.assertEqual(np.round(np.median(self.unpack("--side-by-side", "hdr.jpg")[0])), 9)

    def test_a_batch_takes_a_folder_of_mpo_files_and_not_the_jpegs_beside_them(self):
        left, right = map(jpeg, VIEWS)
        (self.folder / "card").mkdir()
        photo = self.write("card/1.MPO", mpo([left, right], [DISPARITY_VIEW] * 2))
        self.assert_refused(["batch", "--side-by-side", "card", "out"], 1, "for its MPO files")
        self.write("card/1.JPG", left)
        self.stereo("batch", "--backend=cpu", "--format=pfm", "card", "out")
        np.testing.assert_array_equal(read_image(self.folder / "out/1.pfm"), self.unpack(photo)[0])

    def test_an_mpo_file_without_its_second_view_is_refused(self):
        left, right = map(jpeg, VIEWS)
        for content, words in (
            (left, "two views"),
            (mpo([left, right], [DISPARITY_VIEW, LARGE_PREVIEW]), "two views"),
            (mpo([left, right], [DISPARITY_VIEW] * 2)[: -len(right)], "truncated"),
        ):
            self.assert_refused([self.write("a.mpo", content), "out.png"], 1, "a.mpo", words)

    def test_layouts_of_even_and_odd_sizes(self):
        expected = self.match(*self.write_pair(*VIEWS))
        for option, (first, second), axis in (
            ("--side-by-side", VIEWS, 1),
            ("--cross-eyed", VIEWS[::-1], 1),
            ("--over-under", VIEWS, 0),
        ):
            for lines in [], [0 * first.take([0], axis)]:
                with self.subTest(option, odd=bool(lines)):
                    both = self.write("both.png", np.concatenate([first, *lines, second], axis))
                    found, messages = self.unpack(option, both)
                    np.testing.assert_array_equal(found, expected)
                    self.assertEqual("odd number" in messages, bool(lines))
        self.assert_refused(["--cross-eyed", "--over-under", both, "out.png"], 2, "two layouts")
        thin = self.write("thin.png", VIEWS[0][:, :1])
        self.assert_refused(["--side-by-side", thin, "out.png"], 1, "no two halves")

    def test_the_help_keeps_the_layouts_together(self):
        layouts = r"--side-by-side .*\n +--cross-eyed .*\n +--over-under "
        self.assertRegex(self.stereo("--help").stdout, layouts)

    def test_the_depth_picture_is_full_size_near_white_and_without_holes(self):
        far, near = shifted_pair(4, 203, 61), shifted_pair(16, 203, 60)
        pair = self.write_pair(*map(np.vstack, zip(far, near, strict=True)))
        for options, shape in (
            ((), (121, 203)),
            (("--downscale=2",), (121, 203)),
            (("--downscale=2", "--crop=151x121+20+0"), (121, 151)),
        ):
            with self.subTest(options):
                self.match(*pair, "--method=sgm", "--depth-picture=depth.png", *options)
                picture = read_image(self.folder / "depth.png")
                self.assertEqual((picture.shape, picture.dtype), (shape, np.uint8))
                self.assertLess(picture[:50].max(), 50)
                self.assertGreater(picture[72:, 24:].min(), 205)


if __name__ == "__main__":
    main()
