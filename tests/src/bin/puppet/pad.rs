//! What each kind of touchpad sends for the one finger that steers.

use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key};
use mousedyn_tests::order::Shape;

use crate::nodes::{Event, PAD, REPORT, abs};

/// Where the thumb rests on a pad that gives a box. The finger crosses it in both axes.
const THUMB: [i32; 2] = [1300, 900];

/// `touch` counts the landings.
pub fn landed(shape: Shape, at: [i32; 2], touch: i32) -> Vec<Event> {
    let open = |number, id| vec![slot(number), abs(Abs::ABS_MT_TRACKING_ID, id)];
    let sized = |number, size| [slot(number), abs(Abs::ABS_MT_TOUCH_MAJOR, size)];
    let mut events = open(0, touch);
    match shape {
        // A thumb rests on it and trembles.
        Shape::ClickPad => {
            events.extend(open(1, 0));
            events.push(abs(Abs::ABS_MT_POSITION_X, 300 + touch % 2));
        }
        Shape::BoxPad => {
            events.extend(open(1, 0));
            events.extend([key(Key::BTN_TOUCH, 1), key(Key::BTN_TOOL_DOUBLETAP, 1)]);
        }
        Shape::HoverPad => {
            events.extend([key(Key::BTN_TOOL_FINGER, 1), abs(Abs::ABS_MT_PRESSURE, 5)]);
            for short in [600, 300] {
                events.extend(place(0, at.map(|at| at - short)));
                events.push(REPORT);
            }
            events.extend([key(Key::BTN_TOUCH, 1), abs(Abs::ABS_MT_PRESSURE, 60)]);
        }
        Shape::FlaggingPad => events.push(abs(Abs::ABS_MT_TOOL_TYPE, 2)),
        Shape::ApplePad => {
            events.extend([open(1, 1 + touch), open(2, 2 + touch)].concat());
            events.extend([sized(0, 400), sized(1, 1900), sized(2, 60)].concat());
        }
        _ => {}
    }
    [events, moved(shape, at)].concat()
}

pub fn moved(shape: Shape, at: [i32; 2]) -> Vec<Event> {
    match shape {
        Shape::BoxPad => {
            let corner = |pick: fn(i32, i32) -> i32| [0, 1].map(|i| pick(at[i], THUMB[i]));
            let finger = vec![abs(Abs::ABS_X, at[0]), abs(Abs::ABS_Y, at[1])];
            [
                place(0, corner(i32::min)),
                place(1, corner(i32::max)),
                finger,
            ]
            .concat()
        }
        Shape::ApplePad => {
            // Faster than the finger, so that they would steer if they counted.
            let other = [0, 1].map(|i| (PAD[i] * 3 / 2 - 2 * at[i]).clamp(0, PAD[i]));
            [place(0, at), place(1, other), place(2, other)].concat()
        }
        _ => place(0, at),
    }
}

pub fn lifted(shape: Shape) -> Vec<Event> {
    let mut events = vec![slot(0), abs(Abs::ABS_MT_TRACKING_ID, -1)];
    if matches!(shape, Shape::BoxPad | Shape::HoverPad) {
        events.push(key(Key::BTN_TOUCH, 0));
    }
    events
}

fn place(number: i32, [x, y]: [i32; 2]) -> Vec<Event> {
    let (x, y) = (
        abs(Abs::ABS_MT_POSITION_X, x),
        abs(Abs::ABS_MT_POSITION_Y, y),
    );
    vec![slot(number), x, y]
}

fn slot(number: i32) -> Event {
    abs(Abs::ABS_MT_SLOT, number)
}

fn key(code: Key, value: i32) -> Event {
    (1, code.0, value)
}
