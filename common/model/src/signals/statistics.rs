//! What is fitted on studies of typing, clicking and gaze.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::gaze::Population;
use crate::text::from_toml;
use crate::weights::Weights;

static SHIPPED: &str = include_str!("statistics.toml");
const HEADING: &str = "# Made by `mousedyn fit-signals`. docs/research/method.md has the command, and docs/research/accuracy.md credits the data.\n";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Statistics {
    pub keys: Weights,
    pub clicks: Weights,
    pub gaze: Weights,
    pub eyes: Population,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("not this release's statistics of signals; make them with `mousedyn fit-signals`")]
pub struct StatisticsError;

impl Statistics {
    /// The statistics that come with the product.
    pub fn shipped() -> &'static Self {
        static PARSED: LazyLock<Statistics> = LazyLock::new(|| {
            Statistics::from_toml(SHIPPED).expect("the shipped statistics fit the features")
        });
        &PARSED
    }

    pub fn from_toml(text: &str) -> Result<Self, StatisticsError> {
        let read = from_toml(text).ok();
        read.filter(|read: &Self| read.eyes.is_sound())
            .ok_or(StatisticsError)
    }

    pub fn to_toml(&self) -> String {
        HEADING.to_owned() + &toml::to_string(self).expect("names and numbers are valid TOML")
    }
}
