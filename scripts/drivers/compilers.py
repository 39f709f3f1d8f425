#!/usr/bin/env python3
"""Prints a GPU compiler's log for OpenCL programs, with its code and statistics.

    compilers.py TARGET FILE.cl...                 a file's first line is "// OPTIONS"
    compilers.py TARGET --list [PARAMETER=VALUE...]    the library's programs for that GPU

The compilers are those that root.sh has installed in $DRIVERS_DIR, and logs are cached there.
list_programs comes from $BUILD_DIR.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
FOLDER = Path(os.environ.get("DRIVERS_DIR", PROJECT / "build-drivers")).resolve()
BUILD = Path(os.environ.get("BUILD_DIR", PROJECT / "build")).resolve()
PROGRAMS = FOLDER / "programs"

# Ends a compiler that is stuck. It allows for emulation, and is not the limit that is checked.
MAX_CPU_SECONDS = 600
IN_ROOT = [str(HERE / "root.sh"), "run"]
ENVIRONMENT = {**os.environ, "DRIVERS_DIR": str(FOLDER)}


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


@cache
def tool(name: str, arm: bool, *flags: str) -> str:
    """Builds one of the C files here in the root, unless that has been done."""
    source = HERE / f"{name}.c"
    path = PROGRAMS / f"{name}-{'arm' if arm else 'x86'}-{digest(source.read_text())}"
    if not path.exists():
        target = ["--target=aarch64-linux-gnu", "--sysroot=/arm"] if arm else []
        unfinished = path.with_suffix(f".{threading.get_native_id()}")
        command = ["clang-19", *target, "-fuse-ld=lld", "-o", str(unfinished), str(source), *flags]
        subprocess.run([*IN_ROOT, *command], cwd=PROJECT, env=ENVIRONMENT, check=True)
        unfinished.replace(path)
    return str(path)


def options_of(program: Path) -> str:
    return program.read_text().partition("\n")[0].removeprefix("//").strip()


@dataclass(frozen=True)
class Mesa:
    """rusticl. A GPU's driver runs over a no-op DRM shim, so it compiles but runs nothing."""

    version: int
    driver: str
    chip: str = ""
    emulated: bool = False

    def command(self, *programs: Path) -> list[str]:
        if self.emulated:
            system = "/arm/usr/lib/aarch64-linux-gnu"
            mesa = system if self.version == 25 else "/arm/opt26/usr/lib/aarch64-linux-gnu"
        else:
            system = "/usr/lib/x86_64-linux-gnu"
            mesa = system if self.version == 25 else f"/opt/mesa26{system}"
        settings = [
            f"RUSTICL_ENABLE={self.driver}",
            f"OCL_ICD_VENDORS={mesa}/libRusticlOpenCL.so.1",
            "MESA_SHADER_CACHE_DISABLE=true",
        ]
        if self.driver == "panfrost":
            fences = tool("fake_fences", True, "-shared", "-fPIC")
            settings += [
                f"PAN_GPU_ID={self.chip}",
                f"QEMU_SET_ENV=LD_PRELOAD={fences}:{mesa}/libpanfrost_noop_drm_shim.so",
                "BIFROST_MESA_DEBUG=shaderdb,shaders",
                "MIDGARD_MESA_DEBUG=shaderdb,shaders",
            ]
        if self.driver == "radeonsi":
            settings += [
                f"AMDGPU_GPU_ID={self.chip}",
                f"LD_PRELOAD={mesa}/libamdgpu_noop_drm_shim.so",
                "AMD_DEBUG=cs,asm,stats",
            ]
        if self.emulated:
            settings += ["qemu-aarch64", "-cpu", "cortex-a76", "-L", "/arm"]
            settings += ["-E", f"LD_LIBRARY_PATH={mesa}:{system}"]
        builder = tool("build_program", self.emulated, "-lOpenCL")
        return [*IN_ROOT, *settings, builder, *map(str, programs)]

    def device(self) -> str:
        log = run_cached(self.command(), "")
        for line in log.splitlines():
            if line.startswith("@device "):
                return line.removeprefix("@device ")
        raise RuntimeError(f"{self} has no device:\n{log}")


@dataclass(frozen=True)
class Rocm:
    """clang's AMD back end with ROCm's device library, as ROCm's OpenCL uses them."""

    chip: str

    def command(self, program: Path) -> list[str]:
        root = FOLDER / "root"
        library = next(root.glob("opt/rocm/**/ockl.bc")).parent.relative_to(root)
        return [
            *IN_ROOT,
            *("clang-19", "-x", "cl", "-cl-std=CL1.2", "-O3", "-S", "-o", "-"),
            *("--target=amdgcn-amd-amdhsa", f"-mcpu={self.chip}"),
            f"--rocm-device-lib-path=/{library}",
            *options_of(program).split(),
            str(program),
        ]

    def device(self) -> str:
        return f"AMD Accelerated Parallel Processing;{self.chip};0x1002;256;65536"


