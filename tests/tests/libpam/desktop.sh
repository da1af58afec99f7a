# Makes the sandbox look like a desktop with systemd, on which the module is installed.
modules=$(dirname "$(find /usr/lib*/ -maxdepth 3 -name pam_permit.so | head -n1)")
cp -r "$modules" /opt/modules
cp /opt/pam_mousedyn.so /opt/modules
mount --bind /opt/modules "$modules"
mount --bind /opt/modules "${modules#/usr}"
# /usr/lib is the host's, so the folder for vendors' files is made in a copy of its top level.
mkdir /opt/lib /opt/real
mount --rbind /usr/lib /opt/real
ln -s /opt/real/* /opt/lib
rm -f /opt/lib/pam.d
mkdir /opt/lib/pam.d
mount --bind /opt/lib /usr/lib
mkdir -p /run/systemd/system /run/systemd/seats /etc/systemd/system /sys/class/tty/tty0
mkdir -p /sys/class/graphics/fbcon /sys/class/graphics/fb0
touch /run/systemd/seats/seat0 /etc/systemd/system/getty@.service
ln -s getty@.service /etc/systemd/system/autovt@.service
install /dev/stdin /opt/systemctl <<'END'
#!/bin/sh
case $1 in enable) touch /run/is-on ;; disable) rm /run/is-on ;; *) test -e /run/is-on ;; esac
END
sed -i s/^alice:x/alice:/ /etc/passwd
rm /etc/pam.d/test
printf '%s\n' 'auth [success=1 default=ignore] pam_unix.so nullok nodelay' \
    'auth requisite pam_deny.so' 'auth required pam_permit.so' >/etc/pam.d/common-auth
for name in login su sudo other sshd polkit-1; do echo '@include common-auth' >/etc/pam.d/$name; done
echo 'auth include login' >/etc/pam.d/i3lock
