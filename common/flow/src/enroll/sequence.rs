//! The steps of an enrollment, in order.

use std::any::Any;

use mousedyn_model::keys::{self, Typing};
use mousedyn_model::template::{Template, TrainError};

use super::rounds::{Rounds, resumable};
use super::warm_up::{pick, warm_up};
use crate::keeping;
use crate::records::additions::Additions;
use crate::records::codes::Codes;
use crate::records::enrollment::{Cache, Enrollment, Sealable};
use crate::records::sealed::{Content, PathKey, Sealed};
use crate::screen::{Progress, Purpose, Screen, Shortfall};
use crate::seat::Key;
use crate::settings::Settings;
use crate::store::{Account, Fault, Found, Misfit, Store, User};
use crate::task::hand::Hand;
use crate::task::stage::{Stage, Stop};
use crate::task::verdict::Go;
use crate::task::{path, typing};

pub const ROUNDS: usize = 8;
/// Rounds that may be added for a loose template.
const MOST_EXTRA: usize = 6;
const TRIALS: usize = 3;

/// An enrollment that is known to have a place in the store, before any work goes into it.
pub struct Plan<'a> {
    pub rounds: usize,
    /// What any other device has is added too, or this one would be a way around it.
    pub additions: Additions,
    /// Whether a device's template is replaced without asking.
    pub is_confirmed: bool,
    /// Those that the user has, less any that are damaged.
    pub enrolled: Vec<Cache>,
    store: &'a dyn Store,
    account: Account<'a>,
    user: Option<Box<dyn User + 'a>>,
    room: Box<dyn Any>,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Stopped(#[from] Stop),
    #[error(transparent)]
    Train(#[from] TrainError),
    #[error("none of {TRIALS} trial logins matched; enroll again, at your everyday pace")]
    Trials,
    #[error("this user has been enrolled meanwhile")]
    Taken,
    #[error(transparent)]
    Store(#[from] Fault),
    #[error(transparent)]
    Misfit(#[from] Misfit),
}

impl<'a> Plan<'a> {
    pub fn new(store: &'a dyn Store, account: Account<'a>) -> Result<Self, Error> {
        let user = match store.find(account)? {
            Found::Nobody => None,
            Found::Enrolled(user) => Some(user),
            Found::Renamed(_, misfit) | Found::Namesake(_, misfit) => return Err(misfit.into()),
        };
        let mut enrolled = Vec::new();
        if let Some(user) = &user {
            let records = user.lock()?;
            records.check_writable()?;
            let devices = records.devices()?.into_iter();
            enrolled.extend(devices.filter_map(|device| keeping::cache(&*records, device).ok()));
        }
        Ok(Self {
            rounds: ROUNDS,
            additions: Additions::default(),
            is_confirmed: false,
            enrolled,
            room: store.reserve()?,
            store,
            account,
            user,
        })
    }

    pub fn is_first(&self) -> bool {
        self.user.is_none()
    }
}

/// Saves a template once it has admitted its owner. A new user still needs codes afterwards.
pub fn enroll(
    stage: &mut Stage<'_>,
    plan: Plan<'_>,
    settings: &Settings,
    date: u64,
) -> Result<Cache, Error> {
    let (enrollment, cache) = record(stage, &plan, settings, date)?;
    drop(plan.room);
    loop {
        let saved = match &plan.user {
            Some(user) => user
                .lock()
                .and_then(|records| keeping::replace(&*records, &enrollment, &cache, date)),
            None => plan
                .store
                .add(plan.account, &enrollment, &cache, &Codes::default()),
        };
        let Err(fault) = saved else {
            return Ok(cache);
        };
        // Someone may be able to mend it from another console, and so save minutes of work.
        let again = stage.ask(&Screen::NotSaved(fault.to_string()), &[Key::Enter]);
        again.map_err(|_| fault)?;
    }
}

fn record(
    stage: &mut Stage<'_>,
    plan: &Plan<'_>,
    settings: &Settings,
    date: u64,
) -> Result<(Enrollment, Cache), Error> {
    let rounds = plan.rounds;
    let welcome = Screen::Welcome(Purpose::Enroll { rounds });
    let hand = &mut pick(stage, &welcome, None, None)?;
    let summaries = plan.enrolled.iter().map(|cache| &cache.summary);
    let (same, others): (Vec<_>, Vec<_>) = summaries.partition(|one| one.device == hand.kind);
    if !same.is_empty() && !plan.is_confirmed {
        stage.confirm(&Screen::Replace(hand.kind))?;
    }
    let additions = others.iter().map(|other| other.additions);
    let additions = plan.additions.and(additions.collect());
    if additions.gaze {
        stage.watch_eyes(&settings.gaze_device)?;
    }
    warm_up(stage, hand)?;
    let typings = typings(stage, hand, usize::from(additions.typing) * keys::ENROLLED)?;
    let choose = || resumable(stage, hand, path::choose);
    let path = additions.secret.then(choose).transpose()?;
    let key = path.as_ref().map(|p| PathKey::new(p, &mut stage.rng()));
    let mut rounds = Rounds::record(stage, hand, rounds, path.as_ref())?;
    for _ in 0..MOST_EXTRA {
        if rounds.journal().quality().is_enough() {
            break;
        }
        rounds.one_more(stage, hand, Shortfall::Loose)?;
    }
    for trial in 1..=TRIALS {
        let journal = Box::new(rounds.journal().with_typing(typings.clone()));
        let journal = match &key {
            None => Sealable::Open(journal),
            Some(key) => {
                // Once sealed, a template that cannot be made would look like a wrong path.
                Template::train(&journal)?;
                let seen = Vec::new();
                let content = Content { journal, seen };
                Sealable::Sealed(Sealed::new(&content, key, &mut stage.rng()))
            }
        };
        let enrollment = Enrollment {
            device: hand.kind,
            speed: hand.speed,
            enrolled: date,
            journal,
        };
        let cache = enrollment.train()?;
        let ended = resumable(stage, hand, |stage, hand| {
            stage.pause(&Screen::Trial)?;
            // A copy, so that a speed that is changed in the trial does not reach a further round.
            Go::new(&cache, settings.strictness, &[]).rehearse(stage, &mut { *hand })
        })?;
        if ended.is_match() {
            return Ok((enrollment, cache));
        }
        if trial < TRIALS {
            rounds.one_more(stage, hand, Shortfall::TrialMissed)?;
        }
    }
    Err(Error::Trials)
}

fn typings(stage: &mut Stage<'_>, hand: &mut Hand, of: usize) -> Result<Vec<Typing>, Stop> {
    let one = |done| {
        resumable(stage, hand, |stage, _| {
            typing::type_phrase(stage, Some(Progress { done, of }))
        })
    };
    (0..of).map(one).collect()
}
