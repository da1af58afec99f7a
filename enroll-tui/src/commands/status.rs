//! `mousedyn status`

use mousedyn_flow::host::date;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Journal;
use mousedyn_model::text::{count, duration};
use mousedyn_store::{Error, User};
use serde::Serialize;

use crate::output::{self, day, say};
use crate::users;

/// The JSON has them all.
const DAYS_SHOWN: usize = 14;

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, everyone who is enrolled
    #[arg(value_name = "USER")]
    users: Vec<String>,
    /// Print a JSON array, with an object for each user
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Status {
    user: String,
    devices: Vec<Device>,
    recovery_codes_left: Option<usize>,
    failed_tries: Option<u32>,
    wait_seconds: Option<u64>,
    days: Vec<Day>,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Device {
    kind: Kind,
    additions: Vec<&'static str>,
    enrolled: String,
    age_days: u64,
    quality: &'static str,
    /// Unknown under a secret path's seal.
    logins_learned: Option<usize>,
}

#[derive(Serialize)]
struct Day {
    date: String,
    passed: u32,
    failed: u32,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let store = users::store()?;
    let mut statuses = Vec::new();
    for user in users::chosen(&store, &arguments.users)? {
        let mut status = Status {
            user,
            ..Status::default()
        };
        match store.user(&status.user) {
            Ok(Some(user)) => status.fill(&user),
            Ok(None) => anyhow::bail!("{} is not enrolled", status.user),
            Err(error) => status.problems.push(error.to_string()),
        }
        statuses.push(status);
    }
    if arguments.json {
        return output::print(&(serde_json::to_string_pretty(&statuses)? + "\n"));
    }
    if statuses.is_empty() {
        return say("Nobody is enrolled.");
    }
    statuses.iter().try_for_each(Status::say)
}

impl Status {
    fn fill(&mut self, user: &User) {
        let now = date();
        for kind in self.note(user.devices()).unwrap_or_default() {
            let additions = self
                .note(user.template(kind))
                .map(|ready| ready.additions().names());
            let device = self.note(user.profile(kind)).map(|profile| Device {
                kind,
                additions: additions.unwrap_or_default(),
                enrolled: day(profile.enrolled),
                age_days: now.saturating_sub(profile.enrolled) / 86_400,
                quality: profile.grade(),
                logins_learned: profile.open_movements().map(Journal::learned),
            });
            self.devices.extend(device);
        }
        self.recovery_codes_left = self.note(user.codes()).map(|codes| codes.left());
        let tries = self.note(user.tries());
        self.failed_tries = tries.map(|tries| tries.counted());
        self.wait_seconds = tries.map(|tries| tries.wait(now));
        let days = self.note(user.history()).unwrap_or_default().days;
        self.days.extend(days.iter().map(|stored| Day {
            date: day(stored.start),
            passed: stored.passed,
            failed: stored.failed,
        }));
    }

    fn note<T>(&mut self, read: Result<T, Error>) -> Option<T> {
        read.map_err(|error| self.problems.push(error.to_string()))
            .ok()
    }

    fn say(&self) -> anyhow::Result<()> {
        let row = |name: &str, value: String| say(format!("  {name:<15} {value}"));
        say(&self.user)?;
        for device in &self.devices {
            let Device {
                enrolled, quality, ..
            } = device;
            let age = count(device.age_days, "day", "days");
            let mut facts = format!("{quality}, enrolled {enrolled} ({age} ago)");
            if let Some(logins) = device.logins_learned {
                facts += &format!(", {} learned", count(logins, "login", "logins"));
            }
            facts.extend(device.additions.iter().map(|name| format!(", {name}")));
            row(device.kind.name(), facts)?;
        }
        if let Some(left) = self.recovery_codes_left {
            row("recovery codes", format!("{left} left"))?;
        }
        match (self.failed_tries, self.wait_seconds) {
            (Some(failed), Some(wait @ 1..)) => row(
                "failed tries",
                format!("{failed}; the next can start in {}", duration(wait)),
            )?,
            (Some(failed), _) => row("failed tries", failed.to_string())?,
            (None, _) => {}
        }
        for Day {
            date,
            passed,
            failed,
        } in &self.days[self.days.len().saturating_sub(DAYS_SHOWN)..]
        {
            let all = f64::from(*passed) + f64::from(*failed);
            let rate = 100.0 * f64::from(*passed) / all;
            row(date, format!("passed {passed} of {all} ({rate:.0} %)"))?;
        }
        self.problems
            .iter()
            .try_for_each(|problem| row("problem", problem.clone()))
    }
}
