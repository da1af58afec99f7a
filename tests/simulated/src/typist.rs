//! A simulated person's typing.

use mousedyn_lab::simulate::Person;
use mousedyn_lab::simulate::motion::vary;
use mousedyn_model::keys::{Stroke, Typing};
use rand::rngs::StdRng;
use rand::{Rng, RngExt, SeedableRng};

pub trait Types {
    /// Types the phrase without a slip, starting at time zero. Each key is named by its character.
    fn typing(&self, rng: &mut impl Rng, phrase: &str) -> Typing;
}

impl Types for Person {
    fn typing(&self, rng: &mut impl Rng, phrase: &str) -> Typing {
        let mut habits = StdRng::seed_from_u64(self.seed ^ u64::from_be_bytes(*b"typist  "));
        let hold = habits.random_range(0.06..0.13);
        let interval = habits.random_range(0.12..0.28);
        let tempo = vary(rng, 1.0, 0.04);
        let mut strokes: Vec<Stroke> = Vec::new();
        let mut down = 0.0;
        for key in phrase.chars().map(String::from) {
            let (hold, interval) = (
                vary(&mut habits, hold, 0.2),
                vary(&mut habits, interval, 0.35),
            );
            // A key cannot go down again before it has come up.
            let same = strokes.iter().rfind(|stroke| stroke.key == key);
            down = same.map_or(down, |same| (same.up + 0.01).max(down));
            let up = down + vary(rng, hold, 0.12);
            strokes.push(Stroke { key, down, up });
            down += vary(rng, tempo * interval, 0.14);
        }
        Typing::new(strokes)
    }
}
