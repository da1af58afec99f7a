//! Reads every pointer and keyboard of seat0, and grabs none.
//!
//! It has a thread of its own: at 1 kHz the kernel queues 42 ms, and logind can take longer.

use std::convert::Infallible;
use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use anyhow::Context;
use evdev::KeyCode;
use mousedyn_input::Desk;
use mousedyn_model::device::Kind;
use mousedyn_system::clock;
use mousedyn_system::input::{News, Reader};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::time::ClockId;

use super::interpreter::Interpreter;
use super::log::Trouble;
use super::pace::Pace;
use crate::action::Action;

/// Seconds between questions to logind, while there is input.
pub const BATCH: f64 = 3.0;
/// Unlike the monotonic clock it runs on in suspend, so that a night asleep is an absence.
const CLOCK: ClockId = ClockId::Boottime;

pub struct Listener(Receiver<anyhow::Result<Heard>>);

pub struct Heard {
    pub actions: Vec<(Kind, Action)>,
    pub devices: Vec<String>,
}

impl Listener {
    pub fn start() -> io::Result<Self> {
        let reader = Reader::open(CLOCK, |node| {
            let (description, name) = (node.describe()?, node.name().unwrap_or("unnamed"));
            let is_wanted = Desk::wants(&description) || node.has_key(KeyCode::KEY_A);
            Ok(is_wanted.then(|| (name.to_owned(), Interpreter::new(description))))
        })?;
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let Err(error) = run(reader, &sender);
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

fn run(
    mut reader: Reader<(String, Interpreter)>,
    to: &Sender<anyhow::Result<Heard>>,
) -> anyhow::Result<Infallible> {
    let (mut actions, mut pace, mut trouble) = (Vec::new(), Pace::default(), Trouble::default());
    loop {
        // Nothing announces that a device which has failed works again.
        reader.scan(|_, _| {});
        trouble.note(
            reader
                .take_fault()
                .map(|fault| format!("cannot read {fault}")),
        );
        to.send(Ok(Heard {
            actions: std::mem::take(&mut actions),
            devices: reader.devices().map(|(name, _)| name.clone()).collect(),
        }))?;
        let due = clock::now() + BATCH;
        while clock::now() < due {
            let mut polled = [PollFd::new(&reader, PollFlags::IN)];
            match poll(&mut polled, Some(&clock::until(due))) {
                Ok(_) | Err(Errno::INTR) => {}
                Err(error) => return Err(error).context("cannot wait for input"),
            }
            let (now, mut has_overrun) = (clock::read(CLOCK), false);
            reader.read(|(_, interpreter), news| match news {
                News::Event(event) => interpreter.feed(event, &mut actions),
                News::Overrun(description) => {
                    has_overrun = true;
                    interpreter.catch_up(description);
                }
                News::Plugged | News::Unplugged => {}
            });
            for (_, interpreter) in reader.devices() {
                interpreter.settle(now, &mut actions);
            }
            pace.rest(has_overrun);
        }
    }
}
