#!/usr/bin/env python3
"""Builds every program that the library has for each GPU, and checks what the compiler made.

    check_programs.py TARGET...      from compilers.py

Any program fails on a compiler error, a crash, or a build that would take over 30 s natively.
Those of a GPU's first variant also fail on AMD's scratch memory and Intel's spills, and its
matching kernels on over 128 of AMD's vector registers.
"""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache

from compilers import (
    TARGETS,
    Mesa,
    Ocloc,
    Rocm,
    Target,
    Use,
    compile_log,
    list_programs,
    run_cached,
)

MAX_BUILD_SECONDS = 30
MAX_VECTOR_REGISTERS = 128
# These reshape the matching kernels. They are tried where compiling needs no emulation.
OTHER_SHAPES = ["disparities=128", "disparities=256", "window=21", "window=31"]


def build_seconds(log: str) -> float:
    """The last build's CPU time, without the driver's start if the log tells them apart."""
    builds = re.findall(r"^@built in (\S+) s", log, re.M)
    return float((builds or re.findall(r"^@exit .* (\S+) s", log, re.M))[-1])


def build_problems(log: str, slowdown: float) -> list[str]:
    """Panfrost only logs what it cannot compile, and reports success."""
    problems: list[str] = re.findall(r"^.*(?:\berror:|Unhandled).*$|^@exit (?!0 ).*$", log, re.M)
    seconds = build_seconds(log) / slowdown
    if seconds > MAX_BUILD_SECONDS:
        problems.append(f"builds in {seconds:.0f} s")
    return list(dict.fromkeys(problems))


def largest(pattern: str, log: str) -> int:
    """Raises if the compiler's statistics are missing."""
    return max(int(number) for number in re.findall(pattern, log))


def resources(target: Target, log: str) -> dict[str, int]:
    """The most that any of a program's kernels takes."""
    if isinstance(target, Ocloc):
        # A kernel that spills is compiled again with other settings, and only the last counts.
        kernels = {part.split()[0]: part for part in log.split("//.kernel ")[1:]}
        spills = [largest(r"//\.spill size (\d+)", f"{k}//.spill size 0") for k in kernels.values()]
        return {"spilled bytes": max(spills)}
    if isinstance(target, Rocm):
        registers, scratch = r"; NumVgprs: (\d+)", r"; ScratchSize: (\d+)"
    elif target.driver == "radeonsi":
        registers, scratch = r"Shader Stats:.* VGPRS: (\d+)", r"Shader Stats:.* Scratch: (\d+)"
    else:
        return {}
    return {"vector registers": largest(registers, log), "scratch bytes": largest(scratch, log)}


def resource_problems(taken: dict[str, int], matching: bool) -> list[str]:
    limits = {"spilled bytes": 0, "scratch bytes": 0}
    if matching:
        limits["vector registers"] = MAX_VECTOR_REGISTERS
    return [f"{taken[name]} {name}" for name, most in limits.items() if taken.get(name, 0) > most]


@cache
def emulation_slowdown() -> float:
    """Mesa's CPU driver exists for both processors, so it builds one program both ways.

    The second build counts. The first includes qemu's translation of the compiler, and would
    flatter a long build.
    """
    native = Mesa(26, "llvmpipe")
    program = next(use.program for use in list_programs(native) if use.matching)
    emulated_seconds, native_seconds = (
        build_seconds(run_cached(target.command(program, program), ""))
        for target in (replace(native, emulated=True), native)
    )
    print(f"Emulation makes a build {emulated_seconds / native_seconds:.1f} times as long")
    return emulated_seconds / native_seconds


def is_emulated(target: Target) -> bool:
    return isinstance(target, Mesa) and target.emulated


def distinct_uses(target: Target) -> list[Use]:
    uses = list_programs(target)
    if not is_emulated(target):
        for setting in OTHER_SHAPES:
            uses += [use for use in list_programs(target, setting) if use.first_choice]
    # The first variant comes first, so a program that others share is held to its limits.
    by_text: dict[str, Use] = {}
    for use in uses:
        by_text.setdefault(use.program.read_text(), use)
    return list(by_text.values())


def check(name: str) -> bool:
    target = TARGETS[name]
    uses = distinct_uses(target)
    slowdown = emulation_slowdown() if is_emulated(target) else 1
    passed, slowest, most = True, 0.0, dict[str, int]()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        logs = pool.map(lambda use: compile_log(target, use.program), uses)
        for use, log in zip(uses, logs, strict=True):
            slowest = max(slowest, build_seconds(log) / slowdown)
            problems = build_problems(log, slowdown)
            if use.first_choice and not problems:
                taken = resources(target, log)
                problems = resource_problems(taken, use.matching)
                if use.matching:
                    most = {what: max(count, most.get(what, 0)) for what, count in taken.items()}
            for problem in problems:
                print(f"FAILED {name}, {use.variant} {use.preset}, {use.program}: {problem}")
                passed = False
    figures = "".join(f"; at most {count} {what} in matching" for what, count in most.items())
    print(f"{name}: {len(uses)} programs, the slowest in {slowest:.1f} s{figures}", flush=True)
    return passed


def main() -> int:
    names = sys.argv[1:] or list(TARGETS)
    if not set(names) <= set(TARGETS):
        print(f"{__doc__}\nTargets: {' '.join(TARGETS)}", file=sys.stderr)
        return 2
    return 0 if all([check(name) for name in names]) else 1


if __name__ == "__main__":
    sys.exit(main())
