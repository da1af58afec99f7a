//! What becomes of a recorded attempt.

use mousedyn_model::signals::Attempt;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::{Reason, Verdict, Verifier};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Judgement {
    /// Of the whole attempt, and higher for the owner. `None` if there is too little in it.
    pub score: Option<f64>,
    /// What login would decide.
    pub accepted: bool,
    /// How many movements login would have asked for.
    pub movements: usize,
    /// The score was high enough, and the check for replays turned the attempt away.
    #[serde(skip)]
    pub is_replay: bool,
}

impl Judgement {
    /// Gives the attempt to the verifier by the same calls that a login makes.
    pub fn of(template: &Template, attempt: &Attempt, strictness: Strictness) -> Self {
        let mut verifier = Verifier::new(template, strictness, &[]);
        if let Some(typing) = attempt.typing.clone() {
            verifier.add_typing(typing);
        }
        for reach in attempt.reaches() {
            verifier.add(reach);
        }
        let verdict = verifier.conclude();
        Self {
            accepted: matches!(verdict, Verdict::Matched(_)),
            is_replay: verdict == Verdict::Mismatched(Reason::Replayed),
            movements: verifier.movements().len(),
            score: verifier.into_whole_score(),
        }
    }
}
