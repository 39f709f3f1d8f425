#!/usr/bin/env bash
# Puts the kernels through real open-source drivers and compilers, with no GPU. Needs root on
# Debian 12, and keeps about 2 GB in $DRIVERS_DIR.
# usage: test_drivers.sh [CHECK...]   (default: all but presets, which exact includes)
#   exact    every test that compares the variants with the reference, on Mesa 25 and 26
#   presets  only the one that runs each method and preset
#   TARGET   builds every program for that GPU; scripts/drivers/compilers.py lists the targets
set -euo pipefail
cd "$(dirname "$0")/.."
DRIVERS_DIR=$(realpath -m "${DRIVERS_DIR:-build-drivers}")
export DRIVERS_DIR BUILD_DIR=${BUILD_DIR:-build} PYTHONDONTWRITEBYTECODE=1
root=$PWD/scripts/drivers/root.sh

# llvmpipe runs kernels on the CPU, behind the same front end as Mesa's GPU drivers.
run_on_mesa() {
    local driver=/usr/lib/x86_64-linux-gnu/libRusticlOpenCL.so.1 output
    [[ $1 == 26 ]] && driver=/opt/mesa26$driver
    if output=$(cd "$BUILD_DIR" &&
        "$root" run RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=$driver "./$2" 2>&1); then
        echo "Mesa $1: $2 passed"
    else
        printf '%s\nFAILED Mesa %s: %s\n' "$output" "$1" "$2"
        return 1
    fi
}

run_on_both() {
    local test older status=0
    cmake --build "$BUILD_DIR" --parallel "$(nproc)" --target "${@##*/}" >/dev/null || return
    for test; do
        run_on_mesa 25 "$test" &
        older=$!
        run_on_mesa 26 "$test" || status=1
        wait $older || status=1
    done
    return $status
}

tests=() targets=()
(($#)) || set -- exact g610 g57 g52 t860 rx6800 gfx900 gfx1030 gfx1100 skl tgllp dg2-g10
for check; do
    case $check in
    exact)
        mapfile -t tests < <(grep -rl --include='test_*.c' run_for_each_variant tests | sort)
        ;;
    presets) tests+=(tests/exact/test_opencl_presets.c) ;;
    *) targets+=("$check") ;;
    esac
done

scripts/install_packages.sh build test drivers
"$root" install base arm intel
[[ -e $BUILD_DIR/CMakeCache.txt ]] || scripts/build.sh -DBUILD_TESTING=ON >/dev/null
cmake --build "$BUILD_DIR" --parallel "$(nproc)" --target list_programs >/dev/null

status=0
if ((${#targets[@]})); then
    scripts/drivers/check_programs.py "${targets[@]}" || status=1
fi
if ((${#tests[@]})); then
    run_on_both "${tests[@]%.c}" || status=1
fi
exit $status
