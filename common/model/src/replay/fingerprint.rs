//! A movement's course in 32 bytes, by which it is known again.

use serde::{Deserialize, Serialize};

use super::course::Course;
use crate::movement::Movement;

const SPANS: usize = 16;
const BYTES: usize = 2 * SPANS;
/// The bounds of the spans, on a clock that reads 0 at a quarter of the way and 1 at the press.
/// A copy may start late or run slow; on this clock it keeps its place. The spans are shortest
/// where the pointer is fastest.
const BOUNDS: [f64; SPANS + 1] = [
    -0.4, -0.2, -0.1, -0.05, 0.0, 0.02, 0.06, 0.11, 0.16, 0.23, 0.3, 0.38, 0.46, 0.55, 0.65, 0.75,
    0.85,
];
/// Positions that are averaged in each span, which evens out jitter and the report rate.
const POSITIONS: u8 = 8;

/// Where the pointer was in 16 spans of its approach, whatever the place, direction, size and pace.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint([u8; BYTES]);

impl Fingerprint {
    /// `None` for a movement that is unfinished, or too short to be told from another.
    pub fn of(movement: &Movement) -> Option<Self> {
        Course::of(movement).as_ref().map(Self::of_course)
    }

    pub(super) fn of_course(course: &Course) -> Self {
        let zero = course.reaches(0.25);
        let unit = course.seconds() - zero;
        let mut bytes = [0; BYTES];
        for (span, bounds) in BOUNDS.windows(2).enumerate() {
            let (mut along, mut across) = (0.0, 0.0);
            for position in 0..POSITIONS {
                let share = (f64::from(position) + 0.5) / f64::from(POSITIONS);
                let at = course.at(zero + unit * (bounds[0] + share * (bounds[1] - bounds[0])));
                along += at.x / f64::from(POSITIONS);
                across += at.y / f64::from(POSITIONS);
            }
            // Finest near both ends and the straight line, where movements differ by little.
            let along = (along / 0.1).asinh() + ((along - 1.0) / 0.05).asinh();
            bytes[span] = (128.5 + 28.0 * along) as u8;
            bytes[SPANS + span] = (128.5 + 40.0 * (across / 0.03).asinh()) as u8;
        }
        Self(bytes)
    }

    /// For a typing or a look: its first values, each from 0 to 255.
    pub(crate) fn from_levels(levels: impl Iterator<Item = f64>) -> Self {
        let mut bytes = [0; BYTES];
        for (byte, level) in bytes.iter_mut().zip(levels) {
            *byte = level.round() as u8;
        }
        Self(bytes)
    }

    /// The Manhattan distance: zero for an exact copy, and some hundreds for another movement.
    #[inline(never)]
    pub fn distance(&self, other: &Self) -> u32 {
        let differences = self.0.iter().zip(&other.0).map(|(a, b)| a.abs_diff(*b));
        // Inlined or checked for overflow, this sum does not become vector instructions.
        differences.map(u32::from).fold(0, u32::wrapping_add)
    }
}
