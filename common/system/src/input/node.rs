//! One open file in /dev/input.

use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::os::fd::{AsFd, BorrowedFd};
use std::path::Path;
use std::time::UNIX_EPOCH;

use evdev::raw_stream::RawDevice;
use evdev::{InputEvent, KeyCode};
use rustix::fs::{Mode, OFlags};
use rustix::ioctl::{self, Setter, opcode};
use rustix::time::ClockId;

/// Only the reader opens one, so no node is of another seat.
pub struct Node(RawDevice);

impl Node {
    pub fn has_key(&self, key: KeyCode) -> bool {
        self.supported_keys().is_some_and(|keys| keys.contains(key))
    }

    /// Keeps its events from other programs. False if one of them has grabbed it first.
    pub fn grab(&mut self) -> io::Result<bool> {
        let is_ours = self.0.grab().is_ok();
        if self.has_key(KeyCode::KEY_ESC) {
            // A receiver that is also the keyboard must go on typing.
            self.0.ungrab()?;
        }
        Ok(is_ours)
    }

    pub(super) fn open(path: &Path, clock: ClockId) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
        let descriptor = rustix::fs::open(path, flags, Mode::empty())?;
        select_clock(descriptor.as_fd(), clock)?;
        RawDevice::from_fd(descriptor).map(Self)
    }

    /// Reads all that is queued. An error means that the device is gone.
    pub(super) fn drain(&mut self, mut each: impl FnMut(InputEvent)) -> io::Result<()> {
        loop {
            match self.0.fetch_events() {
                Ok(events) => events.for_each(&mut each),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
                Err(error) => return Err(error),
            }
        }
    }
}

impl Deref for Node {
    type Target = RawDevice;

    fn deref(&self) -> &RawDevice {
        &self.0
    }
}

/// In seconds, on the clock that the reader was given.
pub fn time(event: InputEvent) -> f64 {
    let time = event.timestamp().duration_since(UNIX_EPOCH);
    time.unwrap_or_default().as_secs_f64()
}

/// The default is the wall clock, which can jump.
#[allow(unsafe_code)]
fn select_clock(device: BorrowedFd<'_>, clock: ClockId) -> io::Result<()> {
    const EVIOCSCLOCKID: ioctl::Opcode = opcode::write::<i32>(b'E', 0xa0);
    // SAFETY: this request reads one `int` through its pointer.
    unsafe {
        let request = Setter::<EVIOCSCLOCKID, i32>::new(clock as i32);
        Ok(ioctl::ioctl(device, request)?)
    }
}
