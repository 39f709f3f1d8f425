"""Options, warnings and reports of stereo LEFT RIGHT OUT."""

import functools
import os
import re

import numpy as np
from command_test import SAMPLE, CommandTest, main, read_image, shifted_pair

SAMPLE_PAIR = (SAMPLE / "left.png", SAMPLE / "right.png")


class Matching(CommandTest):
    def cropped_sample(self):
        return self.write_pair(*(read_image(path)[150:250, 200:440] for path in SAMPLE_PAIR))

    def test_sample_without_options(self):
        done = self.stereo(*SAMPLE_PAIR, "out.png")
        for part in ("640x400", "(estimated)", "back end", " ms", "valid", "value / 256"):
            self.assertIn(part, done.stdout)
        self.assertEqual(done.stderr, "")
        found, truth = (
            read_image(path) / 256 for path in (self.folder / "out.png", SAMPLE / "truth.png")
        )
        self.assertGreater((found > 0).mean(), 0.7)
        self.assertLess((abs(found - truth) > 1)[found > 0].mean(), 0.05)

    def test_zero_and_negative_shifts_are_valid(self):
        for shift in (-5, 0):
            pair = self.write_pair(*shifted_pair(shift))
            found = self.match(*pair, "--min-disparity", -8, "--disparities", 16)
            np.testing.assert_allclose(found[:, 10:-10], shift, atol=0.25)

    def test_last_columns_without_a_partner_stay_invalid(self):
        pair = self.write_pair(*shifted_pair(-9))
        for method in ("sad", "sgm"):
            options = ["--method", method, "--min-disparity=-20", "--disparities=16", "--verify"]
            found = self.match(*pair, *options, "--lr-tolerance=1")
            self.assertTrue(np.isinf(found[:, -5:]).all())
            np.testing.assert_allclose(found[:, 5:-15], -9, atol=0.5)

    def test_an_object_nearer_than_the_range_is_mostly_invalid(self):
        left, right = map(np.copy, shifted_pair(5, width=240, height=100))
        left[20:80, 120:200] = right[20:80, 60:140] = shifted_pair(0, width=80, height=60)[0]
        for method in ("sad", "sgm"):
            found = self.match(
                *self.write_pair(left, right), "--method", method, "--disparities=32"
            )
            self.assertLess(np.isfinite(found[28:72, 150:192]).mean(), 0.25)
            np.testing.assert_allclose(found[:12, 16:-8], 5, atol=0.5)

    def test_each_option_reaches_the_matcher(self):
        pair = [*self.cropped_sample(), "--disparities", 64]
        maps = [self.match(*pair)]
        for option in (
            "--preset=raw",
            "--window=5",
            "--prefilter-cap=0",
            "--subpixel=off",
            "--uniqueness=60",
            "--lr-tolerance=off",
            "--speckle-size=0",
            "--speckle-range=0",
        ):
            maps.append(self.match(*pair, option))
        self.assertEqual(len({found.tobytes() for found in maps}), len(maps))

    def test_options_override_the_preset_in_any_order(self):
        pair = [*self.cropped_sample(), "--disparities", 64]
        raw = self.match(*pair, "--preset", "raw")
        off = [
            "--prefilter-cap=0",
            "--subpixel=off",
            "--uniqueness=0",
            "--lr-tolerance=off",
            "--speckle-size=0",
        ]
        np.testing.assert_array_equal(self.match(*pair, *off, "--preset", "standard"), raw)
        np.testing.assert_array_equal(self.match(*pair, "--preset", "standard", *off), raw)

    def test_an_abbreviation_outlasts_newer_options(self):
        pair = self.write_pair(*shifted_pair(5))
        (report,) = self.reports("--backend=cpu", "--min", 2, "--u=9", *pair, "out.png")
        self.assertEqual((report["min_disparity"], report["uniqueness"]), (2, 9))

    def test_range_options(self):
        def searched(*options):
            (report,) = self.reports("--backend", "cpu", *options, *SAMPLE_PAIR, "out.pfm")
            return report["min_disparity"], report["min_disparity"] + report["disparities"] - 1

        first, last = searched()
        self.assertTrue(0 <= first <= 14 and last >= 53)
        self.assertEqual(searched("--disparities", "auto"), (first, last))
        self.assertEqual(searched("--disparities", 20), (0, 19))
        self.assertEqual(searched("--min-disparity", -7), (-7, last))
        self.assertEqual(searched("--min-disparity", 2040), (2040, 2047))

    def test_warns_of_a_crowded_end(self):
        def warnings(pair, *options):
            return self.stereo("--backend", "cpu", *options, *pair, "out.pfm").stderr

        self.assertIn("raise --disparities", warnings(SAMPLE_PAIR, "--disparities", 32))
        self.assertIn("lower --min-disparity", warnings(SAMPLE_PAIR, "--min-disparity", 30))
        self.assertEqual(warnings(SAMPLE_PAIR, "--min-disparity", 8, "--disparities", 56), "")
        distant = self.write_pair(*shifted_pair(0))
        self.assertEqual(warnings(distant, "--disparities", 16, "--diagnose=off"), "")


