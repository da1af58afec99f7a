//! Several pointers for one owner.

use mousedyn_flow::records::slot::Slot;
use mousedyn_model::device::Kind;

use crate::fake::{Act, OWNER, POINTER, STRANGER, Visit, Visitor, World};

fn at_work(person: u64) -> Visitor {
    Visitor::new(person).using("work", 4.0)
}

fn enrolling(world: &World, visitor: Visitor, code: usize) -> Visitor {
    let visitor = visitor.escaping("greeting").pressing("menu", '1');
    visitor.typing(&world.codes[code])
}

fn enrolled(world: &World) -> Vec<String> {
    let kept = world.kept();
    let all = kept.enrollments.iter();
    all.map(|(slot, one)| format!("{slot} {}", one.name.as_deref().unwrap_or("?")))
        .collect()
}

fn speed(visit: &Visit) -> f64 {
    visit.visitor.shown[0].1.speed
}

fn of_format_1() -> World {
    let world = World::new();
    let mut kept = world.store.kept.borrow_mut();
    kept.caches.clear();
    kept.enrollments
        .values_mut()
        .for_each(|one| one.name = None);
    drop(kept);
    world
}

#[test]
fn a_second_mouse_is_kept_beside_the_first_with_its_own_template_and_speed() {
    // Two people stand in for one hand that moves differently on each.
    let mut world = World::new();
    let second = enrolling(&world, at_work(STRANGER), 0);
    assert!(!world.visit(second).saw("replace"));
    assert_eq!(enrolled(&world), ["mouse simulated", "mouse-2 work"]);
    for (visitor, is_admitted, its_speed) in [
        (Visitor::new(OWNER), true, 1.0),
        (Visitor::new(STRANGER), false, 1.0),
        (at_work(STRANGER), true, 0.25),
        (at_work(OWNER), false, 0.25),
    ] {
        let visit = world.visit(visitor);
        assert_eq!((visit.is_admitted, speed(&visit)), (is_admitted, its_speed));
        assert!(!visit.saw("sweeps"));
    }
}

#[test]
fn an_unknown_mouse_is_swept_and_is_known_once_it_has_matched() {
    let mut world = World::new();
    assert!(!world.visit(at_work(STRANGER)).is_admitted);
    let first = world.visit(at_work(OWNER));
    assert!(first.saw("sweeps") && first.is_admitted);
    let second = world.visit(at_work(OWNER));
    assert!(!second.saw("sweeps") && second.heard("told of 1 NewPointer"));
    let home = world.visit(Visitor::new(OWNER));
    assert_eq!([&first, &second, &home].map(speed), [0.25, 0.25, 1.0]);
    assert_eq!(enrolled(&world), ["mouse simulated"]);
}

#[test]
fn an_unknown_mouse_is_swept_once_for_all_tries_and_keeps_a_speed_that_nearly_fits() {
    let mut world = World::new();
    world.settings = Default::default();
    let visit = world.visit(Visitor::new(STRANGER).using("alike", 1.15));
    let sweeps = visit
        .visitor
        .screens
        .iter()
        .filter(|name| *name == "sweeps");
    assert_eq!(
        (sweeps.count(), speed(&visit), world.counted()),
        (1, 1.0, 3)
    );
}

#[test]
fn a_fifth_mouse_is_refused_before_any_round_and_replaces_none() {
    let mut world = World::new();
    for (index, name) in (1..Slot::PER_KIND).zip(["b", "c", "d"]) {
        let mut other = world.mouse();
        (other.index, other.name) = (index, Some(name.to_owned()));
        let mut kept = world.store.kept.borrow_mut();
        kept.enrollments.insert(other.slot(), other);
    }
    let (before, fifth) = (enrolled(&world), enrolling(&world, at_work(OWNER), 0));
    let visit = world.visit(fifth);
    assert!(visit.heard("Full(Mouse)") && !visit.saw("round"));
    assert_eq!(enrolled(&world), before);
}

#[test]
fn an_enrollment_of_format_1_takes_any_mouse_or_stick_and_is_named_by_its_first_match() {
    for kind in [Kind::Mouse, Kind::Stick] {
        let mut world = of_format_1();
        let with = |person, name| Visitor {
            device: Some(kind),
            ..Visitor::new(person).using(name, 1.0)
        };
        world.visit(with(STRANGER, "theirs"));
        for _ in 0..2 {
            let visit = world.visit(with(OWNER, "mine"));
            assert!(visit.is_admitted && !visit.saw("sweeps"));
        }
        assert_eq!(enrolled(&world), ["mouse mine"]);
    }
}

#[test]
fn enrolling_beside_format_1_asks_whether_it_is_the_same_mouse() {
    for (answer, kept) in [
        ('y', &["mouse work"][..]),
        ('n', &["mouse ?", "mouse-2 work"]),
    ] {
        let mut world = of_format_1();
        let visitor = enrolling(&world, at_work(OWNER), 0);
        world.visit(visitor.answering("same or another", answer));
        assert_eq!(enrolled(&world), kept);
    }
}

#[test]
fn an_enrollment_offers_the_other_kind_of_pointer_and_stands_without_it() {
    let mouse = format!("mouse {POINTER}");
    let laptop = || Visitor {
        spare: Some((Kind::Touchpad, 0.0)),
        ..Visitor::new(OWNER)
    };
    let agreeing = || laptop().answering("add another", 'y');
    for (visitor, kept) in [
        (laptop(), vec![&*mouse]),
        (agreeing().at("welcome", Act::WalkAway), vec![&mouse]),
        (
            agreeing().at("welcome", Act::TakeSpare),
            vec![&mouse, "touchpad spare"],
        ),
    ] {
        let mut world = World::empty();
        world.settings.require_enrollment = vec!["alice".to_owned()];
        let visit = world.visit(visitor);
        assert!(visit.saw("add another") && visit.saw("codes") && visit.has_session);
        assert_eq!(enrolled(&world), kept);
    }
}
