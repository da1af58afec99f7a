//! From kernel events to files, status and locks.

use mousedyn_system::account::Account;
use mousedyn_system::logind::Session;

use crate::machine::{Machine, other_session, root, session};
use crate::watcher::LEARNED;
use crate::{owner, stranger};

#[test]
fn the_owner_is_left_alone_and_a_stranger_is_locked_out_once() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.play(&owner().point(2, 400));
    assert_eq!(machine.screen.borrow().requests, 0);
    assert!(
        machine
            .status()
            .contains("root: trust 100 %\n  mouse: like the owner")
    );
    let is_doubted = |sitting| {
        machine.play(&stranger().point(sitting, 6));
        machine.status().contains("mouse: unlike the owner")
    };
    assert!((10..30).any(is_doubted));
    machine.play(&stranger().point(2, 400));
    assert_eq!(machine.screen.borrow().requests, 1);
    assert!(machine.status().contains("root's session is locked"));
    assert!(!machine.status().contains('\x1b'));
}

#[test]
fn until_locking_is_turned_on_an_alarm_is_only_noted() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.play(&stranger().point(1, 280));
    assert_eq!(machine.screen.borrow().requests, 0);
    assert!(
        machine
            .status()
            .contains("not locked, since locking is off")
    );
}

#[test]
fn a_lock_that_does_not_take_is_reported_and_asked_for_again() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.screen.borrow_mut().ignores_requests = true;
    machine.play(&stranger().point(1, 500));
    assert!(machine.screen.borrow().requests >= 2);
    assert!(machine.status().contains("NOT LOCKED: no answer"));
}

#[test]
fn input_counts_only_in_the_open_session_of_a_user_who_is_watched() {
    let mut unwatched = Machine::new(&["@no such group"], true);
    unwatched.play(&owner().write(1, 500));
    assert_eq!(unwatched.stored(), "");

    let mut machine = Machine::new(&["root"], true);
    machine.play(&owner().write(1, 3));
    let empty = machine.stored();
    for in_front in [None, Some(session(true))] {
        machine.show(in_front);
        machine.play(&owner().write(1, 500));
        assert_eq!(machine.stored(), empty);
    }
    machine.show(Some(session(false)));
    machine.play(&owner().write(1, 500));
    assert!(
        machine
            .status()
            .contains("learning, not yet protected\n  keys: ")
    );
    assert_ne!(machine.stored(), empty);
}

#[test]
fn a_user_has_a_status_before_there_is_any_input() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.show(None);
    machine.idle(1);
    assert!(machine.status().contains("mouse: learned"));
}

#[test]
fn each_of_two_users_has_their_own_trust_and_profile() {
    let mut machine = Machine::new(&["*"], false);
    machine.profiles().save(&root(), LEARNED.profile()).unwrap();
    let left = machine.doubt();
    machine.show(Some(Session {
        id: "2".into(),
        uid: Account::find("nobody").unwrap().uid(),
        began: machine.now + 0.1,
        ..session(false)
    }));
    machine.type_at_once();
    assert!(!machine.has_learned_keys("nobody"));
    machine.type_at_once();
    assert!(machine.has_learned_keys("nobody"));
    machine.show(Some(session(false)));
    machine.touch();
    assert_eq!(machine.trust(), left);
    assert!(!machine.has_learned_keys("root"));
}

#[test]
fn a_new_login_restores_trust() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.doubt();
    machine.show(other_session(machine.now + 0.1, false));
    machine.touch();
    assert_eq!(machine.trust(), 100);
}

#[test]
fn an_unlock_within_one_batch_restores_trust() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.doubt();
    machine.idle(100);
    machine.show(Some(session(true)));
    machine.idle(10);
    machine.show(Some(session(false)));
    machine.touch();
    assert_eq!(machine.trust(), 100);
}

#[test]
fn neither_switching_sessions_nor_waiting_restores_trust() {
    let mut machine = Machine::that_knows_the_owner(false);
    let left = machine.doubt();
    let others = [None, other_session(0.5, false), other_session(0.5, true)];
    for other in others {
        machine.show(other);
        machine.touch();
        machine.show(Some(session(false)));
        machine.touch();
        assert_eq!(machine.trust(), left);
    }
    machine.idle(1000);
    machine.touch();
    assert_eq!(machine.trust(), left);
}

#[test]
fn a_stranger_who_is_locked_out_stays_in_doubt_until_the_unlock() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.play(&stranger().point(1, 500));
    assert_eq!(machine.screen.borrow().requests, 1);
    machine.show(other_session(0.5, false));
    machine.touch();
    assert!(machine.trust() < 100);
    machine.show(Some(session(false)));
    machine.touch();
    assert_eq!(machine.trust(), 100);
}

#[test]
fn the_batch_that_may_hold_a_password_is_never_credited() {
    let logs_in: fn(&mut Machine) = |machine| machine.show(other_session(machine.now, false));
    let unlocks: fn(&mut Machine) = |machine| {
        machine.show(Some(session(true)));
        machine.idle(1);
        machine.show(Some(session(false)));
    };
    let wakes: fn(&mut Machine) = |machine| machine.slept += 3600.0;
    for returns in [logs_in, unlocks, wakes] {
        let mut machine = Machine::new(&["root"], true);
        machine.touch();
        returns(&mut machine);
        machine.type_at_once();
        assert!(!machine.has_learned_keys("root"));
        machine.type_at_once();
        assert!(machine.has_learned_keys("root"));
    }
}

#[test]
fn an_idle_seat_is_seldom_asked_and_a_locked_one_never() {
    let mut machine = Machine::new(&["root"], true);
    machine.idle(1000);
    assert!(machine.screen.borrow().questions < 250);
    machine.show(Some(session(true)));
    machine.idle(10);
    let questions = machine.screen.borrow().questions;
    machine.idle(1000);
    assert_eq!(machine.screen.borrow().questions, questions);
}

#[test]
fn a_damaged_profile_is_reported_and_kept_until_it_is_forgotten() {
    let mut machine = Machine::that_knows_the_owner(true);
    std::fs::write(machine.folder.path().join("root.toml"), "rubbish").unwrap();
    machine.play(&owner().write(1, 150));
    assert!(machine.status().contains("run `mousedyn-watch forget`"));
    assert_eq!(machine.stored(), "rubbish");
    for _ in 0..2 {
        machine.profiles().remove("root").unwrap();
        machine.touch();
        assert!(!machine.has_learned_keys("root"));
        machine.type_at_once();
        assert!(machine.has_learned_keys("root"));
    }
}

/// Two passwords with no letter in common leave the very same bytes, so neither can be read.
#[test]
fn a_password_cannot_be_read_from_anything_stored() {
    let left_behind = |password: &str, times| {
        let mut machine = Machine::new(&["root"], true);
        machine.play(&owner().type_in(1, &format!("{password} ").repeat(times)));
        (machine.stored(), machine.status())
    };
    let often = left_behind("hunter2", 40);
    assert_eq!(often, left_behind("plywas7", 40));
    assert!(often.1.contains("keys: "));
    // Typed only a few times, not even its length or its rhythm is stored.
    assert_eq!(left_behind("hunter2", 5), left_behind("qq", 3));
}
