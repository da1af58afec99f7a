//! Pointing devices of every kind, and in awkward states.

use mousedyn_model::device::Kind;
use mousedyn_tests::order::{Hand, Hardware, Order, Shape};
use mousedyn_tests::people::OWNER;

use crate::machine::{AUTH_ERR, GREETING, Machine, SUCCESS};

fn admits_the_owner(kind: Kind, hardware: impl Into<Hardware>) {
    let mut machine = Machine::enrolled(&[kind]);
    machine.plug(hardware);
    machine.match_owner();
    machine.assert_logged(&format!("matched with the {kind}"));
}

/// The owner hits the start point and some targets, and none has to be done again.
fn steers_and_clicks(kind: Kind, shape: Shape, movements: usize) {
    let mut machine = Machine::enrolled(&[kind]);
    machine.plug(shape);
    machine.start("", "auth");
    machine.sh("rm -f /run/slipped
        (until [ -e /run/result ]; do
            grep -q 'Once more' /dev/vcs && touch /run/slipped; sleep .4
        done) &");
    machine.begin(movements);
    machine.key(&["esc"]);
    machine.result();
    assert_ne!(
        machine.run("test -e /run/slipped").0,
        0,
        "a movement slipped"
    );
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_left_handed_1_khz_mouse_with_a_worn_switch() {
    let mouse = Hardware {
        rate: Some(1000.0),
        is_left_handed: true,
        is_bouncing: true,
        ..Shape::Mouse.into()
    };
    admits_the_owner(Kind::Mouse, mouse);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn an_8_khz_mouse() {
    admits_the_owner(
        Kind::Mouse,
        Hardware {
            rate: Some(8000.0),
            ..Shape::Mouse.into()
        },
    );
}

#[test]
fn a_click_pad_with_a_resting_thumb_and_a_finger_that_lifts() {
    admits_the_owner(Kind::Touchpad, Shape::ClickPad);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_touchpad_that_is_tapped() {
    admits_the_owner(Kind::Touchpad, Shape::TapPad);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_tablet_that_comes_as_two_nodes() {
    admits_the_owner(Kind::Tablet, Shape::SplitTablet);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_remapper_that_claims_everything_and_sends_each_axis_by_itself() {
    admits_the_owner(Kind::Mouse, Shape::Remapper);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_pad_that_tells_a_finger_from_a_palm_and_a_brush_only_by_size() {
    steers_and_clicks(Kind::Touchpad, Shape::ApplePad, 2);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_pad_that_gives_a_box_around_finger_and_thumb() {
    steers_and_clicks(Kind::Touchpad, Shape::BoxPad, 3);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_pad_that_follows_a_hovering_finger() {
    steers_and_clicks(Kind::Touchpad, Shape::HoverPad, 3);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_pad_that_flags_the_finger_as_a_palm() {
    steers_and_clicks(Kind::Touchpad, Shape::FlaggingPad, 3);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_pad_whose_buttons_come_through_its_mouse_node() {
    steers_and_clicks(Kind::Touchpad, Shape::SplitPad, 2);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_stick_whose_buttons_come_through_the_touchpad() {
    steers_and_clicks(Kind::Stick, Shape::WiredStick, 2);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_stick_that_only_its_bus_tells_from_a_mouse() {
    steers_and_clicks(Kind::Stick, Shape::I2cStick, 2);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_virtual_mouse_whose_double_clicks_have_no_gap() {
    steers_and_clicks(Kind::Mouse, Shape::VirtualMouse, 6);
}

#[test]
fn doctor_lists_each_pointer_as_its_kind_and_no_pen_or_button_pad() {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    for shape in [
        Shape::Remapper,
        Shape::I2cStick,
        Shape::Pen,
        Shape::ButtonPad,
    ] {
        machine.plug(shape);
    }
    let said = machine.run("mousedyn doctor").1;
    for line in ["mouse: puppet Remapper", "pointing stick: puppet I2cStick"] {
        assert!(said.contains(line), "{said}");
    }
    assert_eq!(said.matches("puppet").count(), 2, "{said}");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn of_several_pointers_the_one_that_moves_is_used() {
    let mut machine = Machine::enrolled(&[Kind::Mouse, Kind::Stick]);
    for shape in [Shape::Mouse, Shape::Tablet, Shape::Stick] {
        machine.plug(shape);
    }
    machine.start("max-tries=3", "auth");
    machine.wait_for(GREETING);
    machine.order(&Order::Take(1));
    machine.order(&Order::Nudge);
    machine.wait_for("The tablet is not enrolled. Use the mouse or pointing stick.");
    assert_eq!(machine.failed_tries(), 0);
    machine.order(&Order::Take(2));
    machine.begin(2);
    for order in [Order::Take(0), Order::Nudge, Order::Unplug, Order::Take(2)] {
        machine.order(&order);
    }
    machine.finish_as_owner();
    machine.assert_logged("matched with the pointing stick");
}

#[test]
fn a_held_mouse_is_named_as_text_and_its_remapped_twin_works_when_plugged_in_late() {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    machine.plug(Hardware {
        name: "evil\x1b[2J\nmouse".to_owned(),
        ..Shape::Mouse.into()
    });
    machine.order(&Order::Hold);
    let shown = r#""evil\u{1b}[2J\nmouse" is held by another program"#;
    assert!(machine.run("mousedyn doctor").1.contains(shown));
    machine.start("", "auth");
    let result = machine.result();
    assert!(
        result.contains(shown) && result.contains("Recovery code") && result.ends_with(AUTH_ERR),
        "{result}"
    );
    machine.assert_logged(shown);
    machine.start("max-tries=3", "auth");
    machine.wait_for("Waiting for a mouse");
    machine.plug(Shape::Mouse);
    machine.finish_as_owner();
}

#[test]
fn a_mouse_that_was_bumped_gives_way_and_one_that_drops_out_goes_on_where_it_was() {
    let mut machine = Machine::enrolled(&[Kind::Mouse, Kind::Stick]);
    machine.plug(Shape::Stick);
    machine.start("max-tries=3", "auth");
    machine.wait_for(GREETING);
    machine.order(&Order::Nudge);
    machine.wait_for("No click came");
    machine.plug(Shape::Mouse);
    machine.order(&Order::Nudge);
    machine.begin(5);
    machine.order(&Order::Unplug);
    machine.wait_for("The mouse was unplugged");
    machine.plug(Shape::Mouse);
    machine.wait_until("the task", |screen| !screen.contains("unplugged"));
    machine.order(&Order::Home);
    let more = machine.play(Hand::of(OWNER));
    assert!(machine.result().ends_with(SUCCESS), "{}", machine.log());
    machine.assert_logged("matched with the mouse");
    let is_first_try = !machine.log().contains("did not match");
    if is_first_try {
        machine.assert_logged(&format!("after {} movements", 5 + more));
    }
}

#[test]
fn a_receiver_goes_on_typing_while_its_mouse_is_read() {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    machine.plug(Shape::Receiver);
    machine.start("", "auth");
    machine.begin(1);
    machine.order(&Order::Escape);
    assert!(machine.result().contains("Recovery code"));
    machine.assert_logged("the task was cancelled");
}

#[test]
fn a_mouse_of_another_seat_is_neither_read_nor_grabbed_whenever_it_came() {
    // The tablet only keeps the greeting from giving up for want of a pointer.
    let mut machine = Machine::enrolled(&[Kind::Mouse, Kind::Tablet]);
    let far = || Hardware {
        name: "far mouse".to_owned(),
        ..Shape::Mouse.into()
    };
    machine.plug(Shape::Tablet);
    machine.plug(far());
    machine.sh(
        r#"echo 'SUBSYSTEM=="input", ATTRS{name}=="far mouse", ENV{ID_SEAT}="seat1"' \
            >/etc/udev/rules.d/72-far.rules
        /usr/lib/systemd/systemd-udevd --daemon; udevadm trigger -s input -w"#,
    );
    machine.start("max-tries=3", "auth");
    machine.wait_for(GREETING);
    machine.order(&Order::Nudge);
    assert!(machine.is_device_free());
    machine.plug(far());
    machine.sh("udevadm settle");
    machine.order(&Order::Nudge);
    assert!(machine.is_device_free());
    assert!(machine.screen().contains(GREETING));

    machine.plug(Shape::Mouse);
    machine.begin(1);
    assert!(!machine.is_device_free());
    machine.finish_as_owner();
    machine.sh("udevadm control --exit; rm -r /run/udev /etc/udev/rules.d/72-far.rules");
}
