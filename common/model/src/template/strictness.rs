//! The setting that trades strangers admitted against owners turned away.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::text::{UnknownChoice, choose};

/// How much evidence a match takes. docs/research/accuracy.md has the rates of each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Strictness {
    Lenient,
    #[default]
    Balanced,
    Strict,
}

impl Strictness {
    pub const ALL: [Self; 3] = [Self::Lenient, Self::Balanced, Self::Strict];

    /// The score that a match needs when no more movements come.
    pub fn threshold(self) -> f64 {
        match self {
            Self::Lenient => -1.5,
            Self::Balanced => 0.0,
            Self::Strict => 1.5,
        }
    }
}

impl fmt::Display for Strictness {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Lenient => "lenient",
            Self::Balanced => "balanced",
            Self::Strict => "strict",
        })
    }
}

impl FromStr for Strictness {
    type Err = UnknownChoice;

    fn from_str(name: &str) -> Result<Self, UnknownChoice> {
        choose(&Self::ALL, name)
    }
}

impl TryFrom<String> for Strictness {
    type Error = UnknownChoice;

    fn try_from(name: String) -> Result<Self, UnknownChoice> {
        name.parse()
    }
}
