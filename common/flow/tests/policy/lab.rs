//! One owner at two machines, with imports between them.

use mousedyn_flow::enroll::Error;
use mousedyn_flow::importing::Change;
use mousedyn_flow::merging::{Merged, merge};
use mousedyn_flow::records::enrollment::{Enrollment, Sealable};
use mousedyn_flow::records::sealed::{Content, PathKey, Sealed};
use mousedyn_flow::store::{Cause, User};
use mousedyn_flow::{keeping, removing};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::MOST_MATCHES;
use mousedyn_model::keys::{ENROLLED, PHRASE};
use mousedyn_model::movement::Click;
use mousedyn_model::secret::Path;
use mousedyn_simulated::Types;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::fake::machine::{By, Machine, NOW};
use crate::fake::{OWNER, STRANGER, Visitor, World};

const DAY: u64 = 86_400;
const TODAY: u64 = 1_900_000_000;

fn log_in(world: &mut World, date: u64) {
    world.date = date;
    let seed = Some(date / 1000);
    assert!(
        world
            .visit(Visitor {
                seed,
                ..Visitor::new(OWNER)
            })
            .is_admitted
    );
}

fn import(to: &World, from: &Enrollment) -> Merged {
    let store = &to.store;
    merge(&*store.lock().unwrap(), from.clone(), false, TODAY).unwrap()
}

fn dates(world: &World) -> Vec<u64> {
    world.sittings().iter().map(|one| one.date).collect()
}

fn enroll_again(world: &mut World, date: u64) {
    world.date = date;
    let visitor = Visitor::new(OWNER)
        .escaping("greeting")
        .pressing("menu", '1');
    world.visit(visitor.typing(&world.codes[0]));
    assert_eq!(world.mouse().enrolled, date);
}

#[test]
fn what_one_machine_learned_reaches_the_other_once() {
    let (mut one, mut two) = (World::new(), World::new());
    log_in(&mut one, TODAY - DAY);
    log_in(&mut two, TODAY - 2 * DAY);
    assert_eq!(import(&two, &one.mouse()), Merged::Updated);
    assert_eq!(import(&one, &two.mouse()), Merged::Updated);
    assert_eq!(import(&two, &one.mouse()), Merged::Unchanged);
    assert_eq!(
        [dates(&one), dates(&two)],
        [[TODAY - 2 * DAY, TODAY - DAY]; 2]
    );
}

#[test]
fn sittings_from_a_clock_that_was_ahead_push_out_no_others() {
    let (mut right, mut ahead) = (World::new(), World::new());
    for day in 1..=MOST_MATCHES as u64 {
        log_in(&mut right, TODAY - 99 * DAY + day * DAY);
    }
    log_in(&mut ahead, 2 * TODAY);
    assert_eq!(import(&right, &ahead.mouse()), Merged::Unchanged);
    import(&ahead, &right.mouse());
    assert_eq!(dates(&ahead), dates(&right));
}

#[test]
fn what_was_taken_back_on_one_machine_goes_on_the_other_and_stays_away() {
    let (mut one, mut two) = (World::new(), World::new());
    log_in(&mut one, TODAY - 9 * DAY);
    log_in(&mut two, TODAY - 2 * DAY);
    let (stale, store) = (two.mouse(), &one.store);
    keeping::forget_since(
        &*store.lock().unwrap(),
        Kind::Mouse.into(),
        TODAY - 3 * DAY,
        TODAY - DAY,
    )
    .unwrap();
    log_in(&mut two, TODAY);
    import(&two, &one.mouse());
    import(&two, &stale);
    assert_eq!(dates(&two), [TODAY - 9 * DAY, TODAY]);
}

#[test]
fn a_new_enrollment_wins_over_the_one_that_it_replaced_whatever_their_dates() {
    let (mut one, two) = (World::new(), World::new());
    for date in [2 * TODAY, 5000] {
        let before = one.mouse();
        one.codes.rotate_left(1);
        enroll_again(&mut one, date);
        assert_eq!(import(&two, &one.mouse()), Merged::Stored);
        assert_eq!(import(&two, &before), Merged::Unchanged);
        assert_eq!(two.mouse().enrolled, date);
    }
}

