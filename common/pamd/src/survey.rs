//! Every door of a machine, known or not, and what a password alone does at each.

use std::fmt;

use crate::doors::{self, DOORS, Way};
use crate::files::Files;
use crate::names::FALLBACK;
use crate::{Stack, memory};

/// The programs of these services never ask PAM for a password, whatever their files say.
const SILENT: [&str; 12] = [
    "atd",
    "chgpasswd",
    "chpasswd",
    "cron",
    "crond",
    "greetd-greeter",
    "newusers",
    "passwd",
    "runuser",
    "runuser-l",
    "systemd-run0",
    "systemd-user",
];
/// These programs take a password, but give no session and no privilege for it.
const MINOR: [&str; 2] = ["chfn", "chsh"];
/// How the names of the files begin that distributions ship only to be included.
const SHARED: [&str; 9] = [
    "base-",
    "common-",
    "config-util",
    "fingerprint-auth",
    "password-auth",
    "postlogin",
    "smartcard-auth",
    "switchable-auth",
    "system-",
];

/// The known doors in their order, and then the others by name.
pub struct Survey(Vec<Found>);

pub struct Found {
    pub service: String,
    /// The name that people know the program by.
    pub name: String,
    /// `None` for a program that is not known.
    pub way: Option<Way>,
    pub state: State,
    /// The arguments of the task that the stack reaches, if it reaches one.
    pub(crate) arguments: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Guarded,
    OnTrial,
    Open,
    /// Open, though it had the task and nobody has undone that.
    Lost,
    /// Its stack cannot be followed, so it may be open.
    Unchecked,
}

impl Survey {
    pub fn of(files: &Files) -> Self {
        let (services, remembered) = (files.services(), memory::read(files));
        let known = DOORS.iter().map(|door| (door.service, door.name));
        let unknown = remembered.keys().filter(|name| !services.contains(*name));
        let unknown = services.iter().chain(unknown).map(String::as_str);
        let unknown = unknown.filter(|service| {
            doors::way(service).is_none() && !is_shared(service) && !SILENT.contains(service)
        });
        let all = known.chain(unknown.map(|service| (service, service)));
        // A program with no file gets libpam's fallback.
        let installed = all.filter(|(service, _)| {
            services.contains(*service) || files.has_program(doors::program(service))
        });
        let found = installed.filter_map(|(service, name)| {
            Found::new(files, service, name, remembered.contains_key(service))
        });
        Self(found.collect())
    }

    /// Leaves out the doors at which no password is of any use, such as a greeter's own session.
    pub fn doors(&self) -> impl Iterator<Item = &Found> {
        self.0.iter()
    }

    pub fn state(&self, service: &str) -> Option<State> {
        let found = self.doors().find(|door| door.service == service);
        found.map(|door| door.state)
    }

    /// The doors at which the task is shown, on trial or not.
    pub fn with_task(&self) -> impl Iterator<Item = &Found> {
        self.doors().filter(|door| door.has_task())
    }
}

impl Found {
    /// Whether the task is shown here, on trial or not.
    pub fn has_task(&self) -> bool {
        self.arguments.is_some()
    }

    /// Whether it is no way in by itself.
    pub fn is_minor(&self) -> bool {
        self.service == FALLBACK || MINOR.contains(&&*self.service)
    }

    fn new(files: &Files, service: &str, name: &str, is_remembered: bool) -> Option<Self> {
        let report = Stack::auth(files, service).map(|stack| stack.simulate());
        let is_audit = |words: &Vec<String>| words.iter().any(|word| word == "audit");
        let state = match &report {
            Err(_) => State::Unchecked,
            Ok(report) => match (report.reaches_task, report.password_opens) {
                (true, false) => State::Guarded,
                (true, true) if report.reached.iter().all(is_audit) => State::OnTrial,
                (false, true) if is_remembered => State::Lost,
                (_, true) => State::Open,
                (false, false) => return None,
            },
        };
        Some(Self {
            service: service.to_owned(),
            name: name.to_owned(),
            way: doors::way(service),
            state,
            arguments: report
                .ok()
                .and_then(|mut report| report.reached.pop_first()),
        })
    }
}

impl fmt::Display for State {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Guarded => "guarded",
            Self::OnTrial => "on trial",
            Self::Open => "open",
            Self::Lost => "guard lost",
            Self::Unchecked => "not checked",
        })
    }
}

/// Whether the file is a part of other services' stacks, and no program's own.
pub fn is_shared(service: &str) -> bool {
    SHARED.iter().any(|start| service.starts_with(start))
}
