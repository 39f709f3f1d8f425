"""What stereo bench measures and reports. How long anything takes is not tested."""

import os

import numpy as np
from command_test import CommandTest, main, shifted_pair

PRESETS = ("raw", "standard", "dense")
SMALL = ["bench", "--size", "200x100", "--disparities", 16, "--method", "sad"]


class Bench(CommandTest):
    def test_covers_every_variant_and_the_cpu(self):
        (device,) = (device for device in self.reports("devices") if device["default"])
        *opencl, cpu = reports = self.reports(*SMALL, "--preset", "standard")
        self.assertCountEqual([report["variant"] for report in opencl], device["variants"].split())
        self.assertEqual(cpu["backend"], "cpu")
        self.assertEqual(cpu["resident_ms"], cpu["host_ms"])
        for report in reports:
            self.assertEqual(
                (report["width"], report["height"], report["disparities"]), (200, 100, 16)
            )
            self.assertIs(report["verified"], True)
            self.assertGreater(min(report["resident_ms"], report["host_ms"]), 0)
            self.assertTrue(60 < report["valid_percent"] < 98)  # the filters have work to do

    def test_narrows_to_one_measurement(self):
        pair = self.write_pair(*(view.astype(np.uint16) << 4 for view in shifted_pair(5)))
        (report,) = self.reports("bench", "--backend=opencl", "--method=sad", "--preset=raw", *pair)
        named = [report[key] for key in ("backend", "method", "preset", "width", "verified")]
        self.assertEqual(named, ["opencl", "sad", "raw", 96, True])

    def test_table_has_a_row_for_each_method_and_preset(self):
        tiny = ["--size", "8x8", "--disparities", 2, "--threads", 1]
        machine, table = self.stereo("bench", *tiny, "--backend", "cpu").stdout.split("\n\n")
        self.assertIn(os.uname().machine, machine)
        self.assertEqual(
            [row.split()[1:6:2] for row in table.splitlines()[2:]],
            [["8x8x2", method, preset] for method in ("sad", "sgm") for preset in PRESETS],
        )

    def test_the_cpu_alone_loads_no_driver(self):
        self.write("marker.icd", b"libmarker.so\n")
        tracing = {**os.environ, "OCL_ICD_VENDORS": str(self.folder), "LD_DEBUG": "files"}
        for options, loads in (["--backend=cpu"], False), ([], True):
            done = self.stereo(*SMALL, "--preset=raw", *options, env=tracing)
            self.assertEqual("libmarker.so" in done.stderr, loads)

    def test_what_stops_every_measurement_is_said_once(self):
        for option in ("--device=gone", "--calib=gone"):
            self.assertEqual(self.stereo("bench", option, status=1).stderr.count("\n"), 1)

    def test_wrong_output_is_not_verified(self):
        faulty = {"program": os.environ["STEREO_FAULTY"], "status": 3}
        (report,) = self.reports(
            *SMALL, "--backend", "opencl", "--variant", "portable", "--preset", "raw", **faulty
        )
        self.assertIs(report["verified"], False)


if __name__ == "__main__":
    main()
