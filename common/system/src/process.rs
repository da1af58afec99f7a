//! Other processes, as /proc shows them.

use std::fs;

/// More ancestors than a real process has.
const DEEPEST: usize = 64;
const TTY_MAJOR: u32 = 4;
const LAST_CONSOLE: u32 = 63;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pub pid: i32,
    /// The process chooses this itself.
    pub name: String,
    /// Its controlling console, if that is a virtual terminal on which it is the job in front.
    pub console: Option<u16>,
    parent: i32,
    /// Clock ticks since boot. It tells this process from a later one with the same pid.
    started: u64,
}

/// Where systemd keeps a process.
#[derive(Debug, PartialEq, Eq)]
pub enum Home {
    /// The login session of this id.
    Session(String),
    /// The service manager of this uid, which all of that user's sessions share.
    Manager(u32),
    Elsewhere,
}

impl Process {
    /// `None` once it has ended, also while nobody has reaped it.
    pub fn of(pid: i32) -> Option<Self> {
        Self::parse(pid, &read(pid, "stat")?)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        entries.filter_map(|entry| Self::of(entry.file_name().to_str()?.parse().ok()?))
    }

    /// No other process has had this name for itself since the machine started.
    pub fn identity(&self) -> String {
        format!("{}@{}", self.pid, self.started)
    }

    pub fn is_alive(&self) -> bool {
        Self::of(self.pid).is_some_and(|now| now.started == self.started)
    }

    /// This process, and then its ancestors.
    pub fn lineage(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |child| Self::of(child.parent)).take(DEEPEST)
    }

    /// Its arguments, with spaces between them. The process can change them.
    pub fn command(&self) -> String {
        let words = read(self.pid, "cmdline").unwrap_or_default();
        words.trim_end_matches('\0').replace('\0', " ")
    }

    /// The real uid, which under `su` and `sudo` is that of whoever ran them.
    pub fn owner(&self) -> Option<u32> {
        let status = read(self.pid, "status")?;
        let uids = status.lines().find_map(|line| line.strip_prefix("Uid:"))?;
        uids.split_whitespace().next()?.parse().ok()
    }

    pub fn home(&self) -> Home {
        home(&read(self.pid, "cgroup").unwrap_or_default())
    }

    /// The fields are those of proc_pid_stat(5). The name may hold spaces and brackets.
    fn parse(pid: i32, stat: &str) -> Option<Self> {
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(')')?;
        let fields: Vec<_> = rest.split_whitespace().collect();
        let [state, parent, group, _, terminal, front, ..] = fields[..] else {
            return None;
        };
        let terminal = terminal.parse::<i32>().ok()?.unsigned_abs().into();
        let (major, minor) = (rustix::fs::major(terminal), rustix::fs::minor(terminal));
        let is_console = major == TTY_MAJOR && (1..=LAST_CONSOLE).contains(&minor);
        (state != "Z").then_some(Self {
            pid,
            name: name.to_owned(),
            console: (is_console && group == front).then_some(minor as u16),
            parent: parent.parse().ok()?,
            started: fields.get(19)?.parse().ok()?,
        })
    }
}

fn read(pid: i32, file: &str) -> Option<String> {
    let bytes = fs::read(format!("/proc/{pid}/{file}")).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Only the first levels count, since a user can name the groups below their manager.
fn home(groups: &str) -> Home {
    let path = groups
        .lines()
        .find_map(|line| line.strip_prefix("0::/user.slice/"));
    let unit = path.and_then(|path| path.split('/').nth(1));
    let inner = |start, end| unit?.strip_prefix(start)?.strip_suffix(end);
    let manager = inner("user@", ".service").and_then(|uid| uid.parse().ok());
    match (inner("session-", ".scope"), manager) {
        (Some(id), _) => Home::Session(id.to_owned()),
        (_, Some(uid)) => Home::Manager(uid),
        _ => Home::Elsewhere,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_user_cannot_name_a_group_that_passes_for_a_session() {
        let of = |path| home(&format!("1:cpu:/\n0::{path}"));
        let slice = "/user.slice/user-1000.slice";
        assert_eq!(
            of(format!("{slice}/session-c2.scope")),
            Home::Session("c2".into())
        );
        assert_eq!(
            of(format!("{slice}/user@1000.service/session-c2.scope")),
            Home::Manager(1000)
        );
        assert_eq!(
            of("/system.slice/a.slice/session-c2.scope".into()),
            Home::Elsewhere
        );
    }

    #[test]
    fn a_name_cannot_pass_for_fields_and_only_the_job_in_front_has_its_console() {
        let of = |state, terminal, front| {
            let rest = "0 0 0 0 0 0 0 0 0 0 0 0 0 777 0";
            let stat = format!("9 (a) S 1 (b) {state} 5 9 9 {terminal} {front} {rest}");
            Process::parse(9, &stat)
        };
        let process = of("S", 0x402, 9).unwrap();
        assert_eq!((&*process.name, process.parent), ("a) S 1 (b", 5));
        assert_eq!((process.console, &*process.identity()), (Some(2), "9@777"));
        for (terminal, front) in [(0x402, 8), (0x440, 9), (0x8800, 9), (0, -1)] {
            assert_eq!(of("S", terminal, front).unwrap().console, None);
        }
        assert_eq!(of("Z", 0, -1), None);
    }
}
