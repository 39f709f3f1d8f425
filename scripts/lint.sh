#!/usr/bin/env bash
# Checks the format and runs the static analysers. Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
build=${BUILD_DIR:-build}
venv="build-lint"

# Runs a command on the project's files that match: on_files 'PATTERN...' COMMAND...
on_files() {
    local patterns
    read -ra patterns <<<"$1"
    git ls-files -z --cached --others --exclude-standard -- "${patterns[@]}" |
        xargs -0 --no-run-if-empty "${@:2}"
}

# Sources for other processors are not in the build, so clang-tidy has no flags for them.
compiled_sources() {
    on_files '*.c' printf '%s\n' | while read -r source; do
        if grep -qF "/$source\"" "$build/compile_commands.json"; then echo "$source"; fi
    done
}

tidy() {
    compiled_sources | xargs -d '\n' -n 1 -P "$(nproc)" clang-tidy --quiet -p "$build" 2>&1 |
        sed '/^[0-9]* warnings\? generated\.$/d'
}

failed=()
check() {
    echo "-- $1"
    "${@:2}" || failed+=("$1")
}

scripts/install_packages.sh build test python lint
if ! cmp -s scripts/lint-requirements.txt "$venv/requirements.txt"; then
    /usr/bin/python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --requirement scripts/lint-requirements.txt
    cp scripts/lint-requirements.txt "$venv/requirements.txt"
fi
# clang-tidy needs the compiler's flags and the generated sources.
scripts/build.sh -DBUILD_TESTING=ON -DSTEREO_BUILD_PYTHON=ON "$@" >/dev/null

check clang-format on_files '*.c *.h *.cl' clang-format --dry-run --Werror
check shellcheck on_files '*.sh *.bash .ci/run' shellcheck
check "ruff check" on_files '*.py' "$venv/bin/ruff" check --quiet
check "ruff format" on_files '*.py' "$venv/bin/ruff" format --quiet --diff
check mypy on_files '*.py :!tests' "$venv/bin/mypy"
check clang-tidy tidy

if ((${#failed[@]})); then
    printf 'Failed: %s\n' "${failed[@]}" >&2
    exit 1
fi
