//! Every way that an authentication can end. Each displays as its line in the log.

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Movement;
use mousedyn_model::text::{count, duration};
use mousedyn_model::verifier::{Match, Reason};

use super::request::Duty;
use crate::host::{Level, Message};
use crate::records::codes::Spent;
use crate::records::sealed::PathKey;
use crate::store::{Fault, Misfit};
use crate::task::stage::Stop;

#[derive(Debug, thiserror::Error)]
pub enum Outcome {
    #[error("matched with the {} after {} movements", .0.device, .0.movements.len())]
    Matched(Matched),
    #[error("{why}; recovery code accepted, {} left", .spent.left())]
    Recovered { spent: Spent, why: Obstacle },
    #[error("not enrolled")]
    NotEnrolled(Duty),
    #[error("refused: {0}")]
    BadStore(Fault),
    #[error("refused: {0}")]
    Namesake(Misfit),
    #[error("refused: {0}")]
    Unwritable(Fault),
    #[error("refused: did not match: {0}")]
    Mismatched(Reason),
    #[error("refused: {0}")]
    Stopped(Stop),
    #[error("refused: {0}; wrong recovery code")]
    WrongCode(Obstacle),
    #[error("refused: {0}; no recovery code given")]
    NoCode(Obstacle),
}

#[derive(Debug)]
pub struct Matched {
    pub proof: Match,
    pub(super) device: Kind,
    pub(super) movements: Vec<Movement>,
    /// That of the secret path, if there is one.
    pub(super) key: Option<PathKey>,
    pub(super) wants_menu: bool,
}

/// Why a recovery code is asked for.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("the task was cancelled")]
    Escaped,
    #[error("not on the local console: {0}")]
    NotLocal(String),
    #[error(transparent)]
    Renamed(Misfit),
    #[error(transparent)]
    File(Fault),
    #[error(transparent)]
    Seat(Stop),
    #[error("after {}, the next can start in {}", count(*.failures, "failed try", "failed tries"), duration(*.seconds))]
    Wait { failures: u32, seconds: u64 },
}

impl Outcome {
    pub(super) fn level(&self) -> Level {
        match self {
            Self::Matched(_) | Self::NotEnrolled(_) => Level::Info,
            Self::BadStore(_) | Self::Namesake(_) | Self::Unwritable(_) => Level::Error,
            _ => Level::Notice,
        }
    }

    /// In a trial period nobody is turned away, so only a miss is worth a word.
    pub(super) fn message(&self, is_trial: bool) -> Option<Message<'_>> {
        Some(match self {
            Self::Mismatched(_) => Message::Missed { is_trial },
            _ if is_trial => return None,
            Self::Matched(_) | Self::NotEnrolled(_) | Self::NoCode(_) => return None,
            Self::Recovered { spent, .. } => Message::CodeAccepted { left: spent.left() },
            Self::BadStore(fault) | Self::Unwritable(fault) => Message::Fault(fault),
            Self::Namesake(misfit) => Message::Misfit(misfit),
            Self::Stopped(stop) => Message::Stopped(stop),
            Self::WrongCode(_) => Message::WrongCode,
        })
    }
}
