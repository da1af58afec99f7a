//! The session in front on seat0, and its lock, through `loginctl` and `systemctl`.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

/// How often, and how far apart, we look for a lock to have taken.
const LOOKS: u32 = 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Logind {
    /// The session that was last in front. While it stays there, one question is enough.
    latest: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Session {
    pub id: String,
    pub uid: u32,
    /// On the monotonic clock.
    pub began: f64,
    pub is_desktop: bool,
    pub is_locked: bool,
}

/// The output of `loginctl show-session`.
struct Properties(String);

impl Logind {
    /// The local user's session in front, if there is one.
    pub fn in_front(&mut self) -> io::Result<Option<Session>> {
        if let Some(id) = &self.latest
            && let Ok(properties) = Properties::of(id)
            && properties.get("Active") == "yes"
        {
            return Ok(properties.session());
        }
        let id = run(
            "loginctl",
            &["show-seat", "seat0", "--property=ActiveSession", "--value"],
        )?;
        self.latest = (!id.is_empty()).then_some(id);
        match &self.latest {
            Some(id) => Ok(Properties::of(id)?.session()),
            None => Ok(None),
        }
    }
}

impl Session {
    /// Asks the desktop to lock, and says whether it did: by its `LockedHint`, or by the caller's
    /// own sign of a locker that sets none.
    pub fn lock_desktop(&self, has_locker: impl Fn() -> bool) -> io::Result<bool> {
        run("loginctl", &["lock-session", "--", &self.id])?;
        self.wait_for(|found| found.get("LockedHint") == "yes" || has_locker())
    }

    /// Starts a unit that takes the screen, and says whether it did. Fails if it has ended since.
    pub fn lock_console(&self, unit: &str) -> io::Result<bool> {
        run("systemctl", &["start", unit])?;
        let has_left = self.wait_for(|found| found.get("Active") == "no")?;
        run("systemctl", &["is-active", unit]).map(|_| has_left)
    }

    fn wait_for(&self, is_there: impl Fn(&Properties) -> bool) -> io::Result<bool> {
        for _ in 0..LOOKS {
            if is_there(&Properties::of(&self.id)?) {
                return Ok(true);
            }
            std::thread::sleep(BETWEEN_LOOKS);
        }
        Ok(false)
    }
}

impl Properties {
    fn of(id: &str) -> io::Result<Self> {
        run("loginctl", &["show-session", "--", id]).map(Self)
    }

    fn get(&self, name: &str) -> &str {
        let value = |line| str::strip_prefix(line, name)?.strip_prefix('=');
        self.0.lines().find_map(value).unwrap_or_default()
    }

    /// `None` for a greeter, a lock screen's own session, or one that is remote or closing.
    fn session(&self) -> Option<Session> {
        // Newer systemd has `user-early` for root, and `user-light`.
        let is_user = self.get("Class").split('-').next() == Some("user");
        let is_here = self.get("Remote") == "no" && self.get("State") == "active";
        (is_user && is_here).then_some(Session {
            id: self.get("Id").to_owned(),
            uid: self.get("User").parse().ok()?,
            began: self.get("TimestampMonotonic").parse::<u64>().ok()? as f64 / 1e6,
            is_desktop: matches!(self.get("Type"), "x11" | "wayland" | "mir"),
            is_locked: self.get("LockedHint") == "yes",
        })
    }
}

fn run(program: &str, arguments: &[&str]) -> io::Result<String> {
    let output = Command::new(program)
        .args(arguments)
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .stdin(Stdio::null())
        .output()
        .map_err(|error| io::Error::other(format!("cannot run {program}: {error}")))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if !output.status.success() {
        let said = text(&output.stderr).replace('\n', " ");
        let text = format!("`{program} {}` failed: {said}", arguments.join(" "));
        return Err(io::Error::other(text));
    }
    Ok(text(&output.stdout))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHOWN: &str = "Id=c2\nUser=1000\nName=alice\nRemote=no\nType=wayland\nClass=user\n\
        Active=yes\nState=active\nLockedHint=no\nTimestampMonotonic=2500000";

    #[test]
    fn only_the_live_session_of_a_local_user_counts() {
        let session = Properties(SHOWN.into()).session().unwrap();
        assert!(session.uid == 1000 && session.is_desktop && !session.is_locked);
        assert_eq!(session.began, 2.5);
        for (good, bad) in [
            ("Class=user", "Class=greeter"),
            ("Remote=no", "Remote=yes"),
            ("State=active", "State=closing"),
            ("User=1000", "UserName=1000"),
        ] {
            assert_eq!(Properties(SHOWN.replace(good, bad)).session(), None);
        }
    }
}
