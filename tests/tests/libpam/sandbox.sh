# Runs $1 in a root of our own, in which alice is enrolled and bob is not.
set -e
# Debian gives users 002, and a store in a folder that its group may write is not trusted.
umask 022
mkdir root
mount -t tmpfs -o mode=755 none root
mkdir -p root/var/lib root/etc/pam.d root/etc/security root/opt root/run root/dev root/tmp
for folder in usr bin sbin lib lib64 proc nix dev/pts; do
    [ ! -d /$folder ] || { mkdir root/$folder; mount --rbind /$folder root/$folder; }
done
for device in null zero full urandom; do
    touch root/dev/$device
    mount --bind /dev/$device root/dev/$device
done
touch root/dev/log root/dev/ptmx
mount --bind log root/dev/log
mount -t devpts -o newinstance,ptmxmode=666 none root/dev/pts
mount --bind root/dev/pts/ptmx root/dev/ptmx
ln -s /proc/self/fd/0 root/dev/stdin
mount -t tmpfs -o mode=755 none root/usr/libexec
cp mousedyn-auth root/usr/libexec
# `setup` writes among the schemas of GNOME, which the host may have.
mount -t tmpfs -o mode=755 none root/usr/share
mkdir -p root/usr/share/glib-2.0/schemas
cp -rL mousedyn pam-client pam_mousedyn.so alice.toml released root/opt
printf '%s:x:%s:100::/:/bin/sh\n' root 0 alice 1000 bob 1001 >root/etc/passwd
echo users:x:100: >root/etc/group
PATH=/opt:$PATH:/usr/sbin exec setsid -w chroot root sh -ec '
    cd /tmp
    mousedyn import /opt/alice.toml >codes
    code() { grep "^    " /tmp/codes | sed -n "$1s/ //gp"; }
    pam() { pam-client /etc/pam.d test "$@"; }
    fails() { if "$@"; then echo "did not fail: $*" >&2; exit 1; fi; }
    eval "$0"' "$1"
