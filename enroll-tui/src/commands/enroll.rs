//! `mousedyn enroll`

use anyhow::Context;
use mousedyn_console::messages::words;
use mousedyn_flow::enroll::codes::issue;
use mousedyn_flow::enroll::{Enrolled, Plan, ROUNDS, enroll};
use mousedyn_flow::host::Message;
use mousedyn_flow::records::additions::Additions;
use mousedyn_flow::records::enrollment::Summary;
use mousedyn_flow::store::Records;
use mousedyn_pamd::doors::Way;
use mousedyn_pamd::files::Files;
use mousedyn_pamd::is_enforcing;
use mousedyn_pamd::survey::Survey;
use mousedyn_store::settings;
use mousedyn_system::clock;
use rand::rngs::StdRng;

use crate::output::{self, Answer, say};
use crate::{console, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, whoever ran sudo
    user: Option<String>,
    /// Rounds of 16 movements, with no offer to stop early; with fewer, it errs more [default: 8]
    #[arg(long, value_parser = clap::value_parser!(u8).range(3..=24))]
    rounds: Option<u8>,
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
    let files = Files::installed();
    plan.rounds = arguments.rounds.map_or(ROUNDS, usize::from);
    plan.may_stop = arguments.rounds.is_none() && settings.learn && !is_enforcing(&files);
    plan.additions = Additions {
        secret: arguments.secret,
        typing: arguments.typing,
        gaze: arguments.gaze,
    };
    let before: Vec<_> = plan.enrolled.iter().map(|c| c.summary.clone()).collect();
    let question = format!(
        "{name} is enrolled. Enrolling with the same pointer again replaces what is known of them on it. Go on?"
    );
    if !before.is_empty() && !arguments.yes && output::declines(&question)? {
        return Ok(Answer::No);
    }
    plan.is_confirmed = true;
    let noted_at = (!plan.is_first()).then(clock::date);
    let enrolled = console::on_stage(format!("enroll {name}"), |stage| {
        enroll(stage, plan, &settings, clock::date())
    });
    let Enrolled { saved, unfinished } = enrolled.context("nothing was saved")?;
    for one in &saved {
        let (device, additions) = (one.device, one.additions);
        let grade = match one.learning {
            Some(_) => "a trial period learns the rest",
            None => output::quality(&one.grade),
        };
        say(format!(
            "Enrolled {name} with the {device}{additions} ({grade})."
        ))?;
    }
    if let Some(why) = unfinished {
        say(words(&Message::NotAdded(&why)))?;
    }
    let is_kept = |other: &&Summary| saved.iter().all(|one| one.slot() != other.slot());
    for other in before.iter().filter(is_kept) {
        let slot = other.slot();
        say(
            match saved.iter().all(|one| one.additions == other.additions) {
                true => format!("The {slot} template is kept beside it."),
                false => format!(
                    "The {slot} template has less than that, and cannot be used until it is enrolled again."
                ),
            },
        )?;
    }
    let user = users::stored(&store, name)?;
    if user.files()?.codes().is_ok_and(|codes| codes.left() > 0) {
        say("The recovery codes are unchanged.")?;
    } else {
        issue(&user, &mut rand::make_rng::<StdRng>(), noted_at, |codes| {
            output::recovery_codes(name, &codes)
        })?;
    }
    let survey = Survey::of(&files);
    if survey.with_task().next().is_some() {
        say("The task follows the password from the next login on.")?;
    } else {
        say("Nothing asks for the task yet. Next, begin a trial period:")?;
        let has_desktop = (survey.doors()).any(|door| door.way.is_some_and(Way::is_graphical));
        let all = if has_desktop { " --all" } else { "" };
        say(format!("  sudo mousedyn setup{all} --audit"))?;
    }
    Ok(Answer::Yes)
}
