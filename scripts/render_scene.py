#!/usr/bin/env python3
"""Ray-cast the sample pair, with its exact disparities. Needs numpy and OpenCV's Python module.

World axes, in metres: x right, y up, z away from the cameras. Points are arrays of shape (n, 3).
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Vector = tuple[float, float, float]
Texture = Callable[[Array], Array]  # points in a shape's own frame -> linear RGB

WIDTH, HEIGHT = 640, 400
FOCAL = 600.0
CENTRE_X, CENTRE_Y = (WIDTH - 1) / 2, (HEIGHT - 1) / 2
BASELINE = 0.2
PITCH = np.radians(13)
LEFT_EYE = np.array([0.0, 1.25, 0.0])
RIGHT_EYE = LEFT_EYE + np.array([BASELINE, 0, 0])
SUBSAMPLES = 4  # along each side of a pixel
SUN = np.array([0.62, 0.68, -0.55])
SENSOR_NOISE = 0.6  # grey levels
LATTICE = np.random.default_rng(1).uniform(-1, 1, (64, 64, 64))


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


# ---- Textures ----


def lattice(x: Array, y: Array, z: Array) -> Array:
    """A fixed random value for each cell of unit size."""
    return np.asarray(LATTICE[tuple(np.floor(axis).astype(int) & 63 for axis in (x, y, z))])


def noise(points: Array, frequency: float | Vector, octaves: int = 3) -> Array:
    total = np.zeros(len(points))
    for octave in range(octaves):
        scaled = points * frequency * 2.13**octave + 17.3
        cells = np.floor(scaled)
        fraction = scaled - cells
        upper = fraction * fraction * (3 - 2 * fraction)
        weights = (1 - upper.T, upper.T)
        x, y, z = cells.T
        for i, j, k in np.ndindex(2, 2, 2):
            weight = weights[i][0] * weights[j][1] * weights[k][2]
            total += 0.7**octave * weight * lattice(x + i, y + j, z + k)
    return total


def mix(first: Vector | Array, second: Vector | Array, share: Array) -> Array:
    share = np.clip(share, 0, 1)[:, None]
    return np.asarray((1 - share) * first + share * second)


def mottle(colour: Array, points: Array, frequency: float | Vector, depth: float) -> Array:
    return np.asarray(colour * np.exp(depth * noise(points, frequency))[:, None])


def masonry(across: Array, along: Array, joint: tuple[float, float]) -> tuple[Array, Array]:
    """For staggered courses of unit blocks: each block's tone, and 1 in the joints."""
    across = across + 0.5 * np.floor(along) + 0.2 * lattice(along, along, along)
    in_joint = (across % 1 < joint[0]) | (along % 1 < joint[1])
    return 0.5 + 0.5 * lattice(across, along, 0 * along), in_joint.astype(np.float64)


def paving(points: Array) -> Array:
    tone, joint = masonry(points[:, 0] / 0.62, points[:, 2] / 0.42, (0.025, 0.04))
    stone = mix((0.33, 0.31, 0.28), (0.58, 0.49, 0.36), tone)
    return mottle(mix(stone, (0.11, 0.12, 0.07), joint), points, 14, 0.26)


def bricks(points: Array) -> Array:
    tone, joint = masonry(points[:, 0] / 0.36, points[:, 1] / 0.14, (0.05, 0.13))
    clay = mix((0.30, 0.07, 0.04), (0.62, 0.25, 0.12), tone)
    return mottle(mix(clay, (0.55, 0.50, 0.42), joint), points, 9, 0.35)


def plaster(points: Array) -> Array:
    paint = mix((0.10, 0.30, 0.36), (0.72, 0.62, 0.42), (points[:, 1] - 0.8) * 200)
    return mottle(paint, points, 8, 0.26)


def crate(points: Array) -> Array:
    """Planks in a frame, for a cube from -1 to 1."""
    edge = np.sort(np.abs(points), axis=1)[:, 1]
    plank = (points[:, 1] + 0.8) * 2.5
    wood = mix((0.42, 0.22, 0.08), (0.66, 0.43, 0.19), 0.5 + 0.5 * lattice(plank, plank, plank))
    wood = mix(wood, (0.08, 0.04, 0.02), 1.0 * ((plank % 1 < 0.06) | (edge > 0.77)))
    return mottle(mix(wood, (0.36, 0.17, 0.06), 1.0 * (edge > 0.8)), points, (5, 11, 5), 0.36)


