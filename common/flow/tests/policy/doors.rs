//! Askers that are not root, and places other than the caller's own console.

use mousedyn_flow::host::Place;
use mousedyn_flow::login::{Asker, Door};
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::seat::Key;
use mousedyn_flow::settings::Settings;

use crate::fake::{Act, OWNER, STRANGER, Visitor, World};

fn asked_by(asker: Asker, mut world: World) -> World {
    (world.asker, world.place) = (asker, Place::Spare);
    world
}

#[test]
fn a_spare_console_does_nothing_until_the_person_agrees() {
    let mut world = asked_by(Asker::Locker, World::new());
    let in_mid_click = Visitor::new(OWNER).at("greeting", Act::Click);
    for _ in 0..4 {
        let visitor = in_mid_click.clone().at("greeting", Act::Press(Key::Enter));
        let visit = world.visit(visitor.at("greeting", Act::WalkAway));
        assert_eq!(visit.visitor.screens, ["greeting"]);
        assert!(visit.heard("gave up the place") && visit.heard("asked for a code"));
    }
    assert_eq!(world.kept().tries.unreported().0, 0);
    assert!(world.visit(Visitor::new(OWNER)).is_admitted);
}

#[test]
fn a_locker_counts_and_reports_but_learns_and_changes_nothing() {
    let mut world = asked_by(Asker::Locker, World::new());
    world.visit(Visitor::new(STRANGER));
    let matched = world.visit(Visitor::new(OWNER).pressing("greeting", 'm'));
    assert!(matched.is_admitted && matched.heard("told of 1 FailedTries"));
    let by_code = Visitor::new(STRANGER).escaping("greeting");
    let by_code = world.visit(by_code.typing(&world.codes[0]));
    assert!(by_code.is_admitted && !by_code.saw("menu") && !matched.saw("menu"));
    world.store.kept.borrow_mut().codes = Codes::default();
    assert!(!world.visit(Visitor::new(OWNER)).saw("codes"));
    assert_eq!(world.learned(), Some(0));
}

#[test]
fn a_locker_enrolls_nobody_and_a_command_in_a_window_only_those_who_must() {
    let sees_offer = |asker, place, is_required| {
        let mut world = World::empty();
        (world.asker, world.place) = (asker, place);
        if place == Place::Window {
            world.door = Door::Command;
        }
        world.settings.offer_enrollment = vec!["alice".to_owned()];
        if is_required {
            world.settings.require_enrollment = vec!["alice".to_owned()];
        }
        let visit = world.visit(Visitor::new(OWNER).escaping("offer"));
        visit.saw("offer")
    };
    assert!(!sees_offer(Asker::Locker, Place::Spare, true));
    assert!(!sees_offer(Asker::Root, Place::Window, false));
    assert!(sees_offer(Asker::Root, Place::Window, true));
    assert!(sees_offer(Asker::Root, Place::Spare, false));
}

#[test]
fn a_rehearsal_is_one_counted_try_and_waits_like_any_other() {
    let mut world = asked_by(Asker::Rehearsal, World::new());
    world.settings = Settings::default();
    for counted in 1..=3 {
        assert!(!world.visit(Visitor::new(STRANGER)).heard("asked"));
        assert_eq!(world.counted(), counted);
    }
    let waiting = world.visit(Visitor::new(OWNER).typing(&world.codes[0]));
    assert!(waiting.heard("told no task") && !waiting.is_admitted && !waiting.saw("greeting"));
}

#[test]
fn a_locker_on_trial_is_no_free_place_to_practise_and_ends_no_wait_at_other_doors() {
    let mut world = World::new();
    for _ in 0..3 {
        world.visit(Visitor::new(STRANGER));
    }
    let mut world = asked_by(Asker::Locker, world);
    (world.is_audit, world.around.is_enforcing) = (true, true);
    assert!(
        world
            .visit(Visitor::new(OWNER))
            .heard("told of 3 FailedTries")
    );
    assert_eq!(world.counted(), 3);
    let has_task = [(); 5].map(|()| world.visit(Visitor::new(STRANGER)).saw("movement 0"));
    assert_eq!(has_task, [true, true, true, false, false]);
    assert_eq!(world.kept().history.days[0].failed, 6);
}

#[test]
fn beside_a_door_that_enforces_a_greeter_on_trial_keeps_the_waits_too() {
    let mut world = World::new();
    (world.is_audit, world.around.is_enforcing) = (true, true);
    let has_task = [(); 4].map(|()| world.visit(Visitor::new(STRANGER)).saw("greeting"));
    assert_eq!(has_task, [true, true, true, false]);
}

#[test]
fn a_command_asks_for_the_code_itself_where_the_machine_has_no_pointer() {
    for door in [Door::Command, Door::Screen] {
        let mut world = World::new();
        (world.door, world.place) = (door, Place::Spare);
        let visit = world.visit(Visitor {
            device: None,
            ..Visitor::new(OWNER)
        });
        assert_eq!(visit.heard("gave up the place"), door == Door::Command);
    }
}

#[test]
fn ctrl_c_after_a_code_still_cancels_the_command() {
    for (person, screen) in [(OWNER, "menu"), (STRANGER, "yours")] {
        let mut world = World::new();
        world.settings = Settings::default();
        let visitor = Visitor::new(person).typing(&world.codes[0]);
        let visitor = if person == OWNER {
            visitor.escaping("greeting")
        } else {
            visitor
        };
        assert!(
            world
                .visit(visitor.at(screen, Act::Press(Key::Interrupt)))
                .heard("interrupted the command")
        );
    }
}
