//! Gives the console or the terminal back if `mousedyn-auth` dies while it has it, and wakes the
//! screen, which takes a capability that it has given up.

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
        let (path, undo) = match number {
            0 => ("/dev/tty".to_owned(), LEAVE),
            _ => (format!("/dev/tty{number}"), CLEAR),
        };
        let file = open(&path)?;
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

/// Ends a blanking that was forced. The kernel allows that only to the processes that a console
/// controls, and to those with `CAP_SYS_ADMIN`.
pub fn wake() {
    const TIOCL_UNBLANKSCREEN: u8 = 4;
    if let Some(console) = open("/dev/tty0") {
        // SAFETY: the descriptor is open, and this request reads one byte through its pointer.
        unsafe { libc::ioctl(console.as_raw_fd(), libc::TIOCLINUX, &TIOCL_UNBLANKSCREEN) };
    }
}

fn open(path: &str) -> Option<File> {
    let flags = libc::O_NOCTTY | libc::O_NONBLOCK;
    File::options()
        .write(true)
        .custom_flags(flags)
        .open(path)
        .ok()
}
