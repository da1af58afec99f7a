//! Text on its way to a terminal or a log, and to or from a file.

use serde::Deserialize;
use serde::de::{DeserializeOwned, Error as _};
use toml_parser::lexer::TokenKind;

/// Keys, values, signs and spaces. The parser takes up to 1 KiB of memory for each, so a limit
/// on a file's size is not enough.
const MOST_TOKENS: usize = 1 << 18;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("must be one of {0}")]
pub struct UnknownChoice(String);

/// The choice that is displayed as `name`, in any letter case.
pub fn choose<T: Copy + ToString>(choices: &[T], name: &str) -> Result<T, UnknownChoice> {
    let names: Vec<_> = choices.iter().map(T::to_string).collect();
    let index = names
        .iter()
        .position(|known| known.eq_ignore_ascii_case(name));
    index
        .map(|index| choices[index])
        .ok_or_else(|| UnknownChoice(names.join(", ")))
}

/// Reads TOML within bounded memory.
pub fn from_toml<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, toml::de::Error> {
    let mut tokens = toml_parser::Source::new(text).lex();
    if text.len() > MOST_TOKENS && tokens.nth(MOST_TOKENS).is_some() {
        return Err(toml::de::Error::custom("it has too many keys and values"));
    }
    toml::from_str(text)
}

/// Reads TOML that a person wrote. Letter case counts only between quotes, so `True` is `true`.
pub fn from_settings<T: DeserializeOwned>(text: &str) -> Result<T, toml::de::Error> {
    let mut folded = text.to_owned();
    let tokens = toml_parser::Source::new(text).lex();
    for word in tokens.filter(|token| token.kind() == TokenKind::Atom) {
        folded[word.span().start()..word.span().end()].make_ascii_lowercase();
    }
    from_toml(&folded)
}

/// Spells out whatever could act on a terminal or start a new line in a log.
pub fn plain(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\\' | '\'' | '"' => plain.push(character),
            other => plain.extend(other.escape_debug()),
        }
    }
    plain
}

/// "1 try" or "2 tries".
pub fn count(number: impl TryInto<u64>, one: &str, many: &str) -> String {
    match number.try_into().unwrap_or(u64::MAX) {
        1 => format!("1 {one}"),
        number => format!("{number} {many}"),
    }
}

/// A length of time in its largest fitting unit, rounded up.
pub fn duration(seconds: u64) -> String {
    match seconds {
        0..=90 => count(seconds, "second", "seconds"),
        91..=5400 => count(seconds.div_ceil(60), "minute", "minutes"),
        5401..=172_800 => count(seconds.div_ceil(3600), "hour", "hours"),
        _ => count(seconds.div_ceil(86_400), "day", "days"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_and_line_breaks_become_text() {
        assert_eq!(
            plain("a\x1b[2J\nb\u{9b}\u{202e}"),
            r"a\u{1b}[2J\nb\u{9b}\u{202e}"
        );
    }

    #[test]
    fn toml_is_refused_for_its_number_of_tokens_and_not_for_its_size() {
        let read = |text: &str| from_toml::<toml::Table>(text);
        assert!(read(&format!("a = [{}]", "0,".repeat(MOST_TOKENS / 2))).is_err());
        assert!(read(&format!("a = [{}]", "0,".repeat(MOST_TOKENS / 4))).is_ok());
        assert!(read(&format!("a = '{}'", "0,".repeat(MOST_TOKENS))).is_ok());
    }

    #[test]
    fn ordinary_names_stay_as_they_are() {
        for name in [r"DOMAIN\o'brien", "zoë@example.org", "田中"] {
            assert_eq!(plain(name), name);
        }
    }

    #[test]
    fn a_wait_is_never_understated() {
        assert_eq!(duration(1), "1 second");
        assert_eq!(duration(121), "3 minutes");
        assert_eq!(duration(15_000), "5 hours");
    }
}
