//! Made-up nodes of each kind.

use evdev::{AbsoluteAxisCode as Abs, BusType, KeyCode as Key, PropType, RelativeAxisCode as Rel};
use mousedyn_system::input::{Axis, Description};

pub trait Build: Sized {
    fn with(self, change: impl FnOnce(&mut Description)) -> Self;

    fn named(self, name: &str) -> Self {
        self.with(|node| node.name = name.to_owned())
    }

    fn on(self, bus: BusType, phys: &str) -> Self {
        self.with(|node| (node.bus, node.phys) = (bus.0, phys.to_owned()))
    }

    fn under(self, parent: &str) -> Self {
        self.with(|node| node.origin.parent = Some(parent.into()))
    }

    fn ids(self, vendor: u16, product: u16) -> Self {
        self.with(|node| (node.vendor, node.product) = (vendor, product))
    }

    fn and_keys(self, keys: impl IntoIterator<Item = Key>) -> Self {
        self.with(|node| keys.into_iter().for_each(|key| node.keys.insert(key)))
    }

    fn property(self, property: PropType) -> Self {
        self.with(|node| node.properties.insert(property))
    }

    fn and_axes(self, codes: &[Abs], maximum: i32, resolution: i32) -> Self {
        let axis = Axis {
            value: 0,
            minimum: 0,
            maximum,
            resolution,
        };
        self.with(|node| node.absolute.extend(codes.iter().map(|c| (c.0, axis))))
    }

    /// As udev does, with the likes of `MOUSE=1`.
    fn labelled(self, labels: &[&str]) -> Self {
        self.with(|node| {
            let udev = &mut node.origin.udev;
            udev.insert("ID_INPUT".to_owned(), "1".to_owned());
            for (class, value) in labels.iter().filter_map(|label| label.split_once('=')) {
                udev.insert(format!("ID_INPUT_{class}"), value.to_owned());
            }
        })
    }
}

impl Build for Description {
    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }
}

pub const PLACE: [Abs; 2] = [Abs::ABS_X, Abs::ABS_Y];

pub fn buttons() -> Description {
    let node = Description::default().on(BusType::BUS_USB, "");
    node.and_keys([Key::BTN_LEFT, Key::BTN_RIGHT])
}

pub fn mouse() -> Description {
    buttons().with(|node| node.relative = [Rel::REL_X, Rel::REL_Y].into_iter().collect())
}

pub fn stick() -> Description {
    mouse().property(PropType::POINTING_STICK)
}

pub fn tablet() -> Description {
    buttons().and_axes(&PLACE, 1000, 0)
}

/// As keyd's, which passes on both mice and tablets.
pub fn remapper() -> Description {
    mouse().and_axes(&PLACE, 1000, 0)
}

pub fn remapper_with_every_key() -> Description {
    remapper().and_keys((1..0x2ff).map(Key))
}

/// Ten units to the millimetre, as on all these pads.
pub fn one_finger_pad() -> Description {
    let pad = buttons().and_axes(&PLACE, 1000, 10);
    pad.and_keys([Key::BTN_TOOL_FINGER, Key::BTN_TOUCH])
}

pub fn pad() -> Description {
    one_finger_pad()
        .and_axes(&[Abs::ABS_MT_POSITION_X, Abs::ABS_MT_POSITION_Y], 1000, 10)
        .and_axes(&[Abs::ABS_MT_SLOT], 4, 0)
        .and_axes(&[Abs::ABS_MT_TRACKING_ID], 65_535, 0)
}

pub fn pad_with_pressure() -> Description {
    pad().and_axes(&[Abs::ABS_MT_PRESSURE], 255, 0)
}

pub fn pad_with_size(maximum: i32) -> Description {
    let sizes = [Abs::ABS_MT_TOUCH_MAJOR, Abs::ABS_MT_TOUCH_MINOR];
    pad().and_axes(&sizes, maximum, 0)
}
