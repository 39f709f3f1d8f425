"""Running compilers and build tools from a test."""

import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command, cwd=None, **environment):
    """All that the command prints. It must succeed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **environment},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    if done.returncode:
        raise AssertionError(f"{command} failed:\n{done.stdout}")
    return done.stdout


def build(folder):
    run("cmake", "--build", folder, "--parallel", str(len(os.sched_getaffinity(0))))
