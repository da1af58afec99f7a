//! A trial period turns nobody away, and shows who would have been.

use mousedyn_flow::importing::{Change, Options};
use mousedyn_flow::keeping;
use mousedyn_flow::login::Asker;
use mousedyn_flow::records::learning::{DAYS, MOVEMENTS};
use mousedyn_flow::seat::Key;
use mousedyn_flow::store::User;
use mousedyn_model::device::Kind;
use mousedyn_model::journal::Voucher;

use crate::fake::machine::Machine;
use crate::fake::{Act, OWNER, STRANGER, Visit, Visitor, World};

/// The owner, with a hand that has changed beyond recognition.
const CHANGED: u64 = 5;

/// Another door enforces the task.
fn on_trial() -> World {
    let mut world = World::new();
    (world.is_audit, world.around.is_enforcing) = (true, true);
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
    world.visit(owner().at("greeting", Act::WalkAway));
    world.visit(owner().at("movement 0", Act::WalkAway));
    world.is_local = false;
    world.visit(owner());
    (world.is_local, world.account.name) = (true, "alicia");
    world.visit(owner());
    (world.account.name, world.account.uid) = ("alice", 1005);
    world.visit(owner());
    assert_eq!(passed_and_failed(&world), (1, 6));
}

#[test]
fn a_match_during_what_would_have_been_a_wait_has_not_passed() {
    let mut world = on_trial();
    (world.around.is_enforcing, world.settings.learn) = (false, false);
    for person in [STRANGER, STRANGER, STRANGER, OWNER] {
        world.visit(Visitor::new(person));
    }
    assert_eq!(passed_and_failed(&world), (0, 4));
    world.visit(Visitor::new(OWNER));
    assert_eq!(passed_and_failed(&world), (1, 4));
}

#[test]
fn skipping_the_task_is_no_failed_try() {
    let mut world = on_trial();
    world.visit(Visitor::new(OWNER));
    for key in [Key::Escape, Key::Interrupt] {
        for screen in ["greeting", "movement 3"] {
            world.visit(Visitor::new(OWNER).at(screen, Act::Press(key)));
        }
    }
    assert_eq!(passed_and_failed(&world), (1, 0));
    assert_eq!(world.kept().history.passages.all()[0].blocked, 0);
}

#[test]
fn each_door_keeps_what_enforcement_would_have_done_there_also_a_locker() {
    let mut world = on_trial();
    world.visit(Visitor::new(STRANGER));
    (world.service, world.asker, world.is_local) = ("i3lock", Asker::Locker, false);
    world.visit(Visitor::new(OWNER));
    world.visit(Visitor::new(OWNER));
    let kept = world.kept();
    let doors = kept.history.passages.all();
    let counts = doors
        .iter()
        .map(|door| (&*door.service, door.worked, door.blocked));
    assert!(counts.eq([("login", 1, 0), ("i3lock", 0, 2)]));
    assert!(doors[1].why.as_ref().unwrap().contains("this is ssh"));
}

#[test]
fn a_miss_is_learned_only_while_the_password_opens_every_door_and_can_be_taken_back() {
    for asker in [Asker::Root, Asker::Locker] {
        let mut world = on_trial();
        world.asker = asker;
        world.visit(Visitor::new(CHANGED));
        (world.around.is_enforcing, world.does_finish) = (false, false);
        world.visit(Visitor::new(CHANGED));
        (world.does_finish, world.settings.learn) = (true, false);
        world.visit(Visitor::new(CHANGED));
        assert!(world.sittings().is_empty());

        world.settings.learn = true;
        assert!(world.visit(Visitor::new(CHANGED)).heard("told MissLearned"));
        assert!(world.visit(Visitor::new(CHANGED)).is_admitted);
        let vouchers: Vec<_> = world.sittings().iter().map(|one| one.voucher).collect();
        assert_eq!(vouchers, [Voucher::Password, Voucher::TrialMatch]);
        assert_eq!(world.mouse().train().unwrap().summary.password_lessons, 1);

        let (slot, date) = (Kind::Mouse.into(), world.date);
        keeping::forget_since(&*(&world.store).lock().unwrap(), slot, date, date).unwrap();
        assert!(!world.visit(Visitor::new(CHANGED)).is_admitted);
    }
}

#[test]
fn beside_a_door_that_enforces_it_learns_from_its_matches() {
    let mut world = on_trial();
    world.visit(Visitor::new(OWNER));
    assert_eq!(world.sittings()[0].voucher, Voucher::Match);
}

fn enrolling(is_audit: bool, is_enforcing: bool) -> (World, Visit) {
    let mut world = World::empty();
    world.settings.offer_enrollment = vec!["alice".to_owned()];
    (world.is_audit, world.around.is_enforcing) = (is_audit, is_enforcing);
    let visit = world.visit(Visitor::new(OWNER).answering("may stop", 'y'));
    (world, visit)
}

