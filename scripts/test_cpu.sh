#!/usr/bin/env bash
# Checks the CPU stages against the reference in builds that the usual tests do not cover:
# NEON on AArch64 and ARMv7 under qemu-user, and ThreadSanitizer.
# usage: test_cpu.sh [aarch64] [armv7] [tsan]   (default: all, side by side)
set -euo pipefail
cd "$(dirname "$0")/.."

check() {
    local build=${BUILD_DIR:-build}/cpu-$1 compiler flags=-O2 target=all runner variant=(neon)
    case $1 in
    aarch64) compiler=aarch64-linux-gnu-gcc runner=(qemu-aarch64 -L /usr/aarch64-linux-gnu) ;;
    armv7)
        compiler=arm-linux-gnueabihf-gcc
        runner=(qemu-arm -cpu cortex-a15 -L /usr/arm-linux-gnueabihf)
        ;;
    tsan)
        compiler=gcc flags="-O2 -g1 -fsanitize=thread" target=test_cpu_stages variant=(portable)
        # It cannot start under the address randomisation of newer kernels.
        runner=(setarch --addr-no-randomize)
        ;;
    *) echo "$0: there is no check '$1'; use aarch64, armv7 or tsan" >&2 && return 2 ;;
    esac
    cmake -S tests/stages/standalone -B "$build" -DCMAKE_C_COMPILER=$compiler \
        -DCMAKE_C_FLAGS="$flags" >/dev/null
    cmake --build "$build" --target $target >/dev/null
    "${runner[@]}" "$build/test_cpu_stages" "${variant[@]}" | sed "s/^/$1: /"
}

(($#)) || set -- aarch64 armv7 tsan
scripts/install_packages.sh build cross
jobs=()
for name; do
    check "$name" &
    jobs+=($!)
done
status=0
for job in "${jobs[@]}"; do
    wait "$job" || status=1
done
exit $status
