//! The movements that a template is made from, kept so that any later release can retrain.

mod file;
mod lessons;
mod packing;
mod quality;

use zeroize::{Zeroize, ZeroizeOnDrop, Zeroizing};

use self::file::File;
pub use self::file::{JournalError, MOST_BYTES, MOST_MOVEMENTS};
pub use self::lessons::FEWEST_ENROLLED;
pub(crate) use self::lessons::Lessons;
use self::packing::{decode, decode_looks, encode, encode_looks};
pub(crate) use self::quality::LOOSEST;
pub use self::quality::Quality;
use crate::gaze::Look;
use crate::keys::Typing;
use crate::movement::Movement;
use crate::packed::{from_text, to_text};
pub use crate::pointer::MOST_LOGINS;
use crate::pointer::is_usable;
use crate::signals::{Attempt, Signals};
use crate::task::{FEWEST, MOST};

#[derive(Clone, Debug, PartialEq, Zeroize, ZeroizeOnDrop)]
pub struct Journal {
    rounds: Vec<Vec<Movement>>,
    /// The oldest first.
    logins: Vec<Vec<Movement>>,
    learned: usize,
    typings: Vec<Typing>,
    looks: Vec<Vec<Look>>,
    clicks: Vec<Vec<Movement>>,
}

impl Journal {
    pub fn new(rounds: Vec<Vec<Movement>>) -> Self {
        Self {
            rounds,
            logins: Vec::new(),
            learned: 0,
            typings: Vec::new(),
            looks: Vec::new(),
            clicks: Vec::new(),
        }
    }

    pub fn rounds(&self) -> &[Vec<Movement>] {
        &self.rounds
    }

    /// The latest logins that were learned from, the oldest first.
    pub fn logins(&self) -> &[Vec<Movement>] {
        &self.logins
    }

    /// Keeps a login for the next training. Call it only once the whole login has succeeded.
    pub fn learn(&mut self, login: &[Movement]) {
        let usable = login.iter().filter(|movement| is_usable(movement));
        let kept: Vec<_> = usable.take(MOST).cloned().collect();
        if kept.len() < FEWEST {
            return;
        }
        if self.logins.len() >= MOST_LOGINS {
            self.logins.remove(0);
        }
        self.logins.push(kept);
        self.learned = self.learned.saturating_add(1);
    }

    /// How many logins were ever learned from.
    pub fn learned(&self) -> usize {
        self.learned
    }

    /// Takes the chosen signals of each attempt.
    pub fn of(attempts: &[Attempt], signals: Signals) -> Self {
        let is_round = |one: &&Attempt| one.typing.is_none() || !one.movements.is_empty();
        let rounds = attempts
            .iter()
            .filter(|one| is_round(one) || !one.looks.is_empty());
        let mut journal = Self::new(Vec::new());
        if signals.pointer {
            journal.rounds = rounds.clone().map(|one| one.movements.clone()).collect();
            if journal.rounds.iter().all(Vec::is_empty) {
                let clicks = attempts.iter().map(|one| one.clicks.clone());
                journal.clicks = clicks.filter(|clicks| !clicks.is_empty()).collect();
            }
        }
        if signals.keys {
            let typings = attempts.iter().filter_map(|one| one.typing.clone());
            journal.typings = typings.collect();
        }
        if signals.gaze {
            journal.looks = rounds.map(|one| one.looks.clone()).collect();
        }
        journal
    }

    /// Takes typings of one phrase, in the order in which they were made.
    #[must_use]
    pub fn with_typing(mut self, typings: Vec<Typing>) -> Self {
        self.typings = typings;
        self
    }

    /// Takes a look for each movement of each round.
    #[must_use]
    pub fn with_looks(mut self, looks: Vec<Vec<Look>>) -> Self {
        self.looks = looks;
        self
    }

    pub fn typings(&self) -> &[Typing] {
        &self.typings
    }

    pub fn looks(&self) -> &[Vec<Look>] {
        &self.looks
    }

    /// Each attempt's clicks, where there were no targets.
    pub fn clicks(&self) -> &[Vec<Movement>] {
        &self.clicks
    }

    /// Those of the rounds, and then those of the logins.
    pub fn movements(&self) -> impl Iterator<Item = &Movement> {
        self.rounds.iter().chain(&self.logins).flatten()
    }

    pub fn quality(&self) -> Quality {
        Quality::of(&self.rounds)
    }

    /// Keeps times to the microsecond and positions to a hundredth of a pixel.
    pub fn to_toml(&self) -> Zeroizing<String> {
        let pack = |lists: &[Vec<Movement>]| lists.iter().map(|list| encode(list)).collect();
        File::write(File {
            version: file::VERSION,
            checksum: String::new(),
            learned: self.learned.try_into().unwrap_or(u32::MAX),
            rounds: pack(&self.rounds),
            logins: pack(&self.logins),
            typings: self.typings.iter().map(to_text).collect(),
            looks: self.looks.iter().map(|round| encode_looks(round)).collect(),
            clicks: pack(&self.clicks),
        })
    }

    pub fn from_toml(text: &str) -> Result<Self, JournalError> {
        let file = File::read(text)?;
        if file.logins.len() > MOST_LOGINS {
            return Err(JournalError::Damaged);
        }
        Ok(Self {
            rounds: decode_all(&file.rounds, decode)?,
            logins: decode_all(&file.logins, decode)?,
            typings: decode_all(&file.typings, from_text)?,
            looks: decode_all(&file.looks, decode_looks)?,
            clicks: decode_all(&file.clicks, decode)?,
            learned: file.learned as usize,
        })
    }
}

fn decode_all<T>(texts: &[String], decode: fn(&str) -> Option<T>) -> Result<Vec<T>, JournalError> {
    let all: Option<_> = texts.iter().map(|text| decode(text)).collect();
    all.ok_or(JournalError::Damaged)
}
