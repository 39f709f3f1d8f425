"""Judges a fit: what to shoot again, and a picture of the coverage and residuals."""

import cv2
import numpy as np

from . import CalibrationError
from .fit import Fit
from .pictures import Array

REGIONS = [
    ["top left", "top", "top right"],
    ["left", "middle", "right"],
    ["bottom left", "bottom", "bottom right"],
]
REGION_EDGES = [0, 0.25, 0.75, 1]
ENOUGH_SHOTS = 10
ENOUGH_TILT = 15  # degrees
# Errors are in pixels, and these limits grow with views larger than USUAL_SIDE.
USUAL_SIDE = 1280
HIGH_ERROR, USELESS_ERROR = 0.5, 2
HIGH_UNCERTAINTY, USELESS_UNCERTAINTY = 0.01, 0.05  # of the focal length
PANEL_WIDTH = 800
MAGNIFICATION = 20


def largest_tilts(fit: Fit) -> Array:
    """How far the board turned between shots, sideways and up or down, in degrees."""
    normals = np.array([cv2.Rodrigues(pose[:3])[0][:, 2] for pose in fit.poses])
    return np.asarray(np.ptp(np.degrees(np.arctan(normals[:, :2] / normals[:, 2:])), axis=0))


def relative_error(fit: Fit, size: tuple[int, int]) -> float:
    return fit.error() / max(1, max(size) / USUAL_SIDE)


def check(fit: Fit, size: tuple[int, int]) -> None:
    """Refuses a fit that would give wrong depths."""
    if not relative_error(fit, size) < USELESS_ERROR:
        raise CalibrationError(
            f"no rig explains these pictures: the error is {fit.error():.1f} px; check --board, "
            "and that both views of each shot were taken at the same moment"
        )
    if largest_tilts(fit).max() < ENOUGH_TILT / 3 or fit.focal_uncertainty() > USELESS_UNCERTAINTY:
        raise CalibrationError(
            "these shots do not determine the focal length; bring the board nearer, and tilt it "
            "by about 30 degrees in each direction"
        )
    if np.linalg.norm(fit.rig[3:]) < 1e-3 * np.median(fit.poses[:, 5]):
        raise CalibrationError("both views are from the same place; give each camera's pictures")


def empty_regions(fit: Fit, camera: int, size: tuple[int, int]) -> list[str]:
    x, y = (np.concatenate([shot.views[camera].pixels for shot in fit.shots]) / size).T
    counts = np.histogram2d(y, x, [REGION_EDGES, REGION_EDGES])[0]
    return [REGIONS[row][column] for row, column in np.argwhere(counts == 0)]


def advice(fit: Fit, size: tuple[int, int]) -> list[str]:
    """The shots that would improve the calibration."""
    lines = []
    for camera, side in enumerate(("left", "right")):
        if regions := empty_regions(fit, camera, size):
            lines.append(f"the board in these parts of the {side} view: {', '.join(regions)}")
    for tilt, way in zip(largest_tilts(fit), ("left and right", "up and down"), strict=True):
        if tilt < ENOUGH_TILT:
            lines.append(f"the board tilted {way}, by about 30 degrees")
    if (uncertainty := fit.focal_uncertainty()) > HIGH_UNCERTAINTY:
        lines.append(f"the board nearer: the focal length is uncertain by {uncertainty:.1%}")
    if len(fit.shots) < ENOUGH_SHOTS:
        lines.append(f"at least {ENOUGH_SHOTS - len(fit.shots)} more poses")
    if relative_error(fit, size) > HIGH_ERROR:
        lines.append("all of them, with a flat board held still in good light: the error is high")
    return lines


def draw_camera(fit: Fit, camera: int, size: tuple[int, int]) -> Array:
    scale = PANEL_WIDTH / size[0]
    panel = np.full((round(size[1] * scale), PANEL_WIDTH, 3), 255, np.uint8)
    corners = [shot.views[camera].pixels * scale for shot in fit.shots]
    for pixels in corners:
        outline = cv2.convexHull(pixels.astype(np.int32))
        covered = cv2.fillConvexPoly(panel.copy(), outline, (90, 170, 60))
        cv2.addWeighted(panel, 0.8, covered, 0.2, 0, panel)
    starts = np.concatenate(corners)
    ends = starts + np.concatenate(fit.residuals(camera)) * scale * MAGNIFICATION
    for start, end in np.stack([starts, ends], axis=1).round().astype(int).tolist():
        cv2.line(panel, start, end, (30, 30, 200), 1, cv2.LINE_AA)
        cv2.circle(panel, start, 1, (0, 0, 0), cv2.FILLED)
    framed = cv2.copyMakeBorder(panel, 32, 4, 4, 4, cv2.BORDER_CONSTANT, value=(60, 60, 60))
    title = f"{('Left', 'Right')[camera]}: coverage in green, residuals x{MAGNIFICATION} in red"
    cv2.putText(framed, title, (8, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255,) * 3, 1, cv2.LINE_AA)
    return framed


def draw(fit: Fit, size: tuple[int, int]) -> bytes:
    """As a PNG."""
    picture = np.hstack([draw_camera(fit, camera, size) for camera in (0, 1)])
    return cv2.imencode(".png", picture)[1].tobytes()
