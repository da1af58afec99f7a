//! The movements that a template is made from, kept so that any later release can retrain.

mod file;
mod lessons;
mod quality;
mod signals;

use zeroize::{Zeroize, ZeroizeOnDrop};

pub use self::file::{JournalError, MOST_BYTES};
pub use self::lessons::FEWEST_ENROLLED;
pub(crate) use self::lessons::Lessons;
pub(crate) use self::quality::LOOSEST;
pub use self::quality::Quality;
use crate::gaze::Look;
use crate::keys::Typing;
use crate::movement::Movement;
use crate::pointer::is_usable;
use crate::verifier::{FEWEST, MOST};

/// Logins that are kept; a new one takes the place of the oldest.
pub const MOST_LOGINS: usize = 24;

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

    pub fn quality(&self) -> Quality {
        Quality::of(self)
    }
}
