"""Reads the kernels out of a log of Mesa's compilers for Mali, and counts their instructions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

STATISTICS = re.compile(r"^.* shader: (\d+ inst.*)$", re.M)
BLOCK = re.compile(r"^block(\d+):? \{\n(.*?)^\}(?: ->(.*?))?(?: +from.*?)?$", re.M | re.S)
# After the unit on Midgard, and after the result on Bifrost and Valhall.
OPCODE = re.compile(r"^\s+(?:[*+] +|[a-z]+\.)?(?:\S+(?:, \S+)* = )?([A-Z]\w+|cond)", re.M)
ACCESS = re.compile(r"LOAD|STORE|LD|ST$|ST_|ATOM|ACMPXCHG|AXCHG|A(ADD|MIN|OR|XCHG|CMPXCHG)")


@dataclass(frozen=True)
class Count:
    instructions: float = 0
    accesses: float = 0
    """Loads, stores and atomics, spills included."""


@dataclass(frozen=True)
class Kernel:
    name: str
    blocks: list[Count]
    loops: list[range]
    """Each loop's blocks, by where it starts."""
    spills: int
    cycles_per_instruction: float
    """Of a core's busiest arithmetic unit, for one work-item."""

    def count(self, trips: Sequence[float], loops_only: bool = False) -> Count:
        """What a work-item runs, if its loops repeat so often and it takes every branch."""
        if len(trips) != len(self.loops):
            raise ValueError(f"{self.name} has {len(self.loops)} loops, not {len(trips)}")
        instructions = accesses = 0.0
        for place, block in enumerate(self.blocks):
            times = 0.0 if loops_only and not any(place in loop for loop in self.loops) else 1.0
            for loop, repeats in zip(self.loops, trips, strict=True):
                times *= repeats if place in loop else 1
            instructions += times * block.instructions
            accesses += times * block.accesses
        return Count(instructions, accesses)


def arithmetic_cycles(figures: dict[str, float]) -> float:
    if "bundles" in figures:
        return figures["bundles"] / 2  # a Midgard core has two pipelines
    return max(figures.get(unit, 0) for unit in ("arith", "fma", "cvt", "sfu"))


def read_kernel(listing: str, statistics: str) -> Kernel:
    name = re.findall(r"decl_function __wrapped_(\w+)", listing)[-1]
    final_pass = BLOCK.findall(listing, listing.rindex("\nblock0"))
    places = {number: place for place, (number, _, _) in enumerate(final_pass)}
    blocks: list[Count] = []
    loop_ends: dict[int, int] = {}
    for place, (_, code, successors) in enumerate(final_pass):
        opcodes = [opcode for opcode in OPCODE.findall(code) if opcode != "NOP"]
        blocks.append(Count(len(opcodes), sum(bool(ACCESS.match(opcode)) for opcode in opcodes)))
        for successor in re.findall(r"\d+", successors):
            if places[successor] <= place:
                loop_ends[places[successor]] = place + 1

    pairs = re.findall(r"([\d.]+)(?::\d+)? (\w+)", statistics)
    figures = {unit: float(number) for number, unit in pairs}
    counted, stated = sum(block.instructions for block in blocks), float(pairs[0][0])
    if abs(counted - stated) > 0.05 * stated + 8:
        raise ValueError(f"{name}: read {counted} instructions, but Mesa counts {stated}")
    loops = [range(start, end) for start, end in sorted(loop_ends.items())]
    return Kernel(name, blocks, loops, int(figures["spills"]), arithmetic_cycles(figures) / stated)


def read_kernels(log: str) -> dict[str, Kernel]:
    """rusticl compiles each kernel twice. The first allows for a launch's offset, so it counts."""
    parts = STATISTICS.split(log)
    kernels: dict[str, Kernel] = {}
    for listing, statistics in zip(parts[:-1:2], parts[1::2], strict=True):
        kernel = read_kernel(listing, statistics)
        kernels.setdefault(kernel.name, kernel)
    return kernels
