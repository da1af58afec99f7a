//! Writes kernel events, and plays them to a desk.

use evdev::{AbsoluteAxisCode as Abs, InputEvent, KeyCode as Key, RelativeAxisCode as Rel};
use mousedyn_input::{Desk, Report, Signal};
use mousedyn_model::movement::Point;
use mousedyn_system::input::Description;

pub type Raw = (u16, u16, i32);
/// Milliseconds, and the events before the `SYN_REPORT`.
pub type Frame = (f64, Vec<Raw>);

pub const DROPPED: Raw = (0, 3, 0);
pub const DOWN: Signal = Signal::Button { is_down: true };
pub const UP: Signal = Signal::Button { is_down: false };

pub fn key(code: Key, value: i32) -> Raw {
    (1, code.0, value)
}

pub fn left(value: i32) -> Raw {
    key(Key::BTN_LEFT, value)
}

pub fn across(by: i32) -> Raw {
    (2, Rel::REL_X.0, by)
}

pub fn down(by: i32) -> Raw {
    (2, Rel::REL_Y.0, by)
}

pub fn abs(code: Abs, value: i32) -> Raw {
    (3, code.0, value)
}

pub fn finger(slot: i32, x: i32) -> Vec<Raw> {
    vec![abs(Abs::ABS_MT_SLOT, slot), abs(Abs::ABS_MT_POSITION_X, x)]
}

pub fn land(slot: i32, x: i32) -> Vec<Raw> {
    [finger(slot, x), vec![abs(Abs::ABS_MT_TRACKING_ID, 7)]].concat()
}

pub fn lift(slot: i32) -> Vec<Raw> {
    let closed = abs(Abs::ABS_MT_TRACKING_ID, -1);
    vec![abs(Abs::ABS_MT_SLOT, slot), closed]
}

pub fn motion(x: f64) -> Signal {
    Signal::Motion(Point::new(x, 0.0))
}

pub fn events((milliseconds, events): &Frame) -> impl Iterator<Item = InputEvent> {
    let micros = (milliseconds * 1000.0).round() as i64;
    let time = libc::timeval {
        tv_sec: micros / 1_000_000,
        tv_usec: micros % 1_000_000,
    };
    let event = move |&(type_, code, value): &Raw| libc::input_event {
        time,
        type_,
        code,
        value,
    };
    events.iter().chain(&[(0, 0, 0)]).map(event).map(Into::into)
}

/// Each frame is read by itself, a millisecond late, from the node with that index.
pub fn play(nodes: &[Description], frames: &[(usize, Frame)]) -> Vec<Report> {
    let (mut desk, mut reports) = (Desk::default(), Vec::new());
    let plug = |node: &Description| desk.plug(node.clone(), false, 0.0);
    let sockets: Vec<_> = nodes.iter().map(plug).collect();
    desk.settle(0.0, &mut Vec::new());
    for (node, frame) in frames {
        events(frame).for_each(|event| desk.feed(sockets[*node], event));
        desk.settle((frame.0 + 1.0) / 1000.0, &mut reports);
    }
    while let Some(due) = desk.due() {
        desk.settle(due, &mut reports);
    }
    reports
}

/// The signals of one node, with their whole milliseconds.
pub fn decode(node: Description, frames: &[Frame]) -> Vec<(u32, Signal)> {
    let frames: Vec<_> = frames.iter().map(|frame| (0, frame.clone())).collect();
    let rounded = |report: Report| ((report.time * 1000.0).round() as u32, report.signal);
    play(&[node], &frames).into_iter().map(rounded).collect()
}
