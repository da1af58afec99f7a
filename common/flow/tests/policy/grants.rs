//! A match that holds for a while, and the ticket that a greeter or polkit is left with.

use mousedyn_flow::host::Place;
use mousedyn_flow::login::{Asker, Door};
use mousedyn_flow::settings::Settings;
use mousedyn_flow::store::{Cause, Fault};

use crate::fake::{Act, OWNER, STRANGER, Visitor, World};

fn in_session() -> World {
    let mut world = World::new();
    world.around.session = Some("one".to_owned());
    world
}

fn at_gdm(mut world: World) -> World {
    (world.service, world.door, world.place) =
        ("gdm-password", Door::RestartingGreeter, Place::Spare);
    world
}

/// Whether the password is enough. Otherwise the visitor leaves the task, which changes nothing.
fn is_spared(world: &mut World) -> bool {
    let leaving = Visitor::new(STRANGER).at("greeting", Act::SwitchAway);
    world.visit(leaving).outcome.contains("still holds")
}

fn sudo_is_spared(world: &mut World) -> bool {
    let before = (world.service, world.door, world.asker);
    (world.service, world.door, world.asker) = ("sudo", Door::Command, Asker::Root);
    let is_spared = is_spared(world);
    (world.service, world.door, world.asker) = before;
    is_spared
}

#[test]
fn a_match_or_a_code_at_any_door_spares_commands_for_fifteen_minutes_and_no_screen() {
    for (door, asker) in [
        (Door::Screen, Asker::Root),
        (Door::Screen, Asker::Locker),
        (Door::Command, Asker::Root),
    ] {
        for has_code in [false, true] {
            let mut world = in_session();
            assert!(!sudo_is_spared(&mut world));
            (world.door, world.asker) = (door, asker);
            let by_code = Visitor::new(STRANGER)
                .escaping("greeting")
                .typing(&world.codes[0]);
            world.visit(if has_code {
                by_code
            } else {
                Visitor::new(OWNER)
            });
            world.date += 14 * 60;
            assert!(sudo_is_spared(&mut world) && sudo_is_spared(&mut world));
            world.door = Door::Screen;
            assert!(!is_spared(&mut world));
            world.date += 60;
            assert!(!sudo_is_spared(&mut world), "its use has renewed it");
        }
    }
}

#[test]
fn a_hold_ends_at_a_refusal_and_gives_nothing_to_anyone_else() {
    type Change = fn(&mut World);
    let changes: [Change; 9] = [
        |world| world.around.session = Some("two".to_owned()),
        |world| world.around.session = None,
        |world| world.is_local = false,
        |world| world.around.boots += 1,
        |world| world.around.are_grants_unwritable = true,
        |world| world.settings.hold_minutes = 0.try_into().unwrap(),
        |world| drop(world.visit(Visitor::new(STRANGER))),
        |world| drop(world.visit(Visitor::new(STRANGER).escaping("greeting").typing("wrong"))),
        |world| {
            world.asker = Asker::Rehearsal;
            world.visit(Visitor::new(STRANGER));
            assert!(world.visit(Visitor::new(OWNER)).is_admitted);
        },
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut world = in_session();
        world.visit(Visitor::new(OWNER));
        assert!(sudo_is_spared(&mut world));
        change(&mut world);
        assert!(!sudo_is_spared(&mut world), "change {number}");
    }
}

#[test]
fn a_code_from_far_away_and_a_match_on_trial_open_no_door_that_enforces() {
    let mut world = in_session();
    world.is_local = false;
    assert!(
        world
            .visit(Visitor::new(OWNER).typing(&world.codes[0]))
            .is_admitted
    );
    (world.is_local, world.is_audit) = (true, true);
    assert!(!sudo_is_spared(&mut world));
    world.visit(Visitor::new(OWNER));
    assert!(sudo_is_spared(&mut world));
    world.is_audit = false;
    assert!(!sudo_is_spared(&mut world));
}

#[test]
fn where_ssh_is_served_a_hold_needs_a_windows_challenge_and_a_ticket_a_yes() {
    let mut world = in_session();
    world.visit(Visitor::new(OWNER));
    (world.door, world.place) = (Door::Command, Place::Spare);
    assert_eq!(world.visit(Visitor::new(OWNER)).visitor.seats_taken, 0);
    world.around.serves_ssh = true;
    assert!(!is_spared(&mut world));
    // Taking a window's seat is its challenge.
    world.place = Place::Window;
    let visit = world.visit(Visitor::new(STRANGER));
    assert!(visit.is_admitted && visit.visitor.screens.is_empty());
    assert_eq!(visit.visitor.seats_taken, 1);

    for (answer, is_admitted) in [(Act::Answer('y'), true), (Act::WalkAway, false)] {
        (world.place, world.around.has_caller_gone) = (Place::Spare, true);
        assert!(world.visit(Visitor::new(OWNER)).heard("RunAgain"));
        let typing = Visitor::new(STRANGER)
            .pressing("consent", 'y')
            .at("consent", Act::Click);
        assert_eq!(
            world.visit(typing.at("consent", answer)).is_admitted,
            is_admitted
        );
    }
}

