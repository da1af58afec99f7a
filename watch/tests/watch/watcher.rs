//! Trust and learning, without a service around them.

use std::sync::LazyLock;

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_model::recording::{Event, Row};
use mousedyn_model::template::Strictness;
use mousedyn_tests::worker::Worker;
use mousedyn_watchd::action::actions;
use mousedyn_watchd::watcher::{Profile, Source, Watcher};

use crate::{owner, stranger};

/// It has learned the owner's mouse, by watching.
pub static LEARNED: LazyLock<Watcher> = LazyLock::new(|| {
    let mut watcher = Watcher::new(Profile::default(), Strictness::Balanced);
    assert!(!raises_alarm(
        &mut watcher,
        Kind::Mouse,
        &owner().point(1, 3200)
    ));
    assert_eq!(
        watcher.profile().progress(Source::Pointer(Kind::Mouse)),
        1.0
    );
    Watcher::new(watcher.profile().clone(), Strictness::Balanced)
});

pub fn raises_alarm(watcher: &mut Watcher, kind: Kind, rows: &[Row]) -> bool {
    let is_alarm = |action| watcher.observe(kind, action);
    actions(rows).iter().any(is_alarm)
}

fn pointing_score(watcher: &Watcher) -> f64 {
    watcher.opinion(Source::Pointer(Kind::Mouse)).unwrap().score
}

fn later(mut rows: Vec<Row>, seconds: f64) -> Vec<Row> {
    rows.iter_mut().for_each(|row| row.time += seconds);
    rows
}

/// The same work with every click slipping by so much, which shows in any profile that learns it.
fn slipping(mut rows: Vec<Row>, pixels: f64) -> Vec<Row> {
    for row in &mut rows {
        if let Event::Release(_, at) = &mut row.event {
            at.x += pixels;
        }
    }
    rows
}

/// Plays these rows until the alarm, and gives the number of actions that it took.
fn alarm_after(watcher: &mut Watcher, rows: &[Row]) -> usize {
    let is_alarm = |action| watcher.observe(Kind::Mouse, action);
    let count = actions(rows).iter().position(is_alarm).expect("an alarm");
    watcher.raise_alarm();
    count
}

fn unlock_after(watcher: &mut Watcher, seconds: f64) -> bool {
    watcher.unlock(watcher.alarm_time().unwrap() + seconds)
}

#[test]
fn the_owner_is_trusted_and_goes_on_being_learned() {
    let mut watcher = LEARNED.clone();
    assert!(!raises_alarm(
        &mut watcher,
        Kind::Mouse,
        &owner().point(2, 1000)
    ));
    assert!(watcher.trust().level() > 0.9);
    assert!(watcher.lessons() > 50);
}

#[test]
fn a_stranger_runs_out_of_trust_and_teaches_nothing() {
    let mut watcher = LEARNED.clone();
    assert!(raises_alarm(
        &mut watcher,
        Kind::Mouse,
        &stranger().point(1, 280)
    ));
    // While locking is off they go on, and type as well, which cannot be judged yet.
    watcher.raise_alarm();
    assert!(!raises_alarm(
        &mut watcher,
        Kind::Mouse,
        &stranger().write(1, 3000)
    ));
    assert!(raises_alarm(
        &mut watcher,
        Kind::Mouse,
        &stranger().point(2, 200)
    ));
    assert!(watcher.profile() == LEARNED.profile());
}

#[test]
fn a_pause_leaves_trust_where_it_was() {
    let (mut hurried, mut patient) = (LEARNED.clone(), LEARNED.clone());
    for (watcher, pause) in [(&mut hurried, 50.0), (&mut patient, 1e6)] {
        raises_alarm(watcher, Kind::Mouse, &stranger().point(1, 30));
        raises_alarm(watcher, Kind::Mouse, &later(stranger().point(2, 30), pause));
    }
    assert!((0.1..0.6).contains(&hurried.trust().level()));
    assert!((hurried.trust().level() - patient.trust().level()).abs() < 1e-6);
}

