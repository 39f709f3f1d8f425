#!/usr/bin/env bash
# Builds the libFuzzer targets of tests/fuzz with clang, and runs them one after another.
# Logs, corpora and failing inputs stay in $BUILD_DIR/found (default: build-fuzz/found).
# usage: [RUNS=MOST_INPUTS_EACH] fuzz.sh SECONDS_EACH [NAME...]
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:?usage: fuzz.sh SECONDS_EACH [NAME...]}
build=${BUILD_DIR:-build-fuzz}

names=("${@:2}")
if ((${#names[@]} == 0)); then
    mapfile -t names < <(ls tests/fuzz/seeds)
fi

scripts/install_packages.sh build test fuzz
cmake -S . -B "$build" -DCMAKE_C_COMPILER=clang -DCMAKE_BUILD_TYPE=None \
    -DSTEREO_SANITIZE=fuzzer-no-link,address,undefined >/dev/null
cmake --build "$build" --parallel "$(nproc)" --target fuzzers >/dev/null

# A large allocation fails, as it does under a memory cap, and the parser must cope. The memory
# that an input really uses, and the time that it takes, are limited too.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=64:quarantine_size_mb=64
status=0
for name in "${names[@]}"; do
    found=$build/found/$name
    mkdir -p "$found/corpus"
    if "$build/tests/fuzz/fuzz_$name" -max_total_time="$seconds" -rss_limit_mb=512 -timeout=25 \
        -runs="${RUNS:--1}" -max_len=16384 -close_fd_mask=3 -artifact_prefix="$found/" \
        "$found/corpus" "tests/fuzz/seeds/$name" >"$found/log" 2>&1; then
        echo "$name: $(tail -n 1 "$found/log")"
    else
        tail -n 40 "$found/log"
        echo "$name: FAILED; the log and the input are in $found"
        status=1
    fi
done
exit $status
