//! Accounts that change, and accounts that must enroll.

use crate::sandbox::run;

#[test]
fn a_renamed_account_needs_a_code_until_root_rebinds_it() {
    let script = "sed -i s/^alice/alicia/ /etc/passwd
        pam alicia auth answer=$(code 1) auth; mousedyn status; fails mousedyn enroll alicia 2>&1
        mousedyn rebind alicia; mousedyn list; pam alicia answer=$(code 2) auth";
    let ran = run("nouserok", script);
    ran.assert_codes(&["AUTH_ERR", "SUCCESS", "SUCCESS"])
        .assert_said("alicia           mouse")
        .assert_logged("uid 1000 was enrolled under the name alice");
    assert_eq!(ran.output.matches("`mousedyn rebind alicia`").count(), 4);
}

#[test]
fn a_new_account_with_an_old_name_inherits_nothing() {
    let script = "sed -i s/:1000:/:1005:/ /etc/passwd; pam alice answer=$(code 1) auth
        fails mousedyn codes alice; fails mousedyn export; fails mousedyn import /opt/alice.toml
        mousedyn remove alice; pam alice auth";
    run("nouserok", script)
        .assert_codes(&["AUTH_ERR", "IGNORE"])
        .assert_said("or else `mousedyn remove alice`");
}

#[test]
fn no_slip_in_the_settings_lifts_the_requirement_to_enroll() {
    for (settings, logged) in [
        ("require-enrollment = [\"bob\"]", "must enroll, and did not"),
        (
            "require-enrollment = [\"Bob\"]",
            "\"Bob\" in the settings is no user",
        ),
        (
            "require-enrollment = [\"%users\"]",
            "\"%users\" in the settings",
        ),
        (
            "require-enrollment = [\"alice, bob\"]",
            "\"alice, bob\" in the settings",
        ),
        (
            "learn = no\nrequire-enrollment = [\"@users\"]",
            "cannot be used: line 1",
        ),
        ("require_enrollment = [\"bob\"]", "cannot be used: line 1"),
    ] {
        let script = format!(
            "echo '{settings}' >/etc/security/mousedyn.toml; pam bob auth session; pam root auth session"
        );
        // sudo would go on after PAM_SESSION_ERR.
        run("nouserok", &script)
            .assert_codes(&["IGNORE", "PERM_DENIED", "IGNORE", "SUCCESS"])
            .assert_logged(logged);
    }
}

#[test]
fn doctor_names_an_entry_that_stands_for_nobody() {
    let script = "echo 'require-enrollment = [\"bob\", \"%users\"]' >/etc/security/mousedyn.toml
        fails mousedyn doctor";
    let ran = run("nouserok", script);
    ran.assert_said("PROBLEM  \"%users\" in require-enrollment is no user or group");
    assert!(!ran.output.contains("\"bob\" in"));
}

#[test]
fn a_password_that_sudo_remembers_opens_no_session_either() {
    let script = "echo 'require-enrollment = [\"*\"]' >/etc/own.toml
        cached() { pam root ruser=$1 setcred session | tail -n1; }
        cached bob; pam bob ruser=bob auth | tail -n1; cached bob; cached alice
        sed s/alice/bob/ /opt/alice.toml | mousedyn import /dev/stdin >/dev/null; cached bob";
    run("nouserok conf=/etc/own.toml", script).assert_codes(&[
        "SUCCESS",
        "IGNORE",
        "PERM_DENIED",
        "SUCCESS",
        "SUCCESS",
    ]);
}

#[test]
fn no_cure_leaves_a_renamed_owner_with_only_a_password_unasked() {
    let script =
        "sed -i s/^alice/alicia/ /etc/passwd; echo alice:x:1005:100::/:/bin/sh >>/etc/passwd
        fails mousedyn remove alice; fails mousedyn rebind alice; mousedyn status
        mousedyn rebind alicia; pam alicia answer=$(code 1) auth; pam alice auth";
    run("nouserok", script)
        .assert_codes(&["SUCCESS", "IGNORE"])
        .assert_said("`mousedyn rebind alicia`")
        .assert_said("alice is not enrolled, and needs only a password");
}

#[test]
fn two_accounts_that_swapped_names_keep_their_own_codes() {
    let script = "sed s/alice/bob/ /opt/alice.toml | mousedyn import /dev/stdin >/dev/null
        sed -i 's/^alice/carol/; s/^bob/alice/; s/^carol/bob/' /etc/passwd; mousedyn rebind bob
        pam alice answer=$(code 1) auth; pam bob answer=$(code 1) auth";
    run("nouserok", script)
        .assert_codes(&["AUTH_ERR", "SUCCESS"])
        .assert_said("wrong, or has been used");
}

#[test]
fn after_an_upgrade_nobody_inherits_from_an_account_that_had_gone_before_it() {
    let script = "rm /var/lib/mousedyn/alice/account.toml /var/lib/mousedyn/.uid-*
        sed -i s/^alice/alicia/ /etc/passwd; fails mousedyn upgrade 2>&1
        echo alice:x:1005:100::/:/bin/sh >>/etc/passwd; pam alice answer=$(code 1) auth
        mousedyn rebind alicia --from alice; pam alicia answer=$(code 1) auth";
    run("nouserok", script)
        .assert_codes(&["AUTH_ERR", "SUCCESS"])
        .assert_said("`mousedyn rebind NEW --from alice`");
}
