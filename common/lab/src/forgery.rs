//! Attempts that no one person made just now, for measuring the checks against them.

mod generated;
mod replay;

use mousedyn_model::movement::{Movement, Point, Sample};
use mousedyn_model::task::{FIELD, TARGET_WIDTH, Target};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

pub use self::generated::Generator;
use self::generated::Program;
pub use self::replay::Disguise;
use crate::simulate::Person;

#[derive(Clone, Copy)]
pub enum Forgery {
    Generated(Generator),
    /// Any generator, by someone who knows to the millisecond when the owner would click.
    OwnersTiming,
    /// A simulated person, who also misses and corrects.
    Simulated,
    /// The owner's enrollment movements, played again.
    Replay(Disguise),
    /// Real movements, each by another stranger.
    Patchwork,
}

/// What a forger has to work with.
pub struct Material<'a> {
    /// An attempt by the owner, which shows what movements are asked for.
    pub task: &'a [Movement],
    /// The owner's enrollment.
    pub enrolled: &'a [Vec<Movement>],
    /// Each stranger's attempts.
    pub strangers: &'a [&'a [Vec<Movement>]],
}

impl Forgery {
    /// Each with its name, in the order of the report.
    pub const ALL: [(&str, Self); 13] = [
        ("line", Self::Generated(Generator::Line)),
        ("bezier", Self::Generated(Generator::Bezier)),
        ("minimum-jerk", Self::Generated(Generator::MinimumJerk)),
        (
            "wind-and-gravity",
            Self::Generated(Generator::WindAndGravity),
        ),
        ("owners-timing", Self::OwnersTiming),
        ("simulated", Self::Simulated),
        ("patchwork", Self::Patchwork),
        ("replay", Self::Replay(Disguise::None)),
        ("replay-moved", Self::Replay(Disguise::Moved)),
        ("replay-resampled", Self::Replay(Disguise::Resampled)),
        ("replay-stretched", Self::Replay(Disguise::Stretched)),
        ("replay-jittered", Self::Replay(Disguise::Jittered)),
        ("replay-disguised", Self::Replay(Disguise::All)),
    ];

    /// An attempt as long as the task, or shorter where the material runs out.
    pub fn attempt(self, rng: &mut impl Rng, material: &Material) -> Vec<Movement> {
        match self {
            Self::Generated(generator) => {
                let program = Program::new(rng, generator);
                material
                    .task
                    .iter()
                    .filter_map(|asked| program.movement(rng, asked))
                    .collect()
            }
            Self::OwnersTiming => {
                let generator = Generator::ALL[rng.random_range(..Generator::ALL.len())];
                let program = Program::new(rng, generator);
                let forge = |own| Some(retime(program.movement(rng, own)?, own));
                material.task.iter().filter_map(forge).collect()
            }
            Self::Simulated => simulated(rng, material.task),
            Self::Replay(disguise) => {
                let mut recorded: Vec<_> = material.enrolled.iter().flatten().collect();
                recorded.shuffle(rng);
                recorded.truncate(material.task.len());
                let played = recorded
                    .iter()
                    .map(|movement| disguise.apply(rng, movement));
                played.collect()
            }
            Self::Patchwork => patchwork(rng, material),
        }
    }
}

/// Both movements have a press.
fn retime(mut made: Movement, own: &Movement) -> Movement {
    let Sample { time, at } = made.presses[0];
    let pace = own.presses[0].time / time;
    made.path.iter_mut().for_each(|sample| sample.time *= pace);
    let here = |samples: &[Sample]| {
        samples
            .iter()
            .map(|&sample| Sample { at, ..sample })
            .collect()
    };
    (made.presses, made.releases) = (here(&own.presses), here(&own.releases));
    made
}

fn simulated(rng: &mut impl Rng, task: &[Movement]) -> Vec<Movement> {
    let person = Person::new(rng.random());
    let forge = |asked: &Movement| {
        let (from, to) = (asked.path.first()?.at, asked.presses.first()?.at);
        // Simulated people keep to the task's field, which a study's screen may exceed.
        let corner = Point::new(
            from.x.min(to.x) - TARGET_WIDTH,
            from.y.min(to.y) - TARGET_WIDTH,
        );
        let onto_field = |at: Point| {
            let (x, y) = (at.x - corner.x, at.y - corner.y);
            Point::new(x.min(FIELD.x - TARGET_WIDTH), y.min(FIELD.y - TARGET_WIDTH))
        };
        let target = Target {
            centre: onto_field(to),
            click: asked.click,
            is_start: false,
        };
        let mut made = person.movement(rng, onto_field(from), target);
        made.width = asked.width;
        Some(made)
    };
    task.iter().filter_map(forge).collect()
}

/// Takes the strangers in turn, and no movement twice.
fn patchwork(rng: &mut impl Rng, material: &Material) -> Vec<Movement> {
    let mut strangers = material.strangers.to_vec();
    strangers.shuffle(rng);
    let mut made = Vec::new();
    for (asked, attempts) in material.task.iter().zip(strangers.iter().cycle()) {
        let fits = |found: &&Movement| found.click == asked.click && !made.contains(*found);
        let fitting: Vec<_> = attempts.iter().flatten().filter(fits).collect();
        made.extend(fitting.choose(rng).copied().cloned());
    }
    made
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    /// A forgery that slipped would be rejected for that, and so flatter the scorer.
    #[test]
    fn every_forgery_is_a_whole_attempt_that_the_scorer_can_use() {
        let mut rng = StdRng::seed_from_u64(1);
        let [task, own, first, second] =
            [0, 0, 1, 2].map(|seed| vec![Person::new(seed).attempt(&mut rng, 24)]);
        let material = Material {
            task: &task[0],
            enrolled: &own,
            strangers: &[&first, &second],
        };
        for (kind, forgery) in Forgery::ALL.into_iter().flat_map(|kind| [kind; 10]) {
            let attempt = forgery.attempt(&mut rng, &material);
            assert_eq!(attempt.len(), 24, "{kind}");
            for made in &attempt {
                let miss = made.presses[0].at.distance(made.target.unwrap());
                assert!(miss < TARGET_WIDTH, "{kind} misses by {miss}");
                assert_eq!(made.releases.len(), made.click.presses(), "{kind}");
                assert!(mousedyn_model::pointer::is_usable(made), "{kind}");
            }
        }
    }
}
