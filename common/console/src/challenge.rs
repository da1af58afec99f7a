//! Binds a terminal to this machine: arrows that are shown only there must be pressed on one of
//! this machine's keyboards, and come out of that terminal.
//!
//! No process can prove where it is. tmux, for one, keeps its origin whoever attaches. Arrows are
//! in the same place in every layout. The keyboards are only listened to, and nothing of what
//! they say reaches the terminal.

use std::collections::VecDeque;
use std::os::fd::{AsFd, BorrowedFd};

use mousedyn_flow::seat::{Error, Key, cannot};
use mousedyn_input::Keyboards;
use mousedyn_input::keys::{Arrow, Edge};
use mousedyn_system::clock;
use rand::Rng;
use rand::seq::IndexedRandom;
use rustix::event::{PollFd, PollFlags, poll};

use crate::messages;
use crate::tty::{Tty, Typed};

const LENGTH: usize = 4;
const RESTARTS: usize = 2;
// In seconds.
/// For the whole challenge. The module waits longer than this for a sign of life.
const PATIENCE: f64 = 40.0;
/// From a key's press to its arrival at the terminal.
pub const LONGEST_WAY: f64 = 2.0;
/// Between two writings of the line, which another program's output may have spoiled.
const REWRITE: f64 = 1.0;

/// Any key but the arrow that is due is passed over, so a slip needs no correcting.
struct Challenge {
    wanted: Vec<Arrow>,
    done: usize,
    /// The presses of arrows on this machine that have not arrived yet.
    pressed: VecDeque<Edge>,
    last: Option<Arrow>,
    restarts: usize,
}

/// It is given up once `cancel` is readable.
pub fn prove(tty: &Tty, cancel: BorrowedFd<'_>, rng: &mut impl Rng) -> Result<(), Error> {
    let mut keyboards = Keyboards::open().map_err(cannot("find a keyboard"))?;
    let say = |text: &str| tty.write(text).map_err(cannot("write"));
    let (mut challenge, deadline) = (Challenge::new(rng), clock::now() + PATIENCE);
    say(messages::CHALLENGE)?;
    let mut listen = || loop {
        say(&messages::arrows(&challenge.wanted, challenge.done))?;
        if challenge.done == LENGTH {
            return Ok(());
        }
        let until = deadline.min(clock::now() + REWRITE);
        let sources = [cancel, tty.as_fd()];
        let mut polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let _ = poll(&mut polled, Some(&clock::until(until)));
        if !polled[0].revents().is_empty() || !tty.is_in_front() {
            return Err(Error::Interrupted);
        }
        if clock::now() >= deadline {
            return Err(Error::Unanswered);
        }
        let typed = tty.typed().map_err(cannot("read the keyboard"))?;
        challenge.hear(keyboards.read());
        for typed in typed {
            match typed {
                Typed::Key(Key::Escape) => return Err(Error::Escaped),
                Typed::Key(Key::Interrupt) => return Err(Error::Interrupted),
                Typed::Arrow(arrow) => challenge.arrive(arrow, clock::now())?,
                Typed::Key(_) | Typed::Other => {}
            }
        }
    };
    let answered = listen();
    say("\r\n").and(answered)
}

impl Challenge {
    /// No arrow comes twice in a row, so a key that repeats is a slip like any other.
    fn new(rng: &mut impl Rng) -> Self {
        let mut wanted = Vec::new();
        while wanted.len() < LENGTH {
            let arrow = [Arrow::Up, Arrow::Down, Arrow::Left, Arrow::Right].choose(rng);
            wanted.extend(arrow.filter(|arrow| wanted.last() != Some(*arrow)));
        }
        Self {
            wanted,
            done: 0,
            pressed: VecDeque::new(),
            last: None,
            restarts: 0,
        }
    }

    fn hear(&mut self, edges: Vec<Edge>) {
        let is_press = |edge: &Edge| edge.is_down && edge.arrow().is_some();
        self.pressed.extend(edges.into_iter().filter(is_press));
    }

