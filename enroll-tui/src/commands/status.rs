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
use mousedyn_store::format::STORE;
use mousedyn_system::clock;
use serde::Serialize;

use crate::output::{self, day};
use crate::{readiness, service, users};

/// The JSON has all days.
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
    /// How each door has fared in trial periods.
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
    let lines = match statuses.is_empty() {
        true => vec!["Nobody is enrolled.".to_owned()],
        false => statuses.iter().flat_map(Status::lines).collect(),
    };
    output::report(arguments.json, &statuses, &lines)
}

fn stored(names: &[String]) -> anyhow::Result<Vec<Status>> {
    let store = users::store()?;
    let one = |name: String| {
        let user = match store.user(&name).transpose() {
            Some(user) => user,
            // The error of `stored` says why there is no such user.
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
    let overview = STORE.decode(&text, SOCKET.as_ref(), "try again")?;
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

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.user.clone()];
        let mut row = |name: &str, value: String| lines.push(format!("  {name:<15} {value}"));
        for device in &self.devices {
            let (quality, enrolled) = (output::quality(&device.quality), &device.enrolled);
            let age = count(device.age_days, "day", "days");
            let mut facts = format!("{quality}, enrolled {enrolled} ({age} ago)");
            if let Some(logins) = device.logins_learned {
                facts += &format!(", {} learned", count(logins, "login", "logins"));
            }
            facts.extend(device.additions.iter().map(|name| format!(", {name}")));
            row(&device.id, facts);
            if let Some(progress) = &device.progress {
                row("", progress.clone());
            }
            if let lessons @ 1.. = device.password_lessons {
                let lessons = count(lessons, "lesson", "lessons");
                row("", format!("{lessons} learned on the password alone"));
            }
            let names = device.name.iter().map(|name| format!("\"{name}\""));
            let others = (device.also_used.iter()).map(|name| format!("also used with \"{name}\""));
            names.chain(others).for_each(|name| row("", name));
        }
        if let Some(left) = self.recovery_codes_left {
            row("recovery codes", format!("{left} left"));
        }
        if let Some((failed, wait)) = self.failed_tries.zip(self.wait_seconds) {
            let next = (wait > 0).then(|| format!("; the next can start in {}", duration(wait)));
            row(
                "failed tries",
                failed.to_string() + &next.unwrap_or_default(),
            );
        }
        for day in &self.days[self.days.len().saturating_sub(DAYS_SHOWN)..] {
            let passed = f64::from(day.passed);
            let all = passed + f64::from(day.failed);
            let rate = 100.0 * passed / all;
            row(&day.date, format!("passed {passed} of {all} ({rate:.0} %)"));
        }
        for door in &self.doors {
            let mut facts = format!("on trial: worked {}", count(door.worked, "time", "times"));
            if let Some(why) = &door.why {
                facts += &format!(", and {} not, the latest because {why}", door.blocked);
            }
            row(&door.service, facts);
        }
        for Noticed { date, notice, .. } in &self.notices {
            row("notice", format!("{date}: {}", happened(notice)));
        }
        for problem in &self.problems {
            row("problem", problem.clone());
        }
        lines
    }
}
