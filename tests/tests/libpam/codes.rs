//! The return code for each case.

use crate::sandbox::run;

#[test]
fn only_nouserok_ignores_a_user_who_is_not_enrolled() {
    let script = "pam bob auth; pam alice auth silent-auth";
    run("", script).assert_codes(&["AUTHINFO_UNAVAIL", "AUTH_ERR", "AUTH_ERR"]);
    run("nouserok", script)
        .assert_codes(&["IGNORE", "AUTH_ERR", "AUTH_ERR"])
        .assert_logged("pam_mousedyn(test:auth): user bob: not enrolled\n");
}

#[test]
fn a_bad_argument_is_a_service_error() {
    for argument in [
        "nouserOK",
        "timeout=0",
        "timeout=x",
        "max-tries=11",
        "conf=relative",
        "debug=1",
        "strictness=",
    ] {
        run(
            &format!("nouserok {argument}"),
            "pam bob auth; pam nobody-at-all auth",
        )
        .assert_codes(&["SERVICE_ERR"; 2])
        .assert_logged(&format!("refused: argument `{argument}`"));
    }
}

#[test]
fn no_error_is_ever_ignored() {
    let script = "cd /var/lib; pam nobody-at-all auth; pam '' auth
        chmod 640 mousedyn/alice/codes.toml; pam alice auth
        mv mousedyn/alice alice; ln -s ../alice mousedyn; pam alice auth
        chmod 770 mousedyn; pam bob auth
        chmod 700 mousedyn; mv mousedyn other; pam bob auth
        ln -s other mousedyn; pam bob auth";
    run("nouserok", script).assert_codes(&["SYSTEM_ERR"; 7]);
}

#[test]
fn away_from_the_console_a_code_works_once_whatever_the_host_claims() {
    let script = "echo mine >/var/lib/mousedyn/alice/notes.txt
        pam alice tty=/dev/tty1 answer=wrong auth answer=typo answer=$(code 1) auth answer=$(code 1) auth";
    run("nouserok", script)
        .assert_codes(&["SUCCESS", "AUTH_ERR", "SUCCESS", "AUTH_ERR"])
        .assert_said("no console to switch to")
        .assert_logged("recovery code accepted, 7 left");
}

#[test]
fn of_eight_logins_at_once_one_spends_the_code() {
    let ran = run(
        "",
        "for n in $(seq 8); do pam alice answer=$(code 1) auth >$n & done; wait; cat [1-8]",
    );
    let mut codes = ran.codes();
    codes.sort_unstable();
    assert_eq!(codes, [&["AUTH_ERR"; 7][..], &["SUCCESS"]].concat());
}

#[test]
fn audit_always_ignores_and_counts_whom_it_would_have_refused() {
    let script =
        "pam alice auth; mousedyn status; pam bob auth; rm -r /var/lib/mousedyn; pam alice auth";
    run("audit", script)
        .assert_codes(&["IGNORE"; 3])
        .assert_said("passed 0 of 1");
    run("audit mistake", script).assert_codes(&["IGNORE"; 3]);
}

#[test]
fn later_phases_act_once_and_only_for_the_user_who_authenticated() {
    let script = "sed -i 's/unreported = 0/unreported = 2/' /var/lib/mousedyn/alice/tries.toml
        pam alice setcred session; pam alice auth setcred
        pam alice answer=$(code 1) auth user=bob setcred user=alice setcred
        echo whole; pam alice answer=$(code 2) auth user=root ruser=alice setcred session";
    let output = run("", script).output;
    let (before, after) = output.split_once("whole").unwrap();
    let reports = |text: &str| text.matches("2 failed tries").count();
    assert_eq!((reports(before), reports(after)), (0, 1), "{output}");
}

#[test]
fn a_store_that_the_first_release_wrote_takes_its_codes() {
    let script = "mousedyn remove alice; cd /var/lib/mousedyn; mkdir -m700 alice
        install -m600 /opt/released/1/* alice
        mv /etc/pam.d/test /tmp; mousedyn upgrade; mv /tmp/test /etc/pam.d
        pam alice answer=w8mv-g43k-kaep-6d09 auth setcred
        sed -i s/^alice/alicia/ /etc/passwd; pam alicia auth";
    run("nouserok", script)
        .assert_codes(&["SUCCESS", "SUCCESS", "AUTH_ERR"])
        .assert_said("6 are left")
        .assert_said("1 failed try, ");
}
