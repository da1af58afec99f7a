//! Switches that bounce, and buttons that come through another node.

use evdev::{AbsoluteAxisCode as Abs, BusType, KeyCode as Key, PropType};
use mousedyn_input::{Desk, Signal};
use mousedyn_model::device::Kind;
use mousedyn_system::input::Description;

use crate::hardware::*;
use crate::stream::*;

const PS2: BusType = BusType::BUS_I8042;

fn edges(times: &[f64]) -> Vec<Frame> {
    let edge = |(&time, value)| (time, vec![left(value)]);
    times
        .iter()
        .zip([1, 0].into_iter().cycle())
        .map(edge)
        .collect()
}

/// Moves a node of any kind.
fn nudge(node: usize, time: f64) -> [(usize, Frame); 2] {
    let rest = vec![across(5), abs(Abs::ABS_X, 550)];
    let moved = [finger(0, 550), rest].concat();
    let landed = [land(0, 500), vec![key(Key::BTN_TOUCH, 1)]].concat();
    [(node, (time, landed)), (node, (time + 10.0, moved))]
}

/// Whether a button of the second node clicks for the first, which has just moved.
fn clicks_for(mover: &Description, clicker: &Description, button: Key) -> bool {
    let click = [(500.0, 1), (600.0, 0)].map(|(time, value)| (1, (time, vec![key(button, value)])));
    let reports = play(
        &[mover.clone(), clicker.clone()],
        &[nudge(0, 0.0), click].concat(),
    );
    let (moved, buttons) = reports.split_first().unwrap();
    let is_own = |signal| {
        let mut own = buttons.iter().filter(|report| report.signal == signal);
        own.any(|report| (report.device, report.kind) == (moved.device, moved.kind))
    };
    assert_eq!(is_own(DOWN), is_own(UP));
    assert!(buttons.len() <= 2, "{buttons:?}");
    is_own(DOWN)
}

#[test]
fn either_main_button_clicks() {
    for button in [Key::BTN_LEFT, Key::BTN_RIGHT] {
        let frames = [
            (0.0, vec![key(button, 1), across(3)]),
            (90.0, vec![key(button, 0)]),
        ];
        let expected = [(0, motion(3.0)), (0, DOWN), (90, UP)];
        assert_eq!(decode(mouse(), &frames), expected);
    }
}

#[test]
fn a_bouncing_double_click_is_two_clicks() {
    let times = [0, 2, 3, 40, 58, 90, 92, 94, 180, 181, 183, 260].map(f64::from);
    let expected = [(0, DOWN), (94, UP), (180, DOWN), (260, UP)];
    assert_eq!(decode(mouse(), &edges(&times)), expected);
}

#[test]
fn a_double_click_that_a_hypervisor_or_firmware_hands_over_at_once_is_two_clicks() {
    for node in [
        tablet(),
        mouse().named("VirtualPS/2 VMware VMMouse"),
        mouse().named("ImPS/2 Generic Wheel Mouse"),
        mouse().ids(0x0627, 1),
        mouse().ids(0x046d, 0x404d),
    ] {
        let expected = [(0, DOWN), (80, UP), (80, DOWN), (82, UP)];
        assert_eq!(
            decode(node.clone(), &edges(&[0.0, 80.0, 80.0, 82.0])),
            expected
        );
        let one_frame = [(5.0, [1, 0, 1, 0].map(left).into())];
        assert_eq!(
            decode(node, &one_frame),
            [DOWN, UP, DOWN, UP].map(|s| (5, s))
        );
    }
}

#[test]
fn motion_stays_behind_the_release_that_it_followed() {
    let frames = [edges(&[0.0, 80.0]), vec![(88.0, vec![across(1)])]].concat();
    let expected = [(0, DOWN), (80, UP), (88, motion(1.0))];
    assert_eq!(decode(mouse(), &frames), expected);
}

#[test]
fn an_overrun_is_reported_lets_go_of_the_button_and_its_broken_frame_is_ignored() {
    let frames = [
        (0.0, vec![left(1)]),
        (10.0, vec![DROPPED, across(50)]),
        (18.0, vec![across(2)]),
    ];
    let expected = [(0, DOWN), (10, Signal::Lost), (10, UP), (18, motion(2.0))];
    assert_eq!(decode(mouse(), &frames), expected);
}

#[test]
fn the_nodes_of_one_device_click_for_each_other() {
    let pairs = [
        [
            tablet().on(PS2, "isa0060/serio1/input1"),
            mouse().on(PS2, "isa0060/serio1/input0"),
        ],
        [pad().under("/sys/hid1"), mouse().under("/sys/hid1")],
        [pad(), mouse()].map(|node| node.on(BusType::BUS_I2C, "i2c-PAD0:00")),
        [tablet(), mouse()].map(|node| node.named("made by a program")),
        [
            tablet().named("VirtualBox mouse integration"),
            mouse()
                .named("ImExPS/2 Generic Explorer Mouse")
                .on(PS2, "isa0060/serio1/input0"),
        ],
        [
            pad().under("/sys/rmi4-00"),
            stick().ids(2, 10).under("/sys/rmi4-00/fn03/serio2"),
        ],
        [
            pad().on(PS2, "isa0060/serio1/input0"),
            stick().on(PS2, "synaptics-pt/serio0/input0"),
        ],
        [
            pad().on(PS2, "a").property(PropType::TOPBUTTONPAD),
            stick().on(PS2, "b"),
        ],
    ];
    for [one, other] in &pairs {
        assert!(clicks_for(one, other, Key::BTN_LEFT), "{one:?}");
        assert!(clicks_for(other, one, Key::BTN_RIGHT), "{one:?}");
    }
    let [moving, clicking] = [mouse(), buttons()].map(|node| node.under("/sys/hid1"));
    assert!(Desk::wants(&clicking) && clicks_for(&moving, &clicking, Key::BTN_LEFT));
}

