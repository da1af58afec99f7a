//! Standard output.

pub use mousedyn_command::output::{complain, print, say};

pub fn recovery_codes(user: &str, codes: &[String]) -> anyhow::Result<()> {
    say(format!(
        "Recovery codes for {user}. Each works once: press Esc at the task."
    ))?;
    say("Write them down now. They are not shown again.")?;
    codes.iter().try_for_each(|code| say(format!("    {code}")))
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
