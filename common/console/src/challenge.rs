//! Binds a terminal to this machine: digits that are shown only there must be typed on one of this
//! machine's keyboards, and come out of that terminal as they are.
//!
//! No process can prove where it is. tmux, for one, keeps its origin whoever attaches. The
//! keyboards are only listened to, and nothing of what they say is shown before the end.

use std::os::fd::{AsFd, BorrowedFd};

use mousedyn_flow::seat::{Error, Key, cannot};
use mousedyn_input::Keyboards;
use mousedyn_input::keys::{self, Edge};
use mousedyn_system::clock;
use rand::Rng;
use rand::seq::IndexedRandom;
use rustix::event::{PollFd, PollFlags, poll};

use crate::messages;
use crate::tty::Tty;

const LENGTH: usize = 4;
const TYPOS: usize = 3;
// In seconds.
/// For the whole challenge. The module waits longer than this for a sign of life.
const PATIENCE: f64 = 40.0;
/// From a key's press to its arrival at the terminal.
const LONGEST_WAY: f64 = 2.0;

/// A digit, and when it was pressed or arrived.
type Typed = (f64, char);

/// It is given up once `cancel` is readable.
pub fn prove(tty: &Tty, cancel: BorrowedFd<'_>, rng: &mut impl Rng) -> Result<(), Error> {
    let mut keyboards = Keyboards::open().map_err(cannot("find a keyboard"))?;
    let deadline = clock::now() + PATIENCE;
    for _ in 0..TYPOS {
        let digits: String = b"123456789"
            .sample(rng, LENGTH)
            .map(|&d| char::from(d))
            .collect();
        keyboards.read();
        let say = |text: &str| tty.write(text).map_err(cannot("write"));
        say(&messages::challenge(&digits))?;
        let mut edges = Vec::new();
        let arrived = listen(tty, cancel, &mut keyboards, &mut edges, deadline);
        say("\r\n")?;
        let arrived = arrived?;
        if !arrived.iter().map(|(_, digit)| *digit).eq(digits.chars()) {
            continue;
        }
        return match were_pressed(&arrived, &edges) {
            true => Ok(()),
            false => Err(Error::Unproven("the digits came from another keyboard")),
        };
    }
    Err(Error::Unproven("the digits were not typed"))
}

/// Gives the first characters that come out of the terminal.
fn listen(
    tty: &Tty,
    cancel: BorrowedFd<'_>,
    keyboards: &mut Keyboards,
    edges: &mut Vec<Edge>,
    deadline: f64,
) -> Result<Vec<Typed>, Error> {
    let (mut arrived, unanswered) = (Vec::new(), Error::Unproven("the digits were not typed"));
    while arrived.len() < LENGTH {
        let sources = [cancel, tty.as_fd()]
            .into_iter()
            .chain(keyboards.descriptors());
        let polled = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN));
        let mut polled: Vec<_> = polled.collect();
        let _ = poll(&mut polled, Some(&clock::until(deadline)));
        if clock::now() >= deadline || !polled[0].revents().is_empty() {
            return Err(unanswered);
        }
        for key in tty.keys().map_err(cannot("read the keyboard"))? {
            match key {
                Key::Escape | Key::Interrupt => return Err(unanswered),
                Key::Character(typed) => {
                    arrived.push((clock::now(), typed));
                    tty.write("*").map_err(cannot("write"))?;
                }
                Key::Enter | Key::Backspace => {}
            }
        }
        edges.extend(keyboards.read());
    }
    Ok(arrived)
}

/// Whether these digits, and no other text, were pressed, each just before it arrived.
fn were_pressed(arrived: &[Typed], edges: &[Edge]) -> bool {
    let presses = edges.iter().filter(|edge| edge.is_down);
    let pressed = presses.filter_map(|edge| Some((edge.time, keys::us_letter(edge.key)?)));
    let pressed: Vec<_> = pressed
        .filter(|(_, letter)| letter.is_ascii_graphic())
        .collect();
    let is_same = |((down, key), (came, digit)): (&Typed, &Typed)| {
        key == digit && (0.0..LONGEST_WAY).contains(&(came - down))
    };
    pressed.len() == arrived.len() && pressed.iter().zip(arrived).all(is_same)
}

#[cfg(test)]
mod tests {
    use evdev::KeyCode;

    use super::*;

    const ARRIVED: [Typed; 2] = [(10.1, '4'), (10.6, '1')];

    fn is_proof(presses: &[(f64, KeyCode)]) -> bool {
        let edges = presses.iter().flat_map(|&(time, KeyCode(key))| {
            [true, false].map(|is_down| Edge { time, key, is_down })
        });
        were_pressed(&ARRIVED, &edges.collect::<Vec<_>>())
    }

    #[test]
    fn the_top_row_with_or_without_shift_and_the_keypad_are_proof() {
        assert!(is_proof(&[
            (10.0, KeyCode::KEY_4),
            (10.5, KeyCode::KEY_KP1)
        ]));
        let shift = (9.0, KeyCode::KEY_LEFTSHIFT);
        assert!(is_proof(&[
            shift,
            (10.0, KeyCode::KEY_4),
            (10.5, KeyCode::KEY_1)
        ]));
    }

    #[test]
    fn what_someone_here_types_for_their_own_reasons_is_none() {
        let (four, one) = (KeyCode::KEY_4, KeyCode::KEY_1);
        assert!(!is_proof(&[]));
        assert!(!is_proof(&[(10.0, one), (10.5, four)]));
        assert!(!is_proof(&[(3.0, four), (3.5, one)]));
        assert!(!is_proof(&[(10.2, four), (10.7, one)]));
        assert!(!is_proof(&[
            (9.0, KeyCode::KEY_A),
            (10.0, four),
            (10.5, one)
        ]));
    }
}
