//! The evidence that typing and gaze have given so far in one attempt.

use crate::gaze::{Deviation, Look, Observation};
use crate::keys::Typing;
use crate::movement::Movement;
use crate::replay::Fingerprint;
use crate::template::Scorers;

/// Taken off the log odds, since admitting a stranger is worse than asking the owner again.
pub const DOUBT: f64 = 1.0;
/// A typing is a copy if its fingerprint is this near to an old one: about 3 ms a time. Of ten
/// thousand real typings of only 11 keys, none came nearer than 50 to its owner's earlier ones.
const SAME_TYPING: u32 = 40;
/// The same for a look.
const SAME_LOOK: u32 = 40;
/// This many copied looks make a replay. One may be chance, with a coarse tracker.
const COPIED_LOOKS: usize = 2;

pub struct Tally<'a> {
    scorers: &'a Scorers,
    typing: Option<Fingerprint>,
    keys: Option<f64>,
    /// Of the usable looks.
    deviations: Vec<Deviation>,
    looks: Vec<Fingerprint>,
}

impl<'a> Tally<'a> {
    pub fn new(scorers: &'a Scorers) -> Self {
        Self {
            scorers,
            typing: None,
            keys: None,
            deviations: Vec::new(),
            looks: Vec::new(),
        }
    }

    /// Only the first typing counts.
    pub fn add_typing(&mut self, typing: &Typing) {
        if let (Some(scorer), None) = (&self.scorers.keys, &self.typing) {
            self.typing = Some(typing.fingerprint());
            let terms = scorer.owner.terms(typing);
            self.keys = terms.and_then(|terms| scorer.weights.weigh(&terms));
        }
    }

    pub fn add_look(&mut self, look: &Look, hand: Option<&Movement>) {
        if let Some(scorer) = &self.scorers.gaze
            && let Some(observation) = Observation::of(look, hand)
        {
            self.deviations.push(scorer.owner.deviation(&observation));
            self.looks.push(look.fingerprint());
        }
    }

    /// The logarithm of the odds for the owner: zero if neither signal was enrolled, and `None`
    /// while one that was is missing.
    pub fn odds(&self) -> Option<f64> {
        let Scorers { keys, gaze } = self.scorers;
        let gaze =
            (gaze.as_ref()).map(|eyes| eyes.weights.weigh(&eyes.owner.terms(&self.deviations)?));
        let keys = keys.as_ref().map(|_| self.keys);
        [keys, gaze].into_iter().flatten().sum()
    }

    pub fn fingerprints(&self) -> impl Iterator<Item = &Fingerprint> {
        self.typing.iter().chain(&self.looks)
    }

    /// Whether the typing or the looks repeat the enrollment, logins that were `seen` or each other.
    pub fn is_replay(&self, seen: &[Fingerprint]) -> bool {
        let is_near = |new: &Fingerprint, old: [&[Fingerprint]; 3], radius| {
            let mut old = old.into_iter().flatten();
            old.any(|old| new.distance(old) <= radius)
        };
        let typed = self.scorers.keys.as_ref().zip(self.typing.as_ref());
        let copies = self.scorers.gaze.iter().flat_map(|scorer| {
            let looks = self.looks.iter().enumerate();
            looks.filter(move |&(index, new)| {
                let old = [&scorer.enrolled, seen, &self.looks[..index]];
                is_near(new, old, SAME_LOOK)
            })
        });
        typed.is_some_and(|(keys, new)| is_near(new, [&keys.enrolled, seen, &[]], SAME_TYPING))
            || copies.take(COPIED_LOOKS).count() == COPIED_LOOKS
    }
}
