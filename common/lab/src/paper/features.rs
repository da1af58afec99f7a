//! The paper's features: 10 of the clicks and 4 of each movement, 74 for its 16 movements.

use serde::{Deserialize, Serialize};

use super::warping;
use mousedyn_model::movement::{Click, Movement, Point, Sample};

/// Seconds between positions: the paper's clock, and no device's report rate.
const TICK: f64 = 1.0 / 64.0;
const CLICK_FEATURES: usize = 10;
/// Sixteen seconds, more than a finished movement takes.
const LONGEST_CURVE: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Features {
    /// The click statistics, then each movement's offset and elapsed time.
    holistic: Vec<f64>,
    /// Each movement's speed curve and acceleration curve.
    procedural: Vec<Vec<f64>>,
}

impl Features {
    /// Takes a round's finished movements, in the order of the task's steps.
    pub fn of(round: &[&Movement]) -> Self {
        let mut features = Self {
            holistic: click_statistics(round),
            procedural: Vec::new(),
        };
        for movement in round {
            let path = resample(movement);
            let speed: Vec<_> = (path.windows(2))
                .map(|pair| pair[0].distance(pair[1]) / TICK)
                .collect();
            let acceleration = (speed.windows(2))
                .map(|pair| (pair[1] - pair[0]) / TICK)
                .collect();
            let travelled = speed.iter().sum::<f64>() * TICK;
            let offset = travelled - path[0].distance(path[path.len() - 1]);
            features.holistic.extend([offset, movement.presses[0].time]);
            features.procedural.extend([speed, acceleration]);
        }
        features
    }

    /// The values in each curve.
    pub fn lengths(&self) -> impl Iterator<Item = usize> {
        self.procedural.iter().map(Vec::len)
    }

    pub fn count(steps: usize) -> usize {
        CLICK_FEATURES + 4 * steps
    }

    /// Manhattan distances between the numbers, and warping distances between the curves.
    pub fn distances(&self, other: &Self) -> Vec<f64> {
        let numbers = self.holistic.iter().zip(&other.holistic);
        let curves = self.procedural.iter().zip(&other.procedural);
        (numbers.map(|(a, b)| (a - b).abs()))
            .chain(curves.map(|(a, b)| warping::distance(a, b)))
            .collect()
    }

    pub fn is_sound(&self, steps: usize) -> bool {
        let mut values = self.procedural.iter().flatten().chain(&self.holistic);
        let is_curve = |curve: &Vec<f64>| (1..=LONGEST_CURVE).contains(&curve.len());
        steps > 0
            && self.holistic.len() == CLICK_FEATURES + 2 * steps
            && self.procedural.len() == 2 * steps
            && self.procedural.iter().all(is_curve)
            && values.all(|value| value.is_finite())
    }
}

/// The mean and deviation of a single click's time, of a double click's, and of its three parts.
fn click_statistics(round: &[&Movement]) -> Vec<f64> {
    // Events count from zero: down, up, down, up.
    let event = |movement: &Movement, index: usize| {
        let samples = [&movement.presses, &movement.releases][index % 2];
        samples.get(index / 2).map(|sample| sample.time)
    };
    let intervals = [
        (Click::Single, 0, 1),
        (Click::Double, 0, 3),
        (Click::Double, 0, 1),
        (Click::Double, 1, 2),
        (Click::Double, 2, 3),
    ];
    let summarise = |(click, from, to)| {
        let clicks = round.iter().filter(move |movement| movement.click == click);
        let seconds =
            clicks.filter_map(|movement| Some(event(movement, to)? - event(movement, from)?));
        <[f64; 2]>::from(mean_and_deviation(seconds))
    };
    intervals.into_iter().flat_map(summarise).collect()
}

/// The pointer at each tick up to the first press: at least three positions.
fn resample(movement: &Movement) -> Vec<Point> {
    let path = movement.approach().collect::<Vec<Sample>>();
    let ticks = ((movement.presses[0].time / TICK).ceil() as usize).clamp(2, LONGEST_CURVE);
    let at = |tick| {
        let time = tick as f64 * TICK;
        let next = path.partition_point(|sample| sample.time <= time);
        let before = path[next.saturating_sub(1)];
        let Some(after) = path.get(next).filter(|_| next > 0) else {
            return before.at;
        };
        // A pointer at rest reports nothing, so a long gap is rest and then a short step.
        let span = (after.time - before.time).min(2.0 * TICK);
        let left = ((after.time - time) / span).min(1.0);
        Point::new(
            after.at.x + left * (before.at.x - after.at.x),
            after.at.y + left * (before.at.y - after.at.y),
        )
    };
    (0..=ticks).map(at).collect()
}

/// Zeros where there are no values.
pub fn mean_and_deviation(values: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.clone().count().max(1) as f64;
    let mean = values.clone().sum::<f64>() / count;
    let variance = values.map(|value| (value - mean).powi(2)).sum::<f64>() / count;
    (mean, variance.sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Goes 300 pixels right and then 400 down, at 640 pixels a second.
    fn corner(rate: u32, click: Click, times: &[f64]) -> Movement {
        let sample = |time: f64| Sample {
            time,
            at: Point::new(
                (640.0 * time).min(300.0),
                (640.0 * time - 300.0).clamp(0.0, 400.0),
            ),
        };
        Movement {
            click,
            target: None,
            width: None,
            path: (0..=2 * rate)
                .map(|n| sample(f64::from(n) / f64::from(rate)))
                .collect(),
            presses: times.iter().copied().step_by(2).map(sample).collect(),
            releases: times
                .iter()
                .copied()
                .skip(1)
                .step_by(2)
                .map(sample)
                .collect(),
        }
    }

    #[test]
    fn features_have_the_values_worked_out_on_paper() {
        let features = Features::of(&[
            &corner(64, Click::Single, &[1.5, 1.6]),
            &corner(1024, Click::Single, &[1.25, 1.55]),
            &corner(128, Click::Double, &[2.0, 2.1, 2.3, 2.6]),
        ]);
        let clicks = [0.2, 0.1, 0.6, 0.0, 0.1, 0.0, 0.2, 0.0, 0.3, 0.0];
        let movements = [200.0, 1.5, 200.0, 1.25, 200.0, 2.0];
        let expected = clicks.iter().chain(&movements);
        assert!(features.is_sound(3));
        for (found, expected) in features.holistic.iter().zip(expected) {
            assert!((found - expected).abs() < 1e-9, "{found} for {expected}");
        }
        let (speed, acceleration) = (&features.procedural[2], &features.procedural[3]);
        assert_eq!((speed[69], speed[70]), (640.0, 0.0));
        assert_eq!((acceleration[68], acceleration[69]), (0.0, -640.0 * 64.0));
    }

    #[test]
    fn sixteen_movements_give_74_distances() {
        let movement = corner(64, Click::Single, &[1.5, 1.6]);
        let features = Features::of(&[&movement; 16]);
        assert_eq!(features.distances(&features), [0.0; 74]);
    }
}
