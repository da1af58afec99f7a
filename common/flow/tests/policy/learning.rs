//! The journal of sittings: what goes into it, and what a lesson changes.

use mousedyn_flow::keeping;
use mousedyn_flow::login::Asker;
use mousedyn_flow::settings::Settings;
use mousedyn_flow::store::User;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Voucher;

use crate::fake::{Act, OWNER, POINTER, STRANGER, Visitor, World};

/// The owner, with a hand that has changed beyond recognition.
const CHANGED: u64 = 5;

fn teaching(world: &World, person: u64) -> Visitor {
    let visitor = Visitor::new(person).escaping("greeting");
    visitor.typing(&world.codes[0]).pressing("menu", '3')
}

#[test]
fn a_sitting_has_its_date_pointer_speed_and_voucher() {
    let mut world = World::new();
    world.visit(Visitor::new(OWNER));
    world.date += 86_400;
    world.visit(teaching(&world, OWNER).pressing("lesson 0", '+'));
    let faster = Kind::Mouse.usual_speed().times(1.25);
    let facts = world.sittings().into_iter().map(|one| {
        assert_eq!(one.device.as_deref(), Some(POINTER));
        (world.date - one.date, one.speed, one.voucher)
    });
    assert_eq!(
        facts.collect::<Vec<_>>(),
        [
            (86_400, None, Voucher::Match),
            (0, Some(faster), Voucher::Code)
        ]
    );
}

#[test]
fn a_changed_hand_is_admitted_after_a_lesson_until_that_is_taken_back() {
    let mut world = World::new();
    assert!(!world.visit(Visitor::new(CHANGED)).is_admitted);
    assert!(world.visit(teaching(&world, CHANGED)).heard("told Taught"));
    let next = world.visit(Visitor::new(CHANGED));
    assert!(next.is_admitted && next.heard("told of 1 Taught"));
    assert!(!world.visit(Visitor::new(STRANGER)).is_admitted);
    assert!(world.visit(Visitor::new(OWNER)).is_admitted);

    let forget = |date| {
        let store = &world.store;
        keeping::forget_since(
            &*store.lock().unwrap(),
            Kind::Mouse.into(),
            date,
            world.date,
        )
    };
    assert_eq!(
        [forget(world.date + 1), forget(world.date)],
        [Ok(Some(0)), Ok(Some(3))]
    );
    assert!(!world.visit(Visitor::new(CHANGED)).is_admitted);
}

#[test]
fn a_match_alone_teaches_no_lesson_and_one_that_is_left_is_not_learned() {
    let mut world = World::new();
    world.settings.learn = false;
    let lucky = Visitor::new(OWNER).pressing("greeting", 'm');
    let visit = world.visit(lucky.pressing("menu", '3'));
    assert!(visit.heard("asked for a code") && !visit.saw("lesson"));
    world.visit(teaching(&world, CHANGED).at("lesson 20", Act::WalkAway));
    assert!(world.sittings().is_empty());
}

#[test]
fn movements_from_before_a_change_of_speed_are_not_learned() {
    let mut world = World::new();
    let visit = world.visit(Visitor::new(OWNER).pressing("movement 7", '-'));
    assert!(visit.is_admitted && world.sittings().is_empty());

    let visit = world.visit(teaching(&world, OWNER).pressing("lesson 10", '-'));
    let screens = visit.visitor.screens.iter();
    assert_eq!(screens.filter(|name| *name == "lesson 5").count(), 2);
    assert_eq!(world.sittings()[0].movements.len(), 24);
}

#[test]
fn the_speed_of_the_last_sitting_is_kept_and_going_back_is_the_enrolled_speed_again() {
    let mut world = World::new();
    let mut speeds = |visitor| {
        let visit = world.visit(visitor);
        assert!(visit.is_admitted);
        let shown = visit.visitor.shown;
        [&shown[0], &shown[shown.len() - 1]].map(|(_, facts)| (100.0 * facts.speed).round())
    };
    assert_eq!(
        speeds(Visitor::new(OWNER).pressing("movement 0", '-')),
        [100.0, 80.0]
    );
    assert_eq!(
        speeds(Visitor::new(OWNER).pressing("movement 0", '+')),
        [80.0, 100.0]
    );
    assert_eq!(world.sittings()[1].speed, None);
}

#[test]
fn after_a_code_one_key_teaches_the_refused_tries_also_at_a_locker() {
    for asker in [Asker::Root, Asker::Locker] {
        for (answer, lessons) in [('n', 0), ('y', 3)] {
            let mut world = World::new();
            (world.settings, world.asker) = (Settings::default(), asker);
            let visitor = Visitor::new(CHANGED).typing(&world.codes[0]);
            let visit = world.visit(visitor.answering("yours", answer));
            assert!(visit.is_admitted && !visit.heard("told of"));
            assert_eq!(visit.saw("menu"), (asker, answer) == (Asker::Root, 'n'));
            let vouchers: Vec<_> = world.sittings().iter().map(|one| one.voucher).collect();
            assert_eq!(vouchers, vec![Voucher::Code; lessons]);
            assert_eq!(
                world.visit(Visitor::new(CHANGED)).is_admitted,
                answer == 'y'
            );
        }
    }
}

#[test]
fn no_code_teaches_tries_that_another_password_brought() {
    let mut world = World::new();
    world.settings = Settings::default();
    let stranger = Visitor::new(STRANGER).typing("wrong");
    assert!(!world.visit(stranger).saw("yours"));
    let visit = world.visit(Visitor::new(OWNER).typing(&world.codes[0]));
    assert!(visit.is_admitted && !visit.saw("yours") && world.sittings().is_empty());
}
