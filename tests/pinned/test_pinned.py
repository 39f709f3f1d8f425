"""Every method and preset gives the bytes in checksums.json.

The other tests compare back ends with the reference; this one notices the reference moving.
After a deliberate gain in accuracy, `test_pinned.py --write` pins the new bytes. It keeps those of
`raw` with a given range, which never change.
"""

import hashlib
import itertools
import json
import sys
from pathlib import Path

from command_test import SAMPLE, CommandTest, main, read_image, real_data

CHECKSUMS = Path(__file__).with_name("checksums.json")
SETTINGS = list(itertools.product(("sad", "sgm"), ("raw", "standard", "safe", "dense")))
# The reference takes too long over this; tests/stages compares the back ends on smaller pairs.
LEARNED = [("sgm", "best")]
SAMPLE_PAIR = (SAMPLE / "left.png", SAMPLE / "right.png")


def sample_cases():
    yield "sample", (*SAMPLE_PAIR, "--disparities", 64)
    yield "sample estimated", SAMPLE_PAIR
    yield "sample negative", (*SAMPLE_PAIR, "--min-disparity", -11, "--disparities", 53)


def real_cases():
    for scene in ("middlebury2014/Motorcycle", "eth3d/terrains_2s"):
        yield scene, (*sorted(real_data(scene).glob("im?.png")), "--disparities", 70)
    tsukuba = sorted(real_data("middlebury_classic/tsukuba").glob("*.ppm"))
    yield "tsukuba", (*tsukuba, "--disparities", 16)
    kitti = sorted(real_data("kitti2015").glob("image_?/000010_10.png"))
    yield "kitti", (*kitti, "--disparities", 128)
    euroc = real_data("rigs/euroc")
    rig = ("--calib", euroc / "euroc_camchain.yaml")
    yield "euroc raw", (*sorted(euroc.glob("cam?/*.png")), *rig, "--disparities", 96)


class Pinned(CommandTest):
    def checksum(self, *arguments):
        """Of the decoded map and confidence, so that no codec's version matters."""
        self.stereo(*arguments, "map.pfm", "--confidence", "confidence.png")
        planes = (read_image(self.folder / name) for name in ("map.pfm", "confidence.png"))
        return hashlib.sha256(b"".join(plane.tobytes() for plane in planes)).hexdigest()[:24]

    def checksums(self, cases, backend, settings=SETTINGS):
        return {
            f"{name}: {method} {preset}": self.checksum(
                "--backend", backend, "--method", method, "--preset", preset, *arguments
            )
            for name, arguments in cases
            for method, preset in settings
        }

    def assert_pinned(self, cases, backend, settings=SETTINGS):
        pinned, found = json.loads(CHECKSUMS.read_text()), self.checksums(cases, backend, settings)
        self.assertEqual(found, {name: pinned[name] for name in found})

    def test_sample_on_the_cpu(self):
        self.assert_pinned(sample_cases(), "cpu", SETTINGS + LEARNED)

    def test_sample_on_the_reference(self):
        self.assert_pinned([next(sample_cases())], "reference")

    def test_sample_on_opencl(self):
        self.assert_pinned([next(sample_cases())], "opencl")

    def test_real_pairs(self):
        self.assert_pinned(real_cases(), "cpu", SETTINGS + LEARNED)


def write():
    runner = Pinned()
    runner.setUp()
    found = runner.checksums([*sample_cases(), *real_cases()], "reference")
    found |= runner.checksums([*sample_cases(), *real_cases()], "cpu", LEARNED)
    runner.doCleanups()
    for name, checksum in json.loads(CHECKSUMS.read_text()).items():
        if name.endswith(" raw") and "estimated" not in name:
            found[name] = checksum
    CHECKSUMS.write_text(json.dumps(found, indent=1) + "\n")


if __name__ == "__main__":
    if sys.argv[1:] == ["--write"]:
        write()
    else:
        main()
