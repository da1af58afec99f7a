//! Slices that wait to be learned, because a stranger shows only some time after sitting down.

use super::profile::{Lesson, Source};

/// A slice waits for so many later ones.
const WAIT: usize = 12;
/// Hours of a device that is not yet learned, while a learned one is used little.
const MOST: usize = 512;

/// The oldest is first.
#[derive(Clone, Default)]
pub struct Probation(Vec<Lesson>);

impl Probation {
    pub fn add(&mut self, lesson: Lesson) {
        self.0.push(lesson);
        self.0.drain(..self.0.len().saturating_sub(MOST));
    }

    /// Gives the slices that a good score on the latest one frees. The score speaks only for what
    /// came before all the slices that it judged: a stranger's first ones pass among the owner's last.
    pub fn release(&mut self, source: Source) -> Vec<Lesson> {
        let waited = self.0.len().saturating_sub(WAIT);
        let end = self.start_of_latest(source.window(), source).min(waited);
        self.0.drain(..end).collect()
    }

    /// A judgement went against the owner. The slices that were judged with the latest one go,
    /// and so does whatever other devices did meanwhile.
    pub fn suspect(&mut self, source: Source) {
        self.0
            .truncate(self.start_of_latest(source.window() - 1, source));
    }

    pub fn into_lessons(self) -> Vec<Lesson> {
        self.0
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Where the latest `count` slices of a source begin. Zero if there are fewer.
    fn start_of_latest(&self, count: usize, source: Source) -> usize {
        let places = (0..self.0.len()).filter(|&index| self.0[index].source() == source);
        places.rev().nth(count - 1).unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use mousedyn_model::device::Kind;

    use super::*;

    const MOUSE: Source = Source::Pointer(Kind::Mouse);

    /// `k` is a slice of keys, and `m` one of the mouse.
    fn probation(letters: &str) -> Probation {
        let lesson = |letter| match letter {
            'k' => Lesson::Keys(Default::default()),
            _ => Lesson::Pointer(Kind::Mouse, Default::default()),
        };
        Probation(letters.chars().map(lesson).collect())
    }

    #[test]
    fn a_good_score_frees_only_what_has_waited_and_came_before_its_window() {
        let freed = |source, letters: &str| probation(letters).release(source).len();
        let pointing = "m".repeat(40);
        assert_eq!(freed(MOUSE, &pointing), 40 - WAIT);
        assert_eq!(freed(Source::Keys, &format!("{pointing}k")), 0);
        assert_eq!(freed(Source::Keys, &format!("kkkkk{pointing}k")), 1);
        assert_eq!(freed(Source::Keys, &format!("{pointing}kkkkk")), 45 - WAIT);
    }

    #[test]
    fn a_bad_score_drops_its_window_and_what_came_between() {
        let left = |letters| {
            let mut probation = probation(letters);
            probation.suspect(MOUSE);
            probation.0.len()
        };
        assert_eq!(left("mmkmkmmmmmmmmmmk"), 3);
        assert_eq!(left("kkmm"), 0);
    }
}
