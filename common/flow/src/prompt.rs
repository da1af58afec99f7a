//! Messages and the prompt for a recovery code, on our own screen.
//!
//! Greeters and lockers drop what they are told, and answer every prompt with the password.

use zeroize::Zeroizing;

use crate::screen::Screen;
use crate::seat::{Event, Key};
use crate::task::stage::{SETTLE, Stage};

/// Seconds for which messages stay unless they are sent away.
const READING: f64 = 15.0;
/// Far more characters than a code has.
const LONGEST: usize = 64;

pub fn show(stage: &mut Stage<'_>, said: Vec<String>) {
    stage.allow(READING);
    drop(stage.pause(&Screen::Said(said)));
}

/// `None` if it is left in any other way than with Enter.
pub fn code(stage: &mut Stage<'_>, said: &[String], seconds: f64) -> Option<Zeroizing<String>> {
    let mut typed = Zeroizing::new(String::new());
    stage.allow(seconds);
    // The Enter that ended the password may still be down.
    let settled = stage.seat.now() + SETTLE;
    loop {
        let screen = Screen::CodePrompt(said.to_vec(), typed.len());
        match stage.next(&screen, None).ok()? {
            Some(Event::Key(Key::Enter)) if !typed.is_empty() || stage.seat.now() > settled => {
                return Some(typed);
            }
            Some(Event::Key(Key::Backspace)) => drop(typed.pop()),
            Some(Event::Key(Key::Character(c))) if typed.len() < LONGEST => typed.push(c),
            _ => {}
        }
    }
}
