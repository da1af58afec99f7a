//! Our end of the socket to the module.

use std::cell::Cell;
use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use mousedyn_flow::host::Level;
use mousedyn_model::text::plain;
use mousedyn_protocol::{Error, Order, PROMPT_SECONDS, Reply};
use mousedyn_system::peer::Peer;
use mousedyn_system::process::Process;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use zeroize::Zeroizing;

use crate::process;

/// A little longer than `login` may take, so that it is the one to end its prompt.
const PROMPT: Duration = Duration::from_secs(PROMPT_SECONDS as u64 + 10);
/// For each part of the first message of a caller that is not root.
const PROMPTLY: Duration = Duration::from_secs(2);

pub struct Channel {
    socket: UnixStream,
    peer: Peer,
    /// After a fault, what the module sends may answer an earlier question.
    is_lost: Cell<bool>,
}

impl Channel {
    pub fn new(socket: UnixStream) -> io::Result<Self> {
        let peer = Peer::of(&socket)?;
        let patience = if peer.uid == 0 { PROMPT } else { PROMPTLY };
        socket.set_read_timeout(Some(patience))?;
        socket.set_write_timeout(Some(patience))?;
        Ok(Self {
            socket,
            peer,
            is_lost: Cell::new(false),
        })
    }

    pub fn uid(&self) -> u32 {
        self.peer.uid
    }

    pub fn is_root(&self) -> bool {
        self.peer.uid == 0
    }

    pub fn host(&self) -> Option<Process> {
        self.peer.process.clone()
    }

    pub fn has_hung_up(&self) -> bool {
        let mut polled = [PollFd::new(&self.socket, PollFlags::IN)];
        poll(&mut polled, Some(&Timespec::default())) != Ok(0)
    }

    /// Lets the module return at once, though this process has more to do.
    pub fn close(&self) {
        drop(self.socket.shutdown(Shutdown::Both));
    }

    /// False if the module has gone.
    pub fn send(&self, reply: &Reply) -> bool {
        reply.send(&self.socket).is_ok()
    }

    pub fn receive(&self) -> Result<Order, Error> {
        if self.is_lost.get() {
            return Err(Error::Broken(io::ErrorKind::BrokenPipe.into()));
        }
        Order::receive(&self.socket).inspect_err(|_| self.is_lost.set(true))
    }

    pub fn ask(&self, question: &Reply) -> Option<Zeroizing<String>> {
        self.socket.set_read_timeout(Some(PROMPT)).ok()?;
        match (!self.is_lost.get() && self.send(question)).then(|| self.receive()) {
            Some(Ok(Order::Answer(text))) => Some(text),
            _ => None,
        }
    }

    pub fn log(&self, level: Level, line: &str) {
        let priority = match level {
            Level::Error => libc::LOG_ERR,
            Level::Notice => libc::LOG_NOTICE,
            Level::Info => libc::LOG_INFO,
            Level::Debug => libc::LOG_DEBUG,
        } as u8;
        // Another caller could drop the line, or read a score from it.
        if !self.is_root() {
            process::syslog(priority, &plain(line));
        } else if !self.send(&Reply::Log(priority, plain(line))) {
            process::syslog(priority, &format!("{} (the login has gone)", plain(line)));
        }
    }

    /// Becomes readable when the module goes. It sends nothing unasked.
    pub fn hang_up(&self) -> io::Result<OwnedFd> {
        self.socket.try_clone().map(OwnedFd::from)
    }
}