#[test]
fn a_greeters_ticket_opens_once_soon_and_only_that_greeter() {
    type Change = fn(&mut World);
    let changes: [Change; 7] = [
        |world| assert!(is_spared(world)),
        World::void_ticket,
        |world| world.date += 30,
        |world| world.service = "gdm-smartcard",
        |world| world.door = Door::Screen,
        |world| world.around.boots += 1,
        |world| world.around.are_grants_unwritable = true,
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut world = at_gdm(World::new());
        assert!(world.visit(Visitor::new(OWNER)).heard("PasswordAgain"));
        change(&mut world);
        assert!(!is_spared(&mut world), "change {number}");
    }
    let mut world = at_gdm(World::new());
    world.visit(Visitor::new(STRANGER));
    assert!(!is_spared(&mut world));
}

#[test]
fn the_session_that_a_ticket_opens_has_the_hold() {
    let mut world = at_gdm(in_session());
    world.visit(Visitor::new(OWNER));
    world.around.session = Some("two".to_owned());
    assert!(is_spared(&mut world) && sudo_is_spared(&mut world));
}

#[test]
fn a_greeter_that_restarts_traps_nobody_on_trial_or_at_an_offer() {
    let mut world = at_gdm(World::new());
    for visitor in [
        Visitor::new(STRANGER),
        Visitor::new(OWNER).escaping("greeting"),
    ] {
        world.is_audit = true;
        world.visit(visitor.clone());
        assert!(is_spared(&mut world));
        world.visit(visitor);
        world.is_audit = false;
        assert!(!is_spared(&mut world));
        world.date += 60;
    }
    let mut world = at_gdm(World::empty());
    world.settings.offer_enrollment = vec!["alice".to_owned()];
    let mut sees_offer = || {
        world
            .visit(Visitor::new(OWNER).escaping("offer"))
            .saw("offer")
    };
    assert_eq!([(); 2].map(|()| sees_offer()), [true, false]);
    world.visit(Visitor::new(OWNER));
    assert!(is_spared(&mut world));
}

#[test]
fn a_command_that_has_stopped_waiting_gets_the_match_at_its_next_call_even_with_no_hold() {
    let mut world = in_session();
    world.settings.hold_minutes = 0.try_into().unwrap();
    (world.service, world.door) = ("polkit-1", Door::Command);
    assert!(!world.visit(Visitor::new(OWNER)).heard("RunAgain") && !is_spared(&mut world));
    world.around.has_caller_gone = true;
    assert!(world.visit(Visitor::new(OWNER)).heard("RunAgain"));
    assert!(!sudo_is_spared(&mut world));
    assert_eq!([(); 2].map(|()| is_spared(&mut world)), [true, false]);
}

#[test]
fn a_command_that_gives_up_at_the_menu_keeps_the_code_and_no_ticket_is_promised_in_vain() {
    let mut world = in_session();
    world.settings.hold_minutes = 0.try_into().unwrap();
    (world.service, world.door) = ("polkit-1", Door::Command);
    world.around.caller_goes_at = Some("menu");
    let by_code = Visitor::new(STRANGER).escaping("greeting");
    assert!(
        world
            .visit(by_code.typing(&world.codes[0]))
            .heard("RunAgain")
    );
    world.around.session = Some("two".to_owned());
    assert!(!is_spared(&mut world));
    world.around.session = Some("one".to_owned());
    assert!(is_spared(&mut world));

    (world.around.session, world.around.has_caller_gone) = (None, true);
    let visit = world.visit(Visitor::new(OWNER));
    assert!(visit.heard("UseSudo") && !visit.heard("RunAgain"));
}

#[test]
fn only_roots_setting_exempts_a_remote_session() {
    let mut world = World::new();
    for (is_set, is_remote) in [(false, true), (true, false), (true, true)] {
        world.settings = Settings {
            exempt_remote: is_set,
            ..Settings::default()
        };
        (world.is_local, world.around.is_remote_session) = (false, is_remote);
        let visit = world.visit(Visitor::new(STRANGER));
        assert_eq!(visit.outcome.contains("exempt"), is_set && is_remote);
        assert_eq!(visit.heard("asked for a code"), !(is_set && is_remote));
    }
}

#[test]
fn what_keeps_a_greeter_from_the_task_does_not_keep_it_from_the_ticket() {
    type Obstruct = fn(&mut World);
    let obstacles: [Obstruct; 2] = [
        |world| world.account.name = "alicia",
        |world| {
            let (cause, text) = (Cause::Damaged, "a typo".to_owned());
            world.settings_fault = Some(Fault { cause, text });
        },
    ];
    for obstruct in obstacles {
        let mut world = at_gdm(World::new());
        obstruct(&mut world);
        assert!(
            world
                .visit(Visitor::new(OWNER).typing(&world.codes[0]))
                .is_admitted
        );
        assert_eq!([(); 2].map(|()| is_spared(&mut world)), [true, false]);
    }
}