    /// Every arrow must be the one that was pressed here, slips too. Otherwise someone far away
    /// could send all four until one fitted what a person here happens to press.
    fn arrive(&mut self, arrow: Arrow, now: f64) -> Result<(), Error> {
        // While NumLock is on, the keypad's presses arrive as digits.
        let is_other = |edge: &Edge| {
            now - edge.time > LONGEST_WAY || (edge.is_on_keypad() && edge.arrow() != Some(arrow))
        };
        while self.pressed.front().is_some_and(is_other) {
            self.pressed.pop_front();
        }
        let is_repeat = self.last.replace(arrow) == Some(arrow);
        if self.pressed.front().and_then(|edge| edge.arrow()) == Some(arrow) {
            self.pressed.pop_front();
            self.done += usize::from(self.wanted.get(self.done) == Some(&arrow));
        } else if !self.pressed.is_empty() && self.restarts < RESTARTS {
            // An arrow may have gone to the desktop or to tmux, with a key that was held.
            (self.done, self.restarts) = (0, self.restarts + 1);
            self.pressed.clear();
        } else if !is_repeat {
            return Err(Error::Unproven("the arrows came from another keyboard"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use evdev::KeyCode as K;
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::Arrow::{Down, Left, Right, Up};
    use super::*;

    /// Each step has the keys that are pressed here, and then the arrows that arrive a second later.
    fn is_proof(steps: &[(&[K], &[Arrow])]) -> bool {
        let mut challenge = Challenge::new(&mut StdRng::seed_from_u64(0));
        challenge.wanted = vec![Up, Left];
        for (step, (keys, arrows)) in steps.iter().enumerate() {
            let time = 1.5 * step as f64;
            let edges = |&K(key): &K| [true, false].map(|is_down| Edge { time, key, is_down });
            challenge.hear(keys.iter().flat_map(edges).collect());
            if (arrows.iter()).any(|arrow| challenge.arrive(*arrow, time + 1.0).is_err()) {
                return false;
            }
        }
        challenge.done == 2
    }

    #[test]
    fn slips_repeats_and_keys_that_type_nothing_spoil_no_answer() {
        let (up, left) = (
            (&[K::KEY_UP][..], &[Up][..]),
            (&[K::KEY_LEFT][..], &[Left][..]),
        );
        assert!(is_proof(&[up, left]));
        assert!(is_proof(&[(&[K::KEY_UP, K::KEY_LEFT], &[Up, Left])]));
        assert!(is_proof(&[
            up,
            (&[K::KEY_DOWN, K::KEY_BACKSPACE], &[Down]),
            left
        ]));
        assert!(is_proof(&[(&[K::KEY_UP], &[Up, Up, Up]), left]));
        assert!(is_proof(&[
            up,
            (&[K::KEY_KP5, K::KEY_LEFTSHIFT, K::KEY_A], &[]),
            left
        ]));
        assert!(is_proof(&[
            (&[K::KEY_KP8], &[Up]),
            (&[K::KEY_KP4], &[Left])
        ]));
        assert!(is_proof(&[(&[K::KEY_KP2, K::KEY_UP], &[Up]), left]));
    }

    #[test]
    fn an_arrow_that_the_desktop_has_taken_only_starts_it_again() {
        let (taken, up) = (
            (&[K::KEY_DOWN, K::KEY_UP][..], &[Up][..]),
            (&[K::KEY_UP][..], &[Up][..]),
        );
        let left = (&[K::KEY_LEFT][..], &[Left][..]);
        assert!(is_proof(&[taken, up, left]) && !is_proof(&[taken, left]));
    }

    #[test]
    fn what_someone_here_presses_for_their_own_reasons_is_no_proof() {
        assert!(!is_proof(&[(&[], &[Up, Left])]));
        assert!(!is_proof(&[(&[K::KEY_LEFT, K::KEY_UP], &[Up, Left])]));
        assert!(!is_proof(&[
            (&[K::KEY_UP, K::KEY_LEFT], &[]),
            (&[], &[Up, Left])
        ]));
        let all = [K::KEY_DOWN, K::KEY_UP, K::KEY_LEFT];
        assert!(!is_proof(&[(&all, &[Up, Left])]));
        assert!(!is_proof(&[(&all, &[Right, Down, Up, Left])]));
    }

    #[test]
    fn no_arrow_is_asked_for_twice_in_a_row() {
        for seed in 0..50 {
            let wanted = Challenge::new(&mut StdRng::seed_from_u64(seed)).wanted;
            assert!(wanted.len() == LENGTH && wanted.windows(2).all(|pair| pair[0] != pair[1]));
        }
    }
}
