#!/usr/bin/env bash
# Times `stereo batch`, start-up included, against its PNG decoding and encoding alone, and checks
# every output against the reference's. The pairs are repeated up to $PAIRS (default: 200 a core).
# usage: batch_rate.sh LEFT_DIR RIGHT_DIR [OPTION...]
set -euo pipefail
build=${BUILD_DIR:-$(dirname "$0")/../build}
left=$(realpath "${1:?usage: batch_rate.sh LEFT_DIR RIGHT_DIR [OPTION...]}")
right=$(realpath "$2")
shift 2
pairs=${PAIRS:-$((200 * $(nproc)))}
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

views=("$left"/*.png)
mkdir "$work"/{left,right,alone}
for ((i = 0; i < pairs; i++)); do
    name=${views[i % ${#views[@]}]##*/}
    printf '%s\0' "$left/$name" "$work/left/$i.png" "$right/$name" "$work/right/$i.png"
done | xargs -0 -n 2 -P "$(nproc)" ln -s

alone_ms=$("$build/bench/codecs_alone" "$@" "$work"/{left,right,alone} ${#views[@]})
"$build/stereo" batch "$@" "$left" "$right" "$work/warm-up" &>/dev/null # fills the kernel cache
start=$(date +%s%3N)
"$build/stereo" batch "$@" "$work"/{left,right,batch}
batch_ms=$(($(date +%s%3N) - start))

diff -rq "$work/alone" "$work/batch"
echo "$pairs pairs, verified: codecs alone $((1000 * pairs / alone_ms)) a second," \
    "batch $((1000 * pairs / batch_ms)) a second, $((100 * alone_ms / batch_ms))%"
