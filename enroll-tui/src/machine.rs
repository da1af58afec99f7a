//! What this machine has: the module, a console to log in at, and other ways in.

use std::fs;
use std::path::{Path, PathBuf};

use mousedyn_console::vt;
use mousedyn_pamd::MODULE;
use mousedyn_pamd::doors::{self, Way};
use mousedyn_pamd::files::{Files, entries};
use mousedyn_pamd::survey::{Found, Survey};

use crate::service;

const LIBRARIES: [&str; 4] = ["/usr/lib", "/usr/lib64", "/lib", "/lib64"];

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
    starts_one || entries("/proc").any(|process| is_login_on_vt(&process) == Some(true))
}

/// Whether `setup` guards it without `--force`.
pub fn is_served(way: Option<Way>) -> bool {
    way.is_some_and(|way| way != Way::Remote)
}

/// What this machine lacks for such a door.
pub fn obstacle(way: Way) -> Option<&'static str> {
    let is_away = way.is_locker() || matches!(way, Way::Greeter | Way::Gdm);
    if way.is_locker() && !service::has_systemd() {
        Some("systemd is not running")
    } else if is_away && !vt::are_shown() {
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

/// Whether a graphical greeter or a screen locker is installed.
pub fn has_desktop(files: &Files) -> bool {
    let is_graphical =
        |door: &Found| matches!(door.way, Some(Way::Greeter | Way::Locker | Way::Gdm));
    Survey::of(files).doors().any(is_graphical)
}

pub fn has_guarded_door(files: &Files) -> bool {
    Survey::of(files).doors().any(Found::has_task)
}

/// util-linux's `login` hands its terminal to the shell, so the parent counts too.
fn is_login_on_vt(process: &Path) -> Option<bool> {
    let status = fs::read_to_string(process.join("stat")).ok()?;
    let (name, rest) = status.split_once('(')?.1.rsplit_once(')')?;
    let [_, parent, _, _, terminal, ..] = rest.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let parent = fs::read_to_string(format!("/proc/{parent}/comm")).unwrap_or_default();
    let is_login = name.ends_with("getty") || name == "login" || parent == "login\n";
    Some(name == "kmscon" || is_login && (0x401..=0x43f).contains(&terminal.parse::<u32>().ok()?))
}
