//! The settings file.

use std::path::Path;

use mousedyn_flow::settings::Settings;
use mousedyn_model::text::{from_settings, plain};

use crate::error::{Error, if_present};
use crate::format;
use crate::trust::{self, Class};

pub const PATH: &str = "/etc/security/mousedyn.toml";
const MOST_BYTES: usize = 64 << 10;

/// Reads the file named, or else the usual one. Only the usual one may be missing.
pub fn load(named: Option<&Path>) -> Result<Settings, Error> {
    let path = named.unwrap_or(PATH.as_ref());
    let loaded = read(path).and_then(|text| parse(&text, path));
    match named {
        Some(_) => loaded,
        None => Ok(if_present(loaded)?.unwrap_or_default()),
    }
}

/// For a file that cannot be loaded: the defaults, and who must still enroll. That is everyone
/// where it cannot be told.
pub fn salvage(named: Option<&Path>) -> Settings {
    let text = read(named.unwrap_or(PATH.as_ref()));
    Settings {
        require_enrollment: text.map_or_else(|_| vec!["*".to_owned()], |text| required_in(&text)),
        ..Settings::default()
    }
}

/// `path` is only for errors.
pub fn parse(text: &str, path: &Path) -> Result<Settings, Error> {
    from_settings(text).map_err(|error| {
        let (line, fault) = (format::line(text, &error), plain(error.message().trim()));
        let fault = advice(text, line).unwrap_or(fault);
        Error::invalid(path, format!("line {line}: {fault}; see mousedyn.toml(5)"))
    })
}

/// The parser says what it expected of TOML, which tells nothing about the setting.
fn advice(text: &str, line: usize) -> Option<String> {
    let line = text.trim_start_matches('\u{feff}').lines().nth(line - 1)?;
    // The fault may be elsewhere, as when a key comes twice.
    from_settings::<Settings>(line).err()?;
    let is_odd = |c: &char| matches!(c, '\r' | '\u{a0}' | '‘' | '’' | '“' | '”');
    if let Some(odd) = line.chars().find(is_odd) {
        let odd = odd.escape_default();
        return Some(format!(
            "it has the character {odd}; type it again in a plain editor"
        ));
    }
    let key = line.split_once('=')?.0.trim();
    let values = match key {
        "strictness" => r#""lenient", "balanced" or "strict", with the quotes"#,
        "timeout" => "a whole number of seconds between 1 and 600, with no quotes",
        "max-tries" => "a whole number between 1 and 10, with no quotes",
        "hold-minutes" => "a whole number between 0 and 480, with no quotes",
        "debug" | "learn" | "exempt-remote" => "true or false, with no quotes",
        "offer-enrollment" | "require-enrollment" => r#"a list such as ["alice", "@staff"]"#,
        "gaze-device" => "a name in quotes",
        _ => return None,
    };
    Some(format!("`{key}` takes {values}"))
}

/// The text of a settings file that only root could have written.
pub fn read(path: &Path) -> Result<String, Error> {
    trust::read(&trust::open_path(path, Class::Settings)?, path, MOST_BYTES)
}

/// Reads each line that seems to be about the requirement by itself, up to the end of its list.
fn required_in(text: &str) -> Vec<String> {
    let lines: Vec<_> = text.lines().collect();
    let mut required = Vec::new();
    for (start, line) in lines.iter().enumerate() {
        let line = line.split('#').next().unwrap_or_default().to_lowercase();
        if line.contains("req") || (line.contains("enrol") && !line.contains("offer")) {
            let rest = &lines[start..];
            let length = 1 + rest.iter().position(|line| line.contains(']')).unwrap_or(0);
            match from_settings::<Settings>(&rest[..length].join("\n")) {
                Ok(settings) => required.extend(settings.require_enrollment),
                Err(_) => return vec!["*".to_owned()],
            }
        }
    }
    required
}

#[cfg(test)]
mod tests {
    use mousedyn_model::template::Strictness;

    use super::*;

    fn parse(text: &str) -> Result<Settings, String> {
        super::parse(text, "s.toml".as_ref()).map_err(|error| error.to_string())
    }

