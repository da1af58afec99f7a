//! What this machine has: the module, a console to log in at, and other ways in.

use std::fs;
use std::path::{Path, PathBuf};

use mousedyn_console::vt;
use mousedyn_pamd::doors::{DOORS, Door, Way};
use mousedyn_pamd::files::{Files, entries};
use mousedyn_pamd::{MODULE, Stack};

use crate::service;

const LIBRARIES: [&str; 4] = ["/usr/lib", "/usr/lib64", "/lib", "/lib64"];
const PROGRAMS: [&str; 3] = ["/usr/bin", "/usr/sbin", "/usr/local/bin"];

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

/// Those that are installed. Debian's physlock has no file, and takes libpam's fallback.
pub fn doors(files: &Files) -> impl Iterator<Item = &'static Door> {
    let services = files.services();
    DOORS.iter().filter(move |door| {
        let has_program = |folder: &&str| Path::new(folder).join(door.service).exists();
        services.contains(door.service)
            || (door.way != Way::Terminal && PROGRAMS.iter().any(has_program))
    })
}

/// Whether `setup` guards it without `--force`.
pub fn is_served(way: Option<Way>) -> bool {
    matches!(
        way,
        Some(Way::Login | Way::Terminal | Way::Greeter | Way::Locker)
    )
}

/// What this machine lacks for such a door.
pub fn obstacle(way: Way) -> Option<&'static str> {
    let is_away = way.is_locker() || matches!(way, Way::Greeter | Way::Gdm);
    if way.is_locker() && !service::has_systemd() {
        Some("systemd is not running")
    } else if is_away && !Path::new("/run/systemd/seats/seat0").exists() {
        Some("logind is not running")
    } else if is_away && !vt::are_shown() {
        Some("this kernel shows no console to switch to")
    } else {
        None
    }
}

pub fn is_guarded(files: &Files, door: &Door) -> bool {
    Stack::auth(files, door.service).is_ok_and(|stack| stack.simulate().reaches_task)
}

pub fn has_guarded_door(files: &Files) -> bool {
    doors(files).any(|door| is_guarded(files, door))
}

/// Names the installed doors that do not run the module, if there are any.
pub fn open_doors(files: &Files) -> Option<String> {
    let open = doors(files).filter(|door| !is_guarded(files, door));
    let names: Vec<_> = open.map(|door| door.name).collect();
    (!names.is_empty()).then(|| format!("The password alone still opens: {}.", names.join(", ")))
}

/// `None` where SELinux is off.
pub fn selinux_label(path: &str) -> Option<String> {
    Path::new("/sys/fs/selinux/enforce")
        .exists()
        .then_some(())?;
    let mut label = [0; 256];
    let length = rustix::fs::getxattr(path, "security.selinux", &mut label[..]).unwrap_or(0);
    Some(
        String::from_utf8_lossy(&label[..length])
            .trim_end_matches('\0')
            .to_owned(),
    )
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
