"""What the library has to say about a pair, and its way to the user."""

import inspect
import os
import warnings
from collections.abc import Iterable
from typing import NamedTuple

_PACKAGE = os.path.dirname(__file__) + os.sep


class Finding(NamedTuple):
    """A likely reason for a poor map."""

    name: str
    """Never changes: "swapped", "not rectified" and so on."""
    message: str
    """The cause and the remedy."""


class StereoWarning(UserWarning):
    """A finding, or a decision that the user should hear about, such as a fall-back to the CPU."""


def warn(messages: Iterable[str]) -> None:
    """Attributes each message to the line that called into this package."""
    for message in messages:
        level, frame = 1, inspect.currentframe()
        while frame and frame.f_code.co_filename.startswith(_PACKAGE):
            level, frame = level + 1, frame.f_back
        warnings.warn(message, StereoWarning, stacklevel=level)
