"""The same picture gives the same map, however it is stored."""

import os
import struct
import threading

import cv2
import numpy as np
from command_test import SAMPLE, CommandTest, main, png_bytes, png_chunk, pnm_bytes, read_image

COLOUR = [read_image(SAMPLE / name)[150:250, 200:400, ::-1] for name in ("left.png", "right.png")]
GREY = [cv2.cvtColor(view, cv2.COLOR_RGB2GRAY) for view in COLOUR]
GAMMA = png_chunk(b"gAMA", struct.pack(">I", 100000))


def wide(view):
    return view.astype(np.uint16) * 257


def exif(orientation):
    order, mark = ("<", b"II") if orientation % 2 else (">", b"MM")
    return mark + struct.pack(order + "HIHHHIHHI", 42, 8, 1, 0x112, 3, 1, orientation, 0, 0)


def with_alpha(view):
    return np.dstack([view, np.random.default_rng(2).integers(0, 256, view.shape[:2], view.dtype)])


def reversed_palette(view):
    return png_bytes(255 - view, palette=np.arange(255, -1, -1, dtype=np.uint8).repeat(3))


STORAGE = {
    "alpha": lambda view: png_bytes(with_alpha(view)),
    "interlaced": lambda view: png_bytes(view, interlaced=True),
    "16-bit": lambda view: png_bytes(wide(view)),
    "16-bit interlaced alpha": lambda view: png_bytes(with_alpha(wide(view)), interlaced=True),
    "gamma": lambda view: png_bytes(view, chunks=GAMMA),
    "pnm": pnm_bytes,
    "16-bit pnm": lambda view: pnm_bytes(wide(view), 65535),
    "text pnm": lambda view: pnm_bytes(view, text=True),
    "commented pnm": lambda view: pnm_bytes(view).replace(b"\n", b"\n# 1 2\n\t", 2),
    "pnm with CR LF": lambda view: pnm_bytes(view).replace(b"\n", b"\r\n", 3),
}
GREY_STORAGE = {
    "rgb": lambda view: png_bytes(np.dstack([view] * 3)),
    "16-bit rgb": lambda view: png_bytes(wide(np.dstack([view] * 3))),
    "palette": reversed_palette,
}


