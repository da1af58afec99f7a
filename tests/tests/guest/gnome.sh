# GNOME as it is on real hardware, as far as an emulated processor allows.
systemctl unmask user@.service
# Software rendering turns animations off, and the greeter starts a session only after one.
sed -i 's|^Exec\(Start\)\?=/usr/bin/gnome-shell|& --force-animations|' \
  /usr/share/applications/org.gnome.Shell.desktop /usr/lib/systemd/user/org.gnome.Shell@wayland.service
cat >/usr/share/glib-2.0/schemas/99_rig.gschema.override <<'END'
[org.gnome.desktop.session]
idle-delay=0
[org.gnome.desktop.background]
picture-options='none'
[org.gnome.desktop.interface]
cursor-blink=false
[org.gnome.shell]
welcome-dialog-last-shown-version='999'
END
glib-compile-schemas /usr/share/glib-2.0/schemas
sed -i 's/^#max-tries.*/max-tries = 1/; s/^#hold-minutes.*/hold-minutes = 0/' /etc/security/mousedyn.toml
# For the tests that need no GNOME after the greeter.
install /dev/stdin /usr/local/bin/only-session <<'END'
#!/bin/sh
rm -f /usr/share/wayland-sessions/* /usr/share/xsessions/*
printf '[Desktop Entry]\nName=Only\nExec=%s\n' "$*" >/usr/share/wayland-sessions/only.desktop
END
systemctl --global mask foot-server.service foot-server.socket
