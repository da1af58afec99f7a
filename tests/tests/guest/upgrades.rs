//! From the packages of earlier releases to this one. `make guest-upgrades` builds them and runs it.

use std::fs;
use std::path::Path;

use mousedyn_tests::guest::{Display, Guest};
use mousedyn_tests::order::{Hand, Shape};
use mousedyn_tests::people::{self, OWNER, STRANGER};
use mousedyn_tests::repository;

use crate::desktop::{self, Visitor};
use crate::machine::{Machine, SHELL};

/// Alice has enrolled with that release's own command, and has logged in through its guard.
fn released(commit: &str, display: Display, setup: &str) -> Machine {
    let folder = repository().join("target/released").join(commit);
    let mut machine = Machine::with_puppet(Guest::boot_systemd(display));
    let package = "mousedyn_0.1.0_amd64.deb";
    fs::copy(folder.join(package), machine.share().join(package)).unwrap();
    machine.sh(&format!("dpkg -i /host/{package}"));
    change_puppet(&mut machine, &folder.join("puppet"));

    machine.password("alice");
    machine.answer(SHELL, "sudo mousedyn enroll alice");
    machine.answer("password for alice", "secret");
    machine.play_until(Hand::of(OWNER), "Trial login");
    machine.play(Hand::of(OWNER));
    let screen = machine.wait_until("the codes", |screen| people::codes(screen).len() == 8);
    machine.codes = people::codes(&screen);
    machine.sh(setup);
    machine.admit_owner();
    machine.assert_logged("user alice: matched");
    machine.log_out();
    machine
}

/// A puppet reads only the screens of its own release.
fn change_puppet(machine: &mut Machine, program: &Path) {
    fs::copy(program, machine.share().join("next-puppet")).unwrap();
    machine.sh(
        "pkill -x puppet; while pgrep -r R,S,D -x puppet; do sleep .1; done
        install /host/next-puppet /root/puppet; nice -n -5 /root/puppet >/run/puppet.log 2>&1 &",
    );
    machine.plug(Shape::Mouse);
}

fn upgrade(machine: &mut Machine) {
    machine.copy("target/tested/deb", "/tmp/deb");
    let said = machine.sh(
        "apt-get install -y -o Dpkg::Options::=--force-confold /tmp/deb/mousedyn_*.deb 2>&1 </dev/null",
    );
    assert!(
        said.contains("1 upgraded") && !said.contains("WARNING"),
        "{said}"
    );
    change_puppet(machine, env!("CARGO_BIN_EXE_puppet").as_ref());
    machine.sh("mousedyn doctor");
}

fn login_admits_the_owner_and_an_old_code_and_no_stranger(machine: &mut Machine) {
    machine.log_out();
    machine.admit_owner();
    assert!(!machine.admits(Hand::of(STRANGER)));
    machine.assert_logged("(login:auth): user alice: refused: did not match");
    machine.sh("mousedyn reset alice");
    let code = machine.codes.remove(0);
    machine.password("alice");
    machine.give_code(&code);
    machine.pass_menu();
}

#[test]
#[ignore = "`make guest-upgrades` runs it"]
fn the_first_release_is_upgraded_with_its_enrollment_its_guard_and_its_codes() {
    let mut machine = released("824cb83", Display::Text, "mousedyn setup --yes");
    upgrade(&mut machine);
    machine.sh("systemctl is-active mousedyn-auth.socket");
    login_admits_the_owner_and_an_old_code_and_no_stranger(&mut machine);
}

#[test]
#[ignore = "`make guest-upgrades` runs it"]
fn a_screen_that_was_locked_before_an_upgrade_opens_for_the_owner_or_a_code_and_no_stranger() {
    let mut machine = released(
        "6d3b9f4",
        Display::Framebuffer,
        "mousedyn setup --all --yes",
    );
    machine.sh(include_str!("desktop.sh"));
    desktop::start_session(&mut machine);
    desktop::lock(&mut machine);
    upgrade(&mut machine);
    // The locker goes on with the module that it has loaded.
    machine.sh("grep 'pam_mousedyn.so.* (deleted)' /proc/$(pgrep -nx i3lock)/maps");
    for visitor in [Visitor::Stranger, Visitor::Owner, Visitor::WithCode] {
        desktop::visit_locker(&mut machine, visitor);
    }
    machine.sh("systemctl stop lightdm; rm /tmp/mirror");
    login_admits_the_owner_and_an_old_code_and_no_stranger(&mut machine);
}
