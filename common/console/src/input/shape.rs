//! Whether a device is a pointer, and of what shape.

use evdev::{AbsoluteAxisCode as Abs, KeyCode, PropType, RelativeAxisCode as Rel};
use mousedyn_model::device::Kind;
use mousedyn_system::input::Node;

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

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub value: i32,
    pub minimum: i32,
    pub maximum: i32,
    /// Zero where the device does not say.
    pub per_millimetre: i32,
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

impl Axis {
    pub(super) fn span(self) -> f64 {
        (f64::from(self.maximum) - f64::from(self.minimum)).max(1.0)
    }

    pub(super) fn share(self) -> f64 {
        ((f64::from(self.value) - f64::from(self.minimum)) / self.span()).clamp(0.0, 1.0)
    }
}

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
