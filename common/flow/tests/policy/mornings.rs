//! A bad morning is one unbroken sitting.

use mousedyn_flow::settings::Settings;
use mousedyn_model::verifier::{FEWEST, MOST};

use crate::fake::{Act, OWNER, STRANGER, Visit, Visitor, World};

fn by_default() -> World {
    let mut world = World::new();
    world.settings = Settings::default();
    world
}

fn with(name: &str, value: &str) -> World {
    let mut world = World::new();
    let arguments = [(name.to_owned(), value.to_owned())];
    world.settings = Settings::default().overridden(&arguments).unwrap();
    world
}

fn tries_shown(visit: &Visit) -> Vec<Option<u32>> {
    let shown = visit.visitor.shown.iter();
    let mut tries: Vec<_> = shown.map(|(_, facts)| facts.tries_left).collect();
    tries.dedup();
    tries
}

#[test]
fn one_password_brings_three_tries_on_one_screen_and_then_a_code() {
    let mut world = by_default();
    let visit = world.visit(Visitor::new(STRANGER));
    assert_eq!(tries_shown(&visit), [None, Some(2), Some(1)]);
    assert_eq!((visit.visitor.seats_taken, world.counted()), (1, 3));
    assert_eq!(world.kept().history.days[0].failed, 3);
    let misses = visit
        .said
        .iter()
        .filter(|line| line.contains("did not match"));
    assert_eq!(misses.count(), 3);
    assert!(visit.heard("told MissedLast") && visit.heard("asked for a code"));

    let mut world = by_default();
    let code = world.codes[0].clone();
    assert!(
        world
            .visit(Visitor::new(STRANGER).typing(&code))
            .is_admitted
    );
}

#[test]
fn the_tries_that_are_shown_end_where_the_wait_begins() {
    let mut world = World::new();
    world.visit(Visitor::new(STRANGER));
    world.settings = with("max-tries", "5").settings;
    let visit = world.visit(Visitor::new(STRANGER));
    assert_eq!(tries_shown(&visit), [Some(2), Some(1)]);
    assert!(visit.outcome.contains("after 3 failed tries"));
}

#[test]
fn a_match_at_the_second_try_admits_and_only_it_is_learned() {
    let mut world = by_default();
    let waking = Visitor::new(STRANGER).at("movement 0", Act::HandTo(STRANGER));
    let visit = world.visit(waking.at("greeting", Act::HandTo(OWNER)));
    assert!(visit.is_admitted && !visit.heard("asked"));
    assert_eq!((world.counted(), world.learned()), (0, Some(1)));
}

#[test]
fn progress_promises_eight_and_then_no_less_than_the_most() {
    let longer = (3..200).find_map(|person| {
        let mixed =
            Visitor::new(OWNER).at(&format!("movement {}", person % 8), Act::HandTo(person));
        Some(World::new().visit(mixed)).filter(|visit| visit.saw("movement 9"))
    });
    for (progress, _) in longer.unwrap().visitor.shown {
        let of = if progress.done < FEWEST { FEWEST } else { MOST };
        assert_eq!(progress.of, of);
    }
}

#[test]
fn a_slow_hand_that_keeps_moving_gets_its_verdict() {
    let slow = Visitor {
        slowness: 4.0,
        ..Visitor::new(OWNER)
    };
    let visit = with("timeout", "5").visit(slow);
    assert!(visit.saw("movement 7") && !visit.heard("timed out"));
}

#[test]
fn the_last_twenty_seconds_are_counted_down() {
    let visit = by_default().visit(Visitor::new(OWNER).at("movement 2", Act::WalkAway));
    let shown = visit.visitor.shown.iter();
    let seconds: Vec<_> = shown.filter_map(|(_, facts)| facts.seconds_left).collect();
    assert_eq!(seconds, (1..=20).rev().collect::<Vec<_>>());
    assert_eq!(visit.outcome, "refused: timed out");
}

#[test]
fn a_miss_that_the_same_password_makes_good_is_not_reported() {
    let mut world = by_default();
    let waking = Visitor::new(STRANGER).at("movement 0", Act::HandTo(STRANGER));
    let first = world.visit(waking.at("greeting", Act::HandTo(OWNER)));
    let later = world.visit(Visitor::new(OWNER));
    assert!(!first.heard("told") && !later.heard("told"));
    assert_eq!(world.kept().history.days[0].failed, 1);
}
