//! Pointers that drift, get bumped and drop out.

use mousedyn_flow::host::Place;
use mousedyn_model::device::Kind;

use crate::fake::{Act, OWNER, Visitor, World};

fn beside(kind: Kind, drift: f64) -> Visitor {
    Visitor {
        spare: Some((kind, drift)),
        ..Visitor::new(OWNER)
    }
}

#[test]
fn a_pointer_that_drifts_is_not_picked_and_keeps_no_screen_open() {
    for drift in [80.0, 1000.0] {
        let mut world = World::new();
        let visit = world.visit(beside(Kind::Mouse, drift));
        assert!(visit.is_admitted && !visit.saw("sweeps"));
        let visit = world.visit(beside(Kind::Mouse, drift).at("movement 2", Act::WalkAway));
        assert_eq!(visit.outcome, "refused: timed out");
        let menu = beside(Kind::Mouse, drift).pressing("greeting", 'm');
        assert!(
            world
                .visit(menu.at("menu", Act::WalkAway))
                .heard("TimedOut")
        );
    }
}

#[test]
fn the_pointer_that_is_used_takes_over_from_one_that_was_bumped() {
    let mut world = World::new();
    let visit = world.visit(beside(Kind::Mouse, 0.0).at("greeting", Act::BumpSpare));
    assert!(!visit.saw("sweeps") && visit.is_admitted);
    assert_eq!(world.sittings()[0].device, world.mouse().name);

    let mut world = World::empty();
    world.settings.require_enrollment = vec!["alice".to_owned()];
    world.visit(beside(Kind::Touchpad, 0.0).at("welcome", Act::BumpSpare));
    assert!(world.kept().enrollments.keys().eq([&Kind::Mouse.into()]));
}

#[test]
fn once_the_pointer_has_clicked_a_bump_changes_nothing() {
    let visit = World::new().visit(beside(Kind::Mouse, 0.0).at("movement 3", Act::BumpSpare));
    let starts = visit
        .visitor
        .screens
        .iter()
        .filter(|name| *name == "movement 0");
    assert_eq!((starts.count(), visit.saw("sweeps")), (1, false));
}

#[test]
fn a_pointer_that_comes_back_goes_on_where_it_was_at_any_screen_of_a_login() {
    for screen in ["greeting", "sweeps", "go", "movement 0", "movement 5"] {
        let visitor = Visitor::new(OWNER).using("loose", 1.0);
        let visit = World::new().visit(visitor.at(screen, Act::Replug));
        assert!(visit.is_admitted, "{screen}: {}", visit.outcome);
        assert!(visit.visitor.acts.is_empty());
        assert!(
            visit
                .visitor
                .shown
                .is_sorted_by_key(|(progress, _)| progress.done)
        );
    }
}

#[test]
fn a_pointer_that_comes_back_costs_an_enrollment_no_round() {
    let screens = [
        "warm-up",
        "page",
        "round",
        "page",
        "round",
        "trial",
        "movement 3",
    ];
    let visitor = (screens.iter()).fold(Visitor::new(OWNER), |v, at| v.at(at, Act::Replug));
    let mut world = World::empty();
    world.settings.require_enrollment = vec!["alice".to_owned()];
    let visit = world.visit(visitor);
    assert!(visit.has_session && visit.visitor.acts.is_empty() && !visit.saw("paused"));
}

#[test]
fn a_pointer_that_stays_away_leaves_another_pointer_or_a_code() {
    let mut world = World::new();
    let dead = beside(Kind::Mouse, 0.0).at("movement 3", Act::Unplug);
    assert!(world.visit(dead.clone()).heard("asked for a code"));
    assert!(
        world
            .visit(dead.at("unplugged", Act::TakeSpare))
            .is_admitted
    );
}

#[test]
fn one_click_brings_the_first_target() {
    let mut world = World::new();
    world.does_finish = false;
    for _ in 0..20 {
        let visit = world.visit(Visitor::new(OWNER));
        assert_eq!(visit.visitor.screens[..2], ["greeting", "movement 0"]);
    }
}

#[test]
fn the_greeting_waits_a_minute_and_a_half_also_for_a_pointer_that_is_replugged_late() {
    for (seconds, is_admitted) in [(12.0, true), (80.0, true), (91.0, false)] {
        let late = Visitor::new(OWNER).at("greeting", Act::Wait(seconds));
        let visit = World::new().visit(late.at("greeting", Act::Replug));
        assert_eq!(
            visit.is_admitted, is_admitted,
            "{seconds}: {}",
            visit.outcome
        );
    }
}

#[test]
fn a_pointer_that_moves_and_does_not_click_is_told_how() {
    let mut world = World::new();
    let moving = Visitor::new(OWNER).at("greeting", Act::Move);
    let visit = world.visit(moving.at("greeting", Act::Wait(6.0)));
    assert!(visit.saw("hint") && visit.is_admitted);
    let visit = world.visit(Visitor::new(OWNER).at("movement 2", Act::Hover));
    assert!(visit.saw("hint"));
    assert!(!world.visit(Visitor::new(OWNER)).saw("hint"));
}

#[test]
fn clicks_that_hit_nothing_end_a_task_only_in_a_window() {
    for (place, is_admitted) in [(Place::Console, true), (Place::Window, false)] {
        let mut world = World::new();
        world.place = place;
        let visit = world.visit(Visitor::new(OWNER).at("movement 0", Act::ClickBlindly(12)));
        assert_eq!(visit.is_admitted, is_admitted);
        assert_eq!(visit.heard("out of sight"), !is_admitted);
    }
}
