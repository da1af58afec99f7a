//! The device in use: how it is picked from among several, and how it works through the task.

use std::collections::BTreeMap;

use mousedyn_model::device::{Kind, Speed};
use mousedyn_model::movement::Point;
use mousedyn_model::run::{Input, Run};
use mousedyn_model::signals::Reach;
use mousedyn_model::task::FIELD;
use rand::rngs::StdRng;

use super::stage::{Stage, Stop};
use crate::screen::{Part, Progress, Screen};
use crate::seat::{Event, Key, Report, Signal};

/// Pixels that a device must travel to be picked, so that a nudged desk picks none.
const DELIBERATE: f64 = 150.0;
const SPEED_STEP: f64 = 1.25;

#[derive(Clone, Copy, Debug)]
pub struct Hand {
    pub(crate) device: u32,
    pub kind: Kind,
    pub speed: Speed,
    at: Point,
}

/// Follows every device, until one has been moved on purpose.
#[derive(Default)]
pub(crate) struct Picker(BTreeMap<u32, (Hand, Point)>);

/// A fresh task, under way.
pub(crate) struct Moves {
    run: Run<StdRng>,
    part: Part,
}

impl Hand {
    pub(crate) fn at(&self) -> Point {
        self.at
    }

    /// Gives an event's time and meaning. It also takes the keys that change the speed.
    pub(crate) fn follow(
        &mut self,
        event: Option<Event>,
        part: Part,
    ) -> Result<Option<(f64, Input)>, Stop> {
        let factor = match event {
            Some(Event::Pointer(report)) => {
                return Ok(self.input(report)?.map(|input| (report.time, input)));
            }
            Some(Event::Key(Key::Character('+' | '='))) => SPEED_STEP,
            Some(Event::Key(Key::Character('-'))) => 1.0 / SPEED_STEP,
            _ => 1.0,
        };
        if part.is_adjustable() {
            self.speed = self.speed.times(factor);
        }
        Ok(None)
    }

    /// What a report means for this hand, if anything.
    fn input(&mut self, report: Report) -> Result<Option<Input>, Stop> {
        let is_own = report.device == self.device;
        let click = |is_down| {
            if is_down {
                Input::Pressed
            } else {
                Input::Released
            }
        };
        let gain = self.speed.pixels_per_unit();
        let to = match report.signal {
            _ if !is_own => return Ok(None),
            Signal::Button { is_down } | Signal::Tap { is_down } => {
                return Ok(Some(click(is_down)));
            }
            Signal::Lost => return Ok(Some(Input::Lost)),
            Signal::Plugged => return Ok(None),
            Signal::Unplugged => return Err(Stop::Unplugged),
            Signal::Motion(by) => Point::new(self.at.x + by.x * gain, self.at.y + by.y * gain),
            Signal::Place(share) => Point::new(share.x * FIELD.x, share.y * FIELD.y),
        };
        self.at = Point::new(
            to.x.clamp(0.0, FIELD.x - 1.0),
            to.y.clamp(0.0, FIELD.y - 1.0),
        );
        Ok(Some(Input::Moved(self.at)))
    }

    /// How far a report moves this hand to the right, with no edge to stop it.
    pub(crate) fn sideways(&mut self, report: Report) -> Result<f64, Stop> {
        self.input(report)?;
        Ok(match report.signal {
            Signal::Motion(by) if report.device == self.device => {
                by.x * self.speed.pixels_per_unit()
            }
            _ => 0.0,
        })
    }
}

impl Picker {
    pub fn feed(&mut self, report: Report, speed: Speed) -> Option<Hand> {
        if !matches!(report.signal, Signal::Motion(_) | Signal::Place(_)) {
            return None;
        }
        let (hand, from) = self.0.entry(report.device).or_insert_with(|| {
            // A tablet's first place tells only where it was.
            let share = match report.signal {
                Signal::Place(share) => share,
                _ => Point::new(0.5, 0.5),
            };
            let hand = Hand {
                device: report.device,
                kind: report.kind,
                speed,
                at: Point::new(share.x * FIELD.x, share.y * FIELD.y),
            };
            (hand, hand.at)
        });
        hand.input(report).ok()?;
        (hand.at.distance(*from) >= DELIBERATE).then_some(*hand)
    }
}

impl Moves {
    pub fn new(stage: &mut Stage<'_>, hand: &Hand, part: Part) -> Self {
        let run = Run::new(stage.rng(), hand.at, stage.seat.now());
        Self { run, part }
    }

    pub fn next(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        progress: Progress,
    ) -> Result<Reach, Stop> {
        loop {
            stage.check_plugged(hand.device)?;
            let field = Screen::Field {
                target: self.run.target(),
                pointer: hand.at,
                part: self.part,
                progress,
            };
            let event = stage.next(&field, self.run.due())?;
            if event.is_none() {
                self.run.tick(stage.seat.now());
            }
            if let Some((time, input)) = hand.follow(event, self.part)?
                && let Some(made) = self.run.feed(time, input)
            {
                return stage.reach(time - made.seconds(), made);
            }
        }
    }

    /// The next `of` movements.
    pub fn take(
        mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        of: usize,
    ) -> Result<Vec<Reach>, Stop> {
        let next = |done| self.next(stage, hand, Progress { done, of });
        (0..of).map(next).collect()
    }
}
