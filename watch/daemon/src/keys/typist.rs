//! Pairs each key's press with its release, and with the key before it.

use std::collections::VecDeque;

use super::Class;

/// A key that is down for longer is being held, and a longer gap is a pause for thought.
const LONGEST: f64 = 1.5;
/// No hand has this many keys under way.
const MOST_WAITING: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Keystroke {
    pub class: Class,
    pub down: f64,
    pub up: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct Typed {
    pub key: Keystroke,
    /// The key that went down just before, unless there was a pause.
    pub before: Option<Keystroke>,
}

/// Takes one keyboard's events, in the order of their times.
#[derive(Default)]
pub struct Typist {
    waiting: VecDeque<Waiting>,
    latest: Option<Keystroke>,
}

struct Waiting {
    /// Which key it is, known only while it is down.
    identity: Option<u64>,
    key: Keystroke,
}

impl Typist {
    pub fn pressed(&mut self, time: f64, identity: u64, class: Class) {
        let is_repeat = self.waiting.iter().any(|w| w.identity == Some(identity));
        if !is_repeat && self.waiting.len() < MOST_WAITING {
            let (identity, down, up) = (Some(identity), time, time);
            let key = Keystroke { class, down, up };
            self.waiting.push_back(Waiting { identity, key });
        }
    }

    pub fn released(&mut self, time: f64, identity: u64) {
        let is_it = |waiting: &&mut Waiting| waiting.identity == Some(identity);
        if let Some(waiting) = self.waiting.iter_mut().find(is_it) {
            (waiting.identity, waiting.key.up) = (None, time);
        }
    }

    /// The keystrokes that are complete, in the order of their presses.
    pub fn finished(&mut self, now: f64) -> impl Iterator<Item = Typed> {
        std::iter::from_fn(move || {
            loop {
                let Waiting { identity, key } = *self.waiting.front()?;
                if identity.is_some() && now - key.down <= LONGEST {
                    return None;
                }
                self.waiting.pop_front();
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
        typist.pressed(0.0, 9, Class::Other);
        typist.pressed(0.1, 1, Class::Shift);
        typist.pressed(0.2, 1, Class::Shift);
        typist.pressed(0.3, 2, Class::Left);
        typist.released(0.4, 2);
        typist.released(0.5, 1);
        assert_eq!(typist.finished(0.5).count(), 0);
        let typed: Vec<_> = typist.finished(2.0).collect();
        let times: Vec<_> = typed.iter().map(|t| (t.key.down, t.key.up)).collect();
        assert_eq!(times, [(0.1, 0.5), (0.3, 0.4)]);
        assert_eq!(typed[1].before.unwrap().class, Class::Shift);
    }
}
