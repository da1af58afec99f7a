//! Whose session is on the screen, and how it is locked.

use std::path::Path;

use anyhow::{Context, ensure};
use mousedyn_system::logind::{Logind, Session};
use mousedyn_system::unlocks;

use super::lockers;

/// physlock has a unit of its own. In the watch's it could not read passwords, and stopping the watch
/// would end it, which leaves the console frozen with no prompt.
const CONSOLE_LOCK: &str = "mousedyn-watch-lock.service";

/// The sessions of seat0, which is the seat whose devices are read.
pub trait Sessions {
    /// The local user's session in front, if there is one.
    fn in_front(&mut self) -> anyhow::Result<Option<Session>>;
    /// Succeeds only once the screen is seen to be locked.
    fn lock(&mut self, session: &Session) -> anyhow::Result<()>;
    /// When mousedyn last admitted this user at a locker, in seconds since boot.
    fn latest_unlock(&mut self, uid: u32) -> Option<f64>;
    /// Ends the matches that still hold for this user's sudo.
    fn end_held(&mut self, uid: u32) -> anyhow::Result<()>;
}

impl Sessions for Logind {
    fn in_front(&mut self) -> anyhow::Result<Option<Session>> {
        Ok(Logind::in_front(self)?.map(|session| Session {
            is_locked: session.is_locked || lockers::runs_in(&session),
            ..session
        }))
    }

    fn lock(&mut self, session: &Session) -> anyhow::Result<()> {
        match session.is_desktop {
            true => ensure!(
                session.lock_desktop(|| lockers::runs_in(session))?,
                "the desktop was asked to lock, and neither said that it had nor started a locker"
            ),
            false => ensure!(
                session.lock_console(CONSOLE_LOCK)?,
                "physlock started, but the session is still in front"
            ),
        }
        Ok(())
    }

    fn latest_unlock(&mut self, uid: u32) -> Option<f64> {
        unlocks::latest(uid)
    }

    fn end_held(&mut self, uid: u32) -> anyhow::Result<()> {
        unlocks::end_held(uid).context("cannot end the matches that hold for sudo")
    }
}

/// Looks where systemd does for the lock's unit.
pub fn has_physlock() -> bool {
    let has = |prefix, folder| Path::new(prefix).join(folder).join("physlock").exists();
    ["/usr/local", "/usr", "/"]
        .into_iter()
        .any(|prefix| has(prefix, "bin") || has(prefix, "sbin"))
}
