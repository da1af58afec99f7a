//! What one line of results is measured with, and people's attempts as it has them.

use mousedyn_model::movement::Movement;
use mousedyn_model::template::Strictness;
use serde::Serialize;

use crate::method::Method;
use crate::study::{Subject, cut};

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Setting {
    pub method: Method,
    /// The length to which attempts are cut; `None` leaves them as recorded.
    pub movements: Option<usize>,
    pub strictness: Strictness,
}

pub(super) struct Participant<'a> {
    pub number: usize,
    pub subject: &'a Subject,
    pub attempts: Vec<Vec<&'a Movement>>,
    /// The movements that accounts may learn from, which are in none of the attempts.
    pub logins: Vec<&'a Movement>,
}

impl Setting {
    pub(super) fn cut(self, attempts: Vec<Vec<&Movement>>) -> Vec<Vec<&Movement>> {
        match self.movements {
            Some(length) => cut(&attempts.concat(), length).map(Vec::from).collect(),
            None => attempts,
        }
    }
}

impl<'a> Participant<'a> {
    /// If `is_halved`, the first half of their probes become logins.
    pub fn new(number: usize, subject: &'a Subject, setting: Setting, is_halved: bool) -> Self {
        let (mut logins, mut attempts) = (Vec::new(), borrowed(&subject.probe));
        if is_halved {
            logins = attempts.concat();
            attempts = vec![logins.split_off(logins.len() / 2)];
        }
        Self {
            number,
            subject,
            attempts: setting.cut(attempts),
            logins,
        }
    }
}

/// Cut attempts overlap, so copies of their movements would take several times the study's memory.
pub(super) fn borrowed(attempts: &[Vec<Movement>]) -> Vec<Vec<&Movement>> {
    attempts.iter().map(Vec::from_iter).collect()
}