@dataclass(frozen=True)
class Ocloc:
    """Intel's offline compiler. It dumps each kernel's assembly into the current folder."""

    chip: str

    def command(self, program: Path) -> list[str]:
        return [
            *("env", f"LD_LIBRARY_PATH={FOLDER}/igc/usr/lib/x86_64-linux-gnu"),
            *("IGC_ShaderDumpEnable=1", "IGC_DumpToCurrentDir=1"),
            *(f"{FOLDER}/igc/usr/bin/ocloc", "compile", "-device", self.chip),
            *("-file", str(program), "-options", options_of(program)),
        ]

    def device(self) -> str:
        return f"Intel(R) OpenCL Graphics;{self.chip};0x8086;256;65536"


Target = Mesa | Rocm | Ocloc

MALIS = {"g610": "a867", "g57": "9093", "g52": "7212", "t860": "860"}
TARGETS: dict[str, Target] = {
    **{name: Mesa(26, "panfrost", chip, True) for name, chip in MALIS.items()},
    **{f"{name}-mesa25": Mesa(25, "panfrost", chip, True) for name, chip in MALIS.items()},
    "rx6800": Mesa(26, "radeonsi", "navi21"),
    **{chip: Rocm(chip) for chip in ("gfx900", "gfx1030", "gfx1100")},
    **{chip: Ocloc(chip) for chip in ("skl", "tgllp", "dg2-g10")},
}


def run_cached(command: list[str], source: str) -> str:
    """The output and any assembly files, then "@exit STATUS after SECONDS s" of CPU time."""
    key = digest(source, *(word for word in command if word not in IN_ROOT))
    path = FOLDER / "logs" / f"{key}.log"
    if path.exists():
        return path.read_text()
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as name:
        scratch = Path(name)
        limits = ["prlimit", "--core=0", f"--cpu={MAX_CPU_SECONDS}"]
        with (scratch / "output").open("w") as output:
            process = subprocess.Popen(
                [*limits, *command],
                cwd=PROJECT if command[: len(IN_ROOT)] == IN_ROOT else scratch,
                env=ENVIRONMENT,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        dumps = sorted(scratch.glob("*.asm"), key=lambda dump: dump.stat().st_mtime_ns)
        log = "".join(part.read_text(errors="replace") for part in [scratch / "output", *dumps])
        log += f"\n@exit {process.returncode} after {usage.ru_utime + usage.ru_stime:.2f} s\n"
        # A failure may be the machine's, so it is tried again next time.
        if process.returncode == 0:
            (scratch / "log").write_text(log)
            (scratch / "log").replace(path)
    return log


def compile_log(target: Target, program: Path) -> str:
    source = program.read_text()
    copy = PROGRAMS / f"{digest(source)}.cl"
    if not copy.exists():
        PROGRAMS.mkdir(exist_ok=True)
        copy.write_text(source)
    return run_cached(target.command(copy), source)


@dataclass(frozen=True)
class Use:
    """A line from list_programs."""

    program: Path
    variant: str
    first_choice: bool
    method: str
    preset: str
    matching: bool


def list_programs(target: Target, *settings: str) -> list[Use]:
    PROGRAMS.mkdir(exist_ok=True)
    command = [str(BUILD / "scripts/drivers/list_programs"), str(PROGRAMS), target.device()]
    output = subprocess.run([*command, *settings], check=True, text=True, stdout=subprocess.PIPE)
    lines = [line.rsplit(maxsplit=5) for line in dict.fromkeys(output.stdout.splitlines())]
    return [
        Use(Path(path), variant, rank == "first", method, preset, role == "matching")
        for path, variant, rank, method, preset, role in lines
    ]


def main() -> int:
    if len(sys.argv) < 3 or sys.argv[1] not in TARGETS:
        print(f"{__doc__}\nTargets: {' '.join(TARGETS)}", file=sys.stderr)
        return 2
    target = TARGETS[sys.argv[1]]
    if sys.argv[2] == "--list":
        for use in list_programs(target, *sys.argv[3:]):
            print(use.program, use.variant, use.method, use.preset)
        return 0
    logs = [compile_log(target, Path(name)) for name in sys.argv[2:]]
    print(*logs, sep="", end="")
    return any("\n@exit 0 " not in log for log in logs)


if __name__ == "__main__":
    sys.exit(main())
