#!/usr/bin/env python3
"""Feeds `stereo stream --live` at twice the rate that it can match, and reports how old its results
are, and its memory.

usage: live_latency.py LEFT_DIR RIGHT_DIR [OPTION...]

The pairs are repeated up to $FRAMES (default: 1000). The options go to `stereo stream`.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from threading import Thread
from typing import IO

import cv2
import numpy as np

STEREO = Path(os.environ.get("BUILD_DIR", Path(__file__).parents[1] / "build")) / "stereo"
FRAMES = int(os.environ.get("FRAMES", "1000"))
WARM_UP = 20  # frames, sent one at a time, which also give the match time


class Stream:
    """Each frame's tag holds the time at which it was sent."""

    def __init__(self, sink: IO[bytes], source: IO[bytes], frames: list[np.ndarray]) -> None:
        self.sink, self.source = sink, source
        self.frames = [frame.tobytes() for frame in frames]
        self.map_bytes = 0
        sink.write(b"YUV4MPEG2 W%d H%d Cmono\n" % frames[0].shape[::-1])

    def send(self, index: int) -> None:
        self.sink.write(b"FRAME Xsent=%f\n" % time.monotonic())
        self.sink.write(self.frames[index % len(self.frames)])
        self.sink.flush()

    def send_all(self, interval: float) -> None:
        start = time.monotonic()
        for index in range(FRAMES):
            time.sleep(max(start + index * interval - time.monotonic(), 0))
            self.send(index)
        self.sink.close()

    def receive(self) -> float | None:
        """The age of the next result in seconds, or None at the end."""
        if not self.map_bytes:
            width, height = (int(tag[1:]) for tag in self.source.readline().split()[1:3])
            self.map_bytes = 2 * width * height
        line = self.source.readline()
        self.source.read(self.map_bytes)
        return time.monotonic() - float(line.partition(b"=")[2]) if line else None


def read_grey(path: Path) -> np.ndarray:
    image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if image is None:
        sys.exit(f"{path} is not an image")
    return image


def resident_kib(process: int) -> int:
    pages = int(Path(f"/proc/{process}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGESIZE") // 1024


def measure(stream: Stream, process: int) -> None:
    alone = []
    for index in range(WARM_UP):
        stream.send(index)
        alone.append(stream.receive() or 0)
    match_time = float(np.median(alone))
    Thread(target=stream.send_all, args=(match_time / 2,)).start()
    ages, arrivals, memory = [], [], []
    for age in iter(stream.receive, None):
        ages.append(age / match_time)
        arrivals.append(time.monotonic() / match_time)
        memory.append(resident_kib(process))
    print(f"match time  {1000 * match_time:.1f} ms, from pipe to pipe")
    print(f"frames      {FRAMES} sent, {len(ages)} matched")
    print(
        f"age         median {np.median(ages):.2f}, 99th percentile {np.quantile(ages, 0.99):.2f},"
        f" most {max(ages):.2f} match times"
    )
    # On a busy machine, single matches take longer than the usual one.
    own_times = np.maximum(np.diff(arrivals), 1)
    print(f"            at most {max(ages[1:] / own_times):.2f} times what its own match took")
    tenth = len(memory) // 10
    print(f"memory      {memory[tenth]} KiB after a tenth, at most {max(memory[tenth:])} later")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    folders = (sorted(Path(folder).iterdir()) for folder in sys.argv[1:3])
    frames = [np.hstack([read_grey(path) for path in pair]) for pair in zip(*folders, strict=True)]
    command = [str(STEREO), "stream", "--live", *sys.argv[3:]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        assert process.stdin and process.stdout
        measure(Stream(process.stdin, process.stdout, frames), process.pid)


if __name__ == "__main__":
    main()
