//! `mousedyn verify`

use mousedyn_flow::attempt::{Attempt, Rules};
use mousedyn_flow::greeting::Greeting;
use mousedyn_flow::hand::SPEED_KEYS;
use mousedyn_flow::login;
use mousedyn_flow::stage::Stop;
use mousedyn_model::text::plain;
use mousedyn_store::settings::Settings;

use super::Answer;
use crate::output::say;
use crate::{console, users, verdict};

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, whoever ran sudo
    user: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let account = users::account(arguments.user.as_deref())?;
    let user = users::enrolled(&store, account.name())?;
    let templates = login::templates(&user)?;
    let settings = Settings::load(None)?;
    let seen = user.seen().unwrap_or_default();
    let attempt = console::on_stage(format!("verify {}", plain(account.name())), |stage| {
        let mut greeting = Greeting::new(&[("Esc", "stop")]);
        let (mut hand, ready) = greeting.show(stage, &templates, &settings)?;
        let rules = Rules {
            ready,
            strictness: settings.strictness,
            seen: &seen,
            keys: &[("Esc", "stop"), SPEED_KEYS],
        };
        let attempt = Attempt::make(stage, &mut hand, &rules)?;
        // However the picture is left, the verdict stands.
        drop(stage.pause(&verdict::picture(&attempt), &[("Click or Enter", "done")]));
        Ok::<_, Stop>(attempt)
    })?;
    say(verdict::words(&attempt))?;
    if let Some(reasons) = &attempt.reasons {
        say("Differences that weighed most:")?;
        for difference in reasons
            .template
            .explain(&attempt.movements)
            .differences
            .iter()
            .take(5)
        {
            say(format!("  {}", difference.words))?;
        }
    }
    Ok(if attempt.is_match() {
        Answer::Yes
    } else {
        Answer::No
    })
}
