//! What is known of people at large: shapes only, never where the average person lies.

use std::sync::LazyLock;

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::features::{COLUMNS, FEATURES};
use super::observation::{GEOMETRY, Observation};
use super::scale::Scale;
use crate::text::from_toml;

static SHIPPED: &str = include_str!("population.toml");
const VERSION: u32 = 4;
/// Covariances are written as whole multiples of one over this.
const PARTS: f64 = 1e4;
/// Gives a fold about the spread of its feature.
const FOLD_SCALE: f64 = 1.6;
const HEADING: &str = "# Made by `mousedyn fit`. docs/research/method.md has the command, and docs/research/accuracy.md credits the data.\n";

/// The normal scores at which a [`Curve`] has its knots.
pub const LEVELS: [f64; 9] = [-2.0, -1.5, -1.0, -0.5, 0.0, 0.5, 1.0, 1.5, 2.0];

/// Statistics of normalised features. The covariances have a row for each of [`COLUMNS`].
#[derive(Clone, Debug, PartialEq)]
pub struct Population {
    /// One for each feature.
    pub curves: Vec<Curve>,
    /// For each column, whether the studies had it. The others are not used.
    pub is_known: Vec<bool>,
    /// Between one person's movements in one sitting.
    pub within: DMatrix<f64>,
    /// Between one person's sittings.
    pub sitting: DMatrix<f64>,
    /// Between people on one kind of set-up.
    pub between: DMatrix<f64>,
    /// For each column, the variance between people of its slopes on the target's direction.
    pub habit: DVector<f64>,
    /// Fitted with these covariances, and sound only with them.
    pub scale: Scale,
}

/// Takes out of a feature what the task explains, and makes the rest near normal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Curve {
    pub slopes: [f64; GEOMETRY],
    /// The values that become [`LEVELS`], rising.
    pub knots: [f64; LEVELS.len()],
    /// How much of the value beyond the outer knots makes one unit.
    pub tail: f64,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PopulationError {
    #[error("not this release's population statistics; make them with `mousedyn fit`")]
    Damaged,
    #[error("fitted for another release's features; make it again with `mousedyn fit`")]
    Outdated,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    version: u32,
    scale: Scale,
    column: Vec<StoredColumn>,
}

/// A column's covariances with itself and the columns before it. A fold has no curve of its own.
///
/// Each row is one string of numbers: as TOML arrays they would take megabytes to parse in `login`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredColumn {
    name: String,
    is_known: bool,
    within: String,
    sitting: String,
    between: String,
    habit: u32,
    curve: Option<Curve>,
}

