//! Screen lockers that set no `LockedHint`. Each runs only while the screen is locked, so its
//! process stands in for the hint.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use mousedyn_system::logind::Session;

/// As the kernel names their processes. xscreensaver and its like run all the time, and so cannot
/// be here.
const NAMES: [&str; 8] = [
    "gtklock",
    "hyprlock",
    "i3lock",
    "slock",
    "swaylock",
    "waylock",
    "xsecurelock",
    "xtrlock",
];

pub fn runs_in(session: &Session) -> bool {
    session.is_desktop && is_among_processes("/proc".as_ref(), session)
}

fn is_among_processes(proc: &Path, session: &Session) -> bool {
    let entries = fs::read_dir(proc).into_iter().flatten().flatten();
    let is_process =
        |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit();
    let mut processes = entries.filter(is_process).map(|entry| entry.path());
    processes.any(|process| is_locker(&process) && is_alive_in(&process, session))
}

/// Every process is asked every few seconds, so this is one short read and no more.
fn is_locker(process: &Path) -> bool {
    let mut name = [0; 16];
    let length = File::open(process.join("comm")).and_then(|mut file| file.read(&mut name));
    let name = name[..length.unwrap_or(0)].trim_ascii_end();
    NAMES.iter().any(|known| known.as_bytes() == name)
}

/// The control group shows whose a process is even if it changes its uid, as slock does. A locker
/// that the user's service manager started is in no session's scope, and counts for all of them.
fn is_alive_in(process: &Path, session: &Session) -> bool {
    let read = |name| fs::read_to_string(process.join(name)).unwrap_or_default();
    let (uid, id, groups) = (session.uid, &session.id, read("cgroup"));
    let places = [format!("session-{id}.scope"), format!("user@{uid}.service")];
    let is_in = |place| groups.contains(&format!(":/user.slice/user-{uid}.slice/{place}"));
    // A locker that has ended keeps its name until its parent collects it.
    places.iter().any(is_in) && !read("stat").contains(") Z ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_seen(name: &str, state: &str, group: &str) -> bool {
        let proc = tempfile::tempdir().unwrap();
        let process = proc.path().join("42");
        fs::create_dir(&process).unwrap();
        for (file, text) in [
            ("comm", format!("{name}\n")),
            ("stat", format!("42 ({name}) {state} 1 42\n")),
            ("cgroup", format!("0::/user.slice/{group}\n")),
        ] {
            fs::write(process.join(file), text).unwrap();
        }
        let session = Session {
            id: "2".into(),
            uid: 1000,
            began: 0.0,
            is_desktop: true,
            is_locked: false,
        };
        is_among_processes(proc.path(), &session)
    }

    #[test]
    fn only_a_live_locker_of_this_session_or_its_users_services_counts() {
        let here = "user-1000.slice/session-2.scope";
        let service = "user-1000.slice/user@1000.service/app.slice/idle.service";
        assert!(is_seen("swaylock", "S", here));
        assert!(is_seen("i3lock", "R", service));
        assert!(!is_seen("swaylock", "Z", here));
        assert!(!is_seen("swayidle", "S", here));
        for elsewhere in [
            "user-1000.slice/session-21.scope",
            "user-1001.slice/user@1001.service/user.slice/user-1000.slice/session-2.scope",
        ] {
            assert!(!is_seen("swaylock", "S", elsewhere));
        }
    }
}
