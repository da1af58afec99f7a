//! What the daemon tells `mousedyn-watch status`, through a file in /run that only root can read.
//!
//! A stranger who could see their trust could practise on it.

use std::fmt;

use mousedyn_model::text::plain;
use mousedyn_store::Error;
use mousedyn_store::folder::Folder;
use serde::{Deserialize, Serialize};

use crate::format::FORMAT;
use crate::watcher::{Outlook, Source, Watcher};

pub(super) const FOLDER: &str = "/run/mousedyn-watch";
const FILE: &str = "status.toml";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Status {
    pub lock: bool,
    /// Who is being watched, or why nobody is.
    pub seat: String,
    pub devices: Vec<String>,
    pub users: Vec<UserStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UserStatus {
    pub name: String,
    /// In percent. `None` until something has been learned well enough to judge by.
    pub trust: Option<u8>,
    /// How often trust has run out since the service started, and what came of the last time.
    pub alarms: u32,
    pub last_alarm: Option<String>,
    /// The age of the last alarm, for as long as `vouch` can still take it for a false one.
    pub minutes_since_alarm: Option<u32>,
    /// `None` for as long as `trust` is.
    pub outlook: Option<Outlook>,
    pub sources: Vec<SourceStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceStatus {
    pub name: String,
    /// In percent.
    pub learned: u8,
    pub opinion: Option<String>,
}

impl Status {
    pub fn folder() -> Result<Folder, Error> {
        Folder::open(FOLDER.as_ref())
    }

    pub fn read(folder: &Folder) -> Result<Self, Error> {
        FORMAT.decode(
            &folder.read(FILE)?,
            &folder.path(FILE),
            "restart the service",
        )
    }

    pub fn publish(&self, folder: &Folder) -> Result<(), Error> {
        folder.lock()?.replace(FILE, &FORMAT.encode(self))
    }
}

impl SourceStatus {
    /// `None` for a source of which nothing has been learned.
    pub(super) fn of(source: Source, watcher: &Watcher) -> Option<Self> {
        let progress = watcher.profile().progress(source);
        (progress > 0.0).then(|| Self {
            name: source.to_string(),
            learned: (100.0 * progress) as u8,
            opinion: watcher.opinion(source).map(|opinion| opinion.to_string()),
        })
    }
}

impl fmt::Display for Status {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lock = if self.lock {
            "on"
        } else {
            "off; alarms are only logged"
        };
        let devices = match self.devices.is_empty() {
            true => "none".to_owned(),
            false => plain(&self.devices.join(", ")),
        };
        writeln!(formatter, "Locking: {lock}\nDevices: {devices}")?;
        write!(formatter, "Seat:    {}", plain(&self.seat))?;
        self.users
            .iter()
            .try_for_each(|user| write!(formatter, "\n\n{user}"))
    }
}

impl fmt::Display for UserStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = plain(&self.name);
        match self.trust {
            Some(trust) => write!(formatter, "{name}: trust {trust} %"),
            None => write!(formatter, "{name}: learning, not yet protected"),
        }?;
        for source in &self.sources {
            write!(formatter, "\n  {}: ", source.name)?;
            match &source.opinion {
                Some(opinion) => write!(formatter, "{opinion}"),
                None if source.learned == 100 => write!(formatter, "learned; nothing to judge yet"),
                None => write!(formatter, "{} % learned", source.learned),
            }?;
        }
        if let Some(outlook) = self.outlook {
            write!(
                formatter,
                "\n  a stranger would last about {:.1} minutes of input\
                 \n  expect about {:.1} false locks in 40 hours of input",
                outlook.minutes_to_lock, outlook.false_locks_in_40_hours
            )?;
        }
        if let Some(last) = &self.last_alarm {
            let (alarms, last) = (self.alarms, plain(last));
            write!(formatter, "\n  alarms: {alarms}; the last: {last}")?;
        }
        if let Some(minutes) = self.minutes_since_alarm {
            write!(
                formatter,
                "\n  if {name} was at the seat {minutes} min ago, run `sudo mousedyn-watch vouch {name}`"
            )?;
        }
        Ok(())
    }
}

/// To tenths, so that the status is not written anew for a change that nobody can see.
pub(super) fn rounded(outlook: Outlook) -> Outlook {
    let tenths = |value: f64| (10.0 * value).round() / 10.0;
    Outlook {
        minutes_to_lock: tenths(outlook.minutes_to_lock),
        false_locks_in_40_hours: tenths(outlook.false_locks_in_40_hours),
    }
}
