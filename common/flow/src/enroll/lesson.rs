//! Teaching a template how its owner moves today. Something other than the hand vouches for them.

use mousedyn_model::journal::Voucher;
use mousedyn_model::movement::Movement;
use mousedyn_model::signals::Reach;

use super::error::Error;
use super::rounds::resumable;
use crate::keeping::{self, Lesson};
use crate::records::enrollment::{Cache, Sealable, Summary};
use crate::records::history::Happening;
use crate::records::sealed::{PathKey, Sealed};
use crate::screen::{Part, Progress, Screen};
use crate::store::User;
use crate::task::greeting::Greeting;
use crate::task::hand::Hand;
use crate::task::moves::Moves;
use crate::task::path;
use crate::task::stage::{IDLE, Stage, Stop};

/// About half a minute.
pub const LESSON: usize = 24;

/// Gives the enrollment that has learned, as it was before.
pub fn teach<'c>(
    stage: &mut Stage<'_>,
    user: &dyn User,
    caches: &'c [Cache],
    voucher: Voucher,
    date: u64,
) -> Result<&'c Summary, Error> {
    let (mut hand, cache) = stage.with_any_pointer(|stage| {
        let taken = Greeting::default().take_hand(stage, caches, IDLE)?;
        stage.pause(&Screen::Lesson).map(|()| taken)
    })?;
    // The lesson's own page has come between the click and the targets.
    hand.is_poised = false;
    let (movements, key) = resumable(stage, &mut hand, |stage, hand| match &cache.template {
        Sealable::Open(_) => Ok((on_targets(stage, hand)?, None)),
        Sealable::Sealed(sealed) => on_pad(stage, hand, sealed),
    })?;
    let lesson = Lesson {
        slot: cache.summary.slot(),
        enrolled: cache.summary.enrolled,
        name: hand.device.name,
        speed: hand.speed,
        movements,
        key,
    };
    let records = user.lock()?;
    keeping::note(&*records, Happening::Taught, date)?;
    keeping::learn(&*records, &[lesson], voucher, date, &mut stage.rng())?;
    // The lesson stands whether or not this does.
    drop(keeping::end_wait(&*records));
    Ok(&cache.summary)
}

/// A change of speed starts the count again.
fn on_targets(stage: &mut Stage<'_>, hand: &mut Hand) -> Result<Vec<Movement>, Stop> {
    let (mut moves, mut made) = (Moves::new(stage, hand, Part::Lesson), Vec::new());
    while made.len() < LESSON {
        let (done, of) = (made.len(), LESSON);
        let reach = moves.next(stage, hand, Progress { done, of })?;
        keep_steady(&mut made, [reach], hand);
    }
    Ok(made)
}

fn on_pad(
    stage: &mut Stage<'_>,
    hand: &mut Hand,
    sealed: &Sealed,
) -> Result<(Vec<Movement>, Option<PathKey>), Stop> {
    let (path, key, first) = loop {
        let (path, reaches) = path::enter(stage, hand, Part::Lesson)?;
        let key = sealed.key(&path);
        if sealed.open(&key).is_some() {
            break (path, key, reaches);
        }
        stage.pause(&Screen::OtherPath)?;
    };
    let mut made = Vec::new();
    keep_steady(&mut made, first, hand);
    while made.len() < LESSON {
        let reaches = path::repeat(stage, hand, &path, Part::Lesson)?;
        keep_steady(&mut made, reaches, hand);
    }
    Ok((made, Some(key)))
}

fn keep_steady(made: &mut Vec<Movement>, more: impl IntoIterator<Item = Reach>, hand: &Hand) {
    made.extend(more.into_iter().map(|reach| reach.movement));
    made.drain(..made.len().saturating_sub(hand.steady()));
}
