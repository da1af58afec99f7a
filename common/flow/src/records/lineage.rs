//! What an enrollment has left behind, so that no import from another machine brings it back.
//!
//! An enrollment is known by its kind and its date. The date is only a name here, and is never
//! taken to say which came first, since a machine's clock may be wrong.

use serde::{Deserialize, Serialize};

const MOST: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Lineage {
    /// The date of the first enrollment that this one stems from, if only a password vouched for it.
    /// Someone else may have had the password, at a machine that did not know the owner yet.
    pub founded: Option<u64>,
    /// The dates of the enrollments whose place this one has taken.
    pub replaced: Vec<u64>,
    /// The times whose sittings were taken back.
    pub forgotten: Vec<Span>,
}

/// A stretch of dates, with both ends included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub from: u64,
    pub to: u64,
}

impl Lineage {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn has_forgotten(&self, date: u64) -> bool {
        let covers = |span: &Span| (span.from..=span.to).contains(&date);
        self.forgotten.iter().any(covers)
    }

    pub fn add_replaced(&mut self, dates: impl IntoIterator<Item = u64>) {
        add(&mut self.replaced, dates);
    }

    pub fn add_forgotten(&mut self, spans: impl IntoIterator<Item = Span>) {
        add(&mut self.forgotten, spans);
    }
}

/// Keeps the list sorted, so that two machines which know the same store the same.
fn add<T: Ord>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    list.extend(more);
    list.sort();
    list.dedup();
    list.drain(..list.len().saturating_sub(MOST));
}
