//! A verdict with its score, for the commands that may show one.

use mousedyn_console::wording;
use mousedyn_flow::screen::{Judged, Reasons};

pub fn word(is_accepted: bool) -> &'static str {
    if is_accepted { "accepted" } else { "rejected" }
}

pub fn words(judged: &Judged) -> String {
    let verdict = wording::verdict(judged);
    match judged.reasons {
        Some(Reasons {
            score: Some(score),
            threshold,
            ..
        }) => format!("{verdict} (score {score:.1}, threshold {threshold:.1})"),
        _ => verdict,
    }
}
