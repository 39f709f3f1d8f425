"""A rig that looks at a textured plane, and its calibration in each format."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

SIZE = (320, 240)
DISTANCE = 1.25  # of the plane from the first camera, in metres
WALL_TURN = cv2.Rodrigues((0.2, 0.12, 0))[0]
NORMAL = WALL_TURN[:, 2]
TEXTURE = cv2.resize(
    np.random.default_rng(3).integers(0, 256, (200, 200), np.uint8),
    None,
    fx=4,
    fy=4,
    interpolation=cv2.INTER_CUBIC,
)
BARREL = ([-0.28, 0.08, 1e-3, -5e-4, 0], [-0.25, 0.06, -8e-4, 6e-4, 0])


def camera_matrix(fx, fy, cx, cy):
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1.0]])


@dataclass
class Rig:
    distortion: tuple = BARREL
    fisheye: bool = False
    matrix: tuple = (camera_matrix(260, 258, 157, 122), camera_matrix(263, 262, 164, 117))
    rotation: np.ndarray = field(default_factory=lambda: cv2.Rodrigues((0.02, -0.03, 0.015))[0])
    translation: tuple = (-0.12, 0.003, -0.002)

    def reversed(self):
        return replace(
            self,
            distortion=self.distortion[::-1],
            matrix=self.matrix[::-1],
            rotation=self.rotation.T,
            translation=tuple(-self.rotation.T @ self.translation),
        )

    @cached_property
    def rays(self):
        return [self.rays_of(camera) for camera in (0, 1)]

    def rays_of(self, camera):
        """Through each pixel, by OpenCV's model of the lens."""
        pixels = np.mgrid[: SIZE[0], : SIZE[1]].T.reshape(-1, 1, 2).astype(float)
        lens = (pixels, self.matrix[camera], np.array(self.distortion[camera], float))
        if self.fisheye:
            flat = cv2.fisheye.undistortPoints(*lens)
        else:
            undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)  # OpenCV 4, 5
            flat = undistort(*lens, R=None, P=None, criteria=(cv2.TERM_CRITERIA_COUNT, 20, 0))
        return np.dstack([flat.reshape(*SIZE[::-1], 2), np.ones(SIZE[::-1])])

    def render(self, texture=TEXTURE, turn=WALL_TURN, corner=DISTANCE * NORMAL, scale=220):
        """A tiled plane with `scale` texels a metre. `turn` has its axes, and then its normal."""
        views = []
        poses = [(np.eye(3), np.zeros(3)), (self.rotation, np.array(self.translation))]
        for rays, (rotation, translation) in zip(self.rays, poses, strict=True):
            rays, origin = rays @ (rotation @ turn), (-rotation.T @ translation - corner) @ turn
            places = origin[:2] - origin[2] * rays[..., :2] / rays[..., 2:]
            places = (places * scale).astype(np.float32)
            views.append(cv2.remap(texture, places, None, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP))
        return views

    def pose(self):
        return np.vstack([np.column_stack([self.rotation, self.translation]), [0, 0, 0, 1]])

    def opencv_keys(self):
        (m1, m2), (d1, d2) = self.matrix, self.distortion
        return {"M1": m1, "D1": d1, "M2": m2, "D2": d2, "R": self.rotation, "T": self.translation}

    def rectification_keys(self, **settings):
        m1, d1, m2, d2, r, t = (np.array(value, float) for value in self.opencv_keys().values())
        matrices = cv2.stereoRectify(m1, d1, m2, d2, SIZE, r, t.reshape(3, 1), **settings)
        return dict(zip(("R1", "R2", "P1", "P2", "Q"), matrices, strict=False))

    def listed_camera(self, camera):
        (fx, _, cx), (_, fy, cy), _ = self.matrix[camera]
        return [
            "camera_model: pinhole",
            f"distortion_model: {'equidistant' if self.fisheye else 'radtan'}",
            f"intrinsics: {listed([fx, fy, cx, cy])}",
            f"resolution: {list(SIZE)}",
        ]

    def kalibr(self):
        lines = []
        for camera in (0, 1):
            keys = self.listed_camera(camera)
            keys.append(f"distortion_coeffs: {listed(self.distortion[camera][:4])}")
            lines += [f"cam{camera}:", *(f"  {key}" for key in keys)]
        lines += ["  T_cn_cnm1:", *(f"  - {listed(row)}" for row in self.pose())]
        return "\n".join(lines) + "\n"

    def euroc(self):
        body = np.array([[0, -1, 0, 0.5], [1, 0, 0, -0.25], [0, 0, 1, 1], [0, 0, 0, 1]])
        return [
            "\n".join(self.listed_camera(camera))
            + f"\ndistortion_coefficients: {listed(self.distortion[camera][:4])}\n"
            + matrices({"T_BS": to_body})
            for camera, to_body in enumerate([body, body @ np.linalg.inv(self.pose())])
        ]

    def ros(self, **settings):
        keys = self.opencv_keys() | self.rectification_keys(**settings)
        names = {"camera_matrix": "M", "distortion_coefficients": "D"}
        names |= {"rectification_matrix": "R", "projection_matrix": "P"}
        head = f"image_width: {SIZE[0]}\nimage_height: {SIZE[1]}\ndistortion_model: plumb_bob\n"
        return [head + matrices({name: keys[key + n] for name, key in names.items()}) for n in "12"]


def listed(values):
    return str(np.array(values, float).ravel().tolist())


def matrices(keys):
    """As ROS and EuRoC write them."""
    shaped = {name: np.atleast_2d(value) for name, value in keys.items()}
    return "".join(
        f"{name}:\n  rows: {len(value)}\n  cols: {len(value[0])}\n  data: {listed(value)}\n"
        for name, value in shaped.items()
    )


def file_storage(keys, flags=0):
    """As OpenCV itself writes them."""
    storage = cv2.FileStorage(".yml", cv2.FileStorage_WRITE | cv2.FileStorage_MEMORY | flags)
    for name, value in keys.items():
        storage.write(name, np.atleast_2d(np.array(value, float)))
    return storage.releaseAndGetString()


def calib_options(test, *texts):
    """Saves the files in the test's folder."""
    contents = [text if isinstance(text, bytes) else text.encode() for text in texts]
    return [f"--calib={test.write(f'calib{i}', content)}" for i, content in enumerate(contents)]
