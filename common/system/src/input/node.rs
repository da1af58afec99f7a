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

use super::description::{Axis, Description, Origin};

/// Only the reader opens one, so no node is of another seat.
pub struct Node {
    device: RawDevice,
    origin: Origin,
}

impl Node {
    /// With its keys and axes as they are at this moment.
    pub fn describe(&self) -> io::Result<Description> {
        let text = |text: Option<&str>| text.unwrap_or_default().to_owned();
        let axes = self.get_absinfo()?.map(|(code, info)| {
            let axis = Axis {
                value: info.value(),
                minimum: info.minimum(),
                maximum: info.maximum(),
                resolution: info.resolution(),
            };
            (code.0, axis)
        });
        let id = self.input_id();
        Ok(Description {
            name: text(self.name()),
            phys: text(self.physical_path()),
            unique: text(self.unique_name()),
            bus: id.bus_type().0,
            vendor: id.vendor(),
            product: id.product(),
            properties: self.properties().iter().collect(),
            keys: self.supported_keys().into_iter().flatten().collect(),
            pressed: self.get_key_state()?,
            relative: self
                .supported_relative_axes()
                .into_iter()
                .flatten()
                .collect(),
            absolute: axes.collect(),
            origin: self.origin.clone(),
        })
    }

    pub fn has_key(&self, key: KeyCode) -> bool {
        self.supported_keys().is_some_and(|keys| keys.contains(key))
    }

    pub fn is_any_key_down(&self) -> bool {
        self.get_key_state()
            .is_ok_and(|keys| keys.iter().next().is_some())
    }

    /// Keeps its events from other programs. False if one of them has grabbed it first.
    pub fn grab(&mut self) -> bool {
        self.device.grab().is_ok()
    }

    pub fn release(&mut self) -> io::Result<()> {
        self.device.ungrab()
    }

    pub(super) fn open(path: &Path, origin: Origin, clock: ClockId) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
        let descriptor = rustix::fs::open(path, flags, Mode::empty())?;
        select_clock(descriptor.as_fd(), clock)?;
        RawDevice::from_fd(descriptor).map(|device| Self { device, origin })
    }

    /// Reads all that is queued. An error means that the device is gone.
    pub(super) fn drain(&mut self, mut each: impl FnMut(InputEvent)) -> io::Result<()> {
        loop {
            match self.device.fetch_events() {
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
        &self.device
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
