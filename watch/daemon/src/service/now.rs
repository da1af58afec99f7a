//! The present, on the two clocks that the service compares with.

use mousedyn_system::clock;

/// Both are in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    /// The monotonic clock, by which logind says when a session began. It stands still in suspend.
    pub awake: f64,
    /// The clock of the devices and of unlocks, on which a night asleep is a long time.
    pub since_boot: f64,
}

impl Now {
    pub fn read() -> Self {
        Self {
            awake: clock::now(),
            since_boot: clock::since_boot(),
        }
    }
}
