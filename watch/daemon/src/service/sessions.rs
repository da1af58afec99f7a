//! Whose session is on the screen, and how it is locked.

use std::path::Path;

use anyhow::ensure;
use mousedyn_system::logind::{Logind, Session};

/// physlock has a unit of its own. In ours it could not read passwords, and stopping the watch
/// would end it, which leaves the console frozen with no prompt.
const CONSOLE_LOCK: &str = "mousedyn-watch-lock.service";

/// The sessions of seat0, which is the seat whose devices are read.
pub trait Sessions {
    /// The local user's session in front, if there is one.
    fn in_front(&mut self) -> anyhow::Result<Option<Session>>;
    /// Succeeds only once the screen is seen to be locked.
    fn lock(&mut self, session: &Session) -> anyhow::Result<()>;
}

impl Sessions for Logind {
    fn in_front(&mut self) -> anyhow::Result<Option<Session>> {
        Ok(Logind::in_front(self)?)
    }

    fn lock(&mut self, session: &Session) -> anyhow::Result<()> {
        match session.is_desktop {
            true => ensure!(
                session.lock_desktop()?,
                "the desktop was asked to lock, and did not say that it had"
            ),
            false => ensure!(
                session.lock_console(CONSOLE_LOCK)?,
                "physlock started, but the session is still in front"
            ),
        }
        Ok(())
    }
}

/// Looks where systemd does for the lock's unit.
pub fn has_physlock() -> bool {
    let has = |prefix, folder| Path::new(prefix).join(folder).join("physlock").exists();
    ["/usr/local", "/usr", "/"]
        .into_iter()
        .any(|prefix| has(prefix, "bin") || has(prefix, "sbin"))
}
