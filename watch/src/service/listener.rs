//! Reads every pointer and keyboard in /dev/input, and grabs none.
//!
//! It has a thread of its own: at 1 kHz the kernel queues 42 ms, and logind can take longer.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::Context;
use evdev::KeyCode;
use evdev::raw_stream::RawDevice;
use mousedyn_console::clock;
use mousedyn_console::input::{FOLDER, drain, has_key, open_on_clock, paths, shape};
use mousedyn_model::device::Kind;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::time::ClockId;

use super::log::Trouble;
use super::{BATCH, Pace, Sense};
use crate::action::Action;

/// Unlike the monotonic clock it runs on in suspend, so that a night asleep is an absence.
const CLOCK: ClockId = ClockId::Boottime;

pub struct Listener(Receiver<anyhow::Result<Heard>>);

pub struct Heard {
    pub actions: Vec<(Kind, Action)>,
    pub devices: Vec<String>,
}

#[derive(Default)]
struct Reader {
    /// By path and inode, since a node that is made anew is another device.
    nodes: BTreeMap<(PathBuf, u64), Node>,
    pace: Pace,
}

#[derive(Default)]
struct Node {
    device: Option<Device>,
    /// It neither points nor types, like a power button.
    is_ignored: bool,
    trouble: Trouble,
}

struct Device {
    raw: RawDevice,
    sense: Sense,
}

impl Listener {
    pub fn start() -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let Err(error) = Reader::default().run(&sender);
            drop(sender.send(Err(error)));
        })?;
        Ok(Self(receiver))
    }

    /// Waits for the end of a batch, and gives all that was heard since the last call.
    pub fn wait(&self) -> anyhow::Result<Heard> {
        let mut heard = self.0.recv().context("the reading of input has ended")??;
        // Taken one by one, late batches would be credited by who is in front long after them.
        for later in self.0.try_iter() {
            let later = later?;
            heard.actions.extend(later.actions);
            heard.devices = later.devices;
        }
        Ok(heard)
    }
}

impl Reader {
    fn run(mut self, to: &Sender<anyhow::Result<Heard>>) -> anyhow::Result<Infallible> {
        let mut actions = Vec::new();
        loop {
            self.scan()
                .with_context(|| format!("cannot list {FOLDER}"))?;
            let name = |device: &Device| device.raw.name().unwrap_or("unnamed").to_owned();
            to.send(Ok(Heard {
                actions: std::mem::take(&mut actions),
                devices: self.devices().map(name).collect(),
            }))?;
            let due = clock::now() + BATCH;
            while clock::now() < due {
                self.listen(due, &mut actions)
                    .context("cannot wait for input")?;
            }
        }
    }

    /// Opens the devices that are new, and those that have failed.
    fn scan(&mut self) -> io::Result<()> {
        let paths = match paths() {
            // There is no folder until the first device.
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            paths => paths?,
        };
        let mut known = std::mem::take(&mut self.nodes);
        for path in paths {
            let Ok(found) = path.metadata() else { continue };
            let key = (path, found.ino());
            let mut node = known.remove(&key).unwrap_or_default();
            if node.device.is_none() && !node.is_ignored {
                match Device::open(&key.0) {
                    Ok(None) => node.is_ignored = true,
                    Ok(device) => node.device = device,
                    Err(error) => node.fail(&key.0, &error),
                }
            }
            self.nodes.insert(key, node);
        }
        Ok(())
    }

    /// Waits for input, until that moment at most, and adds the actions that it completes.
    fn listen(&mut self, until: f64, actions: &mut Vec<(Kind, Action)>) -> io::Result<()> {
        let polled = self.devices().map(|d| PollFd::new(&d.raw, PollFlags::IN));
        let mut polled: Vec<_> = polled.collect();
        match poll(&mut polled, Some(&clock::until(until))) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error.into()),
        }
        let is_ready: Vec<_> = polled.iter().map(|p| !p.revents().is_empty()).collect();
        let (mut is_ready, now) = (is_ready.into_iter(), clock::read(CLOCK));
        let mut has_overrun = false;
        for ((path, _), node) in &mut self.nodes {
            let Some(device) = &mut node.device else {
                continue;
            };
            let read = match is_ready.next() {
                Some(true) => device.read(actions),
                _ => Ok(false),
            };
            device.sense.settle(now, actions);
            match read {
                Ok(has_lost) => has_overrun |= has_lost,
                Err(error) => node.fail(path, &error),
            }
        }
        self.pace.rest(has_overrun);
        Ok(())
    }

    fn devices(&self) -> impl Iterator<Item = &Device> {
        self.nodes.values().filter_map(|node| node.device.as_ref())
    }
}

impl Node {
    fn fail(&mut self, path: &Path, error: &io::Error) {
        self.device = None;
        let is_unplugged = Errno::from_io_error(error) == Some(Errno::NODEV);
        let text = format!("cannot read {}: {error}", path.display());
        self.trouble.note((!is_unplugged).then_some(text));
    }
}

impl Device {
    /// `None` for what neither points nor types.
    fn open(path: &Path) -> io::Result<Option<Self>> {
        let raw = open_on_clock(path, CLOCK)?;
        let shape = shape(&raw)?;
        let is_wanted = shape.is_some() || has_key(&raw, KeyCode::KEY_A);
        let sense = Sense::new(shape);
        Ok(is_wanted.then_some(Self { raw, sense }))
    }

    /// Whether the kernel's queue had run over.
    fn read(&mut self, actions: &mut Vec<(Kind, Action)>) -> io::Result<bool> {
        let mut has_lost = false;
        drain(&mut self.raw, |event| {
            has_lost |= self.sense.feed(event, actions)
        })?;
        if has_lost {
            self.sense.catch_up(shape(&self.raw)?);
        }
        Ok(has_lost)
    }
}
