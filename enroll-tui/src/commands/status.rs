//! `mousedyn status`

mod advice;
mod rates;

use anyhow::Context;
use mousedyn_console::messages::happened;
use mousedyn_flow::overview::Overview;
use mousedyn_flow::records::enrollment::Summary;
use mousedyn_flow::records::history::{Happening, Notice};
use mousedyn_flow::records::passages::Passage;
use mousedyn_model::device::Kind;
use mousedyn_model::text::{count, duration};
use mousedyn_protocol::{Order, SOCKET};
use mousedyn_store::format;
use mousedyn_system::clock;
use serde::Serialize;

use crate::output::{self, day, say};
use crate::{readiness, service, users};

/// The JSON has them all.
const DAYS_SHOWN: usize = 14;

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, everyone who is enrolled; without root, yourself
    #[arg(value_name = "USER")]
    users: Vec<String>,
    /// Measure how often the enrolled users would get into each other's accounts, and advise
    #[arg(long)]
    rates: bool,
    /// Print JSON: an array with an object for each user, or one object with --rates
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Status {
    user: String,
    devices: Vec<Device>,
    recovery_codes_left: Option<usize>,
    failed_tries: Option<u32>,
    wait_seconds: Option<u64>,
    days: Vec<Day>,
    /// In trial periods.
    doors: Vec<Passage>,
    notices: Vec<Noticed>,
    problems: Vec<String>,
}

#[derive(Serialize)]
struct Noticed {
    date: String,
    what: Happening,
    count: u32,
    #[serde(skip)]
    notice: Notice,
}

#[derive(Serialize)]
struct Device {
    kind: Kind,
    /// What `remove --device` takes.
    id: String,
    /// Unknown for format 1, until a login has been learned.
    name: Option<String>,
    /// Other pointers that it has learned from.
    also_used: Vec<String>,
    additions: Vec<&'static str>,
    enrolled: String,
    age_days: u64,
    quality: String,
    /// Unknown under a secret path's seal.
    logins_learned: Option<usize>,
    /// Tries of a trial period that were taught, and for which only the password vouches.
    password_lessons: usize,
    /// How far a short enrollment has come, until it is fit to enforce.
    progress: Option<String>,
}

#[derive(Serialize)]
struct Day {
    date: String,
    passed: u32,
    failed: u32,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    if arguments.rates {
        return rates::run(&arguments.users, arguments.json);
    }
    let statuses = match users::is_root() {
        true => stored(&arguments.users)?,
        false => vec![own(&arguments.users)?],
    };
    if arguments.json {
        return output::print(&(serde_json::to_string_pretty(&statuses)? + "\n"));
    }
    if statuses.is_empty() {
        return say("Nobody is enrolled.");
    }
    statuses.iter().try_for_each(Status::say)
}

fn stored(names: &[String]) -> anyhow::Result<Vec<Status>> {
    let store = users::store()?;
    let one = |name: String| {
        let user = match store.user(&name).transpose() {
            Some(user) => user,
            // This says why there is none.
            None => Ok(users::stored(&store, &name)?),
        };
        let overview = user.and_then(|user| {
            let stray = users::stray(&store, &name, &user);
            let mut overview = Overview::of(&user.files()?);
            overview.problems.splice(..0, stray);
            Ok(overview)
        });
        let overview = overview.unwrap_or_else(|error| Overview::failed(&error));
        Ok(Status::new(name, overview))
    };
    users::chosen(&store, names)?.into_iter().map(one).collect()
}

fn own(names: &[String]) -> anyhow::Result<Status> {
    let name = users::own_name(names)?;
    let (_, text) = service::ask(&Order::Status)?;
    let text = text.with_context(|| format!("{name} is not enrolled"))?;
    let overview = format::decode(&text, SOCKET.as_ref(), "try again")?;
    Ok(Status::new(name, overview))
}

impl Status {
    fn new(user: String, overview: Overview) -> Self {
        let (now, tries, mut history) = (clock::date(), overview.tries, overview.history);
        if let Some((failures @ 1.., latest)) = tries.map(|tries| tries.unreported()) {
            history.note(Happening::FailedTries, failures, latest);
        }
        let device = |summary: Summary| Device {
            kind: summary.device,
            id: summary.slot().to_string(),
            also_used: (summary.used.into_iter().map(|used| used.name))
                .filter(|name| Some(name) != summary.name.as_ref())
                .collect(),
            name: summary.name,
            additions: summary.additions.names(),
            enrolled: day(summary.enrolled),
            age_days: now.saturating_sub(summary.enrolled) / 86_400,
            quality: summary.grade,
            logins_learned: summary.learned,
            password_lessons: summary.password_lessons,
            progress: summary.learning.as_ref().map(readiness::progress),
        };
        let days = history.days.iter().map(|stored| Day {
            date: day(stored.start),
            passed: stored.passed,
            failed: stored.failed,
        });
        let notices = history.notices.iter().map(|notice| Noticed {
            date: day(notice.date),
            what: notice.what,
            count: notice.count,
            notice: *notice,
        });
        Self {
            user,
            devices: overview.enrollments.into_iter().map(device).collect(),
            recovery_codes_left: overview.codes_left,
            failed_tries: tries.map(|tries| tries.counted()),
            wait_seconds: tries.map(|tries| tries.wait(now)),
            days: days.collect(),
            doors: history.passages.all().to_vec(),
            notices: notices.collect(),
            problems: overview.problems,
        }
    }

    fn say(&self) -> anyhow::Result<()> {
        let row = |name: &str, value: String| say(format!("  {name:<15} {value}"));
        say(&self.user)?;
        for device in &self.devices {
            let Device {
                enrolled, quality, ..
            } = device;
            let age = count(device.age_days, "day", "days");
            let mut facts = format!(
                "{}, enrolled {enrolled} ({age} ago)",
                output::quality(quality)
            );
            if let Some(logins) = device.logins_learned {
                facts += &format!(", {} learned", count(logins, "login", "logins"));
            }
            facts.extend(device.additions.iter().map(|name| format!(", {name}")));
            row(&device.id, facts)?;
            device
                .progress
                .iter()
                .try_for_each(|progress| row("", progress.clone()))?;
            if let lessons @ 1.. = device.password_lessons {
                let lessons = count(lessons, "lesson", "lessons");
                row("", format!("{lessons} learned on the password alone"))?;
            }
            let names = device.name.iter().map(|name| format!("\"{name}\""));
            let others = (device.also_used.iter()).map(|name| format!("also used with \"{name}\""));
            names.chain(others).try_for_each(|name| row("", name))?;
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
        for door in &self.doors {
            let mut facts = format!("on trial: worked {}", count(door.worked, "time", "times"));
            if let Some(why) = &door.why {
                facts += &format!(", and {} not, the latest because {why}", door.blocked);
            }
            row(&door.service, facts)?;
        }
        for Noticed { date, notice, .. } in &self.notices {
            row("notice", format!("{date}: {}", happened(notice)))?;
        }
        self.problems
            .iter()
            .try_for_each(|problem| row("problem", problem.clone()))
    }
}
