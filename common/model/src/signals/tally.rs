//! The evidence that typing, gaze and free clicks have given so far in one attempt.

use super::Scorers;
use crate::gaze::{Deviation, Look, Observation};
use crate::keys::Typing;
use crate::movement::Movement;
use crate::replay::Fingerprint;

/// Taken off the log odds, since admitting a stranger is worse than asking the owner again.
const DOUBT: f64 = 1.0;
/// A typing is a copy if its fingerprint is this near to an old one: about 3 ms a time. Of ten
/// thousand real typings of only 11 keys, none came nearer than 50 to its owner's earlier ones.
const SAME_TYPING: u32 = 40;
/// This many looks that near to old ones are copies. One may be chance, with a coarse tracker.
const SAME_LOOKS: (usize, u32) = (2, 40);

#[derive(Clone)]
pub struct Tally<'a> {
    scorers: &'a Scorers,
    typing: Option<Fingerprint>,
    keys: Option<f64>,
    clicks: Option<f64>,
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
            clicks: None,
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

    pub fn set_clicks(&mut self, clicks: &[Movement]) {
        let scorer = self.scorers.clicks.as_ref();
        self.clicks = scorer.and_then(|scorer| scorer.weights.weigh(&scorer.owner.terms(clicks)?));
    }

    /// The logarithm of the odds for the owner: zero if none of these signals was enrolled, and
    /// `None` while one that was is missing.
    pub fn evidence(&self) -> Option<f64> {
        let Scorers { keys, gaze, clicks } = self.scorers;
        let gaze =
            (gaze.as_ref()).map(|eyes| eyes.weights.weigh(&eyes.owner.terms(&self.deviations)?));
        let keys = keys.as_ref().map(|_| self.keys);
        let clicks = clicks.as_ref().map(|_| self.clicks);
        let odds: Option<f64> = [keys, gaze, clicks].into_iter().flatten().sum();
        Some(odds? - if self.scorers.is_empty() { 0.0 } else { DOUBT })
    }

    pub fn fingerprints(&self) -> impl Iterator<Item = &Fingerprint> {
        self.typing.iter().chain(&self.looks)
    }

    /// Whether the typing or the looks repeat the enrollment, `earlier` logins or each other.
    pub fn is_replay(&self, earlier: &[Fingerprint]) -> bool {
        let is_near = |new: &Fingerprint, old: [&[Fingerprint]; 3], radius| {
            let mut old = old.into_iter().flatten();
            old.any(|old| new.distance(old) <= radius)
        };
        let typed = self.scorers.keys.as_ref().zip(self.typing.as_ref());
        let copies = self.scorers.gaze.iter().flat_map(|scorer| {
            let looks = self.looks.iter().enumerate();
            looks.filter(move |&(index, new)| {
                let old = [&scorer.enrolled, earlier, &self.looks[..index]];
                is_near(new, old, SAME_LOOKS.1)
            })
        });
        typed.is_some_and(|(keys, new)| is_near(new, [&keys.enrolled, earlier, &[]], SAME_TYPING))
            || copies.count() >= SAME_LOOKS.0
    }
}
