"""The progress bar, which only a terminal gets."""

import contextlib
import os
import pty
import signal
import time

from command_test import CommandTest, main, png_bytes, shifted_pair


class Progress(CommandTest):
    def start_on_terminal(self, *arguments):
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        self.terminal, line = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        process = self.start(*arguments, stderr=line, stdout=line)
        os.close(line)
        return process

    def shown(self, until=None):
        text = ""
        with contextlib.suppress(OSError):  # how a terminal ends
            while not (until and until in text):
                text += os.read(self.terminal, 4096).decode()
        return text

    def test_a_long_pair_shows_a_bar_and_ctrl_c_leaves_no_file(self):
        files = self.write_pair(*shifted_pair(5, 2000, 1500))
        options = "--backend", "reference", "--disparities", "2000"
        process = self.start_on_terminal(*files, "out.png", *options)
        self.assertRegex(
            self.shown("left"), r"^\r\x1b\[K\[[= ]{30}\] +\d+%  matching, \d+:\d\d left"
        )
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(), -signal.SIGINT)
        self.assertCountEqual(self.listing(), files)

    def test_a_batch_counts_pairs_and_clears_the_line_for_the_summary(self):
        left, right = shifted_pair(3)
        for side in "left", "right":
            (self.folder / side).mkdir()
            self.write(f"{side}/1.png", left if side == "left" else right)
        self.write("left/2.png", left)
        os.mkfifo(self.folder / "right/2.png")
        self.start_on_terminal("batch", "left", "right", "out", "--backend", "cpu")
        with open(self.folder / "right/2.png", "wb") as slow_view:
            time.sleep(0.4)
            slow_view.write(png_bytes(right))
        self.assertRegex(self.shown(), r"\[=+\] 100%  2 of 2 pairs, 0:00 left\r\x1b\[Kpairs ")


if __name__ == "__main__":
    main()
