//! Whether a node is a pointer, and of what shape.

use evdev::{AbsoluteAxisCode as Abs, BusType, KeyCode as Key, PropType, RelativeAxisCode as Rel};
use mousedyn_model::device::Kind;
use mousedyn_system::input::{Axis, Description};

use crate::quirks;

/// A button pad declares axes of one step, only so that it is grouped with its pen.
const FEWEST_STEPS: f64 = 16.0;

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Mouse,
    Stick,
    Tablet {
        axes: [Axis; 2],
    },
    Touchpad {
        axes: [Axis; 2],
        /// The finger being reported, on a pad that tracks several.
        slot: Option<i32>,
    },
}

impl Shape {
    pub fn kind(self) -> Kind {
        match self {
            Self::Mouse => Kind::Mouse,
            Self::Stick => Kind::Stick,
            Self::Tablet { .. } => Kind::Tablet,
            Self::Touchpad { .. } => Kind::Touchpad,
        }
    }
}

/// The ways in which a node may point, the likeliest first. A remapper's node has two, since it
/// passes on whatever it is given. Touch screens, pens, button pads and joysticks have none.
pub fn shapes(node: &Description) -> Vec<Shape> {
    let ways = match touchpad(node) {
        Some(pad) if claims_everything(node) => [relative(node), Some(pad)],
        Some(pad) => [Some(pad), relative(node)],
        None => [relative(node), tablet(node)],
    };
    ways.into_iter().flatten().collect()
}

/// A node that has only buttons may hold the buttons of a pointer beside it.
pub fn has_only_buttons(node: &Description) -> bool {
    node.has_key(Key::BTN_LEFT) && node.absolute.is_empty() && !node.relative.contains(Rel::REL_X)
}

fn relative(node: &Description) -> Option<Shape> {
    if !node.relative.contains(Rel::REL_X) || !node.relative.contains(Rel::REL_Y) {
        return None;
    }
    let is_on_i2c = node.bus == BusType::BUS_I2C.0;
    if node.has_property(PropType::POINTING_STICK)
        || label(node, "POINTINGSTICK").unwrap_or(is_on_i2c && !is_labelled(node))
    {
        return Some(Shape::Stick);
    }
    // udev calls a remapper a tablet or a joystick, after the other keys and axes that it claims.
    let may_mislead = !node.absolute.is_empty() || node.has_key(Key::KEY_A);
    let is_mouse = label(node, "MOUSE").unwrap_or(may_mislead || !is_labelled(node));
    (is_mouse && node.has_key(Key::BTN_LEFT)).then_some(Shape::Mouse)
}

fn touchpad(node: &Description) -> Option<Shape> {
    let single = node.axes(Abs::ABS_X, Abs::ABS_Y);
    // A device with many axes of its own runs over into the codes of the fingers, and so also
    // has the unused code before them.
    let has_run_over = node.axis(Abs(Abs::ABS_MT_SLOT.0 - 1)).is_some();
    // A semi-multitouch pad's slots hold the corners of a box around the fingers.
    let has_box = node.has_property(PropType::SEMI_MT) || quirks::hides_its_box(node);
    let several = node
        .axes(Abs::ABS_MT_POSITION_X, Abs::ABS_MT_POSITION_Y)
        .zip(node.axis(Abs::ABS_MT_SLOT))
        .filter(|_| !(has_run_over || has_box && single.is_some()));
    let has_fingers = node.has_key(Key::BTN_TOOL_FINGER) || node.has_property(PropType::BUTTONPAD);
    let is_pad = if claims_everything(node) {
        several.is_some()
    } else {
        let is_other =
            has_pen(node) || node.has_property(PropType::DIRECT) || is_any(node, &["TOUCHSCREEN"]);
        label(node, "TOUCHPAD").unwrap_or(has_fingers && !is_other)
    };
    let (axes, slot) = match several {
        Some((axes, slot)) => (axes, Some(slot.value)),
        None => (single?, None),
    };
    (is_pad && has_room(axes)).then_some(Shape::Touchpad { axes, slot })
}

fn tablet(node: &Description) -> Option<Shape> {
    let axes = node.axes(Abs::ABS_X, Abs::ABS_Y)?;
    let is_button_pad = node.has_key(Key::BTN_0) && node.has_key(Key::BTN_1);
    let is_other = has_pen(node)
        || node.has_property(PropType::ACCELEROMETER)
        || node.has_key(Key::BTN_TOOL_FINGER)
        || (is_button_pad || node.has_property(PropType::DIRECT)) && !quirks::is_virtual(node)
        || is_any(node, &["TABLET", "TABLET_PAD", "TOUCHSCREEN", "JOYSTICK"])
        || is_labelled(node) && !is_any(node, &["MOUSE"]);
    let is_tablet = node.has_key(Key::BTN_LEFT) && (!is_other || claims_everything(node));
    (is_tablet && has_room(axes)).then_some(Shape::Tablet { axes })
}

/// No hardware is at once a keyboard, a pen and a joystick, so this node's keys tell nothing.
fn claims_everything(node: &Description) -> bool {
    [Key::KEY_A, Key::BTN_TOOL_PEN, Key::BTN_TRIGGER]
        .into_iter()
        .all(|key| node.has_key(key))
}

fn has_pen(node: &Description) -> bool {
    node.has_key(Key::BTN_TOOL_PEN) || node.has_key(Key::BTN_STYLUS)
}

fn has_room(axes: [Axis; 2]) -> bool {
    axes.iter().all(|axis| axis.span() >= FEWEST_STEPS)
}

/// Whether udev has classified the node at all.
fn is_labelled(node: &Description) -> bool {
    node.udev("ID_INPUT").is_some()
}

fn label(node: &Description, class: &str) -> Option<bool> {
    let value = node.udev(&format!("ID_INPUT_{class}"));
    value.map(|value| value == "1")
}

fn is_any(node: &Description, classes: &[&str]) -> bool {
    classes.iter().any(|class| label(node, class) == Some(true))
}
