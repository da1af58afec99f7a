//! What each node is taken for.

use evdev::{AbsoluteAxisCode as Abs, BusType, KeyCode as Key, PropType};
use mousedyn_input::{Desk, Signal};
use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_system::input::Description;

use crate::hardware::*;
use crate::stream::*;

fn kinds(node: Description) -> Vec<Kind> {
    let mut desk = Desk::default();
    desk.plug(node, false, 0.0);
    desk.devices().iter().map(|device| device.kind).collect()
}

#[test]
fn plain_devices_are_of_their_kind_with_udev_and_without() {
    for (node, label, kind) in [
        (mouse(), "MOUSE=1", Kind::Mouse),
        (stick(), "POINTINGSTICK=1", Kind::Stick),
        (tablet(), "MOUSE=1", Kind::Tablet),
        (tablet().and_keys([Key::BTN_TOUCH]), "MOUSE=1", Kind::Tablet),
        (pad(), "TOUCHPAD=1", Kind::Touchpad),
        (one_finger_pad(), "TOUCHPAD=1", Kind::Touchpad),
    ] {
        assert_eq!(kinds(node.clone().labelled(&[label])), [kind]);
        assert_eq!(kinds(node), [kind]);
    }
}

#[test]
fn pens_button_pads_touch_screens_and_sensors_are_no_pointers() {
    for node in [
        tablet().and_keys([Key::BTN_TOOL_PEN, Key::BTN_TOUCH]),
        pad().and_keys([Key::BTN_TOOL_PEN]),
        tablet().and_keys([Key::BTN_STYLUS]),
        tablet().and_keys([Key::BTN_0, Key::BTN_1]),
        buttons().and_axes(&PLACE, 1, 0),
        tablet().property(PropType::DIRECT),
        pad().property(PropType::DIRECT),
        tablet().property(PropType::ACCELEROMETER),
        Description::default().and_axes(&PLACE, 1000, 0),
    ] {
        assert!(!Desk::wants(&node), "{node:?}");
    }
}

#[test]
fn a_click_pad_that_does_not_count_fingers_is_still_a_touchpad() {
    let node = pad().with(|node| node.keys.remove(Key::BTN_TOOL_FINGER));
    assert_eq!(kinds(node.property(PropType::BUTTONPAD)), [Kind::Touchpad]);
}

#[test]
fn a_mouse_on_i2c_is_a_stick_unless_udev_knows_better() {
    let node = mouse().on(BusType::BUS_I2C, "i2c-0");
    assert_eq!(kinds(node.clone()), [Kind::Stick]);
    let node = node.labelled(&["MOUSE=1", "POINTINGSTICK=0"]);
    assert_eq!(kinds(node), [Kind::Mouse]);
}

#[test]
fn udev_s_word_counts_over_the_node_s_own() {
    let stick = mouse().labelled(&["MOUSE=1", "POINTINGSTICK=1"]);
    assert_eq!(kinds(stick), [Kind::Stick]);
    assert_eq!(kinds(tablet().labelled(&["TOUCHPAD=1"])), [Kind::Touchpad]);
    for node in [
        mouse().and_keys([Key::KEY_A]).labelled(&["MOUSE=0"]),
        mouse().labelled(&["JOYSTICK=1"]),
        tablet().labelled(&["MOUSE=1", "TABLET=1"]),
        tablet().labelled(&["JOYSTICK=1"]),
        pad().labelled(&["TOUCHSCREEN=1"]),
    ] {
        assert!(!Desk::wants(&node), "{node:?}");
    }
}

#[test]
fn a_remapper_is_a_mouse_whatever_else_it_claims() {
    let every_axis: Vec<_> = (0..0x3f).map(Abs).collect();
    for node in [
        remapper(),
        remapper_with_every_key(),
        remapper_with_every_key().labelled(&["TABLET=1", "KEYBOARD=1"]),
        remapper_with_every_key().and_axes(&every_axis, 1000, 0),
    ] {
        assert_eq!(kinds(node.clone()), [Kind::Mouse]);
        let frames = [(0.0, vec![across(3), left(1)])];
        assert_eq!(decode(node, &frames), [(0, motion(3.0)), (0, DOWN)]);
    }
}

#[test]
fn a_remapper_that_passes_on_places_becomes_a_tablet_too() {
    for node in [remapper(), remapper_with_every_key()] {
        let frames = [
            (0, (0.0, vec![abs(Abs::ABS_X, 250), abs(Abs::ABS_Y, 2000)])),
            (0, (50.0, vec![left(1)])),
        ];
        let reports = play(&[node], &frames);
        assert!(reports.iter().all(|report| report.kind == Kind::Tablet));
        let signals: Vec<_> = reports.iter().map(|report| report.signal).collect();
        let place = Signal::Place(Point::new(0.25, 1.0));
        assert_eq!(signals, [Signal::Plugged, place, DOWN]);
    }
}

#[test]
fn a_touchpad_that_also_claims_relative_axes_works_either_way() {
    let node = pad().with(|node| node.relative = mouse().relative);
    assert_eq!(kinds(node.clone()), [Kind::Touchpad]);
    let frames = [(0.0, land(0, 500)), (10.0, finger(0, 550))];
    assert_eq!(decode(node.clone(), &frames), [(10, motion(5.0))]);
    let reports = play(&[node], &[(0, (0.0, vec![across(3)]))]);
    assert_eq!(
        (reports[1].kind, reports[1].signal),
        (Kind::Mouse, motion(3.0))
    );
}
