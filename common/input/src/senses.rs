//! Keyboards and a gaze tracker, which are opened only for as long as they are needed.
//!
//! They report slowly enough to be read between frames.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};

use evdev::{AbsoluteAxisCode as Abs, EventSummary, KeyCode, SynchronizationCode};
use mousedyn_model::movement::Point;
use mousedyn_system::input::{Axis, News, Reader, time};
use rustix::time::ClockId;

use crate::keys::Edge;

#[derive(Default)]
pub struct Keyboards(Option<Reader<()>>);

pub struct Tracker(Reader<Gaze>);

struct Gaze {
    axes: [Axis; 2],
    is_seeing: bool,
}

impl Keyboards {
    pub fn open() -> io::Result<Self> {
        let mut reader = Reader::open(ClockId::Monotonic, |node| {
            Ok(node.has_key(KeyCode::KEY_SPACE).then_some(()))
        })?;
        if reader.devices().next().is_none() {
            return Err(io::Error::other("none is connected"));
        }
        Ok(Self(Some(reader)))
    }

    pub fn read(&mut self) -> Vec<Edge> {
        let mut edges = Vec::new();
        if let Some(reader) = &mut self.0 {
            reader.read(|(), news| {
                if let News::Event(event) = news {
                    edges.extend(Edge::of(event));
                }
            });
        }
        edges
    }

    pub fn descriptors(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.0.iter().map(AsFd::as_fd)
    }
}

impl Tracker {
    pub fn open(name: &str) -> io::Result<Self> {
        // Only the first device of that name is opened, or two trackers' samples would be mixed.
        let mut wanted = Some(name.to_owned());
        let mut reader = Reader::open(ClockId::Monotonic, move |node| {
            let node = node.describe()?;
            let axes = node.axes(Abs::ABS_X, Abs::ABS_Y);
            let is_named = |name: &mut String| node.name == *name;
            let axes = axes.filter(|_| wanted.take_if(is_named).is_some());
            Ok(axes.map(|axes| Gaze {
                axes,
                is_seeing: node
                    .axis(Abs::ABS_PRESSURE)
                    .is_none_or(|pressure| pressure.value > 0),
            }))
        })?;
        if reader.devices().next().is_none() {
            let text = format!("no absolute device is called \"{name}\"");
            return Err(io::Error::other(text));
        }
        Ok(Self(reader))
    }

    /// Each sample's time, and its place as shares of the screen unless the eyes are lost.
    pub fn read(&mut self) -> io::Result<Vec<(f64, Option<Point>)>> {
        let mut samples = Vec::new();
        self.0.read(|Gaze { axes, is_seeing }, news| {
            let News::Event(event) = news else { return };
            match event.destructure() {
                EventSummary::AbsoluteAxis(_, Abs::ABS_X, value) => axes[0].value = value,
                EventSummary::AbsoluteAxis(_, Abs::ABS_Y, value) => axes[1].value = value,
                EventSummary::AbsoluteAxis(_, Abs::ABS_PRESSURE, value) => *is_seeing = value > 0,
                EventSummary::Synchronization(_, SynchronizationCode::SYN_REPORT, _) => {
                    let [x, y] = axes.map(Axis::share);
                    samples.push((time(event), is_seeing.then_some(Point::new(x, y))));
                }
                _ => {}
            }
        });
        match self.0.devices().next() {
            Some(_) => Ok(samples),
            None => Err(rustix::io::Errno::NODEV.into()),
        }
    }
}

impl AsFd for Tracker {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
