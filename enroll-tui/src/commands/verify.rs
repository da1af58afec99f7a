//! `mousedyn verify`

use anyhow::ensure;
use mousedyn_flow::keeping;
use mousedyn_flow::screen::Screen;
use mousedyn_flow::store::Records;
use mousedyn_flow::task::greeting::Greeting;
use mousedyn_flow::task::stage::Stop;
use mousedyn_flow::task::verdict::Attempt;
use mousedyn_protocol::{Decision, Order};
use mousedyn_store::settings;

use crate::output::{Answer, say};
use crate::{console, service, users, verdict};

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, whoever ran sudo
    user: Option<String>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    if !users::is_root() {
        return rehearse(arguments);
    }
    let store = users::store()?;
    let account = users::account(arguments.user.as_deref())?;
    let user = users::enrolled(&store, account.name())?;
    let caches = keeping::usable(&user.files()?)?;
    let seen = user.files()?.seen()?.all();
    let settings = settings::load(None)?;
    let judged = console::on_stage(format!("verify {}", account.name()), |stage| {
        let ended = stage.with_any_pointer(|stage| {
            let (mut hand, cache) = Greeting::default().show(stage, &caches, &settings)?;
            Attempt::new(cache, settings.strictness, &seen).rehearse(stage, &mut hand)
        })?;
        // However the picture is left, the verdict stands.
        drop(stage.pause(&Screen::Verdict(ended.explain().into())));
        Ok::<_, Stop>(ended.explain())
    })?;
    say(verdict::words(&judged))?;
    if let Some(reasons) = &judged.reasons
        && !reasons.explanation.differences.is_empty()
    {
        say("Differences, the plainest first:")?;
        for difference in reasons.explanation.differences.iter().take(5) {
            say(format!("  {difference}"))?;
        }
    }
    Ok(judged.verdict.map_or(Answer::No, |()| Answer::Yes))
}

/// A counted try with no reasons, since whoever finds the desk unlocked can run it too.
fn rehearse(arguments: &Arguments) -> anyhow::Result<Answer> {
    let name = users::own_name(arguments.user.as_slice())?;
    let (decision, _) = service::ask(&Order::Verify)?;
    ensure!(decision != Decision::NotEnrolled, "{name} is not enrolled");
    if decision == Decision::Admitted {
        say("Accepted.")?;
        return Ok(Answer::Yes);
    }
    say(
        "Not accepted. A miss counts as a failed try; with sudo, none does, and the reasons are shown.",
    )?;
    Ok(Answer::No)
}
