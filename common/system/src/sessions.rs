//! logind's sessions, read from its files in /run, as libsystemd's sd-login reads them.
//!
//! A login has no time to start `loginctl`. Without logind there are no sessions.

use std::fs;

const SESSIONS: &str = "/run/systemd/sessions";
const SEAT: &str = "/run/systemd/seats/seat0";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    pub id: String,
    pub uid: u32,
    pub is_remote: bool,
    /// The pid of the program that opened it.
    pub leader: Option<i32>,
    /// False for a greeter, a lock screen's own session, and one that its user has left.
    is_in_use: bool,
}

impl Session {
    pub fn of(id: &str) -> Option<Self> {
        Self::parse(id, &fs::read_to_string(format!("{SESSIONS}/{id}")).ok()?)
    }

    /// The user's session that is on seat0's screen, if there is one.
    pub fn in_front() -> Option<Self> {
        Self::active().filter(|session| session.is_in_use)
    }

    /// The session that is on seat0's screen, which may be a greeter's.
    pub fn active() -> Option<Self> {
        Self::of(value(&fs::read_to_string(SEAT).ok()?, "ACTIVE")?)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let entries = fs::read_dir(SESSIONS).into_iter().flatten().flatten();
        // Beside each file is a pipe, and opening that would wait for ever.
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        files.filter_map(|entry| Self::of(entry.file_name().to_str()?))
    }

    fn parse(id: &str, text: &str) -> Option<Self> {
        // Newer systemd has `user-early` for root, and `user-light`.
        let is_user = value(text, "CLASS")?.split('-').next() == Some("user");
        Some(Self {
            id: id.to_owned(),
            uid: value(text, "UID")?.parse().ok()?,
            is_remote: value(text, "REMOTE") == Some("1"),
            leader: value(text, "LEADER").and_then(|pid| pid.parse().ok()),
            is_in_use: is_user && value(text, "STATE") != Some("closing"),
        })
    }
}

fn value<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let of_line = |line: &'a str| line.strip_prefix(name)?.strip_prefix('=');
    text.lines().find_map(of_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "UID=1000\nUSER=alice\nACTIVE=1\nSTATE=active\nREMOTE=0\nCLASS=user\n\
        REMOTE_HOST=1\nLEADER_PIDFDID=7\nLEADER=612\n";

    #[test]
    fn a_session_is_read_by_whole_names_and_a_greeter_or_a_closing_one_is_not_in_use() {
        let with = |old, new| Session::parse("2", &FILE.replace(old, new)).unwrap();
        let session = with("user\n", "user-early\n");
        assert_eq!((session.uid, session.leader), (1000, Some(612)));
        assert!(session.is_in_use && !session.is_remote);
        assert!(with("REMOTE=0", "REMOTE=1").is_remote);
        assert!(!with("CLASS=user", "CLASS=greeter").is_in_use);
        assert!(!with("STATE=active", "STATE=closing").is_in_use);
    }
}
