//! The virtual terminal that this process is on, proven from the process itself.
//!
//! `PAM_TTY` and `PAM_RHOST` are only claims: gdm names tty1, and sudo inside ssh names no host.

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use rustix::fs::{Mode, OFlags};

use super::ioctl;

const TTY_MAJOR: u32 = 4;
const VT_MINORS: std::ops::RangeInclusive<u32> = 1..=63;

/// A virtual terminal that was in text mode and on the screen when it was found.
pub struct Vt {
    pub(super) file: File,
    pub(super) number: u16,
}

#[derive(Debug, thiserror::Error)]
pub enum NotLocal {
    #[error("there is no terminal")]
    NoTerminal,
    #[error("this is a remote session or a terminal window")]
    Pty,
    #[error("this is a serial console")]
    Serial,
    #[error("tty{0} is showing graphics")]
    Graphics(u16),
    #[error("tty{0} is not the console on the screen")]
    Hidden(u16),
    #[error("the terminal cannot be opened: {0}")]
    Closed(#[from] io::Error),
}

impl Vt {
    /// Standard input if it is a virtual terminal, as physlock's is, or else the controlling one.
    pub fn find() -> Result<Self, NotLocal> {
        let input = ioctl::device(rustix::stdio::stdin()).ok();
        let controlling = open("/dev/tty").ok();
        let controlling = controlling.and_then(|file| ioctl::device(file.as_fd()).ok());
        let number = choose([input, controlling])?;
        let vt = Self::open(number)?;
        vt.check()?;
        Ok(vt)
    }

    pub fn number(&self) -> u16 {
        self.number
    }

    /// Whether it is still in text mode and on the screen.
    pub fn check(&self) -> Result<(), NotLocal> {
        if ioctl::active(self.as_fd())? != self.number {
            return Err(NotLocal::Hidden(self.number));
        }
        if !ioctl::is_text(self.as_fd())? {
            return Err(NotLocal::Graphics(self.number));
        }
        Ok(())
    }

    /// Opened afresh, so that our flags never reach the host's descriptors.
    pub(super) fn open(number: u16) -> io::Result<Self> {
        let file = open(&format!("/dev/tty{number}"))?;
        Ok(Self { file, number })
    }
}

impl AsFd for Vt {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

/// Takes the major and minor numbers of the process's terminals, the preferred one first.
fn choose(terminals: [Option<(u32, u32)>; 2]) -> Result<u16, NotLocal> {
    let mut terminals = terminals.into_iter().flatten().peekable();
    let is_pty = |(major, _)| matches!(major, 2 | 3 | 128..=143);
    if terminals.clone().any(is_pty) {
        return Err(NotLocal::Pty);
    }
    terminals.peek().ok_or(NotLocal::NoTerminal)?;
    let vt = terminals.find(|(major, minor)| *major == TTY_MAJOR && VT_MINORS.contains(minor));
    vt.map(|(_, minor)| minor as u16).ok_or(NotLocal::Serial)
}

pub(super) fn open(path: &str) -> io::Result<File> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | OFlags::NONBLOCK;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const TTY1: Option<(u32, u32)> = Some((4, 1));
    const PTS0: Option<(u32, u32)> = Some((136, 0));
    const TTYS0: Option<(u32, u32)> = Some((4, 64));

    #[test]
    fn standard_input_is_preferred_to_the_controlling_terminal() {
        assert_eq!(choose([Some((4, 8)), TTY1]).unwrap(), 8);
        assert_eq!(choose([None, TTY1]).unwrap(), 1);
    }

    #[test]
    fn a_pty_on_either_side_is_refused() {
        assert!(matches!(choose([TTY1, PTS0]), Err(NotLocal::Pty)));
        assert!(matches!(choose([PTS0, TTY1]), Err(NotLocal::Pty)));
    }

    #[test]
    fn a_serial_line_shares_the_major_number_and_is_refused() {
        assert!(matches!(choose([TTYS0, TTYS0]), Err(NotLocal::Serial)));
        assert!(matches!(choose([None, None]), Err(NotLocal::NoTerminal)));
    }
}
