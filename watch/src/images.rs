//! Trajectories as pictures, judged by a small convolutional network that is trained with outlier
//! exposure: the owner's features are drawn together, while other people must stay told apart.

mod network;
mod picture;
mod pretrain;
mod relevance;
mod views;

use anyhow::{Context, ensure};
use candle_core::{Device, Tensor};
use candle_nn::{AdamW, Optimizer, loss};
use mousedyn_lab::simulate::Person;
use mousedyn_watchd::action::{self, Action};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use self::network::{Dense, EMBEDDING, FEATURES, Standard, Trunk};
pub use self::pretrain::pretrain;
use self::views::pieces;

const LEAST_PIECES: usize = 20;
const MOST_PIECES: usize = 1000;
/// Of one attempt: over five hours of motion.
const MOST_JUDGED: usize = 4000;
/// Without a cohort, so many simulated people of so many movements are the outliers.
const SIMULATED: (u64, usize) = (8, 100);
const STEPS: usize = 400;
const BATCH: usize = 64;
/// The weight of compactness against descriptiveness.
const COMPACTNESS: f64 = 0.1;
/// Pieces in a stretch of work: a few minutes.
const STRETCH: usize = 16;
/// How much further than the owner's usual distance is as likely a stranger, as a logarithm.
const MARGIN: f64 = 0.1;

/// The owner's last layer. The layers before it are the shipped ones.
#[derive(Debug, Serialize, Deserialize)]
pub struct Images {
    /// Of the shipped weights. A model is of no use with others.
    trunk: u32,
    head: Vec<f32>,
    centre: Vec<f32>,
    /// The median distance of the owner's stretches that were held back.
    usual: f64,
}

impl Images {
    pub fn train(owner: &[Vec<Action>], cohort: &[Vec<Vec<Action>>]) -> anyhow::Result<Self> {
        let trunk = Trunk::shipped()?;
        let own = pieces(owner, MOST_PIECES);
        ensure!(
            own.len() >= LEAST_PIECES,
            "too little to learn from; record at least five minutes of pointing"
        );
        let most = (2 * MOST_PIECES).div_ceil(cohort.len().max(2));
        let mut others: Vec<_> = cohort.iter().map(|person| pieces(person, most)).collect();
        others.retain(|pieces| !pieces.is_empty());
        if others.is_empty() {
            let work = |seed: u64| action::actions(&Person::new(!seed).work(0, SIMULATED.1));
            others = (0..SIMULATED.0)
                .map(|seed| pieces(&[work(seed)], most))
                .collect();
        }
        let own = trunk.features(&own)?;
        let (fitted, unseen) = hold_back(&own)?;
        let mut people = vec![fitted];
        for views in &others {
            people.push(trunk.features(views)?);
        }
        let head = expose(&people)?;
        let mut images = Self {
            trunk: Trunk::checksum(),
            head: head.numbers()?,
            centre: head.forward(&people[0])?.mean(0)?.to_vec1()?,
            usual: 0.0,
        };
        let distance = |stretch| images.distance(&head.forward(stretch)?);
        let mut distances = (unseen.iter().map(distance)).collect::<anyhow::Result<Vec<_>>>()?;
        distances.sort_by(f64::total_cmp);
        images.usual = distances[distances.len() / 2];
        Ok(images)
    }

    pub fn score(&self, attempt: &[Action]) -> anyhow::Result<Option<f64>> {
        let views = pieces(&[attempt], MOST_JUDGED);
        if views.is_empty() {
            return Ok(None);
        }
        let embedded = self.head()?.forward(&Trunk::shipped()?.features(&views)?)?;
        Ok(Some(MARGIN + self.usual - self.distance(&embedded)?))
    }

