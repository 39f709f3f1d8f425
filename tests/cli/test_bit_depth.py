"""What the command guesses about deep samples, how it says so, and --input-bits."""

import numpy as np
from command_test import CommandTest, main, shifted_pair

VIEWS = shifted_pair(9, width=160, height=64)
RANGE = ("--disparities", 16)
KEYS = ("input_bits", "input_bits_guessed", "input_low", "input_high")


class BitDepth(CommandTest):
    def write_deep(self, gain, offset=0):
        return self.write_pair(*((view * gain + offset).astype(np.uint16) for view in VIEWS))

    def reported(self, pair, *options):
        """The summary's first line, and the JSON members that say the same."""
        job = ("--backend=cpu", *RANGE, *options, *pair, "out.png")
        (report,) = self.reports(*job)
        return self.stereo(*job).stdout.splitlines()[0], [report[key] for key in KEYS]

    def test_8_bits_are_no_guess(self):
        self.assertEqual(
            self.reported(self.write_pair(*VIEWS)), ("size      160x64, 8-bit", [8, False, 0, 255])
        )

    def test_a_guess_is_reported(self):
        line, members = self.reported(self.write_deep(16.0))
        self.assertRegex(line, r"12-bit \(guessed; --input-bits")
        self.assertEqual(members, [12, True, 0, 4095])

    def test_input_bits_override_the_guess(self):
        expected = self.match(*self.write_pair(*(view >> 4 for view in VIEWS)), *RANGE)
        pair = self.write_deep(4.0)
        self.assertFalse(np.array_equal(self.match(*pair, *RANGE), expected))
        np.testing.assert_array_equal(self.match(*pair, *RANGE, "--input-bits", 14), expected)
        self.assertEqual(
            self.reported(pair, "--input-bits", 14),
            ("size      160x64, 14-bit", [14, False, 0, 16383]),
        )
        for bits in 7, 17:
            self.assert_refused([*pair, "out.png", "--input-bits", bits], 2, "from 8 to 16")

    def test_a_thermal_pair_is_stretched(self):
        pair = self.write_deep(0.78, 22000)
        self.assertGreater(np.mean(abs(self.match(*pair, *RANGE)[:, 16:] - 9) <= 0.25), 0.99)
        line, (_, _, low, high) = self.reported(pair)
        self.assertIn(f"values {low} to {high} stretched", line)
        self.assertTrue(21900 < low <= 22000 and 22198 <= high < 22300)

    def test_a_batch_counts_its_guesses(self):
        (self.folder / "pairs").mkdir()
        self.write("pairs/1.png", np.hstack(VIEWS).astype(np.uint16) * 16)
        self.write("pairs/2.png", np.hstack(VIEWS))
        done = self.stereo("batch", "--backend=cpu", "--side-by-side", "pairs", "maps")
        self.assertIn("guessed for 1 of the pairs", done.stdout)


if __name__ == "__main__":
    main()
