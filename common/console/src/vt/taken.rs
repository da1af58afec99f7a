//! A virtual terminal in our hands. Dropping it puts the mode and the text back.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{self, Action, OptionalActions, QueueSelector, Termios};

use super::found::{Vt, open};

const ENTER: &[u8] = b"\x1b[?25l";
const LEAVE: &[u8] = b"\x1b[0m\x1b[H\x1b[J\x1b[?25h";

pub struct Taken {
    vt: Vt,
    mode: Termios,
    /// Kernels before 6.7 have no alternate screen, so the text is kept through /dev/vcsaN:
    /// rows, columns and the cursor, and then each cell.
    text: Vec<u8>,
}

impl Taken {
    pub fn new(vt: Vt) -> io::Result<Self> {
        let mode = termios::tcgetattr(&vt)?;
        let mut text = Vec::new();
        cells(&vt)?.read_to_end(&mut text)?;
        // Ctrl-C and Ctrl-Z become plain bytes: no signal can leave the console like this.
        let mut raw = mode.clone();
        raw.make_raw();
        termios::tcsetattr(&vt, OptionalActions::Now, &raw)?;
        let taken = Self { vt, mode, text };
        termios::tcflush(&taken, QueueSelector::IFlush)?;
        taken.write(ENTER)?;
        Ok(taken)
    }

    pub fn is_visible(&self) -> bool {
        self.vt.check().is_ok()
    }

    pub fn letter(&self, key: u16) -> Option<char> {
        super::ioctl::letter(self.as_fd(), key)
    }

    /// Columns and rows.
    pub fn size(&self) -> io::Result<(u16, u16)> {
        let size = termios::tcgetwinsize(self)?;
        Ok((size.ws_col, size.ws_row))
    }

    /// What has been typed, which may be nothing.
    pub fn read<'a>(&self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        match (&self.vt.file).read(buffer) {
            Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
            Ok(length) => Ok(&buffer[..length]),
            Err(error) if is_passing(&error) => Ok(&[]),
            Err(error) => Err(error),
        }
    }

    pub fn write(&self, mut bytes: &[u8]) -> io::Result<()> {
        let mut stalls = 0;
        while !bytes.is_empty() {
            match (&self.vt.file).write(bytes) {
                Ok(length) => bytes = &bytes[length..],
                Err(error) if is_passing(&error) && stalls < 20 => {
                    stalls += 1;
                    self.resume()?;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Scroll Lock stops all output, and would otherwise hold us past the deadline.
    fn resume(&self) -> io::Result<()> {
        // The kernel honours "on" only after an "off" that came the same way.
        termios::tcflow(self, Action::OOff)?;
        termios::tcflow(self, Action::OOn)?;
        let moment = Timespec {
            tv_sec: 0,
            tv_nsec: 50_000_000,
        };
        let _ = poll(&mut [PollFd::new(self, PollFlags::OUT)], Some(&moment));
        Ok(())
    }

    fn restore_text(&self) -> io::Result<()> {
        self.write(LEAVE)?;
        let mut size = [0; 2];
        cells(&self.vt)?.read_exact(&mut size)?;
        // After a resize the old cells would land in the wrong places.
        if self.text.starts_with(&size) {
            cells(&self.vt)?.write_all(&self.text)?;
        }
        Ok(())
    }
}

impl AsFd for Taken {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.vt.as_fd()
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        // When the host has died, the kernel has hung up every descriptor of its console.
        if let Ok(fresh) = Vt::open(self.vt.number) {
            self.vt = fresh;
        }
        drop(self.restore_text());
        // Keys pressed during the task must not reach the next prompt or the shell.
        let _ = termios::tcflush(&self.vt, QueueSelector::IFlush);
        let _ = termios::tcsetattr(&self.vt, OptionalActions::Now, &self.mode);
    }
}

fn cells(vt: &Vt) -> io::Result<File> {
    open(&format!("/dev/vcsa{}", vt.number))
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
