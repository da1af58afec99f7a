//! The virtual terminal that this process is on, proven from the process itself.
//!
//! `PAM_TTY` and `PAM_RHOST` are only claims: gdm names tty1, and sudo inside ssh names no host.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use rustix::termios::{self, Action};

use super::ioctl;

const TTY_MAJOR: u32 = 4;
pub(super) const LAST: u16 = 63;
/// The consoles that function keys reach, on which gettys and display managers start.
pub(super) const KEYED: u16 = 12;
/// How often, and how long, a write waits for a console that is stopped or busy.
const STALLS: u32 = 400;
const STALL: Duration = Duration::from_millis(5);

/// A virtual terminal that was on the screen, and no display server's, when it was found.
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

    /// Whether it is still on the screen, and no display server's.
    pub fn check(&self) -> Result<(), NotLocal> {
        if ioctl::active(self.as_fd())? != self.number {
            return Err(NotLocal::Hidden(self.number));
        }
        // Graphics that nobody has claimed were left behind by a program that has gone.
        if !ioctl::is_text(self.as_fd())? && ioctl::is_claimed(self.as_fd())? {
            return Err(NotLocal::Graphics(self.number));
        }
        Ok(())
    }

    /// Opened afresh, so that our flags never reach the host's descriptors.
    pub(super) fn open(number: u16) -> io::Result<Self> {
        let file = open(&format!("/dev/tty{number}"))?;
        Ok(Self { file, number })
    }

    pub(super) fn size(&self) -> io::Result<(u16, u16)> {
        let size = termios::tcgetwinsize(self)?;
        Ok((size.ws_col, size.ws_row))
    }

    pub(super) fn read<'a>(&self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        match (&self.file).read(buffer) {
            Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
            Ok(length) => Ok(&buffer[..length]),
            Err(error) if is_passing(&error) => Ok(&[]),
            Err(error) => Err(error),
        }
    }

    pub(super) fn write(&self, text: &str) -> io::Result<()> {
        let (mut bytes, mut stalls) = (text.as_bytes(), 0);
        while !bytes.is_empty() {
            match (&self.file).write(bytes) {
                Ok(length) => bytes = &bytes[length..],
                Err(error) if is_passing(&error) && stalls < STALLS => {
                    stalls += 1;
                    // Scroll Lock stops all output. The kernel honours "on" only after an "off"
                    // that came the same way.
                    termios::tcflow(self, Action::OOff)?;
                    termios::tcflow(self, Action::OOn)?;
                    // Another writer may be in the middle of its text.
                    sleep(STALL);
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

impl AsFd for Vt {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

/// The number, columns and rows of each console in use that a function key reaches.
pub fn sizes() -> Vec<(u16, (u16, u16))> {
    let sized = |number| Some((number, Vt::open(number).ok()?.size().ok()?));
    (1..=KEYED)
        .filter(|&number| exists(number))
        .filter_map(sized)
        .collect()
}

/// The kernel makes a console when it is first opened.
pub(super) fn exists(number: u16) -> bool {
    Path::new(&format!("/sys/class/vc/vcs{number}")).exists()
}

/// Takes the major and minor numbers of the process's terminals, the preferred one first.
fn choose(terminals: [Option<(u32, u32)>; 2]) -> Result<u16, NotLocal> {
    let mut terminals = terminals.into_iter().flatten().peekable();
    let is_pty = |(major, _)| matches!(major, 2 | 3 | 128..=143);
    if terminals.clone().any(is_pty) {
        return Err(NotLocal::Pty);
    }
    terminals.peek().ok_or(NotLocal::NoTerminal)?;
    let vt =
        terminals.find(|(major, minor)| *major == TTY_MAJOR && (1..=LAST.into()).contains(minor));
    vt.map(|(_, minor)| minor as u16).ok_or(NotLocal::Serial)
}

pub(super) fn open(path: &str) -> io::Result<File> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | OFlags::NONBLOCK;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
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
