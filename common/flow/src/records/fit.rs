//! Which of a user's enrollments a pointer belongs to.

use mousedyn_model::device::{Kind, Speed};

use super::enrollment::{Cache, Summary};
use crate::seat::Device;

/// How well an enrollment knows a pointer, with the speed at which it was last used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    /// Only the kind is the same.
    Unknown,
    /// The enrollment is of format 1, which has no name for its pointer.
    Perhaps,
    /// It was learned from later.
    Used(Speed),
    Enrolled(Speed),
}

/// Only one template judges a try, because each further one would be another chance for a
/// stranger. Of equals, it is the one that was enrolled last.
pub fn best_fit<'c>(caches: &'c [Cache], device: &Device) -> Option<(&'c Cache, Fit)> {
    let fitting = caches
        .iter()
        .filter_map(|cache| Some((cache, Fit::of(&cache.summary, device)?)));
    fitting.max_by_key(|(Cache { summary, .. }, fit)| {
        (summary.device == device.kind, fit.rank(), summary.enrolled)
    })
}

impl Fit {
    fn of(summary: &Summary, device: &Device) -> Option<Self> {
        let used = summary.used.iter().find(|used| used.name == device.name);
        let speed = used.map(|used| used.speed);
        let fit = match (&summary.name, speed) {
            (Some(name), _) if *name == device.name => {
                Self::Enrolled(speed.unwrap_or(summary.speed))
            }
            (_, Some(speed)) => Self::Used(speed),
            (None, None) => Self::Perhaps,
            (Some(_), None) => Self::Unknown,
        };
        // Format 1 has some pointing sticks as mice.
        let was_mistaken = (summary.device, device.kind) == (Kind::Mouse, Kind::Stick);
        (summary.device == device.kind || (was_mistaken && fit != Self::Unknown)).then_some(fit)
    }

    fn rank(self) -> u8 {
        match self {
            Self::Unknown => 0,
            Self::Perhaps => 1,
            Self::Used(_) => 2,
            Self::Enrolled(_) => 3,
        }
    }
}
