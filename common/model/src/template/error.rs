//! Why a journal makes no template.

use crate::gaze::FEWEST_ENROLLED_LOOKS;
use crate::journal::{FEWEST_ENROLLED, MOST_MOVEMENTS};
use crate::keys::FEWEST_TYPINGS;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum TrainError {
    #[error("{0} usable movements, where training needs {FEWEST_ENROLLED}; record more rounds")]
    TooFew(usize),
    #[error("more than the limit of {MOST_MOVEMENTS} targets; train on fewer rounds")]
    TooMany,
    #[error(
        "the movements differ so much that the template would admit strangers; enroll again, at a steady pace"
    )]
    TooLoose,
    #[error("training needs {FEWEST_TYPINGS} whole typings of one phrase; record more")]
    FewTypings,
    #[error(
        "training needs {FEWEST_ENROLLED_LOOKS} looks in which the eyes are seen to jump to the target; calibrate the tracker, and enroll again"
    )]
    FewLooks,
}
