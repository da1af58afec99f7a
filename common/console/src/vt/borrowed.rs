//! A free virtual terminal, brought to the screen for a while, as `openvt` does.

use std::fs::{DirBuilder, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::{DirBuilderExt, FileExt, OpenOptionsExt};
use std::path::Path;
use std::thread::sleep;
use std::time::Duration;

use mousedyn_flow::seat::{Error, cannot};
use mousedyn_input::PowerButtons;

use super::found::{KEYED, LAST, Vt, are_shown, exists};
use super::ioctl;
use super::switching::{comes_within, switch};
use crate::tty::Tty;

/// Locked while a console is borrowed. It holds that console's number and the one to go back to,
/// for whoever comes after a process that was killed.
const NOTE: &str = "/run/mousedyn-auth/borrowed";
/// How often, and how far apart, the lock is looked for.
const LOOKS: u32 = 750;
const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// Seconds for which a console may still count as open, since the kernel closes it in the background.
const CLOSING: f64 = 0.1;

/// Switches back when dropped. Drop the terminal itself first, so that it can be freed.
pub struct Borrowed {
    number: u8,
    note: File,
    /// Whether a locker has forbidden switching. It stays forbidden to everyone else.
    pub is_locked_in: bool,
    _buttons: PowerButtons,
}

impl Borrowed {
    pub fn new() -> Result<Self, Error> {
        let borrow = || {
            if !are_shown() {
                return Err(io::Error::other("this kernel shows none"));
            }
            let note = lock(1)?;
            restore(&note)?;
            let console = Tty::open("/dev/tty0")?;
            let (before, number) = (ioctl::active(console.as_fd())?, free(console.as_fd())?);
            note.write_all_at(&[number as u8, before as u8], 0)?;
            Ok(Self {
                _buttons: PowerButtons::grab()?,
                // If this fails, the switch may still come, and so the note stays.
                is_locked_in: switch(number)?,
                number: number as u8,
                note,
            })
        };
        borrow().map_err(cannot("switch to a spare console"))
    }

    /// Fails once someone has switched away from it.
    pub fn vt(&self) -> Result<Vt, Error> {
        // A confined process can open a newly made console only while it is on the screen.
        let active = Tty::open("/dev/tty0").and_then(|console| ioctl::active(console.as_fd()));
        if active.is_ok_and(|active| active != self.number.into()) {
            return Err(Error::SwitchedAway);
        }
        let vt = Vt::open(self.number.into()).map_err(cannot("open the spare console"))?;
        vt.check().map(|()| vt).map_err(|_| Error::SwitchedAway)
    }

    /// Switches back for a process that was killed. A live one's console is left alone.
    pub fn give_back() -> io::Result<()> {
        restore(&lock(LOOKS)?)
    }
}

impl Drop for Borrowed {
    fn drop(&mut self) {
        drop(restore(&self.note));
    }
}

fn lock(looks: u32) -> io::Result<File> {
    // The umask is the caller's, and the folder also holds what a match has granted.
    let mut folders = DirBuilder::new();
    folders.recursive(true).mode(0o700);
    let folder = Path::new(NOTE).parent();
    folder.map(|folder| folders.create(folder)).transpose()?;
    let mut options = File::options();
    let note = options
        .read(true)
        .write(true)
        .create(true)
        .mode(0o600)
        .open(NOTE)?;
    for _ in 0..looks {
        if note.try_lock().is_ok() {
            return Ok(note);
        }
        sleep(BETWEEN_LOOKS);
    }
    Err(io::Error::other("another task has one"))
}

fn restore(note: &File) -> io::Result<()> {
    let mut numbers = [0; 2];
    if note.read_exact_at(&mut numbers, 0).is_err() {
        return Ok(());
    }
    let [number, before] = numbers.map(u16::from);
    // This opens whichever console is on the screen, so it is opened again after the switch.
    let console = || Tty::open("/dev/tty0");
    // Someone who has switched away by hand stays where they went.
    if ioctl::active(console()?.as_fd())? == number {
        switch(before)?;
    }
    let front = console()?;
    let is_freed = || Ok(ioctl::deallocate(front.as_fd(), number).is_ok());
    comes_within(CLOSING, is_freed)?;
    note.set_len(0)
}

/// Not the first free one, as `VT_OPENQRY` gives: gdm leaves tty1 empty, and starts a greeter when
/// it comes to the screen. Display managers and logind all count up from there.
fn free(console: BorrowedFd<'_>) -> io::Result<u16> {
    // One that a killed command left behind is freed. That fails for any that is open.
    let is_free = |&number: &u16| !exists(number) || ioctl::deallocate(console, number).is_ok();
    let found = (KEYED + 1..=LAST).rfind(is_free);
    found.ok_or_else(|| io::Error::other("all are in use"))
}
