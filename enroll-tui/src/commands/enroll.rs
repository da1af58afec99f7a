//! `mousedyn enroll`

use anyhow::Context;
use mousedyn_flow::enroll::{self, Plan, ROUNDS};
use mousedyn_flow::host::date;
use mousedyn_model::text::plain;
use mousedyn_store::User;
use mousedyn_store::additions::Additions;
use mousedyn_store::settings::Settings;

use crate::output::{self, say};
use crate::{console, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, whoever ran sudo
    user: Option<String>,
    /// Rounds of 16 movements; with fewer, it errs more
    #[arg(long, default_value_t = ROUNDS as u8, value_parser = clap::value_parser!(u8).range(3..=24))]
    rounds: u8,
    /// Choose a secret path of clicks, which takes the place of the targets
    #[arg(long)]
    secret: bool,
    /// Add the rhythm of typing a short phrase
    #[arg(long)]
    typing: bool,
    /// Add gaze, from the tracker that the settings name
    #[arg(long)]
    gaze: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let store = users::store()?;
    let account = users::account(arguments.user.as_deref())?;
    let settings = Settings::load(None)?;
    let &Arguments {
        secret,
        typing,
        gaze,
        ..
    } = arguments;
    // Whatever would keep it from being saved is better found before the work than after.
    let name = plain(account.name());
    let user = store.user(account.name())?;
    user.iter().try_for_each(User::check_writable)?;
    let enrolled = user.as_ref().map(enroll::enrolled).unwrap_or_default();
    let plan = Plan {
        rounds: arguments.rounds.into(),
        additions: Additions {
            secret,
            typing,
            gaze,
        },
        enrolled: &enrolled,
        settings: &settings,
        date: date(),
    };
    let trained = console::on_stage(format!("enroll {name}"), |stage| {
        enroll::enroll(stage, &plan)
    });
    let trained = trained.context("nothing was saved")?;
    let codes = enroll::save(&store, &account, &trained)?;
    let (device, grade) = (trained.profile().device, trained.profile().grade());
    let additions = trained.ready().additions();
    say(format!(
        "Enrolled {name} with the {device}{additions}. Quality: {grade}."
    ))?;
    for (kind, ready) in &enrolled {
        if *kind != device && ready.additions() != additions {
            say(format!(
                "The {kind} has less than that, and cannot be used until it is enrolled again."
            ))?;
        }
    }
    match codes {
        Some(codes) => output::recovery_codes(account.name(), &codes),
        None => say("The recovery codes are unchanged."),
    }
}
