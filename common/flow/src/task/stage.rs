//! A seat with a time limit. Every way of ending early passes through here.

use mousedyn_model::movement::Movement;
use mousedyn_model::signals::Reach;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::choice::Choice;
use super::eyes::Eyes;
use crate::screen::{Escape, Screen, Trouble};
use crate::seat::{self, Device, Event, Key, Report, Seat, Sense, Signal};

/// A screen left alone for this many seconds ends, since whoever comes by could use it.
pub(crate) const IDLE: f64 = 180.0;
/// A click or a key within this many seconds of a page's appearing was meant for the one before.
pub(crate) const SETTLE: f64 = 0.7;
/// So many presses with no finished movement between them come from someone who cannot see the task.
const BLIND_PRESSES: u32 = 10;

pub struct Stage<'a> {
    pub seat: &'a mut dyn Seat,
    pub escape: Escape,
    /// Tries left, including this one. `None` while no try has been lost.
    pub(crate) tries_left: Option<u32>,
    pub(crate) choice: Choice,
    rng: StdRng,
    /// Seconds for which the person may do nothing.
    patience: f64,
    deadline: f64,
    eyes: Option<Eyes>,
    /// Noted on every screen, since a device may go while none is following it.
    unplugged: Vec<u32>,
    /// Since the last finished movement, key or page.
    presses: u32,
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
    /// [`Stage::with_any_pointer`] starts again after it.
    #[error("another pointer was picked")]
    OtherPointer,
    #[error(transparent)]
    Missing(#[from] Trouble),
    #[error(transparent)]
    Seat(seat::Error),
}

impl From<seat::Error> for Stop {
    fn from(error: seat::Error) -> Self {
        match error {
            seat::Error::Escaped => Self::Escaped,
            seat::Error::Interrupted => Self::Interrupted,
            other => Self::Seat(other),
        }
    }
}

impl<'a> Stage<'a> {
    /// It ends only when left alone.
    pub fn new(seat: &'a mut dyn Seat, rng: StdRng) -> Self {
        Self {
            escape: Escape::Stop,
            tries_left: None,
            choice: Choice::new(seat.now()),
            rng,
            patience: IDLE,
            deadline: seat.now() + IDLE,
            eyes: None,
            unplugged: Vec::new(),
            presses: 0,
            seat,
        }
    }

    pub fn rng(&mut self) -> StdRng {
        StdRng::from_rng(&mut self.rng)
    }

    /// Runs steps that begin by picking a pointer, and again whenever another takes over.
    pub fn with_any_pointer<T, E>(
        &mut self,
        mut steps: impl FnMut(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        loop {
            let result = steps(self);
            if result.is_ok() || !self.choice.is_contested() {
                self.choice.close();
                return result;
            }
            self.choice.let_go();
        }
    }

    /// Forgets the pointer in hand, and how any has moved up to `seconds` from now.
    pub(crate) fn pick_afresh(&mut self, seconds: f64) {
        self.choice = Choice::new(self.seat.now() + seconds);
    }

    /// The pointer that has been moved or clicked on purpose, if any.
    pub(crate) fn picked(&mut self) -> Option<Device> {
        let Report { device, kind, .. } = self.choice.take()?;
        let listed = self.seat.devices().into_iter().find(|one| one.id == device);
        Some(listed.unwrap_or(Device {
            id: device,
            kind,
            name: String::new(),
            is_held: false,
        }))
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

    pub(crate) fn reach(&mut self, began: f64, movement: Movement) -> Result<Reach, Stop> {
        self.renew();
        let look = |eyes: &Eyes| eyes.look(began, &movement).ok_or(Trouble::SilentTracker);
        let look = self.eyes.as_ref().map(look).transpose()?;
        Ok(Reach { movement, look })
    }

    /// Sets for how many seconds the person may do nothing, from now and after each thing they do.
    pub(crate) fn allow(&mut self, seconds: f64) {
        self.patience = seconds;
        self.renew();
    }

    /// The person has done something.
    pub(crate) fn renew(&mut self) {
        (self.deadline, self.presses) = (self.seat.now() + self.patience, 0);
    }

    /// A pointer was used. In a window that shows nothing, since it may be tried in puzzlement.
    pub(crate) fn stir(&mut self) {
        if !self.seat.may_be_hidden() {
            self.renew();
        }
    }

    pub(crate) fn is_unplugged(&self, device: u32) -> bool {
        self.unplugged.contains(&device)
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
        match event {
            Some(Event::Key(Key::Escape)) => return Err(Stop::Escaped),
            Some(Event::Key(Key::Interrupt)) => return Err(Stop::Interrupted),
            // Neither gaze nor motion shows that someone is there: pointers drift.
            Some(Event::Gaze { time, at }) => self.eyes.iter_mut().for_each(|e| e.add(time, at)),
            Some(Event::Pointer(report)) => match report.signal {
                Signal::Unplugged => self.unplugged.push(report.device),
                Signal::Button { is_down } | Signal::Tap { is_down } => {
                    self.presses += u32::from(is_down);
                    self.stir();
                }
                _ => {}
            },
            Some(Event::Key(_) | Event::Stroke { .. }) => self.renew(),
            None => {}
        }
        if self.presses >= BLIND_PRESSES {
            return Err(seat::Error::Hidden.into());
        }
        match event.is_some_and(|event| self.choice.feed(event)) {
            true => Err(Stop::OtherPointer),
            false => Ok(event),
        }
    }

    /// Shows a screen until Enter or a click.
    pub fn pause(&mut self, screen: &Screen) -> Result<(), Stop> {
        let settled = self.seat.now() + SETTLE;
        let is_click = |one: Report| seat::is_down(one.signal) == Some(false) && one.time > settled;
        loop {
            match self.next(screen, None)? {
                Some(Event::Key(Key::Enter)) => return Ok(()),
                Some(Event::Pointer(report)) if is_click(report) => {
                    self.renew();
                    return Ok(());
                }
                _ => {}
            }
        }
    }

    /// Shows a screen until one of the keys is pressed. A capital counts as its small letter.
    pub(crate) fn ask(&mut self, screen: &Screen, answers: &[Key]) -> Result<Key, Stop> {
        loop {
            let key = match self.next(screen, None)? {
                Some(Event::Key(Key::Character(c))) => Key::Character(c.to_ascii_lowercase()),
                Some(Event::Key(key)) => key,
                _ => continue,
            };
            if answers.contains(&key) {
                return Ok(key);
            }
        }
    }

    /// The same for a weighty question, which nothing typed for the screen before can answer.
    pub(crate) fn ask_with_care(&mut self, screen: &Screen, answers: &[Key]) -> Result<Key, Stop> {
        let settled = self.seat.now() + SETTLE;
        while self.seat.now() < settled {
            self.next(screen, Some(settled))?;
        }
        self.ask(screen, answers)
    }

    pub(crate) fn confirm(&mut self, screen: &Screen) -> Result<(), Stop> {
        self.ask_with_care(screen, &[Key::YES]).map(drop)
    }
}
