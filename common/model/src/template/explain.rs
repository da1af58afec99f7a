//! Why an attempt scored as it did, in curves and plain words.

use serde::{Deserialize, Serialize};

use crate::movement::Movement;
use crate::pointer::{COLUMNS, FEATURES, Observation, Scorer, is_usable};

/// Points on a speed curve.
const POINTS: usize = 60;
/// The feature that is told first, since a change of pace changes most others with it.
const PACE: &str = "duration";
const PACE_WORDS: [&str; 2] = ["moves faster overall", "moves more slowly overall"];
/// A feature of each habit that anyone can see in themselves, and change.
const PLAIN: [&str; 7] = [
    "reaction",
    "top_speed",
    "overshoot",
    "time_on_target",
    "single_hold",
    "click_gap",
    "first_slip",
];
/// The same for those that take some attention. Nobody could act on the remaining ones.
const SUBTLE: [&str; 12] = [
    "gone_at_100_ms",
    "speed_at_10_px",
    "stir_to_onset",
    "braking",
    "jerk",
    "fast_wobble",
    "mean_log_speed",
    "detour",
    "left_50_ms_before",
    "time_halted",
    "last_speed",
    "aim_error",
];
/// Mean distances, in units of one movement's usual scatter. Below the first, even the direction
/// of a difference is in doubt.
const SLIGHT: f64 = 0.25;
const CLEAR: f64 = 0.75;

#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The owner's mean speed in pixels a second, from the target's appearance on.
    pub usual_speed: Vec<f64>,
    /// The attempt's, at the same moments.
    pub speed: Vec<f64>,
    /// The time that the curves span.
    pub seconds: f64,
    /// What the person does, such as "holds the button longer". The plainest comes first, and
    /// among equally plain ones the heaviest.
    pub differences: Vec<&'static str>,
}

/// The order in which differences are told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Plainness {
    Pace,
    Plain,
    Subtle,
}

/// The owner's mean speed curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Speeds {
    seconds: f64,
    curve: Vec<f64>,
}

impl Speeds {
    /// Spans the time in which nine movements in ten reach their click.
    pub(super) fn usual<'a>(movements: impl Iterator<Item = &'a Movement>) -> Self {
        let usable: Vec<_> = movements.filter(|m| is_usable(m)).collect();
        let mut times: Vec<_> = usable.iter().map(|m| m.presses[0].time).collect();
        times.sort_by(f64::total_cmp);
        let seconds = times.get(times.len() * 9 / 10).copied().unwrap_or(1.0);
        Self {
            seconds,
            curve: mean_speed(&usable, seconds),
        }
    }
}

impl Explanation {
    pub(super) fn of(usual: &Speeds, scorer: &Scorer, attempt: &[Movement]) -> Self {
        let usable: Vec<_> = attempt.iter().filter(|m| is_usable(m)).collect();
        Self {
            usual_speed: usual.curve.clone(),
            speed: mean_speed(&usable, usual.seconds),
            seconds: usual.seconds,
            differences: differences(scorer, attempt),
        }
    }
}

fn differences(scorer: &Scorer, attempt: &[Movement]) -> Vec<&'static str> {
    let observations = attempt.iter().filter_map(Observation::of);
    let evidence: Vec<_> = observations.map(|made| scorer.weigh(&made)).collect();
    let parts = scorer.parts(&evidence);
    // Features that are told in the same words count together.
    let habit = |name: &str, plainness| {
        let words = FEATURES.iter().find(|feature| feature.name == name)?.words;
        let (mut weight, mut leans) = (0.0, Vec::new());
        for part in &parts {
            let column = COLUMNS[part.column];
            if FEATURES[column.feature].words == words {
                weight += part.weight;
                leans.extend((!column.is_fold).then_some(part.distance));
            }
        }
        let lean = leans.iter().sum::<f64>() / leans.len().max(1) as f64;
        let words = if name == PACE { PACE_WORDS } else { words };
        let told = words[usize::from(lean > 0.0)];
        match lean.abs() {
            CLEAR.. => Some((plainness, weight, told)),
            SLIGHT.. if weight > 0.0 => Some((Plainness::Subtle, weight, told)),
            _ => None,
        }
    };
    let plain = PLAIN.map(|name| habit(name, Plainness::Plain));
    let subtle = SUBTLE.map(|name| habit(name, Plainness::Subtle));
    let habits = plain.into_iter().chain(subtle);
    let mut told: Vec<_> = habits
        .chain([habit(PACE, Plainness::Pace)])
        .flatten()
        .collect();

    let distance: f64 = parts.iter().map(|part| part.weight).sum();
    let (terms, scale) = (scorer.terms(&evidence), scorer.scale());
    let costs = [
        (
            "varies more from one movement to the next",
            scale.unevenness * terms.unevenness,
        ),
        (
            "adapts differently to distance and direction",
            scale.shortfall * terms.shortfall,
        ),
    ];
    // The distance costs ten points for each factor of `e` by which it exceeds its floor of 1.
    let worth = distance / (10.0 * distance.max(2.0).ln());
    let added = costs.map(|(words, cost)| (Plainness::Subtle, cost * worth, words));
    told.extend(added.into_iter().filter(|&(_, weight, _)| weight > 0.0));
    told.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    told.into_iter().map(|(.., words)| words).collect()
}

fn mean_speed(movements: &[&Movement], seconds: f64) -> Vec<f64> {
    let step = seconds / POINTS as f64;
    let mut curve = vec![0.0; POINTS];
    for movement in movements {
        let path: Vec<_> = movement.approach().collect();
        for pair in path.windows(2) {
            let speed = pair[0].at.distance(pair[1].at) / step / movements.len() as f64;
            // Shared between the two nearest points, or the report rate would show as ripples.
            let place = pair[1].time / step;
            let shares = [1.0 - place.fract(), place.fract()];
            for (point, share) in curve.iter_mut().skip(place as usize).zip(shares) {
                *point += share * speed;
            }
        }
    }
    curve
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn each_habit_is_named_by_a_feature_and_only_once() {
        let names = [&[PACE][..], &PLAIN, &SUBTLE].concat();
        let features = FEATURES.iter().filter(|one| names.contains(&one.name));
        let words: BTreeSet<_> = features.map(|feature| feature.words).collect();
        assert_eq!(words.len(), names.len());
    }
}
