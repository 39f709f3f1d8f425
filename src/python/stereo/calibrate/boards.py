"""Finds the corners of a chessboard or a ChArUco board."""

import itertools
from dataclasses import dataclass

import cv2
import numpy as np

from . import CalibrationError
from .pictures import Array

SEARCH_SIDE = 1280  # larger views are searched at this size, and refined at their own
FEWEST_CORNERS = 8


@dataclass
class View:
    """The corners that one camera saw."""

    points: Array  # N x 3, on the board, in squares
    pixels: Array  # N x 2


class Chessboard:
    hint = (
        "--board counts inner corners, one fewer than squares each way. The whole board must be "
        "in view, with a white margin"
    )

    def __init__(self, columns: int, rows: int) -> None:
        self.size = (columns, rows)
        self.points = np.array([(x, y, 0.0) for y in range(rows) for x in range(columns)])

    def find_pair(self, left: Array, right: Array) -> tuple[View, View] | None:
        first = self.find(left)
        second = None if first is None else self.find(right)
        if first is None or second is None:
            return None
        # A board is symmetric, so the two views may have started at different corners.
        orders = [second[::down, ::across] for down in (1, -1) for across in (1, -1)]
        if self.size[0] == self.size[1]:
            orders += [order.swapaxes(0, 1) for order in orders]
        centred = first - first.mean(axis=(0, 1))
        agreement = [np.sum(order * centred) for order in orders]
        second = orders[int(np.argmax(agreement))]
        return View(self.points, first.reshape(-1, 2)), View(self.points, second.reshape(-1, 2))

    def find(self, view: Array) -> Array | None:
        """The corners, as rows x columns x 2."""
        scale = min(1, SEARCH_SIDE / max(view.shape))
        small = cv2.resize(view, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        flags = cv2.CALIB_CB_ADAPTIVE_THRESH | cv2.CALIB_CB_FAST_CHECK
        found, corners = cv2.findChessboardCorners(small, self.size, flags=flags)
        if not found:
            # This detector is slower, but copes with more blur and distortion.
            found, corners = cv2.findChessboardCornersSB(small, self.size)
        if not found:
            return None
        grid = ((corners + 0.5) / scale - 0.5).reshape(*self.size[::-1], 2)
        # A window that reaches the next corner pulls towards it.
        spacing = min(np.linalg.norm(np.diff(grid, axis=axis), axis=2).min() for axis in (0, 1))
        radius = max(2, round(spacing / 4))
        until = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 30, 0.005)
        start = grid.reshape(-1, 1, 2).astype(np.float32)
        refined = cv2.cornerSubPix(view, start, (radius, radius), (-1, -1), until)
        return refined.reshape(grid.shape).astype(float)


class CharucoBoard:
    hint = "with --charuco, --board counts squares. Check the dictionary and --marker too"

    def __init__(self, columns: int, rows: int, dictionary: str, marker: float) -> None:
        """`marker` is a marker's side, in squares."""
        if not hasattr(cv2.aruco, "CharucoDetector"):
            raise CalibrationError(
                f"ChArUco needs OpenCV 4.8, and this is {cv2.__version__}; "
                "run: pip install 'libstereo[calibrate]'"
            )
        known = {
            name.upper().removeprefix("DICT_"): number
            for name, number in vars(cv2.aruco).items()
            if name.startswith("DICT_")
        }
        number = known.get(dictionary.upper().removeprefix("DICT_"))
        if number is None:
            raise CalibrationError(f"no dictionary is called {dictionary}; use {', '.join(known)}")
        markers = cv2.aruco.getPredefinedDictionary(number)
        # Printed boards state their size either way round, and OpenCV changed the layout in 4.6.
        self.layouts = []
        for size, legacy in itertools.product([(columns, rows), (rows, columns)], [False, True]):
            board = cv2.aruco.CharucoBoard(size, 1, marker, markers)
            board.setLegacyPattern(legacy)
            self.layouts.append(cv2.aruco.CharucoDetector(board))

    def find_pair(self, left: Array, right: Array) -> tuple[View, View] | None:
        for layout in self.layouts:
            first = self.find(layout, left)
            second = first and self.find(layout, right)
            if first and second:
                return first, second
        return None

    @staticmethod
    def find(layout: "cv2.aruco.CharucoDetector", view: Array) -> View | None:
        corners, ids, _, _ = layout.detectBoard(view)
        board = layout.getBoard()
        if ids is None or len(ids) < FEWEST_CORNERS or board.checkCharucoCornersCollinear(ids):
            return None
        points = np.array(board.getChessboardCorners(), float).reshape(-1, 3)
        return View(points[ids.ravel().astype(int)], corners.reshape(-1, 2).astype(float))
