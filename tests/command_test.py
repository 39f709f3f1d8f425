"""What the tests of the command share: running it, making its inputs and reading its outputs."""

import json
import os
import struct
import subprocess
import sys
import tempfile
import unittest
import zlib
from pathlib import Path

import cv2
import numpy as np

STEREO = os.environ["STEREO"]
SAMPLE = Path(__file__).resolve().parents[1] / "data"
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]


def real_data(folder):
    """A folder of the real test data. Skips the test if it is missing."""
    path = Path(os.environ["STEREO_TEST_DATA"]) / folder
    if not path.is_dir():
        raise unittest.SkipTest(f"{path} is missing")
    return path


def shifted_pair(shift, width=96, height=48, channels=()):
    """Two 8-bit views of random texture at one disparity."""
    margin = abs(shift)
    shape = (height, width + 2 * margin, *channels)
    scene = np.random.default_rng(1).integers(0, 256, shape, np.uint8)
    return scene[:, margin:][:, :width], scene[:, margin + shift :][:, :width]


def png_chunk(kind, body):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_header(width, height, depth=8, colour_type=0, interlaced=False):
    fields = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    return PNG_SIGNATURE + png_chunk(b"IHDR", fields)


def png_bytes(samples, interlaced=False, palette=None, chunks=b""):
    """A PNG of grey, grey and alpha, RGB, RGBA or palette indices."""
    samples = np.atleast_3d(samples)
    height, width, channels = samples.shape
    colour_type = {1: 0, 2: 4, 3: 2, 4: 6}[channels] if palette is None else 3
    if palette is not None:
        chunks += png_chunk(b"PLTE", palette.tobytes())
    passes = [samples[y::dy, x::dx] for x, y, dx, dy in ADAM7] if interlaced else [samples]
    order = samples.dtype.newbyteorder(">")
    rows = b"".join(
        b"\0" + row.astype(order).tobytes() for part in passes for row in part if row.size
    )
    header = png_header(width, height, 8 * samples.itemsize, colour_type, interlaced)
    return header + chunks + png_chunk(b"IDAT", zlib.compress(rows, 1)) + png_chunk(b"IEND", b"")


def pnm_bytes(samples, maxval=255, text=False):
    """A PGM or PPM, binary or as text."""
    kind = (2 if text else 5) + (samples.ndim == 3)
    header = f"P{kind}\n{samples.shape[1]} {samples.shape[0]}\n{maxval}\n".encode()
    if text:
        return header + " ".join(map(str, samples.flat)).encode() + b"\n"
    return header + samples.astype(">u2" if maxval > 255 else "u1").tobytes()


def read_image(path):
    """The file's samples as OpenCV reads them."""
    return cv2.imdecode(np.frombuffer(Path(path).read_bytes(), np.uint8), cv2.IMREAD_UNCHANGED)


class CommandTest(unittest.TestCase):
    """Runs the command in a folder of its own."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        """Saves bytes, or samples as a PNG. Returns the name."""
        (self.folder / name).write_bytes(
            content if isinstance(content, bytes) else png_bytes(content)
        )
        return name

    def write_pair(self, left, right):
        return self.write("left.png", left), self.write("right.png", right)

    def listing(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def stereo(self, *arguments, status=0, program=STEREO, **settings):
        """Runs the command and checks its exit status."""
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **settings}
        command = [program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, timeout=120, errors="surrogateescape", **settings
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def start(self, *arguments, **settings):
        """Leaves the command running, until the test ends at the latest."""
        process = subprocess.Popen([STEREO, *arguments], cwd=self.folder, **settings)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def reports(self, *arguments, **settings):
        """The objects that the command prints with --json."""
        lines = self.stereo("--json", *arguments, **settings).stdout.encode().splitlines()
        return [json.loads(line) for line in lines]

    def match(self, left, right, *options):
        """The map of two files, from the CPU back end, as floats."""
        self.stereo("--backend", "cpu", *options, left, right, "map.pfm")
        return read_image(self.folder / "map.pfm")

    def assert_refused(self, arguments, status, *words, **settings):
        """The command fails with a message that has these words, and changes no file."""
        before = self.listing()
        done = self.stereo(*arguments, status=status, **settings)
        for word in words:
            self.assertIn(word, done.stderr)
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.listing(), before)


def main():
    """Runs the calling file's tests. Exit status 77 tells CTest that some skipped."""
    result = unittest.main(exit=False).result
    sys.exit(1 if not result.wasSuccessful() else 77 if result.skipped else 0)
