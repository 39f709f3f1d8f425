"""stereo batch: every output is the single pair's, whatever else the folders hold."""

import os
import signal
import time
from pathlib import Path

import numpy as np
from command_test import STEREO, CommandTest, main, shifted_pair

BATCH = ("batch", "left", "right", "out", "--backend", "cpu")


class Batch(CommandTest):
    def setUp(self):
        super().setUp()
        for side in "left", "right":
            (self.folder / side).mkdir()

    def add(self, stem, pair):
        for side, view in zip(("left", "right"), pair, strict=True):
            self.write(f"{side}/{stem}.png", view)

    def add_many(self, count):
        for number in range(1, count + 1):
            self.add(number, shifted_pair(number % 20 + 1))

    def files_in(self, name):
        return {path.name: path.read_bytes() for path in (self.folder / name).iterdir()}

    def alone(self, stem, ending, *options):
        pair = f"left/{stem}.png", f"right/{stem}.png"
        self.stereo("--backend", "cpu", *options, *pair, f"alone.{ending}")
        return (self.folder / f"alone.{ending}").read_bytes()

    def test_sizes_depths_and_ranges_may_differ(self):
        left, right = shifted_pair(7)
        pairs = [shifted_pair(3), shifted_pair(40, 200), shifted_pair(-9), shifted_pair(3, 96, 31)]
        pairs.append((left.astype(np.uint16) * 16, right.astype(np.uint16) * 16))
        for stem, pair in enumerate(pairs * 2):
            self.add(stem, pair)
        expected = [self.alone(stem, "png") for stem in range(5)] * 2
        for options in (), ("--backend", "opencl"), ("--memory-limit", "64M"):
            reports = self.reports(*BATCH, "--threads", "3", *options)
            self.assertGreater(len({(it["min_disparity"], it["disparities"]) for it in reports}), 1)
            self.assertEqual(list(dict(sorted(self.files_in("out").items())).values()), expected)

    def test_more_sizes_than_matchers_and_more_pairs_than_places(self):
        for number in range(600):
            self.add(number, shifted_pair(2, 16 + number % 40, 4))
        reports = self.reports(*BATCH, "--disparities", "4", "--threads", "3", "--verify")
        self.assertEqual(
            [(it["output"], it["width"], it["verified"]) for it in reports],
            [(f"out/{number}.png", 16 + number % 40, True) for number in range(600)],
        )

    def test_further_outputs_and_formats(self):
        camera = b"[100 0 48; 0 100 24; 0 0 1]"
        rig = self.write("rig.txt", b"cam0=%b\ncam1=%b\ndoffs=0\nbaseline=100\n" % (camera, camera))
        options = "--method", "sgm", "--preset", "dense", "--calib", rig
        endings = {"preview": "png", "confidence": "png", "depth": "pfm", "cloud": "ply"}
        endings |= {"rectified-left": "png", "rectified-right": "png"}
        for stem, shift in ("a.b", 5), ("c", 9):
            self.add(stem, shifted_pair(shift, channels=[3]))
        folders = [f"--{name}=deep/{name}/" for name in endings]
        self.stereo(*BATCH, *options, *folders, "--format", "pfm")
        for stem in "a.b", "c":
            files = [f"--{name}={name}.{ending}" for name, ending in endings.items()]
            expected = self.alone(stem, "pfm", *options, *files)
            self.assertEqual(self.files_in("out")[f"{stem}.pfm"], expected)
            for name, ending in endings.items():
                expected = self.listing()[f"{name}.{ending}"]
                self.assertEqual(self.files_in(f"deep/{name}")[f"{stem}.{ending}"], expected)

    def test_side_by_side(self):
        self.add(1, shifted_pair(5))
        (self.folder / "pairs").mkdir()
        self.write("pairs/1.png", np.hstack(shifted_pair(5)))
        self.stereo("batch", "--side-by-side", "pairs", "out", "--backend", "cpu")
        self.assertEqual(self.files_in("out"), {"1.png": self.alone(1, "png")})

    def test_names_are_in_natural_order_and_stay_text(self):
        stems = ["-x", "007", "010", 'a "%s" $(b)', "f2", "f10", "f10b", "é"]
        for stem in stems:
            self.add(stem, shifted_pair(2))
        (self.folder / "right/f2.png").rename(self.folder / "right/f2.PNG")
        for clutter in "._f2.png", "Thumbs.db", "times.txt":
            self.write(f"left/{clutter}", b"clutter")
        outputs = [report["output"] for report in self.reports(*BATCH)]
        self.assertEqual(outputs, [f"out/{stem}.png" for stem in stems])

    def test_bad_files_are_reported_and_the_rest_go_on(self):
        self.add_many(7)
        self.write("left/1.png", b"\x89PNG")
        (self.folder / "left/3.png").unlink()
        self.write("right/4.png", shifted_pair(1, 50)[1])
        self.write("left/5.jpg", b"")
        (self.folder / "left/folder.png").mkdir()
        done = self.stereo(*BATCH, status=1)
        for words in "left/1.png: the file is truncated", "right/3.png has no partner in left":
            self.assertIn(words, done.stderr)
        for words in (
            "4: the sizes differ",
            "left/5.jpg and left/5.png",
            "4 of 7 pairs are not done",
        ):
            self.assertIn(words, done.stderr)
        self.assertIn("3 matched, 0 skipped as done, 4 failed", done.stdout)
        self.assertEqual(
            self.files_in("out"), {f"{n}.png": self.alone(n, "png") for n in (2, 6, 7)}
        )

    def test_what_all_pairs_share_is_not_said_for_each(self):
        self.add_many(8)
        done = self.stereo(*BATCH, "--disparities", "300")
        self.assertEqual(done.stderr.count("does not fit KITTI"), 3)
        done = self.stereo(*BATCH, "--backend", "opencl", "--device", "nonesuch", status=1)
        self.assertEqual(done.stderr.count("nonesuch"), 1)

    def test_verify_finds_a_difference(self):
        self.add_many(2)
        done = self.stereo(*BATCH, "--verify", status=3, program=os.environ["STEREO_FAULTY"])
        self.assertIn("2: 2 pixels differ", done.stderr)

    def test_shards_through_gnu_parallel(self):
        self.add_many(7)
        expected = {f"{number}.png": self.alone(number, "png") for number in range(1, 8)}
        command = "--will-cite", "--quote", STEREO, *BATCH, "--json", "--shard", "{}/3", ":::"
        home = {**os.environ, "PARALLEL_HOME": str(self.folder)}
        done = self.stereo(*command, 1, 2, 3, program="parallel", env=home)
        self.assertEqual(len(done.stdout.splitlines()), 7)
        self.assertEqual(self.files_in("out"), expected)
        for shard, stems in ("1/3", "147"), ("3/3", "36"), ("0/3", "36"), ("9/9", ""):
            reports = self.reports(*BATCH, "--shard", shard)
            self.assertEqual([Path(report["output"]).stem for report in reports], list(stems))

    def test_an_interrupted_batch_leaves_whole_files_and_resumes(self):
        self.add_many(3)
        for name in "out", "colours":
            (self.folder / name).mkdir()
        # Pair 2 stalls on its preview, with its map written under a temporary name.
        os.mkfifo(self.folder / "colours/2.png")
        options = "--preview", "colours", "--threads", "1"
        process = self.start(*BATCH, *options)
        while not ((self.folder / "colours/1.png").exists() and list(self.folder.glob("out/.*"))):
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(self.files_in("out"), {"1.png": self.alone(1, "png")})

        (self.folder / "colours/2.png").unlink()
        self.assertIn("2 matched, 1 skipped", self.stereo(*BATCH, *options, "--resume").stdout)
        self.write("colours/3.png", b"")
        self.assertIn("1 matched, 2 skipped", self.stereo(*BATCH, *options, "--resume").stdout)
        self.assertIn("3 matched, 0 skipped", self.stereo(*BATCH, *options).stdout)

    def test_a_closed_report_stops_it_cleanly(self):
        self.add_many(5)
        reader, writer = os.pipe()
        os.close(reader)
        done = self.stereo(*BATCH, "--json", stdout=writer, status=1)
        os.close(writer)
        self.assertRegex(done.stderr, "^.*report.*Broken pipe\n.*4 of 5 pairs are not done.*\n$")
        self.assertEqual(list(self.files_in("out")), ["1.png"])

    def test_the_first_pair_is_diagnosed(self):
        for stem in 1, 2:
            self.add(stem, shifted_pair(0))
        for options, count in ((), 1), (("--diagnose", "on"), 2), (("--diagnose", "off"), 0):
            self.assertEqual(self.stereo(*BATCH, *options).stderr.count("identical"), count)

    def test_folders_that_cannot_work_are_refused(self):
        self.assert_refused(BATCH, 1, "left has no PNG")
        self.add_many(1)
        self.assert_refused(["batch", "left", "absent", "out"], 1, "cannot list absent")
        self.assert_refused(["batch", "left", "right"], 2, "expected 3 folders")
        self.assert_refused(["batch", "left", "right", "right/."], 2, "holds the images")
        self.assert_refused(["batch", "left", "right", "left/1.png"], 1, "Not a directory")
        self.assert_refused(["batch", "left", "right", ""], 2, "name is empty")
        self.assert_refused([*BATCH, "--preview", "out/"], 2, "same names")
        for shard in "4/3", "1/0", "1", "-1/3", "1/3x":
            self.assert_refused([*BATCH, "--shard", shard], 2, "--shard takes I/N")


if __name__ == "__main__":
    main()
