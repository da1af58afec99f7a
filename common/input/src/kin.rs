//! Which nodes are parts of one device, and so share their buttons.

use evdev::{BusType, PropType};
use mousedyn_model::device::Kind;
use mousedyn_system::input::Description;

use crate::quirks;

/// A node, and the kind of pointer that it mainly is, if any.
pub struct Member {
    pub node: Description,
    pub kind: Option<Kind>,
}

/// Whether the main buttons of either click for the other.
pub fn share_buttons(one: &Member, other: &Member) -> bool {
    let is_pair = |a: &Member, b: &Member| {
        carries_stick(a, b)
            || quirks::is_virtualbox_integration(&a.node) && quirks::is_emulated_mouse(&b.node)
    };
    is_one_device(one, other) || is_pair(one, other) || is_pair(other, one)
}

/// Whether the pad's spare buttons are the stick's, as on ThinkPads from 2015.
pub fn has_buttons_of(pad: &Member, stick: &Member) -> bool {
    is_pad_and_stick(pad, stick)
        && (is_built_in(&pad.node) && is_built_in(&stick.node) || share_buttons(pad, stick))
}

fn is_one_device(one: &Member, other: &Member) -> bool {
    let (a, b) = (&one.node, &other.node);
    // Devices on one radio share their path, and differ in these.
    if (a.bus, a.vendor, a.product, &a.unique) != (b.bus, b.vendor, b.product, &b.unique) {
        return false;
    }
    match ((&a.origin.parent, port(a)), (&b.origin.parent, port(b))) {
        ((Some(a), _), (Some(b), _)) if a == b => true,
        ((_, Some(a)), (_, Some(b))) => a == b,
        // Programs leave the ids at their library's defaults, so only a name sets theirs apart.
        ((None, None), (None, None)) => {
            one.kind != other.kind && (a.name == b.name || a.bus == BusType::BUS_I2C.0)
        }
        _ => false,
    }
}

/// The stick is wired through the pad, or the pad's top edge stands in for its buttons.
fn carries_stick(pad: &Member, stick: &Member) -> bool {
    let parents = pad.node.origin.parent.as_ref();
    let parents = parents.zip(stick.node.origin.parent.as_ref());
    let is_below = parents.is_some_and(|(pad, stick)| stick.starts_with(pad));
    let is_wired =
        stick.node.phys.starts_with("synaptics-") || pad.node.has_property(PropType::TOPBUTTONPAD);
    is_pad_and_stick(pad, stick)
        && (is_below || is_wired && is_built_in(&pad.node) && is_built_in(&stick.node))
}

fn is_pad_and_stick(pad: &Member, stick: &Member) -> bool {
    (pad.kind, stick.kind) == (Some(Kind::Touchpad), Some(Kind::Stick))
}

fn is_built_in(node: &Description) -> bool {
    match node.udev("ID_INPUT_TOUCHPAD_INTEGRATION") {
        Some(integration) => integration == "internal",
        None => ![BusType::BUS_USB, BusType::BUS_BLUETOOTH].contains(&BusType(node.bus)),
    }
}

/// The physical path, less the number of the node within its device.
fn port(node: &Description) -> Option<&str> {
    let port = match node.phys.rsplit_once("/input") {
        Some((port, number)) if number.parse::<u32>().is_ok() => port,
        _ => &node.phys,
    };
    // Python's evdev gives this path to every device that it makes.
    (!matches!(port, "" | "py-evdev-uinput")).then_some(port)
}
