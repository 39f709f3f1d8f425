#!/usr/bin/env bash
# Installs what is missing, builds, and matches the sample pair on OpenCL. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}

scripts/install_packages.sh build run
# A first build leaves the tests out, as they need more packages. A later one keeps its settings.
[[ -f $build/CMakeCache.txt ]] || set -- -DBUILD_TESTING=OFF "$@"
scripts/build.sh "$@"

echo
(
    set -x
    "$build/stereo" --backend opencl --verify --preview "$build/preview.png" \
        data/left.png data/right.png "$build/disparity.png"
)
echo
echo "The picture to look at: $(realpath "$build/preview.png")"
