//! `setup` on the shared stacks that the real authselect writes, under services shaped like Fedora's.

use crate::root::Root;

/// Each has a line that jumps, ends the stack early or stands in for the password.
const SELECTIONS: [&str; 7] = [
    "local",
    "local with-faillock without-nullok",
    "local with-fingerprint with-pam-u2f with-systemd-homed",
    "sssd with-faillock with-mkhomedir with-pam-gnome-keyring",
    "sssd with-smartcard with-gssapi with-sudo with-fingerprint",
    "winbind with-faillock with-krb5",
    "nis",
];
const SERVICES: [&str; 2] = ["login", "sudo"];

fn installed() -> Root {
    let mut root = Root::new();
    root.sh("make install BUILD=target/tested PREFIX=/usr
        printf '%s include system-auth\\n' auth account session >tests/stacks/fedora/sudo
        cp tests/stacks/fedora/{login,sudo} /etc/pam.d; printf '%s include sudo\\n' auth account session >/etc/pam.d/sudo-i
        printf 'nodelay\\ndeny = 100\\n' >/etc/security/faillock.conf; mkdir -p /etc/authselect");
    root.enroll();
    root
}

#[test]
fn every_profile_is_guarded_and_given_back_without_a_change_to_authselects_files() {
    let mut root = installed();
    for selection in SELECTIONS {
        root.sh(&format!("authselect select --force {selection}"));
        for service in SERVICES {
            root.sh(&format!("mousedyn setup --yes --service {service}"));
            root.assert_guarded(service);
        }
        root.sh(
            "authselect check; mousedyn setup --undo --yes; authselect check
            for name in login sudo; do cmp {tests/stacks/fedora,/etc/pam.d}/$name; done",
        );
        root.assert_admits("login", &["secret"], true);
    }
}

#[test]
fn a_guard_outlasts_a_change_of_profile() {
    let mut root = installed();
    root.sh("authselect select --force local; mousedyn setup --yes");
    for selection in &SELECTIONS[1..] {
        root.sh(&format!(
            "authselect select {selection}; mousedyn upgrade --check"
        ));
        root.assert_guarded("login");
    }
}
