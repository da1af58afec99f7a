# Puts a guest back as it was after installing, for the next test.
pkill -KILL -t tty1,tty2 || true
pkill -x 'sshd|pam-client|mousedyn-auth|physlock|tmux: server' || true
physlock -L
stty -F /dev/tty2 sane
printf '\033c' >/dev/tty2
umount -l /var/lib/mousedyn 2>/dev/null || true
rm -rf /etc/pam.d /etc/security/mousedyn.* /var/lib/mousedyn /run/{sudo,sudo-rs,faillock,mousedyn-auth,mousedyn} /etc/tmux.conf
cp -a /root/{pam.d,passwd,shadow,group,gshadow,login.defs} /etc
mkdir -m 700 /var/lib/mousedyn
: >/var/log/messages
# Most tests want one outcome from each password, and the task every time.
printf 'max-tries = 1\nhold-minutes = 0\n' >/etc/security/mousedyn.toml
