"""Calibrate a stereo camera from pictures of a chessboard or a ChArUco board."""

import argparse
import re
import sys
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from . import CalibrationError, pictures, review
from .boards import CharucoBoard, Chessboard
from .fit import COEFFICIENTS, Fit, Shot, camera_matrix
from .selection import best_fit

METRES = {"": 1, "m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254}
LARGEST_SQUARE = 0.5  # metres; a larger bare number is most likely in another unit
DISTORTION_MODELS = {"pinhole": "plumb_bob", "fisheye": "equidistant"}


def length(text: str) -> float:
    parts = re.fullmatch(r"(\d*\.?\d+) *(m|cm|mm|in|)", text.strip().lower())
    if not parts or float(parts[1]) == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a length such as 25mm or 0.025")
    if not parts[2] and float(parts[1]) > LARGEST_SQUARE:
        raise argparse.ArgumentTypeError(f"{text} would be metres; add the unit, as in {text}mm")
    return float(parts[1]) * METRES[parts[2]]


def board_size(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"(\d\d?) *[x×] *(\d\d?)", text.strip().lower())
    if not parts or min(int(parts[1]), int(parts[2])) < 3:
        raise argparse.ArgumentTypeError(f"'{text}' is not a size such as 9x6, from 3x3 to 99x99")
    return int(parts[1]), int(parts[2])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="stereo-calibrate", description=__doc__)
    add = parser.add_argument
    add(
        "paths",
        nargs="+",
        type=Path,
        metavar="PICTURES",
        help="two folders or two videos, left first; or pictures named left... and right...",
    )
    add("--side-by-side", action="store_true", help="each picture or video holds both views")
    add(
        "--board",
        required=True,
        type=board_size,
        metavar="WxH",
        help="a chessboard's inner corners, or a ChArUco board's squares",
    )
    add("--square", required=True, type=length, metavar="LENGTH", help="a square's side, as 25mm")
    add("--charuco", metavar="DICTIONARY", help="the markers of a ChArUco board, as 4x4_50")
    add("--marker", type=length, metavar="LENGTH", help="a marker's side")
    add("--lens", choices=["auto", *COEFFICIENTS], default="auto", help="default: the better fit")
    add("-o", "--output", required=True, type=Path, metavar="FILE.yml", help="the calibration")
    add("--coverage", type=Path, metavar="FILE.png", help="default: FILE.coverage.png")
    given = parser.parse_intermixed_args()
    if bool(given.charuco) != bool(given.marker):
        parser.error("a ChArUco board needs both --charuco and --marker")
    if given.marker and given.marker >= given.square:
        parser.error("--marker must be smaller than --square")
    if given.output.suffix.lower() not in (".yml", ".yaml", ".json"):
        parser.error("--output must end in .yml, .yaml or .json")
    given.coverage = given.coverage or given.output.with_suffix(pictures.COVERAGE_SUFFIX)
    if given.coverage.suffix.lower() != ".png":
        parser.error("--coverage must end in .png")
    return given


def warn(message: str) -> None:
    print(f"stereo-calibrate: warning: {message}", file=sys.stderr)


def find_shots(
    pairs: Iterable[pictures.Pair], board: Chessboard | CharucoBoard
) -> tuple[list[Shot], tuple[int, int]]:
    """The pairs that show the board, and the size of a view."""
    shots, missed, size = [], [], None
    for name, left, right in pairs:
        for height, width in (left.shape, right.shape):
            size = size or (width, height)
            if size != (width, height):
                raise CalibrationError(
                    f"{name} has a view of {width}x{height}, and the first is "
                    f"{size[0]}x{size[1]}; take all pictures in one mode"
                )
        if views := board.find_pair(left, right):
            shots.append(Shot(name, views))
        else:
            missed.append(name)
    if not shots or not size:
        raise CalibrationError(f"no pair shows the board in both views; {board.hint}")
    if missed:
        names = ", ".join(missed[:5]) + (", ..." if missed[5:] else "")
        warn(f"{len(missed)} of the pairs do not show the board in both views: {names}")
    return shots, size


def calibration_text(fit: Fit, size: tuple[int, int], square: float, suffix: str) -> str:
    storage = cv2.FileStorage(suffix, cv2.FILE_STORAGE_WRITE | cv2.FILE_STORAGE_MEMORY)
    storage.write("image_width", size[0])
    storage.write("image_height", size[1])
    storage.write("distortion_model", DISTORTION_MODELS[fit.model])
    storage.write("unit", "m")
    for number, lens in enumerate(fit.lenses, 1):
        storage.write(f"M{number}", camera_matrix(lens))
        storage.write(f"D{number}", lens[None, 4:])
    storage.write("R", cv2.Rodrigues(fit.rig[:3])[0])
    storage.write("T", fit.rig[3:, None] * square)
    storage.write("reprojection_error", fit.error())
    return storage.releaseAndGetString()


def save(path: Path, content: bytes) -> None:
    """A failure leaves an earlier file whole."""
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def calibrate(given: argparse.Namespace) -> None:
    for path in (*given.paths, given.output.parent, given.coverage.parent):
        if not path.exists():
            raise CalibrationError(f"{path} does not exist; check the name")
    columns, rows = given.board
    board = (
        CharucoBoard(columns, rows, given.charuco, given.marker / given.square)
        if given.charuco
        else Chessboard(columns, rows)
    )
    if given.side_by_side:
        shots, size = find_shots(pictures.side_by_side_pairs(given.paths), board)
    else:
        shots, size = find_shots(pictures.separate_pairs(given.paths, warn), board)
    fit = best_fit(shots, size, list(COEFFICIENTS) if given.lens == "auto" else [given.lens], warn)
    review.check(fit, size)
    if fit.rig[3] > abs(fit.rig[4]):
        warn("the first camera is on the right; the calibration holds, but check their names")

    save(given.coverage, review.draw(fit, size))
    save(given.output, calibration_text(fit, size, given.square, given.output.suffix).encode())
    print(f"shots       {len(fit.shots)} used, of {len(shots)} that show the board")
    print(f"lens        {fit.model}, {size[0]}x{size[1]}, focal length {fit.lenses[0, 0]:.1f} px")
    print(f"baseline    {np.linalg.norm(fit.rig[3:]) * given.square * 1000:.2f} mm")
    print(f"error       {fit.error():.3f} px")
    print(f"saved       {given.output}, {given.coverage}")
    for line in review.advice(fit, size):
        print(f"shoot again {line}")


def run() -> None:
    try:
        calibrate(parse_arguments())
    except (CalibrationError, OSError) as error:
        sys.exit(f"stereo-calibrate: {error}")
    except (cv2.error, np.linalg.LinAlgError) as error:
        sys.exit(f"stereo-calibrate: cannot use these pictures; take others: {str(error).strip()}")
    except KeyboardInterrupt:
        sys.exit(130)
