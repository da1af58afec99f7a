//! Lockers that are started in the other ways that people really use.

use std::thread::sleep;
use std::time::Duration;

use super::{Visitor, lock, on_desktop, until, visit_spare, window};
use crate::hosts::SSH;
use crate::machine::{AS_ALICE, GREETING, Machine, SHELL};

const DISPLAY: &str = "env DISPLAY=:0 XAUTHORITY=/home/alice/.Xauthority";

fn give_password(machine: &mut Machine) {
    until(machine, "pgrep -x i3lock");
    sleep(Duration::from_secs(5));
    machine.type_text("secret\n");
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn i3lock_opens_however_it_was_started_and_after_an_undo() {
    let mut machine = on_desktop();
    // As before sleep, and on trial first.
    let from_unit = format!("systemd-run -p User=alice {DISPLAY} i3lock -n");
    machine.sh("mousedyn setup --all --audit --weaken --yes");
    let untried = |machine: &mut Machine| {
        let said = machine.sh("mousedyn setup --dry-run");
        said.lines()
            .find(|line| line.contains("never worked"))
            .unwrap()
            .contains("i3lock")
    };
    assert!(untried(&mut machine));
    for is_trial in [true, false] {
        machine.sh(&from_unit);
        give_password(&mut machine);
        visit_spare(&mut machine, Visitor::Owner, "i3lock", false);
        until(&mut machine, "! pgrep -x i3lock");
        if is_trial {
            assert!(!untried(&mut machine));
            assert!(!machine.sh("mousedyn setup --yes").contains("(on trial)"));
        }
    }

    machine.sh(&format!(
        "systemd-run sh -c 'physlock -l; {AS_ALICE} {DISPLAY} i3lock -n; physlock -L'"
    ));
    give_password(&mut machine);
    visit_spare(&mut machine, Visitor::Owner, "i3lock", false);
    until(&mut machine, "! pgrep -x i3lock");
    until(&mut machine, "timeout 20 chvt 2 && chvt 7");

    // What ssh has left behind takes a code on the screen, and never the hand.
    machine.sh(&format!(
        "mkdir -p /run/sshd; /usr/sbin/sshd; {SSH} '{DISPLAY} i3lock >/dev/null 2>&1'"
    ));
    give_password(&mut machine);
    let code = machine.codes.remove(0);
    assert!(!machine.wait_for("Type a recovery code").contains(GREETING));
    machine.type_text(&format!("{code}\n"));
    until(&mut machine, "! pgrep -x i3lock && [ $(fgconsole) = 7 ]");

    window(&mut machine, |text| text.ends_with(SHELL));
    lock(&mut machine);
    machine.sh("dpkg -r mousedyn");
    machine.type_text("secret\n");
    until(&mut machine, "! pgrep -x i3lock");
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn a_plain_setup_serves_a_locker_that_uses_logins_service_and_ansibles_become_gets_the_task() {
    let mut machine = on_desktop();
    machine.sh("mousedyn setup --undo --yes; mousedyn setup --yes");
    let locker = |user| {
        format!("setpriv --reuid {user} pam-client /etc/pam.d login {user} answer=secret auth")
    };
    assert!(machine.sh(&locker("bob")).ends_with("auth=0\n"));
    machine.start_command(&locker("alice"));
    visit_spare(&mut machine, Visitor::Owner, "pam-client", false);
    assert!(machine.result().contains("auth=0\n"));

    machine.sh("mousedyn setup --all --yes");
    machine.start_command(&format!(
        "cd /home/alice; HOME=/home/alice USER=alice LOGNAME=alice LC_ALL=C.UTF-8 \
         {AS_ALICE} ansible localhost -b -a id -e ansible_local_become_success_timeout=200 \
         -e ansible_become_password=secret -e ansible_python_interpreter=python3 2>&1 | cat"
    ));
    machine.sh("until [ $(fgconsole) = 63 ]; do if [ -e /run/result ]; then cat /run/result; exit 1; fi; sleep 1; done");
    visit_spare(&mut machine, Visitor::Owner, "sudo", false);
    let said = machine.result();
    assert!(said.contains("uid=0(root)"), "{said}\n{}", machine.log());
}
