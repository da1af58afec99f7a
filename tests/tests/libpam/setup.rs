//! `setup`, `doctor` and `upgrade` on a machine with many doors, and lockers that are running.

use crate::sandbox::{Ran, run};

/// Looks like a desktop with systemd. alice has an empty password, and bob has none that is right.
#[track_caller]
fn on_desktop(script: &str) -> Ran {
    run("", &(include_str!("desktop.sh").to_owned() + script))
}

/// The names in the last list of what the password alone opens.
#[track_caller]
fn open(ran: &Ran) -> Vec<&str> {
    let list = ran
        .output
        .rsplit_once("still opens: ")
        .expect(&ran.output)
        .1;
    let names = list.split(".\n").next().unwrap().split(", ");
    // The sandbox shares /usr with its host, which may have these programs.
    let hosts = ["slock", "xsecurelock", "xtrlock", "xrdp-sesman"];
    names.filter(|name| !hosts.contains(name)).collect()
}

#[test]
fn a_plain_setup_ends_the_trial_at_every_door() {
    let ran = on_desktop(
        "mousedyn setup --all --audit --yes | grep 'opens: login (on trial), .*sudo (on trial)'
        mousedyn setup --audit --yes --force --service sshd; mousedyn setup --yes
        fails grep audit /etc/pam.d/*; for name in sudo sshd; do pam-client /etc/pam.d $name alice auth; done",
    );
    ran.assert_codes(&["AUTH_ERR"; 2]);
}

#[test]
fn every_service_that_a_password_opens_is_guarded_or_named() {
    let ran = on_desktop(
        "cd /etc/pam.d; for name in doas gtklock vlock cosmic-greeter mystery org.example.lock cron; do cp sudo $name; done
        echo 'auth include login' >/usr/lib/pam.d/borrower; echo 'auth required pam_odd.so' >odd
        echo 'auth required pam_permit.so' >lightdm-greeter; echo 'auth required pam_fprintd.so' >gdm-fingerprint
        printf 'auth sufficient pam_u2f.so\n@include common-auth\n' >gdm-smartcard
        echo 'auth required pam_sss.so try_cert_auth' >kde-smartcard; echo 'auth required pam_sss.so' >directory
        echo '@include nothing' >broken; cp sudo sudo.dpkg-old; touch /usr/libexec/kscreenlocker_greet
        mousedyn setup --all --yes; mousedyn doctor || true
        for name in doas gtklock vlock cosmic-greeter kde polkit-1; do pam-client /etc/pam.d $name alice auth; done",
    );
    ran.assert_codes(&["AUTH_ERR"; 6])
        .assert_said("any program that has no file (other)");
    assert_eq!(
        open(&ran).join(", "),
        "ssh, borrower, broken (not checked), directory, mystery, odd, org.example.lock"
    );
}

#[test]
fn a_lost_guard_is_a_problem_until_it_is_brought_back_or_undone() {
    on_desktop(
        r#"cd /etc/pam.d; mousedyn setup --all --yes; sed -i 's/nouserok/& strictness=strict/' i3lock
        mousedyn upgrade; test -z "$(mousedyn upgrade --check 2>&1)"
        cp sshd i3lock; mv sudo sudo.dpkg-bak; cp sshd /usr/lib/pam.d/sudo
        fails mousedyn doctor; fails mousedyn upgrade --check 2>&1; fails mousedyn upgrade
        mousedyn setup --undo --yes --service sudo; fails mousedyn upgrade --check
        mousedyn setup --audit --yes; mousedyn upgrade --check
        grep 'nouserok strictness=strict$' i3lock; test ! -e sudo
        rm i3lock; mousedyn upgrade --check; cp sshd i3lock; fails mousedyn upgrade --check
        mousedyn setup --undo --yes; mousedyn upgrade --check
        mousedyn setup --yes --service sudo; echo '# A fix.' >>/usr/lib/pam.d/sudo; fails mousedyn doctor"#,
    )
    .assert_said("PROBLEM  i3lock was guarded")
    .assert_said("PROBLEM  sudo was guarded")
    .assert_said("WARNING: sudo was guarded")
    .assert_said("vendor's file that has changed");
}

#[test]
fn guarding_login_turns_the_socket_on_and_doctor_misses_it() {
    on_desktop(
        "mousedyn setup --yes; rm /run/is-on; fails mousedyn doctor
        mousedyn upgrade; test ! -e /run/is-on
        rm /etc/security/mousedyn.guarded; mousedyn upgrade; test -e /run/is-on",
    )
    .assert_said("PROBLEM  a screen locker that uses the service login will open for nobody");
}

#[test]
fn guarding_polkit_turns_the_socket_on_and_doctor_misses_it() {
    on_desktop("mousedyn setup --yes --service polkit-1; rm /run/is-on; fails mousedyn doctor")
        .assert_said("PROBLEM  polkit, from its version 127 on, will open for nobody");
}

#[test]
fn a_smartcard_service_that_is_a_link_is_guarded_through_its_file() {
    let ran = on_desktop(
        "cd /etc/pam.d; cp sudo gdm-smartcard-sssd-or-password; ln -s gdm-smartcard-* gdm-smartcard
        try() { pam-client /etc/pam.d gdm-smartcard alice auth; }
        mousedyn setup --all --yes; try; mousedyn setup --undo --yes; test -L gdm-smartcard; try",
    );
    ran.assert_codes(&["AUTH_ERR", "SUCCESS"]);
}

#[test]
fn the_greeters_extension_is_on_while_gdm_is_guarded_and_a_failure_to_turn_it_on_stops_nothing() {
    on_desktop(
        "cp /etc/pam.d/sudo /etc/pam.d/gdm-password; cd /usr/share/glib-2.0/schemas
        touch org.gnome.shell.gschema.xml; compiler=/opt/glib-compile-schemas
        echo 'exit 1' >$compiler; chmod +x $compiler
        mousedyn setup --all --yes 2>&1; grep -q mousedyn /etc/pam.d/gdm-password; fails ls *.override
        echo 'cat $1/*.override >$1/compiled; exit 0' >$compiler
        mousedyn setup --all --dry-run; fails ls *.override
        umask 077; mousedyn setup --all --yes; grep greeter@mousedyn compiled; stat -c %a compiled
        mousedyn setup --undo --yes --service gdm-password; test ! -s compiled",
    )
    .assert_said("greeter is left as it was")
    .assert_said("\n644\n");
}

#[test]
fn a_running_locker_opens_with_the_password_alone_once_its_guard_is_undone() {
    let unrelated_edit = "echo auth optional pam_permit.so >>/etc/pam.d/common-auth";
    for (undo, later) in [
        ("", unrelated_edit),
        (
            "--service i3lock",
            "mousedyn setup --undo --yes --service login",
        ),
    ] {
        let ran = on_desktop(&format!(
            "mousedyn setup --all --yes; umask 077
            pam-client /etc/pam.d i3lock alice auth 'run=mousedyn setup --undo --yes {undo}' \
                'run=rm /usr/libexec/mousedyn-auth' auth setcred \
                'run={{ {later}; }} >/dev/null' auth user=bob answer=wrong auth
            stat -c %a /run/mousedyn-undone /run/mousedyn-undone/i3lock"
        ));
        ran.assert_said("\nauth=7\nDoor")
            .assert_said("\nauth=0\nsetcred=0\nauth=0\nuser=0\nPassword: \nauth=7\n")
            .assert_said("755\n644\n")
            .assert_logged("root has taken it out");
    }
}

#[test]
fn an_undo_exempts_no_other_door_and_no_line_that_comes_back() {
    let ran = on_desktop(
        "cd /etc/pam.d; line='auth required pam_mousedyn.so'; try() { pam-client /etc/pam.d $1 alice auth; }
        mousedyn setup --all --yes; mousedyn setup --undo --yes --service i3lock; try sudo
        mousedyn setup --yes --service i3lock; try i3lock; test ! -e /run/mousedyn-undone/i3lock
        mousedyn setup --undo --yes; cp -a . /tmp/undone; echo $line >/etc/security/part
        for edit in 'echo $line >>sudo' 'echo $line >>common-auth' 'echo auth include /etc/security/part >>sudo' \
            'echo $line >>other; echo >sudo'; do
            eval \"$edit\"; try sudo; cp /tmp/undone/* .
        done
        rm sudo; echo $line >/usr/lib/pam.d/sudo; pam-client /usr/lib/pam.d sudo alice auth",
    );
    ran.assert_codes(&["AUTH_ERR"; 7]);
}

#[test]
fn a_note_that_others_could_have_written_exempts_nobody() {
    for spoil in [
        "chmod o+w .",
        "chmod g+w i3lock",
        "mv i3lock moved; ln -s moved i3lock",
        "sed -i 2,\\$d i3lock",
        ": >i3lock",
    ] {
        on_desktop(&format!(
            "mousedyn setup --all --yes; pam-client /etc/pam.d i3lock alice \
                'run=mousedyn setup --undo --yes' auth 'run=cd /run/mousedyn-undone; {spoil}' auth"
        ))
        .assert_codes(&["SUCCESS", "AUTH_ERR"]);
    }
}

#[test]
fn setup_shows_a_table_and_the_lines_only_on_request() {
    let ran = on_desktop("mousedyn setup --all --yes");
    for row in [["sudo", "open", "guarded"], ["sshd", "open", "-"]] {
        let mut lines = ran.output.lines();
        assert!(lines.any(|line| line.split_whitespace().eq(row)), "{ran:?}");
    }
    assert!(ran.output.lines().count() < 40, "{}", ran.output);
    for option in ["--dry-run", "--diff --yes"] {
        on_desktop(&format!("mousedyn setup {option}")).assert_said("\n+auth substack common-auth");
    }
}

#[test]
fn an_undo_keeps_what_was_added_to_the_moved_lines() {
    on_desktop(
        "sed -i '1i auth sufficient pam_unix.so nullok' /etc/pam.d/login; mousedyn setup --yes
        sed -i '1a auth requisite pam_succeed_if.so user != alice' /etc/security/mousedyn.login.auth
        mousedyn setup --undo --yes; pam-client /etc/pam.d login alice auth",
    )
    .assert_codes(&["AUTH_ERR"]);
}

#[test]
fn nothing_is_enforced_while_someone_is_being_learned_and_a_door_that_never_worked_is_named() {
    let ran = on_desktop(
        "mousedyn setup --all --audit --yes; pam-client /etc/pam.d i3lock alice auth
        mousedyn status --rates | grep 'never worked at i3lock.* 1 time: cannot switch'
        mousedyn setup --dry-run | grep 'never worked at i3lock'
        mousedyn remove alice; mkdir -m700 /var/lib/mousedyn/alice
        install -m600 /opt/released/3/* /var/lib/mousedyn/alice
        mousedyn status; mousedyn status --rates
        fails mousedyn setup --yes 2>&1; fails mousedyn setup --yes --service sudo 2>&1
        grep -c audit /etc/pam.d/login /etc/pam.d/sudo | fails grep :0",
    );
    assert!(!ran.output.contains("take the place of the task"));
    ran.assert_said("2 lessons learned on the password alone")
        .assert_said("2 of 3 days, and 48 of 96 movements")
        .assert_said("it has not learned enough of everyone yet")
        .assert_said("nothing is enforced");
}

#[test]
fn doctor_names_a_mistake_in_the_settings_once_for_all_doors() {
    let ran = on_desktop(
        "mousedyn setup --all --yes; echo 'exempt-remote = yes' >/etc/security/mousedyn.toml
        fails mousedyn doctor",
    );
    let named = ran.output.matches("`exempt-remote` takes true or false");
    assert_eq!(named.count(), 1, "{}", ran.output);
}

#[test]
fn an_edit_that_is_made_while_setup_waits_for_its_answer_is_not_lost() {
    let ran = on_desktop(
        "{ until grep -qs 'Make this change' asked; do sleep .1; done
            echo '# meanwhile' >>/etc/pam.d/login; echo y; } | fails timeout 60 script -qfec 'mousedyn setup' asked
        grep -x '# meanwhile' /etc/pam.d/login; fails grep -r mousedyn /etc/pam.d",
    );
    ran.assert_said("has been edited meanwhile");
}
