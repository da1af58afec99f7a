//! What is measured at each key of the phrase.

use super::typing::{Stroke, Typing};
use crate::replay::Fingerprint;

/// The key before, or nothing at the start, and the key. Strokes are compared by these and not by
/// their places, so that a corrected slip costs only the keys beside it.
pub type Digraph<'a> = [&'a str; 2];

pub struct Timing {
    pub name: &'static str,
    /// Takes the stroke before, and the stroke. The result is near normal.
    measure: fn(Option<&Stroke>, &Stroke) -> Option<f64>,
    /// A clock that ticks coarsely must not make an owner look steadier than this.
    pub least_spread: f64,
    /// One hesitation counts for no more than this.
    pub most_distance: f64,
}

pub const TIMINGS: [Timing; 3] = [
    Timing {
        name: "hold",
        measure: |_, stroke| Some((stroke.up - stroke.down + 0.05).ln()),
        least_spread: 0.004,
        most_distance: 0.5,
    },
    Timing {
        name: "interval",
        measure: |before, stroke| Some((stroke.down - before?.down + 0.05).ln()),
        least_spread: 0.006,
        most_distance: 1.0,
    },
    Timing {
        name: "flight",
        measure: |before, stroke| Some(((stroke.down - before?.up) / 0.1).asinh()),
        least_spread: 0.01,
        most_distance: 1.5,
    },
];

impl Typing {
    /// A timing's value at each stroke that has one.
    pub(super) fn timings(&self, timing: &Timing) -> impl Iterator<Item = (Digraph<'_>, f64)> {
        let befores = [None].into_iter().chain(self.strokes().iter().map(Some));
        befores.zip(self.strokes()).filter_map(|(before, stroke)| {
            let digraph = [before.map_or("", |before| &before.key), &stroke.key];
            Some((digraph, (timing.measure)(before, stroke)?))
        })
    }

    /// The holds and intervals of the opening keys, in steps of about 2 ms.
    pub fn fingerprint(&self) -> Fingerprint {
        let times = |pair: &[Stroke]| [pair[0].up - pair[0].down, pair[1].down - pair[0].down];
        let times = self.strokes().windows(2).flat_map(times);
        Fingerprint::from_levels(times.map(|seconds| 60.0 * (seconds / 0.02).ln_1p()))
    }
}
