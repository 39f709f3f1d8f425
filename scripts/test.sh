#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
# usage: test.sh [CMAKE_OPTION...] [-- CTEST_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."

cmake_options=()
while (($#)) && [[ $1 != -- ]]; do
    cmake_options+=("$1")
    shift
done

scripts/install_packages.sh build run test
scripts/build.sh -DBUILD_TESTING=ON "${cmake_options[@]}"
cd "${BUILD_DIR:-build}"
ctest --output-on-failure --parallel "$(nproc)" "${@:2}"
