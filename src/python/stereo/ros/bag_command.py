"""Turn the stereo images of a ROS 1 bag, a ROS 2 bag or an MCAP file into depth."""

import argparse
import itertools
import re
import sys
import warnings
from pathlib import Path

from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.rosbag1 import ReaderError as Bag1Error
from rosbags.rosbag2 import ReaderError as Bag2Error
from rosbags.typesys import Stores, get_typestore

from . import bag_reader, bag_writer, outputs
from .pipeline import FAILURES, MATCHER_KEYWORDS, Pipeline, check_keywords

USUAL_TOPICS = ["depth/image", "depth/camera_info"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="stereo-bag", description=__doc__)
    add = parser.add_argument
    add("bag", type=Path, metavar="BAG", help="a .bag, .mcap or .db3 file, or a ROS 2 bag's folder")
    add("output", type=Path, metavar="FOLDER", help="a new folder")
    add(
        "--format",
        choices=["png", "npy", "mcap"],
        default="png",
        help="depth in millimetres (default), depth in metres, or a ROS 2 bag",
    )
    add("--topic", action="append", choices=outputs.TOPICS, help="for mcap; may be repeated")
    add("--left", metavar="TOPIC", help="the left images; default: found by name")
    add("--right", metavar="TOPIC", help="the right images")
    add("--images", choices=["raw", "rectified"], help="default: rectified if 'rect' is in TOPIC")
    add("--calib", action="append", default=[], metavar="FILE", help="instead of camera_info")
    add("--mask", metavar="FILE", help="of the left image's size; 0 where nothing is matched")
    add("--tolerance", type=float, default=0, metavar="SECONDS", help="between a pair's stamps")
    matching = parser.add_argument_group("matching, as in the stereo command")
    for name, text in MATCHER_KEYWORDS.items():
        matching.add_argument(
            f"--{name.replace('_', '-')}",
            type=int if name in ("input_bits", "threads") else str,
            metavar="VALUE",
            help=text.replace("%", "%%"),
        )
    given = parser.parse_args()
    if bool(given.left) != bool(given.right):
        parser.error("give both --left and --right")
    if given.topic and given.format != "mcap":
        parser.error("--topic needs --format mcap")
    if not 0 <= given.tolerance <= 1:
        parser.error("--tolerance takes 0 to 1 seconds, as in 0.01")
    values = {name: getattr(given, name) for name in MATCHER_KEYWORDS}
    try:
        given.keywords = check_keywords(values)
    except ValueError as error:
        parser.error(str(error))
    return given


def convert(bag: AnyReader, given: argparse.Namespace) -> None:
    topics = bag_reader.image_topics(bag, given.left, given.right)
    images = given.images or ("rectified" if re.search("[/_]rect", topics[0]) else "raw")
    calibration = " and ".join(given.calib) or f"camera_info, as {images} images"
    print(f"matching {topics[0]} and {topics[1]} with {calibration}")
    cloud = "points2" in (given.topic or ())
    pipeline = Pipeline(given.keywords, images == "raw", given.calib, given.mask)
    pairs = bag_reader.read_pairs(bag, topics, given.tolerance, pipeline.infos)
    frames = ((time, *pipeline.match(left, right, cloud)) for time, left, right in pairs)
    # The usual failures show in the first frame, and then leave no folder behind.
    first = next(frames, None)
    if not first:
        raise ValueError("no two images have the same stamp; set --tolerance, as in 0.01")
    all_frames = itertools.chain([first], frames)
    if given.format == "mcap":
        count = bag_writer.write_bag(all_frames, given.output, given.topic or USUAL_TOPICS)
    else:
        count = bag_writer.write_files(all_frames, given.output, given.format)
    print(f"saved {count} frames in {given.output}")
    if unpaired := sum(bag.topics[topic].msgcount for topic in topics) - 2 * count:
        show_warning(f"{unpaired} of the images had no partner; a larger --tolerance may pair them")


def show_warning(message: Warning | str, *_: object, **__: object) -> None:
    print(f"stereo-bag: warning: {message}", file=sys.stderr)


def run() -> None:
    warnings.showwarning = show_warning
    given = parse_arguments()
    if not given.bag.exists():
        sys.exit(f"stereo-bag: {given.bag} does not exist; check the name")
    if given.output.exists():
        sys.exit(f"stereo-bag: {given.output} exists; name a new folder")
    try:
        # Bags from before ROS 2 Iron hold no definitions of their messages.
        with AnyReader([given.bag], default_typestore=get_typestore(Stores.ROS2_HUMBLE)) as bag:
            convert(bag, given)
    except (AnyReaderError, Bag1Error, Bag2Error) as error:
        sys.exit(f"stereo-bag: cannot read {given.bag} as a bag: {error}")
    except FAILURES as error:
        sys.exit(f"stereo-bag: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
