//! Gives the console back if `mousedyn-auth` dies while it has it.

#![allow(unsafe_code)]

use std::fs::File;
use std::io::Write;
use std::mem::MaybeUninit;
use std::os::fd::AsRawFd;
use std::os::unix::fs::OpenOptionsExt;

/// Plain colours, an empty screen and a visible cursor.
const CLEAR: &[u8] = b"\x1b[0m\x1b[H\x1b[J\x1b[?25h";

/// A console, and its mode before the task.
pub struct Lent {
    file: File,
    mode: libc::termios,
}

impl Lent {
    pub fn new(number: u8) -> Option<Self> {
        let mut options = File::options();
        options.write(true);
        options.custom_flags(libc::O_NOCTTY | libc::O_NONBLOCK);
        let file = options.open(format!("/dev/tty{number}")).ok()?;
        let mut mode = MaybeUninit::zeroed();
        // SAFETY: the descriptor is open, the pointer is live, and zeroes are a valid `termios`.
        let (status, mode) = unsafe {
            let status = libc::tcgetattr(file.as_raw_fd(), mode.as_mut_ptr());
            (status, mode.assume_init())
        };
        (status == 0).then_some(Self { file, mode })
    }

    pub fn take_back(mut self) {
        drop(self.file.write_all(CLEAR));
        // SAFETY: the descriptor is open, and the pointer is to a live `termios`.
        unsafe {
            libc::tcflush(self.file.as_raw_fd(), libc::TCIFLUSH);
            libc::tcsetattr(self.file.as_raw_fd(), libc::TCSANOW, &self.mode);
        }
    }
}
