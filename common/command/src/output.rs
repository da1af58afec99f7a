//! Standard output and standard error.

use std::io::{ErrorKind, Write};

use anyhow::Context;
use mousedyn_model::text::plain;

/// Prints a line, in which nothing can act on the terminal.
pub fn say(line: impl AsRef<str>) -> anyhow::Result<()> {
    print(&(plain(line.as_ref()) + "\n"))
}

/// Prints a file's worth of text as it is.
pub fn print(text: &str) -> anyhow::Result<()> {
    let mut output = std::io::stdout();
    match output
        .write_all(text.as_bytes())
        .and_then(|()| output.flush())
    {
        // The reader, such as `head`, has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the output"),
    }
}

/// Prints an error or a warning, in which nothing can act on the terminal.
pub fn complain(program: &str, text: &str) {
    let lines: Vec<_> = text.lines().map(plain).collect();
    eprintln!("{program}: {}", lines.join("\n  "));
}
