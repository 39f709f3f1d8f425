"""Chooses the shots to calibrate from, and the lens model."""

from collections.abc import Callable

import numpy as np

from . import CalibrationError
from .fit import Fit, Shot, first_guess, refine

FEWEST_SHOTS = 5
MOST_SHOTS = 40
SAME_POSE = 0.01  # of the image's width, between the outlines of two shots that count as one
BAD_SHOT = 2.5  # times the median shot's error
GOOD_ERROR = 0.25  # pixels; a shot under it is never dropped
CLEARLY_BETTER = 0.9  # times the other model's error
WIDE_VIEW = 2.0  # radians across the diagonal


def varied_shots(shots: list[Shot], width: int) -> list[Shot]:
    """Up to MOST_SHOTS, each the most unlike those before it. A video repeats itself."""
    corners = [shot.views[0].pixels for shot in shots]
    diagonals = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    outlines = np.array([pixels[np.argmax(pixels @ diagonals, axis=0)] for pixels in corners])
    distances = np.full(len(shots), np.inf)
    chosen: list[int] = []
    while len(chosen) < MOST_SHOTS and distances.max() > SAME_POSE * width:
        chosen.append(int(distances.argmax()))
        distances = np.minimum(distances, np.abs(outlines - outlines[chosen[-1]]).max(axis=(1, 2)))
    return [shots[index] for index in sorted(chosen)]


def weighted_error(fit: Fit, size: tuple[int, int]) -> float:
    """Both models fit the middle of any lens. Beyond the boards, a wide one needs the fisheye."""
    is_wide = np.hypot(*size) / fit.lenses[0, 0] > WIDE_VIEW
    return fit.error() * (CLEARLY_BETTER if is_wide == (fit.model == "fisheye") else 1)


def best_fit(
    shots: list[Shot], size: tuple[int, int], models: list[str], warn: Callable[[str], None]
) -> Fit:
    """Drops bad shots one at a time, because each also raises the others' errors."""
    shots = varied_shots(shots, size[0])
    if len(shots) < FEWEST_SHOTS:
        raise CalibrationError(
            f"both views show the board in only {len(shots)} different poses; "
            f"take at least {FEWEST_SHOTS}, and better 20"
        )
    fits = [first_guess(model, shots, size) for model in models]
    while True:
        fits = [refine(fit) for fit in fits]
        best = min(fits, key=lambda fit: weighted_error(fit, size))
        errors = best.shot_errors()
        worst, usual = int(errors.argmax()), float(np.median(errors))
        if errors[worst] <= max(BAD_SHOT * usual, GOOD_ERROR) or len(errors) == FEWEST_SHOTS:
            return best
        warn(
            f"dropped {best.shots[worst].name}: it is {errors[worst]:.2f} px off, against "
            f"{usual:.2f} for most; the board was probably moving"
        )
        fits = [fit.without(worst) for fit in fits]
