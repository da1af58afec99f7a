//! An owner's week at Debian's own `login`, with the default settings.

use mousedyn_model::device::Kind;
use mousedyn_tests::guest::Display;
use mousedyn_tests::order::{Hand, Hardware, Order, Shape};
use mousedyn_tests::people::{CHANGED, OWNER, STRANGER};

use crate::machine::{Machine, PROMPT};

fn sleep_a_night(machine: &mut Machine) {
    machine.sh("date -s tomorrow; : >/var/log/messages");
}

/// Gives up after the first miss.
fn is_refused(machine: &mut Machine, person: u64) -> bool {
    machine.password("alice");
    machine.play_until(Hand::of(person), "2 tries left");
    let has_missed = machine.screen().contains("That did not match");
    machine.log_out();
    machine.sh("mousedyn reset alice");
    has_missed
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_changed_hand_teaches_it_a_second_mouse_joins_and_a_stranger_stays_out() {
    let mut machine = Machine::bare(Display::Text).install();
    machine.import(&[Kind::Mouse]);
    machine.sh("mousedyn setup --yes");
    machine.plug(Shape::Mouse);
    assert!(machine.admits(Hand::of(OWNER)));

    // Three misses for one password, a code, and a lesson.
    sleep_a_night(&mut machine);
    let first_lesson = machine.sh("date -u +%F");
    machine.password("alice");
    machine.play(Hand::of(CHANGED));
    assert_eq!(machine.log().matches("did not match").count(), 3);
    let code = machine.codes[0].clone();
    machine.answer(PROMPT, &code);
    machine.wait_for("Were those 3 tries yours?");
    machine.sh("sleep 1");
    machine.type_text("n");
    machine.wait_for("Teach it how you move today");
    machine.type_text("3");
    machine.wait_for("to begin");
    assert!(machine.play(Hand::of(CHANGED)) >= 24);
    assert!(machine.is_admitted());

    sleep_a_night(&mut machine);
    assert!(machine.admits(Hand::of(CHANGED)));
    assert!(machine.screen().contains("1 lesson taught"));
    assert!(is_refused(&mut machine, STRANGER));

    // A mouse of four times the resolution is swept, and later enrolled.
    sleep_a_night(&mut machine);
    machine.plug(Hardware {
        name: "work mouse".to_owned(),
        counts_per_pixel: 4.0,
        ..Shape::Mouse.into()
    });
    assert!(machine.admits(Hand::of(OWNER)));
    sleep_a_night(&mut machine);
    machine.start_command("mousedyn enroll alice --rounds 3");
    machine.play(Hand::of(OWNER));
    let result = machine.result();
    assert!(result.contains("The mouse template is kept"), "{result}");

    sleep_a_night(&mut machine);
    assert!(machine.admits(Hand::of(OWNER)));
    machine.order(&Order::Take(0));
    assert!(machine.admits(Hand::of(CHANGED)));
    let status = machine.status();
    let named = |index: usize| ["id", "name"].map(|key| status["devices"][index][key].clone());
    assert_eq!(named(0), ["mouse", "puppet Mouse"]);
    assert_eq!(named(1), ["mouse-2", "work mouse"]);

    // Root takes the lesson back, and gives another.
    sleep_a_night(&mut machine);
    machine.sh(&format!(
        "mousedyn teach alice --forget-since {first_lesson}"
    ));
    assert!(is_refused(&mut machine, CHANGED));
    machine.start_command("mousedyn teach alice");
    machine.play(Hand::of(CHANGED));
    assert!(machine.result().ends_with("status=0\n"));
    assert!(machine.admits(Hand::of(CHANGED)));
}
