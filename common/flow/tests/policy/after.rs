//! What follows a login: learning, reports, and who may change what.

use mousedyn_flow::keeping;
use mousedyn_flow::login::Door;
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::seat::Key;
use mousedyn_flow::store::{Cause, User};

use crate::fake::{Act, OWNER, STRANGER, Visitor, World};

/// To the flow, a stranger who has been lucky is the owner without the codes.
fn lucky() -> Visitor {
    Visitor::new(OWNER).pressing("greeting", 'm')
}

fn with_code(world: &World, index: usize) -> Visitor {
    let visitor = Visitor::new(STRANGER).escaping("greeting");
    visitor.typing(&world.codes[index])
}

#[test]
fn only_a_match_in_a_login_that_wholly_succeeds_is_learned() {
    let mut world = World::new();
    world.does_finish = false;
    world.visit(Visitor::new(OWNER));
    world.does_finish = true;
    world.visit(Visitor::new(STRANGER));
    world.visit(with_code(&world, 0));
    world.settings.learn = false;
    world.visit(Visitor::new(OWNER));
    assert_eq!(world.learned(), Some(0));
    world.settings.learn = true;
    world.visit(Visitor::new(OWNER));
    assert_eq!(world.learned(), Some(1));
}

#[test]
fn a_miss_that_another_module_lets_in_clears_nothing_and_opens_no_menu() {
    let mut world = World::new();
    let visit = world.visit(Visitor::new(STRANGER).pressing("greeting", 'm'));
    assert!(visit.has_session && !visit.saw("menu") && !visit.heard("told of"));
    assert_eq!(world.counted(), 1);
}

#[test]
fn failures_are_reported_at_later_logins_too() {
    let mut world = World::new();
    world.visit(Visitor::new(STRANGER));
    world.visit(Visitor::new(STRANGER));
    let mut is_told = || {
        world.date += 86_400;
        world
            .visit(Visitor::new(OWNER))
            .heard("told of 2 FailedTries")
    };
    assert_eq!(
        [(); 6].map(|()| is_told()),
        [true, true, true, true, true, false]
    );
    assert_eq!(world.kept().history.notices.len(), 1);
}

#[test]
fn on_a_full_disk_the_failures_are_told_and_stay_to_be_told() {
    let mut world = World::new();
    world.visit(Visitor::new(STRANGER));
    world.spoil("set_history", Cause::Disk);
    for _ in 0..2 {
        assert!(
            world
                .visit(Visitor::new(OWNER))
                .heard("told of 1 FailedTries")
        );
    }
}

#[test]
fn a_match_alone_changes_neither_the_template_nor_the_codes() {
    for (choice, code) in [
        ('1', None),
        ('2', None),
        ('1', Some("wrong")),
        ('2', Some("wrong")),
    ] {
        let mut world = World::new();
        let visitor = code
            .into_iter()
            .fold(lucky().pressing("menu", choice), Visitor::typing);
        let visit = world.visit(visitor);
        assert!(visit.saw("menu") && visit.heard("asked for a code"));
        assert!(!visit.saw("welcome") && !visit.saw("codes"));
        assert_eq!(world.mouse().enrolled, 1);
        assert!(world.takes(&world.codes[0].clone()));
    }
}

#[test]
fn the_menu_opens_for_m_or_a_code_and_only_at_the_console() {
    let mut world = World::new();
    assert!(!world.visit(Visitor::new(OWNER)).saw("menu"));
    assert!(world.visit(with_code(&world, 0)).saw("menu"));
    world.is_local = false;
    let visit = world.visit(with_code(&world, 1));
    assert!(visit.is_admitted && !visit.heard("Unchanged"));
}

#[test]
fn with_a_code_the_codes_can_be_changed_and_later_logins_say_so() {
    let mut world = World::new();
    let old = world.codes.clone();
    let visit = world.visit(lucky().pressing("menu", '2').typing(&old[0]));
    assert!(world.takes(&visit.visitor.codes_shown[0]) && !world.takes(&old[1]));
    for _ in 0..2 {
        let visit = world.visit(Visitor::new(OWNER));
        assert!(visit.heard("told of 1 NewCodes") && visit.heard("told of 1 CodeUsed"));
    }
}

