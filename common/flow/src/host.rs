//! What a login needs from the machine and the program that asked for it.

use rand::rngs::StdRng;
use zeroize::Zeroizing;

use crate::records::grants::{Grants, Moment};
use crate::records::history::Notice;
use crate::seat::{self, Seat};
use crate::store::{Fault, Misfit};

pub trait Host {
    /// The best place that is left for the task, or else why there is none.
    fn place(&self) -> Result<Place, String>;

    /// Takes over the first place that works, until the seat is dropped. A window must first prove
    /// to be local.
    fn seat(&self) -> Result<Box<dyn Seat + '_>, seat::Error>;

    /// Nobody has answered at the present place, so a code is asked for by the caller itself.
    fn give_up_place(&self);

    /// Passes Ctrl-C on to the command, as the terminal would have without the task.
    fn interrupt(&self);

    /// The command that asks, if a match gives it more than the person has already.
    fn asking(&self) -> Option<String>;

    /// Whether the caller has stopped waiting for the verdict.
    fn has_caller_gone(&self) -> bool;

    /// Whether nobody could be using the caller from elsewhere, though no key has shown that.
    fn is_surely_local(&self) -> bool;

    /// Whether logind knows the caller's session to be remote.
    fn is_remote_session(&self) -> bool;

    /// Names the local session that the caller is part of, unlocks or opens. No other has the name.
    fn session(&self) -> Option<String>;

    /// Whether any door of this machine turns people away, or might.
    fn is_enforcing(&self) -> bool;

    /// Changes the user's grants while no other process can. After a fault they are unchanged.
    fn change_grants(&self, change: &mut dyn FnMut(&mut Grants, &Moment)) -> Result<(), Fault>;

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
    /// A miss in a trial period, which was taken for the owner's.
    MissLearned,
    /// The greeter may start afresh, and then the password alone finishes the login.
    PasswordAgain,
    /// The caller has stopped waiting, and the match is kept for its next call.
    RunAgain,
    /// The caller has stopped waiting, and the match cannot be kept.
    UseSudo,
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
