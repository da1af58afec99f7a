//! What users would feel: each person's work in time order, and others taking their seat.

use mousedyn_model::device::Kind;
use mousedyn_model::template::Strictness;
use mousedyn_watchd::action::{self, Action};
use mousedyn_watchd::watcher::{Outlook, PAUSE, Profile, Watcher};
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
    /// In the first and in the second half of each person's judged time.
    pub false_locks_by_half: [usize; 2],
    pub people_never_locked: usize,
    pub takeovers: usize,
    /// Strangers who sit down after a pause.
    #[serde(flatten)]
    pub after_a_pause: Locks,
    /// Strangers who take over the moment that the owner has unlocked, with all the credit.
    pub without_a_pause: Locks,
    /// Strangers who come again, after the owner has unlocked a minute after their first visit.
    pub again_after_a_late_unlock: Locks,
    /// The worst case: the owner unlocked at once, so the first visit was learned as the owner's.
    pub again_after_a_quick_unlock: Locks,
    /// The share of takeovers of which anything was learned, up to and with the late unlock.
    pub percent_that_taught: f64,
    /// In the order in which they were given, without those who were never learned.
    pub people: Vec<Person>,
}

#[derive(Debug, Serialize)]
pub struct Locks {
    /// `None` if most strangers were never locked out.
    pub median_seconds_to_lock: Option<f64>,
    pub percent_locked_in_2_minutes: f64,
    pub percent_locked_in_10_minutes: f64,
    pub percent_locked_in_30_minutes: f64,
}

/// One owner, at the end of their work.
#[derive(Debug, Serialize)]
pub struct Person {
    pub hours_judged: f64,
    pub false_locks: usize,
    pub patience: f64,
    /// What `status` would tell them.
    pub outlook: Outlook,
    pub median_seconds_to_lock: Option<f64>,
}

/// One person's own work.
#[derive(Default)]
struct Life {
    learning: f64,
    judged: f64,
    /// How much had been judged at each false lock.
    locks: Vec<f64>,
}

/// The seconds that one stranger lasts in each case of [`Figures`].
struct Takeover {
    after_a_pause: f64,
    without_a_pause: f64,
    again_after_a_late_unlock: f64,
    again_after_a_quick_unlock: f64,
    has_taught: bool,
}

/// Each person is their sittings, oldest first. `None` unless one was learned and had a stranger.
pub fn replay(people: &[Vec<Vec<Action>>], strictness: Strictness) -> Option<Figures> {
    let (mut lives, mut owners, mut takeovers) = (Vec::new(), Vec::new(), Vec::new());
    for (index, sittings) in people.iter().enumerate() {
        let mut watcher = Watcher::new(Profile::default(), strictness);
        let life = live(&mut watcher, sittings);
        if life.judged == 0.0 {
            continue;
        }
        let others = people[..index].iter().chain(&people[index + 1..]);
        let theirs: Vec<_> = others
            .flat_map(|other| take_over(&watcher, other))
            .collect();
        owners.push(Person {
            hours_judged: life.judged / 3600.0,
            false_locks: life.locks.len(),
            patience: watcher.trust().patience(),
            outlook: watcher.outlook(),
            median_seconds_to_lock: median(theirs.iter().map(|t| t.after_a_pause)),
        });
        lives.push(life);
        takeovers.extend(theirs);
    }
    takeovers.first()?;
    let hours_judged = owners.iter().map(|owner| owner.hours_judged).sum();
    let false_locks = owners.iter().map(|owner| owner.false_locks).sum();
    let early = lives.iter().map(Life::locks_in_first_half).sum();
    Some(Figures {
        hours_to_learn: median(lives.iter().map(|life| life.learning))? / 3600.0,
        hours_judged,
        false_locks,
        false_locks_in_40_hours: 40.0 * false_locks as f64 / hours_judged,
        false_locks_by_half: [early, false_locks - early],
        people_never_locked: lives.iter().filter(|life| life.locks.is_empty()).count(),
        takeovers: takeovers.len(),
        after_a_pause: Locks::of(&takeovers, |t| t.after_a_pause),
        without_a_pause: Locks::of(&takeovers, |t| t.without_a_pause),
        again_after_a_late_unlock: Locks::of(&takeovers, |t| t.again_after_a_late_unlock),
        again_after_a_quick_unlock: Locks::of(&takeovers, |t| t.again_after_a_quick_unlock),
        percent_that_taught: percent(&takeovers, |t| t.has_taught),
        people: owners,
    })
}