#[test]
fn between_two_that_are_unrelated_a_date_in_the_future_loses() {
    let (mut ahead, mut right) = (World::new(), World::new());
    enroll_again(&mut ahead, 2 * TODAY);
    enroll_again(&mut right, TODAY);
    assert_eq!(import(&right, &ahead.mouse()), Merged::Unchanged);
    assert_eq!(import(&ahead, &right.mouse()), Merged::Stored);
}

#[test]
fn the_password_alone_takes_over_nobody_from_a_machine_that_did_not_know_them() {
    let enrolling = |person, date| {
        let mut world = World::empty();
        world.settings.require_enrollment = vec!["alice".to_owned()];
        world.date = date;
        world.codes = world.visit(Visitor::new(person)).visitor.codes_shown;
        world
    };
    let (own, mut other) = (
        enrolling(OWNER, TODAY - 9 * DAY),
        enrolling(STRANGER, TODAY - DAY),
    );
    let pc = Machine::new("pc", World::empty());
    let mut own = Machine::new("own", own);
    pc.import(&own);
    enroll_again(&mut other, TODAY);
    let other = Machine::new("other", other);
    for here in [&own, &Machine::new("hub", World::new())] {
        let changes = here.import(&other);
        assert!(matches!(changes[..], [Change::LeftOut(_, Error::Foreign)]));
    }
    enroll_again(&mut own.world, TODAY - 2 * DAY);
    assert!(matches!(
        pc.import(&own)[..],
        [.., Change::Merged(_, Merged::Stored)]
    ));
}

#[test]
fn what_replaces_a_damaged_enrollment_does_not_pass_for_roots_and_costs_no_other_code() {
    let (mut world, mut hub) = (World::new(), Machine::new("hub", World::new()));
    world.spoil("enrollment", Cause::Damaged);
    enroll_again(&mut world, TODAY);
    let mut pc = Machine::new("pc", world);
    let is_foreign = |change: &Change| matches!(change, Change::LeftOut(_, Error::Foreign));
    assert!(hub.import(&pc).iter().any(is_foreign));
    pc.import(&hub);
    hub.import(&pc);
    assert_eq!(pc.dates(), hub.dates());
    for world in [&mut pc.world, &mut hub.world] {
        let codes = world.codes.clone();
        assert!(!world.takes(&codes[0]) && world.takes(&codes[1]));
    }
}

#[test]
fn an_import_never_leaves_templates_that_each_lack_an_addition_of_the_other() {
    let (pc, [hub, ..]) = (Machine::new("pc", World::new()), Machine::three());
    let (mut mouse, rng) = (pc.world.mouse(), &mut StdRng::seed_from_u64(1));
    let typings = (0..ENROLLED).map(|_| Person::new(OWNER).typing(rng, PHRASE));
    let journal = mouse.journal.open().unwrap().clone();
    mouse.journal = Sealable::Open(journal.with_typing(typings.collect()).into());
    mouse.enrolled += 1;
    assert_eq!(import(&pc.world, &mouse), Merged::Stored);
    // This touchpad has a secret path, and no typing.
    hub.enroll(By::Root, Kind::Touchpad, "pad", 100);
    let is_clash = |change: &Change| matches!(change, Change::LeftOut(_, Error::Clash));
    assert!(pc.import(&hub).iter().any(is_clash));
    assert!(keeping::usable(&*(&pc.world.store).lock().unwrap()).is_ok());

    // Nor may they be left by removing a stick that has both additions.
    let key = PathKey::new(&Path::new([(1, Click::Single)]), rng);
    let (journal, seen) = (mouse.journal.open().unwrap().clone().into(), Vec::new());
    let stick = Enrollment {
        device: Kind::Stick,
        journal: Sealable::Sealed(Sealed::new(&Content { journal, seen }, &key, rng)),
        ..mouse
    };
    assert_eq!(import(&pc.world, &stick), Merged::Stored);
    assert!(!pc.import(&hub).iter().any(is_clash));
    let refused = removing::remove_device(&pc, "alice", Kind::Stick.into(), NOW);
    assert_eq!(refused, Err(removing::Error::Clash("alice".to_owned())));
}