#[test]
fn a_new_device_is_learned_only_while_a_known_one_vouches_for_it() {
    let progress_if_mouse_follows_after = |pause: f64| {
        let mut watcher = LEARNED.clone();
        let pad = owner().point(2, 60);
        let end = pad[pad.len() - 1].time;
        raises_alarm(&mut watcher, Kind::Touchpad, &pad);
        assert!(watcher.profile() == LEARNED.profile());
        raises_alarm(
            &mut watcher,
            Kind::Mouse,
            &later(owner().point(4, 120), end + pause),
        );
        watcher.profile().progress(Source::Pointer(Kind::Touchpad))
    };
    assert!(progress_if_mouse_follows_after(5.0) > 0.0);
    assert_eq!(progress_if_mouse_follows_after(3600.0), 0.0);
}

/// `steps` in a row, each a second after the one before.
fn in_turn(steps: impl Iterator<Item = Vec<Row>>) -> Vec<Row> {
    steps.fold(Vec::new(), |mut all, step| {
        let end = all.last().map_or(0.0, |row: &Row| row.time);
        all.extend(later(step, end + 1.0));
        all
    })
}

#[test]
fn the_mouse_of_someone_who_types_little_is_learned_after_their_keys() {
    let mut watcher = Watcher::new(Profile::default(), Strictness::Balanced);
    raises_alarm(&mut watcher, Kind::Mouse, &owner().write(0, 1600));
    assert_eq!(watcher.profile().progress(Source::Keys), 1.0);
    let spell = |sitting| [owner().point(sitting, 400), owner().write(sitting, 100)];
    let work = in_turn((1..=13).flat_map(spell));
    assert!(!raises_alarm(&mut watcher, Kind::Mouse, &work));
    let mouse = Source::Pointer(Kind::Mouse);
    assert_eq!(watcher.profile().progress(mouse), 1.0);
}

#[test]
fn a_visit_too_short_to_raise_doubt_teaches_nothing() {
    let profile_after_visit = |pixels: f64| {
        let visit = slipping(stranger().point(1, 12), pixels);
        let mut watcher = LEARNED.clone();
        raises_alarm(&mut watcher, Kind::Mouse, &owner().point(4, 240));
        raises_alarm(&mut watcher, Kind::Mouse, &visit);
        assert!(watcher.trust().level() >= 0.75 && pointing_score(&watcher) < 0.0);
        let before = watcher.lessons();
        raises_alarm(&mut watcher, Kind::Mouse, &owner().point(5, 300));
        assert!(watcher.lessons() > before + 12);
        watcher.profile().clone()
    };
    // Both slip more than the owner ever does, so they are judged alike and would be stored apart.
    assert!(profile_after_visit(1.0) == profile_after_visit(1.5));
}

#[test]
fn a_mouse_jiggler_teaches_nothing() {
    let report = |count: u32| {
        let (stroke, step) = (count / 8, f64::from(count % 8));
        let x = 20.0 * if stroke % 2 == 0 { step } else { 7.0 - step };
        Row {
            time: f64::from(2 * stroke) + step / 8.0,
            event: Event::Move(Point::new(x, 0.0)),
        }
    };
    let mut watcher = Watcher::new(Profile::default(), Strictness::Balanced);
    let jiggling: Vec<_> = (0..8 * 600).map(report).collect();
    assert!(actions(&jiggling).len() > 500);
    raises_alarm(&mut watcher, Kind::Mouse, &jiggling);
    assert!(watcher.profile() == &Profile::default());
}

#[test]
fn a_stroke_that_is_known_late_makes_no_absence() {
    let mut watcher = LEARNED.clone();
    let mut nudge = owner().point(2, 1);
    nudge.retain(|row| matches!(row.event, Event::Move(_)));
    // The nudge ends only when the mouse moves again, after six minutes of typing.
    let work = [
        owner().point(4, 60),
        nudge,
        owner().write(1, 2000),
        owner().point(5, 96),
    ];
    raises_alarm(&mut watcher, Kind::Mouse, &in_turn(work.into_iter()));
    assert!(watcher.profile().progress(Source::Keys) > 0.5);
}

