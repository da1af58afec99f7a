//! Our end of the socket to the module.

use std::cell::Cell;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use mousedyn_flow::host::Level;
use mousedyn_model::text::plain;
use mousedyn_protocol::{Error, Order, PROMPT_SECONDS, Reply};
use zeroize::Zeroizing;

use crate::process;

pub struct Channel {
    socket: UnixStream,
    /// After a fault, what the module sends may answer an earlier question.
    is_lost: Cell<bool>,
}

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        // A little longer than `login` may take, so that it is the one to end its prompt.
        let patience = Some(Duration::from_secs(u64::from(PROMPT_SECONDS) + 10));
        drop(socket.set_read_timeout(patience));
        drop(socket.set_write_timeout(patience));
        let is_lost = Cell::new(false);
        Self { socket, is_lost }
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
        if !self.send(&Reply::Log(priority, plain(line))) {
            process::syslog(priority, &format!("{} (the login has gone)", plain(line)));
        }
    }

    /// Becomes readable when the module goes. It sends nothing unasked.
    pub fn hang_up(&self) -> io::Result<OwnedFd> {
        self.socket.try_clone().map(OwnedFd::from)
    }
}
