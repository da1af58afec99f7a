//! The alarm with which `login` ends a login that takes too long.

use std::thread::sleep;
use std::time::Duration;

use crate::machine::{GREETING, Machine, PROMPT, SHELL};

/// It leaves a busy machine time for the passwords.
const LIMIT: Duration = Duration::from_secs(25);

fn at_the_greeting(prepare: &str) -> Machine {
    let mut machine = Machine::new();
    machine.guard("login", "nouserok max-tries=3 timeout=180");
    machine.sh(&format!(
        "sed -i 's/^LOGIN_TIMEOUT.*/LOGIN_TIMEOUT {}/' /etc/login.defs; {prepare}",
        LIMIT.as_secs()
    ));
    machine.password("alice");
    machine.wait_for(GREETING);
    machine
}

#[test]
fn a_task_begun_after_the_limit_works_and_leaves_time_to_change_an_expired_password() {
    // A quick hash, since yescrypt is slow on an emulated processor.
    let expire = "chage -d0 alice; sed -i s/yescrypt/sha512/ /etc/pam.d/common-password";
    let mut machine = at_the_greeting(expire);
    sleep(LIMIT);
    machine.play_to("Current password:");
    machine.type_text("secret\n");
    machine.answer("New password:", "x7-plum-q");
    machine.answer("Retype new password:", "x7-plum-q");
    assert!(machine.is_admitted());
}

#[test]
fn a_code_that_is_being_typed_at_the_limit_works_and_reaches_no_getty() {
    let mut machine = at_the_greeting("true");
    let code = machine.codes[0].clone();
    let (first, rest) = code.split_at(10);
    machine.key(&["esc"]);
    machine.wait_for(PROMPT);
    machine.type_text(first);
    sleep(LIMIT);
    machine.type_text(&format!("{rest}\n"));
    machine.pass_menu();
    let screen = machine.screen();
    assert!(
        screen.ends_with(SHELL) && !screen.contains(rest),
        "{screen}"
    );
    assert_eq!(machine.status()["recovery_codes_left"], 7);
}

#[test]
fn an_idle_login_is_still_ended_after_esc_and_enter_which_cost_no_try() {
    let mut machine = at_the_greeting("true");
    machine.key(&["esc"]);
    machine.answer(PROMPT, "");
    assert!(!machine.is_admitted());
    machine.wait_for("timed out after");
    assert_eq!(machine.failed_tries(), 0);
}