/// The simulated stranger stands in for the owner's second way of working.
#[test]
fn false_locks_teach_a_second_way_of_working_until_it_is_left_alone() {
    let locks_when_unlocked_after = |seconds| {
        let mut watcher = LEARNED.clone();
        let is_locked = |&sitting: &u64| {
            watcher.change_clock();
            let is_alarm = raises_alarm(&mut watcher, Kind::Mouse, &stranger().point(sitting, 300));
            if is_alarm {
                watcher.raise_alarm();
                unlock_after(&mut watcher, seconds);
            }
            is_alarm
        };
        let locks: Vec<_> = (1..=12).filter(is_locked).collect();
        (locks, watcher)
    };
    let (locks, watcher) = locks_when_unlocked_after(20.0);
    assert!(
        locks[0] == 1 && locks.iter().all(|&sitting| sitting <= 6),
        "{locks:?}"
    );
    assert!(watcher.trust().patience() > LEARNED.trust().patience());
    assert!(pointing_score(&watcher) > 0.0);

    let (locks, watcher) = locks_when_unlocked_after(45.0);
    assert_eq!(locks.len(), 12);
    assert!(watcher.profile() == LEARNED.profile());
}

#[test]
fn only_the_first_unlock_with_nothing_in_between_shows_an_alarm_to_be_false() {
    let logs_in: fn(&mut Watcher) = |watcher| watcher.log_in(0.0);
    let changes_hands: fn(&mut Watcher) = Watcher::interrupt;
    let unlocks_late: fn(&mut Watcher) = |watcher| assert!(!unlock_after(watcher, 100.0));
    for between in [logs_in, changes_hands, unlocks_late] {
        let mut watcher = LEARNED.clone();
        alarm_after(&mut watcher, &stranger().point(1, 280));
        between(&mut watcher);
        assert!(!unlock_after(&mut watcher, 5.0));
        assert!(watcher.profile() == LEARNED.profile());
    }
}

#[test]
fn a_stranger_who_left_before_a_false_lock_is_not_learned_with_it() {
    let profile_after_visit = |pixels: f64| {
        let mut watcher = LEARNED.clone();
        let visit = slipping(stranger().point(1, 21), pixels);
        assert!(!raises_alarm(&mut watcher, Kind::Mouse, &visit));
        let back = visit[visit.len() - 1].time + 70.0;
        alarm_after(&mut watcher, &later(Worker::new(3).point(1, 280), back));
        assert!(unlock_after(&mut watcher, 10.0));
        assert!(watcher.lessons() > 3);
        watcher.profile().clone()
    };
    assert!(profile_after_visit(0.0) == profile_after_visit(1.0));
}

#[test]
fn the_owners_credit_ends_with_a_pause_and_has_a_limit_without_one() {
    let lasts_after = |pause: f64| {
        let (mut watcher, work) = (LEARNED.clone(), owner().point(2, 1000));
        raises_alarm(&mut watcher, Kind::Mouse, &work);
        let start = work[work.len() - 1].time + pause;
        alarm_after(&mut watcher, &later(stranger().point(1, 400), start))
    };
    let (paused, seamless) = (lasts_after(61.0), lasts_after(1.0));
    assert!(paused < 130 && seamless > 2 * paused, "{paused} {seamless}");
}

#[test]
fn a_stranger_who_pauses_before_any_slice_is_whole_is_locked_out_all_the_same() {
    let mut watcher = LEARNED.clone();
    watcher.log_in(0.0);
    let burst = |count: u64| later(stranger().point(count, 3), 100.0 * count as f64);
    let bursts: Vec<_> = (1..40).flat_map(burst).collect();
    assert!(raises_alarm(&mut watcher, Kind::Mouse, &bursts));
}
