//! What follows an alarm: the unlock, root's word, and what the service learns from them.

use mousedyn_tests::worker::Worker;
use mousedyn_watchd::service::Vouch;

use crate::machine::{Machine, other_session, session};
use crate::{owner, stranger};

#[test]
fn a_quick_unlock_is_learned_and_saved_even_if_no_input_follows() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.raise_alarm();
    let before = machine.user("root").outlook.unwrap();
    machine.idle(4);
    machine.show(Some(session(false)));
    machine.idle(1);
    assert!(machine.has_learned());
    assert!(machine.user("root").outlook.unwrap().minutes_to_lock > before.minutes_to_lock);
    let status = machine.status();
    assert!(status.contains("the last: unlocked at once"), "{status}");
    assert!(status.contains("a stranger would last about"), "{status}");
}

#[test]
fn an_unlock_teaches_nothing_if_the_seat_may_have_changed_hands() {
    let waits: fn(&mut Machine) = |machine| machine.idle(15);
    let sleeps: fn(&mut Machine) = |machine| {
        machine.idle(1);
        machine.slept += 3600.0;
    };
    let opens_by_itself: fn(&mut Machine) = |_| {};
    let switches: fn(&mut Machine) = |machine| {
        machine.idle(1);
        machine.show(other_session(0.5, false));
        machine.idle(1);
    };
    for between in [waits, sleeps, switches, opens_by_itself] {
        let mut machine = Machine::that_knows_the_owner(true);
        machine.raise_alarm();
        between(&mut machine);
        machine.show(Some(session(false)));
        machine.touch();
        assert_eq!(machine.trust(), 100);
        machine.stored();
        assert!(!machine.has_learned());
    }
}

#[test]
fn a_match_at_a_locker_that_is_not_seen_is_an_unlock_once() {
    let mut machine = Machine::that_knows_the_owner(true);
    machine.screen.borrow_mut().ignores_requests = true;
    machine.screen.borrow_mut().passed = Some(0.5);
    machine.raise_alarm();
    machine.idle(3);
    assert!(machine.trust() < 100 && !machine.has_learned());
    machine.screen.borrow_mut().passed = Some(machine.now);
    // The password is in this batch.
    machine.play_in_batches(&owner().write(1, 150), usize::MAX);
    assert_eq!(machine.trust(), 100);
    assert!(machine.has_learned() && !machine.has_learned_keys("root"));
    machine.idle(30);
    machine.play(&Worker::new(3).point(1, 280));
    assert!(machine.trust() < 100);
}

#[test]
fn a_lock_ends_held_matches_even_if_it_fails_and_a_mere_log_line_does_not() {
    for lock in [true, false] {
        let mut machine = Machine::that_knows_the_owner(lock);
        machine.screen.borrow_mut().ignores_requests = true;
        machine.screen.borrow_mut().has_held_match = true;
        machine.raise_alarm();
        assert_eq!(machine.screen.borrow().has_held_match, !lock);
        machine.show(Some(session(true)));
        machine.idle(1);
        assert!(!machine.screen.borrow().has_held_match);
    }
}

#[test]
fn root_can_vouch_for_the_latest_alarm_and_for_no_other() {
    let mut machine = Machine::that_knows_the_owner(false);
    machine.idle(1);
    let quiet = machine.user("root").outlook.unwrap();
    machine.raise_alarm();
    machine.raise_alarm();
    machine.idle(200);
    let outlook = machine.user("root").outlook.unwrap();
    assert!(outlook.false_locks_in_40_hours > quiet.false_locks_in_40_hours);
    let offer = "10 min ago, run `sudo mousedyn-watch vouch root`";
    for (user, alarms, is_learned) in [("root", 1, false), ("nobody", 2, false), ("root", 2, true)]
    {
        let user = user.into();
        machine.monitor.vouch(&Vouch { user, alarms });
        machine.idle(1);
        assert_eq!(machine.has_learned(), is_learned);
        assert_eq!(machine.status().contains(offer), !is_learned);
    }
}

#[test]
fn an_unlock_that_is_seen_late_gives_whoever_comes_then_no_credit() {
    let trust_after = |batches| {
        let mut machine = Machine::that_knows_the_owner(true);
        machine.show(Some(session(true)));
        machine.touch();
        machine.show(Some(session(false)));
        machine.idle(batches);
        machine.play(&stranger().point(1, 40));
        machine.trust()
    };
    assert_eq!(trust_after(1), 100);
    assert!(trust_after(40) < 100);
}
