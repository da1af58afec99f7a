//! Why a method cannot be trained on a journal.

use mousedyn_model::template::TrainError;

use crate::clicks::FEWEST_CLICKS;
use crate::knn::NEIGHBOURS;
use crate::paper;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error(transparent)]
    Template(#[from] TrainError),
    #[error(transparent)]
    Paper(#[from] paper::Error),
    #[error("this method needs more than {NEIGHBOURS} attempts with keys or clicks; record more")]
    FewNeighbours,
    #[error("the attempts have too many keys and clicks for this method; train on less")]
    TooManyValues,
    #[error("training needs {FEWEST_CLICKS} clicks; record more")]
    FewClicks,
    #[error("the template would be too large to read; train on less")]
    TooLarge,
}
