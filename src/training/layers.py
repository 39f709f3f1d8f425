"""The two networks, as tables of layers. src/core/network/network.h defines each kind."""

from dataclasses import dataclass
from enum import Enum, auto

WORD = 4  # channels
CONTRASTS = 24
CANDIDATES = 10


class Kind(Enum):
    CONTRAST = auto()
    RELU = auto()
    LINEAR = auto()
    SIGNS = auto()
    SEED = auto()
    INSPECT = auto()
    SHRINK = auto()
    POOL = auto()
    ENLARGE = auto()
    PROPOSE = auto()
    SELECT = auto()
    FINISH = auto()


@dataclass(frozen=True)
class Layer:
    kind: Kind
    level: int
    channels: int
    inputs: tuple[int, ...]  # earlier layers of the same table
    spacing: int  # of a 3x3 convolution's taps; 0 for a single tap
    fan_in: int  # weights for each channel; 0 if it has none


class Table(list[Layer]):
    def add(self, kind: Kind, level: int, channels: int, *inputs: int, spacing: int = 0) -> int:
        fan_in = 0
        if kind in (Kind.RELU, Kind.LINEAR, Kind.SIGNS):
            fan_in = sum(self[i].channels for i in inputs) * (9 if spacing else 1)
        self.append(Layer(kind, level, channels, inputs, spacing, fan_in))
        return len(self) - 1

    def add_3x3(self, source: int, widths: tuple[int, ...]) -> int:
        for channels in widths:
            source = self.add(Kind.RELU, self[source].level, channels, source, spacing=1)
        return source


def descriptor() -> Table:
    table = Table()
    contrast = table.add(Kind.CONTRAST, 0, CONTRASTS)
    filtered = table.add(Kind.LINEAR, 0, 8, contrast)
    near = table.add(Kind.RELU, 0, 16, filtered, spacing=1)
    wide = table.add(Kind.RELU, 0, 8, near, spacing=3)
    table.add(Kind.SIGNS, 0, 32, contrast, near, wide)
    return table


# For each level, the channels of a 1x1 convolution and of the 3x3 ones after it.
ENCODER = [(16, 8), (16, 16), (24, 24), (32, 32), (48, 48), (48, 48), (48, 48, 48)]
DECODER = [(16, 8), (24, 8), (32, 24, 16), (48, 48, 32), (64, 48, 48), (64, 48, 48)]


def refiner() -> Table:
    """A U-Net that pools the map by trust going down, and chooses among candidates going up."""
    table = Table()
    maps = [table.add(Kind.SEED, 0, WORD)]
    features = table.add(Kind.CONTRAST, 0, CONTRASTS)
    skips: list[int] = []
    for level, widths in enumerate(ENCODER):
        if level:
            maps.append(table.add(Kind.POOL, level, WORD, maps[-1], features))
            features = table.add(Kind.SHRINK, level, table[features].channels, features)
        evidence = table.add(Kind.INSPECT, level, 2 * WORD, maps[level])
        mixed = table.add(Kind.RELU, level, widths[0], features, evidence)
        features = table.add_3x3(mixed, widths[1:])
        skips.append(features)

    refined = maps[-1]
    for level, widths in reversed(list(enumerate(DECODER))):
        context = table.add(Kind.ENLARGE, level, table[features].channels, features)
        candidates = table.add(Kind.PROPOSE, level, CANDIDATES * WORD, refined, maps[level])
        mixed = table.add(Kind.RELU, level, widths[0], candidates, context, skips[level])
        features = table.add_3x3(mixed, widths[1:])
        scores = table.add(Kind.LINEAR, level, CANDIDATES + 2, candidates, mixed, features)
        refined = table.add(Kind.SELECT, level, WORD, refined, maps[level], scores)
    table.add(Kind.FINISH, 0, 0, refined)
    return table


DESCRIPTOR = descriptor()
REFINER = refiner()
WEIGHTED = [layer for layer in DESCRIPTOR + REFINER if layer.fan_in]
DESCRIPTOR_MATRICES = sum(layer.fan_in > 0 for layer in DESCRIPTOR)
