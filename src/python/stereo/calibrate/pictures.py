"""Turns the command's paths into pairs of grey views."""

import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from . import CalibrationError

Array = NDArray[Any]
Pair = tuple[str, Array, Array]  # a name for messages, and the two views

PICTURE_SUFFIXES = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".pgm", ".ppm", ".webp"}
COVERAGE_SUFFIX = ".coverage.png"
MOST_VIDEO_FRAMES = 200  # a longer video is sampled evenly
SIDE_IN_NAME = re.compile(r"left|right|(?<![a-z])[lr](?![a-z])", re.IGNORECASE)


def is_picture(path: Path) -> bool:
    return path.suffix.lower() in PICTURE_SUFFIXES


def natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), path.name)


def list_pictures(path: Path) -> list[Path]:
    """A folder's pictures, or the file itself, but not what an earlier run drew."""
    if not path.is_dir():
        return [] if path.name.endswith(COVERAGE_SUFFIX) else [path]
    found = [file for file in path.iterdir() if is_picture(file) and file.name[0] != "."]
    found = [file for file in found if not file.name.endswith(COVERAGE_SUFFIX)]
    if not found:
        raise CalibrationError(f"{path} holds no pictures; give the folder that they are in")
    return sorted(found, key=natural_order)


def read_picture(path: Path) -> Array:
    content = np.fromfile(path, np.uint8)
    picture = cv2.imdecode(content, cv2.IMREAD_ANYDEPTH) if content.size else None
    if picture is None:
        raise CalibrationError(f"{path} is damaged or is not a picture; leave it out")
    if picture.dtype == np.uint8:
        return picture
    return np.asarray(picture * (255 / max(float(picture.max()), 1e-9))).clip(0).astype(np.uint8)


def read_video(path: Path, step: int) -> Iterator[tuple[str, Array]]:
    video = cv2.VideoCapture(str(path.resolve()))
    for index in itertools.count():
        if not video.grab():
            return
        if index % step == 0:
            frame = cv2.cvtColor(video.retrieve()[1], cv2.COLOR_BGR2GRAY)
            yield f"{path} frame {index}", frame


def sampling_step(path: Path) -> int:
    video = cv2.VideoCapture(str(path.resolve()))
    if not video.isOpened():
        raise CalibrationError(f"{path} is neither a picture nor a video; leave it out")
    return 1 + max(0, int(video.get(cv2.CAP_PROP_FRAME_COUNT))) // MOST_VIDEO_FRAMES


def side_by_side_pairs(paths: list[Path]) -> Iterator[Pair]:
    for file in itertools.chain.from_iterable(map(list_pictures, paths)):
        if is_picture(file):
            frames = iter([(str(file), read_picture(file))])
        else:
            frames = read_video(file, sampling_step(file))
        for name, frame in frames:
            # Of an odd width the middle column is left out, as the stereo command does.
            width = frame.shape[1]
            yield name, frame[:, : width // 2].copy(), frame[:, (width + 1) // 2 :].copy()


def split_sides(files: list[Path]) -> tuple[list[Path], list[Path]]:
    """By the words in the files' names, or else by their two folders."""
    words = [SIDE_IN_NAME.findall(file.stem) for file in files]
    folders = list(dict.fromkeys(file.parent for file in files))
    if all(words):
        on_left = [found[-1][0] in "lL" for found in words]
    else:
        on_left = [len(folders) == 2 and file.parent == folders[0] for file in files]
    if len(set(on_left)) < 2:
        raise CalibrationError(
            "cannot tell the left pictures from the right; give two folders, two videos, or "
            "pictures with left and right in their names. If each holds both views, add "
            "--side-by-side"
        )
    lefts = list(itertools.compress(files, on_left))
    return lefts, [file for file in files if file not in lefts]


def pair_files(
    lefts: list[Path], rights: list[Path], warn: Callable[[str], None]
) -> list[tuple[Path, Path]]:
    """By name, so that a missing file does not shift the rest. Unrelated names go by order."""
    left_of, right_of = (
        {SIDE_IN_NAME.sub("", file.stem): file for file in files} for files in (lefts, rights)
    )
    pairs = [(file, right_of[name]) for name, file in left_of.items() if name in right_of]
    if pairs and len(left_of) == len(lefts) and len(right_of) == len(rights):
        for name in sorted(left_of.keys() ^ right_of.keys()):
            warn(f"{(left_of | right_of)[name]} has no partner, and is left out")
        return pairs
    if len(lefts) != len(rights):
        raise CalibrationError(
            f"cannot pair {len(lefts)} left pictures with {len(rights)} right ones; "
            "give the two pictures of a shot the same name"
        )
    return list(zip(lefts, rights, strict=True))


def separate_pairs(paths: list[Path], warn: Callable[[str], None]) -> Iterator[Pair]:
    if len(paths) == 2 and not any(path.is_dir() or is_picture(path) for path in paths):
        step = max(map(sampling_step, paths))
        videos = (read_video(path, step) for path in paths)
        for (name, left), (_, right) in zip(*videos, strict=False):
            yield name, left, right
        return
    listed = [list_pictures(path) for path in paths]
    if len(paths) == 2 and all(path.is_dir() for path in paths):
        lefts, rights = listed
    else:
        lefts, rights = split_sides(list(itertools.chain.from_iterable(listed)))
    for left_file, right_file in pair_files(lefts, rights, warn):
        yield str(left_file), read_picture(left_file), read_picture(right_file)
