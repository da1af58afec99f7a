//! The ways of telling people apart that the commands can measure.

use std::fmt;
use std::str::FromStr;

use mousedyn_model::text::{UnknownChoice, choose};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Method {
    /// What login uses.
    #[default]
    Default,
    /// Shen et al. 2013 as published: a baseline.
    Paper,
    /// Nearest neighbours in key holds, button holds and lengths: another baseline.
    Knn,
}

impl fmt::Display for Method {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Default => "default",
            Self::Paper => "paper",
            Self::Knn => "knn",
        })
    }
}

impl FromStr for Method {
    type Err = UnknownChoice;

    fn from_str(name: &str) -> Result<Self, UnknownChoice> {
        choose(&[Self::Default, Self::Paper, Self::Knn], name)
    }
}
