"""The networks' integer arithmetic on floating-point tensors, so that gradients pass through it."""

import torch
from torch import Tensor

BYTE_LIMIT = 127
OCTAVE = 8  # the difference in score that halves a weight


def floored(values: Tensor) -> Tensor:
    """Rounds down in place, unseen by the gradient."""
    values.data.floor_()
    return values


def compand(values: Tensor) -> Tensor:
    """Fits a wide range into a byte: the slope falls from 1 to 1/4 at 32, and to 1/32 at 160."""
    result = values.clamp(-2176, 2176) / 32
    result = result.add(values.clamp(-160, 160), alpha=7 / 32)
    result = result.add(values.clamp(-32, 32), alpha=3 / 4)
    result.data.trunc_()
    return result


def blend(values: Tensor, scores: Tensor) -> Tensor:
    """The rounded mean of the last axis, weighted by a softmax of the scores."""
    scores = scores.to(values.dtype)
    with torch.no_grad():
        deficit = (scores.amax(-1, keepdim=True) - scores).int()
        weights = ((1024 - 64 * (deficit & 7)) >> (deficit >> 3)).to(values.dtype)
        total = weights.sum(-1)
        mean = ((weights * values).sum(-1) / total + 0.5).floor()
    if not torch.is_grad_enabled():
        return mean
    # The gradient is that of the smooth softmax, which the weights follow to within 6%.
    shares = torch.exp2((scores - scores.detach().amax(-1, keepdim=True)) / OCTAVE)
    smooth = (shares * values).sum(-1) / shares.sum(-1)
    return mean + (smooth - smooth.detach())


def count_bits(words: Tensor) -> Tensor:
    words = words - (words >> 1 & 0x55555555)
    words = (words & 0x33333333) + (words >> 2 & 0x33333333)
    return ((words + (words >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24


def pack_signs(sums: Tensor) -> Tensor:
    """Bit i is set where channel i is negative."""
    places = torch.arange(32, dtype=torch.int32, device=sums.device)
    return ((sums < 0).int() << places).sum(-1, dtype=torch.int32)
