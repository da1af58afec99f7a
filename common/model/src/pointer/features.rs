//! What is measured on each movement.
//!
//! Most features are logarithms of a quantity plus a shift. A number that is part of a feature's
//! name stands in its formula, and every other choice is a constant. A change here needs new
//! population statistics: see docs/research/method.md.

mod beat;
mod click;
mod course;
mod definition;
mod homing;
mod shift;
mod start;
mod stroke;
mod texture;

use std::sync::LazyLock;

pub use self::definition::{Feature, log};

pub static FEATURES: LazyLock<Vec<Feature>> = LazyLock::new(|| {
    [
        start::FEATURES,
        stroke::FEATURES,
        beat::FEATURES,
        texture::FEATURES,
        course::FEATURES,
        homing::FEATURES,
        click::FEATURES,
    ]
    .concat()
});

/// The numbers that stand for a movement: every feature, and then the folds.
pub static COLUMNS: LazyLock<Vec<Column>> = LazyLock::new(|| {
    let column = |feature, is_fold| Column { feature, is_fold };
    let plain = (0..FEATURES.len()).map(|feature| column(feature, false));
    let folded = (0..FEATURES.len()).filter(|&feature| FEATURES[feature].has_fold);
    plain
        .chain(folded.map(|feature| column(feature, true)))
        .collect()
});

#[derive(Clone, Copy)]
pub struct Column {
    /// The feature's index in [`FEATURES`].
    pub feature: usize,
    /// A fold is the normalised feature without its sign. Its mean tells how widely a person
    /// scatters, which the feature's own mean cannot.
    pub is_fold: bool,
}

impl Column {
    pub fn name(self) -> String {
        let suffix = if self.is_fold { "_fold" } else { "" };
        FEATURES[self.feature].name.to_owned() + suffix
    }

    pub fn is_click(self) -> bool {
        FEATURES[self.feature].is_click && !self.is_fold
    }
}
