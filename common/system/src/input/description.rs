//! What the kernel and udev say of a node, as plain data.

use std::collections::BTreeMap;
use std::path::PathBuf;

use evdev::{AbsoluteAxisCode, AttributeSet, KeyCode, PropType, RelativeAxisCode};

#[derive(Clone, Debug, Default)]
pub struct Description {
    pub name: String,
    /// The way to the device, as `usb-0000:00:14.0-2/input0`. It may be empty.
    pub phys: String,
    /// A serial number or a Bluetooth address. It may be empty.
    pub unique: String,
    pub bus: u16,
    pub vendor: u16,
    pub product: u16,
    pub properties: AttributeSet<PropType>,
    pub keys: AttributeSet<KeyCode>,
    /// The keys that are down.
    pub pressed: AttributeSet<KeyCode>,
    pub relative: AttributeSet<RelativeAxisCode>,
    /// By the axis's code.
    pub absolute: BTreeMap<u16, Axis>,
    pub origin: Origin,
}

/// What is known of a node from outside it.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The folder in sysfs of the hardware behind it. A node that a program made has none.
    pub parent: Option<PathBuf>,
    /// Empty on a machine without udev.
    pub udev: BTreeMap<String, String>,
    /// The firmware's line about the computer's maker and model. It may be empty.
    pub machine: String,
}

#[derive(Clone, Copy, Debug)]
pub struct Axis {
    pub value: i32,
    pub minimum: i32,
    pub maximum: i32,
    /// Units to the millimetre, or for pressure to the gram. Zero where the device does not say.
    pub resolution: i32,
}

impl Description {
    pub fn has_key(&self, key: KeyCode) -> bool {
        self.keys.contains(key)
    }

    pub fn has_property(&self, property: PropType) -> bool {
        self.properties.contains(property)
    }

    pub fn axis(&self, code: AbsoluteAxisCode) -> Option<Axis> {
        self.absolute.get(&code.0).copied()
    }

    pub fn axes(&self, x: AbsoluteAxisCode, y: AbsoluteAxisCode) -> Option<[Axis; 2]> {
        Some([self.axis(x)?, self.axis(y)?])
    }

    pub fn udev(&self, property: &str) -> Option<&str> {
        self.origin.udev.get(property).map(String::as_str)
    }
}

impl Axis {
    pub fn span(self) -> f64 {
        (f64::from(self.maximum) - f64::from(self.minimum)).max(1.0)
    }

    /// How far along its range the value is, from 0 to 1.
    pub fn share(self) -> f64 {
        ((f64::from(self.value) - f64::from(self.minimum)) / self.span()).clamp(0.0, 1.0)
    }
}