impl Locks {
    fn of(takeovers: &[Takeover], lasted: fn(&Takeover) -> f64) -> Self {
        let within = |seconds| percent(takeovers, |takeover| lasted(takeover) <= seconds);
        Self {
            median_seconds_to_lock: median(takeovers.iter().map(lasted)),
            percent_locked_in_2_minutes: within(120.0),
            percent_locked_in_10_minutes: within(600.0),
            percent_locked_in_30_minutes: within(GIVE_UP),
        }
    }
}

impl Life {
    fn locks_in_first_half(&self) -> usize {
        self.locks.partition_point(|&at| at <= self.judged / 2.0)
    }
}

/// The owner unlocks at once after each false lock.
fn live(watcher: &mut Watcher, sittings: &[Vec<Action>]) -> Life {
    let mut life = Life::default();
    for sitting in sittings {
        watcher.change_clock();
        for (seconds, action) in action::timed(sitting) {
            match watcher.profile().can_judge() {
                true => life.judged += seconds,
                false => life.learning += seconds,
            }
            if watcher.observe(Kind::Mouse, action) {
                life.locks.push(life.judged);
                watcher.raise_alarm();
                unlock_after(watcher, 0.0);
            }
        }
    }
    life
}

/// A stranger who comes again does so with their next sitting.
fn take_over(owners: &Watcher, stranger: &[Vec<Action>]) -> Vec<Takeover> {
    let takeover = |index: usize| {
        let (first, next) = (&stranger[index], &stranger[(index + 1) % stranger.len()]);
        let mut late = owners.clone();
        late.change_clock();
        let mut seamless = late.clone();
        seamless.log_in(first.first().map_or(0.0, |action| action.span().0));
        let after_a_pause = visit(&mut late, first);
        let mut quick = late.clone();
        if after_a_pause.is_finite() {
            unlock_after(&mut late, PAUSE);
            unlock_after(&mut quick, 0.0);
        }
        let again = |mut watcher: Watcher| {
            watcher.change_clock();
            visit(&mut watcher, next)
        };
        Takeover {
            after_a_pause,
            without_a_pause: visit(&mut seamless, first),
            has_taught: late.lessons() > owners.lessons(),
            again_after_a_late_unlock: again(late),
            again_after_a_quick_unlock: again(quick),
        }
    };
    (0..stranger.len().min(SITTINGS)).map(takeover).collect()
}

/// Seconds until the alarm. Infinite if the sitting ends first.
fn visit(watcher: &mut Watcher, sitting: &[Action]) -> f64 {
    let mut lasted = 0.0;
    for (seconds, action) in action::timed(sitting) {
        lasted += seconds;
        if lasted > GIVE_UP {
            break;
        }
        if watcher.observe(Kind::Mouse, action) {
            watcher.raise_alarm();
            return lasted;
        }
    }
    f64::INFINITY
}

fn unlock_after(watcher: &mut Watcher, seconds: f64) {
    if let Some(alarm) = watcher.alarm_time() {
        watcher.unlock(alarm + seconds);
    }
}

fn percent(takeovers: &[Takeover], counts: impl Fn(&Takeover) -> bool) -> f64 {
    let count = takeovers.iter().filter(|takeover| counts(takeover)).count();
    100.0 * count as f64 / takeovers.len() as f64
}

/// `None` if there are no values, or most are infinite.
fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    let middle = values.get(values.len() / 2).copied();
    middle.filter(|middle| middle.is_finite())
}
