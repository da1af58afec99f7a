//! What is known of particular hardware, and cannot be read from it.
//!
//! The facts are from libinput 1.28's quirks. libinput itself is not linked.

use evdev::{AbsoluteAxisCode as Abs, BusType};
use mousedyn_system::input::{Axis, Description};

const ALPS: u16 = 0x0488;
const APPLE: u16 = 0x05ac;
const APPLE_BLUETOOTH: u16 = 0x004c;
const CONTOUR: u16 = 0x0b33;
const GOODIX: u16 = 0x27c6;
const GOOGLE: u16 = 0x18d1;
const LOGITECH: u16 = 0x046d;
const MICROSOFT: u16 = 0x045e;
const SYNAPTICS: u16 = 0x06cb;
const VIRTUALBOX: u16 = 0x80ee;
const WACOM: u16 = 0x056a;

/// In millimetres. No fingertip is wider.
const WIDEST_FINGER: f64 = 25.0;
/// For a pad that has no entry here, as shares of its pressure's range.
const PRESSURE: Scale = Scale::new(0.12, 0.1, 0.51);
/// No lighter pressure is a palm, however short the range.
const LIGHTEST_PALM: f64 = 130.0;
/// Likewise for a contact's size. The palm's share is for a size that has no unit.
const SIZE: Scale = Scale::new(0.02, 0.01, 0.6);

/// What a contact's pressure or size means, in the pad's units.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// A touch begins at this value.
    pub lands: f64,
    /// A touch ends below this value, which is lower so that a light touch does not flicker.
    pub lifts: f64,
    /// A contact above this value is a palm.
    pub palm: f64,
}

impl Scale {
    /// Takes every contact for a finger.
    const BLIND: Self = Self::new(f64::MIN, f64::MIN, f64::MAX);

    const fn new(lands: f64, lifts: f64, palm: f64) -> Self {
        Self { lands, lifts, palm }
    }
}

/// On most pads, "pressure" is the area of skin that touches.
pub fn pressure(pad: &Description, code: Abs) -> Scale {
    let Some(axis) = pad.axis(code).filter(|&axis| !measures_force(pad, axis)) else {
        return Scale::BLIND;
    };
    let palm = along(axis, PRESSURE.palm).max(LIGHTEST_PALM);
    let usual = Scale::new(
        along(axis, PRESSURE.lands),
        along(axis, PRESSURE.lifts),
        palm,
    );
    let light = Scale::new(10.0, 8.0, palm);
    let with_palm = |palm, scale| Scale { palm, ..scale };
    match (pad.vendor, pad.product) {
        (APPLE | APPLE_BLUETOOTH, _) if pad.axis(Abs::ABS_MT_TOUCH_MAJOR).is_some() => {
            with_palm(190.0, Scale::BLIND)
        }
        (ALPS, _) => with_palm(180.0, usual),
        (LOGITECH, 0x4011) => with_palm(400.0, usual),
        (MICROSOFT, 0x09af) => Scale::new(25.0, 10.0, 500.0),
        // Chromebooks scale their pressure each in its own way.
        (GOOGLE, _) => Scale::BLIND,
        _ if is_in(pad, &["svnGoogle", "pnVell", "pnUX302LA"]) => Scale::BLIND,
        _ if is_in(pad, &["ThinkPadE14Gen2"]) => with_palm(300.0, light),
        _ if is_named(pad, &["CyPS/2"]) => with_palm(254.0, light),
        _ if is_named(pad, &["Elan Touchpad", "Elantech", "cyapa"]) => light,
        _ if is_in(pad, &["ThinkPad", "XPS139333"]) => with_palm(150.0, usual),
        _ => usual,
    }
}

