"""Writes the library's two files, and reads the weights back; see src/core/network/network.h."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from .layers import DESCRIPTOR, REFINER, WEIGHTED, WORD, Kind, Layer
from .weights import Quantised

FOLDER = Path(__file__).resolve().parents[1] / "core" / "network"
MAX_LAYERS, MAX_CHANNELS = 80, 16 * WORD
HEADING = """\
/* Written by src/training/export.py, from src/training/layers.py. */
#include "core/network/network.h"

/* clang-format off */
"""


def count_words(layer: Layer) -> int:
    return layer.channels * (2 + layer.fan_in // WORD) if layer.fan_in else 0


def encode(weights: Quantised) -> bytes:
    scale = torch.exp2(weights.shift).round()
    matrix = (weights.matrix * scale[:, None]).unflatten(1, (-1, WORD)).transpose(0, 1)
    parts = ((weights.bias * scale, "<i4"), (weights.shift, "<i4"), (matrix, "i1"))
    return b"".join(part.detach().round().numpy().astype(form).tobytes() for part, form in parts)


def read_weights(folder: Path = FOLDER) -> list[Quantised]:
    """In float64."""
    weights = []
    with open(folder / "weights.bin", "rb") as file:
        for layer in WEIGHTED:
            bias, shift, matrix = (
                torch.tensor(np.fromfile(file, form, count * layer.channels), dtype=torch.float64)
                for form, count in (("<i4", 1), ("<i4", 1), ("i1", layer.fan_in))
            )
            matrix = matrix.view(-1, layer.channels, WORD).transpose(0, 1).flatten(1)
            scale = torch.exp2(shift).round()
            weights.append(Quantised(matrix / scale[:, None], bias / scale, shift))
    return weights


def check_limits(table: Sequence[Layer]) -> None:
    """What the library's kernels take for granted."""
    if len(table) > MAX_LAYERS:
        raise ValueError(f"a table has {len(table)} layers; the most is {MAX_LAYERS}")
    for index, layer in enumerate(table):
        if layer.channels % WORD or layer.channels > MAX_CHANNELS:
            raise ValueError(f"layer {index} must have channels in fours, up to {MAX_CHANNELS}")
        sources = [table[i].kind for i in layer.inputs]
        if layer.spacing and (
            layer.spacing not in (1, 3) or sources not in ([Kind.RELU], [Kind.LINEAR])
        ):
            raise ValueError(f"layer {index} is 3x3, so must read one convolution, 1 or 3 apart")


def table_lines() -> Iterator[str]:
    offset = 0
    for name, table in (("DESCRIPTOR", DESCRIPTOR), ("REFINER", REFINER)):
        check_limits(table)
        yield f"static const layer {name}_LAYERS[] = {{"
        yield "    /* index: kind, level, words, spacing, weights, input_count, inputs */"
        for index, layer in enumerate(table):
            numbers = f"{layer.level}, {layer.channels // WORD}, {layer.spacing}, "
            numbers += f"{offset if layer.fan_in else 0}, {len(layer.inputs)}"
            inputs = ", ".join(map(str, layer.inputs or (0,)))
            yield f"    /* {index:2} */ {{LAYER_{layer.kind.name}, {numbers}, {{{inputs}}}}},"
            offset += count_words(layer)
        yield "};"
        yield f"const network {name}_NETWORK = {{{name}_LAYERS, {len(table)}}};\n"
    yield "/* clang-format on */"


def table_text() -> str:
    return HEADING + "".join(f"{line}\n" for line in table_lines())


def export(weights: Sequence[Quantised], folder: Path = FOLDER) -> None:
    (folder / "weights.bin").write_bytes(b"".join(map(encode, weights)))
    (folder / "layers.c").write_text(table_text())
