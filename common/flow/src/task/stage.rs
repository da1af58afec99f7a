//! A seat with a time limit. Every way of ending early passes through here.

use mousedyn_model::movement::Movement;
use mousedyn_model::signals::Reach;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::eyes::Eyes;
use crate::screen::{Escape, Screen, Trouble};
use crate::seat::{self, Event, Key, Report, Seat, Sense, Signal};

/// A screen left alone for this many seconds ends, since whoever comes by could use it.
const IDLE: f64 = 180.0;
/// A click or a key within this many seconds of a page's appearing was meant for the one before.
const SETTLE: f64 = 0.7;

pub struct Stage<'a> {
    pub seat: &'a mut dyn Seat,
    pub escape: Escape,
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
    #[error(transparent)]
    Missing(#[from] Trouble),
    #[error(transparent)]
    Seat(#[from] seat::Error),
}

impl<'a> Stage<'a> {
    /// It ends only when left alone.
    pub fn new(seat: &'a mut dyn Seat, rng: StdRng) -> Self {
        Self {
            escape: Escape::Stop,
            rng,
            deadline: seat.now() + IDLE,
            is_fixed: false,
            eyes: None,
            unplugged: Vec::new(),
            seat,
        }
    }

    pub fn rng(&mut self) -> StdRng {
        StdRng::from_rng(&mut self.rng)
    }

    /// From now on, each reach has a look from the device of this name.
    pub(crate) fn watch_eyes(&mut self, device: &str) -> Result<(), Stop> {
        if device.is_empty() {
            return Err(Trouble::NoTracker.into());
        }
        self.seat.listen(Sense::Gaze(device))?;
        self.eyes = Some(Eyes::default());
        Ok(())
    }

    pub(crate) fn reach(&self, began: f64, movement: Movement) -> Result<Reach, Stop> {
        let look = |eyes: &Eyes| eyes.look(began, &movement).ok_or(Trouble::SilentTracker);
        let look = self.eyes.as_ref().map(look).transpose()?;
        Ok(Reach { movement, look })
    }

    /// Sets the time left, which no input then adds to.
    pub(crate) fn allow(&mut self, seconds: f64) {
        (self.deadline, self.is_fixed) = (self.seat.now() + seconds, true);
    }

    pub(crate) fn check_plugged(&self, device: u32) -> Result<(), Stop> {
        match self.unplugged.contains(&device) {
            true => Err(Stop::Unplugged),
            false => Ok(()),
        }
    }

    pub(crate) fn seconds_left(&self) -> f64 {
        self.deadline - self.seat.now()
    }

    /// Shows a screen until there is an event, or `None` when `until` comes.
    pub(crate) fn next(
        &mut self,
        screen: &Screen,
        until: Option<f64>,
    ) -> Result<Option<Event>, Stop> {
        let until = until.map_or(self.deadline, |until| until.min(self.deadline));
        let event = self.seat.next(screen, self.escape, until)?;
        if self.seconds_left() <= 0.0 {
            return Err(Stop::TimedOut);
        }
        // A tracker goes on sending when nobody is there.
        if !matches!(event, None | Some(Event::Gaze { .. })) && !self.is_fixed {
            self.deadline = self.seat.now() + IDLE;
        }
        match event {
            Some(Event::Key(Key::Escape)) => return Err(Stop::Escaped),
            Some(Event::Key(Key::Interrupt)) => return Err(Stop::Interrupted),
            Some(Event::Gaze { time, at }) => self.eyes.iter_mut().for_each(|e| e.add(time, at)),
            Some(Event::Pointer(report)) if report.signal == Signal::Unplugged => {
                self.unplugged.push(report.device);
            }
            _ => {}
        }
        Ok(event)
    }

    /// Shows a screen until Enter or a click.
    pub fn pause(&mut self, screen: &Screen) -> Result<(), Stop> {
        let settled = self.seat.now() + SETTLE;
        loop {
            match self.next(screen, None)? {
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

    /// Shows a screen until one of the keys is pressed.
    pub(crate) fn ask(&mut self, screen: &Screen, answers: &[Key]) -> Result<Key, Stop> {
        loop {
            if let Some(Event::Key(key)) = self.next(screen, None)?
                && answers.contains(&key)
            {
                return Ok(key);
            }
        }
    }

    /// Shows a screen until Y is pressed. Nothing typed for the screen before can answer it.
    pub(crate) fn confirm(&mut self, screen: &Screen) -> Result<(), Stop> {
        let settled = self.seat.now() + SETTLE;
        while self.seat.now() < settled {
            self.next(screen, Some(settled))?;
        }
        self.ask(screen, &['y', 'Y'].map(Key::Character)).map(drop)
    }
}
