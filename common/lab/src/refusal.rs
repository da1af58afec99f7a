//! Why a method cannot be trained on a journal.

use mousedyn_model::template::TrainError;

use crate::clicks::FEWEST_CLICKS;
use crate::{knn, paper};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Template(#[from] TrainError),
    #[error(transparent)]
    Paper(#[from] paper::Error),
    #[error(transparent)]
    Knn(#[from] knn::Error),
    #[error("training needs {FEWEST_CLICKS} clicks; record more")]
    FewClicks,
    #[error("the template would be too large to read; train on less")]
    TooLarge,
}
