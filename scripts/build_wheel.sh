#!/usr/bin/env bash
# Builds a manylinux wheel that holds the codecs and the command, for Python 3.10 and later.
# It runs on systems whose glibc is at least as new as this one's.
# usage: build_wheel.sh [FOLDER]   (default: dist)
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
folder=${1:-$root/dist}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$root/scripts/install_packages.sh" build python
python3 -m venv "$work/tools"
PATH=$work/tools/bin:$PATH
pip install --quiet auditwheel patchelf
pip wheel --quiet --no-deps --wheel-dir "$work" "$root"
auditwheel repair --strip --wheel-dir "$folder" "$work"/*.whl
