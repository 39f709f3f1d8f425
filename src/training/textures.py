"""Generated textures that tile, with a mean near 0 and a deviation near 1."""

import math
import random

import torch
from torch import Tensor

SIDE = 512
TEXTURES, SMOOTH_FIELDS = 1024, 64


def standardised(texture: Tensor) -> Tensor:
    return (texture - texture.mean()) / (texture.std() + 1e-6)


class Painter:
    def __init__(self, seed: int, device: torch.device) -> None:
        self.random = random.Random(seed)
        self.generator = torch.Generator(device).manual_seed(seed)
        self.device = device
        self.x = torch.arange(SIDE, device=device).float().expand(SIDE, SIDE)
        self.y = self.x.T

    def log_uniform(self, low: float, high: float) -> float:
        return low * math.pow(high / low, self.random.random())

    def white(self) -> Tensor:
        return torch.randn(SIDE, SIDE, generator=self.generator, device=self.device)

    def noise(self, falloff: float, knee: float, cutoff: float = 1, stretch: float = 1) -> Tensor:
        across = torch.fft.rfftfreq(SIDE, device=self.device) * stretch
        frequency = torch.hypot(across, torch.fft.fftfreq(SIDE, device=self.device)[:, None])
        spectrum = (frequency + knee) ** -falloff * torch.exp(-((frequency / cutoff) ** 2))
        return standardised(torch.fft.irfft2(torch.fft.rfft2(self.white()) * spectrum))

    def grain(self) -> Tensor:
        stretch = self.log_uniform(1, 16) if self.random.random() < 0.3 else 1
        return self.noise(self.random.uniform(0.3, 1.6), self.log_uniform(0.003, 0.1), 1, stretch)

    def uneven_grain(self) -> Tensor:
        return self.grain() * torch.exp(self.noise(1, 0.01, 0.02) * self.random.uniform(0.3, 1.2))

    def patches(self) -> Tensor:
        texture = torch.zeros_like(self.x)
        for _ in range(self.random.randint(2, 8)):
            field = self.noise(1, 0.01, self.log_uniform(0.01, 0.15))
            texture.masked_fill_(field > self.random.uniform(0.3, 1.5), self.random.gauss(0, 1))
        return texture

    def bricks(self) -> Tensor:
        width, height = (2 ** self.random.randint(3, 7) for _ in range(2))
        row = (self.y / height).long()
        x = self.x + row % 2 * width / 2 * self.random.randint(0, 1)
        joints = x % width < self.random.uniform(1, 4)
        joints |= self.y % height < self.random.uniform(0, 4)
        shades = self.white()[row, (x / width).long()] * self.random.uniform(0, 0.5)
        return joints * self.random.choice((-1, 1)) + shades

    def stripes(self) -> Tensor:
        phase = self.x * (math.tau * self.random.randint(3, 70) / SIDE)
        phase = phase + 3 * self.random.random() ** 3 * self.noise(1, 0.01, 0.02)
        return torch.tanh(torch.sin(phase) * self.log_uniform(1, 8))

    def marks(self) -> Tensor:
        ink = self.noise(0.5, 0.02, self.log_uniform(0.05, 0.3)) > self.random.uniform(0.5, 2.5)
        ink &= self.noise(1, 0.01, 0.015) > self.random.uniform(-0.5, 1.2)
        return ink * self.random.choice((-1.0, 1.0))

    def panels(self) -> Tensor:
        texture = torch.zeros_like(self.x)
        for _ in range(int(self.log_uniform(4, 80))):
            x, y = (self.random.randrange(SIDE) for _ in range(2))
            width, height = (int(self.log_uniform(2, 300)) for _ in range(2))
            texture[y : y + height, x : x + width] = self.random.gauss(0, 1)
        return texture

    def texture(self) -> Tensor:
        patterns = [self.grain, self.grain, self.uneven_grain, self.patches, self.bricks]
        patterns += [self.stripes, self.marks, self.panels, self.panels]
        pattern = standardised(self.random.choice(patterns)())
        return (pattern + self.grain() * self.log_uniform(0.02, 0.6)).clamp(-4, 4)


def make_textures(seed: int, device: torch.device) -> Tensor:
    """Smooth fields first, for shapes and lighting, and then the surfaces' textures."""
    painter = Painter(seed, device)
    fields = [
        painter.noise(1.2, 0.008, painter.log_uniform(0.015, 0.05)) for _ in range(SMOOTH_FIELDS)
    ]
    return torch.stack(fields + [painter.texture() for _ in range(TEXTURES)])
