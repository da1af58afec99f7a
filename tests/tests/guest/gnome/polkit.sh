printf '[Service]\nType=oneshot\nExecStart=touch /root/done\n' >/etc/systemd/system/done.service

# Debian 13 has polkit 126. This stands in for the helper of 127: it is root, is started by a
# socket that an agent connects to, and is shut in as that one is.
printf '[Socket]\nListenStream=/run/helper\nSocketMode=0666\nAccept=yes\n' >/etc/systemd/system/helper.socket
cat >/etc/systemd/system/helper@.service <<'END'
[Service]
ExecStart=pam-client /etc/pam.d polkit-1 alice answer=secret auth
StandardInput=socket
ProtectSystem=strict
DevicePolicy=strict
DeviceAllow=/dev/null rw
RestrictAddressFamilies=AF_UNIX
SystemCallFilter=@system-service
END
printf '%s=yes\n' NoNewPrivileges MemoryDenyWriteExecute Private{Devices,Network,Tmp} \
  Protect{Home,ControlGroups,KernelTunables} RestrictNamespaces >>/etc/systemd/system/helper@.service
install /dev/stdin /usr/local/bin/agent <<'END'
#!/usr/bin/perl
use IO::Socket::UNIX;
my $helper = IO::Socket::UNIX->new('/run/helper');
# A desktop's agent hangs up when a command stops waiting, and lives on.
$SIG{USR1} = sub { close $helper; sleep 1 until -e '/tmp/over'; exit };
print readline $helper;
END
systemctl daemon-reload
systemctl start helper.socket
