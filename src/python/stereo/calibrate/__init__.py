"""The stereo-calibrate command. It has no interface for other programs."""


class CalibrationError(Exception):
    """A failure, with its cause and remedy."""
