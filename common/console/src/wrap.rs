//! Breaks lines between words, where a terminal would break them at its edge.

use std::fs::File;
use std::os::fd::AsFd;

use rustix::fs::{Mode, OFlags};
use textwrap::{Options, WordSplitter};

/// A label such as "PROBLEM  " or "1  " ends within this many columns.
const LABEL: usize = 12;

/// Later lines start below the first one's text, past its indent or label. A word that is wider
/// than a line stays whole, so that a path can be copied.
pub fn lines(text: &str, columns: usize) -> Vec<String> {
    let gap = text.find("  ").filter(|&gap| gap < LABEL).unwrap_or(0);
    let start = text.len() - text[gap..].trim_start_matches(' ').len();
    let indent = " ".repeat(start.min(columns / 3));
    let options = Options::new(columns)
        .subsequent_indent(&indent)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(false);
    let lines = textwrap::wrap(text, options);
    lines.into_iter().map(Into::into).collect()
}

/// The lines to write to `output`, where `taken` columns of each go to a prefix. What is not for
/// a terminal stays on one line.
pub fn for_terminal(text: &str, output: impl AsFd, taken: usize) -> Vec<String> {
    let columns = rustix::termios::tcgetwinsize(output).map_or(0, |size| size.ws_col);
    match usize::from(columns).checked_sub(taken) {
        Some(room @ 1..) => lines(text, room),
        _ => vec![text.to_owned()],
    }
}

/// The messages to send through PAM's conversation, which the host prints on its own terminal.
pub fn for_conversation(text: &str) -> Vec<String> {
    let taken = "mousedyn: ".len();
    let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::CLOEXEC | OFlags::NONBLOCK;
    match rustix::fs::open("/dev/tty", flags, Mode::empty()) {
        Ok(terminal) => for_terminal(text, File::from(terminal), taken),
        Err(_) => for_terminal(text, rustix::stdio::stdin(), taken),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_at_spaces_only_and_hang_below_a_label() {
        assert_eq!(
            lines("see LOCK-OUTS in /etc/security/mousedyn.toml now", 12),
            ["see", "LOCK-OUTS in", "/etc/security/mousedyn.toml", "now"]
        );
        assert_eq!(
            lines("note     the mouse is held by another program", 32),
            ["note     the mouse is held by", "         another program"]
        );
        assert_eq!(lines("  one two three", 10), ["  one two", "  three"]);
        assert_eq!(lines("", 10), [""]);
    }

    #[test]
    fn what_goes_to_a_file_stays_on_one_line() {
        let text = "word ".repeat(99) + "end";
        let file = File::open("/dev/null").unwrap();
        assert_eq!(for_terminal(&text, file, 0), [text]);
    }
}
