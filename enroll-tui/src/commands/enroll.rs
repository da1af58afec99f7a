//! `mousedyn enroll`

use anyhow::Context;
use mousedyn_flow::enroll::codes::issue;
use mousedyn_flow::enroll::{Plan, ROUNDS, enroll};
use mousedyn_flow::records::additions::Additions;
use mousedyn_flow::records::enrollment::Summary;
use mousedyn_flow::store::Records;
use mousedyn_model::device::Kind;
use mousedyn_store::settings;
use mousedyn_system::clock;
use rand::rngs::StdRng;

use crate::output::{self, Answer, say};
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
    /// Do not ask before replacing a template
    #[arg(long, short)]
    yes: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let account = users::account(arguments.user.as_deref())?;
    let (name, settings) = (account.name(), settings::load(None)?);
    let mut plan = Plan::new(&store, users::key(&account))?;
    plan.rounds = arguments.rounds.into();
    plan.additions = Additions {
        secret: arguments.secret,
        typing: arguments.typing,
        gaze: arguments.gaze,
    };
    let before: Vec<_> = plan.enrolled.iter().map(|c| c.summary.clone()).collect();
    let kinds: Vec<_> = before.iter().map(|summary| summary.device).collect();
    let question = format!(
        "Enrolling with the {} again replaces what is known of {name} on it. Go on?",
        Kind::either(&kinds)
    );
    plan.is_confirmed = before.is_empty() || arguments.yes || output::agrees(&question)?;
    if !plan.is_confirmed {
        say("Nothing was changed.")?;
        return Ok(Answer::No);
    }
    let noted_at = (!plan.is_first()).then(clock::date);
    let enrolled = console::on_stage(format!("enroll {name}"), |stage| {
        enroll(stage, plan, &settings, clock::date())
    });
    let Summary {
        device,
        grade,
        additions,
        ..
    } = enrolled.context("nothing was saved")?.summary;
    say(format!(
        "Enrolled {name} with the {device}{additions}. Quality: {grade}."
    ))?;
    for other in before.iter().filter(|other| other.device != device) {
        if other.additions != additions {
            say(format!(
                "The {} has less than that, and cannot be used until it is enrolled again.",
                other.device
            ))?;
        }
    }
    let user = users::stored(&store, name)?;
    if user.files()?.codes().is_ok_and(|codes| codes.left() > 0) {
        say("The recovery codes are unchanged.")?;
    } else {
        issue(&user, &mut rand::make_rng::<StdRng>(), noted_at, |codes| {
            output::recovery_codes(name, &codes)
        })?;
    }
    Ok(Answer::Yes)
}
