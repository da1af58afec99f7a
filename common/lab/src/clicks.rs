//! Clicks that no target asked for, such as those in a form.
//!
//! They are too few for the pointer's scorer, and login has none: only recordings are judged so.

use serde::{Deserialize, Serialize};

use mousedyn_model::average::{mean, median, robust_mean};
use mousedyn_model::movement::{Movement, Point, Sample};
use mousedyn_model::weights::Term;

/// Clicks that training needs.
pub const FEWEST_CLICKS: usize = 10;

/// The owner's spread starts as the usual one, with the weight of this many clicks.
const PRIOR: f64 = 8.0;
/// The number of clicks is compared with that of this many attempts, the latest.
const RECENT: usize = 3;
/// A shorter way, in pixels, has no speed or course to speak of.
const SHORTEST: f64 = 50.0;

struct Feature {
    name: &'static str,
    /// The usual mean absolute deviation within one person.
    spread: f64,
    measure: fn(&Movement) -> Option<f64>,
}

const FEATURES: [Feature; 7] = [
    Feature {
        name: "hold",
        spread: 0.15,
        measure: |click| {
            let seconds = click.releases.first()?.time - click.presses.first()?.time;
            Some((seconds.min(0.4) + 0.01).ln())
        },
    },
    Feature {
        name: "slip",
        spread: 0.4,
        measure: |click| {
            let pixels = click
                .releases
                .first()?
                .at
                .distance(click.presses.first()?.at);
            Some(pixels.min(8.0).ln_1p())
        },
    },
    Feature {
        name: "within_3",
        spread: 0.4,
        measure: |click| time_within(click, 3.0),
    },
    Feature {
        name: "within_15",
        spread: 0.35,
        measure: |click| time_within(click, 15.0),
    },
    Feature {
        name: "within_50",
        spread: 0.3,
        measure: |click| time_within(click, 50.0),
    },
    Feature {
        name: "peak",
        spread: 0.3,
        measure: |click| {
            let path: Vec<_> = click.approach().collect();
            let speed = |(index, from): (usize, &Sample)| {
                let to = path[index..]
                    .iter()
                    .take(64)
                    .find(|to| to.time > from.time + 0.03)?;
                Some(from.at.distance(to.at) / (to.time - from.time))
            };
            let peak = path.iter().enumerate().filter_map(speed).reduce(f64::max)?;
            Some(peak.ln() - 0.7 * reach(click)?.ln())
        },
    },
    Feature {
        name: "detour",
        spread: 0.6,
        measure: |click| {
            let steps = click.approach().zip(click.approach().skip(1));
            let length: f64 = steps.map(|(from, to)| from.at.distance(to.at)).sum();
            Some((length / reach(click)? - 0.95).ln())
        },
    },
];

/// The owner's way of clicking through one screen.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Clicking {
    /// The centre and spread of each of [`FEATURES`].
    usual: [Option<(f64, f64)>; FEATURES.len()],
    /// Of each attempt, the latest first. Some people go from field to field with Tab.
    counts: Vec<f64>,
}

impl Clicking {
    /// Takes each attempt's clicks. `None` if there are too few.
    pub fn train(attempts: &[Vec<Movement>]) -> Option<Self> {
        let clicks = || attempts.iter().flatten();
        let usual = |feature: &Feature| {
            let values = feature.values(clicks());
            let middle = median(values.iter().copied())?;
            let deviation: f64 = values.iter().map(|value| (value - middle).abs()).sum();
            let spread = (deviation + PRIOR * feature.spread) / (values.len() as f64 + PRIOR);
            Some((robust_mean(values.iter().copied(), 2.0 * spread)?, spread))
        };
        (clicks().count() >= FEWEST_CLICKS).then(|| Self {
            usual: FEATURES.each_ref().map(usual),
            counts: attempts.iter().rev().map(|clicks| count(clicks)).collect(),
        })
    }

    /// `None` without a click.
    pub fn terms(&self, clicks: &[Movement]) -> Option<Vec<Term>> {
        clicks.first()?;
        let off = |usual: f64| (count(clicks) - usual).abs();
        let recent = self.counts.iter().take(RECENT).copied().map(off);
        let mut terms = vec![
            Term::context("bias", 1.0),
            Term::distance("count", off(median(self.counts.iter().copied())?)),
            Term::distance("recent_count", recent.reduce(f64::min)?),
        ];
        for (feature, usual) in FEATURES.iter().zip(self.usual) {
            let values = feature.values(clicks).into_iter();
            let off = |value| usual.map(|(centre, spread)| (value - centre) / spread);
            let offs: Vec<f64> = values.filter_map(off).collect();
            // The added zero steadies the mean of a few.
            let shift = mean(offs.iter().map(|off| off.clamp(-4.0, 4.0)).chain([0.0]))?;
            let scatter = mean(offs.iter().map(|off| (off * off / 2.0).ln_1p()));
            let distances = [
                ("more", shift.max(0.0)),
                ("less", (-shift).max(0.0)),
                // Where it is missing, between an owner's and a stranger's.
                ("scatter", scatter.unwrap_or(0.7)),
            ];
            terms.extend(
                distances.map(|(name, value)| {
                    Term::distance(&format!("{}_{name}", feature.name), value)
                }),
            );
        }
        Some(terms)
    }
}

impl Feature {
    fn values<'a>(&self, clicks: impl IntoIterator<Item = &'a Movement>) -> Vec<f64> {
        let values = clicks.into_iter().filter_map(self.measure);
        values.filter(|value| value.is_finite()).collect()
    }
}

fn count(clicks: &[Movement]) -> f64 {
    (clicks.len() as f64).ln_1p()
}

fn end(click: &Movement) -> Option<Point> {
    Some(click.presses.first()?.at)
}

/// How far from the click the pointer had been.
fn reach(click: &Movement) -> Option<f64> {
    let end = end(click)?;
    let distances = click.approach().map(|sample| sample.at.distance(end));
    distances.reduce(f64::max).filter(|&far| far > SHORTEST)
}

/// For how long before the press the pointer stayed within `radius` pixels of it.
fn time_within(click: &Movement, radius: f64) -> Option<f64> {
    let (path, end): (Vec<_>, _) = (click.approach().collect(), end(click)?);
    let outside = path.iter().rposition(|s| s.at.distance(end) > radius)?;
    let seconds = path.last()?.time - path.get(outside + 1)?.time;
    Some((seconds.min(2.0) + 0.05).ln())
}
