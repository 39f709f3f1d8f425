"""Trains the networks of `--preset best` on an NVIDIA GPU, and exports them to the library."""

import argparse
import math
from pathlib import Path

import torch

from .export import FOLDER, export
from .train import train


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m training", description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="made, or resumed if it exists")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--steps", type=int, default=23000, help="in all; default: %(default)s")
    parser.add_argument("--minutes", type=float, default=math.inf, help="pause after about this")
    parser.add_argument("--output", type=Path, default=FOLDER, help="default: %(default)s")
    options = parser.parse_args()
    weights, done = train(options.checkpoint, options.seed, options.steps, 60 * options.minutes)
    if done < options.steps:
        print(f"paused after {done} of {options.steps} steps; run it again to go on")
        return
    export(weights.quantised(torch.float64), options.output)
    print(f"wrote weights.bin and layers.c in {options.output}")


if __name__ == "__main__":
    main()