#[test]
fn enrollment_offers_to_stop_within_75_seconds_and_only_where_no_door_enforces() {
    for (is_audit, is_enforcing) in [(false, true), (true, true)] {
        let (world, visit) = enrolling(is_audit, is_enforcing);
        assert!(!visit.saw("may stop") && visit.saw("trial") && world.mouse().learning.is_none());
    }
    let (world, visit) = enrolling(true, false);
    assert!(!visit.saw("trial") && visit.saw("codes") && world.mouse().learning.is_some());
    // On the simulated person's own clock.
    let when = |screen| {
        visit
            .visitor
            .seconds
            .iter()
            .find(|(name, _)| name == screen)
            .unwrap()
            .1
    };
    let seconds = when("may stop") - when("welcome");
    assert!(seconds <= 75.0, "{seconds}");
}

#[test]
fn a_short_enrollment_is_ready_only_after_enough_movements_on_enough_days_and_not_once_they_are_taken_back()
 {
    let (mut world, _) = enrolling(true, false);
    let progress = |world: &World| {
        world
            .mouse()
            .learning
            .map(|one| (one.days(), one.movements()))
    };
    while progress(&world).unwrap().1 < MOVEMENTS {
        world.date += 60;
        world.visit(Visitor::new(OWNER));
    }
    assert!(world.kept().history.days.is_empty());
    assert_eq!(world.mouse().train().unwrap().summary.password_lessons, 3);
    for days in 1..DAYS {
        assert_eq!(progress(&world).unwrap().0, days);
        world.date += 86_400;
        world.visit(Visitor::new(OWNER));
    }
    assert_eq!(progress(&world), None);
    keeping::forget_since(
        &*(&world.store).lock().unwrap(),
        Kind::Mouse.into(),
        0,
        world.date,
    )
    .unwrap();
    assert_eq!(progress(&world), Some((0, 0)));
}

#[test]
fn what_the_password_has_taught_reaches_no_machine_that_enforces() {
    let mut hub = Machine::new("hub", World::new());
    hub.world.is_audit = true;
    for _ in 0..6 {
        hub.world.date += 60;
        hub.world.visit(Visitor::new(CHANGED));
    }
    for world in [World::new, World::empty] {
        for (is_enforcing, replace) in [(true, false), (true, true), (false, false)] {
            let mut pc = Machine::new("pc", world());
            let options = Options {
                is_enforcing,
                replace,
                no_codes: true,
            };
            pc.try_import(&hub.export(), options).unwrap();
            assert_eq!(pc.world.sittings().is_empty(), is_enforcing);
            // Not the seed of a login at the hub, which would be a replay.
            let visitor = Visitor {
                seed: Some(77),
                ..Visitor::new(CHANGED)
            };
            assert_eq!(pc.world.visit(visitor).is_admitted, !is_enforcing);
        }
    }
}

#[test]
fn a_short_enrollment_travels_only_between_trials_and_loses_nothing_once_it_is_enforced() {
    let mut hub = Machine::new("hub", enrolling(true, false).0);
    let pc = Machine::new("pc", World::empty());
    let enforcing = Options {
        is_enforcing: true,
        replace: true,
        no_codes: true,
    };
    let mut stale = None;
    while hub.world.mouse().learning.is_some() {
        stale.get_or_insert(hub.export());
        hub.world.date += 86_400;
        (0..4).for_each(|_| drop(hub.world.visit(Visitor::new(OWNER))));
        let changes = pc.try_import(&hub.export(), enforcing).unwrap();
        assert!(matches!(changes[..], [Change::LeftOut(..)]) && !pc.is_enrolled());
    }
    pc.try_import(&stale.unwrap(), Options::default()).unwrap();
    pc.import(&hub);
    pc.try_import(&hub.export(), enforcing).unwrap();
    assert_eq!(
        (pc.world.mouse().learning, pc.world.sittings()),
        (None, hub.world.sittings())
    );
}

#[test]
fn someone_who_was_removed_and_is_on_trial_again_is_never_left_with_only_the_password() {
    let [hub, pc] = ["hub", "pc"].map(|name| Machine::new(name, World::new()));
    let old = pc.marks();
    hub.remove(hub.world.date);
    let mut again = Machine::new("hub", enrolling(true, false).0);
    again.removals = hub.removals;
    let enforcing = Options {
        is_enforcing: true,
        ..Options::default()
    };
    assert_ne!(again.marks(), old);
    let changes = pc.try_import(&again.export(), enforcing).unwrap();
    let expected = matches!(changes[..], [Change::LeftOut(..), Change::NotRemoved(_)]);
    assert!(expected && pc.marks() == old, "{changes:?}");
    pc.import(&again);
    assert_eq!(pc.marks(), again.marks());
}
