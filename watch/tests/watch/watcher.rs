//! Trust and learning, without a service around them.

use std::sync::LazyLock;

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_model::recording::{Event, Row};
use mousedyn_model::template::Strictness;
use mousedyn_watchd::action::actions;
use mousedyn_watchd::watcher::{Finding, Profile, Source, Watcher};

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
    let is_alarm = |action| watcher.observe(kind, action) == Some(Finding::OutOfTrust);
    actions(rows).iter().any(is_alarm)
}

fn later(mut rows: Vec<Row>, seconds: f64) -> Vec<Row> {
    rows.iter_mut().for_each(|row| row.time += seconds);
    rows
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
    watcher.reprieve();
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
    for (watcher, pause) in [(&mut hurried, 100.0), (&mut patient, 1e6)] {
        raises_alarm(watcher, Kind::Mouse, &stranger().point(1, 60));
        raises_alarm(watcher, Kind::Mouse, &later(stranger().point(2, 60), pause));
    }
    assert!(hurried.trust().level() < 0.6);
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
        let mut visit = stranger().point(1, 12);
        for row in &mut visit {
            if let Event::Release(_, at) = &mut row.event {
                at.x += pixels;
            }
        }
        let mut watcher = LEARNED.clone();
        raises_alarm(&mut watcher, Kind::Mouse, &owner().point(4, 120));
        raises_alarm(&mut watcher, Kind::Mouse, &visit);
        assert!((0.75..1.0).contains(&watcher.trust().level()));
        let before = watcher.lessons();
        raises_alarm(&mut watcher, Kind::Mouse, &owner().point(5, 300));
        assert!(watcher.lessons() > before + 12);
        watcher.profile().clone()
    };
    assert!(profile_after_visit(0.0) == profile_after_visit(1.0));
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
        owner().point(5, 48),
    ];
    raises_alarm(&mut watcher, Kind::Mouse, &in_turn(work.into_iter()));
    assert!(watcher.profile().progress(Source::Keys) > 0.5);
}
