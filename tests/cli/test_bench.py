"""What stereo bench measures and reports. How long anything takes is not tested."""

import os
import re

import numpy as np
from command_test import CommandTest, main, shifted_pair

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
        tiny = ["--size", "8x8", "--disparities", 2, "--threads", 1, "--runs", 2, "--p2", 50]
        machine, table, notes = self.stereo("bench", *tiny, "--backend=cpu").stdout.split("\n\n")
        for fact in (os.uname().machine, os.uname().release, self.stereo("--version").stdout[:-1]):
            self.assertIn(fact, machine)
        rows = [tuple(row.split()[3:6:2]) for row in table.splitlines()[2:]]
        presets = re.search(r"--preset (\S+)", self.stereo("bench", "--help").stdout)[1].split("|")
        self.assertCountEqual([preset for method, preset in rows if method == "sgm"], presets)
        self.assertIn(("sad", "dense"), rows)
        self.assertEqual(len(notes.splitlines()), len(rows))
        self.assertRegex(notes, "- sgm, raw: `.*--p2 50 .*--lr-tolerance off")

    def test_temporal_is_timed_and_so_gets_no_warning(self):
        options = "--backend=cpu", "--preset=standard", "--temporal=on"
        self.assertEqual(self.stereo(*SMALL, *options, "--runs=1").stderr, "")
        alone = self.stereo(*options, *self.write_pair(*shifted_pair(5)), "out.png")
        self.assertIn("--temporal has no effect", alone.stderr)

    def test_figures_agree_with_each_other(self):
        (report,) = self.reports(*SMALL, "--preset=raw", "--backend=cpu", "--runs=7")
        self.assertEqual(report["host_runs"], 7)
        names = ("fastest_", "lower_quartile_", "", "upper_quartile_", "slowest_")
        times = [report[f"host_{name}ms"] for name in names]
        self.assertEqual(times, sorted(times))
        per_frame = {
            "frames_per_second": 1000,
            "cells_per_second": 1000 * 200 * 100 * 16,
            "speedup": report["reference_ms"],
        }
        for key, amount in per_frame.items():
            self.assertAlmostEqual(report[key] * report["host_ms"] / amount, 1, places=4)
        self.assertEqual(report["kernel"], os.uname().release)

    def test_the_reported_options_repeat_the_run(self):
        one = [*SMALL, "--backend=cpu", "--runs=1"]
        odd = ["--preset=dense", "--min-disparity=-3", "--crop=90x60+4+2", "--lr-tolerance=off"]
        (first,) = self.reports(*one, *odd)
        (again,) = self.reports(*one, "--preset=raw", *first["options"].split())
        for key in ("options", "width", "min_disparity", "fill", "valid_percent"):
            self.assertEqual(again[key], first[key])

    def test_every_device(self):
        two = {"env": {**os.environ, "POCL_DEVICES": "pthread pthread"}}
        one = [*SMALL, "--preset=raw", "--runs=1", "--variant=vector"]
        devices = self.reports("devices", **two)
        reports = self.reports(*one, "--device=all", **two)
        self.assertEqual(
            [(report["device_index"], report["driver"]) for report in reports],
            [(device["index"], device["driver"]) for device in devices],
        )
        self.assert_refused([*one, "--device=all", "--variant=none"], 2, "no kernel variant")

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
