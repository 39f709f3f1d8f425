#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
# usage: [SKIP_LABELS=REGEX] test.sh [--exhaustive] [CMAKE_OPTION...] [-- CTEST_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}

purposes=(build run test python)
if [[ ${1-} == --exhaustive ]]; then
    shift
    purposes+=(exhaustive)
    skip=${SKIP_LABELS-}
else
    skip=${SKIP_LABELS-exhaustive}
    # Most of the tests' time would go to PoCL optimising each kernel, once for each group size.
    export POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable POCL_WORK_GROUP_SPECIALIZATION=0
fi

cmake_options=()
while (($#)) && [[ $1 != -- ]]; do
    cmake_options+=("$1")
    shift
done

scripts/install_packages.sh "${purposes[@]}"
scripts/build.sh -DBUILD_TESTING=ON -DSTEREO_BUILD_PYTHON=ON "${cmake_options[@]}"
cd "$build"
# Unlike PoCL's cache, ours does not know of PoCL's settings, and may hold the other kind of kernel.
rm -rf cache/stereo
ctest --output-on-failure --no-tests=error --parallel "$(nproc)" \
    ${skip:+--label-exclude "$skip"} "${@:2}"
