//! A seat with a title and a time limit. Every way of ending early passes through here.

use mousedyn_console::input::{Report, Signal};
use mousedyn_console::seat::{self, Event, Key, Seat, Sense, cannot};
use mousedyn_console::view::{Body, Page, View};
use mousedyn_model::movement::Movement;
use mousedyn_model::signals::Reach;
use rand::SeedableRng;
use rand::rngs::{StdRng, SysRng};

use crate::eyes::Eyes;

pub type Keys = &'static [(&'static str, &'static str)];

/// A screen left alone for this many seconds ends, since whoever comes by could use it.
const IDLE: f64 = 180.0;
/// A click within this many seconds of a page's appearing was meant for the screen before.
const SETTLE: f64 = 0.7;

pub struct Stage<'a> {
    pub seat: &'a mut dyn Seat,
    pub title: String,
    rng: StdRng,
    deadline: f64,
    is_fixed: bool,
    eyes: Option<Eyes>,
    /// Noted on every screen, since a device may go while none is following it.
    unplugged: Vec<u32>,
}

#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("cancelled")]
    Escaped,
    #[error("cancelled")]
    Interrupted,
    #[error("timed out")]
    TimedOut,
    #[error("the pointer was unplugged")]
    Unplugged,
    /// Says which device is not there.
    #[error("{0}")]
    Missing(String),
    #[error(transparent)]
    Seat(#[from] seat::Error),
}

impl<'a> Stage<'a> {
    /// With no `seconds`, it ends only when left alone.
    pub fn new(seat: &'a mut dyn Seat, title: String, seconds: Option<f64>) -> Result<Self, Stop> {
        Ok(Self {
            rng: fresh_rng()?,
            deadline: seat.now() + seconds.unwrap_or(IDLE),
            is_fixed: seconds.is_some(),
            eyes: None,
            unplugged: Vec::new(),
            seat,
            title,
        })
    }

    /// Makes the targets the same every time, for a simulation.
    #[must_use]
    pub fn seeded(self, seed: u64) -> Self {
        let rng = StdRng::seed_from_u64(seed);
        Self { rng, ..self }
    }

    pub fn rng(&mut self) -> StdRng {
        StdRng::from_rng(&mut self.rng)
    }

    /// From now on, each step has a look from the device of this name.
    pub fn watch_eyes(&mut self, device: &str) -> Result<(), Stop> {
        if device.is_empty() {
            return Err(Stop::Missing("the settings name no gaze-device".to_owned()));
        }
        self.seat.listen(Sense::Gaze(device))?;
        self.eyes = Some(Eyes::default());
        Ok(())
    }

    pub(crate) fn step(&self, began: f64, movement: Movement) -> Result<Reach, Stop> {
        let look = self.eyes.as_ref().map(|eyes| eyes.look(began, &movement));
        Ok(Reach {
            look: look.transpose()?,
            movement,
        })
    }

    /// Sets the time left.
    pub fn allow(&mut self, seconds: f64) {
        self.deadline = self.seat.now() + seconds;
    }

    pub(crate) fn check_plugged(&self, device: u32) -> Result<(), Stop> {
        match self.unplugged.contains(&device) {
            true => Err(Stop::Unplugged),
            false => Ok(()),
        }
    }

    pub fn seconds_left(&self) -> f64 {
        self.deadline - self.seat.now()
    }

    /// Shows a screen until there is an event, or `None` when `until` comes.
    pub fn next(
        &mut self,
        body: Body,
        keys: Keys,
        until: Option<f64>,
    ) -> Result<Option<Event>, Stop> {
        let title = self.title.clone();
        let until = until.map_or(self.deadline, |until| until.min(self.deadline));
        let event = self.seat.next(&View { title, keys, body }, until)?;
        if self.seconds_left() <= 0.0 {
            return Err(Stop::TimedOut);
        }
        // A tracker goes on sending when nobody is there.
        if !matches!(event, None | Some(Event::Gaze { .. })) && !self.is_fixed {
            self.deadline = self.deadline.max(self.seat.now() + IDLE);
        }
        match event {
            Some(Event::Key(Key::Escape)) => Err(Stop::Escaped),
            Some(Event::Key(Key::Interrupt)) => Err(Stop::Interrupted),
            Some(Event::Gaze { time, at }) => {
                self.eyes.iter_mut().for_each(|eyes| eyes.add(time, at));
                Ok(event)
            }
            Some(Event::Pointer(Report {
                device,
                signal: Signal::Unplugged,
                ..
            })) => {
                self.unplugged.push(device);
                Ok(event)
            }
            other => Ok(other),
        }
    }

    /// Shows a screen until Enter or a click.
    pub fn pause(&mut self, body: &Body, keys: Keys) -> Result<(), Stop> {
        let settled = self.seat.now() + SETTLE;
        loop {
            match self.next(body.clone(), keys, None)? {
                Some(Event::Key(Key::Enter)) => return Ok(()),
                Some(Event::Pointer(Report {
                    signal: Signal::Button { is_down: false } | Signal::Tap { is_down: false },
                    time,
                    ..
                })) if time > settled => return Ok(()),
                _ => {}
            }
        }
    }

    /// Shows a page until one of the keys is pressed.
    pub fn ask(&mut self, page: &Page, keys: Keys, answers: &[Key]) -> Result<Key, Stop> {
        loop {
            if let Some(Event::Key(key)) = self.next(Body::Page(page.clone()), keys, None)?
                && answers.contains(&key)
            {
                return Ok(key);
            }
        }
    }
}

pub fn fresh_rng() -> Result<StdRng, seat::Error> {
    let rng = StdRng::try_from_rng(&mut SysRng).map_err(std::io::Error::other);
    rng.map_err(cannot("get random numbers"))
}
