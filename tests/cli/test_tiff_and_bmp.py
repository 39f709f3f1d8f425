"""TIFF and BMP files, as cameras and editors save them."""

import itertools
import os
import struct
import threading
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
from command_test import CommandTest, main, read_image, shifted_pair

GREY = shifted_pair(3, width=50, height=37)[0]
COLOUR = shifted_pair(3, width=50, height=37, channels=(3,))[0]
DEEP = np.random.default_rng(5).integers(0, 65536, COLOUR.shape, np.uint16)
WIDTH, HEIGHT, BITS, PHOTOMETRIC, ORIENTATION, PALETTE, TILE_WIDTH = (
    256,
    257,
    258,
    262,
    274,
    320,
    322,
)

SUBFILE_TYPE, COMPRESSION, SUB_PAGES = 254, 259, 330


def packed(block, bits, order):
    if bits == 8 * block.itemsize:
        return block.astype(block.dtype.newbyteorder(order)).tobytes()
    digits = block.reshape(len(block), -1, 1) >> np.arange(bits)[::-1] & 1
    return np.packbits(digits.reshape(len(block), -1), axis=1).tobytes()


def tiff_bytes(
    samples, order="<", tiled=False, planar=False, bits=None, tags=(), rest=b"", encode=None
):
    """A TIFF in strips of 16 rows or tiles of 32x16. The pages of the file `rest` follow."""
    samples = np.atleast_3d(samples)
    height, width, channels = samples.shape
    bits = bits or 8 * samples.itemsize
    if tiled:
        samples = np.pad(samples, [(0, -height % 16), (0, -width % 32), (0, 0)])
    across = 32 if tiled else width
    blocks = [
        (encode or (lambda block: packed(block, bits, order)))(plane[y : y + 16, x : x + across])
        for plane in (np.dsplit(samples, channels) if planar else [samples])
        for y in range(0, height, 16)
        for x in range(0, width, across)
    ]
    sizes = [len(block) for block in blocks]
    offsets = np.cumsum([len(rest) or 8, *sizes[:-1]])
    fields = {WIDTH: width, HEIGHT: height, BITS: bits, PHOTOMETRIC: 1 + (channels >= 3)}
    fields |= {277: channels, 284: 1 + planar, 339: "uif".index(samples.dtype.kind) + 1}
    tiles = {TILE_WIDTH: 32, 323: 16, 324: offsets, 325: sizes}
    fields |= (tiles if tiled else {278: 16, 273: offsets, 279: sizes}) | dict(tags)
    body, directory = rest[8:] + b"".join(blocks), struct.pack(order + "H", len(fields))
    for tag, values in sorted(fields.items()):
        values = np.array(values, order + "u4", ndmin=1)
        field = values[0] if values.size == 1 else 8 + len(body)
        directory += struct.pack(order + "HHII", tag, 4, values.size, field)
        body += values.tobytes()
    header = (b"II" if order == "<" else b"MM") + struct.pack(order + "HI", 42, 8 + len(body))
    return header + body + directory + (rest[4:8] if rest and SUB_PAGES not in fields else bytes(4))


def by_opencv(ending, samples, *flags):
    return cv2.imencode(ending, samples[..., ::-1] if samples.ndim == 3 else samples, flags)[
        1
    ].tobytes()


