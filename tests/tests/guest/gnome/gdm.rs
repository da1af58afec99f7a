//! gdm's greeter, with our extension and without, and GNOME's own dialogs.

use super::{assert_refused, await_return, guarded, in_front, pause, picture, settle, visit};
use crate::desktop::{VISITORS, Visitor, until};
use crate::machine::{AS_ALICE, Machine};

const SERVICE: &str = "gdm-password";
const IS_EXTENDED: &str = "ls -L /run/user/*/mousedyn-greeter";
const HAS_TICKET: &str = "grep -q ticket /run/mousedyn-auth/held/1000";

#[derive(Clone, Copy, PartialEq)]
enum Greeter {
    Extended,
    /// As where the extension does not load.
    Plain,
}

impl Greeter {
    fn start(self, machine: &mut Machine) {
        if self == Self::Plain {
            machine.sh("rm -r /usr/share/gnome-shell/extensions/greeter@mousedyn");
        }
        machine.sh("systemctl start gdm3");
        self.await_list(machine);
    }

    /// The first user in the list is alice.
    fn await_list(self, machine: &mut Machine) {
        until(machine, &in_front("Class=greeter"));
        until(machine, "pgrep -u Debian-gdm gsd-power");
        settle(machine);
        assert_eq!(machine.run(IS_EXTENDED).0 == 0, self == Self::Extended);
    }

    /// After the task. Only the plain greeter asks for the password again.
    fn go_on(self, machine: &mut Machine) {
        await_return(machine);
        if self == Self::Plain {
            pause(machine);
            picture(machine, "gdm-second-password");
            machine.sh(&format!("{HAS_TICKET}; {}", in_front("Class=greeter")));
            machine.type_text("secret\n");
        }
    }

    /// A stranger is refused. Then the owner logs in, and has to change an expired password.
    fn log_in(self, machine: &mut Machine) {
        machine.sh("chage -d 0 alice");
        pick_user(machine);
        visit(machine, Visitor::Stranger, SERVICE, true);
        assert_refused(machine, SERVICE);
        machine.sh(&in_front("Class=greeter"));
        visit(machine, Visitor::Owner, SERVICE, true);
        self.go_on(machine);
        for answer in ["secret", "quite-another", "quite-another"] {
            pause(machine);
            picture(machine, "gdm-expired");
            machine.type_text(&format!("{answer}\n"));
        }
        until(machine, &in_front("Name=alice"));
        machine.sh("journalctl | grep 'password changed for alice'
            chpasswd --crypt-method SHA512 --sha-rounds 1000 <<<alice:secret");
    }

    /// From a new greeter back to alice's running session, with a code.
    fn switch_back(self, machine: &mut Machine) {
        let session = "loginctl show-seat seat0 -P ActiveSession";
        let before = machine.sh(session);
        until(machine, "! pgrep -u Debian-gdm gnome-shell");
        machine.sh("chvt 1");
        self.await_list(machine);
        pick_user(machine);
        // gdm switches to a running session by itself, so no greeter asks for the password again.
        visit(machine, Visitor::WithCode, SERVICE, true);
        until(machine, &in_front("Name=alice"));
        assert_eq!(machine.sh(session), before);
        assert_ne!(machine.run(HAS_TICKET).0, 0);
    }

    fn try_every_door(self) {
        let mut machine = guarded();
        self.start(&mut machine);
        self.log_in(&mut machine);
        machine.sh("journalctl | grep 'gkr-pam: unlocked login keyring'");
        until(&mut machine, "pgrep -u alice gsd-power");
        settle(&mut machine);
        // In this guest a field that shakes after a failure vanishes, also without mousedyn. The
        // greeter goes on taking keys, but in a session Mesa crashes.
        let still = "gsettings set org.gnome.desktop.interface enable-animations false";
        machine.sh(&in_session(&format!("systemd-run --user --wait {still}")));
        try_unlock_screen(&mut machine);
        try_polkit_dialog(&mut machine);
        self.switch_back(&mut machine);
        undo(&mut machine);
    }

    fn enroll(self) {
        let mut machine = guarded();
        machine.sh(r#"only-session sleep infinity; mousedyn remove alice
            echo 'require-enrollment = ["alice"]' >/etc/security/mousedyn.toml"#);
        self.start(&mut machine);
        pick_user(&mut machine);
        machine.type_text("secret\n");
        machine.answer("requires a second factor", "");
        machine.play_to("Your recovery codes");
        machine.confirm("I have written them down");
        self.go_on(&mut machine);
        until(&mut machine, &in_front("Name=alice"));
        machine.sh("mousedyn list | grep alice");
    }
}

fn pick_user(machine: &mut Machine) {
    machine.key(&["ret"]);
    until(machine, "pgrep -f '^gdm-session-worker .pam/gdm-password'");
    pause(machine);
}

fn in_session(command: &str) -> String {
    format!("{AS_ALICE} env XDG_RUNTIME_DIR=/run/user/1000 {command}")
}

fn try_unlock_screen(machine: &mut Machine) {
    for visitor in VISITORS {
        if visitor != Visitor::WithCode {
            machine.sh("loginctl lock-sessions");
            until(machine, &in_front("LockedHint=yes"));
            settle(machine);
            machine.key(&["ret"]);
            settle(machine);
        }
        visit(machine, visitor, SERVICE, true);
        if visitor == Visitor::Stranger {
            assert_refused(machine, SERVICE);
            assert_eq!(machine.failed_tries(), 1);
            machine.sh(&in_front("LockedHint=yes"));
        } else {
            until(machine, &in_front("LockedHint=no"));
            pause(machine);
        }
    }
}

fn try_polkit_dialog(machine: &mut Machine) {
    for visitor in VISITORS {
        if visitor != Visitor::WithCode {
            machine.sh(&in_session(
                "systemd-run --user sh -c 'pkexec touch /root/done; :'",
            ));
            until(machine, "pgrep polkit-agent-he");
            settle(machine);
        }
        visit(machine, visitor, "polkit-1", true);
        if visitor == Visitor::Stranger {
            assert_refused(machine, "polkit-1");
            machine.sh("test ! -e /root/done");
        } else {
            until(machine, "rm /root/done");
            settle(machine);
        }
    }
}

fn undo(machine: &mut Machine) {
    let extensions =
        "XDG_CURRENT_DESKTOP=GNOME-Greeter gsettings get org.gnome.shell enabled-extensions";
    assert!(machine.sh(extensions).contains("mousedyn"));
    machine.sh(
        "mousedyn setup --undo --yes; diff -r -x '*.before-mousedyn' /root/pam.d /etc/pam.d
        test ! -e /run/mousedyn-auth.socket",
    );
    assert!(!machine.sh(extensions).contains("mousedyn"));
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn gnome_takes_one_password_and_the_owner_or_a_code_at_every_door_until_it_is_undone() {
    Greeter::Extended.try_every_door();
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn without_the_extension_every_door_works_too_and_only_the_greeter_takes_a_second_password() {
    Greeter::Plain.try_every_door();
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn a_first_enrollment_works_with_the_extension() {
    Greeter::Extended.enroll();
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn a_first_enrollment_works_without_the_extension() {
    Greeter::Plain.enroll();
}
