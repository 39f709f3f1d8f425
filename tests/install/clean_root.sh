#!/usr/bin/env bash
# Installs the committed project into two clean Debian roots, one from a clone and one from the
# .deb, and runs the main job in each, without the checkout or libOpenCL. Needs root and debootstrap.
# usage: clean_root.sh [GIT_URL]
set -euo pipefail
url=${1:-file://$(git -C "$(dirname "$0")" rev-parse --show-toplevel)}
work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

inside() {
    chroot "$work/$1" env DEBIAN_FRONTEND=noninteractive bash -euc "$2"
}

debootstrap --variant=minbase bookworm "$work/clone" >/dev/null
git clone --quiet "$url" "$work/checkout"
cp "$work"/checkout/data/{left,right}.png "$work/clone"
cp -a "$work/clone" "$work/deb"
mv "$work/checkout" "$work/clone"

inside clone 'cd checkout
    scripts/install_packages.sh build package
    scripts/build.sh
    cmake --install build
    cd build && cpack' >/dev/null
mv "$work"/clone/checkout/build/stereo_*.deb "$work/deb"
rm -r "$work/clone/checkout"
inside deb 'apt-get update && apt-get install --yes --no-install-recommends /stereo_*.deb' >/dev/null

for root in clone deb; do
    echo "==== Installed from the $root"
    inside $root '! ldconfig -p | grep libOpenCL'
    inside $root 'stereo left.png right.png out.png --verify'
done
cmp "$work"/{clone,deb}/out.png
inside deb 'ldconfig -p | grep libstereo && dpkg --status stereo | grep Depends'
