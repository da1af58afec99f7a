//! Programs other than `login`.

use mousedyn_tests::order::Hand;
use mousedyn_tests::people::{OWNER, STRANGER};

use crate::machine::{AUTH_ERR, Machine, SHELL};

const SSH: &str = "sshpass -p secret ssh -o StrictHostKeyChecking=no -o NumberOfPasswordPrompts=1 alice@localhost";

/// Alice is logged in on tty1, and only the service has our line.
fn logged_in(service: &str) -> Machine {
    let mut machine = Machine::new();
    machine.sh("cp /root/pam.d/login /etc/pam.d");
    machine.guard(service, "max-tries=3");
    machine.password("alice");
    machine.wait_for(SHELL);
    machine
}

fn pass(machine: &mut Machine, sign: &str) {
    loop {
        machine.play(Hand::of(OWNER));
        let screen = machine.wait_until(sign, |screen| {
            screen.contains(sign) || screen.contains("Try once more")
        });
        if screen.contains(sign) {
            return;
        }
    }
}

#[test]
fn ssh_and_sudo_inside_ssh_never_reach_the_mouse_of_whoever_sits_there() {
    let mut machine = logged_in("sudo");
    machine.sh("/usr/sbin/sshd");
    assert_eq!(machine.sh(&format!("{SSH} -q id -un")), "alice\n");
    // Alice owns tty1, since she is logged in there, and can make it sudo's input.
    for command in [
        "-tt 'echo secret | sudo -S id -u'",
        "'echo secret | sudo -S id -u'",
        "-tt 'SUDO_ASKPASS=/run/ask sudo -A id -u </dev/tty1'",
    ] {
        machine.sh(r"printf '#!/bin/sh\necho secret\n' >/run/ask; chmod 755 /run/ask");
        let (status, output) = machine.run(&format!("{SSH} {command}"));
        assert!(
            status == 1 && output.contains("own text console"),
            "{output}"
        );
    }
    machine.guard("sshd", "nouserok");
    assert_ne!(machine.run(&format!("{SSH} true")).0, 0);
    machine.assert_logged("(sshd:auth): user alice: refused: not on the local console");
    assert_eq!(machine.failed_tries(), 0);
}

#[test]
fn sudo_on_the_console_shows_the_task_and_learns_for_its_caller() {
    let mut machine = logged_in("sudo");
    machine.type_text("sudo id\n");
    machine.answer("password for alice", "secret");
    pass(&mut machine, "uid=0(root)");
    // This one is cached, so nobody has authenticated.
    machine.type_text("sudo id bob\n");
    machine.wait_for("(bob)");
    assert_eq!(machine.status()["devices"][0]["logins_learned"], 1);
}

#[test]
fn su_on_the_console_shows_the_task() {
    let mut machine = logged_in("su");
    machine.type_text("clear\nsu alice -c id\n");
    machine.wait_until("su", |screen| screen.contains("-c id\nPassword:"));
    machine.type_text("secret\n");
    pass(&mut machine, "uid=1000(alice)");
}

#[test]
fn physlock_opens_for_the_owner_and_not_for_a_stranger() {
    let mut machine = logged_in("sudo");
    machine.sh(r"printf '@include common-auth\n' >/etc/pam.d/physlock; mousedyn setup --service physlock --yes");
    machine.type_text("physlock\n");
    let is_locked = |machine: &mut Machine| machine.run("pgrep -x physlock").0 == 0;
    for (failures, person) in [STRANGER, OWNER, OWNER].into_iter().enumerate() {
        // The old prompt is back on screen for a moment after the task.
        let is_asking = |screen: &str| {
            screen.ends_with("Password:")
                && screen.matches("Authentication failed").count() == failures
        };
        if machine
            .wait_until("a prompt", |screen| {
                is_asking(screen) || (person == OWNER && screen.ends_with(SHELL))
            })
            .ends_with(SHELL)
        {
            break;
        }
        assert!(is_locked(&mut machine));
        machine.type_text("secret\n");
        machine.play(Hand::of(person));
    }
    machine.wait_until("the shell", |screen| screen.ends_with(SHELL));
    machine.assert_logged("(physlock:auth): user alice: refused: did not match");
    machine.assert_logged("(physlock:auth): user alice: matched");
}

#[test]
fn a_serial_line_a_hidden_console_and_an_unprivileged_locker_are_told_why() {
    let mut machine = Machine::new();
    machine.sh("echo 'auth required pam_mousedyn.so nouserok' >/etc/pam.d/alone");
    let client = "pam-client /etc/pam.d alone alice tty=/dev/tty1 auth";
    for (terminal, why) in [
        ("ttyS0", "a serial console"),
        ("tty5", "tty5 is not the console on the screen"),
        ("null", "no terminal"),
    ] {
        let output = machine.sh(&format!("{client} </dev/{terminal}"));
        assert!(
            output.contains(why) && output.ends_with(AUTH_ERR),
            "{output}"
        );
    }
    let output = machine.sh(&format!("setpriv --reuid alice {client} </dev/tty1"));
    assert!(
        output.contains("does not run as root") && output.ends_with("auth=4\n"),
        "{output}"
    );
}
