//! `mousedyn-auth`, with the socket to it: a child of a host that is root, and else systemd's.
//!
//! polkit's helper is root from version 127 on too, but in a sandbox that its children would share.

#![allow(unsafe_code)]

use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{self, Child, Command, Stdio};
use std::time::Duration;

use mousedyn_protocol::{Error, Order, PROGRAM, Reply, SOCKET};

/// Longer than a slow user database takes. At the task, a reply comes every few seconds.
const SILENCE: Duration = Duration::from_secs(60);
/// For leaving in good order, once it has been told to.
const GRACE: Duration = Duration::from_secs(2);

/// Ends the process when it is dropped, since `login` takes any child's exit for its shell's.
pub struct Process {
    socket: UnixStream,
    child: Option<Child>,
    parent: u32,
    /// Whether the host works for an agent at the other end of its standard input.
    has_client: bool,
}

/// Writes without raising SIGPIPE, which would end the host.
struct Quietly<'a>(&'a UnixStream);

pub fn is_root() -> bool {
    // SAFETY: it takes no argument and cannot fail.
    unsafe { libc::geteuid() == 0 }
}

/// Whether this process is root, and yet sees the store's file system as read-only.
fn is_sandboxed() -> bool {
    // SAFETY: the path is a C string.
    let is_refused = || unsafe { libc::access(c"/var/lib".as_ptr(), libc::W_OK) } != 0;
    is_root() && is_refused() && io::Error::last_os_error().raw_os_error() == Some(libc::EROFS)
}

/// The pid of the program at the other end of standard input, if that is a socket.
fn client() -> Option<i32> {
    let (mut peer, mut size) = (
        libc::ucred {
            pid: 0,
            uid: 0,
            gid: 0,
        },
        size_of::<libc::ucred>() as _,
    );
    let place = (&raw mut peer).cast();
    // SAFETY: the pointers are to a live `ucred` and its size.
    let status =
        unsafe { libc::getsockopt(0, libc::SOL_SOCKET, libc::SO_PEERCRED, place, &mut size) };
    (status == 0 && peer.pid > 0).then_some(peer.pid)
}

impl Process {
    /// It keeps the host's standard input and terminal, which show where the host runs.
    pub fn start() -> io::Result<Self> {
        let outside = is_sandboxed().then(|| UnixStream::connect(SOCKET).ok());
        let outside = outside.flatten();
        let client = outside.as_ref().and_then(|_| client());
        let (socket, child) = if let Some(socket) = outside {
            if let Some(pid) = client {
                drop(Order::ActFor(pid).send(Quietly(&socket)));
            }
            (socket, None)
        } else if is_root() {
            let (socket, theirs) = UnixStream::pair()?;
            let child = Command::new(PROGRAM)
                .env_clear()
                .stdout(OwnedFd::from(theirs))
                .stderr(Stdio::null())
                .spawn()?;
            (socket, Some(child))
        } else {
            let socket = UnixStream::connect(SOCKET).map_err(|cause| {
                let cure = "root must run `systemctl enable --now mousedyn-auth.socket`";
                io::Error::other(format!("this program is not root, and {cure} ({cause})"))
            });
            (socket?, None)
        };
        socket.set_read_timeout(Some(SILENCE))?;
        socket.set_write_timeout(Some(SILENCE))?;
        Ok(Self {
            socket,
            child,
            parent: process::id(),
            has_client: client.is_some(),
        })
    }

    /// A process that has gone may have left its reason, so that failure is left to `receive`.
    pub fn send(&self, order: &Order) -> Result<(), Error> {
        match order.send(Quietly(&self.socket)) {
            Err(Error::Broken(_)) => Ok(()),
            sent => sent,
        }
    }

    pub fn receive(&self) -> Result<Reply, Error> {
        // An agent cannot kill a helper that systemd has started, so its hang-up is passed on.
        if self.has_client && self.does_client_hang_up() {
            drop(self.socket.shutdown(Shutdown::Write));
        }
        Reply::receive(&self.socket)
    }

    /// Waits until it does, or until there is a reply.
    fn does_client_hang_up(&self) -> bool {
        let watch = |fd, events| libc::pollfd {
            fd,
            events,
            revents: 0,
        };
        let mut polled = [watch(0, 0), watch(self.socket.as_raw_fd(), libc::POLLIN)];
        // SAFETY: the pointer is to two live `pollfd`.
        unsafe { libc::poll(polled.as_mut_ptr(), 2, SILENCE.as_millis() as i32) };
        polled[0].revents & libc::POLLHUP != 0
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A host that has forked ends its handle in both processes.
        if process::id() != self.parent {
            return;
        }
        drop(self.socket.shutdown(Shutdown::Write));
        drop(self.socket.set_read_timeout(Some(GRACE)));
        drop((&self.socket).take(1 << 16).read_to_end(&mut Vec::new()));
        // After an error the host has reaped it, and the number may be another process's by now.
        if let Some(child) = &mut self.child
            && let Ok(None) = child.try_wait()
            && child.kill().is_ok()
        {
            drop(child.wait());
        }
    }
}

impl Write for Quietly<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (socket, start) = (self.0.as_raw_fd(), bytes.as_ptr().cast());
        // SAFETY: the descriptor is open, and the pointer and length are those of a live slice.
        let sent = unsafe { libc::send(socket, start, bytes.len(), libc::MSG_NOSIGNAL) };
        usize::try_from(sent).map_err(|_| io::Error::last_os_error())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
