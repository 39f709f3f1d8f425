#!/usr/bin/env python3
"""Time stereo beside OpenCV, in one run, on the same pixels and the same device.

Times are wall-clock medians in milliseconds. Needs numpy and OpenCV 4.6 or later.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]
WINDOW = 9
# The hardware limit: a cell (a pixel at one disparity) takes at least three four-byte SAD
# instructions, for its column of nine rows.
INSTRUCTIONS_PER_CELL = 3
SAD_RATES = {"H100": 16.7e12}  # vabsdiff4 a second, by part of the device's name

Image = NDArray[Any]


class Size(NamedTuple):
    width: int
    height: int
    disparities: int

    def __str__(self) -> str:
        return "x".join(map(str, self))


SIZES = [Size(1242, 375, 128), Size(1920, 1080, 128), Size(3840, 2160, 256)]


@dataclass
class Workload:
    size: Size
    left: Image
    right: Image
    files: list[Path]  # the same pixels, for the command


@dataclass
class Timing:
    name: str
    device: str
    resident_ms: float
    host_ms: float


class NotComparable(Exception):
    """A measurement that would mislead."""


# ---- The pairs ----


def read_grey(path: Path) -> Image:
    image = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if image is None:
        sys.exit(f"{path}: not a readable image")
    return image


def make_workload(pair: list[Image], pair_disparities: int, size: Size, folder: Path) -> Workload:
    """Scales the pair until its disparities fill the range, then tiles it."""
    scale = size.disparities / pair_disparities
    views, files = [], [folder / "left.pgm", folder / "right.pgm"]
    for image, path in zip(pair, files, strict=True):
        tile = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        tiled = np.tile(tile, (size.height // tile.shape[0] + 1, size.width // tile.shape[1] + 1))
        views.append(np.ascontiguousarray(tiled[: size.height, : size.width]))
        cv2.imwrite(str(path), views[-1])
    return Workload(size, views[0], views[1], files)


# ---- OpenCV ----


def median_ms(call: Callable[[], object]) -> float:
    """After a warm-up, repeats for 0.3 s, and at least three times."""
    call()
    seconds: list[float] = []
    while len(seconds) < 3 or sum(seconds) < 0.3:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return 1000 * statistics.median(seconds)


def require_matches(disparity: Image) -> None:
    if np.mean(disparity > 0) < 0.05:
        raise NotComparable("OpenCV matched almost nothing; is the pair rectified, left first?")


def block_matcher(disparities: int) -> Any:
    matcher = cv2.StereoBM.create(disparities, WINDOW)
    matcher.setTextureThreshold(0)  # any other value rules out OpenCL
    return matcher


def require_opencl_kernel(work: Workload, left: Any, right: Any) -> None:
    """OpenCV falls back to the CPU without a word. Only that path heeds the left-right setting."""
    matcher = block_matcher(work.size.disparities)
    plain = matcher.compute(left, right).get()
    require_matches(plain)
    matcher.setDisp12MaxDiff(0)
    checked = matcher.compute(left, right).get()
    if np.count_nonzero(checked >= 0) < 0.999 * np.count_nonzero(plain >= 0):
        raise NotComparable("OpenCV ran StereoBM on the CPU instead of this OpenCL device")


def time_bm_opencl(work: Workload, device: str) -> Timing:
    # OpenCV reads this when it first uses OpenCL.
    os.environ.setdefault("OPENCV_OPENCL_DEVICE", f":ALL:{device.split(':')[0]}")
    if not (cv2.ocl.haveOpenCL() and cv2.ocl.useOpenCL()):
        raise NotComparable(f"OpenCV cannot use OpenCL on {device}")
    upload: Any = cv2.UMat
    matcher, left, right = (
        block_matcher(work.size.disparities),
        upload(work.left),
        upload(work.right),
    )
    require_opencl_kernel(work, left, right)
    result = matcher.compute(left, right)

    def resident() -> None:
        matcher.compute(left, right, result)
        cv2.ocl.finish()

    def host_to_host() -> None:
        matcher.compute(upload(work.left), upload(work.right), result).get()

    used = cv2.ocl.Device.getDefault().name()
    if used != device:
        raise NotComparable(f"OpenCV ran on {used}, and stereo on {device}")
    return Timing("OpenCV StereoBM", used, median_ms(resident), median_ms(host_to_host))


def filtered_block_matcher(disparities: int) -> Any:
    """With the left-right check and speckle filter, which our standard preset has too."""
    matcher = block_matcher(disparities)
    matcher.setDisp12MaxDiff(1)
    matcher.setSpeckleWindowSize(100)
    matcher.setSpeckleRange(32)  # in sixteenths of a pixel
    return matcher


def time_on_cpu(name: str, matcher: Any, work: Workload) -> Timing:
    result = matcher.compute(work.left, work.right)
    require_matches(result)
    elapsed = median_ms(lambda: matcher.compute(work.left, work.right, result))
    return Timing(name, f"{cv2.getNumThreads()} threads", elapsed, elapsed)


def time_bm_cpu(work: Workload, _device: str) -> Timing:
    return time_on_cpu("OpenCV StereoBM", filtered_block_matcher(work.size.disparities), work)


def time_sgbm_cpu(work: Workload, _device: str) -> Timing:
    """Its fastest mode, with the filters that our standard preset has."""
    matcher = cv2.StereoSGBM.create(
        numDisparities=work.size.disparities,
        blockSize=3,
        P1=72,
        P2=288,
        disp12MaxDiff=1,
        uniquenessRatio=5,
        speckleWindowSize=100,
        speckleRange=2,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )
    return time_on_cpu("OpenCV StereoSGBM, 3-way", matcher, work)


# What each of our (method, back end) pairs is measured against.
PEERS: dict[tuple[str, str], Callable[[Workload, str], Timing]] = {
    ("sad", "opencl"): time_bm_opencl,
    ("sad", "cpu"): time_bm_cpu,
    ("sgm", "cpu"): time_sgbm_cpu,
}


# ---- stereo ----


def time_ours(stereo: Path, flags: dict[str, object], work: Workload) -> Timing:
    given = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    command = [str(stereo), "bench", "--json", *given, *map(str, work.files)]
    # An OpenCL loader may cut short the list of drivers in this process's own environment.
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ)
    if done.returncode:
        raise NotComparable(f"stereo bench ended with {done.returncode}: {done.stderr.strip()}")
    report = json.loads(done.stdout.splitlines()[0])
    if not report["verified"]:
        raise NotComparable("our output differs from the reference")
    name = f"stereo {report['method']} {report['preset']} ({report['variant']})"
    return Timing(name, report["device"], report["resident_ms"], report["host_ms"])


def time_all_ours(
    options: argparse.Namespace, method: str, backend: str, work: Workload
) -> Iterator[Timing]:
    flags = {
        "backend": backend,
        "method": method,
        "disparities": work.size.disparities,
        "threads": options.threads if backend == "cpu" else None,
        "device": options.device if backend == "opencl" else None,
    }
    for preset in options.presets:
        yield time_ours(options.stereo, {**flags, "preset": preset}, work)
    for variant in options.variants if backend == "opencl" else options.cpu_variants:
        yield time_ours(options.stereo, {**flags, "preset": "standard", "variant": variant}, work)


# ---- The report ----


def limit_ms(size: Size, device: str, rate: float | None) -> float | None:
    rate = rate or next((known for name, known in SAD_RATES.items() if name in device), None)
    cells = size.width * size.height * size.disparities
    return 1000 * INSTRUCTIONS_PER_CELL * cells / rate if rate else None


def print_table(ours: list[Timing], peer: Timing, limit: float | None) -> None:
    print(f"  ours on {ours[0].device}; OpenCV on {peer.device}")
    heading = f"  {'':34}{'resident':>10}{'speed-up':>10}{'host':>10}{'speed-up':>10}"
    print(heading + (f"  share of the {limit:.3f} ms limit" if limit else ""))
    for row in [peer, *ours]:
        print(
            f"  {row.name:34}{row.resident_ms:10.3f}{peer.resident_ms / row.resident_ms:9.2f}x"
            f"{row.host_ms:10.3f}{peer.host_ms / row.host_ms:9.2f}x"
            + (f"{limit / row.resident_ms:8.1%}" if limit else "")
        )


def compare(options: argparse.Namespace, method: str, backend: str, work: Workload) -> bool:
    print(f"\n{work.size}, {method}, {backend}", flush=True)
    try:
        ours = list(time_all_ours(options, method, backend, work))
        peer = PEERS[method, backend](work, ours[0].device)
    except NotComparable as reason:
        print(f"  not compared: {reason}", file=sys.stderr)
        return False
    has_limit = (method, backend) == ("sad", "opencl")
    limit = limit_ms(work.size, ours[0].device, options.sad_rate) if has_limit else None
    print_table(ours, peer, limit)
    return True


def compare_whole_jobs(options: argparse.Namespace, folder: Path) -> None:
    """From the pair's files to a 16-bit PNG: our whole process, but only OpenCV's calls."""
    out, disparities = str(folder / "out.png"), -(-options.pair_disparities // 16) * 16
    command = [options.stereo, "--backend=cpu", f"--threads={options.threads}", *options.pair, out]

    def opencv() -> None:
        disparity = filtered_block_matcher(disparities).compute(*map(read_grey, options.pair))
        cv2.imwrite(out, disparity.clip(0).astype(np.uint16) << 4)

    def ours(*flags: str) -> float:
        run = partial(subprocess.run, check=True, capture_output=True)
        run([*command, *flags, "--verify"])
        return median_ms(lambda: run([*command, *flags]))

    print(f"\nfiles to file, {options.pair[0].name}, {disparities} disparities, cpu")
    peer = median_ms(opencv)
    for name, elapsed in [
        ("OpenCV imread, StereoBM, imwrite", peer),
        ("stereo, the whole process", ours(f"--disparities={disparities}")),
        ("the same, estimating the range", ours()),
    ]:
        print(f"  {name:34}{elapsed:10.3f}{peer / elapsed:9.2f}x")


def parse_size(text: str) -> Size:
    match = re.fullmatch(r"([1-9]\d*)x([1-9]\d*)x([1-9]\d*)", text)
    if not match or int(match[3]) % 16 or int(match[3]) >= int(match[1]):
        raise argparse.ArgumentTypeError(
            f"{text} is not like 1920x1080x128; OpenCV needs a multiple of 16 below the width"
        )
    return Size(*map(int, match.groups()))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    sample = [ROOT / "data" / "left.png", ROOT / "data" / "right.png"]
    add("--stereo", type=Path, default=ROOT / "build" / "stereo", help="default: build/stereo")
    add("--pair", type=Path, nargs=2, default=sample, metavar="IMAGE", help="default: data/")
    add("--pair-disparities", type=int, default=64, metavar="N", help="its range; default: 64")
    add("--sizes", type=parse_size, nargs="+", default=SIZES, metavar="WxHxD")
    add("--backends", nargs="+", choices=["opencl", "cpu"], default=["opencl", "cpu"])
    add("--presets", nargs="+", default=["raw", "standard"], help="default: raw standard")
    add("--variants", nargs="+", default=[], help="further OpenCL variants to time as standard")
    add("--cpu-variants", nargs="+", default=[], help="the same for the CPU, such as avx2")
    add("--device", help="an OpenCL device, as in `stereo devices`")
    add("--threads", type=int, default=len(os.sched_getaffinity(0)), help="for both, on the CPU")
    add("--sad-rate", type=float, help="the device's four-byte SADs a second; known for the H100")
    options = parser.parse_args()
    if min(options.threads, options.pair_disparities) < 1:
        parser.error("--threads and --pair-disparities must be positive")
    if not options.stereo.is_file():
        parser.error(f"{options.stereo} is missing; build it, or name it with --stereo")
    options.stereo = options.stereo.resolve()
    return options


def main() -> int:
    options = parse_options()
    cv2.setNumThreads(options.threads)
    pair = [read_grey(path) for path in options.pair]
    print(f"OpenCV {cv2.__version__}, window {WINDOW}; median milliseconds")
    compared = []
    with tempfile.TemporaryDirectory() as folder:
        for size in options.sizes:
            work = make_workload(pair, options.pair_disparities, size, Path(folder))
            for method, backend in PEERS:
                if backend in options.backends:
                    compared.append(compare(options, method, backend, work))
        if "cpu" in options.backends:
            compare_whole_jobs(options, Path(folder))
    return 0 if all(compared) else 1


if __name__ == "__main__":
    sys.exit(main())
