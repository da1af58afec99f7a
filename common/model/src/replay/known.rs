//! Whether an attempt is nearer to old movements than the owner's hand comes by chance.

use serde::{Deserialize, Serialize};

use super::fingerprint::Fingerprint;
use crate::movement::Movement;

/// Shares of the radius, and how many movements that near to old ones make a replay. Among a
/// thousand old movements a hand meets a similar one now and then, but not several in a login.
const REPEATS: [(f64, usize); 3] = [(0.3, 1), (0.6, 2), (1.0, 4)];
/// Copies within the enrollment would otherwise shrink the radius to nothing.
const LEAST_RADIUS: u32 = 24;
const MOST_RADIUS: u32 = 100;
/// One pair of the owner's movements in this many is called close.
const RARITY: usize = 2500;
/// The radius as a percentage of a close pair's distance.
const MARGIN: u32 = 55;
/// Movements among which pairs are compared, so that training stays linear in the enrollment.
const COMPARED: usize = 256;

/// The journal's movements, and how near to one of them a copy lies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    /// Smaller for a steadier hand, whose new movements are more like its old ones.
    radius: u32,
    enrolled: Vec<Fingerprint>,
}

impl Known {
    /// Takes every movement of the journal, also those that the scorer leaves out.
    pub fn of<'a>(movements: impl IntoIterator<Item = &'a Movement>) -> Self {
        let enrolled: Vec<_> = movements.into_iter().filter_map(Fingerprint::of).collect();
        let latest = &enrolled[enrolled.len().saturating_sub(COMPARED)..];
        let mut distances = Vec::new();
        for (index, one) in latest.iter().enumerate() {
            distances.extend(latest[..index].iter().map(|other| one.distance(other)));
        }
        distances.sort_unstable();
        let close = distances.get(distances.len() / RARITY);
        Self {
            radius: close.map_or(0, |close| close * MARGIN / 100),
            enrolled,
        }
    }

    /// A movement may repeat one of the enrollment, of logins that were `seen` or of the same attempt.
    pub fn is_replay(&self, attempt: &[Movement], seen: &[Fingerprint]) -> bool {
        let made: Vec<_> = attempt.iter().filter_map(Fingerprint::of).collect();
        let radius = self.radius.clamp(LEAST_RADIUS, MOST_RADIUS);
        let to_nearest = |(index, new): (usize, &Fingerprint)| {
            let earlier = self.enrolled.iter().chain(seen).chain(&made[..index]);
            earlier.map(|old| new.distance(old)).min().map(f64::from)
        };
        let nearest: Vec<_> = made.iter().enumerate().filter_map(to_nearest).collect();
        let within = |limit| nearest.iter().filter(|&&found| found <= limit).count();
        (REPEATS.iter()).any(|&(share, count)| within(share * f64::from(radius)) >= count)
    }
}
