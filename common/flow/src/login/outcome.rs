//! Every way that an authentication can end. Each displays as its line in the log.

use mousedyn_model::device::Kind;
use mousedyn_model::text::{count, duration};
use mousedyn_model::verifier::{Match, Reason};

use super::request::Duty;
use crate::host::{Level, Message};
use crate::keeping::Lesson;
use crate::records::codes::Spent;
use crate::records::grants::Granted;
use crate::seat;
use crate::store::{Cause, Fault, Misfit};
use crate::task::stage::Stop;

#[derive(Debug, thiserror::Error)]
pub enum Outcome {
    #[error("matched with the {} after {} movements", .0.device, .0.movements)]
    Matched(Matched),
    #[error("{why}; recovery code accepted, {} left", .spent.left())]
    Recovered {
        spent: Spent,
        why: Obstacle,
        /// Whether the tries that were refused before it have been learned.
        has_taught: bool,
    },
    #[error("an earlier match or code still holds")]
    Granted(Granted),
    #[error("the session is remote, and the settings exempt it")]
    Exempt,
    #[error("not enrolled")]
    NotEnrolled(Duty),
    #[error("refused: {0}")]
    BadStore(Fault),
    #[error("refused: {0}")]
    Namesake(Misfit),
    #[error("refused: {0}")]
    Unwritable(Fault),
    /// In a trial period, with the try if it can be learned.
    #[error("refused: did not match: {0}")]
    Mismatched(Reason, Option<Box<Lesson>>),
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
    #[error("no screen of this machine can show it: {0}")]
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

/// The tries of one password that were refused.
#[derive(Default)]
pub(super) struct Misses {
    pub count: u32,
    /// Those that can be learned, if they turn out to have been the owner's.
    pub lessons: Vec<Lesson>,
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

    pub fn is_admitted(&self) -> bool {
        matches!(
            self,
            Self::Matched(_) | Self::Recovered { .. } | Self::Granted(_)
        )
    }

    pub(super) fn level(&self) -> Level {
        match self {
            Self::Matched(_) | Self::Granted(_) | Self::Exempt | Self::NotEnrolled(_) => {
                Level::Info
            }
            Self::BadStore(_) | Self::Namesake(_) | Self::Unwritable(_) => Level::Error,
            _ => Level::Notice,
        }
    }

    /// In a trial period nobody is turned away, so only a miss is worth a word.
    pub(super) fn message(&self, is_trial: bool) -> Option<Message<'_>> {
        Some(match self {
            Self::Mismatched(_, Some(_)) => return None,
            Self::Mismatched(_, None) => Message::Missed { is_trial },
            _ if is_trial => return None,
            Self::Matched(_) | Self::Granted(_) | Self::Exempt => return None,
            Self::NotEnrolled(_) | Self::NoCode(_) | Self::Stopped(Stop::Interrupted) => {
                return None;
            }
            Self::Recovered { spent, .. } => Message::CodeAccepted { left: spent.left() },
            Self::BadStore(fault) | Self::Unwritable(fault) => Message::Fault(fault),
            Self::Namesake(misfit) => Message::Misfit(misfit),
            Self::Stopped(stop) => Message::Stopped(stop),
            // Each wrong code has been named as it came.
            Self::WrongCode(_) => return None,
        })
    }
}

impl From<Stop> for End {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Escaped => Self::Blocked(Obstacle::Escaped),
            Stop::Interrupted
            | Stop::TimedOut
            | Stop::OtherPointer
            | Stop::Seat(seat::Error::SwitchedAway | seat::Error::Hidden) => {
                Self::Final(Outcome::Stopped(stop))
            }
            Stop::Missing(_) | Stop::Unplugged | Stop::Seat(_) => {
                Self::Blocked(Obstacle::Seat(stop))
            }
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