impl Population {
    /// The statistics that come with the product.
    pub fn shipped() -> &'static Self {
        static PARSED: LazyLock<Population> = LazyLock::new(|| {
            Population::from_toml(SHIPPED).expect("the shipped statistics fit the features")
        });
        &PARSED
    }

    pub fn from_toml(text: &str) -> Result<Self, PopulationError> {
        let file: File = from_toml(text).map_err(|_| PopulationError::Damaged)?;
        let columns = &file.column;
        let names = columns.iter().map(|stored| stored.name.clone());
        if file.version != VERSION || !names.eq(COLUMNS.iter().map(|column| column.name())) {
            return Err(PopulationError::Outdated);
        }
        let matrix = |text: fn(&StoredColumn) -> &String| {
            let row = |(index, text): (usize, &String)| {
                let numbers = text.split(' ').map(|number| number.parse().ok());
                let row: Vec<i32> = numbers.collect::<Option<_>>()?;
                (row.len() == index + 1 && row[index] >= 0).then_some(row)
            };
            let rows: Option<Vec<_>> = columns.iter().map(text).enumerate().map(row).collect();
            let rows = rows.ok_or(PopulationError::Damaged)?;
            let cell = |i: usize, j: usize| f64::from(rows[i.max(j)][i.min(j)]) / PARTS;
            Ok(DMatrix::from_fn(rows.len(), rows.len(), cell))
        };
        let curves: Vec<_> = columns
            .iter()
            .map_while(|stored| stored.curve.clone())
            .collect();
        if !Curve::are_sound(&curves) || !file.scale.is_sound() {
            return Err(PopulationError::Damaged);
        }
        Ok(Self {
            curves,
            is_known: columns.iter().map(|stored| stored.is_known).collect(),
            within: matrix(|stored| &stored.within)?,
            sitting: matrix(|stored| &stored.sitting)?,
            between: matrix(|stored| &stored.between)?,
            habit: DVector::from_fn(columns.len(), |j, _| f64::from(columns[j].habit) / PARTS),
            scale: file.scale,
        })
    }

    /// Writes four decimals, so that fitting gives the same file on every machine.
    pub fn to_toml(&self) -> String {
        let round = |value: f64| (value * PARTS).round() / PARTS + 0.0;
        let stored = |index: usize| {
            let row = |of: &DMatrix<f64>| {
                let number = |j| ((of[(index, j)] * PARTS).round() as i32).to_string();
                (0..=index).map(number).collect::<Vec<_>>().join(" ")
            };
            StoredColumn {
                name: COLUMNS[index].name(),
                is_known: self.is_known[index],
                within: row(&self.within),
                sitting: row(&self.sitting),
                between: row(&self.between),
                habit: (self.habit[index] * PARTS).round() as u32,
                curve: self.curves.get(index).map(|curve| Curve {
                    slopes: curve.slopes.map(round),
                    knots: curve.knots.map(round),
                    tail: round(curve.tail),
                }),
            }
        };
        let file = File {
            version: VERSION,
            scale: self.scale,
            column: (0..COLUMNS.len()).map(stored).collect(),
        };
        HEADING.to_owned() + &toml::to_string(&file).expect("names and numbers are valid TOML")
    }
}

impl Curve {
    /// An observation's [`COLUMNS`], in units of about the spread of all people's movements.
    pub fn normalise(curves: &[Self], observation: &Observation) -> Vec<Option<f64>> {
        let normal = |(curve, value): (&Self, &Option<f64>)| {
            value.map(|value| curve.bend(curve.residual(value, &observation.geometry)))
        };
        let mut row: Vec<_> = curves
            .iter()
            .zip(&observation.features)
            .map(normal)
            .collect();
        for fold in &COLUMNS[FEATURES.len()..] {
            row.push(row[fold.feature].map(|value| FOLD_SCALE * value.abs().min(2.0)));
        }
        row
    }

    pub(super) fn are_sound(curves: &[Self]) -> bool {
        curves.len() == FEATURES.len() && curves.iter().all(Self::is_sound)
    }

    /// What the task's geometry does not explain of a value.
    pub fn residual(&self, value: f64, geometry: &[f64; GEOMETRY]) -> f64 {
        value
            - self
                .slopes
                .iter()
                .zip(geometry)
                .map(|(a, b)| a * b)
                .sum::<f64>()
    }

    fn bend(&self, value: f64) -> f64 {
        let (knots, last) = (&self.knots, LEVELS.len() - 1);
        match knots.partition_point(|&knot| knot <= value) {
            0 => LEVELS[0] + (value - knots[0]) / self.tail,
            above if above > last => LEVELS[last] + (value - knots[last]) / self.tail,
            above => {
                let share = (value - knots[above - 1]) / (knots[above] - knots[above - 1]);
                LEVELS[above - 1] + share * (LEVELS[above] - LEVELS[above - 1])
            }
        }
    }

    fn is_sound(&self) -> bool {
        let mut numbers = self.slopes.iter().chain(&self.knots).chain([&self.tail]);
        numbers.all(|value| value.is_finite()) && self.knots.is_sorted() && self.tail > 0.0
    }
}

/// The nearest symmetric matrix with no eigenvalue below `floor`.
pub fn positive(matrix: DMatrix<f64>, floor: f64) -> DMatrix<f64> {
    let mut eigen = matrix.symmetric_eigen();
    eigen.eigenvalues.apply(|value| *value = value.max(floor));
    eigen.recompose()
}
