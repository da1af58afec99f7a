//! What each kind of hardware tells the kernel about itself.

use evdev::uinput::VirtualDevice;
use evdev::{
    AbsInfo, AbsoluteAxisCode as Abs, AttributeSet, BusType, InputId, KeyCode as Key, PropType,
    RelativeAxisCode as Rel, UinputAbsSetup,
};
use mousedyn_tests::order::{Hardware, Shape};

pub type Event = (u16, u16, i32);
pub const REPORT: Event = (0, 0, 0);
pub const TABLET: i32 = 32_767;
/// At 40 units to the millimetre. Less than the longest movement, so that the finger must lift.
pub const PAD: [i32; 2] = [2400, 1600];

/// The node that moves comes first, and the one with the buttons last.
pub fn of(hardware: &Hardware) -> anyhow::Result<Vec<VirtualDevice>> {
    let shapes = match hardware.shape {
        Shape::SplitTablet => vec![Shape::Tablet, Shape::Mouse],
        Shape::SplitPad => vec![Shape::ClickPad, Shape::Mouse],
        Shape::WiredStick => vec![Shape::Stick, Shape::HoverPad],
        shape => vec![shape],
    };
    let (bus, vendor, product) = match hardware.shape {
        Shape::I2cStick | Shape::SplitPad => (BusType::BUS_I2C, 1, 1),
        Shape::WiredStick => (BusType::BUS_I8042, 2, 7),
        Shape::VirtualMouse => (BusType::BUS_USB, 0x0e0f, 3),
        Shape::ApplePad => (BusType::BUS_USB, 0x05ac, 0x0262),
        _ => (BusType::BUS_USB, 1, 1),
    };
    let id = InputId::new(bus, vendor, product, 1);
    let build = |shape| node(shape, &hardware.name, id.clone());
    shapes.into_iter().map(build).collect()
}

pub fn abs(code: Abs, value: i32) -> Event {
    (3, code.0, value)
}

fn node(shape: Shape, name: &str, id: InputId) -> anyhow::Result<VirtualDevice> {
    let properties = match shape {
        Shape::Stick => Some(PropType::POINTING_STICK),
        Shape::BoxPad => Some(PropType::SEMI_MT),
        _ => None,
    };
    let mut builder = VirtualDevice::builder()?
        .name(name)
        .input_id(id)
        .with_keys(&keys(shape).into_iter().collect::<AttributeSet<_>>())?
        .with_properties(&properties.into_iter().collect::<AttributeSet<_>>())?;
    let axes = axes(shape);
    if (axes.is_empty() && shape != Shape::PowerButton) || shape == Shape::Remapper {
        builder = builder.with_relative_axes(&AttributeSet::from_iter([Rel::REL_X, Rel::REL_Y]))?;
    }
    for (code, most, resolution) in axes {
        let range = AbsInfo::new(0, 0, most, 0, 0, resolution);
        builder = builder.with_absolute_axis(&UinputAbsSetup::new(code, range))?;
    }
    Ok(builder.build()?)
}

fn keys(shape: Shape) -> Vec<Key> {
    let mut keys = match shape {
        Shape::PowerButton => return vec![Key::KEY_POWER],
        Shape::Receiver => (Key::KEY_ESC.0..=Key::KEY_SPACE.0).map(Key).collect(),
        Shape::Remapper => (1..0x2ff).map(Key).collect(),
        Shape::Pen => vec![Key::BTN_TOOL_PEN, Key::BTN_TOUCH],
        Shape::ButtonPad | Shape::HoverPad => vec![Key::BTN_0, Key::BTN_1],
        _ => Vec::new(),
    };
    keys.extend([Key::BTN_LEFT, Key::BTN_RIGHT]);
    if shape.is_pad() {
        keys.extend([
            Key::BTN_TOOL_FINGER,
            Key::BTN_TOOL_DOUBLETAP,
            Key::BTN_TOUCH,
        ]);
    }
    keys
}

/// Each one's code, maximum and resolution.
fn axes(shape: Shape) -> Vec<(Abs, i32, i32)> {
    let mut axes = match shape {
        Shape::Tablet | Shape::Remapper | Shape::Pen | Shape::ButtonPad => {
            vec![(Abs::ABS_X, TABLET, 0), (Abs::ABS_Y, TABLET, 0)]
        }
        Shape::HoverPad => vec![(Abs::ABS_MT_PRESSURE, 255, 0)],
        Shape::FlaggingPad => vec![(Abs::ABS_MT_TOOL_TYPE, 2, 0)],
        Shape::ApplePad => vec![(Abs::ABS_MT_TOUCH_MAJOR, 2048, 0)],
        _ => Vec::new(),
    };
    if shape.is_pad() {
        axes.extend([Abs::ABS_X, Abs::ABS_MT_POSITION_X].map(|code| (code, PAD[0], 40)));
        axes.extend([Abs::ABS_Y, Abs::ABS_MT_POSITION_Y].map(|code| (code, PAD[1], 40)));
        axes.extend([
            (Abs::ABS_MT_SLOT, 4, 0),
            (Abs::ABS_MT_TRACKING_ID, 65_535, 0),
        ]);
    }
    axes
}
