//! What `train` makes and `score` reads, whichever the method.

use std::path::Path;

use mousedyn_model::packed;
use mousedyn_watchd::action::{self, Action};
use mousedyn_watchd::format::FORMAT;
use mousedyn_watchd::pointer::{self, Owner};
use serde::{Deserialize, Serialize};

use crate::habits::Habits;
use crate::images::Images;
use crate::mkl::Mkl;

#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
pub enum Method {
    /// Distance from the owner's habits, as the service measures it
    #[default]
    #[value(alias = "default")]
    Habits,
    /// A kernel for the mouse and one for the keys, averaged into one SVM
    Mkl,
    /// Pictures of the trajectory, and a convolutional network
    Images,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "method", content = "numbers", rename_all = "lowercase")]
pub enum Model {
    Habits(#[serde(with = "packed::checked")] Box<Habits>),
    Mkl(#[serde(with = "packed::checked")] Mkl),
    Images(#[serde(with = "packed::checked")] Images),
}

#[derive(Debug, Serialize)]
pub struct Judgement {
    /// Above zero for the owner. `None` if the attempt has too little in it.
    pub score: Option<f64>,
    pub accepted: bool,
    /// The number of strokes.
    pub movements: usize,
}

impl Method {
    /// Whether someone in a cohort has what this method sets the owner against.
    pub fn can_contrast(self, person: &[Vec<Action>]) -> bool {
        let mut strokes = person.iter().flat_map(|attempt| action::strokes(attempt));
        match self {
            Self::Habits => pointer::slices(strokes).len() >= Owner::LEAST_SLICES,
            Self::Mkl => true,
            Self::Images => strokes.next().is_some(),
        }
    }
}

impl Model {
    /// Each person is a list of attempts.
    pub fn train(
        method: Method,
        owner: &[Vec<Action>],
        cohort: &[Vec<Vec<Action>>],
    ) -> anyhow::Result<Self> {
        Ok(match method {
            Method::Habits => Self::Habits(Habits::train(owner, cohort)?.into()),
            Method::Mkl => Self::Mkl(Mkl::train(owner, cohort)?),
            Method::Images => Self::Images(Images::train(owner, cohort)?),
        })
    }

    pub fn judge(&self, attempt: &[Action]) -> anyhow::Result<Judgement> {
        let score = match self {
            Self::Habits(habits) => habits.score(attempt),
            Self::Mkl(mkl) => mkl.score(attempt),
            Self::Images(images) => images.score(attempt)?,
        };
        let score = score.filter(|score| score.is_finite());
        Ok(Judgement {
            score,
            accepted: score.is_some_and(|score| score > 0.0),
            movements: action::strokes(attempt).count(),
        })
    }

    pub fn to_toml(&self) -> String {
        FORMAT.encode(self)
    }

    /// `path` is only for errors.
    pub fn from_toml(text: &str, path: &Path) -> Result<Self, mousedyn_store::Error> {
        FORMAT.decode(text, path, "make a model with `mousedyn-watch train`")
    }
}
