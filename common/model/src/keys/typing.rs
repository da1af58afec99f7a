//! Keys going down and coming up.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::recording::{Event, Row};

pub const FEWEST_STROKES: usize = 8;
/// Later strokes are dropped, which bounds a template's size.
const MOST_STROKES: usize = 256;

/// One typing of a phrase.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Typing {
    strokes: Vec<Stroke>,
}

/// One key going down and coming up, in seconds. Strokes may overlap.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub key: String,
    pub down: f64,
    pub up: f64,
}

impl Typing {
    /// Takes the strokes in the order in which they went down, on any clock.
    ///
    /// A blank key is renamed `space`, since a recording keeps no blanks around a label.
    pub fn new(mut strokes: Vec<Stroke>) -> Self {
        strokes.truncate(MOST_STROKES);
        for stroke in strokes
            .iter_mut()
            .filter(|stroke| stroke.key.trim().is_empty())
        {
            stroke.key = "space".to_owned();
        }
        Self { strokes }
    }

    pub fn strokes(&self) -> &[Stroke] {
        &self.strokes
    }

    /// Whether it is finite, in order and long enough to have a rhythm.
    pub fn is_usable(&self) -> bool {
        let is_sound = |stroke: &Stroke| (0.0..1e6).contains(&(stroke.up - stroke.down));
        (FEWEST_STROKES..=MOST_STROKES).contains(&self.strokes.len())
            && self.strokes.iter().all(is_sound)
            && self.strokes.is_sorted_by_key(|stroke| stroke.down)
    }

    /// `None` if no key went down and came up. A key's repeats are not strokes.
    pub(crate) fn from_rows(rows: &[Row]) -> Option<Self> {
        let mut held = BTreeMap::new();
        let mut strokes = Vec::new();
        for (place, row) in rows.iter().enumerate() {
            match &row.event {
                Event::KeyDown(key) => {
                    held.entry(key).or_insert((place, row.time));
                }
                Event::KeyUp(key) => strokes.extend(held.remove(key).map(|(place, down)| {
                    let (key, up) = (key.clone(), row.time);
                    (place, Stroke { key, down, up })
                })),
                _ => {}
            }
        }
        strokes.sort_by_key(|&(place, _)| place);
        let strokes: Vec<_> = strokes.into_iter().map(|(_, stroke)| stroke).collect();
        (!strokes.is_empty()).then(|| Self::new(strokes))
    }

    pub(super) fn keys(&self) -> BTreeSet<&str> {
        self.strokes.iter().map(|stroke| &*stroke.key).collect()
    }
}
