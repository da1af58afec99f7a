//! The Debian package in a guest with real systemd, logind and physlock, and simulated people.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use mousedyn_command::recording::to_csv;
use mousedyn_model::movement::Point;
use mousedyn_model::recording::{Event, Recording};
use mousedyn_tests::guest::{Display, Guest};
use mousedyn_tests::repository;
use mousedyn_tests::worker::Worker;
use serde_json::Value;

const SHELL: &str = "alice@guest:~$";
const OWNER: &str = "player point 1 30";
const STRANGER: &str = "player point 2 30";

/// The service runs for alice, whose mouse it has been taught, with locking on.
fn watching() -> Guest {
    let mut guest = Guest::boot_systemd(Display::Text);
    let (share, target) = (guest.share(), repository().join("target"));
    let is_ours = |name: &String| name.starts_with("mousedyn-watch_");
    let names = fs::read_dir(target.join("deb")).unwrap();
    let mut names = names.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let package = names.find(is_ours).expect("run `make guest-watch`");
    fs::copy(target.join("deb").join(package), share.join("watch.deb")).unwrap();
    fs::copy(target.join("debug/examples/player"), share.join("player")).unwrap();
    fs::write(share.join("desktop"), include_str!("desktop.sh")).unwrap();
    fs::set_permissions(&share, fs::Permissions::from_mode(0o755)).unwrap();
    // Through the kernel's events and back, a click is where the last report left the pointer.
    let mut work = Worker::new(1).point_sparsely(1, 3400);
    let mut latest = Point::default();
    for row in &mut work {
        match &mut row.event {
            Event::Move(at) => latest = *at,
            Event::Press(_, at) | Event::Release(_, at) => *at = latest,
            _ => {}
        }
    }
    let work = Recording::from_attempts(vec![work]);
    fs::write(share.join("work.csv"), to_csv(&work)).unwrap();

    guest.sh("dpkg -i /host/watch.deb; install /host/player /host/desktop /usr/bin");
    assert_eq!(
        guest.run("systemctl is-enabled mousedyn-watch").1,
        "disabled\n"
    );
    assert!(guest.run("mousedyn-watch status").1.contains("not running"));
    // Nobody is named yet, and this is the status after which the unit does not try again.
    assert_eq!(guest.run("mousedyn-watch run").0, 78);
    assert!(
        guest
            .sh("mousedyn-watch teach alice /host/work.csv")
            .contains("mouse 100 %")
    );
    guest.sh(
        "sed -i 's/^#users.*/users = [\"alice\"]/; s/^#lock.*/lock = true/' \
            /etc/security/mousedyn-watch.toml
        systemctl enable --now mousedyn-watch
        until mousedyn-watch status; do sleep .2; done",
    );
    assert_eq!(alice(&mut guest)["trust"], 100);
    guest
}

fn log_in(guest: &mut Guest) {
    guest.wait_for("login:");
    guest.type_text("alice\n");
    guest.wait_for("Password:");
    guest.type_text("secret\n");
    guest.wait_for(SHELL);
}

/// `manner` is one of those in desktop.sh.
fn start_desktop(guest: &mut Guest, manner: &str) {
    guest.sh(&format!(
        "touch /tmp/{manner}; cp /usr/bin/sleep /usr/bin/swaylock
        systemd-run -p User=alice -p PAMName=login -p TTYPath=/dev/tty7 -p StandardInput=tty \
            -E XDG_SESSION_TYPE=wayland desktop
        chvt 7
        until pgrep -x dbus-monitor; do sleep .2; done"
    ));
}

fn alice(guest: &mut Guest) -> Value {
    let status: Value = serde_json::from_str(&guest.sh("mousedyn-watch status --json")).unwrap();
    status["users"][0].clone()
}

/// Plays the stranger until the next alarm has been dealt with, and gives the service's log.
fn intrude(guest: &mut Guest) -> String {
    let alarms = alice(guest)["alarms"].as_u64().unwrap_or(0);
    for _ in 0..10 {
        guest.sh(STRANGER);
        if alice(guest)["alarms"].as_u64() > Some(alarms) {
            return guest.sh("journalctl -u mousedyn-watch -o cat");
        }
    }
    panic!(
        "no alarm:\n{}",
        guest.sh("mousedyn-watch status; journalctl -n 30")
    );
}

