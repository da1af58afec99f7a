# A desktop that is one xterm, of which script(1) keeps a copy for the puppet.
systemctl unmask user@.service
install -D /dev/stdin /usr/local/bin/desktop <<'END'
#!/bin/sh
rm -f /tmp/mirror
# With no window manager, the keys go to the window under the pointer.
LANG=C.UTF-8 exec xterm -geometry 100x30+340+200 -e script -qf /tmp/mirror
END
install -Dm644 /dev/stdin /usr/share/xsessions/xterm.desktop <<'END'
[Desktop Entry]
Name=xterm
Exec=/usr/local/bin/desktop
END
install -Dm644 /dev/stdin /etc/lightdm/lightdm.conf.d/rig.conf <<'END'
[Seat:*]
user-session=xterm
session-wrapper=/usr/bin/env
END
sed -i 's/^#max-tries.*/max-tries = 1/; s/^#hold-minutes.*/hold-minutes = 0/' /etc/security/mousedyn.toml