pub fn size(pad: &Description, code: Abs) -> Scale {
    let Some(axis) = pad.axis(code) else {
        return Scale::BLIND;
    };
    match (pad.vendor, pad.product) {
        _ if code == Abs::ABS_TOOL_WIDTH => Scale {
            palm: along(axis, SIZE.palm),
            ..Scale::BLIND
        },
        // The Magic Trackpads.
        (APPLE | APPLE_BLUETOOTH, 0x030e | 0x0265 | 0x0324) => Scale::new(20.0, 10.0, 900.0),
        (APPLE, 0x0237) => Scale::new(150.0, 130.0, 1000.0),
        (APPLE | APPLE_BLUETOOTH, _) => Scale::new(150.0, 130.0, 1600.0),
        (SYNAPTICS, _) if pad.bus == BusType::BUS_SPI.0 => Scale::new(150.0, 130.0, 1600.0),
        _ => {
            let palm = match axis.resolution {
                1.. => WIDEST_FINGER * f64::from(axis.resolution),
                _ => along(axis, SIZE.palm),
            };
            let [lands, lifts] = [SIZE.lands, SIZE.lifts].map(|share| along(axis, share).floor());
            Scale::new(lands, lifts, palm)
        }
    }
}

/// Whether the pad is known to flag fingers as palms. Others are found out by how the contact moves.
pub fn flags_fingers(pad: &Description) -> bool {
    is_named(pad, &["Synaptics TM3288-011"]) || is_in(pad, &["YogaSlim7Carbon13IAP7"])
}

/// Whether the pad's slots cannot be followed, though it does not call itself semi-multitouch.
pub fn hides_its_box(pad: &Description) -> bool {
    (pad.vendor, pad.product) == (WACOM, 0x00d3) || is_in(pad, &["HPPaviliondm4"])
}

/// A virtual machine's pointer.
pub fn is_virtual(node: &Description) -> bool {
    let makers = [
        "QEMU",
        "VMware",
        "VirtualBox",
        "spice vdagent",
        "Xen Virtual",
    ];
    // QEMU, VMware twice, Xen, Parallels and VirtualBox. Hyper-V's mouse is Microsoft's.
    let vendors = [0x0627, 0x0e0f, 0x15ad, 0x5853, 0x203a, VIRTUALBOX];
    is_named(node, &makers)
        || vendors.contains(&node.vendor)
        || (node.vendor, node.product) == (MICROSOFT, 0x0621)
}

/// What hypervisors give their guests for a PS/2 mouse.
pub fn is_emulated_mouse(node: &Description) -> bool {
    is_named(node, &["ImPS/2 Generic Wheel", "ImExPS/2 Generic Explorer"])
}

/// VirtualBox's pointer gives places only, and leaves the buttons to the emulated mouse.
pub fn is_virtualbox_integration(node: &Description) -> bool {
    is_named(node, &["VirtualBox mouse integration"])
}

/// Whether double clicks can come closer together than a switch bounces: a guest stamps events when
/// they reach it, and some firmware makes clicks out of taps or of a double-click button.
pub fn clicks_faster_than_a_finger(node: &Description) -> bool {
    let has_such_firmware = matches!(
        (node.vendor, node.product),
        (LOGITECH, 0x4024 | 0x404b..=0x404d)
            | (CONTOUR, _)
            | (MICROSOFT, 0x0800)
            // Gaming mice of A4Tech, Glorious and Trust.
            | (0x09da, 0x9090)
            | (0x258a, 0x0036)
            | (0x1d57, 0xad03)
    );
    has_such_firmware || is_virtual(node) || is_emulated_mouse(node)
}

/// A haptic pad's pressure is a force, which says nothing of what touches it.
fn measures_force(pad: &Description, pressure: Axis) -> bool {
    let is_known = matches!(
        (pad.vendor, pad.product),
        (SYNAPTICS, 0xce37 | 0xcfa0 | 0xcfd2 | 0xcff8 | 0xcff9)
            | (GOODIX, 0x01e0 | 0x01e8 | 0x0f60..=0x0f62)
    );
    pressure.resolution != 0 || is_known || is_named(pad, &["GXTP5100", "TOPS0102"])
}

fn along(axis: Axis, share: f64) -> f64 {
    f64::from(axis.minimum) + share * axis.span()
}

fn is_named(node: &Description, parts: &[&str]) -> bool {
    parts.iter().any(|part| node.name.contains(part))
}

fn is_in(node: &Description, machines: &[&str]) -> bool {
    let machine = &node.origin.machine;
    machines.iter().any(|part| machine.contains(part))
}
