#!/usr/bin/env bash
# Configures and builds in $BUILD_DIR (default: build). Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

cmake -S . -B "${BUILD_DIR:-build}" "$@"
cmake --build "${BUILD_DIR:-build}" --parallel "$(nproc)"
