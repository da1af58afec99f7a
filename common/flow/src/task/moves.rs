//! A fresh series of targets, under way.

use mousedyn_model::run::Run;
use mousedyn_model::signals::Reach;
use rand::rngs::StdRng;

use super::hand::Hand;
use super::stage::{Stage, Stop};
use crate::screen::{Part, Progress, Screen};

/// Seconds for which the pointer may rest on a target before the screen says that no click came.
pub(super) const UNCLICKED: f64 = 4.0;

pub struct Moves {
    run: Run<StdRng>,
    part: Part,
}

impl Moves {
    pub fn new(stage: &mut Stage<'_>, hand: &mut Hand, part: Part) -> Self {
        let mut run = Run::new(stage.rng(), hand.at(), stage.seat.now());
        if std::mem::take(&mut hand.is_poised) {
            run.begin_here(stage.seat.now());
        }
        Self { run, part }
    }

    pub fn next(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        progress: Progress,
    ) -> Result<Reach, Stop> {
        if let Some(made) = stage.seat.recorded() {
            return hand.finish(stage, stage.seat.now(), made);
        }
        let mut hint_due = None;
        loop {
            let (target, now) = (self.run.target(), stage.seat.now());
            let is_on_target = target.is_ok_and(|target| target.contains(hand.at()));
            hint_due = is_on_target.then(|| hint_due.unwrap_or(now + UNCLICKED));
            let field = Screen::Field {
                target,
                pointer: hand.at(),
                part: self.part,
                progress,
                facts: hand.facts(stage),
                unclicked: hint_due.filter(|due| now >= *due).map(|_| hand.device.kind),
            };
            let until = [self.run.due(), hint_due.filter(|due| now < *due)];
            let event = hand.next(stage, &field, until.into_iter().flatten().reduce(f64::min))?;
            if event.is_none() {
                self.run.tick(stage.seat.now());
            }
            let speed = hand.speed;
            let input = hand.follow(stage, event, self.part.is_adjustable());
            // A speed that is set at the first target then has a whole sitting, and is remembered.
            if hand.speed != speed && progress.done == 0 {
                self.run.begin_here(stage.seat.now());
            }
            if let Some((time, input)) = input
                && let Some(made) = self.run.feed(time, input)
            {
                return hand.finish(stage, time - made.seconds(), made);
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
