//! The six classes of key.

use evdev::KeyCode as Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyClass {
    /// Letters, by the hand that usually types them.
    Left,
    Right,
    Space,
    Backspace,
    Other,
    Shift,
}

impl KeyClass {
    pub const COUNT: usize = 6;

    /// By the key's place on the board, whatever the layout. `None` for a button.
    pub fn of_key(key: Key) -> Option<Self> {
        let is_in = |rows: [(Key, Key); 3]| {
            let is_in_row = |(first, last): (Key, Key)| (first.0..=last.0).contains(&key.0);
            rows.into_iter().any(is_in_row)
        };
        let left = [
            (Key::KEY_Q, Key::KEY_T),
            (Key::KEY_A, Key::KEY_G),
            (Key::KEY_Z, Key::KEY_B),
        ];
        let right = [
            (Key::KEY_Y, Key::KEY_P),
            (Key::KEY_H, Key::KEY_L),
            (Key::KEY_N, Key::KEY_M),
        ];
        Some(match key {
            _ if key.0 >= Key::BTN_0.0 => return None,
            _ if is_in(left) => Self::Left,
            _ if is_in(right) => Self::Right,
            Key::KEY_SPACE => Self::Space,
            Key::KEY_BACKSPACE => Self::Backspace,
            Key::KEY_LEFTSHIFT | Key::KEY_RIGHTSHIFT => Self::Shift,
            _ => Self::Other,
        })
    }

    /// A label in a recording: a QWERTY letter, a key's name, or a hand with a number.
    pub fn of_label(label: &str) -> Self {
        let label = label.to_lowercase();
        let is_of = |hand, letters: &str| {
            label.starts_with(hand) || (label.len() == 1 && letters.contains(&label))
        };
        match label.as_str() {
            _ if is_of("lefthand", "qwertasdfgzxcvb") => Self::Left,
            _ if is_of("righthand", "yuiophjklnm") => Self::Right,
            _ if label.contains("shift") => Self::Shift,
            "space" => Self::Space,
            "backspace" => Self::Backspace,
            _ => Self::Other,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_live_key_and_its_label_have_one_class() {
        for code in 1..=Key::KEY_DELETE.0 {
            let name = format!("{:?}", Key(code));
            let label = name.trim_start_matches("KEY_");
            assert_eq!(KeyClass::of_key(Key(code)), Some(KeyClass::of_label(label)));
        }
        assert_eq!(KeyClass::of_key(Key::BTN_LEFT), None);
    }
}
