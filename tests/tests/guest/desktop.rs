//! Doors of a desktop, with systemd: lightdm, i3lock, xterm and kmscon. `make guest-desktop` runs it.

mod day;
mod lockers;

use std::thread::sleep;
use std::time::{Duration, Instant};

use mousedyn_model::device::Kind;
use mousedyn_tests::guest::{Display, Guest};
use mousedyn_tests::mirror::{self, Mirror};
use mousedyn_tests::order::{Hand, Shape};
use mousedyn_tests::people::{self, OWNER, STRANGER};
use mousedyn_tests::repository;

use crate::hosts::SSH;
use crate::machine::{
    AS_ALICE, CHALLENGE, GREETING, Machine, PROMPT, SHELL, asks_again, challenge,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Visitor {
    Stranger,
    WithCode,
    Owner,
}

pub const VISITORS: [Visitor; 3] = [Visitor::Stranger, Visitor::WithCode, Visitor::Owner];

/// The package is installed, alice is enrolled, and every door is guarded.
fn guarded() -> Machine {
    let mut machine = Machine::with_puppet(Guest::boot_systemd(Display::Framebuffer));
    machine.copy("target/tested/deb", "/tmp/deb");
    machine.sh("dpkg -i /tmp/deb/mousedyn_*.deb; diff -r /root/pam.d /etc/pam.d");
    assert_eq!(
        machine.run("systemctl is-active mousedyn-auth.socket").1,
        "inactive\n"
    );
    machine.sh(include_str!("desktop.sh"));
    guard_every_door(&mut machine);
    machine
}

/// Enrolls alice, and runs `setup --all`.
pub fn guard_every_door(machine: &mut Machine) {
    machine.import(&[Kind::Mouse]);
    machine.plug(Shape::Mouse);
    let said = machine.sh("mousedyn setup --all --yes; mousedyn doctor");
    assert!(
        said.contains("The password alone still opens: ssh."),
        "{said}"
    );
}

#[track_caller]
pub fn until(machine: &mut Machine, condition: &str) {
    let script = format!("for _ in $(seq 300); do {condition} && exit; sleep .5; done");
    let (status, said) = machine.run(&format!("{script}; journalctl -n 40; exit 1"));
    assert_eq!(status, 0, "{condition}\n{said}");
}

/// Waits for a terminal window whose text fits.
#[track_caller]
pub fn window(machine: &mut Machine, fits: impl Fn(&str) -> bool) -> String {
    let began = Instant::now();
    loop {
        let (_, copy) = machine.run(&format!("cat {}", mirror::PATH));
        let text = Mirror::follow(&mut None, copy.as_bytes()).map(Mirror::text);
        let text = text.unwrap_or_default();
        if fits(&text) {
            return text;
        }
        let is_late = began.elapsed().as_secs() > 150;
        assert!(!is_late, "{text}\n{}", machine.sh("journalctl -n 30"));
        sleep(Duration::from_millis(500));
    }
}

pub fn type_at_shell(machine: &mut Machine, command: &str) {
    machine.type_text("clear\n");
    window(machine, |text| text == SHELL);
    machine.type_text(&format!("{command}\n"));
}

fn start_greeter(machine: &mut Machine) {
    machine.sh("rm -f /var/log/lightdm/lightdm.log; systemctl restart lightdm");
    until(
        machine,
        "grep -qs 'Prompt greeter' /var/log/lightdm/lightdm.log",
    );
    sleep(Duration::from_secs(10));
}

fn log_in_at_greeter(machine: &mut Machine) {
    machine.type_text("alice");
    machine.key(&["tab"]);
    sleep(Duration::from_secs(8));
    machine.type_text("secret\n");
}

fn on_desktop() -> Machine {
    let mut machine = guarded();
    start_session(&mut machine);
    machine
}

pub fn start_session(machine: &mut Machine) {
    machine.sh("printf 'autologin-user=alice\\n' >>/etc/lightdm/lightdm.conf.d/rig.conf");
    machine.sh("systemctl restart lightdm");
    window(machine, |text| text.ends_with(SHELL));
}

/// Ends when the screen is back where it was.
fn visit_spare(machine: &mut Machine, visitor: Visitor, program: &str, has_menu: bool) {
    act_on_spare(machine, visitor, program, has_menu);
    until(machine, "[ $(fgconsole) = 7 ]");
}

/// After the password, on the spare console.
pub fn act_on_spare(machine: &mut Machine, visitor: Visitor, program: &str, has_menu: bool) {
    assert!(
        machine
            .wait_for(GREETING)
            .contains(&format!("alice at {program}"))
    );
    if visitor == Visitor::WithCode {
        let code = machine.codes.remove(0);
        machine.key(&["esc"]);
        machine.answer("Type a recovery code", &code);
        if has_menu {
            machine.answer("You are in", "");
        }
    } else {
        machine.play(Hand::of(if visitor == Visitor::Owner {
            OWNER
        } else {
            STRANGER
        }));
    }
}

/// Lets each visitor run `sudo` at the shell of a terminal window.
pub fn try_sudo_in_window(machine: &mut Machine) {
    for visitor in VISITORS {
        type_at_shell(machine, "sudo -k id");
        window(machine, |text| text.ends_with("for alice:"));
        machine.type_text("secret\n");
        visit_window(machine, visitor);
        if visitor == Visitor::Stranger {
            let text = window(machine, asks_again);
            assert!(!text.contains("uid=0"));
            machine.key(&["ctrl", "c"]);
            window(machine, |text| text.ends_with(SHELL));
        } else {
            window(machine, |text| text.contains("uid=0(root)"));
        }
    }
}

/// After the password, in a terminal window.
fn visit_window(machine: &mut Machine, visitor: Visitor) {
    let text = window(machine, |text| text.contains(CHALLENGE));
    assert!(machine.is_device_free());
    machine.press(&challenge(&text));
    window(machine, |text| text.contains("to begin"));
    assert!(!machine.is_device_free());
    if visitor == Visitor::WithCode {
        let code = machine.codes.remove(0);
        machine.key(&["esc"]);
        window(machine, |text| text.contains(PROMPT));
        machine.type_text(&format!("{code}\n"));
        window(machine, |text| text.contains("You are in"));
        machine.type_text("\n");
    } else {
        machine.play(Hand::of(if visitor == Visitor::Owner {
            OWNER
        } else {
            STRANGER
        }));
    }
}

pub fn lock(machine: &mut Machine) {
    type_at_shell(machine, "i3lock");
    until(machine, "pgrep -x i3lock");
    sleep(Duration::from_secs(5));
}

/// Ends with the screen locked, again if it has opened.
pub fn visit_locker(machine: &mut Machine, visitor: Visitor) {
    machine.type_text("secret\n");
    visit_spare(machine, visitor, "i3lock", false);
    if visitor == Visitor::Stranger {
        sleep(Duration::from_secs(10));
        machine.sh("pgrep -x i3lock");
        assert_eq!(machine.failed_tries(), 1);
    } else {
        until(machine, "! pgrep -x i3lock");
        lock(machine);
    }
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn lightdm_admits_the_owner_or_a_code_and_no_stranger_and_one_undo_ends_it() {
    let mut machine = guarded();
    for visitor in VISITORS {
        start_greeter(&mut machine);
        log_in_at_greeter(&mut machine);
        visit_spare(&mut machine, visitor, "lightdm", true);
        if visitor == Visitor::Stranger {
            until(
                &mut machine,
                "grep -q 'result for user alice: Authentication failure' /var/log/lightdm/lightdm.log",
            );
            machine.assert_logged("(lightdm:auth): user alice: refused: did not match");
        } else {
            window(&mut machine, |text| text.ends_with(SHELL));
            machine.sh("systemctl stop lightdm; rm /tmp/mirror");
        }
    }
    assert_eq!(machine.status()["devices"][0]["logins_learned"], 1);
    machine.sh(
        "mousedyn setup --undo --yes; diff -r -x '*.before-mousedyn' /root/pam.d /etc/pam.d
        test ! -e /run/mousedyn-auth.socket",
    );
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn i3lock_opens_for_the_owner_or_a_code_and_a_kill_of_either_side_gives_the_desktop_back() {
    let mut machine = on_desktop();
    lock(&mut machine);
    for visitor in VISITORS {
        visit_locker(&mut machine, visitor);
    }
    assert_eq!(machine.status()["devices"][0]["logins_learned"], 0);
    for (victim, is_locked) in [("mousedyn-auth", true), ("i3lock", false)] {
        machine.type_text("secret\n");
        machine.wait_for(GREETING);
        machine.begin(1);
        machine.sh(&format!("pkill -KILL -x {victim}"));
        until(&mut machine, "[ $(fgconsole) = 7 ]");
        sleep(Duration::from_secs(10));
        assert!(machine.is_device_free());
        assert_eq!(machine.run("pgrep -r R,S -x i3lock").0 == 0, is_locked);
    }
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn sudo_in_an_xterm_admits_the_owner_or_a_code_and_users_look_after_themselves() {
    let mut machine = on_desktop();
    try_sudo_in_window(&mut machine);

    type_at_shell(&mut machine, "mousedyn verify");
    visit_spare(&mut machine, Visitor::Stranger, "mousedyn", false);
    window(&mut machine, |text| text.contains("Not accepted"));
    let status = machine.sh(&format!("{AS_ALICE} mousedyn status"));
    assert!(
        status.contains("failed tries    1") && status.contains("7 left"),
        "{status}"
    );
    let others = machine
        .run("setpriv --reuid bob mousedyn status alice; setpriv --reuid bob mousedyn status");
    assert!(others.1.contains("needs root") && others.1.contains("bob is not enrolled"));
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn nothing_that_starts_over_ssh_gets_the_local_hand_or_a_free_try() {
    let mut machine = on_desktop();
    machine.sh(
        r"printf '#!/bin/sh\necho secret\n' >/run/ask; chmod 755 /run/ask
        mkdir -p /run/sshd; /usr/sbin/sshd
        echo 'auth required pam_mousedyn.so' >/etc/pam.d/alone
        mkdir /tmp/own; echo 'auth required pam_mousedyn.so audit' >/tmp/own/alone",
    );
    let sudo = "env SUDO_ASKPASS=/run/ask sudo -kA id";
    for (command, logged) in [
        (sudo.to_owned(), "this is a remote session"),
        (
            "pam-client /etc/pam.d alone alice auth".to_owned(),
            "(alone:auth) user alice: refused: no screen of this machine",
        ),
        (
            "pam-client /etc/pam.d alone bob auth".to_owned(),
            "asked about another user",
        ),
    ] {
        let (_, said) = machine.run(&format!("{SSH} -tt '{command}'"));
        assert!(
            !said.contains("uid=0") && !said.contains("auth=0"),
            "{said}"
        );
        machine.assert_logged(logged);
        assert!(machine.is_device_free());
    }
    let hidden = format!(
        "stty cols 80 rows 24; timeout --foreground 25 systemd-run --user -u hidden --pty {sudo}"
    );
    let (_, said) = machine.run(&format!(
        "{SSH} -tt '{hidden}; systemctl --user stop hidden'"
    ));
    assert!(
        said.contains(CHALLENGE) && machine.is_device_free(),
        "{said}"
    );
    assert_eq!(machine.sh("fgconsole"), "7\n");
    assert_eq!(machine.failed_tries(), 0);

    // A program of alice's can ask for the screen, but not on terms of its own.
    let asking = "systemd-run --user pam-client /tmp/own alone alice auth";
    machine.sh(&format!("{SSH} '{asking}'"));
    visit_spare(&mut machine, Visitor::Stranger, "pam-client", false);
    assert_eq!(machine.failed_tries(), 1);
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn login_under_kmscon_admits_the_owner_or_a_code_and_no_stranger() {
    let mut machine = guarded();
    // Without that capability `login` cannot hang up its terminal, which would end the copy.
    machine.sh(
        "install -Dm644 /dev/stdin /etc/systemd/system/kmsconvt@.service.d/rig.conf <<END
[Service]
ExecStart=
ExecStart=kmscon --vt=%I --no-switchvt --login -- /usr/bin/script -qf /tmp/mirror -c 'exec setpriv --bounding-set -sys_tty_config /bin/login'
END
        systemctl daemon-reload",
    );
    for visitor in VISITORS {
        machine.sh("systemctl stop kmsconvt@tty9; rm -f /tmp/mirror
            chvt 9; systemctl start kmsconvt@tty9");
        window(&mut machine, |text| text.ends_with("login:"));
        machine.type_text("alice\n");
        window(&mut machine, |text| text.ends_with("Password:"));
        machine.type_text("secret\n");
        visit_window(&mut machine, visitor);
        let has_decided = |text: &str| text.ends_with(SHELL) || text.contains("Login incorrect");
        let text = window(&mut machine, has_decided);
        assert_eq!(
            text.ends_with(SHELL),
            visitor != Visitor::Stranger,
            "{text}"
        );
    }
}

#[test]
#[ignore = "`make guest-desktop` runs it"]
fn the_manuals_playbook_sets_up_a_fresh_machine_and_changes_nothing_the_second_time() {
    let page = std::fs::read_to_string(repository().join("docs/many-machines.md")).unwrap();
    let playbook = page
        .split("```")
        .find_map(|block| block.strip_prefix("yaml"));
    let mut machine = Machine::with_puppet(Guest::boot_systemd(Display::Text));
    machine.put("mousedyn.yml", playbook.unwrap());
    machine.put("lab.toml", &people::export(&[Kind::Mouse]));
    machine.copy("target/tested/deb", "/root/lab");
    machine.sh(r#"cd /root/lab; mv *.deb mousedyn.deb; cp /host/{mousedyn.yml,lab.toml} .
        echo 'require-enrollment = ["@bob"]' >mousedyn.toml
        printf '[lab]\nguest ansible_connection=local ansible_python_interpreter=python3\n' >hosts"#);
    let play =
        "cd /root/lab; LC_ALL=C.UTF-8 ansible-playbook -i hosts mousedyn.yml </dev/null 2>&1 | cat";
    for changed in ["changed=6", "changed=0"] {
        let said = machine.sh(play);
        assert!(
            said.contains(changed) && said.contains("failed=0"),
            "{said}"
        );
    }
    machine.sh("mousedyn list | grep alice; grep 'pam_mousedyn.so.*audit' /etc/pam.d/login");
}
