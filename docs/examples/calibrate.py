#!/usr/bin/env python3
"""Calibrate a stereo camera with OpenCV, from side-by-side pictures of a chessboard."""

import argparse
import sys
from typing import Any

import cv2
import numpy as np

FEWEST_PICTURES = 6


def find_corners(view: Any, board: tuple[int, int]) -> Any:
    found, corners = cv2.findChessboardCornersSB(view, board, flags=cv2.CALIB_CB_ACCURACY)
    return corners.reshape(-1, 2) if found else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("columns", type=int, help="inner corners across the board")
    parser.add_argument("rows", type=int, help="inner corners down the board")
    parser.add_argument("square", type=float, help="side of a square, in metres")
    parser.add_argument("output", help="the calibration to write, .yml")
    parser.add_argument("pictures", nargs="+")
    given = parser.parse_args()

    lefts, rights = [], []
    for path in given.pictures:
        picture = cv2.imread(path, cv2.IMREAD_GRAYSCALE)
        if picture is None:
            sys.exit(f"{path} is not an image")
        views = np.hsplit(picture, 2)
        size = views[0].shape[::-1]
        left, right = (find_corners(view, (given.columns, given.rows)) for view in views)
        if left is not None and right is not None:
            # The two views may have started at opposite corners of the board.
            opposite = (left[-1] - left[0]) @ (right[-1] - right[0]) < 0
            lefts.append(left)
            rights.append(right[::-1].copy() if opposite else right)
    if len(lefts) < FEWEST_PICTURES:
        sys.exit(f"only {len(lefts)} pictures show the whole board in both views; take more")

    board = [(x, y, 0) for y in range(given.rows) for x in range(given.columns)]
    boards = [np.array(board, np.float32) * given.square] * len(lefts)
    lenses: list[Any] = []
    for corners in (lefts, rights):
        lenses += cv2.calibrateCamera(boards, corners, size, np.eye(3), np.zeros(5))[1:3]
    m1, d1, m2, d2 = lenses
    error, *matrices = cv2.stereoCalibrate(boards, lefts, rights, m1, d1, m2, d2, size)[:7]

    storage = cv2.FileStorage(given.output, cv2.FILE_STORAGE_WRITE)
    storage.write("image_width", size[0])
    storage.write("image_height", size[1])
    for name, matrix in zip(("M1", "D1", "M2", "D2", "R", "T"), matrices, strict=True):
        storage.write(name, matrix)
    storage.release()
    print(f"{len(lefts)} pictures, reprojection error {error:.2f} px")


if __name__ == "__main__":
    main()
