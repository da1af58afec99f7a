//! Movements and looks as packed text, in whole numbers that take few bytes.

use serde::{Deserialize, Serialize};

use crate::gaze::{Look, Sight};
use crate::movement::{Click, Movement, Point, Sample};
use crate::packed::{from_text, to_text};

/// Whole numbers are stored: microseconds, and hundredths of a pixel.
const UNITS: [f64; 3] = [1e6, 100.0, 100.0];

/// Each sample is the step from the one before, which postcard writes in few bytes.
#[derive(Serialize, Deserialize)]
struct PackedMovement {
    is_double: bool,
    target: Option<(f64, f64)>,
    width: Option<f64>,
    path: Vec<[i64; 3]>,
    presses: Vec<[i64; 3]>,
    releases: Vec<[i64; 3]>,
}

/// Each sight is the step from the one before, in microseconds and hundredths of a pixel.
#[derive(Serialize, Deserialize)]
struct PackedLook {
    from: Option<(f64, f64)>,
    target: (f64, f64),
    steps: Vec<(i64, Option<[i64; 2]>)>,
}

pub fn encode(movements: &[Movement]) -> String {
    let packed: Vec<_> = movements.iter().filter_map(pack).collect();
    to_text(&packed)
}

pub fn decode(text: &str) -> Option<Vec<Movement>> {
    let packed: Vec<PackedMovement> = from_text(text)?;
    Some(packed.iter().map(unpack).collect())
}

pub fn encode_looks(looks: &[Look]) -> String {
    to_text(&looks.iter().map(PackedLook::of).collect::<Vec<_>>())
}

pub fn decode_looks(text: &str) -> Option<Vec<Look>> {
    let packed: Vec<PackedLook> = from_text(text)?;
    Some(packed.iter().map(PackedLook::look).collect())
}

impl PackedLook {
    /// A look that is not finite keeps its place, but no sights.
    fn of(look: &Look) -> Self {
        let mut last = [0_i64; 3];
        let mut step = |k: usize, value: f64, unit: f64| {
            let whole = (value * unit).round() as i64;
            let before = std::mem::replace(&mut last[k], whole);
            value.is_finite().then(|| whole.wrapping_sub(before))
        };
        let pack = |sight: &Sight| {
            let at = match sight.at {
                Some(at) => Some([step(1, at.x, 100.0)?, step(2, at.y, 100.0)?]),
                None => None,
            };
            Some((step(0, sight.time, 1e6)?, at))
        };
        let steps: Option<_> = look.samples.iter().map(pack).collect();
        Self {
            from: look.from.map(|from| (from.x, from.y)),
            target: (look.target.x, look.target.y),
            steps: steps.unwrap_or_default(),
        }
    }

    fn look(&self) -> Look {
        let mut whole = [0_i64; 3];
        let mut add = |k: usize, step: i64, unit: f64| {
            whole[k] = whole[k].wrapping_add(step);
            whole[k] as f64 / unit
        };
        let sight = |&(time, at): &(i64, Option<[i64; 2]>)| Sight {
            time: add(0, time, 1e6),
            at: at.map(|[x, y]| Point::new(add(1, x, 100.0), add(2, y, 100.0))),
        };
        Look {
            from: self.from.map(|(x, y)| Point::new(x, y)),
            target: Point::new(self.target.0, self.target.1),
            samples: self.steps.iter().map(sight).collect(),
        }
    }
}

/// `None` for a movement that is not finite: rounding would pass it off as a sound one.
fn pack(movement: &Movement) -> Option<PackedMovement> {
    let steps = |samples: &[Sample]| {
        let mut last = [0_i64; 3];
        let step = |sample: &Sample| {
            let values = [sample.time, sample.at.x, sample.at.y];
            values.iter().all(|value| value.is_finite()).then(|| {
                let whole = [0, 1, 2].map(|k| (values[k] * UNITS[k]).round() as i64);
                let before = std::mem::replace(&mut last, whole);
                [0, 1, 2].map(|k| whole[k].wrapping_sub(before[k]))
            })
        };
        samples.iter().map(step).collect::<Option<Vec<_>>>()
    };
    Some(PackedMovement {
        is_double: movement.click == Click::Double,
        target: movement.target.map(|centre| (centre.x, centre.y)),
        width: movement.width,
        path: steps(&movement.path)?,
        presses: steps(&movement.presses)?,
        releases: steps(&movement.releases)?,
    })
}

fn unpack(packed: &PackedMovement) -> Movement {
    let samples = |steps: &[[i64; 3]]| {
        let mut whole = [0_i64; 3];
        let sample = |step: &[i64; 3]| {
            whole = [0, 1, 2].map(|k| whole[k].wrapping_add(step[k]));
            let [time, x, y] = [0, 1, 2].map(|k| whole[k] as f64 / UNITS[k]);
            Sample {
                time,
                at: Point::new(x, y),
            }
        };
        steps.iter().map(sample).collect()
    };
    Movement {
        click: if packed.is_double {
            Click::Double
        } else {
            Click::Single
        },
        target: packed.target.map(|(x, y)| Point::new(x, y)),
        width: packed.width,
        path: samples(&packed.path),
        presses: samples(&packed.presses),
        releases: samples(&packed.releases),
    }
}
