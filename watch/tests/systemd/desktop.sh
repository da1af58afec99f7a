#!/bin/sh
# Stands in for a desktop: it hears logind's signals and, unless it is deaf, says that it has obeyed.
# A hintless one starts a stand-in for swaylock instead.
hint() {
  [ -e /tmp/deaf ] || busctl call org.freedesktop.login1 /org/freedesktop/login1/session/auto \
    org.freedesktop.login1.Session SetLockedHint b "$1"
}
dbus-monitor --system "type=signal,interface=org.freedesktop.login1.Session" |
  while read -r line; do
    case $line in
      *member=Lock)
        echo asked >>/tmp/asked
        if [ -e /tmp/hintless ]; then swaylock 9999 & else hint true; fi ;;
      *member=Unlock) hint false ;;
    esac
  done
