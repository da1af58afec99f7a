//! Fingers, and what else touches a pad.

use evdev::{AbsoluteAxisCode as Abs, BusType, KeyCode as Key, PropType};
use mousedyn_input::Signal;
use mousedyn_system::input::Description;

use crate::hardware::*;
use crate::stream::*;

const FLAG: Raw = (3, Abs::ABS_MT_TOOL_TYPE.0, 2);
const NO_FLAG: Raw = (3, Abs::ABS_MT_TOOL_TYPE.0, 0);
const TAP: [Signal; 2] = [
    Signal::Tap { is_down: true },
    Signal::Tap { is_down: false },
];

fn pressure(value: i32) -> Vec<Raw> {
    vec![abs(Abs::ABS_MT_PRESSURE, value)]
}

fn size(value: i32) -> Vec<Raw> {
    let codes = [Abs::ABS_MT_TOUCH_MAJOR, Abs::ABS_MT_TOUCH_MINOR];
    codes.map(|code| abs(code, value)).into()
}

fn and(one: Vec<Raw>, other: &[Raw]) -> Vec<Raw> {
    [&one, other].concat()
}

/// A contact that lands so, goes a millimetre every 10 ms, and lifts.
fn stroke(slot: i32, start: f64, millimetres: i32, so: &[Raw]) -> Vec<Frame> {
    let time = |step| start + 10.0 * f64::from(step);
    let steps = (1..=millimetres).map(|step| (time(step), finger(slot, 10 * step)));
    let landing = [(start, and(land(slot, 0), so))];
    let lifting = [(time(millimetres + 5), lift(slot))];
    landing.into_iter().chain(steps).chain(lifting).collect()
}

/// The millimetres that the pointer goes across, and the taps.
fn outcome(pad: &Description, mut frames: Vec<Frame>) -> (i32, usize) {
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut gone, mut taps) = (0.0, 0);
    for (_, signal) in decode(pad.clone(), &frames) {
        match signal {
            Signal::Motion(by) => gone += by.x,
            other => taps += usize::from(other == TAP[1]),
        }
    }
    (gone.round() as i32, taps)
}

/// Of a stroke of 40 mm and a tap.
fn stroke_and_tap(pad: &Description, so: &[Raw]) -> (i32, usize) {
    outcome(
        pad,
        [stroke(0, 0.0, 40, so), stroke(0, 900.0, 0, so)].concat(),
    )
}

#[test]
fn lifting_a_finger_and_putting_it_down_elsewhere_is_no_jump() {
    let frames = [
        (0.0, land(0, 500)),
        (10.0, finger(0, 600)),
        (20.0, lift(0)),
        (300.0, land(0, 100)),
        (310.0, finger(0, 150)),
    ];
    let expected = [(10, motion(10.0)), (310, motion(5.0))];
    assert_eq!(decode(pad(), &frames), expected);
}

#[test]
fn a_landing_whose_y_comes_in_a_frame_of_its_own_is_no_jump() {
    let y = |value| vec![abs(Abs::ABS_MT_POSITION_Y, value)];
    let frames = [
        (0.0, and(land(0, 500), &y(100))),
        (400.0, lift(0)),
        (800.0, land(0, 300)),
        (800.1, y(200)),
        (810.0, finger(0, 350)),
    ];
    assert_eq!(decode(pad(), &frames), [(810, motion(5.0))]);
}

#[test]
fn a_slot_that_passes_to_another_finger_is_no_jump() {
    let frames = [
        (0.0, land(0, 100)),
        (10.0, finger(0, 700)),
        (20.0, finger(0, 750)),
    ];
    assert_eq!(decode(pad(), &frames), [(20, motion(5.0))]);
}

#[test]
fn a_tap_clicks_without_nudging_the_pointer() {
    let tap = [(0, TAP[0]), (70, TAP[1])];
    let frames = [(0.0, land(0, 500)), (30.0, finger(0, 505)), (70.0, lift(0))];
    assert_eq!(decode(pad(), &frames), tap);
    let frames = [
        (0.0, vec![key(Key::BTN_TOUCH, 1), abs(Abs::ABS_X, 500)]),
        (70.0, vec![key(Key::BTN_TOUCH, 0)]),
    ];
    assert_eq!(decode(one_finger_pad(), &frames), tap);
}

#[test]
fn a_finger_that_was_down_before_we_looked_steers_and_does_not_tap() {
    let pad = pad_with_pressure().with(|pad| pad.pressed.insert(Key::BTN_TOUCH));
    let at = |x| and(finger(0, x), &[abs(Abs::ABS_X, x)]);
    let frames = [(0.0, at(500)), (10.0, at(510)), (50.0, lift(0))];
    assert_eq!(decode(pad, &frames), [(10, motion(1.0))]);
}

