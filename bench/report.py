#!/usr/bin/env python3
"""Joins the output of `stereo bench --json`, from any machines, into a table and a bar chart.

The table is Markdown, on stdout. Example: stereo-bench-report *.json --chart boards.svg
"""

import argparse
import json
import math
import re
import sys
import xml.etree.ElementTree as ET
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any


class BadInput(Exception):
    pass


@dataclass(frozen=True)
class Machine:
    name: str
    details: str
    source: str


@dataclass(frozen=True)
class Workload:
    width: int
    height: int
    disparities: int
    method: str
    preset: str
    parameters: str

    @property
    def size(self) -> str:
        return f"{self.width}x{self.height}x{self.disparities}"


@dataclass(frozen=True)
class Result:
    machine: Machine
    workload: Workload
    backend: str
    device: str
    driver: str
    variant: str
    group: int
    ms: float
    spread: float | None  # release 0.1.0 reported neither this nor the speed-up
    speedup: float | None
    verified: bool

    @property
    def frames_per_second(self) -> float:
        return 1000 / self.ms

    @property
    def cells_per_second(self) -> float:
        work = self.workload
        return self.frames_per_second * work.width * work.height * work.disparities


# ---- Reading ----


def printable(text: object) -> str:
    """XML cannot hold control characters, and a line break would end a table's row."""
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in str(text))


def joined(fields: dict[str, Any], *keys: str) -> str:
    return printable(", ".join(str(fields[key]) for key in keys if fields.get(key)))


def positive(fields: dict[str, Any], key: str) -> float:
    value = fields[key]
    if not isinstance(value, int | float) or not 0 < value < math.inf:
        raise ValueError(f"{key} is not a positive number")
    return value


def machine_of(fields: dict[str, Any], source: str) -> Machine:
    name = fields.get("board") or fields.get("cpu") or Path(source).stem
    cpu = ["cpu"] if fields.get("board") else []
    details = joined(fields, *cpu, "architecture", "system", "kernel")
    release = f"stereo {joined(fields, 'version') or '0.1.0'}"
    return Machine(printable(name), f"{details}; {release}" if details else release, source)


def workload_of(fields: dict[str, Any]) -> Workload:
    width, height, count = (int(positive(fields, k)) for k in ("width", "height", "disparities"))
    pair = "a synthetic pair" if fields.get("synthetic") else "a pair of files"
    rig = " through a rig" if fields.get("warped") else ""
    parameters = f"{fields['options']}, on {pair}{rig}" if "options" in fields else "not stated"
    method, preset = printable(fields["method"]), printable(fields["preset"])
    return Workload(width, height, count, method, preset, printable(parameters))


def result_of(fields: dict[str, Any], source: str) -> Result:
    ms = positive(fields, "host_ms")
    spread = None
    if "host_upper_quartile_ms" in fields and positive(fields, "host_runs") > 1:
        lower, upper = (positive(fields, f"host_{end}_quartile_ms") for end in ("lower", "upper"))
        spread = (upper - lower) / ms
    return Result(
        machine_of(fields, source),
        workload_of(fields),
        backend=printable(fields["backend"]),
        device=printable(fields["device"]),
        driver=joined(fields, "device_version", "driver"),
        variant=printable(fields["variant"]),
        group=int(fields["max_work_group"]),
        ms=ms,
        spread=spread,
        speedup=positive(fields, "speedup") if "speedup" in fields else None,
        verified=fields["verified"] is True,
    )


def objects_in(text: str) -> Iterator[Any]:
    """One a line, as bench prints them, or as jq has indented or gathered them."""
    while text := text.lstrip():
        value, end = json.JSONDecoder().raw_decode(text)
        yield from value if isinstance(value, list) else [value]
        text = text[end:]


