#!/bin/sh
# usage: oclgrind.sh OCLGRIND TEST
# Runs a test on Oclgrind's simulated device, as OpenCL C 1.1, and fails on any bad access or race.
set -eu
if [ ! -x "$1" ]; then
    echo "skipped: oclgrind is not installed"
    exit 77
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT
# The simulator lacks some intrinsics that the optimiser and the inliner emit. It also gets min, max
# and clamp wrong when they mix vectors and scalars, so kernels avoid that.
"$1" --build-options "-cl-std=CL1.1 -cl-opt-disable -DINLINE=" \
    --data-races --uniform-writes --check-api --max-errors 5 --log "$log" "$2"
cat "$log"
[ ! -s "$log" ]
