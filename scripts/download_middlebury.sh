#!/usr/bin/env bash
# Downloads the 15 quarter-size training pairs of Middlebury's MiddEval3 into
# FOLDER/middlebury2014/<scene>/. $MIDDLEBURY_URL names a mirror of the two archives.
set -euo pipefail
url=${MIDDLEBURY_URL:-https://vision.middlebury.edu/stereo/submit3/zip}

if (($# != 1)) || [[ -z $1 || $1 == -* ]]; then
    echo "usage: $0 FOLDER" >&2
    exit 2
fi
target=$1/middlebury2014

fail() {
    echo "$*" >&2
    exit 1
}

if [[ -e $target ]]; then
    echo "$target is already there. Remove it to download it again."
    exit 0
fi
type curl unzip &>/dev/null || "$(dirname "$0")/install_packages.sh" download

# The set appears by one rename, so a failure never leaves half of it.
mkdir -p "$1"
staging=$(mktemp -d "$1/.download.XXXXXX")
trap 'rm -rf "$staging"' EXIT
for archive in MiddEval3-data-Q.zip MiddEval3-GT0-Q.zip; do
    echo "Downloading $url/$archive"
    curl --fail --location --retry 2 --progress-bar --output "$staging/$archive" "$url/$archive" ||
        fail "Cannot download $archive. Check the connection, or set MIDDLEBURY_URL to a mirror."
    unzip -q -o "$staging/$archive" 'MiddEval3/trainingQ/*' -d "$staging" ||
        fail "$archive is damaged or holds no training pairs. Try again, or use another mirror."
done
for scene in "$staging"/MiddEval3/trainingQ/*/; do
    for file in im0.png im1.png calib.txt disp0GT.pfm mask0nocc.png; do
        [[ -f $scene$file ]] ||
            fail "The archives lack $(basename "$scene")/$file. Try another mirror."
    done
done
mv "$staging/MiddEval3/trainingQ" "$target"

echo "The pairs are in $target. If you publish results, cite Scharstein et al., GCPR 2014."
echo "To test on them: scripts/test.sh -DSTEREO_TEST_DATA=$(printf %q "$(realpath "$1")")"
