"""Trains the networks of `--preset best` on an NVIDIA GPU, and exports them to the library."""

import argparse
import math
from pathlib import Path

import torch

from .export import FOLDER, export, table_text
from .phases import STEPS
from .train import averaged, train


def main() -> None:
    parser = argparse.ArgumentParser("python3 -m training", description=__doc__)
    parser.add_argument("checkpoint", type=Path, help="made, or resumed if it exists")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--minutes", type=float, default=math.inf, help="pause after about this")
    parser.add_argument("--output", type=Path, default=FOLDER, help="default: %(default)s")
    options = parser.parse_args()
    table_text()  # refuses a faulty table before any time is spent
    done = train(options.checkpoint, options.seed, 60 * options.minutes)
    if done < STEPS:
        print(f"paused after {done} of {STEPS} steps; run it again to go on")
        return
    export(averaged(options.checkpoint).quantised(torch.float64), options.output)
    print(f"wrote weights.bin and layers.c in {options.output}")


if __name__ == "__main__":
    main()