def read_results(source: str) -> list[Result]:
    try:
        content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
        # After tuning, the winner comes a second time.
        found = [each for each in objects_in(content.decode("utf-8-sig")) if "saved" not in each]
        if not found:
            raise ValueError("it is empty")
        return [result_of(fields, source) for fields in found]
    except OSError as error:
        raise BadInput(f"cannot read {source}: {error.strerror}") from error
    except (KeyError, OverflowError, TypeError, ValueError) as error:
        cause = f"it lacks the field {error}" if isinstance(error, KeyError) else error
        raise BadInput(
            f"cannot use {source} ({cause}); give the output of `stereo bench --json`"
        ) from error


class Comparison:
    """Results grouped by workload, fastest first, with numbers for machines and parameters."""

    def __init__(self, results: list[Result]) -> None:
        self.machines = list(dict.fromkeys(result.machine for result in results))
        self.parameters = list(dict.fromkeys(result.workload.parameters for result in results))
        self.groups: dict[Workload, list[Result]] = {result.workload: [] for result in results}
        for result in sorted(results, key=lambda result: (not result.verified, result.ms)):
            self.groups[result.workload].append(result)

    def name(self, machine: Machine) -> str:
        is_shared = sum(other.name == machine.name for other in self.machines) > 1
        return machine.name + (f" ({self.machines.index(machine) + 1})" if is_shared else "")

    def parameter_number(self, workload: Workload) -> int:
        return self.parameters.index(workload.parameters) + 1

    def results(self) -> Iterator[Result]:
        for group in self.groups.values():
            yield from group


# ---- The table ----

COLUMNS = (
    "| size | method | preset | parameters | machine | device | variant | group "
    "| host ms | spread | frames/s | Gcells/s | speed-up | verified |\n"
    "|---|---|---|--:|---|---|---|--:|--:|--:|--:|--:|--:|---|"
)


def markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|&~$#]|(?<![a-zA-Z0-9])_", r"\\\g<0>", text)


def table_row(comparison: Comparison, result: Result) -> str:
    work = result.workload
    cells = [
        *(work.size, work.method, work.preset, str(comparison.parameter_number(work))),
        *(comparison.name(result.machine), result.device, result.variant, str(result.group or "-")),
        f"{result.ms:.3f}",
        "-" if result.spread is None else f"{result.spread:.1%}",
        f"{result.frames_per_second:.2f}",
        f"{result.cells_per_second / 1e9:.3f}",
        "-" if result.speedup is None else f"{result.speedup:.2f}",
        "yes" if result.verified else "NO",
    ]
    return f"| {' | '.join(map(markdown, cells))} |"


def table_lines(comparison: Comparison) -> Iterator[str]:
    yield COLUMNS
    yield from (table_row(comparison, result) for result in comparison.results())
    yield "\nMachines:\n"
    for machine in comparison.machines:
        yield "- " + markdown(f"{comparison.name(machine)}: {machine.details}")
        own = (each for each in comparison.results() if each.machine == machine and each.driver)
        for line in dict.fromkeys(f"{each.device}: {each.driver}" for each in own):
            yield "  - " + markdown(line)
    yield "\nParameters:\n"
    for number, parameters in enumerate(comparison.parameters, 1):
        yield f"{number}. {markdown(parameters)}"


# ---- The chart ----

MARGIN, ROW, BAR_HEIGHT, LONGEST_BAR, FIGURE_WIDTH = 16, 20, 14, 400, 150
LETTER_WIDTH = 7  # a little over the average of a 12-pixel sans-serif
INK, GPU_COLOUR, CPU_COLOUR = "#222222", "#0072b2", "#e69f00"


def add(parent: ET.Element, tag: str, text: str = "", **attributes: object) -> None:
    named = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
    ET.SubElement(parent, tag, named).text = text


def shortened(text: str, most: int = 40) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def bar_label(comparison: Comparison, result: Result) -> str:
    same = [
        other
        for other in comparison.groups[result.workload]
        if (other.machine, other.device, other.variant)
        == (result.machine, result.device, result.variant)
    ]
    parts = [shortened(result.device), result.variant]
    if len(comparison.machines) > 1:
        parts.insert(0, shortened(comparison.name(result.machine)))
    if len({other.group for other in same}) > 1:
        parts.append(f"groups of {result.group}")
    return ", ".join(parts)


