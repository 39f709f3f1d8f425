"""Runs a table of layers. In float64 it gives exactly what src/reference/network does.

Features are (batch, height, width, channels). Disparities are in sixteenths of a pixel.
"""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from .arithmetic import BYTE_LIMIT, blend, compand, count_bits, floored
from .grid import children, grid_of, neighbours, parents, samples, take
from .layers import CANDIDATES, DESCRIPTOR, DESCRIPTOR_MATRICES, REFINER, Kind, Layer
from .weights import Quantised

INVALID = -32768
OUTSIDE_COST = 40
CONTRAST_GAIN = 16
SEED_AGREEMENT = 32
BURNT_OUT = 250
SKY_CONFIDENCE = -64
WINDOW = tuple((x, y) for y in range(-2, 3) for x in range(-2, 3) if x or y)
SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))
CROSS = ((0, 0), (-2, 0), (2, 0), (0, -2), (0, 2))


class Map(NamedTuple):
    disparity: Tensor
    intensity: Tensor
    confidence: Tensor


class Matches(NamedTuple):
    """What the refiner starts from, each (batch, height, width)."""

    image: Tensor  # the left view
    left: Tensor  # descriptors, int32
    right: Tensor
    measured: Tensor  # with holes
    filled: Tensor


def scale_of(level: int) -> int:
    return 1 << (level + 1) // 2


def convolve(features: Tensor, weights: Quantised, spacing: int = 0) -> Tensor:
    side = 3 if spacing else 1
    kernel = weights.matrix.reshape(len(weights.bias), side, side, -1).permute(0, 3, 1, 2)
    planes = features.permute(0, 3, 1, 2)
    sums = functional.conv2d(planes, kernel, weights.bias, 1, spacing, max(spacing, 1))
    return sums.permute(0, 2, 3, 1)


def contrast(image: Tensor) -> Tensor:
    steps = take(image, neighbours(grid_of(image), WINDOW)) - image[..., None]
    return compand(CONTRAST_GAIN * steps)


def run_weighted(layer: Layer, weights: Quantised, inputs: list[Tensor]) -> Tensor:
    joined = torch.cat(inputs, -1) if len(inputs) > 1 else inputs[0]
    sums = convolve(joined, weights, layer.spacing)
    if layer.kind is Kind.SIGNS:
        return sums
    lowest = 0 if layer.kind is Kind.RELU else -BYTE_LIMIT
    return floored(functional.hardtanh(sums, lowest, BYTE_LIMIT))


def describe(weights: Sequence[Quantised], images: Tensor) -> Tensor:
    """The 32 sums whose signs are each pixel's descriptor."""
    outputs = [contrast(images.to(weights[0].matrix.dtype))]
    for layer, own in zip(DESCRIPTOR[1:], weights[:DESCRIPTOR_MATRICES], strict=True):
        outputs.append(run_weighted(layer, own, [outputs[i] for i in layer.inputs]))
    return outputs[-1]


