#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing for the given purposes.
set -euo pipefail

declare -A packages=(
    [build]="gcc libc6-dev make cmake pkg-config opencl-c-headers
             libpng-dev zlib1g-dev libjpeg-dev libtiff-dev libstb-dev libyaml-dev
             libexpat1-dev libzip-dev"
    # PoCL runs OpenCL on the CPU. A GPU also needs its maker's driver.
    [run]="ocl-icd-libopencl1 pocl-opencl-icd"
    [test]="libcmocka-dev ocl-icd-opencl-dev python3 python3-numpy python3-opencv python3-meshio
            python3-torch
            curl unzip g++ groff-base dpkg-dev file ffmpeg parallel
            gstreamer1.0-tools gstreamer1.0-plugins-base"
    # For the tests of that label.
    [exhaustive]="abigail-tools oclgrind"
    [drivers]="debootstrap debian-archive-keyring libllvm14 libclang-cpp14"
    [python]="python3-dev python3-venv"
    [package]="dpkg-dev file"
    [fuzz]="clang libclang-rt-dev"
    [cross]="gcc-aarch64-linux-gnu libc6-dev-arm64-cross gcc-arm-linux-gnueabihf
             libc6-dev-armhf-cross qemu-user"
    [lint]="git clang-format clang-tidy shellcheck python3-venv"
    [download]="ca-certificates curl unzip"
)

usage() {
    echo "usage: $0 PURPOSE...   (any of: ${!packages[*]})" >&2
    exit 2
}

(($#)) || usage
wanted=()
for purpose; do
    [[ $purpose && ${packages[$purpose]-} ]] || usage
    read -ra listed <<<"${packages[$purpose]//$'\n'/ }"
    wanted+=("${listed[@]}")
done

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. Make sure that it has the equivalents of: ${wanted[*]}" >&2
    exit 0
fi

missing=()
for package in "${wanted[@]}"; do
    # A package has one line for each architecture.
    states=$(dpkg-query --show --showformat '${db:Status-Status}\n' "$package" 2>/dev/null || true)
    grep -qx installed <<<"$states" || missing+=("$package")
done
((${#missing[@]})) || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120)
if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
        echo "Packages are missing, and so is sudo. As root, run: apt-get install ${missing[*]}" >&2
        exit 1
    fi
    apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}"
"${apt[@]}" update || echo "Some package sources did not answer; trying the others." >&2
"${apt[@]}" install --yes --no-install-recommends "${missing[@]}"
