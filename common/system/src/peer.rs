//! The process at the other end of a socket, as the kernel knows it.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;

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
        let [pid, uid, _gid] = option(socket, libc::SO_PEERCRED)?;
        let uid = uid.cast_unsigned();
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
    match option(socket, libc::SO_PEERPIDFD) {
        // Before Linux 6.5 there is only the number.
        Err(error) if error.raw_os_error() == Some(libc::ENOPROTOOPT) => {
            let pid = Pid::from_raw(pid).ok_or(io::ErrorKind::NotFound)?;
            Ok(pidfd_open(pid, PidfdFlags::empty())?)
        }
        // SAFETY: the kernel has just opened this descriptor for us, and nothing else owns it.
        opened => opened.map(|[handle]| unsafe { OwnedFd::from_raw_fd(handle) }),
    }
}

/// Reads an option that consists of integers. rustix has no `SO_PEERPIDFD`, and its credentials
/// cannot hold the pid 0 that a peer in another namespace has.
fn option<const N: usize>(socket: &UnixStream, name: i32) -> io::Result<[i32; N]> {
    // A uid of -1 is nobody's, should the kernel fill in less than all.
    let mut value = [-1; N];
    let (place, mut size) = (
        value.as_mut_ptr().cast(),
        size_of::<[i32; N]>() as libc::socklen_t,
    );
    // SAFETY: the kernel writes at most `size` bytes to `place`, and any bytes are valid integers.
    match unsafe { libc::getsockopt(socket.as_raw_fd(), libc::SOL_SOCKET, name, place, &mut size) }
    {
        0 => Ok(value),
        _ => Err(io::Error::last_os_error()),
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
