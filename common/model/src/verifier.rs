//! The decision at login: movement by movement, until the evidence is clear.

use crate::gaze::Look;
use crate::keys::Typing;
use crate::movement::Movement;
use crate::pointer::Evidence;
use crate::replay::Fingerprint;
use crate::signals::{Attempt, Tally};
use crate::template::{Judgement, Strictness, Template};

/// Usable movements that any match needs.
pub const FEWEST: usize = 8;
/// Movements after which there is a verdict, however close.
pub const MOST: usize = 24;

/// Each chance to stop is a chance for a stranger, so stopping early takes a score this far above
/// the threshold at [`FEWEST`] movements. The margin falls to nothing at [`MOST`].
const EARLY_MATCH: f64 = 2.2;
/// An attempt is given up when it is this far below the threshold, at [`FEWEST`] and near [`MOST`].
const HOPELESS: (f64, f64) = (11.0, 3.5);
/// The most that typing and gaze together add, so that they cannot carry a stranger's hand far.
const MOST_CREDIT: f64 = 3.0;

pub struct Verifier<'a> {
    template: &'a Template,
    strictness: Strictness,
    earlier: &'a [Fingerprint],
    movements: Vec<Movement>,
    evidence: Vec<Evidence>,
    others: Tally<'a>,
    /// It waits for its movement.
    look: Option<Look>,
    score: Option<f64>,
    /// Once given it stands, so that going on is no second chance.
    outcome: Option<Result<(), Reason>>,
    /// Of what came after the verdict. It was not weighed, but it could have been recorded.
    late: Vec<Fingerprint>,
}

#[derive(Debug, PartialEq)]
#[must_use]
pub enum Verdict {
    Matched(Match),
    Mismatched(Reason),
}

/// Proof that an attempt matched. Only [`Verifier`] makes one.
#[derive(Debug, PartialEq)]
pub struct Match(());

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("the movements are unlike the owner's")]
    Unlike,
    #[error("too few usable movements")]
    TooLittle,
    #[error("a movement repeats an earlier one")]
    Replayed,
}

impl<'a> Verifier<'a> {
    /// `earlier` are the movements of past logins, which must not come again.
    pub fn new(template: &'a Template, strictness: Strictness, earlier: &'a [Fingerprint]) -> Self {
        Self {
            template,
            strictness,
            earlier,
            movements: Vec::with_capacity(MOST),
            evidence: Vec::with_capacity(MOST),
            others: Tally::new(template.others()),
            look: None,
            score: None,
            outcome: None,
            late: Vec::new(),
        }
    }

    /// Call it once, before the movements. A template without typing takes no notice.
    pub fn add_typing(&mut self, typing: Typing) {
        self.others.add_typing(&typing);
    }

    /// Call it just before adding the movement to the same target.
    pub fn add_look(&mut self, look: Look) {
        self.look = Some(look);
    }

    /// `None` asks for another movement.
    pub fn add(&mut self, movement: Movement) -> Option<Verdict> {
        let look = self.look.take();
        if self.outcome.is_some() {
            self.late.extend(Fingerprint::of(&movement));
            self.late.extend(look.as_ref().map(Look::fingerprint));
        } else {
            self.weigh(&movement, look.as_ref());
            self.movements.push(movement);
            self.score = self.fuse();
            if self.movements.len() >= MOST || self.is_clear() {
                self.outcome = Some(self.decide());
            }
        }
        self.outcome.map(verdict)
    }

    /// The verdict when no more movements will come.
    pub fn conclude(&self) -> Verdict {
        verdict(self.outcome.unwrap_or_else(|| self.decide()))
    }

    /// Higher for the owner. `None` while there is too little to go by.
    pub fn score(&self) -> Option<f64> {
        self.score
    }

    /// The score that a match needs if no more movements come.
    pub fn threshold(&self) -> f64 {
        match self.strictness {
            Strictness::Lenient => -1.5,
            Strictness::Balanced => 0.0,
            Strictness::Strict => 1.5,
        }
    }

    /// Those that the verdict rests on.
    pub fn movements(&self) -> &[Movement] {
        &self.movements
    }

    /// Of all that was added, also after the verdict. They are a later login's `earlier`.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let moved = self.movements.iter().filter_map(Fingerprint::of);
        let rest = self.others.fingerprints().chain(&self.late);
        moved.chain(rest.cloned()).collect()
    }

    /// Decides as login would, and then scores the whole attempt.
    pub(crate) fn play(mut self, attempt: &Attempt) -> Judgement {
        if let Some(typing) = &attempt.typing {
            self.others.add_typing(typing);
        }
        if self.template.pointer().is_none() {
            return self.play_without_task(attempt);
        }
        let mut rest = attempt.movements.iter().enumerate();
        let early = rest.find_map(|(index, movement)| {
            self.look = attempt.looks.get(index).cloned();
            self.add(movement.clone())
        });
        let verdict = early.unwrap_or_else(|| self.conclude());
        rest.for_each(|(index, movement)| self.weigh(movement, attempt.looks.get(index)));
        Judgement {
            score: self.fuse(),
            accepted: matches!(verdict, Verdict::Matched(_)),
            movements: self.movements.len(),
        }
    }

    /// It makes no [`Match`]: no login goes without the pointer.
    fn play_without_task(mut self, attempt: &Attempt) -> Judgement {
        self.others.set_clicks(&attempt.clicks);
        for (index, look) in attempt.looks.iter().enumerate() {
            self.others.add_look(look, attempt.movements.get(index));
        }
        let score = self.others.evidence();
        let is_like = score.is_some_and(|score| score >= self.threshold());
        Judgement {
            score,
            accepted: is_like && !self.others.is_replay(self.earlier),
            movements: attempt.looks.len().max(attempt.clicks.len()),
        }
    }

    fn weigh(&mut self, movement: &Movement, look: Option<&Look>) {
        let scorer = self.template.pointer().map(|(scorer, _)| scorer);
        self.evidence
            .extend(scorer.and_then(|scorer| scorer.weigh(movement)));
        if let Some(look) = look {
            self.others.add_look(look, Some(movement));
        }
    }

    /// `None` while any signal that was enrolled has too little.
    fn fuse(&self) -> Option<f64> {
        let (scorer, _) = self.template.pointer()?;
        let hand = (self.evidence.len() >= FEWEST).then(|| scorer.score(&self.evidence))?;
        let score = hand + self.others.evidence()?.min(MOST_CREDIT);
        score.is_finite().then_some(score)
    }

    fn is_clear(&self) -> bool {
        let earliness = MOST.saturating_sub(self.evidence.len()) as f64 / (MOST - FEWEST) as f64;
        let hopeless = HOPELESS.1 + (HOPELESS.0 - HOPELESS.1) * earliness;
        let undecided = -hopeless..EARLY_MATCH * earliness;
        self.score
            .is_some_and(|score| !undecided.contains(&(score - self.threshold())))
    }

    fn decide(&self) -> Result<(), Reason> {
        let (_, known) = self.template.pointer().ok_or(Reason::Unlike)?;
        if self.score.ok_or(Reason::TooLittle)? >= self.threshold() {
            if self.others.is_replay(self.earlier) || known.is_replay(&self.movements, self.earlier)
            {
                return Err(Reason::Replayed);
            }
            Ok(())
        } else {
            Err(Reason::Unlike)
        }
    }
}

fn verdict(outcome: Result<(), Reason>) -> Verdict {
    match outcome {
        Ok(()) => Verdict::Matched(Match(())),
        Err(reason) => Verdict::Mismatched(reason),
    }
}
