//! Callers that have no terminal on the screen, and the spare console that they get.

use mousedyn_tests::order::{Hand, Order, Shape};
use mousedyn_tests::people::OWNER;

use crate::hosts::logged_in;
use crate::machine::{AS_ALICE, GREETING, Machine, SUCCESS};

#[test]
fn sudo_from_a_launcher_is_named_and_keeps_the_power_button_from_logind() {
    let mut machine = logged_in("sudo");
    machine.plug(Shape::PowerButton);
    machine.sh(r"printf '#!/bin/sh\necho secret\n' >/run/ask; chmod 755 /run/ask");
    machine.start_command(&format!("SUDO_ASKPASS=/run/ask {AS_ALICE} sudo -kA id"));
    assert!(
        machine
            .wait_for(GREETING)
            .contains("This is for: sudo -kA id")
    );
    assert!((0..20).any(|_| !machine.is_device_free()));
    machine.order(&Order::Take(0));
    machine.play(Hand::of(OWNER));
    assert!(machine.result().contains("uid=0(root)"));
    machine.order(&Order::Take(1));
    assert!(machine.is_device_free());
    assert_eq!(machine.sh("fgconsole"), "1\n");
}

#[test]
fn a_hidden_console_gets_it_also_while_switching_is_locked_and_the_lock_stays_as_it_was() {
    let mut machine = Machine::new();
    machine.sh("echo 'auth required pam_mousedyn.so max-tries=3' >/etc/pam.d/alone");
    let can_switch = |machine: &mut Machine| machine.run("timeout 2 chvt 3").0 == 0;
    for is_locked in [false, true] {
        machine.sh(if is_locked {
            "chvt 1; physlock -l"
        } else {
            "chvt 1"
        });
        machine.start_command("pam-client /etc/pam.d alone alice auth </dev/tty2");
        machine.wait_for(GREETING);
        assert!(!is_locked || !can_switch(&mut machine));
        assert!(machine.finish_as_owner().contains(SUCCESS));
        assert_eq!(machine.sh("fgconsole"), "1\n");
        assert_eq!(can_switch(&mut machine), !is_locked);
    }
}

#[test]
fn the_caller_asks_for_a_code_when_nobody_answers_there() {
    let mut machine = Machine::new();
    let code = machine.codes[0].clone();
    let said = machine.sh(&format!(
        "echo 'auth required pam_mousedyn.so timeout=2' >/etc/pam.d/alone
        pam-client /etc/pam.d alone alice answer={code} auth; fgconsole"
    ));
    assert!(
        said.contains("no mouse was used") && said.ends_with("auth=0\n1\n"),
        "{said}"
    );
}
