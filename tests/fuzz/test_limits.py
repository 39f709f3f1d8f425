"""Input that claims to be huge is refused within a second of CPU time and 256 MB of memory."""

import resource
import struct
import zlib

from command_test import CommandTest, main, png_chunk, png_header


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


def tiff(side):
    tags = {256: side, 257: side, 258: 8, 259: 1, 262: 1, 273: 8, 278: side, 279: 8}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4)


def claims(side):
    """Files that are little more than the header of a square image."""
    rows = png_chunk(b"IDAT", zlib.compress(bytes(100)))
    return {
        "png": png_header(side, side) + rows,
        "interlaced.png": png_header(side, side, 16, 2, True) + rows,
        "pgm": f"P5 {side} {side} 255 data".encode(),
        "text.ppm": f"P3 {side} {side} 65535 1 2 3".encode(),
        "bmp": b"BM" + struct.pack("<I4xIIiiHH24x", 54, 54, 40, side, side, 1, 24),
        "tif": tiff(side),
    }


class Limits(CommandTest):
    def refused(self, arguments, cause, **settings):
        done = self.stereo(*arguments, status=1, preexec_fn=cap, **settings)
        self.assertRegex(done.stderr, cause)

    def test_images_and_maps(self):
        causes = {60000: "too large", 22000: "memory|truncated", 5000: "truncated|damaged|memory"}
        for side, cause in causes.items():
            for ending, content in claims(side).items():
                with self.subTest(side=side, ending=ending):
                    name = self.write(f"huge.{ending}", content)
                    self.refused([name, name, "out.png"], cause)
            name = self.write("huge.pfm", f"Pf\n{side} {side}\n-1\ndata".encode())
            self.refused(["eval", name, name], cause)

    def test_video(self):
        for side, cause in {60000: "too large", 22000: "memory", 5000: "cut short"}.items():
            video = f"YUV4MPEG2 W{2 * side} H{side} C444p16\nFRAME\ndata"
            self.refused(["stream"], cause, input=video)

    def test_endless_input(self):
        self.refused(["/dev/zero", "/dev/zero", "out.png"], "not a PNG")
        with open("/dev/zero", "rb") as zeros:
            self.refused(["stream"], "not YUV4MPEG2", stdin=zeros)


if __name__ == "__main__":
    main()
