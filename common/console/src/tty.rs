//! An open terminal of any kind, which never blocks for long.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::thread::sleep;
use std::time::Duration;

use mousedyn_flow::seat::Key;
use mousedyn_input::keys::Arrow;
use rustix::fs::{Mode, OFlags};
use rustix::termios::{self, Action, OptionalActions, QueueSelector, Termios};

/// How often, and how long, a write waits for a console that is stopped or busy.
const STALLS: u32 = 400;
const STALL: Duration = Duration::from_millis(5);

pub struct Tty(File);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typed {
    Key(Key),
    Arrow(Arrow),
    Other,
}

impl Tty {
    /// Opened afresh, so that our flags never reach the host's descriptors.
    pub fn open(path: &str) -> io::Result<Self> {
        open(path).map(Self)
    }

    /// What has been typed, which may be nothing.
    pub fn typed(&self) -> io::Result<Vec<Typed>> {
        self.read(&mut [0; 256]).map(typed)
    }

    /// False while it is this process's controlling terminal, and another job is in front.
    pub fn is_in_front(&self) -> bool {
        !termios::tcgetpgrp(self).is_ok_and(|front| front != rustix::process::getpgrp())
    }

    /// Ctrl-C and Ctrl-Z become plain bytes, so that no signal leaves the terminal like this.
    pub fn make_raw(&self, found: &Termios) -> io::Result<()> {
        Ok(termios::tcsetattr(self, OptionalActions::Now, &raw(found))?)
    }

    /// Puts the mode back, unless a shell has come to the front and has set one of its own.
    pub fn give_back(&self, found: &Termios) {
        let is_raw = |now: Termios| now.local_modes == raw(found).local_modes;
        if self.is_in_front() {
            // Keys pressed during the task must not reach the next prompt or the shell.
            let _ = termios::tcflush(self, QueueSelector::IFlush);
        } else if !termios::tcgetattr(self).is_ok_and(is_raw) {
            return;
        }
        let _ = termios::tcsetattr(self, OptionalActions::Now, found);
    }

    /// Columns and rows.
    pub fn size(&self) -> io::Result<(u16, u16)> {
        let size = termios::tcgetwinsize(self)?;
        Ok((size.ws_col, size.ws_row))
    }

    fn read<'a>(&self, buffer: &'a mut [u8]) -> io::Result<&'a [u8]> {
        match (&self.0).read(buffer) {
            Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
            Ok(length) => Ok(&buffer[..length]),
            Err(error) if is_passing(&error) => Ok(&[]),
            Err(error) => Err(error),
        }
    }

    pub fn write(&self, text: &str) -> io::Result<()> {
        let (mut bytes, mut stalls) = (text.as_bytes(), 0);
        while !bytes.is_empty() {
            match (&self.0).write(bytes) {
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

impl AsFd for Tty {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

pub fn open(path: &str) -> io::Result<File> {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC | OFlags::NONBLOCK;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

/// Output stays as it was, since other programs of a pipeline write to the terminal too.
fn raw(found: &Termios) -> Termios {
    let mut raw = found.clone();
    raw.make_raw();
    raw.output_modes = found.output_modes;
    raw
}

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// A terminal sends a key's whole escape sequence at once, so one read never splits it.
pub fn typed(bytes: &[u8]) -> Vec<Typed> {
    let mut all = Vec::new();
    let mut bytes = bytes.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        all.push(match byte {
            // A program may have left the arrows and the keypad in their application mode.
            0x1b if bytes.next_if(|next| matches!(next, b'[' | b'O')).is_some() => {
                // F1 to F5 on a console have a second bracket, and then the arrows' letters.
                let is_function = bytes.next_if_eq(&b'[').is_some();
                match bytes.find(|byte| byte.is_ascii_alphabetic() || *byte == b'~') {
                    _ if is_function => Typed::Other,
                    Some(b'A') => Typed::Arrow(Arrow::Up),
                    Some(b'B') => Typed::Arrow(Arrow::Down),
                    Some(b'C') => Typed::Arrow(Arrow::Right),
                    Some(b'D') => Typed::Arrow(Arrow::Left),
                    _ => Typed::Other,
                }
            }
            0x1b => Typed::Key(Key::Escape),
            0x08 | 0x7f => Typed::Key(Key::Backspace),
            0x03 => Typed::Key(Key::Interrupt),
            b'\r' | b'\n' => {
                // In new-line mode, the one key sends both.
                bytes.next_if(|&next| (byte, next) == (b'\r', b'\n'));
                Typed::Key(Key::Enter)
            }
            b' '..=b'~' => Typed::Key(Key::Character(byte.into())),
            _ => Typed::Other,
        });
    }
    all
}

#[cfg(test)]
mod tests {
    use super::Typed::Other;
    use super::*;

    #[test]
    fn function_keys_and_ctrl_z_are_neither_escape_nor_arrows() {
        let plus = Typed::Key(Key::Character('+'));
        assert_eq!(typed(b"\x1b[[B\x1b[15~\x1a+"), [Other, Other, Other, plus]);
    }

    #[test]
    fn an_arrow_is_the_same_in_every_mode_that_a_program_leaves_behind() {
        assert_eq!(
            typed(b"\x1b[A\x1bOA\x1b[1;2A"),
            [Typed::Arrow(Arrow::Up); 3]
        );
        assert_eq!(typed(b"\r\n"), [Typed::Key(Key::Enter)]);
    }

    #[test]
    fn escape_enter_and_ctrl_c_are_known() {
        let keys = [Key::Escape, Key::Enter, Key::Interrupt];
        assert_eq!(typed(b"\x1b\r\x03"), keys.map(Typed::Key));
    }
}
