//! Why an enrollment or a lesson came to nothing.

use mousedyn_model::device::Kind;
use mousedyn_model::template::TrainError;

use crate::records::slot::Slot;
use crate::store::{Fault, Misfit};
use crate::task::stage::Stop;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error("none of {0} trial logins matched; enroll again, at your everyday pace")]
    Trials(usize),
    #[error("this user has been enrolled meanwhile")]
    Taken,
    #[error("a user can enroll a {0} only {most} times; root can make room with `mousedyn remove --device`", most = Slot::PER_KIND)]
    Full(Kind),
    #[error(
        "it began with only the password, at a machine that did not know of the enrollment here; find out whose hand it is, and then use --replace or remove it there"
    )]
    Foreign,
    #[error(
        "it and an enrollment here each have an addition that the other lacks, so neither could be used; enroll one of them again with all the additions"
    )]
    Clash,
    #[error("it would leave no device here; enroll them again, or remove the user")]
    LastDevice,
    #[error(
        "it is a short enrollment that rests on a trial period, and this machine enforces the task; enroll with `--rounds 8`, or import it while every door here is on trial (`setup --all --audit --weaken`)"
    )]
    RestsOnTrial,
    #[error(transparent)]
    Store(#[from] Fault),
    #[error(transparent)]
    Misfit(#[from] Misfit),
}
