//! What a working day costs, and what a match that holds gives to nobody.

use std::time::Instant;

use mousedyn_tests::order::{Hand, Order};
use mousedyn_tests::people::OWNER;

use super::{Visitor, guarded, lock, log_in_at_greeter, on_desktop, start_greeter};
use super::{type_at_shell, until, visit_spare, window};
use crate::hosts::SSH;
use crate::machine::{CHALLENGE, GREETING, Machine, SHELL, challenge};

/// In a terminal of its own, so that sudo remembers no password.
fn sudo_in_new_terminal(machine: &mut Machine) -> String {
    type_at_shell(machine, "script -qc sudo-id /dev/null");
    window(machine, |text| text.ends_with("for alice:"));
    machine.type_text("secret\n");
    window(machine, |text| {
        text.ends_with(SHELL) || text.contains(CHALLENGE)
    })
}

/// Brings back the default settings.
fn prepare(machine: &mut Machine) {
    machine.sh("rm /etc/security/mousedyn.toml
        printf '#!/bin/sh\nsudo id\n' | install /dev/stdin /usr/local/bin/sudo-id");
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn a_greeter_ten_unlocks_and_twenty_sudos_take_eleven_tasks_and_no_page_that_waits() {
    let mut machine = guarded();
    prepare(&mut machine);
    start_greeter(&mut machine);
    log_in_at_greeter(&mut machine);
    visit_spare(&mut machine, Visitor::Owner, "lightdm", false);
    window(&mut machine, |text| text.ends_with(SHELL));
    for unlock in 0..10 {
        lock(&mut machine);
        machine.type_text("secret\n");
        let asked = Instant::now();
        machine.wait_for(GREETING);
        let before = asked.elapsed();
        machine.order(&Order::Play {
            hand: Hand::of(OWNER),
            movements: None,
            until: Some("Please note".to_owned()),
        });
        let played = Instant::now();
        assert!(!machine.screen().contains("Please note"));
        until(&mut machine, "! pgrep -x i3lock && [ $(fgconsole) = 7 ]");
        println!(
            "{before:.1?} from the password to the greeting, {:.1?} from the task to the desktop",
            played.elapsed()
        );
        for _ in 0..4 * (unlock % 2) {
            assert!(sudo_in_new_terminal(&mut machine).contains("uid=0(root)"));
        }
    }
    let log = machine.log();
    assert_eq!(
        [
            log.matches("matched with").count(),
            log.matches("still holds").count()
        ],
        [11, 20]
    );
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn a_hold_gives_nothing_to_ssh_and_only_roots_setting_exempts_it() {
    let mut machine = on_desktop();
    prepare(&mut machine);
    machine.sh(r"printf '#!/bin/sh\necho secret\n' >/run/ask; chmod 755 /run/ask; mkdir -p /run/sshd; /usr/sbin/sshd");
    let text = sudo_in_new_terminal(&mut machine);
    machine.press(&challenge(&text));
    machine.play(Hand::of(OWNER));
    window(&mut machine, |text| text.contains("uid=0(root)"));

    // With ssh served, even this window must show that it is used from here.
    let text = sudo_in_new_terminal(&mut machine);
    machine.press(&challenge(&text));
    window(&mut machine, |text| text.contains("uid=0(root)"));
    machine.assert_logged("still holds");

    let sudo = "env SUDO_ASKPASS=/run/ask sudo -kA touch /run/got-root";
    machine.sh(&format!("{SSH} 'systemd-run --user {sudo}'"));
    assert!(machine.wait_for(GREETING).contains("touch /run/got-root"));
    machine.key(&["ctrl", "c"]);
    until(&mut machine, "! pgrep -x sudo && [ $(fgconsole) = 7 ]");
    assert_ne!(machine.run(&format!("{SSH} '{sudo}'")).0, 0);
    machine.sh("test ! -e /run/got-root");

    assert!(
        machine
            .sh("mousedyn setup --all --audit --weaken --dry-run")
            .contains("exempt-remote")
    );
    machine.sh(&format!(
        "echo 'exempt-remote = true' >/etc/security/mousedyn.toml; {SSH} '{sudo}'; rm /run/got-root"
    ));
    let (status, said) = machine.run("mousedyn doctor");
    assert!(
        status == 1 && said.contains("sshd takes passwords"),
        "{said}"
    );
}
