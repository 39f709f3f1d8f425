#!/usr/bin/env python3
"""Counts what `standard` takes on a Mali, in the code from Mesa's compiler, and models its time.

    mali_model.py [TARGET...]      by default g610, g52 and t860, under Mesa 26 and 25

Nothing runs on a GPU. The compilers are those that scripts/test_drivers.sh installs, and its
$DRIVERS_DIR and $BUILD_DIR apply.
"""

import sys
from dataclasses import dataclass
from pathlib import Path

from mali_code import Count, Kernel, read_kernels

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts/drivers"))
from compilers import TARGETS, compile_log, list_programs

WIDTH, HEIGHT, DISPARITIES, WINDOW = 1280, 720, 64, 9
PIXELS = WIDTH * HEIGHT
CORES = 4
MEGAHERTZ = {"g610": 1000, "g57": 800, "g52": 800, "t860": 800}


@dataclass(frozen=True)
class Launch:
    kernel: str
    items: float
    trips: tuple[list[float], ...] = ([],)
    """How often each loop repeats. Compilers that unroll differently each have a list."""
    inner: bool = False
    """Whether it counts towards the figures for a cell."""
    prologues: int = 0
    """How many of its first loops do not."""

    def count(self, code: Kernel, inner_only: bool) -> Count:
        trips = next((each for each in self.trips if len(each) == len(code.loops)), self.trips[0])
        if inner_only:
            trips = [0.0] * self.prologues + trips[self.prologues :]
        each = code.count(trips, loops_only=inner_only and bool(trips))
        return Count(self.items * each.instructions, self.items * each.accesses)


# Selection first excludes the disparities that leave the image: on either side, a few singly and
# then 8 at a time.
EDGES = [0, 0, DISPARITIES / WIDTH * 3.5, DISPARITIES / WIDTH * DISPARITIES / 16]
VECTORS = DISPARITIES / 16
SAD_TILES_DOWN = 8
SPECKLE_TILES = PIXELS / (8 * 16)

TWO_PLANES = Launch("prefilter", 2 * PIXELS / 16)
CENSUS = Launch("census", (2 * WIDTH + DISPARITIES) / 4 * HEIGHT, inner=True)
# These loops depend on the scene. We assume nothing blank or masked, and 4 regions to a tile, each
# flooded in 6 steps and labelled in 2 rows.
FILTERS = [
    Launch("speckle_vector", SPECKLE_TILES, ([16, 0, 0, 4, 6, 2],)),
    Launch("speckle_borders", SPECKLE_TILES * (8 + 16), ([1, 1, 1, 1, 1],)),
    Launch("apply_filters", PIXELS / 8, ([0, 0, 4 * 2 / 16, 2],)),
]

SAD_HALVES = Launch(
    "sad_halves",
    WIDTH / 16 * DISPARITIES / 4 * SAD_TILES_DOWN,
    ([WINDOW - 1, HEIGHT / SAD_TILES_DOWN, *EDGES],),
    inner=True,
    prologues=1,
)
SAD_VECTOR = [
    Launch("transpose_blocks", 2 * WIDTH / 4 * HEIGHT / 8),
    Launch("sad_vector", PIXELS / 16, ([DISPARITIES, 16],), inner=True),
]

# The vertical and the horizontal loop are alike in length, and share the three paths' steps.
HALVES_ITEMS = (2 * WIDTH / 4 + HEIGHT) * VECTORS
HALVES_STEPS = 3 * PIXELS / 4 * VECTORS / HALVES_ITEMS
SGM_HALVES = [
    Launch("sgm_paths", HALVES_ITEMS, ([HALVES_STEPS / 2] * 2,), inner=True),
    Launch("sgm_select", HEIGHT * VECTORS, ([WIDTH / 4, *EDGES],), inner=True),
]
LINES = 2 * WIDTH + HEIGHT
SGM_LINES = [
    Launch("sgm_paths", LINES, ([VECTORS, 3 * PIXELS / LINES, VECTORS, VECTORS],), inner=True),
    Launch("sgm_select", HEIGHT, ([VECTORS, WIDTH, VECTORS, VECTORS, *EDGES],), inner=True),
]

# SGM takes the intensities as well as the gradients.
FRAMES = {
    ("mali", "sad"): [TWO_PLANES, SAD_HALVES, *FILTERS],
    ("mali", "sgm"): [TWO_PLANES, TWO_PLANES, CENSUS, *SGM_HALVES, *FILTERS],
    ("vector", "sad"): [TWO_PLANES, *SAD_VECTOR, *FILTERS],
    ("vector", "sgm"): [TWO_PLANES, TWO_PLANES, CENSUS, *SGM_LINES, *FILTERS],
}


def compile_standard(name: str, method: str) -> tuple[str, dict[str, Kernel]]:
    """The GPU's first variant, and its kernels."""
    uses = [
        use
        for use in list_programs(TARGETS[name], f"disparities={DISPARITIES}", f"window={WINDOW}")
        if use.first_choice and use.method == method and use.preset == "standard"
    ]
    kernels: dict[str, Kernel] = {}
    for use in uses:
        if use.matching or use.program.name.startswith("FILTERS"):
            kernels |= read_kernels(compile_log(TARGETS[name], use.program))
    return uses[0].variant, kernels


def table_row(name: str, method: str) -> str:
    variant, kernels = compile_standard(name, method)
    instructions = accesses = arithmetic_cycles = access_cycles = spills = 0.0
    for launch in FRAMES[variant, method]:
        code = kernels[launch.kernel]
        whole = launch.count(code, inner_only=False)
        arithmetic = whole.instructions * code.cycles_per_instruction
        arithmetic_cycles += arithmetic
        access_cycles += max(arithmetic, whole.accesses)
        if launch.inner:
            inner = launch.count(code, inner_only=True)
            instructions += inner.instructions / (PIXELS * DISPARITIES)
            accesses += inner.accesses / (PIXELS * DISPARITIES)
            spills += code.spills
    cycles_per_ms = CORES * MEGAHERTZ[name.partition("-")[0]] * 1000
    return (
        f"| {name} | `{variant}` | {method} | {instructions:.1f} | {accesses:.2f} | {spills:.0f} | "
        f"{arithmetic_cycles / cycles_per_ms:.0f} to {access_cycles / cycles_per_ms:.0f} |"
    )


def main() -> int:
    default = [gpu + mesa for gpu in ("g610", "g52", "t860") for mesa in ("", "-mesa25")]
    names = sys.argv[1:] or default
    if not all(name in TARGETS and name.partition("-")[0] in MEGAHERTZ for name in names):
        print(__doc__, file=sys.stderr)
        return 2
    print("| target | variant | method | instructions | loads and stores | spills | frame, ms |")
    print("|---|---|---|--:|--:|--:|--:|")
    for name in names:
        for method in ("sad", "sgm"):
            print(table_row(name, method), flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