    #[test]
    fn the_shipped_file_shows_the_defaults() {
        let shipped = include_str!("../../../etc/mousedyn.toml");
        let shown = shipped.lines().filter_map(|line| line.strip_prefix('#'));
        let shown: Vec<_> = shown
            .filter(|line| line.starts_with(char::is_alphabetic))
            .collect();
        assert_eq!(shown.len(), 10);
        assert_eq!(parse(&shown.join("\n")), Ok(Settings::default()));
        assert_eq!(parse(shipped), Ok(Settings::default()));
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let saved = parse("\u{feff}\r\nstrictness = 'strict'\r\n\r\ntimeout = 20  \r\n").unwrap();
        assert_eq!(saved.strictness, Strictness::Strict);
        assert_eq!(saved.timeout.get(), 20);
    }

    #[test]
    fn letter_case_counts_only_in_names() {
        let plain =
            "strictness = 'strict'\ndebug = true\nlearn = false\noffer-enrollment = ['Bob']";
        for typed in [
            "strictness = 'Strict'\ndebug = True\nlearn = False\noffer-enrollment = ['Bob']",
            "STRICTNESS = \"STRICT\"\nDebug=TRUE#é\nlearn = FALSE\nOffer-Enrollment = ['Bob']",
        ] {
            assert_eq!(parse(typed), parse(plain));
            assert_eq!(parse(typed).unwrap().offer_enrollment, ["Bob"]);
        }
        let argument = [("strictness".to_owned(), "LENIENT".to_owned())];
        let overridden = Settings::default().overridden(&argument).unwrap();
        assert_eq!(overridden.strictness, Strictness::Lenient);
    }

    #[test]
    fn a_mistake_is_named_with_its_file_line_and_cure() {
        for (text, cure) in [
            ("\nmax_tries = 2", "`max-tries`"),
            ("\ntimeout = 0", "between 1 and 600"),
            ("\ntimeout = 90s", "whole number of seconds"),
            ("\nlearn\u{a0}= true", r"the character \u{a0}"),
            ("\nhold-minutes = 15m", "between 0 and 480"),
            ("\nlearn = no", "`learn` takes true or false"),
            ("\nrequire-enrollment = alice", "a list such as"),
            ("learn = true\nlearn = true", "duplicate"),
            ("\nstrictness = 'hard'", "or \"strict\""),
        ] {
            let message = parse(text).unwrap_err();
            assert!(
                message.starts_with("s.toml cannot be used: line 2"),
                "{message}"
            );
            assert!(message.contains(cure), "{message}");
        }
    }

    #[test]
    fn a_key_cannot_write_to_the_terminal_through_an_error() {
        assert!(!parse(r#""\u001b[2J" = 1"#).unwrap_err().contains('\x1b'));
    }

    #[test]
    fn a_mistake_never_lifts_the_requirement_to_enroll() {
        for (text, required) in [
            ("timeout = 0\nrequire-enrollment = ['bob']", &["bob"][..]),
            (
                "learn = no\nrequire-enrollment = [\n'bob',\n'@staff']",
                &["bob", "@staff"],
            ),
            ("require-enrollment = ['bob']\nstrictness = 'hard", &["bob"]),
            ("broken\n#require-enrollment = ['bob']", &[]),
            ("learn = no\nrequire-enrollment = []", &[]),
            ("require_enrollment = ['bob']", &["*"]),
            ("requre-enrolment = ['bob']", &["*"]),
            ("require-enrollment = 'bob'", &["*"]),
            ("require-enrollment = [bob]", &["*"]),
            ("require-enrollment = ['bob' 'eve']", &["*"]),
            (
                "require-enrollment = ['bob']\nrequire-enrollment = ['eve']",
                &["bob", "eve"],
            ),
            ("[mousedyn]\nrequire-enrollment = ['bob']", &["bob"]),
            ("learn = no\noffer-enrollment = ['*']", &[]),
        ] {
            assert!(parse(text).is_err(), "{text}");
            assert_eq!(required_in(text), required, "{text}");
        }
        let unread = salvage(Some("/no/such/file".as_ref()));
        assert_eq!(unread.require_enrollment, ["*"]);
    }
}
