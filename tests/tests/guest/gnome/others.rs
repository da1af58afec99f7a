//! The greeters and lockers of sway and KDE.

use super::{assert_refused, guarded, in_front, picture, settle, visit};
use crate::desktop::{VISITORS, Visitor, try_sudo_in_window, type_at_shell, until, window};
use crate::machine::{Machine, SHELL};

/// After any switch of consoles, also one by `chvt`, sway gives its programs a keyboard again only
/// at the next input, and loses the keys that come until then. KDE shows its field only at a key.
fn wake(machine: &mut Machine) {
    settle(machine);
    machine.key(&["shift"]);
    settle(machine);
}

/// Locks with `lock` whenever the program is not running, and lets each visitor try.
fn try_locker(machine: &mut Machine, service: &str, program: &str, lock: fn(&mut Machine)) {
    let is_locked = format!("pgrep -r R,S -x {program}");
    for visitor in VISITORS {
        if visitor != Visitor::WithCode {
            lock(machine);
        }
        until(machine, &is_locked);
        wake(machine);
        picture(machine, service);
        visit(machine, visitor, program, false);
        if visitor == Visitor::Stranger {
            assert_refused(machine, service);
            machine.sh(&is_locked);
        } else {
            until(machine, &format!("! {is_locked}"));
            wake(machine);
        }
    }
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn greetd_swaylock_and_sudo_in_foot_admit_the_owner_or_a_code_and_no_stranger() {
    let mut machine = guarded();
    machine.sh(include_str!("others.sh"));
    for visitor in VISITORS {
        machine.sh(
            "systemctl stop greetd; pkill -u alice sway || true; rm -f /tmp/mirror
            printf '\\033c' >/dev/tty7; systemctl start greetd",
        );
        machine.answer("Username:", "alice");
        machine.wait_for("Password:");
        visit(&mut machine, visitor, "greetd", true);
        if visitor == Visitor::Stranger {
            assert_refused(&mut machine, "greetd");
            machine.sh("! pgrep -u alice");
        } else {
            window(&mut machine, |text| text.ends_with(SHELL));
        }
    }
    try_locker(&mut machine, "swaylock", "swaylock", |machine| {
        type_at_shell(machine, "swaylock");
    });
    try_sudo_in_window(&mut machine);
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn sddm_and_kdes_locker_admit_the_owner_or_a_code_and_no_stranger() {
    let mut machine = guarded();
    machine.sh(include_str!("others.sh"));
    for visitor in VISITORS {
        machine.sh("systemctl stop sddm; rm -f /var/lib/sddm/state.conf; systemctl start sddm");
        until(&mut machine, "pgrep sddm-greeter");
        settle(&mut machine);
        picture(&mut machine, "sddm");
        machine.type_text("alice");
        machine.key(&["tab"]);
        visit(&mut machine, visitor, "sddm", true);
        if visitor == Visitor::Stranger {
            assert_refused(&mut machine, "sddm");
            machine.sh("! pgrep -u alice");
        } else {
            until(&mut machine, &in_front("Name=alice"));
            until(&mut machine, "pgrep kwin_wayland");
        }
    }
    settle(&mut machine);
    try_locker(&mut machine, "kde", "kscreenlocker_g", |machine| {
        machine.sh("loginctl lock-sessions");
    });
}
