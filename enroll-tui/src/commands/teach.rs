//! `mousedyn teach`

use anyhow::Context;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use mousedyn_flow::enroll::teach;
use mousedyn_flow::keeping;
use mousedyn_flow::store::{Records, Store as _};
use mousedyn_model::journal::Voucher;
use mousedyn_model::text::count;
use mousedyn_store::User;
use mousedyn_system::clock;

use crate::output::{Answer, declines, say};
use crate::{console, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, whoever ran sudo
    user: Option<String>,
    /// Teach nothing, and take back what was learned on this day (as 2027-01-31, in UTC) and later
    #[arg(long, value_name = "DATE")]
    forget_since: Option<Date>,
    /// Do not ask before taking anything back
    #[arg(long, short)]
    yes: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let account = users::account(arguments.user.as_deref())?;
    let name = account.name();
    let user = users::enrolled(&store, name)?;
    if let Some(day) = arguments.forget_since {
        let question = format!("Take back what was learned of {name} since {day}?");
        if !arguments.yes && declines(&question)? {
            return Ok(Answer::No);
        }
        return forget(&user, name, day);
    }
    // Nobody should give a lesson that cannot be kept.
    drop(store.reserve()?);
    let caches = keeping::teachable(&user.files()?)?;
    let taught = console::on_stage(format!("teach {name}"), |stage| {
        teach(stage, &user, &caches, Voucher::Root, clock::date())
    });
    let slot = taught.context("nothing was learned")?.slot();
    say(format!("{name}'s {slot} template has learned the lesson."))?;
    Ok(Answer::Yes)
}

fn forget(user: &User, name: &str, day: Date) -> anyhow::Result<Answer> {
    let since = day.to_zoned(TimeZone::UTC)?.timestamp().as_second();
    let since = since.try_into().unwrap_or(0);
    let (files, mut answer) = (user.files()?, Answer::Yes);
    for slot in files.slots()? {
        let done = match keeping::forget_since(&files, slot, since, clock::date())? {
            Some(sittings) => format!("has forgotten {}", count(sittings, "sitting", "sittings")),
            None => {
                answer = Answer::No;
                "is sealed by a secret path, and can only be enrolled again".to_owned()
            }
        };
        say(format!("{name}'s {slot} template {done}."))?;
    }
    Ok(answer)
}
