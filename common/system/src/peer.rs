//! The process at the other end of a socket, as the kernel knows it.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;

use nix::errno::Errno;
use nix::sys::socket::{getsockopt, sockopt};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, PidfdFlags, pidfd_open};

use crate::process::Process;

pub struct Peer {
    /// The effective uid with which it connected.
    pub uid: u32,
    /// `None` if it has ended, or this process cannot see it.
    pub process: Option<Process>,
}

impl Peer {
    pub fn of(socket: &UnixStream) -> io::Result<Self> {
        let credentials = getsockopt(socket, sockopt::PeerCredentials)?;
        let (uid, pid) = (credentials.uid(), credentials.pid());
        // The process is read between the handle's opening and its check, so it is no later one.
        let process = handle(socket, pid).ok().and_then(|handle| {
            let process = Process::of(pid)?;
            let mut ended = [PollFd::new(&handle, PollFlags::IN)];
            (poll(&mut ended, Some(&Timespec::default())) == Ok(0)).then_some(process)
        });
        Ok(Self { uid, process })
    }
}

fn handle(socket: &UnixStream, pid: i32) -> io::Result<OwnedFd> {
    match getsockopt(socket, sockopt::PeerPidfd) {
        // Before Linux 6.5 there is only the number.
        Err(Errno::ENOPROTOOPT) => {
            let pid = Pid::from_raw(pid).ok_or(io::ErrorKind::NotFound)?;
            Ok(pidfd_open(pid, PidfdFlags::empty())?)
        }
        handle => Ok(handle?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_is_known_by_its_uid_and_name() {
        let (ours, _theirs) = UnixStream::pair().unwrap();
        let peer = Peer::of(&ours).unwrap();
        assert_eq!(peer.uid, rustix::process::geteuid().as_raw());
        let own = std::fs::read_to_string("/proc/self/comm").unwrap();
        assert_eq!(peer.process.unwrap().name, own.trim_end());
    }
}
