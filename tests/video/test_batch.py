"""stereo batch: every output is the single pair's, whatever else the folders hold."""

import os
import re
import resource
import signal
import time
from pathlib import Path

import numpy as np
from command_test import STEREO, CommandTest, main, shifted_pair

BATCH = ("batch", "left", "right", "out", "--backend", "cpu")
RIG = b"cam0=%b\ncam1=%b\ndoffs=0\nbaseline=100\n" % ((b"[100 0 48; 0 100 24; 0 0 1]",) * 2)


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
        rig = self.write("rig.txt", RIG)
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

    def test_the_first_matched_pair_is_diagnosed_after_a_failure(self):
        for stem in 1, 2, 3:
            self.add(stem, shifted_pair(0))
        self.write("left/1.png", b"")
        messages = self.stereo(*BATCH, status=1).stderr
        self.assertEqual(re.findall(r"warning: (\d): .*identical", messages), ["2"])

    def test_names_may_say_left_and_right(self):
        for left, right in ("left{}", "right{}"), ("{}_L", "{}_R"), ("imgLeft_{}", "imgRight_{}"):
            with self.subTest(left):
                for path in self.folder.glob("*/*"):
                    path.unlink()
                for number in 0, 2, 10:
                    views = shifted_pair(number + 1)
                    self.write(f"left/{left.format(number)}.png", views[0])
                    self.write(f"right/{right.format(number)}.png", views[1])
                self.assertEqual(
                    [(it["left"], it["right"], it["output"]) for it in self.reports(*BATCH)],
                    [
                        (
                            f"left/{left}.png".format(n),
                            f"right/{right}.png".format(n),
                            f"out/{left}.png".format(n),
                        )
                        for n in (0, 2, 10)
                    ],
                )

    def test_equal_names_pair_up_whatever_they_say(self):
        for stem in "turn_left", "turn_right":
            self.add(stem, shifted_pair(2))
        self.stereo(*BATCH)
        self.assertCountEqual(self.files_in("out"), ["turn_left.png", "turn_right.png"])

    def test_folders_without_a_pair_get_one_message(self):
        for number in range(3):
            self.write(f"left/day{number}.png", b"")
            self.write(f"right/night{number}.png", b"")
        self.assertRegex(self.stereo(*BATCH, status=1).stderr, "^.*no image in left has a .*\n$")

    def test_an_output_never_replaces_another_file_of_the_batch(self):
        self.add_many(3)
        self.write("rig.txt", RIG)
        (self.folder / "out").mkdir()
        link = self.folder / "out/1.png"
        inputs = self.files_in("left"), self.files_in("right"), self.listing()
        job = *BATCH, "--calib=rig.txt", "--preview=colours"
        for make_link, target, words in (
            (link.symlink_to, "2.png", "another output, out/2.png"),  # not there yet
            (link.symlink_to, "../colours/3.png", "another output, colours/3.png"),
            (link.symlink_to, "../left/1.png", "an input, left/1.png"),
            (link.symlink_to, "../right/2.png", "an input, right/2.png"),
            (link.symlink_to, "../rig.txt", "an input, rig.txt"),
            (link.hardlink_to, self.folder / "left/3.png", "an input, left/3.png"),
        ):
            with self.subTest(words):
                link.unlink(missing_ok=True)
                make_link(target)
                self.assertIn(words, self.stereo(*job, "--shard=1/3", status=1).stderr)
                self.assertIn("2 matched", self.stereo(*job, status=1).stdout)
                self.assertEqual(
                    (self.files_in("left"), self.files_in("right"), self.listing()), inputs
                )

    def test_an_input_may_not_be_a_link_to_an_output(self):
        self.add_many(2)
        (self.folder / "out").mkdir()
        (self.folder / "left/2.png").rename(self.folder / "out/1.png")
        (self.folder / "left/2.png").symlink_to("../out/1.png")
        before = self.files_in("left")
        self.assertIn("out/1.png is also an input", self.stereo(*BATCH, status=1).stderr)
        self.assertEqual(self.files_in("left"), before)

    def test_a_full_disk_stops_it(self):
        self.add_many(6)
        (self.folder / "out").mkdir()
        (self.folder / "out/2.png").symlink_to("/dev/full")
        done = self.stereo(*BATCH, "--threads", 1, status=1)
        self.assertRegex(done.stderr, "^.*No space left.*\n.*5 of 6 pairs are not done.*\n$")

    def test_many_threads_fit_a_limit_on_addresses(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (1000000 * 1024,) * 2)

        self.add_many(200)
        self.add("last", [np.zeros((4000, 6000), np.uint8)] * 2)  # shows that there is room left
        sanitized = re.search(b"__[at]san_init", Path(STEREO).read_bytes())  # reserves terabytes
        quickly = "--preset=raw", "--disparities=1"
        self.stereo(*BATCH, *quickly, "--threads", 16, preexec_fn=None if sanitized else limit)
        self.assertEqual(len(self.files_in("out")), 201)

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
