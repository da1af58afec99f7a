//! An open terminal of any kind, which never blocks for long.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::thread::sleep;
use std::time::Duration;

use mousedyn_flow::seat::Key;
use rustix::fs::{Mode, OFlags};
use rustix::termios::{self, Action};

/// How often, and how long, a write waits for a console that is stopped or busy.
const STALLS: u32 = 400;
const STALL: Duration = Duration::from_millis(5);

pub struct Tty(File);

impl Tty {
    /// Opened afresh, so that our flags never reach the host's descriptors.
    pub fn open(path: &str) -> io::Result<Self> {
        open(path).map(Self)
    }

    /// What has been typed, which may be nothing.
    pub fn keys(&self) -> io::Result<Vec<Key>> {
        self.read(&mut [0; 256]).map(keys)
    }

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

fn is_passing(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}

/// The console sends a key's whole escape sequence at once, so one read never splits it.
pub fn keys(typed: &[u8]) -> Vec<Key> {
    let mut keys = Vec::new();
    let mut bytes = typed.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        match byte {
            0x1b if bytes.next_if_eq(&b'[').is_some() => {
                // F1 to F5 have a second bracket.
                bytes.find(|byte| byte.is_ascii_alphabetic() || *byte == b'~');
            }
            // The arrows and the keypad, where a program has left them in their application mode.
            0x1b if bytes.next_if_eq(&b'O').is_some() => drop(bytes.next()),
            0x1b => keys.push(Key::Escape),
            0x08 | 0x7f => keys.push(Key::Backspace),
            0x03 => keys.push(Key::Interrupt),
            b'\r' | b'\n' => {
                // In new-line mode, the one key sends both.
                bytes.next_if(|&next| (byte, next) == (b'\r', b'\n'));
                keys.push(Key::Enter);
            }
            b' '..=b'~' => keys.push(Key::Character(byte.into())),
            _ => {}
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_function_keys_and_ctrl_z_are_not_escape() {
        assert_eq!(keys(b"\x1b[A\x1b[[B\x1b[15~\x1a+"), [Key::Character('+')]);
    }

    #[test]
    fn the_keyboard_modes_that_a_program_leaves_behind_add_no_keys() {
        assert_eq!(keys(b"\x1bOA\r\n"), [Key::Enter]);
    }

    #[test]
    fn escape_enter_and_ctrl_c_are_known() {
        assert_eq!(
            keys(b"\x1b\r\x03"),
            [Key::Escape, Key::Enter, Key::Interrupt]
        );
    }
}
