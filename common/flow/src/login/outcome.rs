//! Every way that an authentication can end. Each displays as its line in the log.

use mousedyn_model::device::Kind;
use mousedyn_model::text::{count, duration};
use mousedyn_model::verifier::{Match, Reason};

use super::request::Duty;
use crate::host::{Level, Message};
use crate::keeping::Lesson;
use crate::records::codes::Spent;
use crate::seat;
use crate::store::{Cause, Fault, Misfit};
use crate::task::stage::Stop;

#[derive(Debug, thiserror::Error)]
pub enum Outcome {
    #[error("matched with the {} after {} movements", .0.device, .0.movements)]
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
    pub(super) movements: usize,
    pub(super) lesson: Box<Lesson>,
    /// Whether no enrollment knew the pointer.
    pub(super) is_new_pointer: bool,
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

/// Why the tries gave no match.
pub(super) enum End {
    Final(Outcome),
    Blocked(Obstacle),
}

impl Outcome {
    /// For a fault that stops a recovery code too.
    pub(super) fn refusal(fault: Fault) -> Self {
        match fault.cause {
            Cause::Untrusted => Self::BadStore(fault),
            Cause::Damaged | Cause::Denied | Cause::Disk => Self::Unwritable(fault),
        }
    }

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

impl From<Stop> for End {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Escaped => Self::Blocked(Obstacle::Escaped),
            Stop::Missing(_)
            | Stop::Unplugged
            | Stop::Seat(
                seat::Error::TooSmall { .. }
                | seat::Error::Unproven(_)
                | seat::Error::System { .. },
            ) => Self::Blocked(Obstacle::Seat(stop)),
            Stop::Interrupted
            | Stop::TimedOut
            | Stop::OtherPointer
            | Stop::Seat(seat::Error::SwitchedAway) => Self::Final(Outcome::Stopped(stop)),
        }
    }
}

/// A code may still work where the task's own records do not.
impl From<Fault> for End {
    fn from(fault: Fault) -> Self {
        match fault.cause {
            Cause::Untrusted => Self::Final(Outcome::BadStore(fault)),
            Cause::Damaged | Cause::Denied | Cause::Disk => Self::Blocked(Obstacle::File(fault)),
        }
    }
}
