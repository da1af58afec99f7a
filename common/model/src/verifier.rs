//! The decision at login: movement by movement, until the evidence is clear.

mod tally;

pub use self::tally::{DOUBT, Tally};
use crate::keys::Typing;
use crate::movement::Movement;
use crate::pointer::{Evidence, Observation, earliness};
use crate::replay::Fingerprint;
use crate::signals::Reach;
pub use crate::task::{FEWEST, MOST};
use crate::template::{Strictness, Template};

/// The most that typing and gaze together add, so that they cannot carry a stranger's hand far.
const MOST_CREDIT: f64 = 3.0;

pub struct Verifier<'a> {
    template: &'a Template,
    strictness: Strictness,
    seen: &'a [Fingerprint],
    movements: Vec<Movement>,
    evidence: Vec<Evidence>,
    others: Tally<'a>,
    score: Option<f64>,
    /// Once given it stands, so that going on is no second chance.
    outcome: Option<Result<(), Reason>>,
    /// What came after the verdict. It has no say, but a later replay of it must be noticed.
    late: Vec<Reach>,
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
    /// `seen` is what past logins were made of, which must not come again.
    pub fn new(template: &'a Template, strictness: Strictness, seen: &'a [Fingerprint]) -> Self {
        Self {
            template,
            strictness,
            seen,
            movements: Vec::with_capacity(MOST),
            evidence: Vec::with_capacity(MOST),
            others: Tally::new(&template.others),
            score: None,
            outcome: None,
            late: Vec::new(),
        }
    }

    /// Call it once, before the movements. A template without typing takes no notice.
    pub fn add_typing(&mut self, typing: Typing) {
        self.others.add_typing(&typing);
    }

    /// `None` asks for another movement.
    pub fn add(&mut self, reach: Reach) -> Option<Verdict> {
        if self.outcome.is_some() {
            self.late.push(reach);
        } else {
            self.weigh(&reach);
            self.movements.push(reach.movement);
            self.score = self.fuse();
            if self.movements.len() >= MOST || self.is_clear() {
                self.outcome = Some(self.decide());
            }
        }
        self.outcome.map(verdict)
    }

    /// Whether one more usable movement would reach the fewest that a match needs.
    pub fn could_match_next(&self) -> bool {
        self.evidence.len() + 1 >= FEWEST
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
        self.strictness.threshold()
    }

    /// Those that the verdict rests on.
    pub fn movements(&self) -> &[Movement] {
        &self.movements
    }

    /// Of all that was added, also after the verdict. They are a later login's `seen`.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        let moved = self.movements.iter().filter_map(Fingerprint::of);
        let mut all: Vec<_> = moved.chain(self.others.fingerprints().cloned()).collect();
        for Reach { movement, look } in &self.late {
            all.extend(Fingerprint::of(movement));
            all.extend(look.as_ref().map(|look| look.fingerprint()));
        }
        all
    }

    /// The score of all that was added, also after the verdict. It is for measuring only.
    pub fn into_whole_score(mut self) -> Option<f64> {
        for reach in std::mem::take(&mut self.late) {
            self.weigh(&reach);
        }
        self.fuse()
    }

    fn weigh(&mut self, Reach { movement, look }: &Reach) {
        let weighed = Observation::of(movement).map(|made| self.template.pointer.weigh(&made));
        self.evidence.extend(weighed);
        if let Some(look) = look {
            self.others.add_look(look, Some(movement));
        }
    }

    /// `None` while any signal that was enrolled has too little.
    fn fuse(&self) -> Option<f64> {
        let Template {
            pointer, others, ..
        } = self.template;
        let hand = (self.evidence.len() >= FEWEST).then(|| pointer.score(&self.evidence))?;
        let doubt = if others.is_empty() { 0.0 } else { DOUBT };
        let score = hand + (self.others.odds()? - doubt).min(MOST_CREDIT);
        score.is_finite().then_some(score)
    }

    fn is_clear(&self) -> bool {
        let scale = self.template.pointer.scale();
        let undecided = scale.undecided(earliness(self.evidence.len()));
        self.score
            .is_some_and(|score| !undecided.contains(&(score - self.threshold())))
    }

    fn decide(&self) -> Result<(), Reason> {
        let known = &self.template.known;
        if self.score.ok_or(Reason::TooLittle)? >= self.threshold() {
            if self.others.is_replay(self.seen) || known.is_replay(&self.movements, self.seen) {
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
