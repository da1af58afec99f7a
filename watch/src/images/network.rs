//! The layers: three convolutions that everyone shares, and dense ones on top.

use candle_core::{Device, Result, Shape, Tensor, Var};
use rand::{Rng, RngExt};
use rand_distr::StandardNormal;

use super::views::{NAMES, SIDE, Views};

/// Channels from the picture to the features. Each convolution is 3 by 3, and halves the side.
/// No count may equal its layer's side: candle 0.9 would read that input in the wrong order.
const CHANNELS: [usize; 4] = [NAMES.len(), 12, 32, FEATURES];
pub const FEATURES: usize = 64;
pub const EMBEDDING: usize = 16;
/// From `mousedyn-watch pretrain`: each convolution's numbers, as little-endian `f32`.
const SHIPPED: &[u8] = include_bytes!("trunk.bin");

/// Each convolution's kernel. They have no bias, so blank paper gives nothing, and every bit of
/// relevance ends on ink.
pub struct Trunk(pub Vec<Var>);

pub struct Dense {
    pub weights: Var,
    bias: Var,
}

/// Each feature's mean and standard deviation. The features are small and all positive, and a
/// layer that is trained on them as they are learns only to silence them.
pub struct Standard {
    mean: Tensor,
    deviation: Tensor,
}

impl Trunk {
    pub fn random(rng: &mut impl Rng) -> Result<Self> {
        let kernel = |pair: &[usize]| normal(rng, (pair[1], pair[0], 3, 3), 9 * pair[0]);
        CHANNELS
            .windows(2)
            .map(kernel)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn shipped() -> Result<Self> {
        let mut numbers = SHIPPED.as_chunks().0.iter().map(|&b| f32::from_le_bytes(b));
        let kernel = |pair: &[usize]| {
            let numbers = numbers.by_ref().take(9 * pair[0] * pair[1]).collect();
            Var::from_vec(numbers, (pair[1], pair[0], 3, 3), &Device::Cpu)
        };
        CHANNELS
            .windows(2)
            .map(kernel)
            .collect::<Result<_>>()
            .map(Self)
    }

    pub fn checksum() -> u32 {
        crc32fast::hash(SHIPPED)
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(numbers(&self.0)?
            .into_iter()
            .flat_map(f32::to_le_bytes)
            .collect())
    }

    /// The pictures, and then what each convolution makes of them.
    pub fn activations(&self, views: &[&Views]) -> Result<Vec<Tensor>> {
        let pixels = Vec::from_iter(views.iter().flat_map(|views| &views.0).copied());
        let shape = (views.len(), NAMES.len(), SIDE, SIDE);
        let mut layers = vec![Tensor::from_vec(pixels, shape, &Device::Cpu)?];
        for (index, kernel) in self.0.iter().enumerate() {
            layers.push(convolve(&layers[index], kernel)?.relu()?);
        }
        Ok(layers)
    }

    /// A row of features for each piece, with the gradient's trail.
    pub fn forward(&self, views: &[&Views]) -> Result<Tensor> {
        pool(&self.activations(views)?[self.0.len()])
    }

    /// A row of features for each piece, in bounded memory.
    pub fn features(&self, views: &[Views]) -> Result<Tensor> {
        let batch = |batch: &[Views]| Ok(self.forward(&Vec::from_iter(batch))?.detach());
        Tensor::cat(&views.chunks(64).map(batch).collect::<Result<Vec<_>>>()?, 0)
    }
}

impl Dense {
    pub fn random(rng: &mut impl Rng, inputs: usize, outputs: usize) -> Result<Self> {
        Ok(Self {
            weights: normal(rng, (inputs, outputs), inputs)?,
            bias: Var::from_vec(vec![0f32; outputs], outputs, &Device::Cpu)?,
        })
    }

    pub fn from_numbers(numbers: &[f32], inputs: usize, outputs: usize) -> Option<Self> {
        let (weights, bias) = numbers.split_at_checked(inputs * outputs)?;
        (bias.len() == outputs).then_some(Self {
            weights: Var::from_slice(weights, (inputs, outputs), &Device::Cpu).ok()?,
            bias: Var::from_slice(bias, bias.len(), &Device::Cpu).ok()?,
        })
    }

    pub fn numbers(&self) -> Result<Vec<f32>> {
        numbers(&self.variables())
    }

    pub fn variables(&self) -> Vec<Var> {
        vec![self.weights.clone(), self.bias.clone()]
    }

    pub fn forward(&self, rows: &Tensor) -> Result<Tensor> {
        rows.matmul(&self.weights)?.broadcast_add(&self.bias)
    }
}

impl Standard {
    pub fn of(rows: &Tensor) -> Result<Self> {
        Ok(Self {
            mean: rows.mean_keepdim(0)?,
            deviation: (rows.var_keepdim(0)? + 1e-5)?.sqrt()?,
        })
    }

    pub fn apply(&self, rows: &Tensor) -> Result<Tensor> {
        rows.broadcast_sub(&self.mean)?
            .broadcast_div(&self.deviation)
    }

    /// The one layer that does what this and then `dense` do.
    pub fn fold_into(&self, dense: &Dense) -> Result<Dense> {
        let weights = dense.weights.broadcast_div(&self.deviation.t()?)?;
        let bias = (dense.bias.as_tensor() - self.mean.matmul(&weights)?.squeeze(0)?)?;
        Ok(Dense {
            weights: Var::from_tensor(&weights)?,
            bias: Var::from_tensor(&bias)?,
        })
    }
}

pub fn convolve(input: &Tensor, kernel: &Tensor) -> Result<Tensor> {
    input.conv2d(kernel, 1, 2, 1, 1)
}

/// The mean over the picture, so that it does not matter where in it a shape lies.
pub fn pool(input: &Tensor) -> Result<Tensor> {
    input.flatten_from(2)?.mean(2)
}

/// He's initialisation, from our own generator: candle's cannot be seeded on the CPU.
fn normal(rng: &mut impl Rng, shape: impl Into<Shape>, inputs: usize) -> Result<Var> {
    let shape = shape.into();
    let draw = |_| rng.sample::<f32, _>(StandardNormal) * (2.0 / inputs as f32).sqrt();
    Var::from_vec(
        (0..shape.elem_count()).map(draw).collect(),
        shape,
        &Device::Cpu,
    )
}

fn numbers(variables: &[Var]) -> Result<Vec<f32>> {
    let parts = variables
        .iter()
        .map(|variable| variable.flatten_all()?.to_vec1());
    Ok(parts.collect::<Result<Vec<_>>>()?.concat())
}
