//! Kernel events that were lost, or come from an odd device.

use evdev::{BusType, EventSummary, EventType, InputEvent, SynchronizationCode};
use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_model::recording::{Button, Event, Row};
use mousedyn_tests::worker::{mouse, reports};
use mousedyn_watchd::service::Interpreter;

/// A second of motion, at 100 Hz.
fn motion(start: f64) -> Vec<Row> {
    let row = |tick| Row {
        time: start + f64::from(tick) / 100.0,
        event: Event::Move(Point::new(f64::from(5 * tick), 0.0)),
    };
    (0..100).map(row).collect()
}

fn click(time: f64) -> Vec<Row> {
    let (button, at) = (Button::Left, Point::default());
    let events = [
        (time, Event::Press(button, at)),
        (time + 0.1, Event::Release(button, at)),
    ];
    events.map(|(time, event)| Row { time, event }).into()
}

/// The whole seconds at which the strokes begin, with an overrun in the middle of the first.
fn starts(rows: &[Row], has_overrun: bool) -> Vec<u32> {
    let mut events = reports(rows, 0.0);
    if has_overrun {
        let mut dropped = *events[150].as_ref();
        dropped.type_ = EventType::SYNCHRONIZATION.0;
        dropped.code = SynchronizationCode::SYN_DROPPED.0;
        events.splice(120..150, [InputEvent::from(dropped)]);
    }
    let (mut interpreter, mut actions) = (Interpreter::new(mouse()), Vec::new());
    for event in events {
        interpreter.feed(event, &mut actions);
        if let EventSummary::Synchronization(_, SynchronizationCode::SYN_DROPPED, _) =
            event.destructure()
        {
            interpreter.catch_up(&mouse());
        }
    }
    interpreter.settle(f64::MAX, &mut actions);
    actions.iter().map(|(_, a)| a.span().0 as u32).collect()
}

#[test]
fn no_part_of_a_stroke_with_a_hole_is_kept_and_the_next_one_is() {
    let until_a_rest = [motion(0.0), motion(2.0), click(3.1)].concat();
    assert_eq!(starts(&until_a_rest, false), [0, 2]);
    assert_eq!(starts(&until_a_rest, true), [2]);
    let until_a_click = [motion(0.0), click(1.1), motion(1.4), click(2.5)].concat();
    assert_eq!(starts(&until_a_click, false), [0, 1]);
    assert_eq!(starts(&until_a_click, true), [1]);
}

#[test]
fn a_stick_on_i2c_is_judged_by_the_slices_that_profiles_hold_for_a_mouse() {
    let mut stick = mouse();
    stick.bus = BusType::BUS_I2C.0;
    let (mut interpreter, mut actions) = (Interpreter::new(stick), Vec::new());
    for event in reports(&[motion(0.0), click(1.1)].concat(), 0.0) {
        interpreter.feed(event, &mut actions);
    }
    interpreter.settle(f64::MAX, &mut actions);
    assert!(matches!(actions[..], [(Kind::Mouse, _)]));
}
