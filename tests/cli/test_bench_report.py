"""bench/report.py, which joins the JSON of several machines into a table and a chart."""

import json
import re
import sys
import xml.etree.ElementTree as ET

from command_test import SAMPLE, CommandTest, main

SCRIPT = SAMPLE.parent / "bench/report.py"
SVG = "{http://www.w3.org/2000/svg}"
# As release 0.1.0 printed it.
OLD = {
    **{"backend": "opencl", "device": "Mali-G52", "variant": "vector", "max_work_group": 64},
    **{"method": "sad", "preset": "raw", "width": 1000, "height": 500, "disparities": 64},
    **{"host_ms": 40, "verified": True},
}
NEW = {
    **OLD,
    **{"options": "--window 9", "synthetic": True, "board": "Rock 5B", "driver": "25.0.7"},
    **{"host_ms": 10, "host_runs": 9, "host_lower_quartile_ms": 9, "host_upper_quartile_ms": 11},
    **{"speedup": 31.5, "version": "0.2.0"},
}


def lines(*objects):
    return "".join(json.dumps(each) + "\n" for each in objects).encode()


class Report(CommandTest):
    def report(self, *files, **settings):
        """The cells of the table, the text below it, and the chart."""
        done = self.stereo(SCRIPT, *files, "--chart", "c.svg", program=sys.executable, **settings)
        table, notes = done.stdout.split("\n\n", 1)
        head, _, *rows = (re.split(r" ?(?<!\\)\| ?", row)[1:-1] for row in table.splitlines())
        cells = [dict(zip(head, row, strict=True)) for row in rows]
        return cells, notes, ET.parse(self.folder / "c.svg").getroot()

    def test_it_reads_what_bench_prints(self):
        tiny = ["--size=8x8", "--disparities=2", "--preset=raw", "--method=sad", "--runs=3"]
        printed = self.stereo("bench", "--json", "--backend=cpu", *tiny).stdout
        (row,), notes, _ = self.report(input=printed)
        self.assertEqual(row["speed-up"], f"{json.loads(printed)['speedup']:.2f}")
        self.assertIn("--window 9", notes)

    def test_machines_are_joined_fastest_first(self):
        slow = {**NEW, "board": "Pi", "host_ms": 20}
        wrong = {**slow, "host_ms": 1, "verified": False}
        files = [
            self.write("a.json", lines(wrong, slow, {**slow, "saved": True})),
            self.write("b.json", b"\xef\xbb\xbf" + json.dumps([NEW], indent=2).encode()),
        ]
        rows, notes, chart = self.report(*files)
        self.assertEqual([row["machine"] for row in rows], ["Rock 5B", "Pi", "Pi"])
        figures = [rows[0][key] for key in ("spread", "frames/s", "Gcells/s", "speed-up")]
        self.assertEqual(figures, ["20.0%", "100.00", "3.200", "31.50"])
        self.assertEqual(rows[2]["verified"], "NO")
        self.assertIn("Mali-G52: 25.0.7", notes)
        _, fast_bar, slow_bar = chart.iter(SVG + "rect")
        self.assertEqual(float(fast_bar.get("width")), 2 * float(slow_bar.get("width")))

    def test_other_parameters_are_kept_apart(self):
        content = lines(NEW, {**NEW, "options": "--window 5"}, OLD)
        rows, _, chart = self.report(self.write("odroid.json", content))
        self.assertEqual([row["parameters"] for row in rows], ["1", "2", "3"])
        self.assertEqual((rows[2]["machine"], rows[2]["speed-up"]), ("odroid", "-"))
        self.assertIn("1000x500x64, sad, raw, parameters 2", list(chart.itertext()))

    def test_names_stay_text(self):
        named = {**NEW, "device": "<b>&|*x*\n\x01 _y_"}
        (row,), _, chart = self.report(self.write("a.json", lines(named)))
        self.assertEqual(row["device"], "\\<b\\>\\&\\|\\*x\\*\ufffd\ufffd \\_y_")
        self.assertIn("<b>&|*x*\ufffd\ufffd _y_, vector", list(chart.itertext()))

    def test_bad_input_is_named(self):
        cases = {
            b"": "empty",
            b"| size |": "stereo bench --json",
            b"7": "stereo bench --json",
            lines({"index": 0}): "host_ms",
            lines({**NEW, "host_ms": 0}): "host_ms",
        }
        for content, words in cases.items():
            arguments = [SCRIPT, self.write("a.json", content), "--chart", "c.svg"]
            self.assert_refused(arguments, 1, "a.json", words, program=sys.executable)
        self.assert_refused([SCRIPT, "--chart", "a.json"], 2, ".svg", program=sys.executable)


if __name__ == "__main__":
    main()
