//! Gives the console or the terminal back if `mousedyn-auth` dies while it has it.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::Write;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;

use mousedyn_protocol::Order;

use crate::process::Process;

/// The usual palette, plain colours, an empty screen and a visible cursor. Only for a console.
const CLEAR: &[u8] = b"\x1b]R\x1b[0m\x1b[H\x1b[J\x1b[?25h";
/// Plain colours, the screen from before the task, and a visible cursor.
const LEAVE: &[u8] = b"\x1b[0m\x1b[?1049l\x1b[?25h";

pub enum Lent {
    /// With its mode before the task, and what undoes the drawing.
    Terminal(File, libc::termios, &'static [u8]),
    /// It shows a spare console.
    Screen,
}

impl Lent {
    pub fn new(number: u8) -> Option<Self> {
        let mut options = File::options();
        options.write(true);
        options.custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK);
        let (path, undo) = match number {
            0 => ("/dev/tty".to_owned(), LEAVE),
            _ => (format!("/dev/tty{number}"), CLEAR),
        };
        let file = options.open(path).ok()?;
        let mut mode = MaybeUninit::zeroed();
        // SAFETY: the descriptor is open, the pointer is live, and zeroes are a valid `termios`.
        let (status, mode) = unsafe {
            let status = libc::tcgetattr(file.as_raw_fd(), mode.as_mut_ptr());
            (status, mode.assume_init())
        };
        (status == 0).then_some(Self::Terminal(file, mode, undo))
    }

    pub fn take_back(self) {
        let Self::Terminal(mut file, mode, undo) = self else {
            // Only root can switch consoles, so a fresh process does it.
            if let Ok(process) = Process::start() {
                drop(
                    process
                        .send(&Order::GiveBack)
                        .and_then(|()| process.receive()),
                );
            }
            return;
        };
        drop(file.write_all(undo));
        // SAFETY: the descriptor is open, and the pointer is to a live `termios`.
        unsafe {
            libc::tcflush(file.as_raw_fd(), libc::TCIFLUSH);
            libc::tcsetattr(file.as_raw_fd(), libc::TCSANOW, &mode);
        }
    }
}
