//! A free virtual terminal, brought to the screen for a while, as `openvt` does.

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::thread::sleep;
use std::time::Duration;

use super::found::{KEYED, LAST, Vt, exists, open};
use super::ioctl;
use mousedyn_flow::seat::{Error, cannot};

/// Switches back when dropped. Drop the terminal itself first, so that it can be freed.
pub struct Borrowed {
    number: u16,
    before: Vt,
}

impl Borrowed {
    pub fn new() -> Result<(Self, Vt), Error> {
        let find = || {
            let console = open("/dev/tty0")?;
            let before = Vt::open(ioctl::active(console.as_fd())?)?;
            io::Result::Ok((before, Vt::open(free(console.as_fd())?)?))
        };
        let (before, vt) = find().map_err(cannot("open a virtual terminal"))?;
        let number = vt.number;
        let borrowed = Self { number, before };
        switch(vt.as_fd(), number).map_err(cannot("switch to a virtual terminal"))?;
        Ok((borrowed, vt))
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        let console = self.before.as_fd();
        // Someone who has switched away by hand stays where they went.
        if ioctl::active(console).is_ok_and(|active| active == self.number) {
            drop(switch(console, self.before.number));
        }
        drop(ioctl::deallocate(console, self.number));
    }
}

/// Not the first free one, as `VT_OPENQRY` gives: gdm leaves tty1 empty, and starts a greeter when
/// it comes to the screen. Display managers and logind all count up from there.
fn free(console: BorrowedFd<'_>) -> io::Result<u16> {
    // One that a killed command left behind is freed. That fails for any that is open.
    let is_free = |&number: &u16| !exists(number) || ioctl::deallocate(console, number).is_ok();
    let found = (KEYED + 1..=LAST).rfind(is_free);
    found.ok_or_else(|| io::Error::other("all are in use"))
}

/// `VT_WAITACTIVE` would wait for ever on a locked console or a hung compositor.
fn switch(console: BorrowedFd<'_>, number: u16) -> io::Result<()> {
    ioctl::activate(console, number)?;
    for _ in 0..250 {
        if ioctl::active(console)? == number {
            return Ok(());
        }
        sleep(Duration::from_millis(20));
    }
    Err(ErrorKind::TimedOut.into())
}
