//! What is on the screen, as facts. The console has the words and the drawing.

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_model::run::Slip;
use mousedyn_model::secret::Weakness;
use mousedyn_model::task::Target;
use mousedyn_model::template::Explanation;
use mousedyn_model::verifier::Reason;
use zeroize::Zeroizing;

pub enum Screen {
    Greeting {
        asking: Option<String>,
        enrolled: Vec<Kind>,
        trouble: Option<Trouble>,
        is_secret: bool,
        note: Option<Note>,
        tries_left: Option<u32>,
        has_menu: bool,
    },
    Field {
        target: Result<Target, Slip>,
        pointer: Point,
        part: Part,
        progress: Progress,
        facts: Facts,
        /// The kind of a pointer that rests on the target, and from which no click comes.
        unclicked: Option<Kind>,
    },
    /// The pad for a secret path. `clicked` is `None` until its start has been clicked.
    Pad {
        pointer: Point,
        clicked: Option<usize>,
        part: Part,
        facts: Facts,
    },
    /// `progress` counts the typings of an enrollment.
    Phrase {
        typed: usize,
        progress: Option<Progress>,
        note: Option<Note>,
    },
    Checking,
    /// A match still holds, and the person must say that this command is theirs.
    Consent(Option<String>),
    /// After a recovery code: whether so many refused tries were the owner's.
    WereTheyYours(usize),
    /// Enough is enrolled for a trial period to learn the rest.
    MayStop,
    /// What a host with no way to show it would have been told, in the console's own words.
    Said(Vec<String>),
    /// The same above the prompt for a recovery code, of which so many characters are typed.
    CodePrompt(Vec<String>, usize),
    /// It holds a score, so no login shows it.
    Verdict(Box<Judged>),
    /// Asks for the device that will be used.
    Welcome(Purpose),
    Sweeps(Kind, Progress),
    /// The same at a login, for a pointer that no enrollment knows.
    NewPointer(Kind, Progress),
    Practice(Kind),
    Rest(Progress),
    OneMoreRound(Shortfall),
    Trial,
    Lesson,
    ChoosePath,
    /// With no weakness, the path and its confirmation differed.
    ChooseAgain(Option<Weakness>),
    OtherPath,
    Paused,
    Unplugged(Kind),
    /// Whose turn it is to log in, in a demonstration.
    Turn {
        is_friend: bool,
    },
    Offer {
        is_required: bool,
    },
    Menu {
        codes_left: usize,
        needs_code: bool,
    },
    Replace(Kind),
    /// Whether the pointer in hand is the one of an enrollment that has no name.
    SameOrAnother(Kind),
    /// After an enrollment, a pointer of a kind that has none.
    AddAnother {
        kind: Kind,
        name: String,
    },
    /// Why a finished enrollment could not be saved.
    NotSaved(String),
    Codes(Zeroizing<Vec<String>>),
}

/// What Esc leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Escape {
    Code,
    /// Past the task, in a trial period.
    Skip,
    Pause,
    Stop,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub of: usize,
}

/// What is shown beside a task. None of it depends on how the hand has moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Facts {
    /// As a share of the usual speed for this kind of pointer.
    pub speed: f64,
    /// Tries left, including this one. `None` while no try has been lost.
    pub tries_left: Option<u32>,
    /// `None` while there is plenty.
    pub seconds_left: Option<u32>,
}

/// What the movements are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Login,
    Practice,
    Lesson,
    Round(Progress),
    /// One of the two times that a secret path is entered.
    Entering(usize),
    Choosing,
    Confirming,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Enroll {
        rounds: usize,
        may_stop: bool,
    },
    /// A further kind of pointer, right after an enrollment.
    Add(Kind),
    Record,
    Try {
        rounds: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    Missed,
    MenuWillOpen,
    NotEnrolled(Kind),
    /// The pointer moves, and no click comes.
    Unclicked(Kind),
    Typo,
    Hesitated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortfall {
    Loose,
    TrialMissed,
}

/// Why no enrolled device can be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    #[error("no {} is connected", Kind::either(.0))]
    Absent(Vec<Kind>),
    #[error("no {} was used", Kind::either(.0))]
    Still(Vec<Kind>),
    #[error("\"{0}\" is held by another program")]
    Held(String),
    #[error("the settings name no gaze-device")]
    NoTracker,
    #[error("the gaze tracker has gone silent")]
    SilentTracker,
}

/// A verdict with its reasons.
pub struct Judged {
    pub verdict: Result<(), Reason>,
    pub movements: usize,
    /// `None` for a secret path that was rejected, for whichever reason.
    pub reasons: Option<Reasons>,
}

pub struct Reasons {
    pub score: Option<f64>,
    pub threshold: f64,
    pub explanation: Explanation,
}

impl Part {
    /// Whether + and - change the pointer's speed. In a round they would spoil the enrollment.
    pub fn is_adjustable(self) -> bool {
        matches!(
            self,
            Self::Login | Self::Entering(_) | Self::Practice | Self::Lesson
        )
    }
}
