"""The command as a board's owner meets it, on an emulated Mali-G610."""

import os
import subprocess

import numpy as np
from command_test import STEREO, CommandTest, main, shifted_pair

PARAMETERS = ["--preset", "raw", "--disparities", "48"]


class Board(CommandTest):
    def setUp(self):
        super().setUp()
        self.job = [*PARAMETERS, "--verify", *self.write_pair(*shifted_pair(5)), "map.pfm"]
        self.env = {**os.environ, "HOME": str(self.folder / "home")}
        del self.env["XDG_CACHE_HOME"]
        self.env.setdefault("POCL_CACHE_DIR", os.environ["XDG_CACHE_HOME"] + "/pocl")

    def test_concurrent_runs_share_the_cache(self):
        command = [STEREO, *self.job]
        runs = [
            subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=subprocess.DEVNULL)
            for _ in range(3)
        ]
        self.assertEqual([run.wait() for run in runs], [0, 0, 0])
        files = {path: path.stat().st_ino for path in self.folder.glob("home/.cache/stereo/*")}
        self.assertTrue(files)
        for path in files:
            self.assertRegex(path.name, "^program-[0-9a-f]{16}$")
        self.stereo(*self.job, env=self.env)
        self.assertEqual({path: path.stat().st_ino for path in files}, files)

    def test_auto_takes_what_tuning_found(self):
        tune = ["bench", "--tune", "--size", "96x48", "--variant", "vector", *PARAMETERS]
        *entries, winner = self.reports(*tune, env=self.env)
        self.assertGreater(len({entry["max_work_group"] for entry in entries}), 1)
        self.assertIs(winner["saved"], True)
        self.assertEqual(winner["host_ms"], min(entry["host_ms"] for entry in entries))
        (job,) = self.reports(*self.job, env=self.env)
        for key in ("backend", "variant", "max_work_group"):
            self.assertEqual(job[key], winner[key])

    def test_stream_and_batch_tune_once(self):
        left, right = shifted_pair(5)
        video = b"YUV4MPEG2 W192 H48 F25:1 Cmono\nFRAME\n" + np.hstack([left, right]).tobytes()
        self.write("in.y4m", video)
        for side, view in ("l", left), ("r", right):
            (self.folder / side).mkdir()
            self.write(f"{side}/a.png", view)

        def tunes(*command):
            with open(self.folder / "in.y4m") as frames:
                done = self.stereo(*command, *PARAMETERS, "--verify", stdin=frames, env=self.env)
            return "auto now takes" in done.stderr

        self.assertFalse(tunes("left.png", "right.png", "map.pfm"))
        self.assertTrue(tunes("stream"))
        self.assertFalse(tunes("batch", "l", "r", "maps"))
        (saved,) = self.folder.glob("home/.cache/stereo/tuning-*")
        saved.unlink()
        self.assertTrue(tunes("batch", "l", "r", "maps"))

    def test_a_home_that_cannot_be_written(self):
        self.write("home", b"")
        self.assertEqual(self.stereo(*self.job, env=self.env).stderr, "")
        tune = ["bench", "--tune", "--size", "96x48", "--backend", "cpu"]
        self.assertIn("not saved", self.stereo(*tune, status=1, env=self.env).stderr)

    def test_no_platform_has_remedies(self):
        (self.folder / "empty").mkdir()
        env = {**self.env, "OCL_ICD_VENDORS": str(self.folder / "empty")}
        words = ["CL_PLATFORM_NOT_FOUND_KHR", "mali.icd", "/dev/mali0", "RUSTICL_ENABLE"]
        self.assert_refused(["devices"], 1, *words, env=env)


if __name__ == "__main__":
    main()
