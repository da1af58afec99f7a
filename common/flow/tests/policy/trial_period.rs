//! A trial period turns nobody away, and shows who would have been.

use mousedyn_flow::seat::Key;

use crate::fake::{Act, OWNER, STRANGER, Visitor, World};

fn on_trial() -> World {
    let mut world = World::new();
    world.is_audit = true;
    world
}

fn passed_and_failed(world: &World) -> (u32, u32) {
    let day = world.kept().history.days[0];
    (day.passed, day.failed)
}

#[test]
fn it_counts_no_try_takes_no_code_and_opens_no_menu() {
    let mut world = on_trial();
    let visit = world.visit(Visitor::new(STRANGER));
    assert!(visit.heard("(audit only)") && visit.heard("is_trial: true"));
    assert_eq!(world.kept().tries.unreported().0, 0);
    assert!(
        !world
            .visit(Visitor::new(OWNER).escaping("greeting"))
            .heard("asked")
    );
    assert!(
        !world
            .visit(Visitor::new(OWNER).pressing("greeting", 'm'))
            .saw("menu")
    );
}

#[test]
fn every_outcome_that_enforcement_would_turn_away_counts_as_failed() {
    let mut world = on_trial();
    let owner = || Visitor::new(OWNER);
    world.visit(owner());
    world.visit(Visitor {
        device: None,
        ..owner()
    });
    world.visit(owner().escaping("greeting"));
    world.visit(owner().at("go", Act::WalkAway));
    world.visit(owner().at("movement 3", Act::Press(Key::Interrupt)));
    world.is_local = false;
    world.visit(owner());
    (world.is_local, world.account.name) = (true, "alicia");
    world.visit(owner());
    (world.account.name, world.account.uid) = ("alice", 1005);
    world.visit(owner());
    assert_eq!(passed_and_failed(&world), (1, 7));
}

#[test]
fn a_match_during_what_would_have_been_a_wait_has_not_passed() {
    let mut world = on_trial();
    for person in [STRANGER, STRANGER, STRANGER, OWNER] {
        world.visit(Visitor::new(person));
    }
    assert_eq!(passed_and_failed(&world), (0, 4));
    world.visit(Visitor::new(OWNER));
    assert_eq!(passed_and_failed(&world), (1, 4));
}
