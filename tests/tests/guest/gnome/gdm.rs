//! gdm's greeter, with our extension and without, and GNOME's own dialogs.

use super::{assert_refused, await_return, guarded, in_front, pause, picture, settle, visit};
use crate::desktop::{VISITORS, Visitor, until};
use crate::machine::{AS_ALICE, Machine};

const SERVICE: &str = "gdm-password";
const IS_EXTENDED: &str = "ls -L /run/user/*/mousedyn-greeter";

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
            machine.sh(&in_front("Class=greeter"));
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

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn gnome_takes_one_password_and_the_owner_or_a_code_at_every_door_until_it_is_undone() {
    let mut machine = guarded();
    Greeter::Extended.start(&mut machine);
    Greeter::Extended.log_in(&mut machine);
    machine.sh("journalctl | grep 'gkr-pam: unlocked login keyring'");
    until(&mut machine, "pgrep -u alice gsd-power");
    settle(&mut machine);
    // In this guest Mesa crashes while a dialog shakes after a failure, also without mousedyn.
    machine.sh(&in_session(
        "systemd-run --user --wait gsettings set org.gnome.desktop.interface enable-animations false",
    ));

    for visitor in VISITORS {
        if visitor != Visitor::WithCode {
            machine.sh("loginctl lock-sessions");
            until(&mut machine, &in_front("LockedHint=yes"));
            settle(&mut machine);
            machine.key(&["ret"]);
            settle(&mut machine);
        }
        visit(&mut machine, visitor, SERVICE, true);
        if visitor == Visitor::Stranger {
            assert_refused(&mut machine, SERVICE);
            assert_eq!(machine.failed_tries(), 1);
            machine.sh(&in_front("LockedHint=yes"));
        } else {
            until(&mut machine, &in_front("LockedHint=no"));
            pause(&mut machine);
        }
    }

    for visitor in VISITORS {
        if visitor != Visitor::WithCode {
            machine.sh(&in_session(
                "systemd-run --user sh -c 'pkexec touch /root/done; :'",
            ));
            until(&mut machine, "pgrep polkit-agent-he");
            settle(&mut machine);
        }
        visit(&mut machine, visitor, "polkit-1", true);
        if visitor == Visitor::Stranger {
            assert_refused(&mut machine, "polkit-1");
            machine.sh("test ! -e /root/done");
        } else {
            until(&mut machine, "rm /root/done");
            settle(&mut machine);
        }
    }

    Greeter::Extended.switch_back(&mut machine);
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
fn without_the_extension_a_second_password_admits_the_owner_or_a_code_and_no_stranger() {
    let mut machine = guarded();
    machine.sh("only-session sleep infinity");
    Greeter::Plain.start(&mut machine);
    Greeter::Plain.log_in(&mut machine);
    Greeter::Plain.switch_back(&mut machine);
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn a_first_enrollment_works_with_the_extension() {
    Greeter::Extended.enroll();
}
