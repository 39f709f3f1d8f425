"""The entry points of the commands that need an extra of the package."""

import importlib.util
import sys


def _require(command: str, extra: str, *modules: str) -> None:
    for module in modules:
        if not importlib.util.find_spec(module):
            sys.exit(f"{command}: {module} is missing; run: pip install 'libstereo[{extra}]'")


def calibrate() -> None:
    _require("stereo-calibrate", "calibrate", "cv2")
    from .calibrate.command import run

    run()


def bag() -> None:
    _require("stereo-bag", "bag", "rosbags", "cv2")
    from .ros.bag_command import run

    run()
