//! The module and its process, whatever happens to either.

use std::process::Command;

use mousedyn_tests::built;

use crate::sandbox::run;

#[test]
fn without_a_sound_answer_nobody_gets_in_and_the_log_says_why() {
    let stand_in = |script: &str| format!("printf '%s\n' '#!/bin/sh' '{script}' >mousedyn-auth");
    let admitted = r"\000\015done\000admitted";
    for (breakage, words) in [
        (
            "rm mousedyn-auth".to_owned(),
            "cannot be started: No such file",
        ),
        (
            "chmod 600 mousedyn-auth".to_owned(),
            "cannot be started: Permission",
        ),
        (stand_in("exit 0"), "ended without an answer"),
        (stand_in("kill -KILL $$"), "ended without an answer"),
        (
            stand_in("exec /usr/bin/yes"),
            "sent or was sent a garbled message",
        ),
        (
            stand_in(r#"printf "md\001\000\016done\000admitted""#),
            "ended without an answer",
        ),
        (
            stand_in(&format!(r#"printf "md\002{admitted}""#)),
            "is from another release",
        ),
    ] {
        let script = format!("cd /usr/libexec; {breakage}; pam alice auth; pam bob auth usage");
        run("nouserok", &script)
            .assert_codes(&["SYSTEM_ERR"; 2])
            .assert_said("children=0")
            .assert_logged(&format!("refused: /usr/libexec/mousedyn-auth {words}"));
    }
}

#[test]
fn a_process_that_dies_before_the_session_lets_in_no_one_who_must_enroll() {
    let script = "echo 'require-enrollment = [\"bob\"]' >/etc/security/mousedyn.toml
        pam bob auth kill-children setcred session
        pam alice answer=$(code 1) auth kill-children setcred session";
    let ran = run("nouserok", script);
    assert_eq!([ran.codes()[2], ran.codes()[5]], ["PERM_DENIED", "SUCCESS"]);
    ran.assert_logged("ended without an answer");
}

#[test]
fn a_host_that_is_killed_at_the_prompt_leaves_a_line_in_the_log_and_no_process() {
    // The pipe stays open for as long as the process, which has it as standard input.
    let script = "yes | pam alice alarm=600 think=600 auth >said &
        until grep -qs 'thinking in' said; do sleep .1; done
        kill -KILL $(sed -n 's/^thinking in //p' said); wait";
    run("", script).assert_logged("no recovery code given (the login has gone)");
}

#[test]
fn a_host_may_have_threads_ignore_its_children_reap_them_or_fork() {
    for habit in ["thread", "sigchld=ignore", "sigchld=reap"] {
        let script = format!(
            "pam bob {habit} auth user=alice answer=wrong auth answer=$(code 1) auth fork setcred usage"
        );
        let ran = run("nouserok", &script);
        ran.assert_codes(&["IGNORE", "SUCCESS", "AUTH_ERR", "SUCCESS", "SUCCESS"])
            .assert_said("children=0");
        assert!(!ran.log.contains("mousedyn-auth"), "{}", ran.log);
    }
}

#[test]
fn the_callers_environment_and_limits_change_nothing() {
    let script =
        "(umask 777; ulimit -S -f 0; ulimit -S -n 12; export LD_DEBUG=none RUST_MIN_STACK=1
        pam alice answer=$(code 1) auth answer=$(code 1) auth <&-) 2>&1 | cat; mousedyn status";
    run("", script)
        .assert_codes(&["SUCCESS", "AUTH_ERR"])
        .assert_said("1 recovery code used");
}

#[test]
fn the_hosts_alarm_stands_still_at_the_prompt_and_then_goes_on() {
    let script = "pam alice answer=$(code 1) think=5 alarm=4 auth alarm=0";
    let ran = run("", script);
    ran.assert_codes(&["SUCCESS"])
        .assert_said("alarm while thinking: 600");
    assert!(!ran.output.ends_with("alarm=0\n"), "{}", ran.output);
    run("", "pam alice think=0 auth").assert_said("alarm while thinking: 0");
}

#[test]
fn a_thousand_authentications_in_one_process_leak_nothing() {
    let output = run("", "pam alice 5*auth usage 1000*auth usage").output;
    assert_eq!(output.matches("auth=7").count(), 1005);
    let lines = |start| output.lines().filter(move |line| line.starts_with(start));
    let usage: Vec<_> = lines("usage").collect();
    assert!(
        usage[0] == usage[1] && usage[0].contains("threads=1"),
        "{usage:?}"
    );
    let heap = |line: &str| line.split(['=', ' ']).nth(2).unwrap().parse().unwrap();
    let heaps: Vec<i64> = lines("memory").map(heap).collect();
    // The allocator's caches wander a little. The smallest leak would come to 32,000 bytes.
    assert!(heaps[1] - heaps[0] < 30_000, "{heaps:?}");
}

#[test]
fn the_module_is_small_exports_only_what_pam_calls_and_is_never_unloaded() {
    let module = built("libpam_mousedyn.so");
    let read = |flag| {
        let output = Command::new("readelf")
            .args(["-W", flag])
            .arg(&module)
            .output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    };
    let symbols = read("--dyn-syms");
    let is_exported = |line: &&str| line.contains("GLOBAL") && !line.contains("UND");
    let exported: Vec<_> = symbols.lines().filter(is_exported).collect();
    assert!(
        exported.len() == 6 && exported.iter().all(|line| line.contains(" pam_sm_")),
        "{exported:#?}"
    );
    assert!(read("--dynamic").contains("NODELETE"));
    assert!(module.metadata().unwrap().len() < 450_000);
}