class Reports(CommandTest):
    def setUp(self):
        super().setUp()
        self.job = [*self.write_pair(*shifted_pair(5)), "out.png", "--disparities", 16]

    def test_verify_and_its_report(self):
        for backend in ("opencl", "cpu", "reference"):
            (report,) = self.reports(
                *self.job, "--backend", backend, "--verify", "--memory-limit", "1.5GiB"
            )
            expected = {
                "backend": backend,
                "verified": True,
                "differing_pixels": 0,
                "width": 96,
                "height": 48,
                "scale": 256,
            }
            self.assertEqual({key: report[key] for key in expected}, expected)
            valid = 100 * (read_image(self.folder / "out.png") > 0).mean()
            self.assertAlmostEqual(report["valid_percent"], valid, places=3)

    def test_verify_names_the_first_difference(self):
        faulty = {"program": os.environ["STEREO_FAULTY"], "status": 3}
        job = [*self.job, "--backend", "opencl", "--verify"]
        self.assertRegex(self.stereo(*job, **faulty).stderr, "2 pixels differ.*x 8, y 2")
        (report,) = self.reports(*job, **faulty)
        self.assertEqual((report["verified"], report["differing_pixels"]), (False, 2))

    def test_names_stay_text_in_json(self):
        for name, shown in (
            ('a "b" \\ %s\n\t\x01.png', None),
            ("gauche é 左 😀.png", None),
            (
                os.fsdecode(b"caf\xe9 \xed\xa0\x80 \xc0\xaf \xf4\x90\x80\x80.png"),
                "caf\ufffd \ufffd\ufffd\ufffd \ufffd\ufffd \ufffd\ufffd\ufffd\ufffd.png",
            ),
            ("--dashes.png", None),
        ):
            (report,) = self.reports("--backend", "cpu", "--", "left.png", "right.png", name)
            self.assertEqual(report["output"], shown or name)
            self.assertIn(name, self.listing())

    def test_names_cannot_command_the_terminal(self):
        name = "a\x1b[2J\r\n\x7f\x9b é" + os.fsdecode(b"\x9b.png")
        shown = r"a\x1b[2J\x0d\x0a\x7f\xc2\x9b é\x9b.png"
        pair = ("--backend=cpu", "left.png", "right.png")
        self.assertIn(shown, self.stereo(name, "right.png", "out.png", status=1).stderr)
        self.assertIn(f"output    {shown} (", self.stereo(*pair, name).stdout)
        self.assertEqual(self.stereo("eval", name, name).stdout.count(shown), 2)
        (self.folder / "pairs").mkdir()
        self.write(f"pairs/{name}", b"")
        done = self.stereo("batch", "--side-by-side", "pairs", "out", status=1)
        self.assertIn(f"error: {shown[:-4]}: ", done.stderr)

    def test_a_closed_stream_lends_its_descriptor_to_no_file(self):
        job = ("--backend=cpu", "left.png", "left.png", "out.png", "--disparities=300")
        self.stereo(*job)
        expected = self.listing()
        for stream, status in (0, 0), (1, 1), (2, 0):
            (self.folder / "out.png").unlink()
            self.stereo(*job, preexec_fn=functools.partial(os.close, stream), status=status)
            self.assertEqual(self.listing(), expected)

    def test_named_back_end_never_falls_back(self):
        (self.folder / "no drivers").mkdir()
        bare = os.environ | {"OCL_ICD_VENDORS": str(self.folder / "no drivers")}
        self.assert_refused([*self.job, "--backend", "opencl"], 1, "OpenCL", env=bare)
        self.assert_refused(["devices"], 1, "OpenCL", env=bare)
        self.assert_refused([*self.job, "--backend", "opencl", "--device", "no such"], 1, "no such")
        self.assertEqual(self.reports(*self.job, env=bare)[0]["backend"], "cpu")

    def test_devices(self):
        devices = self.reports("devices")
        self.assertEqual([device["index"] for device in devices], list(range(len(devices))))
        self.assertEqual(sum(device["default"] for device in devices), 1)
        self.assertIn(devices[0]["name"], self.stereo("devices").stdout)
        (report,) = self.reports(*self.job, "--backend", "opencl", "--device", 0)
        self.assertEqual(report["device"], devices[0]["name"])

    def test_help_and_version(self):
        self.assertRegex(self.stereo("--version").stdout, r"^stereo \d+\.\d+\.\d+\n$")
        self.assertRegex(self.stereo("-h").stdout, "(?s)stereo bench.*Checks:.*--verify.*Examples")
        self.assertRegex(self.stereo("bench", "--help").stdout, "Timing:\n  --size WxH")
        self.assertNotIn("Cameras:", self.stereo("eval", "--help").stdout)

    def parameters(self, *options):
        """What a run reports of the parameters that --help lists, by their options."""
        section = self.stereo("--help").stdout.split("\nMatching:\n")[1].split("\nInput:\n")[0]
        (report,) = self.reports(*self.job, "--backend=cpu", *options)
        names = re.findall(r"(?m)^  --(\S+)", section)
        return {f"--{name}": report.get(name.replace("-", "_")) for name in names}

    def test_json_has_every_parameter_in_force(self):
        common = {"--subpixel": False, "--uniqueness": 7, "--speckle-size": 11, "--fill": True}
        common |= {"--min-disparity": -2, "--disparities": 16, "--preset": "raw"}
        common |= {"--downscale": 2, "--crop": "80x40+2+4"}
        sad = {"--method": "sad", "--window": 5, "--prefilter-cap": 12}
        sgm = {"--method": "sgm", "--p1": 3, "--p2": 40}
        words = {"True": "on", "False": "off"}
        absent = []
        for own in sad, sgm:
            given = common | own
            found = self.parameters(*(f"{k}={words.get(str(v), v)}" for k, v in given.items()))
            self.assertEqual(repr({name: found[name] for name in given}), repr(given))
            absent.append([name for name, value in found.items() if value is None])
        self.assertEqual(
            absent, [["--p1", "--p2", "--adaptive-p1", "--refine"], ["--prefilter-cap"]]
        )

    def test_an_option_of_the_other_method_gets_a_warning(self):
        for method, option in ("sgm", "--window"), ("sad", "--p2"):
            done = self.stereo(*self.job, "--backend=cpu", "--method", method, option, 21)
            self.assertRegex(done.stderr, f"^.*warning: {option} has no effect .* {method};.*\n$")
        self.assertEqual(self.parameters("--method=sgm", "--window=21")["--window"], 9)

    def test_p1_gives_way_to_p2_unless_it_is_set(self):
        found = self.parameters("--method=sgm", "--p2=10")
        self.assertEqual((found["--p1"], found["--p2"]), (10, 10))
        self.assert_refused([*self.job, "--method=sgm", "--p2=10", "--p1=11"], 2, "p1 is 11")

    def test_manual_has_the_presets_values(self):
        manual = (SAMPLE.parent / "docs/command.md").read_text()
        presets = ("raw", "standard", "safe", "dense", "best")
        rows = re.findall(
            r"(?m)^\| `(--\S+) .*` \| .+ \|" + r" (.+) \|" * len(presets) + "$", manual
        )
        outside_presets = ["--method", "--preset", "--disparities", "--min-disparity"]
        outside_presets += ["--downscale", "--crop", "--framing", "--unknown-depth"]
        outside_presets += ["--match-scale"]
        outside_presets += ["--min-depth", "--max-depth", "--rectify"]
        self.assertCountEqual([row[0] for row in rows] + outside_presets, self.parameters())
        for column, preset in enumerate(presets, 1):
            for place, method in ((0, "sad"), (-1, "sgm")):
                job = ("--method", method, "--preset", preset)
                stated = (f"{row[0]}={row[column].split(', ')[place]}" for row in rows)
                self.assertEqual(self.parameters(*job, *stated), self.parameters(*job))

    def test_manual_has_every_option(self):
        pages = (SAMPLE.parent / f"docs/{page}.md" for page in ("command", "cameras", "video"))
        manual = "".join(page.read_text() for page in pages)
        commands = ("", "batch", "stream", "eval", "bench")
        words = "".join(self.stereo(name, "--help").stdout for name in commands).split()
        for option in (word for word in words if word.startswith("--")):
            self.assertIn(f"`{option}", manual)


if __name__ == "__main__":
    main()