class Storage(CommandTest):
    def map_of(self, left, right):
        return self.match(*self.write_pair(left, right), "--disparities", 64)

    def assert_storage_does_not_matter(self, views, storage):
        expected = self.map_of(*views)
        self.assertGreater(np.isfinite(expected).mean(), 0.2)
        for name, store in storage.items():
            with self.subTest(name):
                np.testing.assert_array_equal(self.map_of(*map(store, views)), expected)
                np.testing.assert_array_equal(self.map_of(views[0], store(views[1])), expected)

    def test_grey(self):
        self.assert_storage_does_not_matter(GREY, STORAGE | GREY_STORAGE)

    def test_colour(self):
        self.assert_storage_does_not_matter(COLOUR, STORAGE)

    def test_dark(self):
        self.assert_storage_does_not_matter([view // 8 for view in COLOUR], STORAGE)

    def test_colour_equals_its_grey_conversion(self):
        np.testing.assert_array_equal(self.map_of(*COLOUR), self.map_of(*GREY))

    def test_jpeg_equals_its_decoded_pixels(self):
        for views in (GREY, COLOUR):
            for progressive in (0, 1):
                flags = [cv2.IMWRITE_JPEG_PROGRESSIVE, progressive]
                files = [cv2.imencode(".jpg", view, flags)[1] for view in views]
                decoded = [cv2.imdecode(file, cv2.IMREAD_COLOR)[..., ::-1] for file in files]
                found = self.map_of(*(file.tobytes() for file in files))
                np.testing.assert_array_equal(found, self.map_of(*decoded))

    def test_exif_orientation_is_applied_as_opencv_does(self):
        plain = cv2.imencode(".jpg", GREY[0][:60, :90])[1].tobytes()
        for orientation in range(1, 9):
            segment = b"Exif\0\0" + exif(orientation)
            file = (
                plain[:2] + b"\xff\xe1" + struct.pack(">H", len(segment) + 2) + segment + plain[2:]
            )
            upright = cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_GRAYSCALE)
            right = np.roll(upright, -3, axis=1)
            with self.subTest(orientation):
                np.testing.assert_array_equal(self.map_of(file, right), self.map_of(upright, right))

    def test_exif_orientation_in_png(self):
        expected = self.map_of(*COLOUR)
        for orientation, turns in ((3, 2), (6, 1), (8, 3)):
            chunk, stored = png_chunk(b"eXIf", exif(orientation)), np.rot90(COLOUR[0], turns)
            plain = png_bytes(stored)
            for file in (png_bytes(stored, chunks=chunk), plain[:-12] + chunk + plain[-12:]):
                np.testing.assert_array_equal(self.map_of(file, COLOUR[1]), expected)

    def test_a_damaged_jpeg_scan_gets_a_warning(self):
        left, right = (cv2.imencode(".jpg", view)[1].tobytes() for view in GREY)
        scan, tables = right.index(b"\xff\xda") + 40, right.index(b"\xff\xdb")
        job = ["--backend=cpu", "--disparities=64", "left.png", "right.png", "out.png"]
        self.write_pair(left, right[:scan] + right[scan + 99 : scan + 400] + right[scan:])
        self.assertRegex(self.stereo(*job).stderr, "warning: right.png .* may be damaged")
        self.write_pair(left, right[:tables] + bytes(3) + right[tables:])  # harmless padding
        self.assertNotIn("damaged", self.stereo(*job).stderr)

    def test_other_formats_are_named_with_a_remedy_that_works(self):
        for name, content in (
            ("PAM", b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nENDHDR\n0"),
            ("GIF", b"GIF89a" + bytes(30)),
            ("WebP", b"RIFF\0\0\0\0WEBPVP8 " + bytes(30)),
            ("not a PNG", b"some other kind of file"),
        ):
            message = self.stereo(self.write("file", content), "file", "out.png", status=1).stderr
            self.assertIn(name, message)
            self.assertNotIn("PFM", message)

    def test_side_by_side(self):
        for views in (GREY, COLOUR, self.deep_views(12)[1]):
            both = self.write("both.png", np.hstack(views))
            found = self.match("--side-by-side", both, "--disparities", 64)
            np.testing.assert_array_equal(found, self.map_of(*views))
        self.assert_refused(["--side-by-side", both, both], 2, "also an input")
        self.assert_refused(["--side-by-side", both, both, "out.png"], 2, "expected 2")

    def test_pipes(self):
        expected = self.map_of(*GREY)
        for name, content in (("a", png_bytes(GREY[0])), ("b", pnm_bytes(GREY[1]))):
            os.mkfifo(self.folder / name)
            threading.Thread(target=self.write, args=(name, content), daemon=True).start()
        np.testing.assert_array_equal(self.match("a", "b", "--disparities", 64), expected)

    def deep_views(self, bits, shift=0):
        """The grey pair over its full range, and the same with noise in further low bits."""
        views = [cv2.normalize(view, None, 0, 255, cv2.NORM_MINMAX) for view in GREY]
        noise = np.random.default_rng(3).integers(0, 1 << (bits - 8), views[0].shape, np.uint16)
        return views, [(view.astype(np.uint16) << (bits - 8) | noise) << shift for view in views]

    def test_deep_data_matches_by_its_top_bits(self):
        for bits, shift in ((8, 0), (10, 0), (10, 6), (12, 0), (12, 4), (14, 0), (16, 0)):
            views, deep = self.deep_views(bits, shift)
            with self.subTest(bits=bits, shift=shift):
                np.testing.assert_array_equal(self.map_of(*deep), self.map_of(*views))

    def test_hot_pixels_saturate(self):
        views, deep = self.deep_views(10)
        for view, deep_view in zip(views, deep, strict=True):
            view[::40, ::50], deep_view[::40, ::50] = 255, 65535
        np.testing.assert_array_equal(self.map_of(*deep), self.map_of(*views))

    def test_views_of_different_depth_or_alignment(self):
        views, low = self.deep_views(12)
        expected = self.map_of(*views)
        np.testing.assert_array_equal(self.map_of(low[0], low[1] << 4), expected)
        np.testing.assert_array_equal(self.map_of(views[0], low[1]), expected)
        np.testing.assert_array_equal(self.map_of(pnm_bytes(low[0], 4095), low[1]), expected)

    def test_both_views_share_one_scale(self):
        _, deep = self.deep_views(12)
        dim = [deep[0] // 2 + 600, deep[1] // 2]  # only the left view needs 12 bits
        expected = self.map_of(*((view >> 4).astype(np.uint8) for view in dim))
        np.testing.assert_array_equal(self.map_of(*dim), expected)


if __name__ == "__main__":
    main()
