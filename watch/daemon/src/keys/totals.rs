//! Key timing as totals for each class of key and each pair of classes, and their comparison.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::class::KeyClass;
use super::typist::Typed;
use crate::opinion::Opinion;

const PAIRS: usize = KeyClass::COUNT * KeyClass::COUNT;
/// Where each family of cells starts. Shift is the last class, so its hold opens its own family.
const HOLD: usize = 0;
const SHIFT: usize = KeyClass::Shift as usize;
const SHIFT_RELEASE: usize = KeyClass::COUNT;
const PACE: usize = SHIFT_RELEASE + KeyClass::COUNT;
const GAP: usize = PACE + PAIRS;
const CELLS: usize = GAP + PAIRS;

const FAMILIES: [Family; 4] = [
    Family::new("key hold", HOLD..SHIFT, 0.25, true),
    Family::new("shift hold", SHIFT..PACE, 0.35, false),
    Family::new("time from key to key", PACE..GAP, 0.4, true),
    Family::new("gap between keys", GAP..CELLS, 0.35, true),
];

/// In a family's units: how far a cell, and a whole family, move between the owner's sittings,
/// and how far a cell lies apart between people.
const DRIFT: f64 = 0.1;
const FAMILY_DRIFT: f64 = 0.3;
const BETWEEN_PEOPLE: f64 = 0.5;
/// The logarithm of the distance at which owner and stranger are equally likely, and the factor
/// that puts scores on the pointer's scale.
const EVEN: f64 = -0.95;
const SCALE: f64 = 0.55;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Totals {
    keys: f64,
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Cell {
    count: f64,
    sum: f64,
    squares: f64,
}

struct Family {
    name: &'static str,
    cells: Range<usize>,
    /// The usual standard deviation of one value.
    unit: f64,
    /// Another keyboard or a hurry moves all its cells together, which counts only once.
    moves_together: bool,
}

/// How far a cell's mean is from the owner's, and the variance of that for the owner.
struct Difference {
    by: f64,
    variance: f64,
}

impl Default for Totals {
    fn default() -> Self {
        Self {
            keys: 0.0,
            cells: vec![Cell::default(); CELLS],
        }
    }
}

impl<'a> FromIterator<&'a Typed> for Totals {
    fn from_iter<I: IntoIterator<Item = &'a Typed>>(typing: I) -> Self {
        let mut totals = Self::default();
        typing.into_iter().for_each(|typed| totals.add(typed));
        totals
    }
}

impl Totals {
    pub fn keys(&self) -> f64 {
        self.keys
    }

    pub fn add(&mut self, &Typed { key, before }: &Typed) {
        self.keys += 1.0;
        let mut add = |index: usize, value: f64| {
            let cell = &mut self.cells[index];
            cell.count += 1.0;
            cell.sum += value;
            cell.squares += value * value;
        };
        let (class, hold) = (key.class as usize, key.up - key.down);
        match key.class {
            KeyClass::Shift => add(SHIFT, (hold + 0.02).ln()),
            _ if hold < 0.3 => add(HOLD + class, hold / 0.1),
            _ => {}
        }
        let Some(before) = before else { return };
        let pair = before.class as usize * KeyClass::COUNT + class;
        add(PACE + pair, ((key.down - before.down).min(0.6) + 0.02).ln());
        add(GAP + pair, ((key.down - before.up) / 0.1).tanh());
        if before.class == KeyClass::Shift {
            add(SHIFT_RELEASE + class, ((key.up - before.up) / 0.1).tanh());
        }
    }

    /// Adds other totals, and fades the old ones so that all stand for at most `most` keys.
    pub fn absorb(&mut self, other: &Self, most: f64) {
        let kept = ((most - other.keys) / self.keys).clamp(0.0, 1.0);
        self.keys = self.keys * kept + other.keys;
        for (cell, more) in self.cells.iter_mut().zip(&other.cells) {
            cell.count = cell.count * kept + more.count;
            cell.sum = cell.sum * kept + more.sum;
            cell.squares = cell.squares * kept + more.squares;
        }
    }

    /// There is a departure for each family as a whole. `None` with nothing in common.
    pub fn judge(&self, sample: &Self) -> Option<Opinion> {
        let surprise = |by: f64, variance: f64| (by * by / variance / 4.0).ln_1p();
        let (mut sum, mut weights, mut departures) = (0.0, 0.0, Vec::new());
        for family in &FAMILIES {
            let differences = family.differences(self, sample);
            let Some(common) = family.common(&differences) else {
                continue;
            };
            departures.push((family.name.into(), common.by / common.variance.sqrt()));
            let mut shared = 0.0;
            if family.moves_together {
                shared = common.by;
                sum += surprise(common.by, common.variance);
                weights += 1.0;
            }
            let between = (BETWEEN_PEOPLE * family.unit).powi(2);
            for Difference { by, variance } in differences {
                let weight = between / (between + variance);
                sum += weight * surprise(by - shared, variance);
                weights += weight;
            }
        }
        let score = SCALE * (EVEN - (sum / weights + 1e-6).ln());
        (weights > 0.0).then_some(Opinion { score, departures })
    }
}

impl Family {
    const fn new(name: &'static str, cells: Range<usize>, unit: f64, moves_together: bool) -> Self {
        Self {
            name,
            cells,
            unit,
            moves_together,
        }
    }

    fn differences(&self, owner: &Totals, sample: &Totals) -> Vec<Difference> {
        let difference = |index| {
            let seen = |totals: &Totals| totals.cells.get(index).copied();
            let seen = |totals| seen(totals).filter(|cell: &Cell| cell.count > 0.5);
            let (own, other) = (seen(owner)?, seen(sample)?);
            let mean = own.sum / own.count;
            // Four values of the usual scatter steady a cell that has few of its own.
            let squares = own.squares - own.sum * mean + 4.0 * self.unit.powi(2);
            let chance = squares / (own.count + 3.0) * (1.0 / own.count + 1.0 / other.count);
            Some(Difference {
                by: other.sum / other.count - mean,
                variance: chance + (DRIFT * self.unit).powi(2),
            })
        };
        self.cells.clone().filter_map(difference).collect()
    }

    fn common(&self, differences: &[Difference]) -> Option<Difference> {
        let precision: f64 = differences.iter().map(|d| 1.0 / d.variance).sum();
        (!differences.is_empty()).then(|| Difference {
            by: differences.iter().map(|d| d.by / d.variance).sum::<f64>() / precision,
            variance: 1.0 / precision + (FAMILY_DRIFT * self.unit).powi(2),
        })
    }
}