def marble(body: Vector, vein: Vector) -> Texture:
    def texture(points: Array) -> Array:
        wave = np.sin(points @ np.array([5.0, 3.0, 2.0]) + 3.2 * noise(points, 1.3, 4))
        return mottle(mix(vein, body, np.abs(wave) ** 0.6), points, 9, 0.2)

    return texture


def granite(points: Array) -> Array:
    return mix((0.36, 0.34, 0.33), (0.80, 0.76, 0.68), 0.6 + 0.7 * noise(points, (4, 24, 4)))


# ---- Shapes, each in its own frame ----


class Shape(Protocol):
    def distance(self, origins: Array, directions: Array) -> Array:
        """Where each ray enters, in lengths of its direction; not positive or NaN if it misses."""

    def normal(self, points: Array) -> Array: ...


@dataclass
class Plane:
    """Through the origin; `facing` is the normal."""

    facing: Vector

    def distance(self, origins: Array, directions: Array) -> Array:
        return np.asarray(-np.dot(origins, self.facing) / np.dot(directions, self.facing))

    def normal(self, points: Array) -> Array:
        return np.broadcast_to(self.facing, points.shape)


class Cube:
    def distance(self, origins: Array, directions: Array) -> Array:
        side = np.copysign(1, directions)
        enter = ((-side - origins) / directions).max(axis=1)
        leave = ((side - origins) / directions).min(axis=1)
        return np.where(enter <= leave, enter, np.nan)

    def normal(self, points: Array) -> Array:
        extent = np.abs(points)
        return np.where(extent == extent.max(axis=1, keepdims=True), np.sign(points), 0)


@dataclass
class Round:
    """A unit sphere, or with a 0 among `axes` a cylinder along that axis, cut off at 1."""

    axes: Vector = (1, 1, 1)

    def distance(self, origins: Array, directions: Array) -> Array:
        start, heading = origins * self.axes, directions * self.axes
        a, b = (heading * heading).sum(axis=1), (start * heading).sum(axis=1)
        enter = (-b - np.sqrt(b * b - a * ((start * start).sum(axis=1) - 1))) / a
        reach = np.abs(origins + enter[:, None] * directions).max(axis=1)
        return np.where(reach <= 1 + 1e-9, enter, np.nan)

    def normal(self, points: Array) -> Array:
        return points * self.axes


@dataclass
class Solid:
    shape: Shape
    texture: Texture
    position: Vector
    size: float | Vector = 1.0
    yaw: float = 0.0  # degrees

    def to_local(self) -> Array:
        """Multiplies world row vectors from the right."""
        cos, sin = np.cos(np.radians(self.yaw)), np.sin(np.radians(self.yaw))
        return np.asarray(np.divide([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]], self.size))

    def localise(self, points: Array) -> Array:
        return (points - self.position) @ self.to_local()


CYLINDER = Round((1, 0, 1))
SCENE = (
    Solid(Plane((0, 1, 0)), paving, (0, 0, 0), yaw=-24),
    Solid(Plane((0, 0, -1)), bricks, (-1.0, 0, 8.2), yaw=22),
    Solid(Plane((0, 0, -1)), plaster, (-1.0, 0, 8.2), yaw=-58),
    Solid(Cube(), crate, (-1.15, 0.42, 4.5), 0.42, 28),
    Solid(Cube(), crate, (-1.10, 1.10, 4.5), 0.26, -12),
    Solid(Cube(), crate, (1.12, 0.24, 3.3), 0.24, -32),
    Solid(Round(), marble((0.80, 0.42, 0.03), (0.30, 0.04, 0.01)), (1.12, 0.68, 3.3), 0.2),
    Solid(Round(), marble((0.02, 0.17, 0.50), (0.70, 0.80, 0.85)), (0.12, 0.42, 3.9), 0.42),
    Solid(Round(), marble((0.03, 0.33, 0.13), (0.65, 0.75, 0.45)), (-0.62, 0.2, 2.75), 0.2),
    Solid(CYLINDER, granite, (0.75, 1.3, 6.3), (0.2, 1.3, 0.2)),
    Solid(CYLINDER, granite, (2.15, 1.3, 5.4), (0.2, 1.3, 0.2)),
)


# ---- Rendering ----


def distances(solids: tuple[Solid, ...], origins: Array, directions: Array) -> Array:
    """One row for each solid; infinite where a ray misses it."""
    origins, directions = np.broadcast_arrays(origins, directions)
    with np.errstate(divide="ignore", invalid="ignore"):
        found = np.array(
            [s.shape.distance(s.localise(origins), directions @ s.to_local()) for s in solids]
        )
    return np.where(found > 1e-6, found, np.inf)


