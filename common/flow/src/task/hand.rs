//! The pointer in hand: where it is, how fast it goes, and its return after it was unplugged.

use mousedyn_model::device::{Kind, Speed};
use mousedyn_model::movement::{Movement, Point};
use mousedyn_model::run::Input;
use mousedyn_model::signals::Reach;
use mousedyn_model::task::{FIELD, TARGET_WIDTH};

use super::stage::{Stage, Stop};
use crate::screen::{Facts, Screen};
use crate::seat::{Device, Event, Key, Report, Signal};

pub(crate) const SPEED_STEP: f64 = 1.25;
/// Seconds by which the start of a movement may be off, as it is worked out from its end.
const ROUNDING: f64 = 1e-6;
/// The time that is left is shown from this many seconds on.
const COUNTDOWN: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Hand {
    pub device: Device,
    pub speed: Speed,
    at: Point,
    /// Where the pointer was when it last showed that someone is there.
    seen_at: Point,
    /// The pointers that were there beside it, none of which can be this one come back.
    others: Vec<u32>,
    /// When + or - was last pressed, and how many movements have been made wholly since.
    adjusted: f64,
    steady: usize,
    /// Whether it has just clicked and is at rest, so that a task needs no start point.
    pub(crate) is_poised: bool,
}

impl Hand {
    /// Until it has clicked, a pointer of one of the `rivals` can take over.
    pub(crate) fn take(
        stage: &mut Stage<'_>,
        device: Device,
        speed: Speed,
        rivals: &[Kind],
    ) -> Self {
        stage.choice.hold(device.id, rivals);
        stage.renew();
        let at = Point::new(FIELD.x / 2.0, FIELD.y / 2.0);
        Self {
            device,
            speed,
            at,
            seen_at: at,
            others: stage.seat.devices().iter().map(|other| other.id).collect(),
            adjusted: f64::NEG_INFINITY,
            steady: 0,
            is_poised: false,
        }
    }

    pub(crate) fn at(&self) -> Point {
        self.at
    }

    /// How many of the latest movements were made at the present speed.
    pub(crate) fn steady(&self) -> usize {
        self.steady
    }

    pub(crate) fn facts(&self, stage: &Stage<'_>) -> Facts {
        let left = stage.seconds_left();
        let usual = self.device.kind.usual_speed();
        Facts {
            speed: self.speed.pixels_per_unit() / usual.pixels_per_unit(),
            tries_left: stage.tries_left,
            seconds_left: (left <= COUNTDOWN).then_some(left.ceil() as u32),
        }
    }

    /// Shows a screen until there is an event, `until` comes, or the countdown changes. A pointer
    /// that was unplugged is waited for, and its return reads as lost input.
    pub(crate) fn next(
        &mut self,
        stage: &mut Stage<'_>,
        screen: &Screen,
        until: Option<f64>,
    ) -> Result<Option<Event>, Stop> {
        if stage.is_unplugged(self.device.id) {
            self.regain(stage)?;
            return Ok(Some(Event::Pointer(Report {
                device: self.device.id,
                kind: self.device.kind,
                time: stage.seat.now(),
                signal: Signal::Lost,
            })));
        }
        let left = stage.seconds_left();
        // Just past the whole second, so that rounding cannot show the old one again.
        let tick = stage.seat.now() + left - (left.ceil() - 1.0).min(COUNTDOWN) + 0.01;
        stage.next(screen, Some(until.map_or(tick, |until| until.min(tick))))
    }

    /// Gives an event's time and meaning. Where `is_adjustable`, + and - change the speed.
    pub(crate) fn follow(
        &mut self,
        stage: &mut Stage<'_>,
        event: Option<Event>,
        is_adjustable: bool,
    ) -> Option<(f64, Input)> {
        let factor = match event? {
            Event::Pointer(report) => return Some((report.time, self.input(stage, report)?)),
            Event::Key(Key::Character('+' | '=')) => SPEED_STEP,
            Event::Key(Key::Character('-')) => 1.0 / SPEED_STEP,
            _ => return None,
        };
        if is_adjustable {
            self.speed = self.speed.times(factor);
            (self.adjusted, self.steady) = (stage.seat.now(), 0);
        }
        None
    }

    /// Takes each finished movement, with the time at which it began.
    pub(crate) fn finish(
        &mut self,
        stage: &mut Stage<'_>,
        began: f64,
        movement: Movement,
    ) -> Result<Reach, Stop> {
        self.steady += usize::from(began + ROUNDING >= self.adjusted);
        stage.reach(began, movement)
    }

    /// How far a report moves this hand to the right, with no edge to stop it.
    pub(crate) fn sideways(&mut self, stage: &mut Stage<'_>, report: Report) -> f64 {
        match (self.input(stage, report), report.signal) {
            (Some(_), Signal::Motion(by)) => by.x * self.speed.pixels_per_unit(),
            _ => 0.0,
        }
    }

    fn input(&mut self, stage: &mut Stage<'_>, report: Report) -> Option<Input> {
        let gain = self.speed.pixels_per_unit();
        let to = match report.signal {
            _ if report.device != self.device.id => return None,
            Signal::Button { is_down } | Signal::Tap { is_down } => {
                return Some(match is_down {
                    true => Input::Pressed,
                    false => Input::Released,
                });
            }
            Signal::Lost => return Some(Input::Lost),
            Signal::Plugged | Signal::Unplugged => return None,
            Signal::Motion(by) => Point::new(self.at.x + by.x * gain, self.at.y + by.y * gain),
            Signal::Place(share) => Point::new(share.x * FIELD.x, share.y * FIELD.y),
        };
        self.at = Point::new(
            to.x.clamp(0.0, FIELD.x - 1.0),
            to.y.clamp(0.0, FIELD.y - 1.0),
        );
        // A tremble never gets this far, and a drift ends at the field's edge.
        if self.at.distance(self.seen_at) >= TARGET_WIDTH {
            self.seen_at = self.at;
            stage.stir();
        }
        Some(Input::Moved(self.at))
    }

    fn regain(&mut self, stage: &mut Stage<'_>) -> Result<(), Stop> {
        let Device { id, kind, .. } = self.device;
        stage.choice.reopen(id);
        stage.renew();
        loop {
            let is_back = |device: &Device| {
                (device.kind, &device.name) == (kind, &self.device.name)
                    && !device.is_held
                    && !self.others.contains(&device.id)
                    && !stage.is_unplugged(device.id)
            };
            if let Some(back) = stage.seat.devices().into_iter().find(is_back) {
                stage.choice.reopen(back.id);
                stage.renew();
                self.device = back;
                return Ok(());
            }
            match stage.next(&Screen::Unplugged(kind), None) {
                Err(Stop::TimedOut) => return Err(Stop::Unplugged),
                other => other?,
            };
        }
    }
}
