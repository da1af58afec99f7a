//! Messages and the prompt for a recovery code, on our own screen.
//!
//! Greeters and lockers drop what they are told, and answer every prompt with the password.

use zeroize::Zeroizing;

use crate::screen::Screen;
use crate::seat::{Event, Key};
use crate::task::stage::{SETTLE, Stage, Stop};

/// Characters that are read in a second, and the seconds before reading begins.
const READING_SPEED: f64 = 25.0;
const NOTICING: f64 = 0.5;
/// Far more characters than a code has.
const LONGEST: usize = 64;

/// The page goes by itself once there has been time to read it.
pub fn show(stage: &mut Stage<'_>, said: Vec<String>) {
    let characters: usize = said.iter().map(String::len).sum();
    stage.allow(NOTICING + characters as f64 / READING_SPEED);
    drop(stage.pause(&Screen::Said(said)));
}

/// It waits `first` seconds for a key, and then `later` seconds for each further one.
pub fn code(
    stage: &mut Stage<'_>,
    said: &[String],
    [first, later]: [f64; 2],
) -> Result<Zeroizing<String>, Stop> {
    let mut typed = Zeroizing::new(String::new());
    stage.allow(first);
    // The Enter that ended the password may still be down.
    let settled = stage.seat.now() + SETTLE;
    loop {
        let screen = Screen::CodePrompt(said.to_vec(), typed.len());
        match stage.next(&screen, None)? {
            Some(Event::Key(Key::Enter)) if !typed.is_empty() || stage.seat.now() > settled => {
                return Ok(typed);
            }
            Some(Event::Key(Key::Backspace)) => drop(typed.pop()),
            Some(Event::Key(Key::Character(c))) if typed.len() < LONGEST => {
                typed.push(c);
                stage.allow(later);
            }
            _ => {}
        }
    }
}
