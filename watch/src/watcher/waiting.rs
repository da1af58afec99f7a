//! Slices that wait to be learned, because a stranger shows only some time after sitting down.

use super::WINDOW;
use super::profile::{Lesson, Source};

/// A slice waits for so many later ones.
const WAIT: usize = 12;
/// Over an hour of a device that is not yet learned, while no learned one is used.
const MOST: usize = 256;

/// The oldest is first.
#[derive(Clone, Default)]
pub struct Waiting(Vec<Lesson>);

impl Waiting {
    pub fn add(&mut self, lesson: Lesson) {
        self.0.push(lesson);
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// A judgement went the owner's way. Hands over what has waited long enough.
    pub fn vouch(&mut self) -> Vec<Lesson> {
        self.0.drain(..self.0.len().saturating_sub(WAIT)).collect()
    }

    /// A judgement went against the owner. The slices that were judged with the latest one go,
    /// and so does whatever other devices did meanwhile.
    pub fn suspect(&mut self, source: Source) {
        let judged = (0..self.0.len()).filter(|&index| self.0[index].source() == source);
        let first = judged.rev().nth(WINDOW - 2);
        self.0.truncate(first.unwrap_or(0));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
