#!/usr/bin/env python3
"""Models the cycles a cell of the census and semi-global matching, `standard`, on Arm cores.

    neon_model.py [DISPARITIES]      128 by default

Builds the NEON kernels as a release does and runs a frame under qemu-user, which logs each block of
code that it enters. llvm-mca gives a block's cycles when repeated, without misses of the cache or
of the branch predictor. Needs `scripts/install_packages.sh cross`, and the package llvm-19.
"""

import os
import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
WIDTH, HEIGHT = 640, 64
CORES = {"A53": "cortex-a53", "A55": "cortex-a55", "A76": "neoverse-n1"}  # the N1 is an A76
REPEATS = 50
FIRST_FUNCTION = "cpu_pipeline_run_stage"  # what runs before it is set-up


@dataclass
class Block:
    instructions: list[str] = field(default_factory=list)
    function: str = ""
    runs: int = 0


def build() -> Path:
    folder = ROOT / os.environ.get("BUILD_DIR", "build") / "neon-model"
    options = ["-DCMAKE_C_COMPILER=aarch64-linux-gnu-gcc", "-DCMAKE_BUILD_TYPE=Release"]
    for command in (
        ["cmake", "-S", str(ROOT / "tests/stages/standalone"), "-B", str(folder), *options],
        ["cmake", "--build", str(folder), "--target", "sgm_frame"],
    ):
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return folder / "sgm_frame"


def without_address(instruction: str) -> str:
    """llvm-mca takes a call for 100 cycles, and an address for an offset."""
    instruction = re.sub(r"^bl(r?)\b", r"b\1", "br x30" if instruction == "ret" else instruction)
    if re.match(r"(b|b\.\w+|[ct]bn?z|adrp?)\s", instruction):
        return re.sub(r"#\S+( \(addr .*\))?$", "#0", instruction)
    return instruction


def trace(program: Path, disparities: int) -> list[Block]:
    log = program.with_suffix(".log")
    qemu = ["qemu-aarch64", "-cpu", "cortex-a53"]
    frame = [str(program), *map(str, (WIDTH, HEIGHT, disparities))]
    subprocess.run([*qemu, *frame, "verify"], check=True)
    subprocess.run([*qemu, "-d", "in_asm,exec,nochain", "-D", str(log), *frame], check=True)
    blocks: dict[int, Block] = {}
    newest, has_begun = Block(), False
    with log.open() as lines:
        for line in lines:
            if entered := re.match(r"Trace .*\[\w+/(\w+)/.*\] ?(.*)", line):
                block = blocks[int(entered[1], 16)]
                block.function = entered[2].split(".")[0]
                has_begun |= block.function == FIRST_FUNCTION
                block.runs += has_begun
            elif line.startswith("IN:"):
                newest = Block()
            elif listed := re.match(r"0x(\w+):\s+\w{8}\s+(.*)", line):
                if not newest.instructions:
                    blocks.setdefault(int(listed[1], 16), newest)
                newest.instructions.append(without_address(listed[2].strip()))
    log.unlink()
    return [block for block in blocks.values() if block.runs]


def cycles_by_function(blocks: list[Block], core: str) -> Counter[str]:
    source = "".join(
        "\n".join(["# LLVM-MCA-BEGIN", *block.instructions, "# LLVM-MCA-END\n"]) for block in blocks
    )
    options = [f"-mcpu={core}", f"-iterations={REPEATS}", "-all-views=false", "-summary-view"]
    command = ["llvm-mca-19", "-mtriple=aarch64", *options]
    report = subprocess.check_output(command, input=source, text=True)
    cycles: Counter[str] = Counter()
    for block, total in zip(blocks, re.findall(r"Total Cycles: +(\d+)", report), strict=True):
        cycles[block.function] += block.runs * int(total) // REPEATS
    return cycles


def main() -> None:
    disparities = int(sys.argv[1]) if len(sys.argv) > 1 else 128
    blocks = trace(build(), disparities)
    instructions: Counter[str] = Counter()
    for block in blocks:
        instructions[block.function] += block.runs * len(block.instructions)
    columns = [instructions, *(cycles_by_function(blocks, core) for core in CORES.values())]

    def print_row(name: str, counts: list[int]) -> None:
        cells = WIDTH * HEIGHT * disparities
        print(f"{name:24}" + "".join(f"{count / cells:14.2f}" for count in counts))

    title = f"a cell, {WIDTH}x{HEIGHT}x{disparities}"
    print(f"{title:24}" + "".join(f"{name:>14}" for name in ["instructions", *CORES]))
    for function, _ in instructions.most_common(6):
        print_row(function, [column[function] for column in columns])
    print_row("in all", [column.total() for column in columns])


if __name__ == "__main__":
    main()