#[test]
fn the_owner_keeps_the_console_and_a_stranger_finds_it_locked() {
    let mut guest = watching();
    log_in(&mut guest);
    guest.type_text("sleep 9999\n");
    guest.sh(OWNER);
    let status = guest.sh("mousedyn-watch status");
    assert!(status.contains("mouse: like the owner"), "{status}");
    assert!(alice(&mut guest)["trust"].as_u64() > Some(90), "{status}");
    assert!(guest.screen().contains(SHELL));

    let log = intrude(&mut guest);
    assert!(
        log.contains("trust has run out: mouse unlike the owner"),
        "{log}"
    );
    assert!(log.contains("alice: locked"), "{log}");
    assert!(!guest.wait_for("Password:").contains(SHELL));
    let cost = guest.sh(
        "systemctl show mousedyn-watch -p CPUUsageNSec -p MemoryCurrent -p ExecMainStartTimestampMonotonic
        echo Uptime=$(cut -d' ' -f1 /proc/uptime)",
    );
    println!("The unit's cost on an emulated processor, with its questions to logind:\n{cost}");
    assert_ne!(guest.run("systemctl stop mousedyn-watch-lock").0, 0);
    // Neither another terminal, nor a wrong password, nor the service's end is a way back in.
    guest.key(&["ctrl", "alt", "f1"]);
    guest.sh("systemctl restart mousedyn-watch");
    guest.type_text("wrong\n");
    guest.wait_until("a second prompt", |screen| {
        screen.matches("Password:").count() == 2
    });
    guest.type_text("secret\n");
    guest.wait_for(SHELL);
    guest.sh("pgrep -u alice -x sleep");

    guest.sh("pgrep -x mousedyn-watchd");
    // The guest was built with a policy that keeps packages from starting and stopping services.
    guest.sh(
        "rm /usr/sbin/policy-rc.d; dpkg --purge mousedyn-watch; test ! -e /var/lib/mousedyn-watch",
    );
    assert_ne!(guest.run("pgrep -x mousedyn-watchd").0, 0);
}

#[test]
fn a_desktop_is_asked_through_logind_and_its_silence_is_logged_loudly() {
    let mut guest = watching();
    start_desktop(&mut guest, "deaf");
    intrude(&mut guest);
    let loud = guest.sh("journalctl -u mousedyn-watch -p crit -o cat");
    assert!(
        loud.contains("alice: NOT LOCKED: the desktop was asked"),
        "{loud}"
    );
    guest.sh("test -s /tmp/asked; rm /tmp/deaf");
    // This is the note that login leaves when it admits someone at a locker.
    assert!(alice(&mut guest)["trust"].as_u64() < Some(100));
    guest.sh("mkdir -m700 /run/mousedyn-auth/unlocked
        cut -d' ' -f1 /proc/uptime >/run/mousedyn-auth/unlocked/$(id -u alice)
        player type 1 abc");
    assert_eq!(alice(&mut guest)["trust"], 100);

    let log = intrude(&mut guest);
    assert!(log.contains("alice: locked"), "{log}");
    assert!(alice(&mut guest)["trust"].as_u64() < Some(100));
    // Long enough for the stranger to have left, and the owner to have come back.
    guest.sh("sleep 41; loginctl unlock-sessions; player type 1 abc");
    let status = guest.sh("mousedyn-watch status");
    assert_eq!(alice(&mut guest)["trust"], 100, "{status}");
    assert!(status.contains("the last: locked"), "{status}");
    assert_ne!(guest.run("pgrep -x physlock").0, 0);

    let said = guest.sh("mousedyn-watch vouch alice");
    assert!(said.contains("is learned as alice's"), "{said}");
    let again = guest.run("mousedyn-watch vouch alice").1;
    assert!(again.contains("no alarm to vouch for"), "{again}");
}

/// The simulated stranger stands in for the owner at an odd task.
#[test]
fn a_quick_unlock_at_a_locker_without_a_hint_is_learned() {
    let mut guest = watching();
    start_desktop(&mut guest, "hintless");
    guest.sh("cp /var/lib/mousedyn-watch/alice.toml /tmp/before
        touch /run/mousedyn-auth/held/$(id -u alice)");
    let minutes = |guest: &mut Guest| alice(guest)["outlook"]["minutes_to_lock"].as_f64();
    let before = minutes(&mut guest);
    // The owner unlocks by ending the locker, a few seconds after it has started.
    guest.sh(
        "systemd-run -u owner sh -c 'until pgrep -x swaylock; do sleep 1; done; sleep 8; \
        mousedyn-watch status >/tmp/locked; pkill -x swaylock'",
    );
    intrude(&mut guest);
    guest.sh("timeout 60 sh -c 'while systemctl is-active owner; do sleep 1; done'; sleep 7");
    let log = guest.sh("journalctl -u mousedyn-watch -o cat");
    assert!(log.contains("alice: locked"), "{log}");
    assert!(log.contains("alice: unlocked at once"), "{log}");
    assert!(!log.contains("NOT LOCKED"), "{log}");
    assert!(guest.sh("cat /tmp/locked").contains("session is locked"));
    assert_eq!(guest.sh("ls /run/mousedyn-auth/held"), "");
    assert!(minutes(&mut guest) > before);
    guest.sh("! cmp -s /var/lib/mousedyn-watch/alice.toml /tmp/before");
}

#[test]
fn typing_reaches_the_session_and_is_learned() {
    let mut guest = watching();
    log_in(&mut guest);
    guest.sh("mousedyn-watch forget alice");
    guest.type_text("cat\n");
    guest.sh("player type 1 \"$(printf 'hunter2 %.0s' $(seq 20))\"");
    // It arrived, so the device was not grabbed. Leaving the session has the profile written.
    guest.wait_for("hunter2 hunter2");
    guest.sh("cp /var/lib/mousedyn-watch/alice.toml /tmp/before; chvt 2; player type 1 abc");
    guest.sh("! cmp -s /var/lib/mousedyn-watch/alice.toml /tmp/before");
    let status = guest.sh("mousedyn-watch status");
    assert!(status.contains("keys: "), "{status}");
    assert!(status.contains("no user's session is in front"), "{status}");
}
