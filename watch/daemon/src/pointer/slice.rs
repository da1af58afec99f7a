//! The values that each feature took in a few strokes. They are rounded and sorted, so which of
//! them belong to one stroke is lost, and no path can be had back from them.

use serde::{Deserialize, Serialize};

use super::features;
use super::stroke::Stroke;

/// A slice is six full strokes. A nudge or a bare click is a tenth of one.
const FULL: u8 = 10;
const WHOLE: u8 = 6 * FULL;
/// Most features are logarithms, so a level is under two percent.
const LEVELS: f64 = 64.0;
/// In a hand's slice, some feature takes more levels than this.
const MECHANICAL: usize = 3;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slice {
    effort: u8,
    /// A feature's place, and its level.
    values: Vec<(u8, i16)>,
}

impl Slice {
    /// Hands over the slice when it is whole, unless no hand made it, and starts the next.
    pub fn add(&mut self, stroke: &Stroke) -> Option<Self> {
        let level =
            |(feature, value): (u8, Option<f64>)| Some((feature, (value? * LEVELS).round() as i16));
        let measured = (0..).zip(features::measure(stroke));
        self.values.extend(measured.filter_map(level));
        self.effort += if features::is_full(stroke) { FULL } else { 1 };
        let whole = (self.effort >= WHOLE).then(|| self.close());
        whole.filter(|slice| !slice.is_mechanical())
    }

    /// About 1 for a whole slice.
    pub(super) fn weight(&self) -> f64 {
        f64::from(self.effort) / f64::from(WHOLE)
    }

    pub(super) fn levels(&self, feature: usize) -> impl ExactSizeIterator<Item = i16> {
        let before = |limit| (self.values).partition_point(|&(of, _)| usize::from(of) < limit);
        let values = self.values.get(before(feature)..before(feature + 1));
        values.unwrap_or_default().iter().map(|&(_, level)| level)
    }

    fn close(&mut self) -> Self {
        self.values.sort_unstable();
        self.values.shrink_to_fit();
        std::mem::take(self)
    }

    /// As from a mouse jiggler or an auto-clicker. Beside such slices, the owner would look unsteady.
    fn is_mechanical(&self) -> bool {
        let mut features = self.values.chunk_by(|a, b| a.0 == b.0);
        features.all(|values| values.chunk_by(|a, b| a == b).count() <= MECHANICAL)
    }
}

/// The last slice may be short.
pub fn slices<'a>(strokes: impl Iterator<Item = &'a Stroke>) -> Vec<Slice> {
    let mut open = Slice::default();
    let mut slices: Vec<_> = strokes.filter_map(|stroke| open.add(stroke)).collect();
    slices.extend((open.effort > 0).then(|| open.close()));
    slices
}
