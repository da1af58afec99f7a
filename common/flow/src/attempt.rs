//! One go at the login task: the phrase if it was enrolled, and movements until there is a verdict.

use std::time::Duration;

use mousedyn_console::view::{Body, Page, Progress};
use mousedyn_model::keys::Typing;
use mousedyn_model::movement::Movement;
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::{FEWEST, MOST, Reason, Verdict, Verifier};
use mousedyn_store::profile::{Judge, Ready};
use mousedyn_store::sealed::{Key, Sealed};

use crate::hand::{Hand, Moves};
use crate::stage::{Keys, Stage, Stop};
use crate::{path, typing};

/// A verdict on a secret path comes after this many times the work on its key, and this many
/// seconds at least. That hides the training, which only the right path brings.
const CONCEALMENT: (f64, f64) = (5.0, 1.0);

pub struct Rules<'a> {
    pub ready: &'a Ready,
    pub strictness: Strictness,
    /// What earlier logins were made of.
    pub seen: &'a [Fingerprint],
    pub keys: Keys,
}

pub struct Attempt {
    pub verdict: Verdict,
    pub movements: Vec<Movement>,
    pub fingerprints: Vec<Fingerprint>,
    /// `None` for a secret path that was rejected, for whichever reason.
    pub reasons: Option<Reasons>,
    /// That of a secret path that was accepted.
    pub key: Option<Key>,
}

pub struct Reasons {
    pub score: Option<f64>,
    pub threshold: f64,
    pub template: Template,
}

impl Attempt {
    pub fn make(stage: &mut Stage<'_>, hand: &mut Hand, rules: &Rules<'_>) -> Result<Self, Stop> {
        let is_typed = rules.ready.additions().typing;
        let typed =
            is_typed.then(|| typing::type_phrase(stage, "Type this phrase", &rules.keys[..1]));
        match &rules.ready.judge {
            Judge::Template(template) => {
                Self::on_targets(stage, hand, rules, template, typed.transpose()?)
            }
            Judge::Sealed(sealed) => Self::on_pad(stage, hand, rules, sealed, typed.transpose()?),
        }
    }

    pub fn is_match(&self) -> bool {
        matches!(self.verdict, Verdict::Matched(_))
    }

    fn on_targets(
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        rules: &Rules<'_>,
        template: &Template,
        typed: Option<Typing>,
    ) -> Result<Self, Stop> {
        let mut verifier = Verifier::new(template, rules.strictness, rules.seen);
        typed
            .into_iter()
            .for_each(|typed| verifier.add_typing(typed));
        let mut moves = Moves::new(stage, hand, rules.keys);
        loop {
            let done = verifier.movements().len();
            let (label, of) = match done {
                ..FEWEST => ("Movements", FEWEST),
                _ => ("A few more", (done + 1).next_multiple_of(4).min(MOST)),
            };
            let label = label.to_owned();
            let is_decided = verifier
                .add(moves.next(stage, hand, &Progress { label, done, of })?)
                .is_some();
            // A slow hand gets a verdict on what it has done, while there is still time for one.
            let made = verifier.movements();
            let slowest = made.iter().map(Movement::seconds).fold(0.0, f64::max);
            if is_decided || (made.len() >= FEWEST && stage.seconds_left() < 2.0 * slowest + 1.0) {
                return Ok(Self::conclude(&verifier, template));
            }
        }
    }

    /// Without the right path there is no template, so the hand alone can never match.
    fn on_pad(
        stage: &mut Stage<'_>,
        hand: &mut Hand,
        rules: &Rules<'_>,
        sealed: &Sealed,
        typed: Option<Typing>,
    ) -> Result<Self, Stop> {
        // One entry has too few movements for a fair verdict, and asking for another only when
        // in doubt would tell that the path was right.
        let (path, first) = path::enter(stage, hand, "1 of 2", rules.keys)?;
        let (again, second) = path::enter(stage, hand, "2 of 2", rules.keys)?;
        let steps = [first, second].concat();
        let checking = Body::Page(Page::new("Checking"));
        while stage
            .next(checking.clone(), &[], Some(stage.seat.now()))?
            .is_some()
        {}
        let began = stage.seat.now();
        let key = sealed.key(&path);
        let due = began + (CONCEALMENT.0 * (stage.seat.now() - began)).max(CONCEALMENT.1);
        let judged = sealed
            .open(&key)
            .filter(|_| again == path)
            .and_then(|content| {
                let template = Template::train(&content.movements).ok()?;
                let mut verifier = Verifier::new(&template, rules.strictness, &content.seen);
                typed
                    .into_iter()
                    .for_each(|typed| verifier.add_typing(typed));
                for step in &steps {
                    verifier.add(step.clone());
                }
                Some(Self::conclude(&verifier, &template))
            });
        // Not even Esc may cut this short.
        while stage.seat.now() < due {
            match stage.next(checking.clone(), &[], Some(due)) {
                Ok(_) => {}
                Err(stop) => {
                    std::thread::sleep(Duration::from_secs_f64((due - stage.seat.now()).max(0.0)));
                    return Err(stop);
                }
            }
        }
        Ok(match judged.filter(Self::is_match) {
            Some(matched) => Self {
                key: Some(key),
                ..matched
            },
            None => Self {
                verdict: Verdict::Mismatched(Reason::Unlike),
                movements: steps.into_iter().map(|step| step.movement).collect(),
                fingerprints: Vec::new(),
                reasons: None,
                key: None,
            },
        })
    }

    fn conclude(verifier: &Verifier<'_>, template: &Template) -> Self {
        Self {
            verdict: verifier.conclude(),
            fingerprints: verifier.fingerprints(),
            movements: verifier.movements().to_vec(),
            reasons: Some(Reasons {
                score: verifier.score(),
                threshold: verifier.threshold(),
                template: template.clone(),
            }),
            key: None,
        }
    }
}
