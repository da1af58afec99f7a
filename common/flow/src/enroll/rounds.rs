//! Rounds of the task, each after a rest.

use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::secret::Path;
use mousedyn_model::signals::Reach;
use mousedyn_model::task::ROUND;

use crate::screen::{Escape, Part, Progress, Screen, Shortfall};
use crate::seat::Key;
use crate::task::hand::Hand;
use crate::task::moves::Moves;
use crate::task::path;
use crate::task::stage::{Stage, Stop};

pub struct Rounds<'a> {
    /// Moving along a path that one knows is unlike reacting to targets, so each is enrolled as
    /// it is used.
    path: Option<&'a Path>,
    made: Vec<Vec<Reach>>,
}

impl<'a> Rounds<'a> {
    pub fn record(stage: &mut Stage<'_>, hand: &mut Hand, of: usize) -> Result<Self, Stop> {
        let mut rounds = Self::new(None);
        rounds.go_on(stage, hand, of).map(|()| rounds)
    }

    pub(super) fn new(path: Option<&'a Path>) -> Self {
        let made = Vec::new();
        Self { path, made }
    }

    /// Records rounds until there are so many.
    pub(super) fn go_on(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        of: usize,
    ) -> Result<(), Stop> {
        let mut left = self.made.len()..of;
        left.try_for_each(|done| self.add(stage, hand, &Screen::Rest(Progress { done, of }), of))
    }

    pub fn movements(&self) -> Vec<Vec<Movement>> {
        let movements = |round: &Vec<Reach>| round.iter().map(|r| r.movement.clone()).collect();
        self.made.iter().map(movements).collect()
    }

    pub fn journal(&self) -> Journal {
        let looks = |round: &Vec<Reach>| round.iter().map(|reach| reach.look.clone()).collect();
        let looks: Option<_> = self.made.iter().map(looks).collect::<Option<Vec<Vec<_>>>>();
        Journal::new(self.movements()).with_looks(looks.unwrap_or_default())
    }

    pub(super) fn one_more(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        why: Shortfall,
    ) -> Result<(), Stop> {
        self.add(stage, hand, &Screen::OneMoreRound(why), self.made.len() + 1)
    }

    fn add(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        rest: &Screen,
        of: usize,
    ) -> Result<(), Stop> {
        let done = self.made.len();
        let part = Part::Round(Progress { done, of });
        let round = resumable(stage, hand, |stage, hand| {
            stage.pause(rest)?;
            let Some(path) = self.path else {
                return Moves::new(stage, hand, part).take(stage, hand, ROUND);
            };
            let first = path::repeat(stage, hand, path, part)?;
            Ok([first, path::repeat(stage, hand, path, part)?].concat())
        })?;
        self.made.push(round);
        Ok(())
    }
}

/// A stray Esc costs one step, not minutes of work.
pub(super) fn resumable<T>(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    step: impl Fn(&mut Stage<'_>, &mut Hand) -> Result<T, Stop>,
) -> Result<T, Stop> {
    loop {
        stage.escape = Escape::Pause;
        let result = step(stage, hand);
        stage.escape = Escape::Stop;
        match result {
            Err(Stop::Escaped) => drop(stage.ask(&Screen::Paused, &[Key::Enter])?),
            done => return done,
        }
    }
}
