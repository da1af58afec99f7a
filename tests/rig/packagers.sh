#!/bin/sh
# packagers.sh DIR: make a Debian 13 root with other distributions' tools as DIR/root.
# Needs root. Does nothing if DIR was built by this same script.
set -eu
PACKAGES="authselect binutils fakeroot libarchive-tools libpam-modules libpam-sss login make makepkg
  pacman-package-manager passwd policycoreutils rpm rpmlint selinux-policy-default selinux-utils
  setools shellcheck sudo zstd"
stamp=$(sha256sum <"$0")
[ "$(cat "${1:?usage: packagers.sh DIR}/stamp" 2>/dev/null)" = "$stamp" ] && exit 0
[ "$(id -u)" = 0 ] || { echo "Only root can make this root: sudo $0 $*" >&2; exit 1; }
"$(dirname "$0")/../../etc/need" mmdebstrap debian-archive-keyring
rm -rf --one-file-system "$1"
mkdir -p "$1"
# shellcheck disable=SC2086,SC2116
mmdebstrap --variant=apt --include="$(echo $PACKAGES)" trixie "$1/root"
echo "$stamp" >"$1/stamp"
