//! Standard output, and questions on the terminal.

use std::io::{IsTerminal, Write};

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
pub use mousedyn_command::output::print;
use mousedyn_console::wrap;
use mousedyn_model::text::plain;
use serde::Serialize;

const PROGRAM: &str = "mousedyn";

/// Prints a line, in which nothing can act on the terminal. At a terminal it breaks between words.
pub fn say(line: impl AsRef<str>) -> anyhow::Result<()> {
    let lines = wrap::for_terminal(&plain(line.as_ref()), std::io::stdout(), 0);
    lines.iter().try_for_each(mousedyn_command::output::say)
}

/// Prints an error or a warning in the same way.
pub fn complain(text: impl AsRef<str>) {
    let taken = PROGRAM.len() + ": ".len();
    let wrapped = |line| wrap::for_terminal(&plain(line), std::io::stderr(), taken);
    let lines: Vec<_> = text.as_ref().lines().flat_map(wrapped).collect();
    mousedyn_command::output::complain(PROGRAM, &lines.join("\n"));
}

/// Prints a report as JSON, or else its lines for people.
pub fn report(is_json: bool, report: &impl Serialize, lines: &[String]) -> anyhow::Result<()> {
    match is_json {
        true => print(&(serde_json::to_string_pretty(report)? + "\n")),
        false => lines.iter().try_for_each(say),
    }
}

/// Unlike other output, printing the codes fails where the reader has gone.
pub fn recovery_codes(user: &str, codes: &[String]) -> anyhow::Result<()> {
    let first = format!(
        "Recovery codes for {}. Each works once: press Esc at the task.",
        plain(user)
    );
    let mut text = wrap::for_terminal(&first, std::io::stdout(), 0).join("\n");
    text.push_str("\nWrite them down now. They are not shown again.\n");
    text.extend(codes.iter().map(|code| format!("    {code}\n")));
    let written = std::io::stdout().write_all(text.as_bytes());
    written.context("cannot print the recovery codes")
}

/// Yes where there is no terminal to ask on, so that scripts go on.
pub fn agrees(question: &str) -> anyhow::Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(true);
    }
    let question = format!("{} [y/N]", plain(question));
    let lines = wrap::for_terminal(&question, std::io::stderr(), " yes".len());
    eprint!("{} ", lines.join("\n"));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

/// Asks before a change, and after a no says that none was made.
pub fn declines(question: &str) -> anyhow::Result<bool> {
    let declines = !agrees(question)?;
    declines.then(|| say("Nothing was changed.")).transpose()?;
    Ok(declines)
}

/// The bar is drawn only on a terminal, and goes when it is dropped.
pub fn progress(steps: usize) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3} %, {eta} left")?;
    let bar = ProgressBar::new(steps as u64).with_style(style);
    bar.tick();
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

/// A template's grade, as a newcomer would understand it.
pub fn quality(grade: &str) -> &str {
    match grade {
        "good" => "steady movements",
        "fair" => "fairly steady movements",
        "loose" => "uneven movements, which let more strangers in",
        _ => "kept encrypted under a secret path",
    }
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

impl Answer {
    pub fn yes_if(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}
