//! What a login needs from the machine and the program that asked for it.

use rand::rngs::StdRng;
use zeroize::Zeroizing;

use crate::records::history::Notice;
use crate::seat::{self, Seat};
use crate::store::{Fault, Misfit};

pub trait Host {
    /// Where the task would be shown, or else where the caller is.
    fn place(&self) -> Result<Place, String>;

    /// Takes over that place until the seat is dropped. A terminal must first prove to be local.
    fn seat(&self) -> Result<Box<dyn Seat + '_>, seat::Error>;

    /// Says when a try has been counted, and when it is over.
    fn note_try(&self, _is_open: bool) {}

    /// Seconds since 1970.
    fn date(&self) -> u64;

    /// A fresh generator that nobody can predict.
    fn rng(&self) -> StdRng;

    /// Whether one of the users and groups in a setting is the user who is logging in.
    fn is_among(&self, names: &[String]) -> bool;

    /// Remembers that the user must enroll, for a host that will not ask for the password again.
    fn note_overdue(&self) -> Result<(), Fault>;

    fn tell(&self, message: &Message<'_>);

    /// `None` if nothing is typed.
    fn ask_for_code(&self) -> Option<Zeroizing<String>>;

    fn log(&self, level: Level, line: &str);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The caller's own screen.
    Console,
    /// A terminal within a session, which must prove to be local each time.
    Window,
    /// A console that the screen switches to, perhaps while the person is doing something else.
    Spare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Error,
    Notice,
    Info,
    Debug,
}

/// What the person is told outside the task. None holds a score, or which check failed.
#[derive(Debug)]
pub enum Message<'a> {
    Missed {
        is_trial: bool,
    },
    /// A miss after which the next try must wait.
    MissedLast,
    /// Why the task ended with no verdict.
    Stopped(&'a dyn std::error::Error),
    /// Why a recovery code is asked for.
    NoTask(&'a dyn std::error::Error),
    CodeAccepted {
        left: usize,
    },
    WrongCode,
    /// Only root can mend this.
    Fault(&'a Fault),
    Misfit(&'a Misfit),
    /// Something that the owner should know of, and how many seconds ago it was.
    Notice(&'a Notice, u64),
    Taught,
    NoCodesLeft,
    ChangeNeedsCode,
    CodesNotKept,
    /// Why the menu or a first enrollment came to nothing.
    Unchanged(&'a dyn std::error::Error),
    /// Why a further pointer was not enrolled, after one was.
    NotAdded(&'a dyn std::error::Error),
    /// With the fault in the settings, if that is why.
    MustEnroll(Option<&'a Fault>),
}