def camera_rays(offset_x: float = 0, offset_y: float = 0) -> Array:
    """Each has length 1 along the optical axis, so that a distance along it is a depth."""
    y, x = np.mgrid[:HEIGHT, :WIDTH].reshape(2, -1)
    right, down = (x + offset_x - CENTRE_X) / FOCAL, (y + offset_y - CENTRE_Y) / FOCAL
    cos, sin = np.cos(PITCH), np.sin(PITCH)
    return np.stack([right, -down * cos - sin, cos - down * sin], axis=1)


def shade(solid: Solid, points: Array, sun: Array) -> Array:
    """Matt surfaces under sun and sky, so that a point looks the same from both cameras."""
    local = solid.localise(points)
    normals = unit(solid.shape.normal(local) @ solid.to_local().T)
    props = tuple(other for other in SCENE if not isinstance(other.shape, Plane))
    sunlit = np.isinf(distances(props, points, sun)).all(axis=0) * np.maximum(normals @ sun, 0)
    sky = mix((0.24, 0.20, 0.16), (0.30, 0.36, 0.46), 0.5 + 0.5 * normals[:, 1])
    return np.asarray(solid.texture(local) * (sky + sunlit[:, None] * (1.05, 0.95, 0.80)))


def photograph(eye: Array, seed: int) -> NDArray[np.uint8]:
    """Each subsample also sees another part of the sun's disc, which softens the shadows."""
    suns = unit(SUN + np.random.default_rng(2).normal(0, 0.025, (SUBSAMPLES, SUBSAMPLES, 3)))
    light = np.zeros((HEIGHT * WIDTH, 3))
    for i, j in np.ndindex(SUBSAMPLES, SUBSAMPLES):
        rays = camera_rays((i + 0.5) / SUBSAMPLES - 0.5, (j + 0.5) / SUBSAMPLES - 0.5)
        found = distances(SCENE, eye, rays)
        points, nearest = eye + rays * found.min(axis=0)[:, None], found.argmin(axis=0)
        for index, solid in enumerate(SCENE):
            light[nearest == index] += shade(solid, points[nearest == index], suns[i, j])
    levels = 255 * (light / SUBSAMPLES**2) ** (1 / 2.2)
    levels += np.random.default_rng(seed).normal(0, SENSOR_NOISE, (len(levels), 1))
    return np.clip(levels.round(), 0, 255).astype(np.uint8).reshape(HEIGHT, WIDTH, 3)


def ground_truth() -> tuple[Array, NDArray[np.bool_]]:
    """The disparity at each left pixel's centre, and whether the right camera sees that point."""
    rays = camera_rays()
    depth = distances(SCENE, LEFT_EYE, rays).min(axis=0)
    points = LEFT_EYE + rays * depth[:, None]
    unblocked = distances(SCENE, RIGHT_EYE, points - RIGHT_EYE).min(axis=0) > 1 - 1e-6
    disparity = (FOCAL * BASELINE / depth).reshape(HEIGHT, WIDTH)
    return disparity, unblocked.reshape(HEIGHT, WIDTH) & (np.arange(WIDTH) - disparity >= -0.5)


def calibration(disparity: Array) -> str:
    camera = f"[{FOCAL:g} 0 {CENTRE_X:g}; 0 {FOCAL:g} {CENTRE_Y:g}; 0 0 1]"
    fields = {
        "cam0": camera,
        "cam1": camera,
        "doffs": 0,
        "baseline": f"{BASELINE * 1000:g}",
        "width": WIDTH,
        "height": HEIGHT,
        "ndisp": 16 * (int(disparity.max() + 1) // 16 + 1),
        "isint": 0,
        "vmin": int(disparity.min()),
        "vmax": int(disparity.max()) + 1,
    }
    return "".join(f"{key}={value}\n" for key, value in fields.items())


def main() -> None:
    parser = argparse.ArgumentParser(description="Render the sample pair and its truth.")
    parser.add_argument("folder", type=Path, help="where to write them, such as data")
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    disparity, visible = ground_truth()
    images: dict[str, NDArray[Any]] = {
        "left.png": photograph(LEFT_EYE, 3)[..., ::-1],
        "right.png": photograph(RIGHT_EYE, 4)[..., ::-1],
        "truth.png": (disparity * 256).round().astype(np.uint16),
        "mask.png": np.where(visible, 255, 128).astype(np.uint8),
    }
    for name, image in images.items():
        _, encoded = cv2.imencode(".png", image, [cv2.IMWRITE_PNG_COMPRESSION, 9])
        (folder / name).write_bytes(encoded.tobytes())
    (folder / "calib.txt").write_text(calibration(disparity))


if __name__ == "__main__":
    main()
