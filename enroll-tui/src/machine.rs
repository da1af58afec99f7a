//! What this machine has: the module, a console to log in at, and other ways in.

use std::fs;
use std::path::{Path, PathBuf};

use crate::pam::files::{Files, entries};
use crate::pam::{MODULE, Stack};

const LIBRARIES: [&str; 4] = ["/usr/lib", "/usr/lib64", "/lib", "/lib64"];

/// Services that take a password, and what each is.
const DOORS: [(&str, &str); 15] = [
    ("sshd", "ssh"),
    ("su", "su"),
    ("sudo", "sudo"),
    ("sudo-i", "sudo -i"),
    ("su-l", "su -l"),
    ("polkit-1", "polkit"),
    ("gdm-password", "the display manager gdm"),
    ("sddm", "the display manager sddm"),
    ("lightdm", "the display manager lightdm"),
    ("lxdm", "the display manager lxdm"),
    ("xdm", "the display manager xdm"),
    ("greetd", "the display manager greetd"),
    ("ly", "the display manager ly"),
    ("physlock", "physlock"),
    ("cockpit", "Cockpit"),
];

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

/// Whether `login` runs on a virtual terminal, now or when systemd is asked for one.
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
    let starts_one = on_demand.is_some_and(|unit| unit.ends_with("getty@.service"))
        && ["/run/systemd/system", "/sys/class/tty/tty0"]
            .into_iter()
            .all(|path| Path::new(path).exists());
    starts_one || entries("/proc").any(|process| is_login_on_vt(&process) == Some(true))
}

/// The installed services that do not run the module.
pub fn open_doors(files: &Files) -> Vec<&'static str> {
    let installed = files.services();
    let is_open = |service: &str| {
        let stack = Stack::auth(files, service);
        installed.contains(service) && stack.is_ok_and(|stack| !stack.simulate().reaches_task)
    };
    DOORS
        .into_iter()
        .filter(|(service, _)| is_open(service))
        .map(|(_, door)| door)
        .collect()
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
    Some(is_login && (0x401..=0x43f).contains(&terminal.parse::<u32>().ok()?))
}
