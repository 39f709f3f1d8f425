"""The CPU back end spends no time on loading OpenCL drivers."""

import os

from command_test import CommandTest, main, shifted_pair


class Drivers(CommandTest):
    def test_only_opencl_loads_them(self):
        pair = self.write_pair(*shifted_pair(5))
        self.write("marker.icd", b"libmarker.so\n")
        tracing = {**os.environ, "OCL_ICD_VENDORS": str(self.folder), "LD_DEBUG": "files"}
        for backend, status in (("cpu", 0), ("opencl", 1)):
            done = self.stereo("--backend", backend, *pair, "out.png", env=tracing, status=status)
            self.assertEqual("libmarker.so" in done.stderr, backend == "opencl")


if __name__ == "__main__":
    main()
