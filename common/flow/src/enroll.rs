//! Enrollment: a warm-up, rounds until the template is tight enough, and a trial login.

use mousedyn_console::view::{Body, Page};
use mousedyn_model::keys::{self, Typing};
use mousedyn_model::template::{Template, TrainError};
use mousedyn_store::additions::Additions;
use mousedyn_store::codes::Codes;
use mousedyn_store::profile::{Kept, Profile, Trained};
use mousedyn_store::sealed::{Content, Key, Sealed};
use mousedyn_store::settings::Settings;
use mousedyn_store::{Store, User};
use mousedyn_system::account::Account;
use zeroize::Zeroizing;

use crate::attempt::{Attempt, Rules};
use crate::greeting::Templates;
use crate::hand::Hand;
use crate::rounds::{GO_ON, PAUSE, Rounds, resumable};
use crate::stage::{Stage, Stop, fresh_rng};
use crate::warm_up::{pick, warm_up};
use crate::{path, typing};

pub const ROUNDS: usize = 8;
/// Rounds that may be added for a loose template.
const MOST_EXTRA: usize = 6;
const TRIALS: usize = 3;

pub struct Plan<'a> {
    pub rounds: usize,
    pub additions: Additions,
    /// What any other device has is added too, or this one would be a way around it.
    pub enrolled: &'a Templates,
    pub settings: &'a Settings,
    pub date: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error("none of {TRIALS} trial logins matched; enroll again, at your everyday pace")]
    Trials,
    #[error(transparent)]
    Store(#[from] mousedyn_store::Error),
}

/// Gives a template that has just admitted its owner. It saves nothing.
pub fn enroll(stage: &mut Stage<'_>, plan: &Plan<'_>) -> Result<Trained, Error> {
    let welcome = Page::new("Move the mouse or touchpad that you will log in with")
        .line(format!(
            "After a warm-up come {} short rounds, and a trial login.",
            plan.rounds
        ))
        .line("Sit as you usually do. Nothing is saved until the trial has passed.");
    let hand = &mut pick(stage, &welcome, None, None)?;
    let others = plan.enrolled.iter().filter(|(kind, _)| **kind != hand.kind);
    let additions = plan
        .additions
        .and(others.map(|(_, ready)| ready.additions()).collect());
    if additions.gaze {
        stage.watch_eyes(&plan.settings.gaze_device)?;
    }
    warm_up(stage, hand)?;
    let typings = typings(
        stage,
        hand,
        if additions.typing { keys::ENROLLED } else { 0 },
    )?;
    let path = additions
        .secret
        .then(|| resumable(stage, hand, path::choose))
        .transpose()?;
    let key = path.as_ref().map(|path| Key::new(path, &mut stage.rng()));
    let mut rounds = Rounds::record(stage, hand, plan.rounds, path.as_ref())?;
    for _ in 0..MOST_EXTRA {
        if rounds.enrollment().quality().is_enough() {
            break;
        }
        rounds.one_more(
            stage,
            hand,
            "Your pace has varied, so another round will make the template safer.",
        )?;
    }
    for trial in 1..=TRIALS {
        let movements = rounds.enrollment().with_typing(typings.clone());
        let movements = match &key {
            None => Kept::Open(movements),
            Some(key) => {
                // Once sealed, a template that cannot be made would look like a wrong path.
                Template::train(&movements)?;
                let seen = Vec::new();
                Kept::Sealed(Sealed::new(
                    &Content { movements, seen },
                    key,
                    &mut stage.rng(),
                ))
            }
        };
        let profile = Profile {
            device: hand.kind,
            speed: hand.speed,
            enrolled: plan.date,
            movements,
        };
        let trained = profile.train()?;
        if passes_trial(stage, hand, &trained, plan.settings)? {
            return Ok(trained);
        }
        if trial < TRIALS {
            rounds.one_more(
                stage,
                hand,
                "The trial did not match. Do one more round, and then try it again.",
            )?;
        }
    }
    Err(Error::Trials)
}

/// The templates that a user has, whether or not login would use them, less any that are damaged.
pub fn enrolled(user: &User) -> Templates {
    let load = |device| Some((device, user.template(device).ok()?));
    user.devices()
        .into_iter()
        .flatten()
        .filter_map(load)
        .collect()
}

/// Stores a template. Gives fresh recovery codes where the user has none left.
pub fn save(
    store: &Store,
    name: &Account,
    trained: &Trained,
) -> Result<Option<Zeroizing<Vec<String>>>, Error> {
    let (codes, shown) = Codes::issue(&mut fresh_rng().map_err(Stop::Seat)?);
    let Some(user) = store.user(name.name())? else {
        store.add(name.name(), trained, &codes)?;
        return Ok(Some(shown));
    };
    user.save(trained)?;
    user.end_wait()?;
    if user.has_codes() {
        return Ok(None);
    }
    user.replace_codes(&codes)?;
    Ok(Some(shown))
}

fn typings(stage: &mut Stage<'_>, hand: &mut Hand, count: usize) -> Result<Vec<Typing>, Stop> {
    let one = |number| {
        let heading = format!("Type this phrase: {number} of {count}");
        resumable(stage, hand, |stage, _| {
            typing::type_phrase(stage, &heading, PAUSE)
        })
    };
    (1..=count).map(one).collect()
}

fn passes_trial(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    trained: &Trained,
    settings: &Settings,
) -> Result<bool, Stop> {
    let page = Page::new("Trial login").line("This is what you will do after your password.");
    let rules = Rules {
        ready: trained.ready(),
        strictness: settings.strictness,
        seen: &[],
        keys: PAUSE,
    };
    resumable(stage, hand, |stage, hand| {
        stage.pause(&Body::Page(page.clone()), GO_ON)?;
        Ok(Attempt::make(stage, hand, &rules)?.is_match())
    })
}
