#!/usr/bin/env bash
# Makes a Python environment with requirements.txt, unless it is up to date.
# usage: environment.sh PYTHON FOLDER
set -euo pipefail
requirements=$(dirname "$0")/requirements.txt

if ! cmp -s "$requirements" "$2/requirements.txt"; then
    "$1" -m venv --clear "$2"
    "$2/bin/pip" install --quiet --no-compile --requirement "$requirements"
    cp "$requirements" "$2"
fi
