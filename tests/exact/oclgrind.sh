#!/bin/sh
# usage: oclgrind.sh OCLGRIND TEST
# Runs a test on Oclgrind's simulated device, and fails on any bad access or race.
set -eu
if [ ! -x "$1" ]; then
    echo "skipped: oclgrind is not installed"
    exit 77
fi
log=$(mktemp)
trap 'rm -f "$log"' EXIT
"$1" --data-races --uniform-writes --check-api --max-errors 5 --log "$log" "$2"
cat "$log"
[ ! -s "$log" ]