#[test]
fn pushing_a_click_pad_is_one_click_and_no_tap() {
    let frames = [
        (0.0, land(0, 500)),
        (20.0, vec![left(1)]),
        (90.0, vec![left(0)]),
        (120.0, lift(0)),
    ];
    assert_eq!(decode(pad(), &frames), [(20, DOWN), (90, UP)]);
}

#[test]
fn a_resting_finger_that_trembles_moves_nothing() {
    let frames = [
        (0.0, land(0, 100)),
        (500.0, land(1, 500)),
        (510.0, [finger(0, 101), finger(1, 550)].concat()),
        (520.0, finger(0, 100)),
        (530.0, [finger(0, 101), finger(1, 600)].concat()),
    ];
    let expected = [(510, motion(5.0)), (530, motion(5.0))];
    assert_eq!(decode(pad(), &frames), expected);
}

#[test]
fn a_semi_multitouch_pad_is_followed_by_its_finger_and_not_by_its_box() {
    let with_thumb = |x: i32| {
        let corners = [finger(0, x.min(400)), finger(1, x.max(400))].concat();
        and(corners, &[abs(Abs::ABS_X, x)])
    };
    let touch = [key(Key::BTN_TOUCH, 1), key(Key::BTN_TOOL_FINGER, 1)];
    let second = [
        key(Key::BTN_TOOL_FINGER, 0),
        key(Key::BTN_TOOL_DOUBLETAP, 1),
    ];
    let frames = [
        (0.0, and(and(land(0, 500), &touch), &[abs(Abs::ABS_X, 500)])),
        (
            300.0,
            [land(1, 500), with_thumb(450), second.into()].concat(),
        ),
        (310.0, with_thumb(420)),
        (320.0, with_thumb(370)),
        (
            330.0,
            and(
                lift(1),
                &[key(Key::BTN_TOOL_DOUBLETAP, 0), abs(Abs::ABS_X, 400)],
            ),
        ),
    ];
    let expected = [(310, motion(-3.0)), (320, motion(-5.0))];
    assert_eq!(decode(pad().property(PropType::SEMI_MT), &frames), expected);
}

#[test]
fn a_finger_that_hovers_neither_moves_nor_taps() {
    for so in [key(Key::BTN_TOOL_FINGER, 1), abs(Abs::ABS_MT_DISTANCE, 1)] {
        assert_eq!(stroke_and_tap(&pad(), &[so]), (0, 0));
    }
}

#[test]
fn a_finger_that_hovers_between_its_touches_taps_twice_in_one_slot() {
    let touch = |value, x| and(finger(0, x), &[key(Key::BTN_TOUCH, value)]);
    let frames = [
        (0.0, and(land(0, 100), &[abs(Abs::ABS_X, 100)])),
        (300.0, touch(1, 200)),
        (360.0, touch(0, 200)),
        (400.0, finger(0, 230)),
        (450.0, touch(1, 260)),
        (500.0, touch(0, 260)),
        (900.0, lift(0)),
    ];
    let expected = [(300, TAP[0]), (360, TAP[1]), (450, TAP[0]), (500, TAP[1])];
    assert_eq!(decode(pad(), &frames), expected);
}

#[test]
fn pressure_or_size_tells_a_finger_from_a_brush_and_a_palm() {
    let macbook = pad_with_size(2048).ids(0x05ac, 0x0262);
    let magic = pad_with_size(1020).ids(0x004c, 0x0265);
    let elan = pad_with_pressure().named("ETPS/2 Elantech Touchpad");
    for (pad, measures) in [
        (pad_with_pressure(), [20, 60, 200].map(pressure)),
        (elan, [5, 14, 200].map(pressure)),
        (macbook, [100, 1300, 1800].map(size)),
        (magic.on(BusType::BUS_BLUETOOTH, ""), [8, 60, 960].map(size)),
        (pad_with_size(1000), [5, 200, 800].map(size)),
    ] {
        let outcomes = measures.map(|so| stroke_and_tap(&pad, &so));
        assert_eq!(outcomes, [(0, 0), (40, 1), (0, 0)], "{pad:?}");
    }
}

#[test]
fn a_pad_that_follows_one_finger_tells_by_pressure_and_width_too() {
    let pad = one_finger_pad().and_axes(&[Abs::ABS_PRESSURE], 255, 0);
    let pad = pad.and_axes(&[Abs::ABS_TOOL_WIDTH], 15, 0);
    let gone = |(force, width)| {
        let so = [
            abs(Abs::ABS_PRESSURE, force),
            abs(Abs::ABS_TOOL_WIDTH, width),
        ];
        let landing = and(vec![key(Key::BTN_TOUCH, 1), abs(Abs::ABS_X, 0)], &so);
        outcome(
            &pad,
            vec![(0.0, landing), (10.0, vec![abs(Abs::ABS_X, 50)])],
        )
        .0
    };
    assert_eq!(
        [(9, 4), (60, 4), (220, 4), (60, 13)].map(gone),
        [0, 5, 0, 0]
    );
}

