"""One step of training: new scenes, both networks' losses, and the descent."""

from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn import functional

from .arithmetic import pack_signs
from .kernels import DISPARITIES, Kernels, Scenes
from .model import Map, Matches, describe, guess_sky, refine, seed
from .phases import Phase
from .textures import make_textures
from .weights import UNIT, Quantised, Weights

OCCLUDED_WEIGHT = 0.3
COARSE_WEIGHT = 0.1
CONFIDENCE_UNIT = 20  # of its logit
FIGURES = ("loss", "bad before", "bad after")


def visibility(scenes: Scenes) -> tuple[Tensor, Tensor]:
    """Whether a left pixel's partner lies in the search, and whether the right view shows it."""
    left, right = scenes.disparities
    partner = torch.arange(left.shape[-1], device=left.device) - left
    searched = (left >= 0) & (left < DISPARITIES - 1) & (partner >= 0)
    seen = right.gather(-1, partner.round().long().clamp(0, left.shape[-1] - 1))
    return searched, searched & ((seen - left).abs() < 1)


def targets(truth: Tensor, weight: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
    """Each level's truth and weight. A pixel that covers several surfaces does not count."""
    highest, lowest, side = truth, truth, 1
    while True:
        yield truth, weight * (highest - lowest < 1 + 0.6 * side)
        truth, weight = functional.avg_pool2d(truth, 2), functional.avg_pool2d(weight, 2)
        highest, lowest = functional.max_pool2d(highest, 2), -functional.max_pool2d(-lowest, 2)
        side *= 2


def level_loss(phase: Phase, estimate: Map, level: int, truth: Tensor, weight: Tensor) -> Tensor:
    error = (estimate.disparity / 16 - truth).abs()
    doubt = functional.binary_cross_entropy_with_logits(
        estimate.confidence / CONFIDENCE_UNIT, (error <= 1 + level / 4).float(), reduction="none"
    )
    # The logarithm forgives gross errors; the second term counts those near a pixel once more.
    losses = torch.log1p(1.5 * error) + 0.5 * error**2 / (1 + error**2)
    losses = losses + phase.confidence_weight * doubt
    return (losses * weight).sum() / (weight.sum() + 1)


class Step:
    """Its inputs and outputs are tensors that stay in place, so that a CUDA graph can replay it."""

    def __init__(self, weights: Weights, phase: Phase, texture_seed: int) -> None:
        device = weights.matrices.device
        self.weights = weights
        self.phase = phase
        self.kernels = Kernels(phase)
        self.bank = make_textures(texture_seed, device)
        self.scene_seed = torch.zeros((), dtype=torch.int64, device=device)
        self.pace = torch.zeros((), device=device)
        self.totals = torch.zeros(len(FIGURES), device=device)

    def match(self, weights: list[Quantised], half: int) -> tuple[Scenes, Matches, Tensor]:
        """Half a batch, and a term whose gradient is that of the descriptor's loss."""
        shape = torch.Size(self.phase.half_batch)
        scenes = self.kernels.draw(2 * self.scene_seed + half, self.bank, shape)
        image = scenes.images[0]
        with torch.set_grad_enabled(half == 0):
            sums = describe(weights, scenes.images.flatten(0, 1))
        descriptors = pack_signs(sums).unflatten(0, (2, -1)).contiguous()
        paths = self.kernels.aggregate(image, descriptors)
        left, right = descriptors
        matches = Matches(image, left, right, *self.kernels.dense_maps(image, paths))
        if half:
            return scenes, matches, image.new_zeros(())
        searched, visible = visibility(scenes)
        weight = torch.where(visible, 1.0, OCCLUDED_WEIGHT * searched)
        of_bits = self.kernels.bit_gradients(descriptors, paths, scenes.disparities[0], weight)
        slope = (1 + (sums.detach() / UNIT) ** 2) ** -2  # of a smooth stand-in for the sign
        return scenes, matches, -(sums * (of_bits.flatten(0, 1).to(sums.dtype) * slope)).mean()

    def __call__(self) -> None:
        weights = self.weights.quantised(torch.bfloat16)
        drawn, matched, terms = zip(*(self.match(weights, half) for half in range(2)), strict=True)
        scenes = Scenes(*(torch.cat(halves, 1) for halves in zip(*drawn, strict=True)))
        matches = Matches(*(torch.cat(halves) for halves in zip(*matched, strict=True)))
        truth, (_, visible) = scenes.disparities[0], visibility(scenes)
        in_range = (truth >= 0) & (truth < DISPARITIES - 1)
        weight = torch.where(visible, 1.0, OCCLUDED_WEIGHT * in_range)

        seeded = guess_sky(seed(matches), 0) if self.phase.details else seed(matches)
        maps = refine(weights, matches, seeded)
        finest, *coarser = (
            level_loss(self.phase, own, level, *target)
            for level, (own, target) in enumerate(zip(maps, targets(truth, weight), strict=False))
        )
        self.weights.descend(finest + COARSE_WEIGHT * sum(coarser) + sum(terms), self.pace)

        def percent_bad(disparity: Tensor) -> Tensor:
            return 100 * (((disparity / 16 - truth).abs() > 1) & visible).sum() / visible.sum()

        figures = [finest.detach(), percent_bad(matches.filled), percent_bad(maps[0].disparity)]
        self.totals += torch.stack(figures)
