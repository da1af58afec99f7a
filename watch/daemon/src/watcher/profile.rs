//! What has been learned of one user. It has a limit on its size, and no dates.

use std::collections::BTreeMap;
use std::fmt;

use mousedyn_model::device::Kind;
use mousedyn_model::packed;
use serde::{Deserialize, Serialize};

use super::strays::Strays;
use crate::keys::Totals;
use crate::pointer::Slice;

/// No total stands for fewer keys, so that none shows one word.
pub const SLICE_KEYS: f64 = 100.0;
/// A source is judged once the profile has the least of it, and the profile keeps only the most.
const LEAST_SLICES: usize = 500;
const MOST_SLICES: usize = 2000;
const LEAST_KEYS: f64 = 1500.0;
const MOST_KEYS: f64 = 50_000.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    #[serde(with = "packed::checked")]
    keys: Totals,
    #[serde(with = "packed::checked")]
    pointers: BTreeMap<Kind, Vec<Slice>>,
    /// The first release wrote none, and passes over it.
    #[serde(default, with = "packed::checked")]
    pub(super) strays: Strays,
}

/// Each source is learned and judged by itself: a hand moves differently on a touchpad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Pointer(Kind),
    Keys,
}

#[derive(Clone)]
pub(super) enum Lesson {
    Pointer(Kind, Slice),
    Keys(Totals),
}

impl Profile {
    /// From 0 to 1, at which the source is judged.
    pub fn progress(&self, source: Source) -> f64 {
        let share = match source {
            Source::Keys => self.keys.keys() / LEAST_KEYS,
            Source::Pointer(kind) => {
                self.pointers.get(&kind).map_or(0, Vec::len) as f64 / LEAST_SLICES as f64
            }
        };
        share.min(1.0)
    }

    pub fn learned(&self) -> impl Iterator<Item = Source> {
        Source::all().filter(|&source| self.progress(source) == 1.0)
    }

    pub fn can_judge(&self) -> bool {
        self.learned().next().is_some()
    }

    /// `None` while there is too little to judge by.
    pub(super) fn pointer(&self, kind: Kind) -> Option<&[Slice]> {
        let slices = self.pointers.get(&kind)?;
        // A file may hold any number, and fitting takes far more room than the slices do.
        (slices.len() >= LEAST_SLICES).then(|| &slices[slices.len().saturating_sub(MOST_SLICES)..])
    }

    /// `None` while there is too little to judge by.
    pub(super) fn keys(&self) -> Option<&Totals> {
        (self.keys.keys() >= LEAST_KEYS).then_some(&self.keys)
    }

    pub(super) fn learn(&mut self, lesson: Lesson) {
        match lesson {
            Lesson::Keys(totals) => self.keys.absorb(&totals, MOST_KEYS),
            Lesson::Pointer(kind, slice) => {
                let slices = self.pointers.entry(kind).or_default();
                slices.push(slice);
                slices.drain(..slices.len().saturating_sub(MOST_SLICES));
            }
        }
    }
}

impl Source {
    pub fn all() -> impl Iterator<Item = Self> {
        Kind::ALL.into_iter().map(Self::Pointer).chain([Self::Keys])
    }

    /// How many of its latest slices are judged together: a few minutes of input.
    pub(super) fn window(self) -> usize {
        match self {
            Self::Pointer(_) => 12,
            Self::Keys => 5,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pointer(kind) => kind.fmt(formatter),
            Self::Keys => formatter.pad("keys"),
        }
    }
}

impl Lesson {
    pub fn source(&self) -> Source {
        match self {
            Self::Pointer(kind, _) => Source::Pointer(*kind),
            Self::Keys(_) => Source::Keys,
        }
    }
}
