"""The training loop, which resumes from its checkpoint."""

import time
from pathlib import Path

import torch

from .phases import EARLIER_SHARE, EARLIER_STEP, PHASES
from .step import FIGURES, Step
from .weights import Weights

REPORT_STEPS = 1000


def load(checkpoint: Path) -> tuple[Weights, int]:
    """The weights so far, and the number of steps that made them."""
    weights = Weights()
    saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    weights.load_state_dict(saved["weights"])
    return weights, int(saved["done"])


def save(checkpoint: Path, weights: Weights, done: int) -> None:
    partial = checkpoint.with_suffix(".partial")
    torch.save({"weights": weights.state_dict(), "done": torch.tensor(done)}, partial)
    partial.replace(checkpoint)


def earlier_of(checkpoint: Path) -> Path:
    return checkpoint.with_suffix(".earlier")


def averaged(checkpoint: Path) -> Weights:
    """The result of a finished training."""
    (final, _), (earlier, _) = load(checkpoint), load(earlier_of(checkpoint))
    final.matrices.data.lerp_(earlier.matrices.data, EARLIER_SHARE)
    final.biases.data.lerp_(earlier.biases.data, EARLIER_SHARE)
    return final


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


def report(step: Step, done: int, count: int) -> None:
    """The means over the last `count` steps."""
    means = zip(FIGURES, (step.totals / count).tolist(), strict=True)
    print(f"step {done}:", ", ".join(f"{name} {mean:.3f}" for name, mean in means), flush=True)
    step.totals.zero_()


def train(checkpoint: Path, seed: int, seconds: float) -> int:
    """Goes on until every phase is done, or the time is up. Returns the steps done in all."""
    deadline = time.monotonic() + seconds
    torch.manual_seed(seed)
    weights, done = load(checkpoint) if checkpoint.exists() else (Weights(), 0)
    torch.backends.cudnn.benchmark = True
    torch.backends.cuda.matmul.allow_tf32 = True
    end = 0
    for phase in PHASES:
        start, end = end, end + phase.steps
        if done >= end:
            continue
        step = Step(weights.cuda(), phase, seed)
        graph = capture(step)
        for first in range(done, end, REPORT_STEPS):
            done = min(first + REPORT_STEPS, end)
            for index in range(first, done):
                step.scene_seed.fill_(seed << 32 | index)
                step.pace.fill_(phase.pace_at(index - start))
                graph.replay()
            report(step, done, done - first)
            if done == EARLIER_STEP:
                save(earlier_of(checkpoint), weights, done)
            save(checkpoint, weights, done)
            if time.monotonic() > deadline:
                return done
    return done
