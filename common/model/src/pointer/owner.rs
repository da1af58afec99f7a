//! The owner's scatter and drift, which set the unit of every distance.

use nalgebra::DMatrix;

use super::centred::Centred;
use super::deviation::Deviation;
use super::observation::Observation;
use super::origin::{Origin, Row};
use super::population::Population;
use super::response::Response;
use super::scatter::Scatter;
use super::ways::FULL_SITTING;

/// The enrollment is cut into at least this many parts, which stand for its sittings.
const FEWEST_PARTS: usize = 4;

/// What is learned of the owner. Matrices have a row and a column for each column in use.
pub struct Owner {
    pub origin: Origin,
    pub response: Response,
    /// The enrollment's movements.
    pub enrolled: Vec<Deviation>,
    /// The covariance of one movement.
    pub within: DMatrix<f64>,
    /// The enrollment's scatter against the usual one, by which it is graded.
    pub looseness: f64,
    /// The same after trimming.
    pub trimmed_looseness: f64,
}

impl Owner {
    /// The observations come in the order of their making. `None` if there are too few.
    ///
    /// Taught sittings add to what is known of the scatter and the response. Matches do not: a
    /// lucky stranger's would widen both in just their direction.
    pub fn of(
        population: &Population,
        enrolled: &[Observation],
        taught: &[&[Observation]],
    ) -> Option<Self> {
        let columns = Origin::usable_columns(population, enrolled);
        let mut rows = Row::all(&population.curves, enrolled);
        let alone = Self::fit(population, &columns, &rows, enrolled.len())?;
        if taught.is_empty() {
            return Some(alone);
        }
        for sitting in taught {
            rows.extend(alone.origin.brought_home(sitting));
        }
        Some(Self {
            looseness: alone.looseness,
            trimmed_looseness: alone.trimmed_looseness,
            ..Self::fit(population, &columns, &rows, enrolled.len())?
        })
    }

    /// The enrollment's movements, in consecutive parts of about a sitting's length.
    pub fn parts(&self) -> impl Iterator<Item = &[Deviation]> {
        let count = (self.enrolled.len() / FULL_SITTING).max(FEWEST_PARTS);
        let edge = move |part: usize| part * self.enrolled.len() / count;
        (0..count).map(move |part| &self.enrolled[edge(part)..edge(part + 1)])
    }

    /// The first `enrolled` rows are the enrollment's.
    fn fit(
        population: &Population,
        columns: &[usize],
        rows: &[Row],
        enrolled: usize,
    ) -> Option<Self> {
        let mut origin = Origin::fit(population, columns, rows)?;
        let (usual, between) = (
            origin.select(&population.within),
            origin.select(&population.between),
        );
        let deviations = origin.deviations(rows);
        let centred = Centred::of(&deviations.iter().map(|d| &d.values).collect::<Vec<_>>());
        let [whole, trimmed] = Scatter::whole_and_trimmed(&centred, &usual)?;
        origin.set_variances(&trimmed.within);
        let mut deviations = origin.deviations(rows);
        let habit = population.habit.select_rows(columns);
        let response = Response::of(&origin.slopes(), &habit, usual, &deviations)?;
        deviations.truncate(enrolled);
        Some(Self {
            response,
            enrolled: deviations,
            origin,
            looseness: whole.looseness(&between),
            trimmed_looseness: trimmed.looseness(&between),
            within: trimmed.within,
        })
    }
}
