//! Keys as the kernel reports them, with no layout.

use evdev::{EventSummary, InputEvent, KeyCode};
use mousedyn_system::input::time;

/// The rows of a US keyboard and its keypad, each with the code of its first key.
const ROWS: [(KeyCode, &str); 7] = [
    (KeyCode::KEY_ESC, "\x1b1234567890-=\x7f"),
    (KeyCode::KEY_Q, "qwertyuiop[]\r"),
    (KeyCode::KEY_A, "asdfghjkl;'"),
    (KeyCode::KEY_Z, "zxcvbnm,./"),
    (KeyCode::KEY_SPACE, " "),
    (KeyCode::KEY_KP7, "789-456+1230"),
    (KeyCode::KEY_KPENTER, "\r"),
];

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub time: f64,
    pub key: u16,
    pub is_down: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

impl Edge {
    /// The keypad has arrows too, while NumLock is off.
    pub fn arrow(self) -> Option<Arrow> {
        match KeyCode(self.key) {
            KeyCode::KEY_UP | KeyCode::KEY_KP8 => Some(Arrow::Up),
            KeyCode::KEY_DOWN | KeyCode::KEY_KP2 => Some(Arrow::Down),
            KeyCode::KEY_LEFT | KeyCode::KEY_KP4 => Some(Arrow::Left),
            KeyCode::KEY_RIGHT | KeyCode::KEY_KP6 => Some(Arrow::Right),
            _ => None,
        }
    }

    pub fn is_on_keypad(self) -> bool {
        (KeyCode::KEY_KP7.0..=KeyCode::KEY_KPDOT.0).contains(&self.key)
    }

    /// Whether the key sends something to a terminal in every layout. Signs may be dead keys.
    pub fn always_types(self) -> bool {
        let is_plain = |letter: char| letter.is_ascii_lowercase() || "\x1b\r ".contains(letter);
        self.key == KeyCode::KEY_TAB.0 || us_letter(self.key).is_some_and(is_plain)
    }

    /// `None` for a key's repeats and for a pointer's buttons.
    pub fn of(event: InputEvent) -> Option<Self> {
        match event.destructure() {
            EventSummary::Key(_, KeyCode(key), value @ (0 | 1)) if key < KeyCode::BTN_0.0 => {
                let (time, is_down) = (time(event), value == 1);
                Some(Self { time, key, is_down })
            }
            _ => None,
        }
    }
}

/// What the key types on a US keyboard. Nearly every layout has its digits in the same places.
pub fn us_letter(key: u16) -> Option<char> {
    let in_row = |(first, row): (KeyCode, &str)| row.chars().nth(key.checked_sub(first.0)?.into());
    ROWS.into_iter().find_map(in_row)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_ends_on_the_right_key() {
        use KeyCode as K;
        let keys = [
            K::KEY_EQUAL,
            K::KEY_ENTER,
            K::KEY_L,
            K::KEY_M,
            K::KEY_KP0,
            K::KEY_LEFTCTRL,
        ];
        let letters: String = keys.iter().filter_map(|key| us_letter(key.0)).collect();
        assert_eq!(letters, "=\rlm0");
    }
}