#[test]
fn a_pad_that_measures_force_takes_any_force() {
    let haptic = pad().and_axes(&[Abs::ABS_MT_PRESSURE], 2000, 1);
    let chromebook = pad_with_pressure().with(|pad| pad.origin.machine = "dmi:svnGoogle:".into());
    for pad in [haptic, pad_with_pressure().ids(0x06cb, 0xce37), chromebook] {
        for force in [3, 250] {
            assert_eq!(stroke_and_tap(&pad, &pressure(force)), (40, 1));
        }
    }
}

#[test]
fn a_touch_that_gets_a_little_lighter_or_flatter_goes_on() {
    for later in [28, 150] {
        let mut frames = stroke(0, 0.0, 40, &pressure(60));
        frames[10].1.extend(pressure(later));
        assert_eq!(outcome(&pad_with_pressure(), frames), (40, 0));
    }
}

#[test]
fn a_palm_is_one_from_its_light_landing_to_its_light_lifting() {
    let mut frames = stroke(0, 0.0, 10, &pressure(60));
    frames[1].1.extend(pressure(200));
    frames[5].1.extend(pressure(60));
    assert_eq!(outcome(&pad_with_pressure(), frames), (0, 0));
}

#[test]
fn a_finger_that_pushed_the_pad_hard_goes_on_steering() {
    let mut frames = stroke(0, 0.0, 10, &pressure(200));
    frames.push((1.0, and(vec![left(1)], &pressure(90))));
    frames.push((2.0, vec![left(0)]));
    assert_eq!(outcome(&pad_with_pressure(), frames), (10, 0));
}

#[test]
fn a_flagged_palm_that_shifts_or_bumps_the_pad_neither_moves_nor_taps() {
    let frames = [stroke(0, 0.0, 8, &[FLAG]), stroke(0, 900.0, 0, &[FLAG])];
    assert_eq!(outcome(&pad(), frames.concat()), (0, 0));
    let heavy = and(pressure(200), &[FLAG]);
    assert_eq!(stroke_and_tap(&pad_with_pressure(), &heavy), (0, 0));
}

#[test]
fn a_palm_beside_a_finger_moves_nothing_even_after_the_finger_has_lifted() {
    for so in [vec![FLAG], pressure(200)] {
        let frames = [stroke(0, 0.0, 10, &pressure(60)), stroke(1, 55.0, 60, &so)];
        assert_eq!(outcome(&pad_with_pressure(), frames.concat()), (10, 0));
    }
}

#[test]
fn a_flagged_palm_that_glides_while_the_finger_waits_moves_nothing() {
    let waiting = vec![(500.0, land(0, 500))];
    let frames = [
        stroke(0, 0.0, 10, &[]),
        waiting,
        stroke(1, 600.0, 40, &[FLAG]),
    ];
    assert_eq!(outcome(&pad(), frames.concat()), (10, 0));
}

#[test]
fn a_pad_that_flags_every_finger_loses_no_motion_and_then_takes_taps() {
    assert_eq!(stroke_and_tap(&pad(), &[FLAG]), (40, 1));
    let thumb = vec![(0.0, land(1, 900))];
    let frames = [thumb, stroke(0, 500.0, 40, &[FLAG])].concat();
    assert_eq!(outcome(&pad(), frames), (40, 0));
    let known = pad().named("Synaptics TM3288-011");
    assert_eq!(outcome(&known, stroke(0, 0.0, 0, &[FLAG])), (0, 1));
}

#[test]
fn a_false_flag_in_the_middle_of_a_stroke_changes_nothing() {
    let plain = [stroke(0, 0.0, 40, &[]), stroke(0, 900.0, 0, &[])].concat();
    let mut flagged = plain.clone();
    for (frame, flag) in [(10, FLAG), (13, NO_FLAG), (42, FLAG)] {
        flagged[frame].1.push(flag);
    }
    assert_eq!(decode(pad(), &flagged), decode(pad(), &plain));
}

#[test]
fn a_pad_on_whose_scale_no_finger_counts_comes_to_life_after_a_few_strokes() {
    for so in [pressure(4), pressure(250)] {
        let strokes = (0..5).map(|index| stroke(0, 1000.0 * f64::from(index), 50, &so));
        let frames = strokes.chain([stroke(0, 6000.0, 0, &so)]).flatten();
        assert_eq!(outcome(&pad_with_pressure(), frames.collect()), (50, 1));
    }
}
