//! What users would feel: each person's work in time order, and others taking their seat.

use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;
use mousedyn_watchd::action::{self, Action};
use mousedyn_watchd::watcher::{Finding, Profile, Watcher};
use serde::Serialize;

/// A stranger who lasts this many seconds of input has got away with it.
const GIVE_UP: f64 = 1800.0;
/// How many of each other person's sittings are played as a stranger's.
const SITTINGS: usize = 3;

/// Times are seconds of input: a pause counts for two seconds at most.
#[derive(Debug, Serialize)]
pub struct Figures {
    /// The median over people.
    pub hours_to_learn: f64,
    pub hours_judged: f64,
    pub false_locks: usize,
    pub false_locks_in_40_hours: f64,
    pub people_never_locked: usize,
    pub takeovers: usize,
    /// `None` if most strangers were never locked out.
    pub median_seconds_to_lock: Option<f64>,
    pub percent_locked_in_2_minutes: f64,
    pub percent_locked_in_10_minutes: f64,
    pub percent_locked_in_30_minutes: f64,
}

/// One person's own work.
#[derive(Default)]
struct Life {
    learning: f64,
    judged: f64,
    locks: usize,
}

/// Each person is their sittings, oldest first. `None` unless one was learned and had a stranger.
pub fn replay(people: &[Vec<Vec<Action>>], strictness: Strictness) -> Option<Figures> {
    let (mut lives, mut takeovers) = (Vec::new(), Vec::new());
    for (index, sittings) in people.iter().enumerate() {
        let mut watcher = Watcher::new(Profile::default(), strictness);
        let life = live(&mut watcher, sittings);
        if life.judged == 0.0 {
            continue;
        }
        lives.push(life);
        let others = people[..index].iter().chain(&people[index + 1..]);
        let sittings = others.flat_map(|other| other.iter().take(SITTINGS));
        takeovers.extend(sittings.map(|sitting| take_over(watcher.clone(), sitting)));
    }
    let hours_judged = lives.iter().map(|life| life.judged).sum::<f64>() / 3600.0;
    let false_locks = lives.iter().map(|life| life.locks).sum();
    let within = |seconds| {
        let locked = takeovers.iter().filter(|&&taken| taken <= seconds);
        100.0 * locked.count() as f64 / takeovers.len() as f64
    };
    Some(Figures {
        hours_to_learn: median(lives.iter().map(|life| life.learning).collect())? / 3600.0,
        hours_judged,
        false_locks,
        false_locks_in_40_hours: 40.0 * false_locks as f64 / hours_judged,
        people_never_locked: lives.iter().filter(|life| life.locks == 0).count(),
        takeovers: takeovers.len(),
        median_seconds_to_lock: Some(median(takeovers.clone())?).filter(|s| s.is_finite()),
        percent_locked_in_2_minutes: within(120.0),
        percent_locked_in_10_minutes: within(600.0),
        percent_locked_in_30_minutes: within(GIVE_UP),
    })
}

fn live(watcher: &mut Watcher, sittings: &[Vec<Action>]) -> Life {
    let mut life = Life::default();
    for sitting in sittings {
        watcher.change_clock();
        for (seconds, action) in action::timed(sitting) {
            match watcher.profile().can_judge() {
                true => life.judged += seconds,
                false => life.learning += seconds,
            }
            if watcher.observe(Kind::Mouse, action) == Some(Finding::OutOfTrust) {
                life.locks += 1;
                watcher.start_afresh();
            }
        }
    }
    life
}

/// Seconds until the lock. Infinite if the sitting ends first.
fn take_over(mut watcher: Watcher, sitting: &[Action]) -> f64 {
    watcher.change_clock();
    let mut lasted = 0.0;
    for (seconds, action) in action::timed(sitting) {
        lasted += seconds;
        if lasted > GIVE_UP {
            break;
        }
        if watcher.observe(Kind::Mouse, action) == Some(Finding::OutOfTrust) {
            return lasted;
        }
    }
    f64::INFINITY
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}
