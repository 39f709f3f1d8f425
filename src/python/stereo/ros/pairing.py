"""Pairs the images of two cameras by their stamps."""

from collections import deque

from .inputs import Message, nanoseconds

USUAL_TOLERANCE = 0.01  # seconds; under half a frame at up to 50 frames a second


class Synchroniser:
    def __init__(self, tolerance: float, queue_size: int) -> None:
        """`tolerance` is in seconds; 0 asks for equal stamps."""
        self._tolerance = round(tolerance * 1e9)
        self._waiting: list[deque[Message]] = [deque(maxlen=queue_size) for _ in range(2)]

    def add(self, camera: int, image: Message) -> tuple[Message, Message] | None:
        """The left and right image, if this one completes a pair. Older ones are then dropped."""
        own, others = self._waiting[camera], self._waiting[1 - camera]
        gaps = [abs(nanoseconds(other.header) - nanoseconds(image.header)) for other in others]
        if not gaps or min(gaps) > self._tolerance:
            own.append(image)
            return None
        own.clear()
        for _ in range(gaps.index(min(gaps))):
            others.popleft()
        partner = others.popleft()
        return (partner, image) if camera else (image, partner)
