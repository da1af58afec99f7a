//! Which of a user's enrollments a pointer belongs to.

use mousedyn_model::device::Kind;

use super::enrollment::{Cache, Summary};
use crate::seat::Device;

/// How well an enrollment knows a pointer, from the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// Only the kind is the same.
    Unknown,
    /// The enrollment is of format 1, which has no name for its pointer.
    Perhaps,
    /// It was learned from later.
    Used,
    Enrolled,
}

/// Only one template judges a try, because each further one would be another chance for a
/// stranger. Of equals, it is the one that was enrolled last.
pub fn best_fit<'c>(caches: &'c [Cache], device: &Device) -> Option<(&'c Cache, Fit)> {
    let fitting = caches
        .iter()
        .filter_map(|cache| Some((cache, Fit::of(&cache.summary, device)?)));
    fitting.max_by_key(|(Cache { summary, .. }, fit)| {
        (summary.device == device.kind, *fit, summary.enrolled)
    })
}

impl Fit {
    fn of(summary: &Summary, device: &Device) -> Option<Self> {
        let fit = match &summary.name {
            Some(name) if *name == device.name => Self::Enrolled,
            _ if summary.last_speed(&device.name).is_some() => Self::Used,
            None => Self::Perhaps,
            Some(_) => Self::Unknown,
        };
        // Format 1 has some pointing sticks as mice.
        let was_mistaken = (summary.device, device.kind) == (Kind::Mouse, Kind::Stick);
        (summary.device == device.kind || (was_mistaken && fit != Self::Unknown)).then_some(fit)
    }
}