def matching_costs(matches: Matches, level: int, disparities: Tensor) -> Tensor:
    """Of each disparity along the last axis."""
    image = grid_of(matches.left)
    at = samples(image, level)
    whole = ((disparities.int() + 8) >> 4)[..., None, :]
    column = (at % image.width).int()[..., None] - whole
    inside = (column >= 0) & (column < image.width)
    partner = at[..., None] - whole * inside
    right = matches.right.flatten(1).gather(1, partner.flatten(1)).view_as(partner)
    distances = count_bits(take(matches.left, at)[..., None] ^ right)
    total = distances.masked_fill(~inside, OUTSIDE_COST).sum(-2, dtype=torch.int32)
    return total * (16 // at.shape[-1]) // 4 - OUTSIDE_COST


def seed(matches: Matches) -> Map:
    gap = (matches.measured - matches.filled).abs()
    agreement = (SEED_AGREEMENT - gap).clamp(min=-SEED_AGREEMENT // 2)
    confidence = agreement.masked_fill(matches.measured == INVALID, -SEED_AGREEMENT)
    return Map(matches.filled, matches.image, confidence)


def guess_sky(seeded: Map, lowest: int) -> Map:
    """The rest of the layer SEED: burnt-out holes start at the far end of the range."""
    is_sky = (seeded.confidence == -SEED_AGREEMENT) & (seeded.intensity >= BURNT_OUT)
    return seeded._replace(
        disparity=seeded.disparity.masked_fill(is_sky, lowest),
        confidence=seeded.confidence.masked_fill(is_sky, SKY_CONFIDENCE),
    )


@torch.no_grad()
def inspect(matches: Matches, level: int, own: Map) -> Tensor:
    centre, scale = own.disparity[..., None], scale_of(level)
    steps = take(own.disparity, neighbours(grid_of(centre), SIDES)) - centre
    around = centre + 16 * scale * torch.arange(-1, 2, device=centre.device)
    costs = matching_costs(matches, level, around).to(centre.dtype)
    return torch.cat([compand(steps * (2 / scale)), costs, own.confidence[..., None]], -1)


def shrink(features: Tensor) -> Tensor:
    planes = features.permute(0, 3, 1, 2)
    # At an odd edge, the mean of the pixels that exist equals that of the clamped ones.
    return floored(functional.avg_pool2d(planes, 2, ceil_mode=True) + 0.5).permute(0, 2, 3, 1)


def enlarge(features: Tensor, height: int, width: int) -> Tensor:
    planes = functional.interpolate(features.permute(0, 3, 1, 2), scale_factor=2.0)
    return planes.permute(0, 2, 3, 1)[:, :height, :width]


def pool(finer: Map, features: Tensor) -> Map:
    at = children(grid_of(features))
    trust = take(features[..., 0].to(finer.disparity.dtype), at)
    intensity = (take(finer.intensity, at).mean(-1) + 0.5).floor()
    return Map(blend(take(finer.disparity, at), trust), intensity, trust.detach().amax(-1))


def list_candidates(coarser: Map, own: Map) -> Map:
    grid = grid_of(own.disparity)

    def field(coarse: Tensor, fine: Tensor) -> Tensor:
        near = take(coarse, parents(grid))
        first, across, down, diagonal = near.unbind(-1)
        between = floored((9 * first + 3 * (across + down) + diagonal + 8) / 16)
        return torch.cat([between[..., None], near, take(fine, neighbours(grid, CROSS))], -1)

    return Map(*map(field, coarser, own))


@torch.no_grad()
def propose(matches: Matches, level: int, own: Map, candidates: Map, dtype: torch.dtype) -> Tensor:
    steps = candidates.disparity - candidates.disparity[..., :1]
    channels = [
        compand(steps * (2 / scale_of(level))),
        matching_costs(matches, level, candidates.disparity),
        compand(4 * (candidates.intensity - own.intensity[..., None])),
        candidates.confidence,
    ]
    return torch.stack([channel.to(dtype) for channel in channels], -1).flatten(-2)


def select(level: int, own: Map, candidates: Map, outputs: Tensor) -> Map:
    scores, correction, confidence = outputs.to(own.disparity.dtype).split([CANDIDATES, 1, 1], -1)
    step = floored((correction[..., 0] * scale_of(level) + 2) / 4)
    disparity = (blend(candidates.disparity, scores) + step).clamp(INVALID + 1, -INVALID - 1)
    return Map(disparity, own.intensity, confidence[..., 0])


def refine(weights: Sequence[Quantised], matches: Matches, seeded: Map) -> list[Map]:
    """The refined map of each level, finest first."""
    unused = iter(weights[DESCRIPTOR_MATRICES:])
    dtype = weights[0].matrix.dtype
    features: dict[int, Tensor] = {}
    maps: dict[int, Map] = {}
    candidates: dict[int, Map] = {}  # by level
    refined: list[Map] = []
    for index, layer in enumerate(REFINER):
        level, inputs = layer.level, layer.inputs
        if layer.fan_in:
            sources = [features[i] for i in inputs]
            features[index] = run_weighted(layer, next(unused), sources)
        elif layer.kind is Kind.CONTRAST:
            features[index] = contrast(matches.image.to(dtype))
        elif layer.kind is Kind.SEED:
            maps[index] = seeded
        elif layer.kind is Kind.INSPECT:
            features[index] = inspect(matches, level, maps[inputs[0]]).to(dtype)
        elif layer.kind is Kind.SHRINK:
            features[index] = shrink(features[inputs[0]])
        elif layer.kind is Kind.POOL:
            maps[index] = pool(maps[inputs[0]], features[inputs[1]])
        elif layer.kind is Kind.ENLARGE:
            height, width, _ = grid_of(matches.image).coarser(level)
            features[index] = enlarge(features[inputs[0]], height, width)
        elif layer.kind is Kind.PROPOSE:
            own = maps[inputs[1]]
            candidates[level] = list_candidates(maps[inputs[0]], own)
            features[index] = propose(matches, level, own, candidates[level], dtype)
        elif layer.kind is Kind.SELECT:
            chosen = select(level, maps[inputs[1]], candidates[level], features[inputs[2]])
            maps[index] = chosen._replace(confidence=chosen.confidence.detach())
            refined.insert(0, chosen)
    return refined
