//! Dynamic time warping.

/// The least sum of absolute differences over all ways to pair two curves in order.
///
/// Infinite if just one is empty.
pub fn distance(a: &[f64], b: &[f64]) -> f64 {
    let mut row = vec![f64::INFINITY; b.len() + 1];
    row[0] = 0.0;
    for a in a {
        let mut diagonal = std::mem::replace(&mut row[0], f64::INFINITY);
        let mut left = f64::INFINITY;
        for (above, b) in row[1..].iter_mut().zip(b) {
            left = (a - b).abs() + diagonal.min(*above).min(left);
            diagonal = std::mem::replace(above, left);
        }
    }
    row[b.len()]
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn it_is_symmetric_and_no_more_than_manhattan(pairs in vec((-9.0..9.0, -9.0..9.0), 1..20)) {
            let (a, b): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
            let manhattan: f64 = a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum();
            prop_assert_eq!(distance(&a, &b), distance(&b, &a));
            prop_assert!(((a[0] - b[0]).abs()..=manhattan).contains(&distance(&a, &b)));
        }

        #[test]
        fn lingering_costs_nothing(runs in vec((-9.0..9.0, 1..4usize), 1..20)) {
            let brisk: Vec<f64> = runs.iter().map(|run| run.0).collect();
            let slow: Vec<f64> = runs.iter().flat_map(|&(value, ticks)| vec![value; ticks]).collect();
            prop_assert_eq!(distance(&brisk, &slow), 0.0);
        }
    }
}
