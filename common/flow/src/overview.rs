//! What `status` shows of one user. It holds no movement, score or code.

use serde::{Deserialize, Serialize};

use crate::keeping;
use crate::records::enrollment::Summary;
use crate::records::history::History;
use crate::records::tries::Tries;
use crate::store::{Fault, Records};

/// What cannot be read is left out, and named among the problems.
#[derive(Default, Serialize, Deserialize)]
pub struct Overview {
    pub enrollments: Vec<Summary>,
    pub codes_left: Option<usize>,
    pub tries: Option<Tries>,
    pub history: History,
    pub problems: Vec<String>,
}

impl Overview {
    pub fn of(records: &dyn Records) -> Self {
        let mut overview = Self::default();
        for slot in overview.note(records.slots()).unwrap_or_default() {
            let retrained = || keeping::retrain(records, slot).map(|cache| cache.summary);
            let summary = records.summary(slot).or_else(|| overview.note(retrained()));
            overview.enrollments.extend(summary);
        }
        overview.codes_left = overview.note(records.codes()).map(|codes| codes.left());
        overview.tries = overview.note(records.tries());
        overview.history = overview.note(records.history()).unwrap_or_default();
        overview
    }

    /// Of a user of whom nothing can be read.
    pub fn failed(why: &dyn std::error::Error) -> Self {
        Self {
            problems: vec![why.to_string()],
            ..Self::default()
        }
    }

    fn note<T>(&mut self, read: Result<T, Fault>) -> Option<T> {
        read.map_err(|fault| self.problems.push(fault.text)).ok()
    }
}