def panel_title(comparison: Comparison, work: Workload) -> str:
    def plain(each: Workload) -> str:
        return f"{each.size}, {each.method}, {each.preset}"

    is_shared = sum(plain(other) == plain(work) for other in comparison.groups) > 1
    return plain(work) + (f", parameters {comparison.parameter_number(work)}" if is_shared else "")


def draw_bar(svg: ET.Element, result: Result, fastest: Result, x: int, y: int) -> None:
    if not result.verified:
        add(svg, "text", "wrong output", x=x, y=y, font_style="italic")
        return
    length = round(LONGEST_BAR * fastest.ms / result.ms, 1)
    colour = GPU_COLOUR if result.backend == "opencl" else CPU_COLOUR
    add(svg, "rect", x=x, y=y - 11, width=length, height=BAR_HEIGHT, fill=colour)
    speedup = "" if result.speedup is None else f" ({result.speedup:.1f}×)"
    add(svg, "text", f"{result.frames_per_second:.1f}{speedup}", x=x + length + 6, y=y)


def chart(comparison: Comparison) -> bytes:
    """A panel for each workload, since their rates differ too much to share a scale."""
    labels = {result: bar_label(comparison, result) for result in comparison.results()}
    left = MARGIN + LETTER_WIDTH * max(map(len, labels.values()))
    svg = ET.Element("svg", xmlns="http://www.w3.org/2000/svg", fill=INK)
    add(svg, "rect", width="100%", height="100%", fill="white")
    heading = "Frames a second, host to host (speed-up over the C reference)"
    add(svg, "text", heading, x=MARGIN, y=28, font_size=15, font_weight="bold")
    for x, colour, name in (MARGIN, GPU_COLOUR, "OpenCL"), (MARGIN + 90, CPU_COLOUR, "CPU"):
        add(svg, "circle", cx=x + 6, cy=46, r=6, fill=colour)
        add(svg, "text", name, x=x + 17, y=50)
    add(svg, "text", "Each panel has its own scale.", x=MARGIN + 160, y=50)
    y = 50
    for work, group in comparison.groups.items():
        y += ROW + 10
        add(svg, "text", panel_title(comparison, work), x=MARGIN, y=y, font_weight="bold")
        for result in group:
            y += ROW
            add(svg, "text", labels[result], x=left, y=y, text_anchor="end")
            draw_bar(svg, result, group[0], left + 8, y)
    width = left + LONGEST_BAR + FIGURE_WIDTH
    y += 10
    for machine in comparison.machines:
        y += ROW
        note = f"{comparison.name(machine)}: {machine.details}"
        add(svg, "text", shortened(note, width // 6), x=MARGIN, y=y, font_size=10)
    height = y + MARGIN
    svg.attrib |= {"width": str(width), "height": str(height), "viewBox": f"0 0 {width} {height}"}
    svg.attrib |= {"font-family": "Helvetica, Arial, sans-serif", "font-size": "12"}
    ET.indent(svg)
    return ET.tostring(svg, "unicode").encode() + b"\n"


def report(sources: Iterable[str], chart_path: Path | None) -> None:
    comparison = Comparison([result for source in sources for result in read_results(source)])
    if chart_path:
        try:
            chart_path.write_bytes(chart(comparison))
        except OSError as error:
            raise BadInput(f"cannot write {chart_path}: {error.strerror}") from error
    sys.stdout.buffer.write("".join(line + "\n" for line in table_lines(comparison)).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", default=["-"], help="JSON files; default: stdin")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="also draw the bar chart")
    options = parser.parse_args()
    if options.chart and options.chart.suffix.lower() != ".svg":
        parser.error("the chart is SVG; end its name in .svg")
    try:
        report(options.files, options.chart)
    except BadInput as error:
        sys.exit(f"{parser.prog}: error: {printable(error)}")


if __name__ == "__main__":
    main()