    /// An SVG picture of the pieces that are least like the owner, and of what makes them so.
    pub fn explain(&self, attempt: &[Action]) -> anyhow::Result<String> {
        let views = pieces(&[attempt], MOST_JUDGED);
        ensure!(
            !views.is_empty(),
            "the attempt has too little pointing in it to draw"
        );
        let (trunk, head) = (Trunk::shipped()?, self.head()?);
        let away = self.away(&head.forward(&trunk.features(&views)?)?)?;
        let mut ranked: Vec<(usize, f32)> =
            away.sum(1)?.to_vec1()?.into_iter().enumerate().collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut panels = Vec::new();
        for (index, _) in ranked.into_iter().take(picture::PANELS) {
            let views = &views[index];
            let map = relevance::map(&trunk, &head, views, &away.narrow(0, index, 1)?)?;
            panels.push((index, views, map));
        }
        Ok(picture::draw(&panels))
    }

    fn head(&self) -> anyhow::Result<Dense> {
        let advice = "the model was made by another release; train it again";
        ensure!(self.trunk == Trunk::checksum(), advice);
        Dense::from_numbers(&self.head, FEATURES, EMBEDDING).context(advice)
    }

    /// Each unit's part in the squared distance from the centre.
    fn away(&self, embedded: &Tensor) -> candle_core::Result<Tensor> {
        let centre = Tensor::new(self.centre.as_slice(), &Device::Cpu)?;
        embedded.broadcast_sub(&centre)?.sqr()
    }

    /// The logarithm of the mean embedding's squared distance from the centre. A few pieces stray
    /// by chance, so they count as that much less than a stretch.
    fn distance(&self, embedded: &Tensor) -> anyhow::Result<f64> {
        let squared: f32 = self.away(&embedded.mean(0)?)?.sum_all()?.to_scalar()?;
        let chance = (1.0 + STRETCH as f64 / embedded.dim(0)? as f64) / 2.0;
        Ok((f64::from(squared) / chance + 1e-9).ln() / 2.0)
    }
}

/// The features to fit on, and every fourth stretch. Work that was fitted looks too near.
fn hold_back(features: &Tensor) -> candle_core::Result<(Tensor, Vec<Tensor>)> {
    let stretches = features.chunk((features.dim(0)? / STRETCH).max(10), 0)?;
    let (unseen, fitted): (Vec<_>, Vec<_>) = (0..).zip(stretches).partition(|(i, _)| i % 4 == 1);
    let rows = |of: Vec<(usize, Tensor)>| of.into_iter().map(|(_, rows)| rows).collect::<Vec<_>>();
    Ok((Tensor::cat(&rows(fitted), 0)?, rows(unseen)))
}

/// Trains the last layer on each person's features. The owner is the first.
fn expose(people: &[Tensor]) -> anyhow::Result<Dense> {
    let mut rng = StdRng::seed_from_u64(0);
    let head = Dense::random(&mut rng, FEATURES, EMBEDDING)?;
    let classes = Dense::random(&mut rng, EMBEDDING, people.len())?;
    let mut optimizer = AdamW::new_lr([head.variables(), classes.variables()].concat(), 3e-3)?;
    let standard = Standard::of(&Tensor::cat(people, 0)?)?;
    let people = people.iter().map(|rows| standard.apply(rows)?.to_vec2());
    let people: Vec<Vec<Vec<f32>>> = people.collect::<Result<_, _>>()?;
    for _ in 0..STEPS {
        let labels: Vec<u32> = (0..BATCH)
            .map(|_| rng.random_range(0..people.len() as u32))
            .collect();
        let mut embed = |labels: &[u32]| {
            let rows = labels
                .iter()
                .filter_map(|&label| people[label as usize].choose(&mut rng));
            let numbers = Vec::from_iter(rows.flatten().copied());
            head.forward(&Tensor::from_vec(numbers, (BATCH, FEATURES), &Device::Cpu)?)
        };
        let (own, all) = (embed(&[0; BATCH])?, embed(&labels)?);
        let compactness = own.var(0)?.mean_all()?;
        let labels = Tensor::new(labels, &Device::Cpu)?;
        let descriptiveness = loss::cross_entropy(&classes.forward(&all)?, &labels)?;
        optimizer.backward_step(&(descriptiveness + (compactness * COMPACTNESS)?)?)?;
    }
    Ok(standard.fold_into(&head)?)
}
