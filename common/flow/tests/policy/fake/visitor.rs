//! Someone who comes to the machine, what they bring, and what they saw.

use std::collections::VecDeque;

use mousedyn_flow::screen::{Facts, Progress};
use mousedyn_flow::seat::Key;
use mousedyn_model::device::Kind;
use mousedyn_model::movement::{Click, Movement};

/// The name of the pointer that the owner has enrolled.
pub const POINTER: &str = "simulated";

/// Someone at the machine. By default they do the task, and pass every page with Enter.
#[derive(Clone)]
pub struct Visitor {
    pub person: u64,
    /// Who does the trial logins of an enrollment, if someone else.
    pub tester: Option<u64>,
    /// `None` if nothing is plugged in.
    pub device: Option<Kind>,
    pub name: &'static str,
    /// Its counts for each of the enrolled pointer's.
    pub resolution: f64,
    /// Another pointer that is plugged in, and the counts a second at which it drifts.
    pub spare: Option<(Kind, f64)>,
    /// Stretches the time of every movement.
    pub slowness: f64,
    pub path: Vec<(u8, Click)>,
    /// The same seed brings the same targets and movements, which makes a replay.
    pub seed: Option<u64>,
    /// Each is done once, in order, when the screen of that name comes.
    pub acts: VecDeque<(String, Act)>,
    pub codes: VecDeque<String>,
    /// The names of the screens so far.
    pub screens: Vec<String>,
    /// When each came, on the clock of its seat.
    pub seconds: Vec<(String, f64)>,
    /// Attempts of a study, and what is left of the one that takes the simulated hand's place.
    pub attempts: VecDeque<Vec<Movement>>,
    pub recorded: VecDeque<Movement>,
    pub codes_shown: Vec<String>,
    /// The tries that were counted when each screen came.
    pub counts: Vec<u32>,
    /// What was shown beside the targets, each time that it changed.
    pub shown: Vec<(Progress, Facts)>,
    pub seats_taken: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Act {
    /// A key that is pressed as the screen appears.
    Press(Key),
    /// A letter that is typed once the screen has been read.
    Answer(char),
    /// The pointer goes for good.
    Unplug,
    /// It goes, and is back after some seconds.
    Replug,
    /// The spare pointer is moved briskly, once.
    BumpSpare,
    /// The spare pointer is used from now on.
    TakeSpare,
    /// A click where the pointer is, as the screen appears.
    Click,
    /// So many of them, a second apart.
    ClickBlindly(u32),
    /// The pointer goes to the target, and rests there for a while with no click.
    Hover,
    /// A brisk move, and no click.
    Move,
    /// Nothing is done for so many seconds.
    Wait(f64),
    /// A click that begins the next recorded attempt.
    TakeAttempt,
    SwitchAway,
    WalkAway,
    /// Someone else takes the mouse.
    HandTo(u64),
}

impl Visitor {
    pub fn new(person: u64) -> Self {
        Self {
            person,
            tester: None,
            device: Some(Kind::Mouse),
            name: POINTER,
            resolution: 1.0,
            spare: None,
            slowness: 1.0,
            path: Vec::new(),
            seed: None,
            acts: VecDeque::new(),
            codes: VecDeque::new(),
            screens: Vec::new(),
            seconds: Vec::new(),
            attempts: VecDeque::new(),
            recorded: VecDeque::new(),
            codes_shown: Vec::new(),
            counts: Vec::new(),
            shown: Vec::new(),
            seats_taken: 0,
        }
    }

    pub fn at(mut self, screen: &str, act: Act) -> Self {
        self.acts.push_back((screen.to_owned(), act));
        self
    }

    pub fn pressing(self, screen: &str, letter: char) -> Self {
        self.at(screen, Act::Press(Key::Character(letter)))
    }

    /// Waits out the moment in which a weighty question ignores keys.
    pub fn answering(self, screen: &str, letter: char) -> Self {
        self.at(screen, Act::Answer(letter))
    }

    pub fn escaping(self, screen: &str) -> Self {
        self.at(screen, Act::Press(Key::Escape))
    }

    pub fn using(mut self, name: &'static str, resolution: f64) -> Self {
        (self.name, self.resolution) = (name, resolution);
        self
    }

    pub fn typing(mut self, code: &str) -> Self {
        self.codes.push_back(code.to_owned());
        self
    }
}
