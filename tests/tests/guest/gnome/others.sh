systemctl stop getty@tty1
cat >/etc/greetd/config.toml <<'END'
[terminal]
vt = 7
[default_session]
user = "_greetd"
command = "tuigreet --cmd 'env WLR_RENDERER=pixman LANG=C.UTF-8 sway -c /etc/rig-sway'"
END
# script(1) keeps a copy of the terminal for the puppet, and notes its size only at the start.
cat >/etc/rig-sway <<'END'
xwayland disable
exec foot sh -c 'sleep 3; exec script -qf /tmp/mirror'
END
install -Dm644 /dev/stdin /etc/sddm.conf.d/rig.conf <<'END'
[Theme]
Current=maldives
[General]
InputMethod=
GreeterEnvironment=QT_QUICK_BACKEND=software
END
only-session env KWIN_COMPOSE=Q QT_QUICK_BACKEND=software kwin_wayland
