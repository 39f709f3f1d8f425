"""Saves results as a folder of depth files, or as a bag with the node's topics."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from .. import Result
from . import outputs
from .inputs import Message, nanoseconds

Frames = Iterable[tuple[int, Message, Result]]  # the time of recording, the header, the result

BAG_VERSION = 8


def write_files(frames: Frames, folder: Path, suffix: str) -> int:
    """Returns how many frames there were."""
    folder.mkdir(parents=True)
    count = 0
    for count, (_, header, result) in enumerate(frames, 1):
        # The number keeps frames apart whose stamps are equal.
        path = folder / f"{count - 1:06}_{nanoseconds(header)}.{suffix}"
        if suffix == "png":
            path.write_bytes(cv2.imencode(".png", outputs.depth_millimetres(result))[1].tobytes())
        else:
            np.save(path, outputs.depth_metres(result))
    return count


def write_bag(frames: Frames, folder: Path, topics: list[str]) -> int:
    """Returns how many frames there were."""
    store = get_typestore(Stores.ROS2_HUMBLE)

    def make(kind: str, /, **fields: Any) -> Message:
        return store.types[kind](**fields)

    count = 0
    with Writer(folder, version=BAG_VERSION, storage_plugin=StoragePlugin.MCAP) as bag:
        connections = {
            topic: bag.add_connection(f"/{topic}", outputs.TOPICS[topic][0], typestore=store)
            for topic in dict.fromkeys(topics)
        }
        for time, header, result in frames:
            for topic, connection in connections.items():
                kind, convert = outputs.TOPICS[topic]
                bag.write(
                    connection, time, store.serialize_cdr(convert(make, header, result), kind)
                )
            count += 1
    return count
