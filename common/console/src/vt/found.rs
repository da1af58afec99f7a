//! The virtual terminal that this process is on, proven from the process itself.
//!
//! `PAM_TTY` and `PAM_RHOST` are only claims: gdm names tty1, and sudo inside ssh names no host.

use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::{fs, io};

use super::ioctl;
use crate::tty::Tty;

const TTY_MAJOR: u32 = 4;
pub(super) const LAST: u16 = 63;
/// The consoles that function keys reach, on which gettys and display managers start.
pub(super) const KEYED: u16 = 12;

/// A virtual terminal that was on the screen, and no display server's, when it was found.
pub struct Vt {
    pub(super) tty: Tty,
    pub(super) number: u16,
}

#[derive(Debug, thiserror::Error)]
pub enum NotLocal {
    #[error("there is no terminal")]
    NoTerminal,
    #[error("this is a terminal window")]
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
        let controlling = Tty::open("/dev/tty").ok();
        let controlling = controlling.and_then(|tty| ioctl::device(tty.as_fd()).ok());
        Self::on_screen(choose([input, controlling])?)
    }

    pub fn on_screen(number: u16) -> Result<Self, NotLocal> {
        let vt = Self::open(number)?;
        vt.check()?;
        Ok(vt)
    }

    pub fn tty(&self) -> &Tty {
        &self.tty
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

    pub(super) fn open(number: u16) -> io::Result<Self> {
        // `login` and logind give a console to its user, and the socket's unit cannot override that.
        // tty0 is root's, and opens whichever console is on the screen.
        let is_wanted =
            |tty: &Tty| ioctl::device(tty.as_fd()).ok() == Some((TTY_MAJOR, number.into()));
        let in_front = |cause| Tty::open("/dev/tty0").ok().filter(is_wanted).ok_or(cause);
        let tty = Tty::open(&format!("/dev/tty{number}")).or_else(in_front)?;
        Ok(Self { tty, number })
    }
}

impl AsFd for Vt {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.tty.as_fd()
    }
}

/// The number, columns and rows of each console in use that a function key reaches.
pub fn sizes() -> Vec<(u16, (u16, u16))> {
    let sized = |number| Some((number, Vt::open(number).ok()?.tty.size().ok()?));
    (1..=KEYED)
        .filter(|&number| exists(number))
        .filter_map(sized)
        .collect()
}

/// The kernel makes a console when it is first opened.
pub(super) fn exists(number: u16) -> bool {
    Path::new(&format!("/sys/class/vc/vcs{number}")).exists()
}

pub(crate) fn is_pty(terminal: BorrowedFd<'_>) -> bool {
    ioctl::device(terminal).is_ok_and(is_pty_number)
}

/// Whether the kernel's consoles reach a screen. With only its dummy driver, they show nothing.
pub fn are_shown() -> bool {
    let is_real = |driver: fs::DirEntry| {
        let read = |name| fs::read_to_string(driver.path().join(name)).unwrap_or_default();
        read("bind").trim() == "1" && !read("name").contains("dummy")
    };
    let mut drivers = fs::read_dir("/sys/class/vtconsole")
        .into_iter()
        .flatten()
        .flatten();
    // Some kernels keep the dummy until the first text is written.
    let has = |name| Path::new("/sys/class/graphics").join(name).exists();
    drivers.any(is_real) || (has("fbcon") && has("fb0"))
}

fn is_pty_number((major, _): (u32, u32)) -> bool {
    matches!(major, 2 | 3 | 128..=143)
}

/// Takes the major and minor numbers of the process's terminals, the preferred one first.
fn choose(terminals: [Option<(u32, u32)>; 2]) -> Result<u16, NotLocal> {
    let mut terminals = terminals.into_iter().flatten();
    let is_vt =
        |(major, minor): &(u32, u32)| *major == TTY_MAJOR && (1..=LAST.into()).contains(minor);
    match (terminals.clone().find(is_vt), terminals.next_back()) {
        (Some((_, minor)), _) => Ok(minor as u16),
        (None, Some(last)) if is_pty_number(last) => Err(NotLocal::Pty),
        (None, Some(_)) => Err(NotLocal::Serial),
        (None, None) => Err(NotLocal::NoTerminal),
    }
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
    fn a_console_is_preferred_to_a_window_on_either_side() {
        assert_eq!(choose([TTY1, PTS0]).unwrap(), 1);
        assert_eq!(choose([PTS0, TTY1]).unwrap(), 1);
        assert!(matches!(choose([PTS0, PTS0]), Err(NotLocal::Pty)));
    }

    #[test]
    fn a_serial_line_shares_the_major_number_and_is_refused() {
        assert!(matches!(choose([TTYS0, TTYS0]), Err(NotLocal::Serial)));
        assert!(matches!(choose([None, None]), Err(NotLocal::NoTerminal)));
    }
}
