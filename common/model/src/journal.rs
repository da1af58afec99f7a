//! The enrollment and the later sittings on one set-up. A template is a cache that is made from them.

mod file;
mod lessons;
mod packing;
mod quality;
mod sitting;

use self::file::{File, StoredSitting};
pub use self::file::{JournalError, MOST_BYTES, MOST_MOVEMENTS};
pub use self::lessons::FEWEST_ENROLLED;
pub(crate) use self::lessons::Lessons;
use self::packing::{decode, decode_looks, encode, encode_looks};
pub(crate) use self::quality::LOOSEST;
pub use self::quality::Quality;
pub use self::sitting::{Sitting, Voucher};
use crate::gaze::Look;
use crate::keys::Typing;
use crate::movement::Movement;
use crate::packed::{from_text, to_text};
use crate::pointer::{FULL_SITTING, is_usable};
use crate::signals::{Attempt, Signals};
use crate::task::FEWEST;

/// Matches that a journal keeps. A new one takes the place of the oldest.
pub const MOST_MATCHES: usize = 24;
/// Taught sittings that it keeps beside them. They are rare, so no match ever pushes one out.
pub const MOST_TAUGHT: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    rounds: Vec<Vec<Movement>>,
    /// The oldest first.
    sittings: Vec<Sitting>,
    learned: usize,
    typings: Vec<Typing>,
    looks: Vec<Vec<Look>>,
    clicks: Vec<Vec<Movement>>,
}

impl Journal {
    pub fn new(rounds: Vec<Vec<Movement>>) -> Self {
        Self {
            rounds,
            sittings: Vec::new(),
            learned: 0,
            typings: Vec::new(),
            looks: Vec::new(),
            clicks: Vec::new(),
        }
    }

    pub fn rounds(&self) -> &[Vec<Movement>] {
        &self.rounds
    }

    /// Those that are kept, the oldest first.
    pub fn sittings(&self) -> &[Sitting] {
        &self.sittings
    }

    /// Keeps a sitting for the next training, unless it has too few usable movements. For a match,
    /// call it only once the whole login has succeeded.
    pub fn learn(&mut self, mut sitting: Sitting) {
        sitting.movements.retain(is_usable);
        sitting.movements.truncate(FULL_SITTING);
        if sitting.movements.len() < FEWEST {
            return;
        }
        let is_taught = sitting.is_taught();
        self.sittings.push(sitting);
        if self.is_overfull() {
            let oldest = (self.sittings.iter()).position(|kept| kept.is_taught() == is_taught);
            self.sittings.remove(oldest.unwrap_or_default());
        }
        self.learned = self.learned.saturating_add(1);
    }

    /// Takes back the sittings of that date and later, and tells how many they were. Those of
    /// unknown date go only with a date of 0.
    pub fn forget_since(&mut self, date: u64) -> usize {
        self.retain(|sitting| sitting.date < date)
    }

    /// Takes back the other sittings, and tells how many they were.
    pub fn retain(&mut self, is_kept: impl FnMut(&Sitting) -> bool) -> usize {
        let before = self.sittings.len();
        self.sittings.retain(is_kept);
        let forgotten = before - self.sittings.len();
        self.learned = self.learned.saturating_sub(forgotten);
        forgotten
    }

    /// How many sittings were ever learned from, and not taken back.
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

    /// Those of the rounds, and then those of the sittings.
    pub fn movements(&self) -> impl Iterator<Item = &Movement> {
        let later = self.sittings.iter().map(|sitting| &sitting.movements);
        self.rounds.iter().chain(later).flatten()
    }

    pub fn quality(&self) -> Quality {
        Quality::of(&self.rounds)
    }

    /// Keeps times to the microsecond and positions to a hundredth of a pixel.
    pub fn to_toml(&self) -> String {
        let pack = |lists: &[Vec<Movement>]| lists.iter().map(|list| encode(list)).collect();
        File::write(File {
            version: file::VERSION,
            checksum: String::new(),
            learned: self.learned.try_into().unwrap_or(u32::MAX),
            rounds: pack(&self.rounds),
            logins: Vec::new(),
            typings: self.typings.iter().map(to_text).collect(),
            looks: self.looks.iter().map(|round| encode_looks(round)).collect(),
            clicks: pack(&self.clicks),
            sittings: self.sittings.iter().map(StoredSitting::of).collect(),
        })
    }

    pub fn from_toml(text: &str) -> Result<Self, JournalError> {
        let file = File::read(text)?;
        let logins = decode_all(&file.logins, decode)?.into_iter();
        let logins = logins.map(|login| Some(Sitting::undated(Voucher::Match, login)));
        let sittings = logins.chain(file.sittings.iter().map(StoredSitting::sitting));
        let journal = Self {
            rounds: decode_all(&file.rounds, decode)?,
            sittings: sittings
                .collect::<Option<_>>()
                .ok_or(JournalError::Damaged)?,
            typings: decode_all(&file.typings, from_text)?,
            looks: decode_all(&file.looks, decode_looks)?,
            clicks: decode_all(&file.clicks, decode)?,
            learned: file.learned as usize,
        };
        (!journal.is_overfull())
            .then_some(journal)
            .ok_or(JournalError::Damaged)
    }

    fn is_overfull(&self) -> bool {
        let taught = self.sittings.iter().filter(|one| one.is_taught()).count();
        taught > MOST_TAUGHT || self.sittings.len() - taught > MOST_MATCHES
    }
}

fn decode_all<T>(texts: &[String], decode: fn(&str) -> Option<T>) -> Result<Vec<T>, JournalError> {
    let all: Option<_> = texts.iter().map(|text| decode(text)).collect();
    all.ok_or(JournalError::Damaged)
}
