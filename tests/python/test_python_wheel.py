"""The wheel works in a fresh environment, with none of the system's codecs and no OpenCL."""

import os
import subprocess
import sys

import numpy as np
from command_test import SAMPLE, CommandTest, main

LEFT, RIGHT = SAMPLE / "left.png", SAMPLE / "right.png"
SCRIPT = """
import sys, numpy, stereo
left, right = map(stereo.read_image, sys.argv[1:])
numpy.save("map.npy", stereo.match(left, right, backend="cpu"))
print(open("/proc/self/maps").read())
"""


class Wheel(CommandTest):
    def run_(self, program, *arguments):
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
        done = subprocess.run(
            [program, *arguments], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def test_package_and_command_give_the_built_commands_map(self):
        self.run_(SAMPLE.parent / "scripts/build_wheel.sh", "dist")
        (wheel,) = (self.folder / "dist").iterdir()
        self.assertIn("-cp310-abi3-manylinux", wheel.name)
        self.run_(sys.executable, "-m", "venv", "fresh")
        self.run_("fresh/bin/pip", "install", wheel)

        expected = self.match(LEFT, RIGHT)
        mapped_files = self.run_("fresh/bin/python", "-c", SCRIPT, LEFT, RIGHT)
        found = np.load(self.folder / "map.npy")
        np.testing.assert_array_equal(np.where(np.isnan(found), np.inf, found), expected)
        self.assertIn("libstereo.libs/libpng", mapped_files)
        self.assertNotRegex(mapped_files, r"(?<!\.libs)/lib(png|jpeg|tiff|yaml|stb|OpenCL)")

        self.run_("fresh/bin/stereo", "--backend", "cpu", LEFT, RIGHT, "own.pfm")
        files = self.listing()
        self.assertEqual(files["own.pfm"], files["map.pfm"])


if __name__ == "__main__":
    main()
