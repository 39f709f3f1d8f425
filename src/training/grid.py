"""Which pixels a layer reads: flat indices of shape (height, width, taps), clamped to the plane."""

from functools import cache
from typing import NamedTuple

import torch
from torch import Tensor

Offsets = tuple[tuple[int, int], ...]  # x, y
SQUARE: Offsets = ((0, 0), (1, 0), (0, 1), (1, 1))


class Grid(NamedTuple):
    height: int
    width: int
    device: torch.device

    def coarser(self, levels: int = 1) -> "Grid":
        return Grid(-(-self.height >> levels), -(-self.width >> levels), self.device)

    def taps(self, offsets: Offsets) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """x, y and the offsets along each, shaped to broadcast."""
        x = torch.arange(self.width, device=self.device)[None, :, None]
        y = torch.arange(self.height, device=self.device)[:, None, None]
        dx, dy = torch.tensor(offsets, device=self.device).T
        return x, y, dx, dy

    def flat(self, x: Tensor, y: Tensor) -> Tensor:
        return y.clamp(0, self.height - 1) * self.width + x.clamp(0, self.width - 1)


def grid_of(planes: Tensor) -> Grid:
    return Grid(planes.shape[1], planes.shape[2], planes.device)


def take(planes: Tensor, index: Tensor) -> Tensor:
    taken = planes.flatten(1, 2).index_select(1, index.flatten())
    return taken.unflatten(1, tuple(index.shape))


@cache
def neighbours(grid: Grid, offsets: Offsets) -> Tensor:
    x, y, dx, dy = grid.taps(offsets)
    return grid.flat(x + dx, y + dy)


@cache
def children(finer: Grid) -> Tensor:
    x, y, dx, dy = finer.coarser().taps(SQUARE)
    return finer.flat(2 * x + dx, 2 * y + dy)


@cache
def parents(grid: Grid) -> Tensor:
    """The four nearest pixels of the coarser level, its own parent first."""
    x, y, dx, dy = grid.taps(SQUARE)
    return grid.coarser().flat((x >> 1) + dx * (x % 2 * 2 - 1), (y >> 1) + dy * (y % 2 * 2 - 1))


@cache
def samples(image: Grid, level: int) -> Tensor:
    """The image's pixels at which a level's pixel is matched: up to 4 by 4, spread evenly."""
    side = min(1 << level, 4)
    spacing = (1 << level) // side
    offsets = tuple((i % side, i // side) for i in range(side * side))
    x, y, dx, dy = image.coarser(level).taps(offsets)
    centre = spacing // 2
    return image.flat((side * x + dx) * spacing + centre, (side * y + dy) * spacing + centre)
