"""Finds a stereo camera in a bag, and reads its pairs."""

import re
from collections.abc import Iterator

import cv2
from rosbags.highlevel import AnyReader

from .inputs import CameraInfo, Message, View, to_camera_info, to_view
from .outputs import IMAGE
from .pairing import Synchroniser

COMPRESSED_IMAGE = "sensor_msgs/msg/CompressedImage"
PARTNERS = {"left": "right", "cam0": "cam1", "infra1": "infra2", "fisheye1": "fisheye2"}
QUEUE_SIZE = 100  # a recorder may write many images of one camera before the other's


def topics_of(bag: AnyReader, *kinds: str) -> list[str]:
    return sorted({each.topic for each in bag.connections if each.msgtype in kinds})


def image_topics(bag: AnyReader, left: str | None, right: str | None) -> tuple[str, str]:
    """The given ones, or else the only pair that the names suggest."""
    topics = topics_of(bag, IMAGE, COMPRESSED_IMAGE)
    if left and right:
        pairs = [(left, right)]
    else:
        pairs = [(topic, topic.replace(*words)) for topic in topics for words in PARTNERS.items()]
    pairs = [pair for pair in pairs if len(set(pair).intersection(topics)) == 2]
    if len(pairs) != 1:
        raise ValueError(
            f"name two of the bag's image topics with --left and --right: {', '.join(topics)}"
            if topics
            else "the bag has no images; record both cameras' image topics"
        )
    return pairs[0]


def info_topic(image_topic: str) -> str:
    return re.sub(r"[^/]*(/compressed)?$", "camera_info", image_topic, count=1)


def messages(bag: AnyReader, topics: list[str]) -> Iterator[tuple[str, int, Message]]:
    """Each with its topic, and the time at which it was recorded."""
    connections = [each for each in bag.connections if each.topic in topics]
    if connections:  # none would mean all
        for connection, time, data in bag.messages(connections):
            yield connection.topic, time, bag.deserialize(data, connection.msgtype)


def first_info(bag: AnyReader, topic: str) -> CameraInfo | None:
    return next((to_camera_info(info) for _, _, info in messages(bag, [topic])), None)


def decode(image: Message) -> View:
    if not hasattr(image, "format"):
        return to_view(image)
    pixels = cv2.imdecode(image.data, cv2.IMREAD_UNCHANGED) if len(image.data) else None
    if pixels is None:
        raise ValueError(f"cannot decode an image of the format '{image.format}'; use JPEG or PNG")
    if pixels.ndim == 3:
        return View(image.header, pixels, colour="bgr")
    mosaic = re.match(r"bayer_([rgb]{4})", image.format)
    return View(image.header, pixels, bayer=mosaic[1] if mosaic else None)


def read_pairs(
    bag: AnyReader, images: tuple[str, str], tolerance: float, infos: list[CameraInfo | None]
) -> Iterator[tuple[int, View, View]]:
    """Each with the time at which it was recorded. Keeps `infos` up to date meanwhile."""
    info_topics = [info_topic(topic) for topic in images]
    # The first images may have been recorded before any camera_info.
    infos[:] = [first_info(bag, topic) for topic in info_topics]
    synchroniser = Synchroniser(tolerance, QUEUE_SIZE)
    for topic, time, message in messages(bag, [*images, *info_topics]):
        if topic in info_topics:
            infos[info_topics.index(topic)] = to_camera_info(message)
        elif pair := synchroniser.add(images.index(topic), message):
            yield time, decode(pair[0]), decode(pair[1])
