"""What a release's command offers: its options, its JSON fields and the files that it writes."""

import json
import re
import subprocess

import cv2
import numpy as np
from tools import run

COMMANDS = ["", "batch", "stream", "eval", "bench", "devices"]
# The raw preset's bytes never change.
RAW = "--backend cpu --preset raw --disparities 16"
CALIBRATION = "cam0={0}\ncam1={0}\ndoffs=0\nbaseline=100\n".format("[100 0 48; 0 100 24; 0 0 1]")


def options_of(stereo):
    """The options of each command, by its help."""
    helps = {command: run(stereo, *command.split(), "--help") for command in COMMANDS}
    return {command: re.findall(r"(?m)^  --(\S+)", text) for command, text in helps.items()}


def abbreviations(names):
    """Every start of a name that selects it, with that name."""
    for name in names:
        for start in (name[:length] for length in range(1, len(name) + 1)):
            if start == name or sum(other.startswith(start) for other in names) == 1:
                yield start, name


def write_inputs(folder):
    scene = np.random.default_rng(1).integers(0, 256, (48, 101), np.uint8)
    left, right = scene[:, :-5], scene[:, 5:]
    images = {"left": left, "right": right, "left/1": left, "right/1": right}
    images |= {"pair": np.hstack([left, right]), "mask": np.where(left > 20, left, 0)}
    for name, image in images.items():
        path = folder / f"{name}.png"
        path.parent.mkdir(parents=True, exist_ok=True)
        cv2.imwrite(str(path), image)
    (folder / "calib.txt").write_text(CALIBRATION)


def json_type(value):
    return "number" if type(value) in (int, float) else type(value).__name__


def fields_of(stereo, line, folder):
    """Runs a command line in the folder. Gives the type of each JSON field, or None for null."""
    command = [stereo, "--json", *line.split()]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True)
    report = json.loads(done.stdout.splitlines()[0])
    return {name: None if value is None else json_type(value) for name, value in report.items()}


def content_of(path):
    """What another program reads from an output, so that no codec's version matters."""
    if path.suffix == ".ply":
        return np.frombuffer(path.read_bytes().partition(b"end_header\n")[2], np.uint8)
    return np.load(path) if path.suffix == ".npy" else cv2.imread(str(path), cv2.IMREAD_UNCHANGED)


def record(stereo, lines, release):
    """Writes commands.json, and files/ with the inputs and what the lines made of them."""
    write_inputs(release / "files")
    inputs = sorted(path.name for path in (release / "files").iterdir())
    lines = [line.replace("RAW", RAW) for line in lines]
    runs = {line: fields_of(stereo, line, release / "files") for line in lines}
    recorded = {"options": options_of(stereo), "inputs": inputs, "runs": runs}
    (release / "commands.json").write_text(json.dumps(recorded, indent=1))
