//! Makes the shipped weights, by learning to tell many people apart.

use anyhow::ensure;
use candle_core::{Device, Tensor};
use candle_nn::{AdamW, Optimizer, loss};
use mousedyn_watchd::action::Action;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::network::{Dense, FEATURES, Standard, Trunk};
use super::views::{PIECE, Pieces};

const BATCH: usize = 32;
const RATE: f64 = 6e-3;

/// Each person is a list of attempts. `progress` gets each step's number and loss.
pub fn pretrain(
    people: &[Vec<Vec<Action>>],
    steps: usize,
    mut progress: impl FnMut(usize, f32),
) -> anyhow::Result<Vec<u8>> {
    // Overlapping pieces are framed differently, which is all the variety that is true to life.
    let pieces = |person: &Vec<_>| Pieces::cut(person, PIECE / 8);
    let mut people: Vec<_> = people.iter().map(pieces).collect();
    people.retain(|pieces| pieces.count() > 0);
    ensure!(
        people.len() >= 2,
        "it takes the pointing of at least two people"
    );
    let mut rng = StdRng::seed_from_u64(0);
    let trunk = Trunk::random(&mut rng)?;
    let classes = Dense::random(&mut rng, FEATURES, people.len())?;
    let mut optimizer = AdamW::new_lr([trunk.0.clone(), classes.variables()].concat(), RATE)?;
    for step in 0..steps {
        optimizer.set_learning_rate(RATE * (2.0 * (1.0 - step as f64 / steps as f64)).min(1.0));
        let draw = |_| {
            let label = rng.random_range(0..people.len());
            let index = rng.random_range(0..people[label].count());
            (people[label].draw(index), label as u32)
        };
        let (views, labels): (Vec<_>, Vec<_>) = (0..BATCH).map(draw).unzip();
        let features = trunk.forward(&Vec::from_iter(&views))?;
        let guesses = classes.forward(&Standard::of(&features)?.apply(&features)?)?;
        let loss = loss::cross_entropy(&guesses, &Tensor::new(labels, &Device::Cpu)?)?;
        optimizer.backward_step(&loss)?;
        progress(step + 1, loss.to_scalar()?);
    }
    Ok(trunk.to_bytes()?)
}

#[cfg(test)]
mod tests {
    use mousedyn_lab::simulate::Person;
    use mousedyn_watchd::action::actions;

    use super::*;

    #[test]
    fn training_lowers_the_loss_and_gives_weights_of_the_shipped_size() {
        let people = [1, 2].map(|seed| vec![actions(&Person::new(seed).work(1, 16))]);
        let mut losses = Vec::new();
        let bytes = pretrain(&people, 8, |_, loss| losses.push(loss)).unwrap();
        assert!(losses[7] < losses[0] - 0.05, "{losses:?}");
        assert_eq!(
            bytes.len(),
            Trunk::shipped().unwrap().to_bytes().unwrap().len()
        );
    }
}
