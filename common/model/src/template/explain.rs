//! Why an attempt scored as it did, in curves and plain words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use zeroize::{Zeroize, ZeroizeOnDrop};

use crate::movement::Movement;
use crate::pointer::{COLUMNS, FEATURES, Observation, Scorer, is_usable};

/// Points on a speed curve.
const POINTS: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Explanation {
    /// The owner's mean speed in pixels a second, from the target's appearance on.
    pub usual_speed: Vec<f64>,
    /// The attempt's, at the same moments.
    pub speed: Vec<f64>,
    /// The time that the curves span.
    pub seconds: f64,
    /// The heaviest first.
    pub differences: Vec<Difference>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    /// What the person does, such as "holds the button longer".
    pub words: String,
    /// Its share of all that counted against the attempt, from 0 to 1.
    pub weight: f64,
}

/// The owner's mean speed curve.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Zeroize, ZeroizeOnDrop)]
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

/// Features that are told in the same words count together, and the way that most of them lean.
fn differences(scorer: &Scorer, attempt: &[Movement]) -> Vec<Difference> {
    let observations = attempt.iter().filter_map(Observation::of);
    let evidence: Vec<_> = observations.map(|made| scorer.weigh(&made)).collect();
    let mut habits = BTreeMap::<_, (f64, f64)>::new();
    for part in scorer.parts(&evidence) {
        let column = COLUMNS[part.column];
        let mut words = FEATURES[column.feature].words;
        let sign = if words.is_sorted() { 1.0 } else { -1.0 };
        words.sort_unstable();
        let (weight, lean) = habits.entry(words).or_default();
        *weight += part.weight;
        if !column.is_fold {
            *lean += sign * part.distance;
        }
    }
    habits.retain(|_, (weight, _)| *weight > 0.0);
    let told = habits
        .into_iter()
        .map(|(words, (weight, lean))| (words[usize::from(lean > 0.0)], weight));
    let mut told: Vec<_> = told.collect();
    let distance: f64 = told.iter().map(|(_, weight)| weight).sum();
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
    let added = costs.map(|(words, cost)| (words, cost * worth));
    told.extend(added.into_iter().filter(|&(_, weight)| weight > 0.0));
    let total: f64 = told.iter().map(|(_, weight)| weight).sum();
    let difference = |(words, weight): (&str, f64)| Difference {
        words: words.into(),
        weight: weight / total,
    };
    let mut differences: Vec<_> = told.into_iter().map(difference).collect();
    differences.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    differences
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
