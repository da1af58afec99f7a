//! Arithmetic on values that were sampled at even steps.

use std::ops::{Add, Mul, Sub};

use nalgebra::Complex;

/// Seconds between samples.
pub const STEP: f64 = 0.01;

/// Added to a divisor that can be zero.
pub const TINY: f64 = 1e-9;

/// Sums that are taken side by side, so that the processor keeps them in its registers.
const LANES: usize = 4;

/// A position or velocity in the plane. Multiplying turns it.
pub type Vector = Complex<f64>;

pub trait Value:
    Copy + Default + Add<Output = Self> + Sub<Output = Self> + Mul<f64, Output = Self>
{
}

impl Value for f64 {}
impl Value for Vector {}

/// `Complex::norm` guards against overflow at several times the cost.
pub fn size(vector: Vector) -> f64 {
    vector.norm_sqr().sqrt()
}

pub fn sizes(vectors: &[Vector]) -> Vec<f64> {
    vectors.iter().copied().map(size).collect()
}

/// A Gaussian filter of deviation `seconds`. The ends go on as they are.
pub fn smooth<T: Value>(values: &[T], seconds: f64) -> Vec<T> {
    let deviation = seconds / STEP;
    let reach = (3.0 * deviation).round() as usize;
    let bell = |k: usize| (-0.5 * (k.abs_diff(reach) as f64 / deviation).powi(2)).exp();
    let mut kernel: Vec<_> = (0..=2 * reach).map(bell).collect();
    let total: f64 = kernel.iter().sum();
    kernel.iter_mut().for_each(|weight| *weight /= total);
    let at = |index: usize| values[index.saturating_sub(reach).min(values.len() - 1)];
    let padded: Vec<_> = (0..values.len() + 2 * reach + LANES).map(at).collect();
    let add = |sums: [T; LANES], (window, &weight): (&[T], &f64)| {
        std::array::from_fn(|k| sums[k] + window[k] * weight)
    };
    let mut smoothed = Vec::with_capacity(values.len() + LANES);
    for start in (0..values.len()).step_by(LANES) {
        let terms = padded[start..].windows(LANES).zip(&kernel);
        smoothed.extend(terms.fold([T::default(); LANES], add));
    }
    smoothed.truncate(values.len());
    smoothed
}

/// Change a second, by central differences. Needs two values.
pub fn slope<T: Value>(values: &[T]) -> Vec<T> {
    let end = |before: usize| [(values[before + 1] - values[before]) * (1.0 / STEP)];
    let inner = (values.windows(3)).map(|three| (three[2] - three[0]) * (1.0 / (2.0 * STEP)));
    Vec::from_iter(end(0).into_iter().chain(inner).chain(end(values.len() - 2)))
}

/// The change from each value to the next.
pub fn steps(values: &[f64]) -> impl Iterator<Item = f64> {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

/// How alike the values are to those `lag` samples later, from -1 to 1.
pub fn autocorrelation(values: &[f64], lag: usize) -> f64 {
    let products = |lag| -> f64 {
        let pairs = values.iter().zip(values.iter().skip(lag));
        pairs.map(|(first, later)| first * later).sum()
    };
    products(lag) / (products(0) + 1e-6)
}

/// How many samples so many milliseconds are.
pub fn lag(milliseconds: u32) -> usize {
    (f64::from(milliseconds) / 1000.0 / STEP).round() as usize
}

/// Whether the largest values lie above zero or below it, from -1 to 1.
pub fn lean(values: impl Iterator<Item = f64>) -> f64 {
    let add = |(signed, all): (f64, f64), cube: f64| (signed + cube, all + cube.abs());
    let (signed, all) = values.map(|value| value.powi(3)).fold((0.0, TINY), add);
    signed / all
}

/// The highest value, or zero if none is above it.
pub fn highest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(0.0, f64::max)
}

/// The mean, as if there were `zeros` more values of zero. That steadies the mean of a few.
pub fn mean(values: impl IntoIterator<Item = f64>, zeros: f64) -> f64 {
    let add = |(sum, count), value| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, zeros), add);
    sum / f64::max(count, 1.0)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    #[test]
    fn smoothing_spreads_a_spike_by_the_deviation_and_keeps_its_area() {
        let spike: Vec<_> = (0..41).map(|index| f64::from(index == 20)).collect();
        let smoothed = smooth(&spike, 4.0 * STEP);
        let moment = |power| -> f64 {
            let term = |(offset, value): (i32, &f64)| value * f64::from(offset).powi(power);
            (-20..).zip(&smoothed).map(term).sum()
        };
        assert!((moment(0) - 1.0).abs() < 1e-12 && moment(1).abs() < 1e-12);
        assert!((moment(2).sqrt() - 4.0).abs() < 0.05);
    }

    #[test]
    fn a_wave_echoes_itself_after_a_period_and_its_opposite_after_half() {
        let wave: Vec<_> = (0..800).map(|k| (f64::from(k) * PI / 4.0).sin()).collect();
        for (lag, expected) in [(8, 1.0), (2, 0.0), (4, -1.0), (800, 0.0)] {
            assert!(
                (autocorrelation(&wave, lag) - expected).abs() < 0.02,
                "{lag}"
            );
        }
    }

    #[test]
    fn one_sharp_fall_outweighs_as_much_slow_rise() {
        assert!(lean([1.0, 1.0, 1.0, -3.0].into_iter()) < -0.79);
        assert_eq!(lean([0.0; 4].into_iter()), 0.0);
    }

    #[test]
    fn a_line_has_one_slope_up_to_its_ends() {
        let line = [0.0, 3.0 * STEP, 6.0 * STEP];
        assert!(slope(&line).iter().all(|slope| (slope - 3.0).abs() < 1e-9));
    }
}
