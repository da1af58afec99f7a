//! Every way that a login can end. Each displays as its line in the log.

use mousedyn_console::vt::NotLocal;
use mousedyn_model::device::Kind;
use mousedyn_model::movement::Movement;
use mousedyn_model::text::{count, duration};
use mousedyn_model::verifier::{Match, Reason};
use mousedyn_store::Error;
use mousedyn_store::codes::Spent;
use mousedyn_store::sealed::Key;
use mousedyn_system::account;

use crate::host::Level;
use crate::stage::Stop;

#[derive(Debug, thiserror::Error)]
pub enum Outcome {
    #[error("matched with the {} after {} movements", .0.device, .0.movements.len())]
    Matched(Matched),
    #[error("{why}; recovery code accepted, {} left", .spent.left())]
    Recovered { spent: Spent, why: Obstacle },
    #[error("not enrolled")]
    NotEnrolled,
    #[error("refused: {0}")]
    NoAccount(#[from] account::Error),
    #[error("refused: {0}")]
    BadStore(Error),
    #[error("refused: not on the local console: {0}")]
    NotLocal(#[from] NotLocal),
    #[error("refused: {0}")]
    Unwritable(Error),
    #[error("refused: too little of the login's time was left for the task")]
    NoTime,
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
    pub device: Kind,
    pub movements: Vec<Movement>,
    /// That of the secret path, if there is one.
    pub key: Option<Key>,
    pub wants_menu: bool,
}

/// Why a recovery code is asked for.
#[derive(Debug, thiserror::Error)]
pub enum Obstacle {
    #[error("the task was cancelled")]
    Escaped,
    #[error(transparent)]
    File(Error),
    #[error("there is no template that can be used")]
    NoTemplate,
    #[error("{0}")]
    Seat(String),
    #[error("after {}, the next can start in {}", count(*.failures, "failed try", "failed tries"), duration(*.seconds))]
    Wait { failures: u32, seconds: u64 },
}

impl Outcome {
    pub fn level(&self) -> Level {
        match self {
            Self::Matched(_) | Self::NotEnrolled => Level::Info,
            Self::BadStore(_) | Self::Unwritable(_) => Level::Error,
            Self::NoAccount(account::Error::Unavailable(_)) => Level::Error,
            _ => Level::Notice,
        }
    }

    /// What the person at the console is told. It never holds a score, or which check failed.
    pub(super) fn message(&self) -> Option<String> {
        const RESCUE: &str = "An administrator must mend this, from a boot prompt if need be: \
                              see LOCK-OUTS in pam_mousedyn(8).";
        Some(match self {
            Self::Matched(_) | Self::NotEnrolled | Self::NoAccount(_) | Self::NoCode(_) => {
                return None;
            }
            Self::Recovered { spent, .. } => match spent.left() {
                0 => "That was your last recovery code. Get new ones now.".to_owned(),
                left @ 1..=2 => format!(
                    "Only {} left. Get new ones soon.",
                    count(left, "recovery code is", "recovery codes are")
                ),
                left => format!("Recovery code accepted; {left} are left."),
            },
            Self::BadStore(error) if error.is_denied() => {
                "This program cannot use mousedyn: it does not run as root, or SELinux bars it."
                    .to_owned()
            }
            Self::BadStore(error) | Self::Unwritable(error) => format!("{error}. {RESCUE}"),
            Self::NotLocal(why) => {
                format!("The mouse task needs this machine's own text console, and {why}.")
            }
            Self::NoTime => {
                "Too little time is left for the task. Wait for a fresh login prompt.".to_owned()
            }
            Self::Mismatched(_) => {
                "That did not match. To use a recovery code, press Esc at the task.".to_owned()
            }
            Self::Stopped(stop) => format!("The task ended: {stop}."),
            Self::WrongCode(_) => "That recovery code is wrong, or has been used.".to_owned(),
        })
    }
}
