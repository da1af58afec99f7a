//! Which movement of one round answers to which of another, whatever their order.

use serde::{Deserialize, Serialize};

use mousedyn_model::movement::{Movement, Point};

/// The steps of a task, in the order in which features are compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    known_by: KnownBy,
    steps: Vec<Waypoint>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum KnownBy {
    /// The target stands in the same place in every round.
    Place,
    /// The target stands at the same distance and direction from the start.
    Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Waypoint {
    x: f64,
    y: f64,
    presses: usize,
}

/// Four times the paper's task. It bounds the work of matching and warping.
const MOST_STEPS: usize = 64;
const LONGEST_SECONDS: f64 = 10.0;

impl Route {
    /// The steps of the first round of the usual length. `None` if its targets are unknown.
    pub fn of(rounds: &[Vec<Movement>]) -> Option<Self> {
        let mut lengths: Vec<_> = rounds.iter().map(Vec::len).collect();
        lengths.sort_unstable();
        let usual = *lengths.get(lengths.len() / 2)?;
        let model = rounds.iter().find(|round| round.len() == usual)?;
        if !(1..=MOST_STEPS).contains(&usual) {
            return None;
        }
        let readings = [KnownBy::Way, KnownBy::Place].map(|known_by| {
            let steps = model.iter().map(|movement| known_by.step(movement));
            let steps = steps.collect::<Option<_>>()?;
            Some(Self { known_by, steps })
        });
        let whole = |steps: &Self| rounds.iter().filter_map(|r| steps.arrange(r)).count();
        readings.into_iter().flatten().max_by_key(whole)
    }

    pub fn count(&self) -> usize {
        self.steps.len()
    }

    /// The first finished movement for each step, or `None` if a step has none.
    pub fn arrange<'a>(&self, movements: &'a [Movement]) -> Option<Vec<&'a Movement>> {
        let mut found = vec![None; self.count()];
        for movement in movements.iter().filter(|movement| is_finished(movement)) {
            let Some(made) = self.known_by.step(movement) else {
                continue;
            };
            let at = Point::new(made.x, made.y);
            let open = (self.steps.iter().zip(&mut found))
                .filter(|(step, slot)| slot.is_none() && step.presses == made.presses)
                .map(|(step, slot)| (at.distance(Point::new(step.x, step.y)), slot))
                .filter(|(distance, _)| *distance <= self.known_by.tolerance());
            if let Some((_, slot)) = open.min_by(|a, b| a.0.total_cmp(&b.0)) {
                *slot = Some(movement);
            }
        }
        found.into_iter().collect()
    }
}

impl KnownBy {
    fn step(self, movement: &Movement) -> Option<Waypoint> {
        let origin = match self {
            Self::Place => Point::default(),
            Self::Way => movement.path.first()?.at,
        };
        let target = movement.target?;
        Some(Waypoint {
            x: target.x - origin.x,
            y: target.y - origin.y,
            presses: movement.click.presses(),
        })
    }

    /// In pixels.
    fn tolerance(self) -> f64 {
        match self {
            Self::Place => 2.0,
            // A movement starts anywhere in the last target, whose diagonal this covers.
            Self::Way => 92.0,
        }
    }
}

fn is_finished(movement: &Movement) -> bool {
    let is_in_time = movement.seconds() <= LONGEST_SECONDS;
    is_in_time && !movement.path.is_empty() && movement.presses.len() >= movement.click.presses()
}
