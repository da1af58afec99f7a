# root.sh LOWER SCRIPT: runs the script in LOWER. Whatever it changes goes to ./upper.
set -e
mkdir -p work root
mount -t overlay -o "lowerdir=$1,upperdir=upper,workdir=work" none root
mount -t proc proc root/proc
exec env -i PATH=/usr/sbin:/usr/bin:/opt LANG=C.UTF-8 HOME=/root "$(command -v chroot)" root bash -ec '
    # `setup` guards login only where it finds a console to log in at.
    ln -sf /usr/bin/sleep /opt/kmscon
    kmscon infinity &
    cd /tree
    eval "$0"' "$2" 2>&1
