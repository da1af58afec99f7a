//! Gaze, kept for a while and then cut into one look for each movement.

use std::collections::VecDeque;

use mousedyn_model::gaze::{Look, Sight};
use mousedyn_model::movement::{Movement, Point};

/// Minutes of a fast tracker, which is longer than any secret path takes.
const MOST: usize = 1 << 15;

#[derive(Default)]
pub struct Eyes(VecDeque<Sight>);

impl Eyes {
    pub fn add(&mut self, time: f64, at: Option<Point>) {
        if self.0.len() == MOST {
            self.0.pop_front();
        }
        self.0.push_back(Sight { time, at });
    }

    /// Blinks are in the look. `None` if the tracker sent nothing at all.
    pub fn look(&self, began: f64, movement: &Movement) -> Option<Look> {
        let since = |sight: &Sight| Sight {
            time: sight.time - began,
            ..*sight
        };
        let during = 0.0..=movement.seconds();
        let samples: Vec<_> = self
            .0
            .iter()
            .map(since)
            .filter(|sight| during.contains(&sight.time))
            .collect();
        (!samples.is_empty()).then(|| Look {
            from: movement.path.first().map(|start| start.at),
            target: movement.target.unwrap_or_default(),
            samples,
        })
    }
}
