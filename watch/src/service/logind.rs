//! The seat as systemd-logind knows it, asked through `loginctl`.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, bail, ensure};

use super::attendant::{Seat, Session};

/// physlock has a unit of its own. In ours it could not read passwords, and stopping the watch
/// would end it, which leaves the console frozen with no prompt.
const CONSOLE_LOCK: &str = "mousedyn-watch-lock.service";
/// How often, and how far apart, we look for the lock to have taken.
const PATIENCE: (u32, Duration) = (20, Duration::from_millis(250));
/// The seats are counted with one question in so many, since each count starts a process.
const COUNT_EVERY: u32 = 10;

#[derive(Default)]
pub struct Logind {
    /// The session that was last in front. While it stays there, one question is enough.
    latest: Option<String>,
    /// Questions since the seats were counted.
    uncounted: u32,
}

/// The output of `loginctl show-session`.
struct Properties(String);

impl Seat for Logind {
    fn session(&mut self) -> anyhow::Result<Option<Session>> {
        self.uncounted += 1;
        if self.uncounted < COUNT_EVERY
            && let Some(id) = &self.latest
            && let Ok(properties) = Properties::of(id)
            && properties.get("Active") == "yes"
        {
            return Ok(properties.session());
        }
        *self = Self::default();
        // The devices of another seat are another person's.
        let seats = run("loginctl", &["list-seats", "--no-legend"])?;
        ensure!(seats.lines().count() <= 1, "this machine has several seats");
        let id = run(
            "loginctl",
            &["show-seat", "seat0", "--property=ActiveSession", "--value"],
        )?;
        if id.is_empty() {
            return Ok(None);
        }
        Ok(Properties::of(self.latest.insert(id))?.session())
    }

    fn lock(&mut self, session: &Session) -> anyhow::Result<()> {
        if !session.is_desktop {
            run("systemctl", &["start", CONSOLE_LOCK])?;
            let has_left = wait_for(&session.id, "Active", "no")?;
            ensure!(
                has_left,
                "physlock started, but the session is still in front"
            );
            run("systemctl", &["is-active", CONSOLE_LOCK]).context("physlock has ended")?;
            return Ok(());
        }
        run("loginctl", &["lock-session", "--", &session.id])?;
        ensure!(
            wait_for(&session.id, "LockedHint", "yes")?,
            "the desktop was asked to lock, and did not say that it had"
        );
        Ok(())
    }
}

impl Properties {
    fn of(id: &str) -> anyhow::Result<Self> {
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

/// Looks where systemd does for the lock's unit.
pub fn has_physlock() -> bool {
    let has = |prefix, folder| Path::new(prefix).join(folder).join("physlock").exists();
    ["/usr/local", "/usr", "/"]
        .into_iter()
        .any(|prefix| has(prefix, "bin") || has(prefix, "sbin"))
}

fn wait_for(id: &str, name: &str, value: &str) -> anyhow::Result<bool> {
    for _ in 0..PATIENCE.0 {
        if Properties::of(id)?.get(name) == value {
            return Ok(true);
        }
        std::thread::sleep(PATIENCE.1);
    }
    Ok(false)
}

fn run(program: &str, arguments: &[&str]) -> anyhow::Result<String> {
    let output = Command::new(program)
        .args(arguments)
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .stdin(Stdio::null())
        .output()
        .with_context(|| format!("cannot run {program}"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if !output.status.success() {
        let said = text(&output.stderr).replace('\n', " ");
        bail!("`{program} {}` failed: {said}", arguments.join(" "));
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
