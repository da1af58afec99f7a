//! The six classes of key.

use evdev::KeyCode as Key;
use mousedyn_input::keys::us_letter;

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

    /// By the key's place on the board, whatever the layout.
    pub fn of_key(key: u16) -> Self {
        match Key(key) {
            Key::KEY_SPACE => Self::Space,
            Key::KEY_BACKSPACE => Self::Backspace,
            Key::KEY_LEFTSHIFT | Key::KEY_RIGHTSHIFT => Self::Shift,
            _ => us_letter(key).map_or(Self::Other, Self::of_letter),
        }
    }

    /// A label in a recording: a QWERTY letter, a key's name, or a hand with a number.
    pub fn of_label(label: &str) -> Self {
        match label.to_lowercase().as_str() {
            label if label.starts_with("lefthand") => Self::Left,
            label if label.starts_with("righthand") => Self::Right,
            label if label.contains("shift") => Self::Shift,
            "space" => Self::Space,
            "backspace" => Self::Backspace,
            label => label.parse().map_or(Self::Other, Self::of_letter),
        }
    }

    fn of_letter(letter: char) -> Self {
        match letter {
            _ if "qwertasdfgzxcvb".contains(letter) => Self::Left,
            'a'..='z' => Self::Right,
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
            assert_eq!(KeyClass::of_key(code), KeyClass::of_label(label));
        }
    }

    #[test]
    fn a_letter_belongs_to_its_half_of_the_board() {
        let count = |class| {
            (0..256)
                .filter(|&key| KeyClass::of_key(key) == class)
                .count()
        };
        assert_eq!([KeyClass::Left, KeyClass::Right].map(count), [15, 11]);
        assert_eq!(["T", "g", "b"].map(KeyClass::of_label), [KeyClass::Left; 3]);
        assert_eq!(
            ["Y", "h", "n"].map(KeyClass::of_label),
            [KeyClass::Right; 3]
        );
    }
}
