//! The places that a user's enrollments have: a few for each kind of device.

use std::fmt;
use std::str::FromStr;

use mousedyn_model::device::Kind;

/// A slot reads as `mouse` for the first of its kind, and then as `mouse-2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub kind: Kind,
    /// The index counts from 0.
    pub index: u8,
}

impl Slot {
    pub const PER_KIND: u8 = 4;

    pub fn all() -> impl Iterator<Item = Self> {
        Kind::ALL.into_iter().flat_map(Self::of)
    }

    /// The place for a further enrollment. One that is `stored` and not `whole` goes first, since a
    /// damaged enrollment stops all the rest.
    pub fn free(kind: Kind, whole: &[Self], stored: &[Self]) -> Option<Self> {
        let free = Self::of(kind).filter(|slot| !whole.contains(slot));
        free.min_by_key(|slot| !stored.contains(slot))
    }

    fn of(kind: Kind) -> impl Iterator<Item = Self> {
        (0..Self::PER_KIND).map(move |index| Self { kind, index })
    }
}

/// The first of that kind.
impl From<Kind> for Slot {
    fn from(kind: Kind) -> Self {
        Self { kind, index: 0 }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.index {
            0 => formatter.pad(self.kind.name()),
            index => formatter.pad(&format!("{}-{}", self.kind.name(), index + 1)),
        }
    }
}

impl FromStr for Slot {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = Self::all().find(|slot| slot.to_string().eq_ignore_ascii_case(text));
        named.ok_or("name it as `mousedyn status` does, such as touchpad, mouse or mouse-2")
    }
}
