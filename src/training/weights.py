"""The trained parameters, their rounding to integers, and the optimiser's step."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from .layers import CONTRASTS, DESCRIPTOR_MATRICES, WEIGHTED, Kind, Layer

UNIT = 32  # the activation that stands for 1
WEIGHT_LIMIT = 63  # so that two products with a byte fit in 16 bits
MAX_SHIFT = 12

DESCRIPTOR_RATE, REFINER_RATE, BIAS_RATE = 0.005, 0.01, 0.002
MOMENTUM = 0.95
WEIGHT_DECAY = 0.03


class Quantised(NamedTuple):
    """A layer's integers, each row divided by 2 ** its shift."""

    matrix: Tensor
    bias: Tensor
    shift: Tensor


def rounded(values: Tensor) -> Tensor:
    return values.detach().round() + (values - values.detach())


def orthogonalised(matrices: Tensor) -> Tensor:
    """Brings all singular values near 1, by the Newton-Schulz iteration of the Muon optimiser."""
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-20)
    for _ in range(5):
        gram = matrices @ matrices.mT
        matrices = 3.4445 * matrices + (2.0315 * gram @ gram - 4.775 * gram) @ matrices
    return matrices


def initial_matrix(layer: Layer) -> Tensor:
    matrix = nn.init.orthogonal_(torch.empty(layer.channels, layer.fan_in))
    if layer.kind is Kind.SIGNS:  # the descriptor starts near a census transform
        matrix[:, CONTRASTS:] *= 0.1
        matrix[:CONTRASTS, :CONTRASTS] = torch.eye(CONTRASTS)
        return matrix
    gives_scores = layer.kind is Kind.LINEAR and layer.fan_in > CONTRASTS
    return matrix * (0.1 if gives_scores else 1.4)


class Weights(nn.Module):
    """All layers lie in one tensor, padded with zeros, so that a step takes few launches."""

    def __init__(self) -> None:
        super().__init__()
        rows = max(layer.channels for layer in WEIGHTED)
        matrices = torch.zeros(len(WEIGHTED), rows, max(layer.fan_in for layer in WEIGHTED))
        biases = torch.zeros(len(WEIGHTED), rows)
        for matrix, bias, layer in zip(matrices, biases, WEIGHTED, strict=True):
            matrix[: layer.channels, : layer.fan_in] = initial_matrix(layer)
            bias[: layer.channels] = 0.1 * (layer.kind is Kind.RELU)
        self.matrices, self.biases = nn.Parameter(matrices), nn.Parameter(biases)

        in_descriptor = torch.arange(len(WEIGHTED)) < DESCRIPTOR_MATRICES
        self.rates = nn.Parameter(torch.where(in_descriptor, DESCRIPTOR_RATE, REFINER_RATE), False)
        self.velocity = nn.Parameter(torch.zeros_like(matrices), False)
        self.bias_moments = nn.Parameter(torch.zeros(2, *biases.shape), False)

    def quantised(self, dtype: torch.dtype) -> list[Quantised]:
        largest = self.matrices.detach().abs().amax(2)
        shifts = torch.log2(WEIGHT_LIMIT / largest).floor().clamp(0, MAX_SHIFT)
        scale = torch.exp2(shifts).round()
        matrices = rounded(self.matrices * scale[..., None]) / scale[..., None]
        biases = rounded(self.biases * UNIT * scale) / scale
        return [
            Quantised(matrix[:rows, :columns], bias[:rows], shift[:rows])
            for matrix, bias, shift, (rows, columns) in zip(
                matrices.to(dtype),
                biases.to(dtype),
                shifts,
                ((layer.channels, layer.fan_in) for layer in WEIGHTED),
                strict=True,
            )
        ]

    @torch.no_grad()
    def descend(self, loss: Tensor, pace: Tensor) -> None:
        """Muon for the matrices and Adam for the biases, at `pace` times their full rates."""
        slope, bias_slope = torch.autograd.grad(loss, [self.matrices, self.biases])
        # Each layer's gradient is normalised, so that no odd scene outweighs the others.
        size = slope.norm(dim=(1, 2), keepdim=True) + 1e-20
        slope, bias_slope = slope / size, bias_slope / size[:, 0]

        self.velocity.lerp_(slope, 1 - MOMENTUM)
        direction = orthogonalised(slope.lerp(self.velocity, MOMENTUM))
        self.matrices -= (
            pace * self.rates[:, None, None] * (direction + WEIGHT_DECAY * self.matrices)
        )

        mean, square = self.bias_moments
        mean.lerp_(bias_slope, 0.1)
        square.lerp_(bias_slope**2, 0.02)
        self.biases -= pace * BIAS_RATE * mean / (square.sqrt() + 1e-8)
