"""The training loop, which resumes from its checkpoint."""

import time
from pathlib import Path

import torch

from .step import FIGURES, Step
from .weights import Weights

WARM_UP_STEPS = 200
DECAY_SHARE = 0.65  # of all steps, the last
REPORT_STEPS = 1000


def pace_at(done: int, steps: int) -> float:
    return min((done + 1) / WARM_UP_STEPS, 1, (1 - done / steps) / DECAY_SHARE)


def load(checkpoint: Path, seed: int) -> tuple[Weights, int]:
    """The weights so far, and the number of steps that made them."""
    torch.manual_seed(seed)
    weights = Weights()
    if not checkpoint.exists():
        return weights, 0
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    weights.load_state_dict(saved["weights"])
    return weights, int(saved["done"])


def save(checkpoint: Path, weights: Weights, done: int) -> None:
    partial = checkpoint.with_suffix(".partial")
    torch.save({"weights": weights.state_dict(), "done": torch.tensor(done)}, partial)
    partial.replace(checkpoint)


def capture(step: Step) -> torch.cuda.CUDAGraph:
    """A step is thousands of small launches, which a graph runs several times faster."""
    before = {name: value.clone() for name, value in step.weights.state_dict().items()}
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        step()  # lets the libraries choose their kernels
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph, stream=stream):
        step()
    step.weights.load_state_dict(before)
    step.totals.zero_()
    return graph


def train(checkpoint: Path, seed: int, steps: int, seconds: float) -> tuple[Weights, int]:
    """Goes on until `steps` are done in all, or the time is up."""
    deadline = time.monotonic() + seconds
    weights, done = load(checkpoint, seed)
    if done >= steps:
        return weights, done
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    step = Step(weights.cuda(), seed)
    graph = capture(step)
    while done < steps and time.monotonic() < deadline:
        count = min(REPORT_STEPS, steps - done)
        for index in range(done, done + count):
            step.scene_seed.fill_(seed << 32 | index)
            step.pace.fill_(pace_at(index, steps))
            graph.replay()
        done += count
        means = zip(FIGURES, (step.totals / count).tolist(), strict=False)
        print(f"step {done}:", ", ".join(f"{name} {mean:.3f}" for name, mean in means), flush=True)
        step.totals.zero_()
        save(checkpoint, weights, done)
    return weights.cpu(), done
