//! What a fit takes from each person.

use mousedyn_model::movement::Movement;
use mousedyn_model::pointer::Observation;
use mousedyn_model::task::FEWEST;

use crate::study::Subject;

pub const FEWEST_PEOPLE: usize = 3;

/// One person's movements at two times. Measuring them is the slow part, so folds share it.
#[derive(Clone, Debug)]
pub struct Sittings {
    pub(super) enroll: Vec<Observation>,
    pub(super) probe: Vec<Observation>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "fitting needs studies of at least {FEWEST_PEOPLE} people, each with {FEWEST} usable movements in both recordings"
)]
pub struct TooLittle;

impl Sittings {
    /// Takes the attempts of a person's `enroll.csv` and of their `probe.csv`.
    pub fn new(enroll: &[Vec<Movement>], probe: &[Vec<Movement>]) -> Self {
        let [enroll, probe] = [enroll, probe].map(|attempts| {
            let movements = attempts.iter().flatten();
            movements.filter_map(Observation::of).collect()
        });
        Self { enroll, probe }
    }
}

impl Subject {
    pub fn sittings(&self) -> Sittings {
        Sittings::new(&self.enroll, &self.probe)
    }
}
