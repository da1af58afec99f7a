//! Any events from any two nodes give finite signals.

#![no_main]

use evdev::{InputEvent, KeyCode, PropType, RelativeAxisCode};
use libfuzzer_sys::fuzz_target;
use mousedyn_input::{Desk, Signal};
use mousedyn_system::input::{Axis, Description};

/// The bus and ids, and the codes of the properties, keys, relative axes and absolute axes.
type Node = ([u16; 3], Vec<u8>, Vec<u16>, Vec<u8>, Vec<(u8, [i32; 4])>);
/// Tenths of a millisecond since the last event, the node, and the type, code and value.
type Event = (u8, bool, u8, u16, i32);

fuzz_target!(|input: ([Node; 2], Vec<Event>)| {
    let (nodes, events) = input;
    let (mut desk, mut reports, mut now) = (Desk::default(), Vec::new(), 0);
    let sockets = nodes.map(|node| desk.plug(describe(node), false, 0.0));
    for (pause, node, kind, code, value) in events {
        now += 100 * i64::from(pause);
        desk.settle(now as f64 / 1e6, &mut reports);
        let event = InputEvent::from(libc::input_event {
            time: libc::timeval {
                tv_sec: now / 1_000_000,
                tv_usec: now % 1_000_000,
            },
            // Synchronisation, keys, relative and absolute axes, and one that means nothing.
            type_: u16::from(kind % 5),
            code: code % 512,
            value,
        });
        desk.feed(sockets[usize::from(node)], event);
    }
    desk.settle(f64::MAX, &mut reports);
    for report in reports {
        assert!(report.time.is_finite());
        match report.signal {
            Signal::Motion(by) => assert!(by.x.is_finite() && by.y.is_finite()),
            Signal::Place(at) => assert!([at.x, at.y].iter().all(|v| (0.0..=1.0).contains(v))),
            _ => {}
        }
    }
});

fn describe(([bus, vendor, product], properties, keys, relative, absolute): Node) -> Description {
    let axis = |(code, [value, minimum, maximum, resolution]): (u8, [i32; 4])| {
        let axis = Axis {
            value,
            minimum,
            maximum,
            resolution,
        };
        (u16::from(code % 64), axis)
    };
    let property = |code: u8| PropType(u16::from(code % 8));
    let motion = |code: u8| RelativeAxisCode(u16::from(code % 4));
    Description {
        bus,
        vendor,
        product,
        properties: properties.into_iter().map(property).collect(),
        keys: keys.into_iter().map(|code| KeyCode(code % 512)).collect(),
        relative: relative.into_iter().map(motion).collect(),
        absolute: absolute.into_iter().map(axis).collect(),
        ..Description::default()
    }
}
