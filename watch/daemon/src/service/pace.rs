//! How often the devices are read.

use std::time::Duration;

/// Seconds to sleep between reads. Waking for each report of a fast mouse would cost more than
/// all the rest, and the kernel stamps and queues some forty of them.
pub struct Pace(f64);

impl Pace {
    const LONGEST: f64 = 0.016;
    const SHORTEST: f64 = 0.001;

    /// Sleeps: half as long after an overrun, and a little longer each time without.
    pub fn rest(&mut self, has_overrun: bool) {
        let factor = if has_overrun { 0.5 } else { 1.0001 };
        self.0 = (self.0 * factor).clamp(Self::SHORTEST, Self::LONGEST);
        std::thread::sleep(Duration::from_secs_f64(self.0));
    }
}

impl Default for Pace {
    fn default() -> Self {
        Self(Self::LONGEST)
    }
}
