//! Rounds of the task, each after a rest.

use mousedyn_console::seat::Key;
use mousedyn_console::view::{Body, Figure, Page, Progress, Tone};
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::secret::Path;
use mousedyn_model::signals::Reach;
use mousedyn_model::task::ROUND;

use crate::hand::{Hand, Moves};
use crate::path;
use crate::stage::{Keys, Stage, Stop};
use crate::warm_up::pick;

pub(crate) const PAUSE: Keys = &[("Esc", "pause")];
pub(crate) const GO_ON: Keys = &[("Click or Enter", "go on"), ("Esc", "pause")];

pub struct Rounds<'a> {
    /// Moving along a path that one knows is unlike reacting to targets, so each is enrolled as
    /// it is used.
    path: Option<&'a Path>,
    made: Vec<Vec<Reach>>,
}

impl<'a> Rounds<'a> {
    pub fn record(
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        count: usize,
        path: Option<&'a Path>,
    ) -> Result<Self, Stop> {
        let mut rounds = Self {
            path,
            made: Vec::new(),
        };
        for done in 0..count {
            let label = format!("Round {} of {count}", done + 1);
            let (heading, advice) = match done {
                0 => ("Ready", "From here on your movements count. Do not hurry."),
                _ => ("Rest", "Let go for a moment, and loosen your hand."),
            };
            let progress = Progress {
                label: format!("Next: {}", label.to_lowercase()),
                done,
                of: count,
            };
            let page = Page::new(heading)
                .line(advice)
                .figure(Figure::Progress(progress));
            rounds.add(stage, hand, page, &label)?;
        }
        Ok(rounds)
    }

    pub fn movements(&self) -> Vec<Vec<Movement>> {
        let movements =
            |round: &Vec<Reach>| round.iter().map(|step| step.movement.clone()).collect();
        self.made.iter().map(movements).collect()
    }

    pub fn enrollment(&self) -> Journal {
        let looks = |round: &Vec<Reach>| round.iter().map(|step| step.look.clone()).collect();
        let looks: Option<_> = self.made.iter().map(looks).collect::<Option<Vec<Vec<_>>>>();
        Journal::new(self.movements()).with_looks(looks.unwrap_or_default())
    }

    pub(crate) fn one_more(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        why: &str,
    ) -> Result<(), Stop> {
        let label = format!("Round {}", self.made.len() + 1);
        self.add(stage, hand, Page::new("One more round").line(why), &label)
    }

    fn add(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        rest: Page,
        label: &str,
    ) -> Result<(), Stop> {
        let rest = Body::Page(rest);
        let round = resumable(stage, hand, |stage, hand| {
            stage.pause(&rest, GO_ON)?;
            let Some(path) = self.path else {
                return Moves::new(stage, hand, PAUSE).take(stage, hand, label, ROUND);
            };
            let first = path::repeat(stage, hand, path, label)?;
            Ok([
                first,
                path::repeat(stage, hand, path, &format!("{label}, again"))?,
            ]
            .concat())
        })?;
        self.made.push(round);
        Ok(())
    }
}

/// A stray Esc or a loose cable costs one step, not minutes of work.
pub(crate) fn resumable<T>(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    step: impl Fn(&mut Stage<'_>, &mut Hand) -> Result<T, Stop>,
) -> Result<T, Stop> {
    loop {
        match step(stage, hand) {
            Err(Stop::Escaped) => {
                let page = Page::new("Paused").line("If you stop now, nothing is kept.");
                stage.ask(&page, &[("Enter", "go on"), ("Esc", "stop")], &[Key::Enter])?;
            }
            Err(Stop::Unplugged) => {
                let page = Page::new(format!("The {} was unplugged", hand.kind))
                    .tone(Tone::Bad)
                    .line("Plug it in again, and move it.");
                let speed = hand.speed;
                *hand = pick(stage, &page, Some(hand.kind), None)?;
                hand.speed = speed;
            }
            done => return done,
        }
    }
}
