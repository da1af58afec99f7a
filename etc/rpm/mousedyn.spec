# `make rpm` packs a finished build with this file, and defines tree, build_folder and tree_version.

# The programs are built without debug information.
%global debug_package %{nil}

Name:           mousedyn
Version:        %{tree_version}
Release:        1%{?dist}
Summary:        Second factor for login, from how you move the mouse
License:        MIT OR Apache-2.0
Requires:       pam
Requires(post): (policycoreutils if selinux-policy)

%description
After the password, a PAM module shows a few targets to click, and the way
that the hand moves decides whether it is the owner's. No token is needed.

Installing turns nothing on: enroll with "mousedyn enroll", and then run
"mousedyn setup".

%install
make -sC '%{tree}' install install-docs BUILD='%{build_folder}' DESTDIR='%{buildroot}' PREFIX=%{_prefix}
install -Dm644 -t '%{buildroot}%{_datadir}/licenses/%{name}' '%{tree}'/LICENSE-*
# The package has what `make install` has made. rpm compresses the man pages afterwards.
find '%{buildroot}' -mindepth 1 \
    -type d \( -path '%{buildroot}/*mousedyn*' -printf '%%%%dir /%%P\n' -o -true \) \
    -o -path '%{buildroot}/etc/*' -printf '%%%%config(noreplace) /%%P\n' \
    -o -name 'LICENSE-*' -printf '%%%%license /%%P\n' \
    -o -path '*/share/man/*' -printf '/%%P*\n' \
    -o -printf '/%%P\n' >'%{_builddir}/files'

%files -f %{_builddir}/files

%post
if [ -e /etc/selinux/config ]; then
    semodule -X 200 -i %{_datadir}/selinux/packages/mousedyn.cil &&
        restorecon -Ri /var/lib/mousedyn /run/mousedyn /run/mousedyn-auth ||
        echo 'mousedyn: WARNING: the SELinux labels are not set. Run "mousedyn doctor".' >&2
fi
[ ! -d /run/systemd/system ] || systemctl daemon-reload || :
# What it cannot mend it leaves working as before, which is no reason to fail the install.
%{_bindir}/mousedyn upgrade || echo 'mousedyn: WARNING: the upgrade is incomplete. Run "mousedyn doctor".' >&2

%preun
# A line in pam.d that names a missing module locks everyone out. If this fails, the package stays.
if [ "$1" = 0 ]; then
    %{_bindir}/mousedyn setup --undo --yes
fi

%postun
if [ "$1" = 0 ] && [ -e /etc/selinux/config ]; then
    semodule -X 200 -r mousedyn >/dev/null 2>&1 || :
fi

%transfiletriggerin -- /etc/pam.d /usr/lib/pam.d
# Another package may replace a file that has the task, or move it out of /etc.
%{_bindir}/mousedyn upgrade --check || :
