//! Whether a device is a pointer, and of what shape.

use evdev::{AbsoluteAxisCode as Abs, KeyCode, PropType, RelativeAxisCode as Rel};
use mousedyn_system::input::Node;

use super::decoder::{Axis, Shape};

/// Touch screens, pens and joysticks have none.
pub fn shape(node: &Node) -> Option<Shape> {
    let is_relative = node
        .supported_relative_axes()
        .is_some_and(|axes| axes.contains(Rel::REL_X) && axes.contains(Rel::REL_Y));
    let has_button = node.has_key(KeyCode::BTN_LEFT);
    if is_relative && has_button {
        let is_stick = node.properties().contains(PropType::POINTING_STICK);
        return Some(if is_stick { Shape::Stick } else { Shape::Mouse });
    }
    let has_fingers = node.has_key(KeyCode::BTN_TOOL_FINGER)
        && !node.has_key(KeyCode::BTN_TOOL_PEN)
        && !node.properties().contains(PropType::DIRECT);
    if !has_fingers && !has_button {
        return None;
    }
    let axis = |code| axis(node, code);
    let pair = |x, y| axis(x).zip(axis(y)).map(<[Axis; 2]>::from);
    let single = pair(Abs::ABS_X, Abs::ABS_Y);
    let several = pair(Abs::ABS_MT_POSITION_X, Abs::ABS_MT_POSITION_Y);
    match (has_fingers, several.zip(axis(Abs::ABS_MT_SLOT))) {
        (true, Some((axes, slot))) => Some(Shape::Touchpad {
            axes,
            slot: Some(slot.value),
        }),
        (true, None) => single.map(|axes| Shape::Touchpad { axes, slot: None }),
        (false, _) => single.map(|axes| Shape::Tablet { axes }),
    }
}

pub fn axis(node: &Node, wanted: Abs) -> Option<Axis> {
    let (_, info) = node.get_absinfo().ok()?.find(|(code, _)| *code == wanted)?;
    Some(Axis {
        value: info.value(),
        minimum: info.minimum(),
        maximum: info.maximum(),
        per_millimetre: info.resolution(),
    })
}
