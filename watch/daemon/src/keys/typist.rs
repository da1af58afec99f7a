//! Pairs each key's press with its release, and with the key before it.

use std::collections::VecDeque;

use super::class::KeyClass;

/// A key that is down for longer is being held, and a longer gap is a pause for thought.
const LONGEST: f64 = 1.5;
/// No hand has this many keys under way.
const MOST_UNFINISHED: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Keystroke {
    pub class: KeyClass,
    pub down: f64,
    pub up: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub key: Keystroke,
    /// The key that went down just before, unless there was a pause.
    pub before: Option<Keystroke>,
}

/// Takes one keyboard's events, in the order of their times. `K` tells its keys apart.
#[derive(Default)]
pub struct Typist<K> {
    unfinished: VecDeque<Unfinished<K>>,
    latest: Option<Keystroke>,
}

struct Unfinished<K> {
    /// Which key it is, known only while it is down.
    identity: Option<K>,
    key: Keystroke,
}

impl<K: Copy + PartialEq> Typist<K> {
    pub fn pressed(&mut self, time: f64, identity: K, class: KeyClass) {
        let is_repeat = self.unfinished.iter().any(|u| u.identity == Some(identity));
        if !is_repeat && self.unfinished.len() < MOST_UNFINISHED {
            let (identity, down, up) = (Some(identity), time, time);
            let key = Keystroke { class, down, up };
            self.unfinished.push_back(Unfinished { identity, key });
        }
    }

    pub fn released(&mut self, time: f64, identity: K) {
        let is_it = |unfinished: &&mut Unfinished<K>| unfinished.identity == Some(identity);
        if let Some(unfinished) = self.unfinished.iter_mut().find(is_it) {
            (unfinished.identity, unfinished.key.up) = (None, time);
        }
    }

    /// The keystrokes that are complete, in the order of their presses.
    pub fn finished(&mut self, now: f64) -> impl Iterator<Item = Typed> {
        std::iter::from_fn(move || {
            loop {
                let Unfinished { identity, key } = *self.unfinished.front()?;
                if identity.is_some() && now - key.down <= LONGEST {
                    return None;
                }
                self.unfinished.pop_front();
                let before = self.latest.take();
                if identity.is_none() && key.up - key.down <= LONGEST {
                    self.latest = Some(key);
                    let before = before.filter(|before| key.down - before.down <= LONGEST);
                    return Some(Typed { key, before });
                }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_keys_keep_their_order_and_a_stuck_key_blocks_nothing() {
        let mut typist = Typist::default();
        typist.pressed(0.0, 9, KeyClass::Other);
        typist.pressed(0.1, 1, KeyClass::Shift);
        typist.pressed(0.2, 1, KeyClass::Shift);
        typist.pressed(0.3, 2, KeyClass::Left);
        typist.released(0.4, 2);
        typist.released(0.5, 1);
        assert_eq!(typist.finished(0.5).count(), 0);
        let typed: Vec<_> = typist.finished(2.0).collect();
        let times: Vec<_> = typed.iter().map(|t| (t.key.down, t.key.up)).collect();
        assert_eq!(times, [(0.1, 0.5), (0.3, 0.4)]);
        assert_eq!(typed[1].before.unwrap().class, KeyClass::Shift);
    }
}
