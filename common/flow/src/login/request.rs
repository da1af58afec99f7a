//! What one login is about, and what all its steps share.

use crate::host::{Host, Level};
use crate::settings::Settings;
use crate::store::{Account, Fault, Store};
use crate::task::stage::{Stage, Stop};

pub struct Login<'a> {
    pub host: &'a dyn Host,
    pub store: &'a dyn Store,
    pub account: Account<'a>,
    /// While there is a fault in them, these are the defaults and who must enroll.
    pub settings: &'a Settings,
    pub settings_fault: Option<&'a Fault>,
    /// A trial period: the task runs, but counts no try and takes no code.
    pub is_audit: bool,
    pub asker: Asker,
    /// PAM's name for the door.
    pub service: &'a str,
    pub door: Door,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Door {
    /// A login, a greeter or a locker, which takes the task every time.
    Screen,
    /// A greeter that may start afresh when its console returns. All that it shows, it shows in
    /// one visit, and that leaves a ticket for the next password.
    RestartingGreeter,
    /// su, sudo or polkit, for which a match holds.
    Command,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asker {
    /// It is believed that the password was right, and that the whole stack has succeeded.
    Root,
    /// One of the user's own programs, such as a screen locker. Any other of theirs could ask just
    /// as well, so it gets no menu and no enrollment.
    Locker,
    /// The user, to see whether they would match. It is one counted try, with no code.
    Rehearsal,
}

/// What is asked of someone who is not enrolled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Duty {
    Nothing,
    Offered,
    Required,
}

/// The user must enroll, and has not.
#[derive(Debug, PartialEq, Eq)]
pub struct MustEnroll;

impl Login<'_> {
    pub(super) fn duty(&self) -> Duty {
        if self.asker != Asker::Root {
            return Duty::Nothing;
        }
        let is_named = self.host.is_among(&self.settings.require_enrollment);
        // With no mouse at hand, root would otherwise have no way in at all.
        if is_named && !self.is_audit && self.account.uid != 0 {
            Duty::Required
        } else if is_named || self.host.is_among(&self.settings.offer_enrollment) {
            Duty::Offered
        } else {
            Duty::Nothing
        }
    }

    pub(super) fn on_stage<T, E: From<Stop>>(
        &self,
        act: impl FnOnce(&mut Stage<'_>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut seat = self.host.seat().map_err(Stop::from)?;
        act(&mut Stage::new(&mut *seat, self.host.rng()))
    }

    /// For writes that a full disk may refuse, and that no decision waits for.
    pub(super) fn log_if_error(&self, write: impl FnOnce() -> Result<(), Fault>) {
        if let Err(fault) = write() {
            self.host.log(Level::Error, &fault.to_string());
        }
    }

    pub(super) fn notice(&self, line: &str) {
        self.host.log(Level::Notice, line);
    }

    pub(super) fn debug(&self, line: &str) {
        if self.settings.debug {
            self.host.log(Level::Debug, line);
        }
    }
}
