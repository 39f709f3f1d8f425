"""The schedule of training. Each phase starts from the weights of the one before."""

from typing import NamedTuple

WARM_UP_STEPS = 200


class Phase(NamedTuple):
    steps: int
    peak_pace: float
    decay_share: float  # of its steps, the last, in which the pace falls to 0
    half_batch: tuple[int, int, int]  # scenes, height, width; the first half trains the descriptor
    details: bool  # those of cuda/details.cuh, and the guess at skies
    confidence_weight: float  # in the loss
    p1: int  # these three are the matcher's parameters
    p2: int
    min_texture: int

    def pace_at(self, done: int) -> float:
        rising, falling = (done + 1) / WARM_UP_STEPS, (1 - done / self.steps) / self.decay_share
        return self.peak_pace * min(rising, 1, falling)


FIRST = Phase(
    steps=23000,
    peak_pace=1,
    decay_share=0.65,
    half_batch=(3, 320, 512),
    details=False,
    confidence_weight=0.15,
    p1=19,
    p2=85,
    min_texture=0,
)
# Larger and richer scenes, matched as `--preset best` matches.
LAST = Phase(
    steps=11500,
    peak_pace=0.5,
    decay_share=0.73,
    half_batch=(2, 384, 704),
    details=True,
    confidence_weight=0.3,
    p1=15,
    p2=70,
    min_texture=1,
)
PHASES = (FIRST, LAST)
STEPS = sum(phase.steps for phase in PHASES)

# The last steps fit the generated scenes more closely than real pairs reward. So the result is a
# weighted mean of the final weights and those of an earlier step, a multiple of 1000.
EARLIER_STEP, EARLIER_SHARE = 26000, 0.4
