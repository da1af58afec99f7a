//! The kinds of pointing device. A hand moves differently on each, so each has its own template.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Mouse,
    Touchpad,
    Stick,
    /// Reports places, not motion, as a virtual machine's pointer does.
    Tablet,
}

/// Logical pixels for each unit of a device's motion: a count, or a millimetre of a touchpad.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Speed(f64);

impl Kind {
    pub const ALL: [Self; 4] = [Self::Mouse, Self::Touchpad, Self::Stick, Self::Tablet];

    /// The name in files and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mouse => "mouse",
            Self::Touchpad => "touchpad",
            Self::Stick => "stick",
            Self::Tablet => "tablet",
        }
    }

    /// As "mouse or touchpad".
    pub fn either(kinds: &[Self]) -> String {
        let names: Vec<_> = kinds.iter().map(Self::to_string).collect();
        names.join(" or ")
    }

    /// Where a warm-up starts from.
    pub fn usual_speed(self) -> Speed {
        match self {
            Self::Touchpad => Speed(16.0),
            Self::Mouse | Self::Stick | Self::Tablet => Speed(1.0),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Stick => "pointing stick",
            other => other.name(),
        })
    }
}

impl Speed {
    const SLOWEST: f64 = 0.01;
    const FASTEST: f64 = 200.0;

    pub fn pixels_per_unit(self) -> f64 {
        self.0
    }

    /// Whether neither is faster than the other by more than this factor.
    pub fn is_within(self, factor: f64, other: Self) -> bool {
        self.0.max(other.0) <= factor * self.0.min(other.0)
    }

    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        Self::try_from((self.0 * factor).clamp(Self::SLOWEST, Self::FASTEST)).unwrap_or(self)
    }
}

impl TryFrom<f64> for Speed {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        let is_sound = (Self::SLOWEST..=Self::FASTEST).contains(&value);
        is_sound
            .then_some(Self(value))
            .ok_or("the pointer speed is out of range")
    }
}
