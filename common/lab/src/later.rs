//! Recorded sittings after the enrollment, learned as login would have learned them.

use mousedyn_model::journal::{Journal, Sitting, Voucher};
use mousedyn_model::movement::Movement;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::{Verdict, Verifier};

/// Teaching asks for more movements than this.
const FEWEST_TAUGHT: usize = 16;

/// Takes one day's sittings, and the template of that morning. Tells whether any was taught.
pub fn learn_day(journal: &mut Journal, template: &Template, day: Vec<Vec<Movement>>) -> bool {
    let sitting = |made: Vec<_>| Sitting::undated(voucher(template, &made), made);
    let sittings: Vec<_> = day.into_iter().map(sitting).collect();
    let is_taught = sittings.iter().any(Sitting::is_taught);
    sittings.into_iter().for_each(|one| journal.learn(one));
    is_taught
}

/// A recording does not say what vouched for it. If login refuses it, a code must have.
fn voucher(template: &Template, movements: &[Movement]) -> Voucher {
    let mut verifier = Verifier::new(template, Strictness::Balanced, &[]);
    let early = (movements.iter()).find_map(|made| verifier.add(made.clone().into()));
    // Login neither refuses nor teaches on a few undecided movements, so those were a lucky match.
    let verdict = early.or_else(|| (movements.len() >= FEWEST_TAUGHT).then(|| verifier.conclude()));
    match verdict {
        Some(Verdict::Mismatched(_)) => Voucher::Code,
        Some(Verdict::Matched(_)) | None => Voucher::Match,
    }
}
