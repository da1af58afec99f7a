//! Standard output, and questions on the terminal.

use std::io::{IsTerminal, Write};

use anyhow::Context;
pub use mousedyn_command::output::{complain, print, say};
use mousedyn_model::text::plain;

/// Unlike other output, this fails where the reader has gone.
pub fn recovery_codes(user: &str, codes: &[String]) -> anyhow::Result<()> {
    let mut text = format!(
        "Recovery codes for {}. Each works once: press Esc at the task.\n\
         Write them down now. They are not shown again.\n",
        plain(user)
    );
    text.extend(codes.iter().map(|code| format!("    {code}\n")));
    let written = std::io::stdout().write_all(text.as_bytes());
    written.context("cannot print the recovery codes")
}

/// Yes where there is no terminal to ask on, so that scripts go on.
pub fn agrees(question: &str) -> anyhow::Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(true);
    }
    eprint!("{} [y/N] ", plain(question));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// The day in UTC, as 2027-01-31.
pub fn day(seconds_since_1970: u64) -> String {
    let moment = i64::try_from(seconds_since_1970).ok();
    let moment = moment.and_then(|seconds| jiff::Timestamp::from_second(seconds).ok());
    moment.map_or_else(
        || "unknown".to_owned(),
        |moment| moment.strftime("%F").to_string(),
    )
}

/// What the exit status says.
pub enum Answer {
    Yes,
    No,
}
