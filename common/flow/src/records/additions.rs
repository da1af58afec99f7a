//! What a person has enrolled besides the pointer.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Additions {
    pub secret: bool,
    pub typing: bool,
    pub gaze: bool,
}

impl Additions {
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self {
            secret: self.secret || other.secret,
            typing: self.typing || other.typing,
            gaze: self.gaze || other.gaze,
        }
    }

    pub fn names(self) -> Vec<&'static str> {
        let all = [
            (self.secret, "secret"),
            (self.typing, "typing"),
            (self.gaze, "gaze"),
        ];
        all.into_iter()
            .filter_map(|(is_on, name)| is_on.then_some(name))
            .collect()
    }
}

/// To follow a device's name: ", secret, typing", or nothing.
impl fmt::Display for Additions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.names()
            .iter()
            .try_for_each(|name| write!(formatter, ", {name}"))
    }
}
