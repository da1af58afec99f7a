//! What this machine has: the module, a console to log in at, and other ways in.

use std::path::{Path, PathBuf};

use mousedyn_console::vt;
use mousedyn_pamd::doors::{self, Way};
use mousedyn_pamd::files::{Files, entries};
use mousedyn_pamd::survey::{Found, State, Survey};
use mousedyn_pamd::{FALLBACK, MODULE};
use mousedyn_system::process::Process;

use crate::{lockers, service};

const LIBRARIES: [&str; 4] = ["/usr/lib", "/usr/lib64", "/lib", "/lib64"];
/// Lockers that have no service of their own to put the task in.
const UNGUARDABLE: [&str; 3] = ["slock", "xsecurelock", "xtrlock"];

/// Where libpam will find the module: beside its own.
pub fn module() -> Option<PathBuf> {
    let by_architecture = LIBRARIES.into_iter().flat_map(entries);
    let libraries = LIBRARIES
        .into_iter()
        .map(PathBuf::from)
        .chain(by_architecture);
    let folders = libraries.map(|library| library.join("security"));
    let folders = folders.filter(|folder| folder.join("pam_permit.so").exists());
    folders
        .map(|folder| folder.join(MODULE))
        .find(|module| module.exists())
}

/// Whether `login` runs on a virtual terminal or under kmscon, now or when systemd is asked for one.
pub fn has_getty() -> bool {
    let units = [
        "/etc/systemd/system",
        "/usr/lib/systemd/system",
        "/lib/systemd/system",
    ];
    let on_demand = units.into_iter().find_map(|folder| {
        Path::new(folder)
            .join("autovt@.service")
            .canonicalize()
            .ok()
    });
    let starts_one = on_demand.is_some_and(|unit| {
        unit.ends_with("getty@.service") || unit.ends_with("kmsconvt@.service")
    }) && service::has_systemd()
        && Path::new("/sys/class/tty/tty0").exists();
    // util-linux's `login` hands its terminal to the shell, so ancestors count too.
    let is_login = |process: Process| process.name.ends_with("getty") || process.name == "login";
    let is_on_vt = |process: &Process| process.console.is_some() && process.lineage().any(is_login);
    starts_one || Process::all().any(|process| process.name == "kmscon" || is_on_vt(&process))
}

/// Whether `setup` guards such a door without `--force`.
pub fn is_served(way: Option<Way>) -> bool {
    way.is_some_and(|way| way != Way::Remote)
}

/// What this machine lacks for such a door.
pub fn obstacle(way: Way) -> Option<&'static str> {
    if way == Way::Locker && !service::has_systemd() {
        Some("systemd is not running")
    } else if way.is_graphical() && !vt::are_shown() {
        Some("this kernel shows no console to switch to")
    } else {
        None
    }
}

/// The command that guards the service, in backquotes.
pub fn setup_command(service: &str) -> String {
    match service {
        "login" => "`sudo mousedyn setup`".to_owned(),
        _ if is_served(doors::way(service)) => format!("`sudo mousedyn setup --service {service}`"),
        _ => format!("`sudo mousedyn setup --service {service} --force`"),
    }
}

/// What to say of a door that has lost its guard, and the cure.
pub fn loss(Found { service, .. }: &Found) -> (String, String) {
    (
        format!(
            "{service} was guarded, but its stack has lost the task, and the password alone opens it"
        ),
        format!(
            "Run {}, or `sudo mousedyn setup --undo --service {service}` if it is to stay open.",
            setup_command(service)
        ),
    )
}

/// Sentences that name everything that the password alone opens.
pub fn openings(files: &Files) -> Vec<String> {
    let (mut major, mut minor) = (Vec::new(), Vec::new());
    for door in Survey::of(files).doors() {
        let label = match door.state {
            State::Guarded => continue,
            _ if door.service == FALLBACK => format!("any program that has no file ({FALLBACK})"),
            State::Open => door.name.clone(),
            state => format!("{} ({state})", door.name),
        };
        match door.is_minor() {
            true => minor.push(label),
            false => major.push(label),
        }
    }
    let unguardable = UNGUARDABLE.map(str::to_owned).into_iter();
    major.extend(unguardable.filter(|name| files.has_program(name)));
    minor.sort_by_key(|label| label.contains(' '));
    let borrowers = "Without systemd, the password alone also opens any screen locker that is not root and uses the service";
    let sentences = [
        ("The password alone still opens:", major.join(", ")),
        ("It is also enough for:", minor.join(", ")),
        (borrowers, lockers::exempt(files).join(" or ")),
    ];
    let filled = sentences.iter().filter(|(_, names)| !names.is_empty());
    Vec::from_iter(filled.map(|(start, names)| format!("{start} {names}.")))
}
