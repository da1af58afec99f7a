//! One file in /dev/input: whether it is a pointer, and of what shape.

use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use evdev::raw_stream::RawDevice;
use evdev::{AbsoluteAxisCode as Abs, InputEvent, KeyCode, PropType, RelativeAxisCode as Rel};
use rustix::fs::{Mode, OFlags};
use rustix::ioctl::{self, Setter, opcode};
use rustix::time::ClockId;

use super::{Axis, Decoder, Device, Report, Shape, Signal};

pub const FOLDER: &str = "/dev/input";

pub struct Node {
    pub path: PathBuf,
    pub device: Device,
    number: u32,
    raw: RawDevice,
    decoder: Decoder,
}

impl Node {
    /// `None` for a device that is no pointer.
    pub fn open(path: &Path, number: u32) -> io::Result<Option<Self>> {
        let mut raw = open_raw(path)?;
        let Some(shape) = shape(&raw)? else {
            return Ok(None);
        };
        // The grab keeps the clicks from gpm, which would paste into the console.
        let is_held = raw.grab().is_err();
        if has_key(&raw, KeyCode::KEY_ESC) {
            // A receiver that is also the keyboard must go on typing.
            raw.ungrab()?;
        }
        Ok(Some(Self {
            path: path.to_owned(),
            device: Device {
                kind: shape.kind(),
                name: raw.name().unwrap_or_default().to_owned(),
                is_held,
            },
            number,
            raw,
            decoder: Decoder::new(shape),
        }))
    }

    /// Decodes all that waits. An error means that the device is gone.
    pub fn read(&mut self, signals: &mut Vec<(f64, Signal)>) -> io::Result<()> {
        let mut has_lost = false;
        drain(&mut self.raw, |event| {
            has_lost |= self.decoder.feed(event, signals)
        })?;
        if has_lost && let Some(shape) = shape(&self.raw)? {
            self.decoder = Decoder::new(shape);
        }
        Ok(())
    }

    pub fn decoder(&mut self) -> &mut Decoder {
        &mut self.decoder
    }

    pub fn report(&self, time: f64, signal: Signal) -> Report {
        Report {
            device: self.number,
            kind: self.device.kind,
            time,
            signal,
        }
    }
}

impl AsFd for Node {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.raw.as_fd()
    }
}

/// As [`open_on_clock`], with the clock of [`crate::clock`].
pub fn open_raw(path: &Path) -> io::Result<RawDevice> {
    open_on_clock(path, ClockId::Monotonic)
}

/// Opens a device without grabbing it. Reads do not block, and times are on that clock.
pub fn open_on_clock(path: &Path, clock: ClockId) -> io::Result<RawDevice> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC | OFlags::NOCTTY;
    let descriptor = rustix::fs::open(path, flags, Mode::empty())?;
    select_clock(descriptor.as_fd(), clock)?;
    RawDevice::from_fd(descriptor)
}

/// Touch screens, pens and joysticks have none.
pub fn shape(raw: &RawDevice) -> io::Result<Option<Shape>> {
    let is_relative = raw
        .supported_relative_axes()
        .is_some_and(|axes| axes.contains(Rel::REL_X) && axes.contains(Rel::REL_Y));
    let has_button = has_key(raw, KeyCode::BTN_LEFT);
    if is_relative && has_button {
        let is_stick = raw.properties().contains(PropType::POINTING_STICK);
        return Ok(Some(if is_stick { Shape::Stick } else { Shape::Mouse }));
    }
    let has_fingers = has_key(raw, KeyCode::BTN_TOOL_FINGER)
        && !has_key(raw, KeyCode::BTN_TOOL_PEN)
        && !raw.properties().contains(PropType::DIRECT);
    if !has_fingers && !has_button {
        return Ok(None);
    }
    let axis = |code| axis(raw, code);
    let pair = |x, y| axis(x).zip(axis(y)).map(<[Axis; 2]>::from);
    let single = pair(Abs::ABS_X, Abs::ABS_Y);
    let several = pair(Abs::ABS_MT_POSITION_X, Abs::ABS_MT_POSITION_Y);
    Ok(match (has_fingers, several.zip(axis(Abs::ABS_MT_SLOT))) {
        (true, Some((axes, slot))) => Some(Shape::Touchpad {
            axes,
            slot: Some(slot.value),
        }),
        (true, None) => single.map(|axes| Shape::Touchpad { axes, slot: None }),
        (false, _) => single.map(|axes| Shape::Tablet { axes }),
    })
}

pub fn axis(raw: &RawDevice, wanted: Abs) -> Option<Axis> {
    let (_, info) = raw.get_absinfo().ok()?.find(|(code, _)| *code == wanted)?;
    Some(Axis {
        value: info.value(),
        minimum: info.minimum(),
        maximum: info.maximum(),
        per_millimetre: info.resolution(),
    })
}

pub fn paths() -> io::Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(FOLDER)?.flatten();
    let nodes = entries.filter(|entry| entry.file_name().as_bytes().starts_with(b"event"));
    Ok(nodes.map(|entry| entry.path()).collect())
}

/// Reads all that waits. An error means that the device is gone.
pub fn drain(raw: &mut RawDevice, mut each: impl FnMut(InputEvent)) -> io::Result<()> {
    loop {
        match raw.fetch_events() {
            Ok(events) => events.for_each(&mut each),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(()),
            Err(error) => return Err(error),
        }
    }
}

pub fn has_key(raw: &RawDevice, key: KeyCode) -> bool {
    raw.supported_keys().is_some_and(|keys| keys.contains(key))
}

/// The default is the wall clock, which can jump.
#[allow(unsafe_code)]
fn select_clock(device: BorrowedFd<'_>, clock: ClockId) -> io::Result<()> {
    const EVIOCSCLOCKID: ioctl::Opcode = opcode::write::<libc::c_int>(b'E', 0xa0);
    // SAFETY: this request reads one `int` through its pointer.
    unsafe {
        let request = Setter::<EVIOCSCLOCKID, libc::c_int>::new(clock as libc::c_int);
        Ok(ioctl::ioctl(device, request)?)
    }
}
