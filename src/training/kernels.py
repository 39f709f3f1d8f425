"""Compiles cuda/ and calls it: the scenes, and semi-global matching with its gradient."""

import ctypes
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from . import textures
from .phases import Phase

DISPARITIES = 128
PATHS = 4
WARP = 32
SCENE_BYTES = 16384


class Scenes(NamedTuple):
    """Each (2, batch, height, width), the left view first."""

    images: Tensor
    disparities: Tensor  # in pixels


class Paths(NamedTuple):
    costs: Tensor
    choices: Tensor  # which term of the recurrence won
    lowest: Tensor  # the disparity of each path's lowest cost


class Kernels:
    def __init__(self, phase: Phase) -> None:
        constants = {
            "DISPARITIES": DISPARITIES,
            "P1": phase.p1,
            "P2": phase.p2,
            "MIN_TEXTURE": phase.min_texture,
            "DETAILS": int(phase.details),
            "SCENE_BYTES": SCENE_BYTES,
            "TEXTURE_SIDE": textures.SIDE,
            "TEXTURES": textures.TEXTURES,
            "SMOOTH_FIELDS": textures.SMOOTH_FIELDS,
        }
        command = ["nvcc", "-O3", "-arch=native", "--extended-lambda", "--use_fast_math"]
        command += [f"-D{name}={value}" for name, value in constants.items()]
        with tempfile.TemporaryDirectory() as folder:
            library = f"{folder}/kernels.so"
            source = str(Path(__file__).parent / "cuda" / "kernels.cu")
            command += ["-shared", "-Xcompiler=-fPIC", source, "-o", library]
            subprocess.run(command, check=True)
            self.library = ctypes.CDLL(library)

    def call(self, name: str, shape: torch.Size, *tensors: Tensor) -> None:
        """The shape ends in batch, height and width. Tensors must be contiguous."""
        stream = ctypes.c_void_p(torch.cuda.current_stream().cuda_stream)
        pointers = [ctypes.c_void_p(tensor.data_ptr()) for tensor in tensors]
        if status := self.library[name](stream, (ctypes.c_int * 3)(*shape[-3:]), *pointers):
            raise RuntimeError(f"{name} failed with CUDA error {status}")

    def draw(self, seed: Tensor, bank: Tensor, shape: torch.Size) -> Scenes:
        layouts = bank.new_empty(shape[0], SCENE_BYTES, dtype=torch.uint8)
        radiance, images, disparities = bank.new_empty(3, 2, *shape)
        self.call("draw_scenes", shape, seed, bank, layouts, radiance, images, disparities)
        return Scenes(images, disparities)

    def aggregate(self, image: Tensor, descriptors: Tensor) -> Paths:
        def volume(depth: int) -> Tensor:
            return image.new_empty(PATHS, *image.shape, depth, dtype=torch.uint8)

        paths = Paths(volume(DISPARITIES), volume(2 * WARP), volume(1))
        self.call("aggregate", image.shape, image, descriptors, *paths)
        return paths

    def dense_maps(self, image: Tensor, paths: Paths) -> tuple[Tensor, Tensor]:
        """The measured and the filled map, in sixteenths."""
        measured, filled, *spares = image.new_empty(4, *image.shape, dtype=torch.int32)
        self.call("dense_maps", image.shape, image, paths.costs, measured, filled, *spares)
        return measured.float(), filled.float()

    def bit_gradients(
        self, descriptors: Tensor, paths: Paths, truth: Tensor, weight: Tensor
    ) -> Tensor:
        """How a soft count of bad pixels grows as each bit of each descriptor is set."""
        of_sums = truth.new_empty(*truth.shape, DISPARITIES)
        of_costs = torch.zeros_like(of_sums)
        of_bits = truth.new_empty(*descriptors.shape, 32)
        tensors = (descriptors, *paths, truth, weight, of_sums, of_costs, of_bits)
        self.call("bit_gradients", truth.shape, *tensors)
        return of_bits
