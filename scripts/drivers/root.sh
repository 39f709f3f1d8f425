#!/usr/bin/env bash
# The Debian 13 root that holds Mesa and the GPU compilers, in $DRIVERS_DIR. Needs root on Debian 12.
# usage: root.sh install PART...      base, then any of: arm, intel
#        root.sh run [NAME=VALUE...] COMMAND...
# A command starts in the current folder, and sees that, the project and $DRIVERS_DIR/programs.
set -euo pipefail
project=$(realpath "$(dirname "$0")/../..")
folder=$(realpath -m "${DRIVERS_DIR:-$project/build-drivers}")
root=$folder/root

# The mounts are in a namespace of their own, so they end with the command.
run() {
    mkdir -p "$folder/programs"
    # shellcheck disable=SC2016 # the inner shell expands these
    exec unshare --mount bash -euc '
        mount -t proc proc "$0/proc"
        for shared in "$1" "$2" "$PWD"; do
            mkdir -p "$0$shared"
            mount --bind "$shared" "$0$shared"
        done
        exec chroot "$0" env --chdir "$PWD" HOME=/w "${@:3}"' "$root" "$project" "$folder/programs" "$@"
}

# Runs the script on standard input in the root's scratch folder.
run_script() {
    (cd "$project" && run DEBIAN_FRONTEND=noninteractive env --chdir /w bash -euo pipefail -c "$(cat)")
}

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands it
    apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p
}

# Mesa 25 is installed. Mesa 26 is unpacked beside it, in /opt/mesa26.
install_base() {
    local mirror
    [[ $(debian_mirror) ]] || apt-get update
    mirror=$(debian_mirror)
    if [[ ! $mirror ]]; then
        echo "apt's sources name no Debian mirror; these checks need Debian 12" >&2
        return 1
    fi
    rm -rf --one-file-system "$root" # what an interrupted run left
    debootstrap --variant=minbase trixie "$root" "$mirror"
    printf 'deb %s %s main\n' "$mirror" trixie "$mirror" trixie-backports >"$root/etc/apt/sources.list"
    echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/fast"
    mkdir -p "$root/w"
    run_script <<'END'
        dpkg --add-architecture arm64
        apt-get update
        apt-get install --yes --no-install-recommends mesa-opencl-icd ocl-icd-opencl-dev clang-19 lld-19 \
            libcmocka0
        apt-get download {mesa-opencl-icd,mesa-drm-shim}/trixie-backports rocm-device-libs-17
        for package in mesa*.deb; do dpkg --extract "$package" /opt/mesa26; done
        dpkg --extract rocm*.deb /opt/rocm
        rm ./*.deb
        apt-get clean
END
}

# Debian builds Panfrost and its shim only for Arm, so arm64 packages go into /arm, for qemu-user.
install_arm() {
    run_script <<'END'
        mkdir -p debs/partial /arm
        : >status
        apt-get -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::status=/w/status \
            -o Dir::Cache::archives=/w/debs -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache= \
            install --download-only --yes --no-install-recommends \
            mesa-opencl-icd mesa-drm-shim ocl-icd-opencl-dev libc6-dev libgcc-14-dev
        for package in debs/*.deb; do dpkg --extract "$package" /arm; done
        ln -sfn usr/lib /arm/lib
        apt-get download {mesa-opencl-icd,mesa-drm-shim}:arm64/trixie-backports qemu-user
        for package in mesa*.deb; do dpkg --extract "$package" /arm/opt26; done
        dpkg --fsys-tarfile qemu-user*.deb | tar -x -C / ./usr/bin/qemu-aarch64
        rm -r ./*.deb debs status
END
}

# Debian 13 has no ocloc. The host's is only unpacked, so that the host gains no OpenCL platform.
install_intel() {
    mkdir -p "$folder/igc"
    cd "$folder/igc"
    apt-get download intel-opencl-icd libigc1 libigdfcl1 libigdgmm12 libllvmspirvlib14 \
        libopencl-clang14
    for package in *.deb; do dpkg --extract "$package" .; done
    rm ./*.deb
}

install() {
    local part log
    mkdir -p "$folder"
    for part; do
        [[ -e $folder/.done-$part ]] && continue
        log=$folder/install-$part.log
        echo "Installing $part; the log is $log"
        ("install_$part") >"$log" 2>&1 &
        # Waited for, since a subshell that is tested directly would ignore `set -e`.
        wait $! || { tail "$log" >&2 && return 1; }
        touch "$folder/.done-$part"
    done
}

case ${1-} in
install | run) "$@" ;;
*) echo "usage: $0 install PART... | run COMMAND..." >&2 && exit 2 ;;
esac
