"""The drivers start beside the reading of the images, and only where they may be used."""

import os
import subprocess

from command_test import CommandTest, main, png_bytes, shifted_pair


class StartUp(CommandTest):
    def setUp(self):
        super().setUp()
        self.pair = self.write_pair(*shifted_pair(5))
        # The ICD loader waits at this file until somebody writes to it.
        self.icd = self.folder / "slow.icd"
        os.mkfifo(self.icd)
        self.env = {**os.environ, "OCL_ICD_VENDORS": str(self.icd)}

    def test_drivers_start_before_the_images_have_come(self):
        os.mkfifo(self.folder / "late.png")
        job = "late.png", self.pair[1], "out.png"
        process = self.start(*job, env=self.env, stdout=subprocess.DEVNULL)
        subprocess.run(["tee", self.icd], input=b"", timeout=60, check=True)
        self.icd.unlink()
        self.write("late.png", png_bytes(shifted_pair(5)[0]))
        self.assertEqual(process.wait(60), 0)

    def test_bad_input_does_not_wait_for_them(self):
        cut = self.write("cut.png", png_bytes(shifted_pair(5, 900, 900)[0])[:-100])
        self.assert_refused([cut, cut, "out.png"], 1, "truncated", env=self.env)

    def test_the_report_has_its_time(self):
        (report,) = self.reports("--backend=cpu", *self.pair, "out.png", env=self.env)
        times = [report[name] for name in ("startup_ms", "match_ms", "total_ms")]
        self.assertEqual(times, sorted(times))
        self.assertGreater(times[0], 0)


if __name__ == "__main__":
    main()