#[test]
fn no_other_device_s_buttons_count() {
    let usb = |node: Description, phys| node.on(BusType::BUS_USB, phys);
    let on_radio = |address: &str| {
        let node = mouse().on(BusType::BUS_BLUETOOTH, "00:11:22:33:44:55");
        node.with(|node| node.unique = address.to_owned())
    };
    let pairs = [
        [mouse(), mouse()],
        [tablet().named("one"), mouse().named("other")],
        [pad().named("one"), mouse().named("other")].map(|node| usb(node, "py-evdev-uinput")),
        [usb(tablet(), "usb-1/input0"), usb(mouse(), "usb-2/input0")],
        [
            usb(mouse(), "usb-1/input2:1"),
            usb(mouse(), "usb-1/input2:2"),
        ],
        [tablet().under("/sys/one"), mouse().under("/sys/other")],
        [on_radio("aa"), on_radio("bb")],
        // A mouse that is plugged into a laptop's PS/2 port comes through its pad.
        [pad().ids(2, 8), mouse().ids(2, 1)].map(|node| node.under("/sys/serio1")),
        [
            pad().on(BusType::BUS_I2C, "i2c-0"),
            stick().on(PS2, "isa0060/serio1/input0"),
        ],
        [tablet().named("VirtualBox mouse integration"), mouse()],
    ];
    for [one, other] in &pairs {
        assert!(!clicks_for(one, other, Key::BTN_LEFT), "{one:?}");
        assert!(!clicks_for(other, one, Key::BTN_LEFT), "{one:?}");
    }
}

#[test]
fn a_built_in_pad_s_spare_buttons_are_the_built_in_stick_s_alone() {
    let (pad, stick) = (pad().on(PS2, "one"), stick().on(PS2, "other"));
    assert!(clicks_for(&stick, &pad, Key::BTN_0) && clicks_for(&stick, &pad, Key::BTN_1));
    let plugged_in = stick.clone().on(BusType::BUS_USB, "usb-1/input0");
    assert!(!clicks_for(&plugged_in, &pad, Key::BTN_0));
    assert!(!clicks_for(&mouse().on(PS2, "other"), &pad, Key::BTN_0));
    let external = pad.labelled(&["TOUCHPAD=1", "TOUCHPAD_INTEGRATION=external"]);
    assert!(!clicks_for(&stick, &external, Key::BTN_0));
}

#[test]
fn a_stick_that_drifts_does_not_take_the_clicks_of_its_pad() {
    let nodes = [
        pad().under("/sys/serio1"),
        stick().under("/sys/serio1/serio2"),
    ];
    let mut frames = [nudge(0, 0.0), nudge(1, 300.0)].concat();
    frames.push((0, (400.0, vec![left(1)])));
    let reports = play(&nodes, &frames);
    assert!(
        reports
            .iter()
            .any(|r| (r.kind, r.signal) == (Kind::Touchpad, DOWN))
    );
}

#[test]
fn a_click_that_both_nodes_send_is_one() {
    let nodes = [tablet(), mouse()].map(|node| node.under("/sys/serio1"));
    let both = |frame: Frame| [(0, frame.clone()), (1, frame)];
    let clicks = edges(&[100.0, 200.0]).into_iter().flat_map(both);
    let frames: Vec<_> = nudge(0, 0.0).into_iter().chain(clicks).collect();
    let signals: Vec<_> = play(&nodes, &frames).iter().map(|r| r.signal).collect();
    assert_eq!(signals[1..], [DOWN, UP]);
}

#[test]
fn a_click_follows_earlier_motion_that_is_read_after_it_and_ends_when_its_node_goes() {
    let (mut desk, mut reports) = (Desk::default(), Vec::new());
    let nodes = [tablet(), buttons()].map(|node| node.under("/sys/serio1"));
    let [mover, clicker] = nodes.map(|node| desk.plug(node, false, 0.0));
    events(&(20.0, vec![left(1)])).for_each(|event| desk.feed(clicker, event));
    events(&(10.0, vec![abs(Abs::ABS_X, 5)])).for_each(|event| desk.feed(mover, event));
    desk.unplug(clicker, 0.03);
    desk.settle(0.03, &mut reports);
    desk.unplug(mover, 0.031);
    desk.settle(0.031, &mut reports);
    let signals: Vec<_> = reports.iter().map(|report| report.signal).collect();
    assert!(matches!(signals[..2], [Signal::Plugged, Signal::Place(_)]));
    assert_eq!(signals[2..], [DOWN, UP, Signal::Unplugged]);
    assert_eq!((desk.devices(), desk.due()), (vec![], None));
}
