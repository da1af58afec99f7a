//! The process at the other end of a socket, as the kernel knows it.

use std::fs;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use nix::errno::Errno;
use nix::sys::socket::{getsockopt, sockopt};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

/// More ancestors than a real process has.
const DEEPEST: usize = 64;

pub struct Peer {
    /// The effective uid with which it connected.
    pub uid: u32,
    pid: i32,
}

/// What /proc says of a peer that was still there afterwards, so it is of no later process.
pub struct Identity {
    /// The process chooses this itself.
    pub name: String,
    pub home: Home,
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

impl Peer {
    pub fn of(socket: &UnixStream) -> io::Result<Self> {
        let credentials = getsockopt(socket, sockopt::PeerCredentials)?;
        let (uid, pid) = (credentials.uid(), credentials.pid());
        Ok(Self { uid, pid })
    }

    pub fn identity(&self, socket: &UnixStream) -> io::Result<Identity> {
        let handle = self.handle(socket)?;
        let read = |file| fs::read(format!("/proc/{}/{file}", self.pid));
        let text = |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).trim_end().to_owned();
        let (name, groups) = (text(read("comm")?), text(read("cgroup")?));
        let mut ended = [PollFd::new(&handle, PollFlags::IN)];
        if poll(&mut ended, Some(&Timespec::default()))? > 0 {
            return Err(io::Error::other("it has ended"));
        }
        let home = home(&groups);
        Ok(Identity { name, home })
    }

    fn handle(&self, socket: &UnixStream) -> io::Result<OwnedFd> {
        match getsockopt(socket, sockopt::PeerPidfd) {
            // Before Linux 6.5 there is only the number.
            Err(Errno::ENOPROTOOPT) => {
                let pid = Pid::from_raw(self.pid).ok_or(io::ErrorKind::NotFound)?;
                Ok(pidfd_open(pid, PidfdFlags::empty())?)
            }
            handle => Ok(handle?),
        }
    }
}

/// Whether this process descends from an ssh server. A no proves nothing: tmux hides it.
pub fn is_under_ssh() -> bool {
    let parent = |(pid, _): &(String, String)| {
        let status = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
        let (name, rest) = status.split_once('(')?.1.rsplit_once(')')?;
        Some((rest.split_whitespace().nth(1)?.to_owned(), name.to_owned()))
    };
    let line = std::iter::successors(Some(("self".to_owned(), String::new())), parent);
    line.take(DEEPEST)
        .any(|(_, name)| name.starts_with("sshd") || name == "dropbear")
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
    fn a_peer_is_known_by_its_uid_and_name() {
        let (ours, _theirs) = UnixStream::pair().unwrap();
        let peer = Peer::of(&ours).unwrap();
        assert_eq!(peer.uid, rustix::process::geteuid().as_raw());
        let own = fs::read_to_string("/proc/self/comm").unwrap();
        assert_eq!(peer.identity(&ours).unwrap().name, own.trim_end());
    }
}
