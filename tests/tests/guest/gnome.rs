//! The doors of the large desktops, with systemd and polkit. `make guest-gnome` runs them, and
//! leaves screendumps in target/pictures.

mod gdm;
mod others;
mod polkit;

use mousedyn_tests::guest::Guest;
use mousedyn_tests::repository;

use crate::desktop::{Visitor, act_on_spare, guard_every_door, until};
use crate::machine::Machine;

/// The package is installed, alice is enrolled, and every door is guarded.
fn guarded() -> Machine {
    let mut machine = Machine::with_puppet(Guest::boot_large());
    machine.copy("target/tested/deb", "/tmp/deb");
    machine.sh("dpkg -i /tmp/deb/mousedyn_*.deb");
    machine.sh(include_str!("gnome.sh"));
    guard_every_door(&mut machine);
    machine
}

/// Waits until the processor has been idle for three seconds, or a minute at most. A graphical program has no text to
/// wait for, and by then it has drawn what it was going to.
fn settle(machine: &mut Machine) {
    machine.sh("idle() { read -r _ _ _ _ ticks _ </proc/stat; }; quiet=0
        while [ $quiet -lt 3 ] && [ $SECONDS -lt 60 ]; do
            idle; before=$ticks; sleep 1; idle
            quiet=$((ticks - before >= 75 ? quiet + 1 : 0))
        done");
}

/// Long enough for a dialog to ask its next question. It may go on drawing meanwhile.
fn pause(machine: &mut Machine) {
    machine.sh("sleep 10");
}

fn picture(machine: &mut Machine, name: &str) {
    let folder = repository().join("target/pictures");
    std::fs::create_dir_all(&folder).unwrap();
    machine.screendump(&folder.join(format!("{name}.png")));
}

/// Types the password and does the task. Ends when the spare console has gone.
fn visit(machine: &mut Machine, visitor: Visitor, program: &str, has_menu: bool) {
    machine.type_text("secret\n");
    act_on_spare(machine, visitor, program, has_menu);
    await_return(machine);
}

fn await_return(machine: &mut Machine) {
    until(machine, "[ $(fgconsole) -le 12 ]");
}

/// A condition in the shell's words: the session on the screen has this property.
fn in_front(property: &str) -> String {
    format!(
        "loginctl show-session $(loginctl show-seat seat0 -P ActiveSession) | grep -qx {property}"
    )
}

/// Waits out the delay after a failure too. The line of a locker that is not root has no colon.
#[track_caller]
fn assert_refused(machine: &mut Machine, service: &str) {
    let line = format!("({service}:auth):\\? user alice: refused: did not match");
    until(machine, &format!("journalctl -o cat | grep -q '{line}'"));
    pause(machine);
    picture(machine, &format!("{service}-refused"));
}
