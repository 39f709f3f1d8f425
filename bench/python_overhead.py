"""Times a reused stereo.Matcher against stereo_process, in turns, on one thread.

usage: PYTHONPATH=build/python python_overhead.py build/bench/libprocess_call.so
"""

import ctypes
import sys
import time
from pathlib import Path

import numpy as np
import stereo

RUNS = 300
WANT_CONFIDENCE = 1
SAMPLE = Path(__file__).resolve().parents[1] / "data"


def measure(module: ctypes.CDLL, method: str, width: int, height: int) -> tuple[float, float]:
    """Median milliseconds: of the C call, and of what Python adds to the call before it."""
    planes = (
        np.atleast_3d(stereo.read_image(SAMPLE / f"{side}.png"))[..., 0]
        for side in ("left", "right")
    )
    left, right = (np.tile(view, (3, 3))[:height, :width].copy() for view in planes)
    processor = ctypes.c_void_p(module.create_processor(method.encode(), WANT_CONFIDENCE))
    matcher = stereo.Matcher(method=method, disparities=64, backend="cpu", threads=1, warn=False)
    in_c, in_python = [], []
    for _ in range(RUNS):
        in_c.append(module.time_process(processor, left.ctypes, right.ctypes, width, height))
        start = time.thread_time()
        _ = matcher(left, right).disparity
        in_python.append(1000 * (time.thread_time() - start))
    return float(np.median(in_c)), float(np.median(np.subtract(in_python, in_c)))


def main() -> None:
    module = ctypes.CDLL(sys.argv[1])
    module.create_processor.restype = ctypes.c_void_p
    module.time_process.restype = ctypes.c_double
    for method, width, height in ("sad", 96, 48), ("sad", 640, 480), ("sgm", 640, 480):
        in_c, added = measure(module, method, width, height)
        print(
            f"{method} {width}x{height}x64: C {in_c:.3f} ms; Python adds "
            f"{1000 * added:.0f} µs, {added / in_c:.1%}"
        )


if __name__ == "__main__":
    main()
