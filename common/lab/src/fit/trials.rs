//! Attempts on people whom the statistics have not seen, from which the scale is fitted.

use mousedyn_model::pointer::{Evidence, Observation, Owner, Population, Scorer, Terms};
use mousedyn_model::task::{FEWEST, MOST};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

use super::Sittings;
use crate::study::cut;

const PATCHWORKS: usize = 8;
/// Neighbouring lengths score nearly alike, so only every second one is tried.
pub const STEP: usize = 2;

/// An attempt's terms at each length, from [`FEWEST`] movements on.
pub type Trial = Vec<Terms>;

/// Those of one study.
#[derive(Default)]
pub struct Trials {
    pub owners: Vec<Trial>,
    pub strangers: Vec<Trial>,
    pub patchworks: Vec<Trial>,
}

impl Trials {
    /// Two or more people enroll, and each tries every account.
    pub fn add(&mut self, rng: &mut impl Rng, population: &Population, people: &[&Sittings]) {
        for (number, person) in people.iter().enumerate() {
            let owner = Owner::of(population, &person.enroll, &[]);
            let Some(scorer) = owner.and_then(|owner| Scorer::train(population, owner, &[])) else {
                continue;
            };
            let weigh = |made: &[Observation]| made.iter().map(|one| scorer.weigh(one)).collect();
            let mut probes: Vec<Vec<_>> = people.iter().map(|one| weigh(&one.probe)).collect();
            self.owners.extend(trials(&scorer, &probes.remove(number)));
            for probe in &probes {
                self.strangers.extend(trials(&scorer, probe));
            }
            for _ in 0..PATCHWORKS {
                probes.shuffle(rng);
                let turns = probes.iter().cycle().take(person.probe.len().min(MOST));
                let pieces = turns.filter_map(|probe| probe.choose(rng).cloned());
                self.patchworks
                    .extend(trials(&scorer, &pieces.collect::<Vec<_>>()));
            }
        }
    }
}

/// Cuts a probe into overlapping attempts of the greatest length.
fn trials<'a>(scorer: &'a Scorer, probe: &'a [Evidence]) -> impl Iterator<Item = Trial> + use<'a> {
    cut(probe, MOST).map(|attempt| {
        let lengths = (FEWEST..=attempt.len()).step_by(STEP);
        lengths
            .map(|length| scorer.terms(&attempt[..length]))
            .collect()
    })
}
