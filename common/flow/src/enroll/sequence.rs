//! The steps of an enrollment, in order.

use mousedyn_model::device::Kind;
use mousedyn_model::keys::{self, Typing};
use mousedyn_model::template::Template;

use super::error::Error;
use super::plan::Plan;
use super::rounds::{Rounds, resumable};
use super::warm_up::{pick, warm_up};
use crate::records::additions::Additions;
use crate::records::enrollment::{Cache, Enrollment, Sealable, Summary};
use crate::records::learning::{Learning, SHORT};
use crate::records::lineage::Lineage;
use crate::records::sealed::{Content, PathKey, Sealed};
use crate::records::slot::Slot;
use crate::screen::{Progress, Purpose, Screen, Shortfall};
use crate::seat::{Device, Key};
use crate::settings::Settings;
use crate::task::hand::Hand;
use crate::task::stage::{Stage, Stop};
use crate::task::verdict::Attempt;
use crate::task::{path, typing};

/// Rounds that may be added for a loose template.
const MOST_EXTRA: usize = 6;
const TRIALS: usize = 3;

pub struct Enrolled {
    /// At least one enrollment was saved.
    pub saved: Vec<Summary>,
    /// Why a further pointer came to nothing, unless the person chose so.
    pub unfinished: Option<Error>,
}

/// Saves a template once it has admitted its owner, and then offers the same for each other kind
/// of pointer that is there. A new user still needs codes afterwards.
pub fn enroll(
    stage: &mut Stage<'_>,
    mut plan: Plan<'_>,
    settings: &Settings,
    date: u64,
) -> Result<Enrolled, Error> {
    let mut saved = vec![enroll_one(stage, &mut plan, None, settings, date)?];
    let mut met: Vec<_> = (plan.summaries().chain(&saved).map(|one| one.device)).collect();
    let mut add_others = || loop {
        let is_new = |device: &Device| !device.is_held && !met.contains(&device.kind);
        let Some(Device { kind, name, .. }) = stage.seat.devices().into_iter().find(is_new) else {
            return Ok(());
        };
        met.push(kind);
        let offer = Screen::AddAnother { kind, name };
        if stage.ask_with_care(&offer, &[Key::YES, Key::NO, Key::Enter])? == Key::YES {
            let next = &mut plan.next()?;
            saved.push(enroll_one(stage, next, Some(kind), settings, date)?);
        }
    };
    let unfinished = match add_others() {
        Ok(()) | Err(Error::Stopped(Stop::Escaped | Stop::Interrupted | Stop::TimedOut)) => None,
        Err(why) => Some(why),
    };
    Ok(Enrolled { saved, unfinished })
}

fn enroll_one(
    stage: &mut Stage<'_>,
    plan: &mut Plan<'_>,
    kind: Option<Kind>,
    settings: &Settings,
    date: u64,
) -> Result<Summary, Error> {
    let (enrollment, cache) = record(stage, plan, kind, settings, date)?;
    while let Err(fault) = plan.save(&enrollment, &cache, date) {
        // Someone may be able to mend it from another console, and so save minutes of work.
        let again = stage.ask(&Screen::NotSaved(fault.to_string()), &[Key::Enter]);
        again.map_err(|_| fault)?;
    }
    Ok(cache.summary)
}

/// The same pointer takes the place of its earlier enrollment, and another is kept beside it.
fn place(stage: &mut Stage<'_>, plan: &Plan<'_>, device: &Device) -> Result<Slot, Error> {
    let kind = device.kind;
    let named = |name| {
        let mut alike = plan.summaries().filter(|one| one.device == kind);
        alike.find(|one| one.name.as_ref() == name)
    };
    if let Some(same) = named(Some(&device.name)) {
        if !plan.is_confirmed {
            stage.confirm(&Screen::Replace(kind))?;
        }
        return Ok(same.slot());
    }
    if let Some(nameless) = named(None)
        && stage.ask_with_care(&Screen::SameOrAnother(kind), &[Key::YES, Key::NO])? == Key::YES
    {
        return Ok(nameless.slot());
    }
    plan.free_slot(kind)
}

fn record(
    stage: &mut Stage<'_>,
    plan: &Plan<'_>,
    kind: Option<Kind>,
    settings: &Settings,
    date: u64,
) -> Result<(Enrollment, Cache), Error> {
    // A refused try teaches nothing of a secret path, a phrase or gaze.
    let none = Additions::default();
    let (rounds, may_stop) = (plan.rounds, plan.may_stop && plan.additions == none);
    let welcome = Screen::Welcome(kind.map_or(Purpose::Enroll { rounds, may_stop }, Purpose::Add));
    let kinds = kind.map_or(Kind::ALL.to_vec(), |kind| vec![kind]);
    stage.pick_afresh(0.0);
    let (mut hand, slot, additions) = stage.with_any_pointer(|stage| {
        let mut hand = pick(stage, &welcome, &kinds, None)?;
        let slot = place(stage, plan, &hand.device)?;
        let others = plan.summaries().filter(|other| other.slot() != slot);
        let additions = others.fold(plan.additions, |all, other| all.and(other.additions));
        if additions.gaze {
            stage.watch_eyes(&settings.gaze_device)?;
        }
        warm_up(stage, &mut hand)?;
        Ok::<_, Error>((hand, slot, additions))
    })?;
    let hand = &mut hand;
    let typings = typings(stage, hand, usize::from(additions.typing) * keys::ENROLLED)?;
    let choose = || resumable(stage, hand, path::choose);
    let path = additions.secret.then(choose).transpose()?;
    let key = path.as_ref().map(|p| PathKey::new(p, &mut stage.rng()));
    let (name, speed) = (hand.device.name.clone(), hand.speed);
    let enrollment = |journal, learning| Enrollment {
        device: slot.kind,
        index: slot.index,
        name: Some(name.clone()),
        speed,
        enrolled: date,
        lineage: Lineage {
            founded: plan.founded,
            ..Lineage::default()
        },
        learning,
        journal,
    };
    let mut rounds = Rounds::new(path.as_ref());
    if may_stop && additions == none {
        rounds.go_on(stage, hand, SHORT)?;
        let journal = Sealable::Open(rounds.journal().into());
        let short = enrollment(journal, Some(Learning::default()));
        let ask = |stage: &mut Stage<'_>, _: &mut Hand| {
            stage.ask_with_care(&Screen::MayStop, &[Key::Enter, Key::YES, Key::NO])
        };
        // Movements that are too uneven make no template, and then the rounds just go on.
        if let Ok(cache) = short.train()
            && resumable(stage, hand, ask)? != Key::NO
        {
            return Ok((short, cache));
        }
    }
    rounds.go_on(stage, hand, plan.rounds)?;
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
        let enrollment = enrollment(journal, None);
        let cache = enrollment.train()?;
        let ended = resumable(stage, hand, |stage, hand| {
            stage.pause(&Screen::Trial)?;
            // A copy, so that a speed that is changed in the trial does not reach a further round.
            Attempt::new(&cache, settings.strictness, &[]).rehearse(stage, &mut hand.clone())
        })?;
        if ended.is_match() {
            return Ok((enrollment, cache));
        }
        if trial < TRIALS {
            rounds.one_more(stage, hand, Shortfall::TrialMissed)?;
        }
    }
    Err(Error::Trials(TRIALS))
}

fn typings(stage: &mut Stage<'_>, hand: &mut Hand, of: usize) -> Result<Vec<Typing>, Stop> {
    let one = |done| {
        resumable(stage, hand, |stage, _| {
            typing::type_phrase(stage, Some(Progress { done, of }))
        })
    };
    (0..of).map(one).collect()
}
