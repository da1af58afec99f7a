//! A fresh series of targets, under way.

use mousedyn_model::run::Run;
use mousedyn_model::signals::Reach;
use rand::rngs::StdRng;

use super::hand::Hand;
use super::stage::{Stage, Stop};
use crate::screen::{Part, Progress, Screen};

pub struct Moves {
    run: Run<StdRng>,
    part: Part,
}

impl Moves {
    pub fn new(stage: &mut Stage<'_>, hand: &Hand, part: Part) -> Self {
        let run = Run::new(stage.rng(), hand.at(), stage.seat.now());
        Self { run, part }
    }

    pub fn next(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        progress: Progress,
    ) -> Result<Reach, Stop> {
        loop {
            let field = Screen::Field {
                target: self.run.target(),
                pointer: hand.at(),
                part: self.part,
                progress,
                facts: hand.facts(stage),
            };
            let event = hand.next(stage, &field, self.run.due())?;
            if event.is_none() {
                self.run.tick(stage.seat.now());
            }
            if let Some((time, input)) = hand.follow(stage, event, self.part.is_adjustable())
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