#[test]
fn the_old_codes_last_until_the_new_ones_are_confirmed() {
    let too_soon = [Key::Enter, Key::Character('y'), Key::Character('2')].map(Act::Press);
    for ending in [Act::WalkAway, Act::SwitchAway, Act::Press(Key::Escape)] {
        let mut world = World::new();
        let visitor = with_code(&world, 0).pressing("menu", '2');
        let acts = too_soon.into_iter().chain([ending]);
        let visit = world.visit(acts.fold(visitor, |visitor, act| visitor.at("codes", act)));
        assert!(visit.heard("CodesNotKept") && !world.takes(&visit.visitor.codes_shown[0]));
        assert!(world.takes(&world.codes[1].clone()));
    }
}

#[test]
fn a_change_that_cannot_be_noted_is_not_made() {
    let mut world = World::new();
    world.spoil("set_history", Cause::Disk);
    assert!(
        world
            .visit(with_code(&world, 0).pressing("menu", '2'))
            .heard("CodesNotKept")
    );
    assert!(world.takes(&world.codes[1].clone()));
}

#[test]
fn no_code_is_spent_at_the_menu_on_a_full_disk() {
    let mut world = World::new();
    world.spoil("reserve", Cause::Disk);
    let visit = world.visit(lucky().pressing("menu", '1').typing(&world.codes[0]));
    assert!(visit.heard("Unchanged") && !visit.heard("asked") && !visit.saw("welcome"));
}

#[test]
fn a_match_brings_first_codes_and_nothing_more() {
    for is_audit in [false, true] {
        let mut world = World::new();
        world.is_audit = is_audit;
        world.store.kept.borrow_mut().codes = Codes::default();
        assert!(!world.visit(Visitor::new(STRANGER)).saw("codes"));
        let visit = world.visit(lucky());
        assert!(!visit.saw("menu"));
        assert!(world.visit(Visitor::new(OWNER)).heard("told of 1 NewCodes"));
        world.is_audit = false;
        assert!(world.takes(&visit.visitor.codes_shown[0]));
    }
}

#[test]
fn a_match_brings_no_codes_where_they_are_used_up_or_damaged() {
    let mut world = World::new();
    for index in 0..8 {
        world.visit(with_code(&world, index));
    }
    let visit = world.visit(lucky().pressing("menu", '2'));
    assert!(visit.heard("NoCodesLeft") && !visit.saw("codes"));
    world.spoil("codes", Cause::Damaged);
    let visit = world.visit(lucky().pressing("menu", '2'));
    assert!(visit.is_admitted && visit.has_session && !visit.saw("codes"));
}

#[test]
fn enrolling_over_a_template_asks_first_and_is_reported() {
    let mut world = World::new();
    let declined = world.visit(
        with_code(&world, 0)
            .pressing("menu", '1')
            .escaping("replace"),
    );
    assert!(declined.saw("replace") && !declined.saw("round"));
    assert_eq!(world.mouse().enrolled, 1);
    world.visit(with_code(&world, 1).pressing("menu", '1'));
    assert_eq!(world.mouse().enrolled, world.date);
    assert!(
        world
            .visit(Visitor::new(STRANGER))
            .heard("told of 1 NewEnrollment")
    );
}

#[test]
fn a_command_reports_nothing_and_roots_reset_clears_what_is_to_be_reported() {
    let mut world = World::new();
    world.visit(Visitor::new(STRANGER));
    world.door = Door::Command;
    assert!(!world.visit(Visitor::new(OWNER)).heard("told"));
    world.door = Door::Screen;
    assert!(
        world
            .visit(Visitor::new(OWNER))
            .heard("told of 1 FailedTries")
    );
    world.visit(Visitor::new(STRANGER));
    assert!(
        world
            .visit(Visitor::new(OWNER))
            .heard("told of 2 FailedTries")
    );
    world.visit(Visitor::new(STRANGER));
    keeping::reset(&*(&world.store).lock().unwrap()).unwrap();
    assert!(!world.visit(Visitor::new(OWNER)).heard("told"));
}
