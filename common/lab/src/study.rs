//! Many people's recordings, and the ways in which a measurement rearranges them.

use mousedyn_model::movement::Movement;

/// A new attempt starts at every eighth movement, so that short recordings yield several.
pub(crate) const STRIDE: usize = 8;

/// One person in a study. Each recording is a list of attempts, by default their movements only.
#[derive(Clone, Debug, PartialEq)]
pub struct Subject<A = Vec<Movement>> {
    /// The same name in two studies is taken for the same person.
    pub name: String,
    pub enroll: Vec<A>,
    /// The same person, later.
    pub probe: Vec<A>,
    /// How many of those attempts were made on each day, in order. `None` if undated.
    pub days: Option<Vec<usize>>,
    /// Attacks on this very account. Without them, everyone else's probes are the attacks.
    pub impostor: Option<Vec<A>>,
}

impl Subject {
    /// As on a set-up where everything takes `factor` times as long.
    pub fn slow(&mut self, factor: f64) {
        let recordings = [&mut self.enroll, &mut self.probe].into_iter();
        for movement in recordings.chain(&mut self.impostor).flatten().flatten() {
            let clicks = movement.presses.iter_mut().chain(&mut movement.releases);
            clicks
                .chain(&mut movement.path)
                .for_each(|sample| sample.time *= factor);
        }
    }
}

/// Cuts overlapping attempts of `length` movements, or one of all there are.
pub(crate) fn cut<T>(movements: &[T], length: usize) -> impl Iterator<Item = &[T]> {
    let windows = movements.windows(length.min(movements.len()).max(1));
    windows.step_by(STRIDE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_is_cut_at_every_eighth_movement() {
        let all: Vec<_> = (0..33).collect();
        let cut = |movements, length| Vec::from_iter(cut(movements, length));
        assert_eq!(cut(&all, 16), [&all[..16], &all[8..24], &all[16..32]]);
        assert!(cut(&all[..0], 16).is_empty());
        assert_eq!(cut(&all, 40), [&all[..]]);
    }
}
