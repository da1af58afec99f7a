//! The machine's pointing devices, read on a thread of their own.
//!
//! At 8 kHz the kernel queues about 5 ms of events, and a frame can take longer to draw.

mod decoder;
mod node;
mod reader;
mod senses;
mod signals;
mod switch;
mod touch;

use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;

pub use self::decoder::{Axis, Decoder, Shape};
pub use self::node::{FOLDER, drain, has_key, open_on_clock, open_raw, paths, shape};
use self::reader::{Reader, Shared};
pub(crate) use self::senses::{Keyboards, Tracker};
use crate::seat::{Error, cannot};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Device {
    pub kind: Kind,
    /// As the device gives it, so it may hold anything.
    pub name: String,
    /// Another program has grabbed it, and we hear nothing from it.
    pub is_held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Report {
    /// Tells devices apart. No number is used twice.
    pub device: u32,
    pub kind: Kind,
    pub time: f64,
    pub signal: Signal,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    /// In counts, or millimetres on a touchpad.
    Motion(Point),
    /// As shares of a tablet's width and height.
    Place(Point),
    /// Either main button, so that it does not matter which hand is used.
    Button {
        is_down: bool,
    },
    /// A finger's tap on a touchpad.
    Tap {
        is_down: bool,
    },
    /// The kernel's queue ran over.
    Lost,
    Plugged,
    Unplugged,
}

/// Reads every pointer until it is dropped. Its descriptor is readable while reports wait.
pub struct Pointers {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Pointers {
    pub fn open() -> Result<Self, Error> {
        let reader = Reader::open().map_err(cannot("open the devices in /dev/input"))?;
        let shared = reader.shared();
        // With a size given, the standard library looks at no environment variable.
        let builder = thread::Builder::new().stack_size(256 << 10);
        let thread = signals::blocked(|| builder.spawn(|| reader.run()))
            .map_err(cannot("start a thread"))?;
        Ok(Self {
            shared,
            thread: Some(thread),
        })
    }

    pub fn devices(&self) -> Vec<Device> {
        self.shared.devices()
    }

    /// The reports since the last call, oldest first.
    pub fn take(&self) -> Vec<Report> {
        self.shared.take()
    }
}

impl AsFd for Pointers {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.shared.ready()
    }
}

impl Drop for Pointers {
    fn drop(&mut self) {
        self.shared.stop();
        drop(self.thread.take().map(JoinHandle::join));
    }
}