def bmp_bytes(pixels, bits, header=40, palette=None, masks=(), gap=0):
    """A BMP of palette indices, or of whole pixels as integers."""
    height, width = pixels.shape
    if bits <= 8:
        rows = [packed(row[None], bits, "<") for row in pixels[::-1]]
    else:
        rows = [b"".join(int(p).to_bytes(bits // 8, "little") for p in row) for row in pixels[::-1]]
    if header == 12:
        info = struct.pack("<IHHHH", header, width, height, 1, bits)
    else:
        info = struct.pack("<IiiHHI20x", header, width, height, 1, bits, 3 * bool(masks))
        info = (info[:header] + struct.pack(f"<{len(masks)}I", *masks)).ljust(header, b"\0")
    if palette is not None:
        info += np.pad(palette[:, ::-1], [(0, 0), (0, int(header != 12))]).tobytes()
    info += bytes(gap)
    body = b"".join(row + bytes(-len(row) % 4) for row in rows)
    return b"BM" + struct.pack("<I4xI", 14 + len(info + body), 14 + len(info)) + info + body


class Reading(CommandTest):
    def fingerprint(self, content, shape):
        """With a window of one pixel against noise, a wrong sample changes the map."""
        noise = np.random.default_rng(4).integers(0, 256, shape[:2], np.uint8)
        options = ["--preset=raw", "--window=1", "--min-disparity=-40", "--disparities=80"]
        return self.match(self.write("file", content), self.write("noise", noise), *options)

    def assert_reads_as(self, content, samples):
        np.testing.assert_array_equal(
            self.fingerprint(content, samples.shape), self.fingerprint(samples, samples.shape)
        )

    def test_tiff_layouts(self):
        pictures = GREY, COLOUR, DEEP[..., 0], DEEP[..., :2], np.dstack([DEEP, DEEP[..., 0]])
        for samples, (tiled, planar) in itertools.product(pictures, np.ndindex(2, 2)):
            with self.subTest(samples.shape, type=samples.dtype, tiled=tiled, planar=planar):
                order = "<>"[tiled ^ planar]
                self.assert_reads_as(tiff_bytes(samples, order, tiled, planar), samples)

    def test_tiff_compression(self):
        lzw, deflate, packbits = 5, 8, 32773
        for samples, scheme in itertools.product((GREY, DEEP), (lzw, deflate, packbits)):
            with self.subTest(samples.shape, scheme=scheme):
                file = by_opencv(".tif", samples, cv2.IMWRITE_TIFF_COMPRESSION, scheme)
                self.assert_reads_as(file, samples)

    def test_packed_tiff(self):
        for bits in (10, 12, 14):
            samples = DEEP[:, :49, 0] >> (16 - bits)
            self.assert_reads_as(tiff_bytes(samples, bits=bits), samples)
        self.assert_reads_as(tiff_bytes(GREY >> 4, bits=4), (GREY >> 4) * 17)

    def test_tiff_colour_models(self):
        self.assert_reads_as(tiff_bytes(~GREY, tags={PHOTOMETRIC: 0}), GREY)
        inks = np.dstack([~COLOUR, np.zeros_like(GREY)])
        self.assert_reads_as(tiff_bytes(inks, tags={PHOTOMETRIC: 5}), COLOUR)
        palette = COLOUR.reshape(-1, 3)[:256]
        tags = {PHOTOMETRIC: 3, PALETTE: palette.T.flatten().astype(int) * 257}
        self.assert_reads_as(tiff_bytes(GREY, tags=tags), palette[GREY])
        turned = tiff_bytes(GREY, tags=tags | {ORIENTATION: 3})
        self.assert_reads_as(turned, palette[GREY][::-1, ::-1])

    def test_tiff_orientation(self):
        self.assert_reads_as(tiff_bytes(GREY, tags={ORIENTATION: 4}), GREY[::-1])
        self.assert_reads_as(tiff_bytes(GREY, tags={ORIENTATION: 6}), np.rot90(GREY, -1))

    def test_bmp(self):
        for samples in (GREY, COLOUR):
            file = by_opencv(".bmp", samples)
            self.assert_reads_as(file, samples)
            top_down = file[:22] + struct.pack("<i", -len(samples)) + file[26:]
            self.assert_reads_as(top_down, samples[::-1])

    def test_bmp_palettes(self):
        for header, bits in itertools.product((12, 16, 40, 64, 124), (1, 2, 4, 8)):
            palette, indices = COLOUR.reshape(-1, 3)[: 1 << bits], GREY >> (8 - bits)
            with self.subTest(header=header, bits=bits):
                self.assert_reads_as(bmp_bytes(indices, bits, header, palette), palette[indices])
        short = self.write("short.bmp", bmp_bytes(GREY, 8, palette=COLOUR[0]))
        self.assert_refused([short, short, "out.png"], 1, "palette lacks")

    def test_bmp_masks_and_gaps(self):
        red, green, blue = np.moveaxis(COLOUR.astype(np.int64), 2, 0)
        rgb565 = red >> 3 << 11 | green >> 2 << 5 | blue >> 3
        widened = np.uint8(COLOUR & [0xF8, 0xFC, 0xF8] | COLOUR >> [5, 6, 5])
        rgbx, masks = red << 24 | green << 16 | blue << 8, (0xFF << 24, 0xFF << 16, 0xFF << 8)
        for header, gap in itertools.product((40, 52, 56, 108), (0, 10)):
            with self.subTest(header=header, gap=gap):
                file = bmp_bytes(rgb565, 16, header, masks=(0xF800, 0x7E0, 0x1F), gap=gap)
                self.assert_reads_as(file, widened)
                self.assert_reads_as(bmp_bytes(rgbx, 32, header, masks=masks, gap=gap), COLOUR)
                self.assert_reads_as(bmp_bytes(rgbx >> 8, 24, header, gap=gap), COLOUR)
        rgb555 = bmp_bytes(red >> 3 << 10 | green >> 3 << 5 | blue >> 3, 16)
        self.assert_reads_as(rgb555, COLOUR & 0xF8 | COLOUR >> 5)
        deep = self.write("deep.bmp", bmp_bytes(red, 32, masks=(0x3FF << 20, 0x3FF << 10, 0x3FF)))
        self.assert_refused([deep, deep, "out.png"], 1, "10 bits")

    def test_a_thumbnail_is_not_the_picture(self):
        full, marked = tiff_bytes(GREY), {SUBFILE_TYPE: 1}
        sub_page = {SUB_PAGES: struct.unpack_from("<I", full, 4)[0]}
        for first, tags in (
            (GREY[::4, ::4], {}),
            (GREY[4:], marked),
            (GREY[::4], marked | sub_page),
        ):
            with self.subTest(tags):
                self.assert_reads_as(tiff_bytes(first, tags=tags, rest=full), GREY)
        for later in (full, tiff_bytes(GREY[::4]), full[:4] + b"\xff" * 4):
            self.assert_reads_as(tiff_bytes(~GREY[4:], rest=later), ~GREY[4:])

    def test_a_cut_jpeg_strip_is_refused(self):
        def strips(kept):
            def encode(block):
                whole = by_opencv(".jpg", block[..., 0])
                return whole[: int(len(whole) * kept)]

            return tiff_bytes(GREY[:32], tags={COMPRESSION: 7}, encode=encode)

        decoded = cv2.imdecode(np.frombuffer(by_opencv(".jpg", GREY[:32]), np.uint8), 0)
        self.assert_reads_as(strips(1), decoded)
        cut = self.write("cut.tif", strips(0.7))
        self.assert_refused([cut, cut, "out.png"], 1, "cut.tif", "Premature end")

    def test_pipes(self):
        pair = shifted_pair(3)
        for name, view in zip(("a.tif", "b.bmp"), pair, strict=True):
            os.mkfifo(self.folder / name)
            content = by_opencv(name, view)
            threading.Thread(target=self.write, args=(name, content), daemon=True).start()
        np.testing.assert_array_equal(
            self.match("a.tif", "b.bmp"), self.match(*self.write_pair(*pair))
        )

    def test_bad_files(self):
        tiff, bmp = tiff_bytes(GREY), by_opencv(".bmp", GREY)
        lzw = by_opencv(".tif", GREY, cv2.IMWRITE_TIFF_COMPRESSION, 5)
        for content, cause in (
            *((file[:length], "truncated") for file in (tiff, bmp) for length in (6, 30, 1500, -9)),
            (lzw[:100] + bytes([255] * 50) + lzw[150:], "damaged"),
            (tiff_bytes(GREY, tags={HEIGHT: 99}), "missing"),
            (tiff_bytes(GREY, tags={WIDTH: 70000}), "too large"),
            (tiff_bytes(GREY, tiled=True, tags={TILE_WIDTH: 1 << 20}), "too large"),
            (tiff_bytes(GREY.astype(np.int64)), "64 bits"),
            (tiff_bytes(GREY.astype(np.float16)), "16 bits"),
            (b"Pf\n1 1\n-1\n\0\0\0\0", "floating-point"),
            (bmp[:18] + struct.pack("<ii", 70000, 9) + bmp[26:], "too large"),
            (bmp[:30] + b"\1" + bmp[31:], "compressed"),
        ):
            with self.subTest(cause, start=content[:2], length=len(content)):
                bad = self.write("bad.dat", content)
                self.assert_refused([bad, bad, "out.png"], 1, bad, cause)


class Writing(CommandTest):
    def test_opencv_reads_the_floats(self):
        near, far = shifted_pair(7), shifted_pair(-3)
        pair = self.write_pair(*(np.vstack(parts) for parts in zip(near, far, strict=True)))
        job = [*pair, "--min-disparity=-8", "--disparities=24"]
        expected = self.match(*job)
        self.assertEqual((round(expected[9, 50]), round(expected[-9, 50])), (7, -3))
        self.assertTrue(np.isposinf(expected).any())
        for name in ("out.tif", "out.TIFF"):
            self.stereo("--backend=cpu", *job, name)
            np.testing.assert_array_equal(read_image(self.folder / name), expected)
        os.mkfifo(self.folder / "pipe.tif")
        with ThreadPoolExecutor() as pool:
            received = pool.submit(read_image, self.folder / "pipe.tif")
            self.stereo("--backend=cpu", *job, "pipe.tif")
        np.testing.assert_array_equal(received.result(), expected)


if __name__ == "__main__":
    main()
