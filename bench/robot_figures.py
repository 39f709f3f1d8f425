#!/usr/bin/env python3
"""Prints how far a robot can trust `--preset safe` and `--temporal on`.

usage: robot_figures.py STEREO DATA

DATA holds euroc_video/cam0 and cam1, with raw pairs of a still room in which nothing is nearer than
0.8 m, and their calibration as rigs/euroc/cam0/sensor.yaml and cam1. Boxes and patterns are pasted
into its rectified frames. The first columns, which see only a part of the range, are left out.
Needs numpy and OpenCV's Python module.
"""

import itertools
import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

Array = np.ndarray[Any, Any]
Pair = tuple[Array, Array]

DISPARITIES = 96
NEAREST_METRES = 0.8
BOX = 160  # pixels a side
RIM = 8  # pixels at a box's edge, where a matching window sees both surfaces
NOISE = 2  # grey levels


class Box(NamedTuple):
    texture: Array
    x: int
    disparity: int
    y: int = 160

    def area(self, margin: int = 0) -> tuple[slice, slice]:
        """In the left view."""
        height, width = self.texture.shape
        return np.s_[
            self.y - margin : self.y + height + margin, self.x - margin : self.x + width + margin
        ]


class Room:
    """The video, raw and rectified, and the command that matches it."""

    def __init__(self, stereo: str, data: Path) -> None:
        self.stereo = stereo
        self.rig = [f"--calib={data}/rigs/euroc/cam{i}/sensor.yaml" for i in (0, 1)]
        self.raw: list[Pair] = []
        self.rectified: list[Pair] = []
        for left in sorted(data.glob("euroc_video/cam0/*.png")):
            self._add(left, data / "euroc_video/cam1" / left.name)

    def _add(self, left: Path, right: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            views = Path(folder, "left.png"), Path(folder, "right.png")
            options = [f"--rectified-left={views[0]}", f"--rectified-right={views[1]}", "--json"]
            options += ["--backend=cpu", "--disparities=1", "--diagnose=off", *self.rig]
            command = [self.stereo, *options, str(left), str(right), f"{folder}/map.pfm"]
            report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            self.depth_scale = report["focal_x"] * report["baseline"]
            self.raw.append((read_grey(left), read_grey(right)))
            self.rectified.append((read_grey(views[0]), read_grey(views[1])))

    def match(self, pairs: Sequence[Pair], *options: str) -> Array:
        """The maps of a video, with NaN where invalid."""
        height, width = pairs[0][0].shape
        video = f"YUV4MPEG2 W{2 * width} H{height} Cmono\n".encode()
        video += b"".join(b"FRAME\n" + np.hstack(pair).tobytes() for pair in pairs)
        command = [self.stereo, "stream", "--backend=cpu", f"--disparities={DISPARITIES}", *options]
        output = subprocess.run(command, input=video, capture_output=True, check=True).stdout
        frames = np.frombuffer(output.partition(b"\n")[2], np.uint8).reshape(len(pairs), -1)
        maps = frames[:, len(b"FRAME\n") :].copy().view("<u2").reshape(-1, height, width)
        return np.where(maps, maps / np.float32(256), np.nan)

    def paste(self, frame: int, box: Box | None) -> Pair:
        left, right = (view.copy() for view in self.rectified[frame % len(self.rectified)])
        random = np.random.default_rng(frame)
        if box:
            for view, x in (left, box.x), (right, box.x - box.disparity):
                noise = random.normal(0, NOISE, box.texture.shape)
                view[box._replace(x=x).area()] = np.clip(box.texture + noise, 0, 255)
        return left, right

    def textures(self) -> list[Array]:
        """Random ones from fine to coarse, then the room's own mat and its faint mattress."""
        random = np.random.default_rng(1)
        grains = [
            cv2.GaussianBlur(random.normal(size=(BOX, BOX)), (0, 0), blur) for blur in (0.5, 1.2, 3)
        ]
        view = self.rectified[0][0]
        own = [view[y : y + BOX, x : x + BOX] for x, y in ((500, 300), (250, 100))]
        return [128 + 40 * grain / grain.std() for grain in grains] + own


def read_grey(path: Path) -> Array:
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_GRAYSCALE))


def percent(flags: Array) -> float:
    return 100 * float(flags.mean())


