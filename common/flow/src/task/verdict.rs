//! One attempt at the login task: the phrase if it was enrolled, and movements until there is a verdict.

use mousedyn_model::keys::Typing;
use mousedyn_model::movement::Movement;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::{FEWEST, MOST, Reason, Verdict, Verifier};

use super::hand::Hand;
use super::moves::Moves;
use super::stage::{Stage, Stop};
use super::{path, typing};
use crate::records::enrollment::{Cache, Sealable};
use crate::records::sealed::{PathKey, Sealed};
use crate::screen::{Judged, Part, Progress, Reasons, Screen};

/// A verdict on a secret path comes after this many times the work on its key. That hides the
/// training, which only the right path brings.
const CONCEALING_FACTOR: f64 = 5.0;
const SHORTEST_CONCEALING: f64 = 1.0;

pub struct Attempt<'a> {
    cache: &'a Cache,
    strictness: Strictness,
    /// What earlier logins were made of.
    seen: &'a [Fingerprint],
    /// What this one is made of so far, also if it is given up.
    pub(crate) made: Vec<Fingerprint>,
}

pub struct Ended {
    pub verdict: Verdict,
    pub(crate) movements: Vec<Movement>,
    /// How many of the first were made before the speed was last changed.
    pub(crate) unsteady: usize,
    pub(crate) score: Option<f64>,
    pub(crate) threshold: f64,
    /// `None` for a secret path that was rejected, for whichever reason.
    template: Option<Template>,
    /// That of a secret path that was accepted.
    pub(crate) key: Option<PathKey>,
}

impl<'a> Attempt<'a> {
    pub fn new(cache: &'a Cache, strictness: Strictness, seen: &'a [Fingerprint]) -> Self {
        Self {
            cache,
            strictness,
            seen,
            made: Vec::new(),
        }
    }

    /// For an attempt that is no login, and so counts no try.
    pub fn rehearse(mut self, stage: &mut Stage<'_>, hand: &mut Hand) -> Result<Ended, Stop> {
        self.run(stage, hand, || Ok(()))
    }

    /// Calls `count` at the last moment before a match is possible, and stops if that fails.
    pub(crate) fn run<E: From<Stop>>(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        count: impl FnOnce() -> Result<(), E>,
    ) -> Result<Ended, E> {
        let is_typed = self.cache.summary.additions.typing;
        hand.is_poised &= !is_typed;
        let typed = is_typed.then(|| typing::type_phrase(stage, None));
        let typed = typed.transpose()?;
        match &self.cache.template {
            Sealable::Open(template) => self.on_targets(stage, hand, template, typed, count),
            Sealable::Sealed(sealed) => self.on_pad(stage, hand, sealed, typed, count),
        }
    }

    fn on_targets<E: From<Stop>>(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        template: &Template,
        typed: Option<Typing>,
        count: impl FnOnce() -> Result<(), E>,
    ) -> Result<Ended, E> {
        let mut verifier = Verifier::new(template, self.strictness, self.seen);
        typed.into_iter().for_each(|t| verifier.add_typing(t));
        let (mut moves, mut count) = (Moves::new(stage, hand, Part::Login), Some(count));
        let mut decide = || loop {
            let done = verifier.movements().len();
            let of = if done < FEWEST { FEWEST } else { MOST };
            let reach = moves.next(stage, hand, Progress { done, of })?;
            if let Some(count) = count.take_if(|_| verifier.could_match_next()) {
                count()?;
            }
            if verifier.add(reach).is_some() {
                return Ok::<_, E>(());
            }
        };
        let decided = decide();
        self.made = verifier.fingerprints();
        let unsteady = verifier.movements().len().saturating_sub(hand.steady());
        decided.map(|()| Ended::of(&verifier, template, unsteady))
    }

    /// Without the right path there is no template, so the hand alone can never match.
    fn on_pad<E: From<Stop>>(
        &mut self,
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        sealed: &Sealed,
        typed: Option<Typing>,
        count: impl FnOnce() -> Result<(), E>,
    ) -> Result<Ended, E> {
        // One entry has too few movements for a fair verdict, and asking for another only when
        // in doubt would tell that the path was right.
        let (path, first) = path::enter(stage, hand, Part::Entering(1))?;
        let (again, second) = path::enter(stage, hand, Part::Entering(2))?;
        let reaches = [first, second].concat();
        while stage.next(&Screen::Checking, Some(0.0))?.is_some() {}
        count()?;
        let began = stage.seat.now();
        let key = sealed.key(&path);
        let concealing = CONCEALING_FACTOR * (stage.seat.now() - began);
        let content = sealed.open(&key).filter(|_| again == path);
        let matched = content.and_then(|content| {
            let template = Template::train(&content.journal).ok()?;
            let mut verifier = Verifier::new(&template, self.strictness, &content.seen);
            typed.into_iter().for_each(|t| verifier.add_typing(t));
            for reach in &reaches {
                let _ = verifier.add(reach.clone());
            }
            let unsteady = reaches.len().saturating_sub(hand.steady());
            let ended = Ended::of(&verifier, &template, unsteady);
            ended.is_match().then(|| (ended, verifier.fingerprints()))
        });
        stage
            .seat
            .sleep(began + concealing.max(SHORTEST_CONCEALING));
        Ok(match matched {
            Some((ended, made)) => {
                self.made = made;
                let key = Some(key);
                Ended { key, ..ended }
            }
            None => Ended {
                verdict: Verdict::Mismatched(Reason::Unlike),
                movements: reaches.into_iter().map(|reach| reach.movement).collect(),
                unsteady: 0,
                score: None,
                threshold: 0.0,
                template: None,
                key: None,
            },
        })
    }
}

impl Ended {
    pub fn is_match(&self) -> bool {
        matches!(self.verdict, Verdict::Matched(_))
    }

    /// For administrators only.
    pub fn explain(&self) -> Judged {
        Judged {
            verdict: match self.verdict {
                Verdict::Matched(_) => Ok(()),
                Verdict::Mismatched(reason) => Err(reason),
            },
            movements: self.movements.len(),
            reasons: self.template.as_ref().map(|template| Reasons {
                score: self.score,
                threshold: self.threshold,
                explanation: template.explain(&self.movements),
            }),
        }
    }

    fn of(verifier: &Verifier<'_>, template: &Template, unsteady: usize) -> Self {
        Self {
            verdict: verifier.conclude(),
            movements: verifier.movements().to_vec(),
            unsteady,
            score: verifier.score(),
            threshold: verifier.threshold(),
            template: Some(template.clone()),
            key: None,
        }
    }
}
