"""Fits both lenses, the rig and the board's poses to the corners, by Levenberg-Marquardt.

OpenCV supplies the lens models and their derivatives. Its own fisheye solver is not used: it needs
the same number of corners in every view, and often diverges on wide lenses.

A lens is fx, fy, cx, cy and its distortion. A pose is a Rodrigues vector and a translation.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from .boards import View
from .pictures import Array

COEFFICIENTS = {"pinhole": 5, "fisheye": 4}
FIRST_FOCALS = np.geomspace(0.25, 8, 11)  # in image widths
MOST_STEPS = 100


class Shot(NamedTuple):
    name: str
    views: tuple[View, View]


def camera_matrix(lens: Array) -> Array:
    return np.array([[lens[0], 0, lens[2]], [0, lens[1], lens[3]], [0, 0, 1]])


def project(model: str, lens: Array, pose: Array, points: Array) -> tuple[Array, Array, Array]:
    """The pixels, and their derivatives by the lens and by the pose."""
    given = (points[None], pose[:3], pose[3:], camera_matrix(lens), lens[4:])
    if model == "fisheye":
        pixels, by = cv2.fisheye.projectPoints(*given)
        return pixels.reshape(-1, 2), by[:, :8], by[:, 8:14]
    pixels, by = cv2.projectPoints(*given)
    return pixels.reshape(-1, 2), by[:, 6:], by[:, :6]


def compose(first: Array, second: Array) -> tuple[Array, Array, Array]:
    """One pose after the other, and its derivatives by each."""
    turn, shift, *by = cv2.composeRT(first[:3], first[3:], second[:3], second[3:])
    return np.append(turn, shift), np.block([by[0:2], by[4:6]]), np.block([by[2:4], by[6:8]])


@dataclass
class Fit:
    model: str
    shots: list[Shot]
    lenses: Array  # one row a camera
    rig: Array  # the pose that takes the left camera's frame to the right's, in squares
    poses: Array  # of the board in the left camera, one row a shot

    def residuals(self, camera: int) -> list[Array]:
        """For each shot, from the corners that were found to the fitted ones."""
        poses = [compose(pose, self.rig)[0] if camera else pose for pose in self.poses]
        views = [shot.views[camera] for shot in self.shots]
        return [
            project(self.model, self.lenses[camera], pose, view.points)[0] - view.pixels
            for pose, view in zip(poses, views, strict=True)
        ]

    def shot_errors(self) -> Array:
        return np.array(list(map(rms, self.residuals(0), self.residuals(1))))

    def error(self) -> float:
        return rms(*self.residuals(0), *self.residuals(1))

    def without(self, index: int) -> "Fit":
        shots = self.shots[:index] + self.shots[index + 1 :]
        return replace(self, shots=shots, poses=np.delete(self.poses, index, axis=0))

    def moved(self, step: Array) -> "Fit":
        lenses, rig, poses = np.split(step, [self.lenses.size, self.lenses.size + 6])
        return replace(
            self,
            lenses=self.lenses + lenses.reshape(2, -1),
            rig=self.rig + rig,
            poses=self.poses + poses.reshape(-1, 6),
        )

    def normal_equations(self) -> tuple[Array, Array]:
        """J'J and J'r, over the lenses, the rig and the poses in that order."""
        count = self.lenses.size + 6 + self.poses.size
        lenses, rig, poses = np.split(np.arange(count), [self.lenses.size, self.lenses.size + 6])
        curvature, gradient = np.zeros((count, count)), np.zeros(count)
        for shot, pose, columns in zip(self.shots, self.poses, poses.reshape(-1, 6), strict=True):
            chains = [(pose, np.eye(6), np.zeros((6, 6))), compose(pose, self.rig)]
            for camera, (seen_at, by_board, by_rig) in enumerate(chains):
                view, lens = shot.views[camera], self.lenses[camera]
                pixels, by_lens, by_pose = project(self.model, lens, seen_at, view.points)
                jacobian = np.hstack([by_lens, by_pose @ by_rig, by_pose @ by_board])
                used = np.concatenate([lenses.reshape(2, -1)[camera], rig, columns])
                curvature[np.ix_(used, used)] += jacobian.T @ jacobian
                gradient[used] += jacobian.T @ (pixels - view.pixels).ravel()
        return curvature, gradient

    def focal_uncertainty(self) -> float:
        """The standard deviation of the left focal length, as a share of it."""
        curvature, _ = self.normal_equations()
        variance = abs(np.linalg.inv(curvature)[0, 0]) * self.error() ** 2 / 2
        return float(np.sqrt(variance) / abs(self.lenses[0, 0]))


def rms(*residuals: Array) -> float:
    return float(np.sqrt(np.mean(np.sum(np.concatenate(residuals) ** 2, axis=1))))


def locate_board(model: str, lens: Array, view: View) -> Array:
    """Its pose, through a lens without distortion."""
    rays = (view.pixels - lens[2:4]) / lens[:2]
    if model == "fisheye":
        angles = np.linalg.norm(rays, axis=1, keepdims=True).clip(1e-9)
        rays *= np.tan(angles.clip(max=1.5)) / angles
    _, turn, shift = cv2.solvePnP(view.points, rays, np.eye(3), np.zeros(4))
    return np.append(turn, shift)


def guess_camera(model: str, views: list[View], size: tuple[int, int]) -> tuple[Array, Array]:
    """The lens without distortion that explains the views best, and the board's poses."""
    guesses, errors = [], []
    for focal in FIRST_FOCALS * size[0]:
        lens = np.array([focal, focal, size[0] / 2, size[1] / 2, *[0] * COEFFICIENTS[model]])
        poses = np.array([locate_board(model, lens, view) for view in views])
        misses = [
            rms(project(model, lens, pose, view.points)[0] - view.pixels)
            for pose, view in zip(poses, views, strict=True)
        ]
        guesses.append((lens, poses))
        errors.append(np.mean(misses))
    return guesses[int(np.nanargmin(errors))]


def inverse(pose: Array) -> Array:
    return np.append(-pose[:3], -cv2.Rodrigues(-pose[:3])[0] @ pose[3:])


def first_guess(model: str, shots: list[Shot], size: tuple[int, int]) -> Fit:
    (left_lens, lefts), (right_lens, rights) = (
        guess_camera(model, [shot.views[camera] for shot in shots], size) for camera in (0, 1)
    )
    rigs = [compose(inverse(left), right)[0] for left, right in zip(lefts, rights, strict=True)]
    return Fit(model, shots, np.array([left_lens, right_lens]), np.median(rigs, axis=0), lefts)


def refine(fit: Fit) -> Fit:
    damping, error = 1e-4, fit.error()
    for _ in range(MOST_STEPS):
        curvature, gradient = fit.normal_equations()
        damped = curvature + damping * np.diag(curvature.diagonal())
        trial = fit.moved(np.linalg.solve(damped, -gradient))
        trial_error = trial.error()
        if abs(error - trial_error) < 1e-6 * error:
            break
        if trial_error < error:
            fit, error, damping = trial, trial_error, damping / 10
        else:
            damping *= 10
    return fit