def still_room(room: Room, *options: str) -> tuple[int, float]:
    """The pixels that are too near in all frames, and the percent valid in the emptiest."""
    maps = room.match(room.raw, *room.rig, *options)[:, :, DISPARITIES:]
    too_near = int((maps > room.depth_scale / NEAREST_METRES).sum())
    return too_near, min(percent(np.isfinite(one)) for one in maps)


def patterns() -> Iterator[Array]:
    """Waves, stripes and tiles."""
    y, x = np.mgrid[:240, :400]
    for period in 8, 13, 16, 24, 40:
        across, down = (2 * (axis % period) < period for axis in (x, y))
        yield 128 + 80 * np.sin(2 * np.pi * x / period)
        yield from (
            cv2.GaussianBlur(60 + 130.0 * on, (0, 0), 0.7) for on in (across, across ^ down)
        )


def falsely_near(room: Room, *options: str) -> float:
    """The percent of a pattern's pixels that are over 2 pixels of disparity too near, at worst."""
    boxes = [Box(pattern, x=200, disparity=45) for pattern in patterns()]
    maps = room.match([room.paste(i, box) for i, box in enumerate(boxes)], *options)
    return max(
        percent(one[box.area()] > box.disparity + 2) for one, box in zip(maps, boxes, strict=True)
    )


def reported_farther(room: Room, *options: str) -> float:
    """The percent of the pixels of a box nearer than the range that have a disparity, at worst."""
    boxes = [Box(texture, 350, d) for texture in room.textures() for d in (97, 101, 130)]
    maps = room.match([room.paste(i, box) for i, box in enumerate(boxes)], *options)
    return max(
        percent(np.isfinite(one[box.area(-RIM)])) for one, box in zip(maps, boxes, strict=True)
    )


def flicker(room: Room, *options: str) -> float:
    """The percent of the pixels that change between valid and invalid from frame to frame."""
    valid = np.isfinite(room.match(room.raw, *room.rig, *options)[:, :, DISPARITIES:])
    return percent(valid[1:] != valid[:-1])


def moving_box(room: Room, *options: str) -> tuple[float, float]:
    """A box appears, moves and leaves. Of its pixels, the percent that are right in the same frame,
    and of those that it has left, the percent that still show it; each at its worst."""
    texture = room.textures()[1]
    boxes = [None] * 3 + [Box(texture, x, 60) for x in (200, 200, 240, 280, 450, 450)] + [None] * 3
    maps = room.match([room.paste(i, box) for i, box in enumerate(boxes)], *options)
    right, trails = [], []
    for one, (before, box) in zip(maps[1:], itertools.pairwise(boxes), strict=True):
        shows_box, vacated = np.abs(one - 60) <= 1, np.zeros(one.shape, bool)
        if before:
            vacated[before.area(RIM)] = True
        if box:
            vacated[box.area(RIM)] = False
            right.append(percent(shows_box[box.area(-RIM)]))
        if vacated.any():
            trails.append(percent(shows_box[vacated]))
    return min(right), max(trails)


def temporal_cost(room: Room, *options: str) -> float:
    """The percent more time that a stream takes on one thread, by the best of several turns."""
    seconds: dict[str, list[float]] = {"off": [], "on": []}
    for switch in list(seconds) * 5:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        room.match(room.rectified * 10, "--threads=1", f"--temporal={switch}", *options)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds[switch].append(after.ru_utime - before.ru_utime)
    return 100 * (min(seconds["on"]) / min(seconds["off"]) - 1)


def print_figures(room: Room, method: str, preset: str) -> None:
    options = f"--method={method}", f"--preset={preset}"
    steadied = *options, "--temporal=on"
    too_near, valid = still_room(room, *options)
    right, trail = moving_box(room, *steadied)
    print(f"{method} {preset}")
    print(f"  still room: {too_near} pixels too near; at least {valid:.2f}% valid")
    print(f"  stripes and tiles: at most {falsely_near(room, *options):.2f}% falsely near")
    print(f"  box nearer than the range: at most {reported_farther(room, *options):.2f}% farther")
    print(f"  flicker: {flicker(room, *options):.2f}%; temporal {flicker(room, *steadied):.2f}%")
    print(f"  temporal, moving box: at least {right:.2f}% right; trail at most {trail:.2f}%")
    print(f"  temporal: {temporal_cost(room, *options):.1f}% more time")


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    room = Room(sys.argv[1], Path(sys.argv[2]))
    for method, preset in itertools.product(("sad", "sgm"), ("standard", "safe")):
        print_figures(room, method, preset)


if __name__ == "__main__":
    main()
