"""Each row of figures in the README repeats rows of performance.md that have the same label.

So a row cannot join the time of one configuration to the accuracy of another.
"""

import re
import unittest
from pathlib import Path

from command_test import main

ROOT = Path(__file__).resolve().parents[2]
FIGURE = re.compile(r"(?<![\w.])\d+\.\d+")


def rows_of(page):
    for line in (ROOT / page).read_text().splitlines():
        if line.startswith("| "):
            label, _, cells = line[1:].partition("|")
            yield label.strip(), FIGURE.findall(cells)


class Readme(unittest.TestCase):
    def test_figures_come_from_rows_of_the_same_label(self):
        measured = list(rows_of("docs/performance.md"))
        quoted = [(label, figure) for label, row in rows_of("README.md") for figure in row]
        self.assertGreater(len(quoted), 10)
        for label, figure in quoted:
            half_step = 0.5001 * 10 ** -len(figure.partition(".")[2])
            sources = [float(value) for name, row in measured if name == label for value in row]
            with self.subTest(label=label, figure=figure):
                self.assertTrue(any(abs(value - float(figure)) <= half_step for value in sources))


if __name__ == "__main__":
    main()
