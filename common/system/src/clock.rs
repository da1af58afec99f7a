//! The date, and seconds on the monotonic clock, which input events are stamped with too.

use rustix::time::{ClockId, Timespec, clock_gettime};

pub fn now() -> f64 {
    read(ClockId::Monotonic)
}

/// Seconds since 1970.
pub fn date() -> u64 {
    read(ClockId::Realtime) as u64
}

/// Names this run of the kernel, with which the clocks that count from boot start again.
pub fn boot() -> Option<String> {
    let id = std::fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    Some(id.trim().to_owned())
}

/// Seconds since boot, time asleep included.
pub fn since_boot() -> f64 {
    read(ClockId::Boottime)
}

/// Seconds on any clock.
pub fn read(clock: ClockId) -> f64 {
    let time = clock_gettime(clock);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// The time from now until a moment, as `poll` takes it.
pub fn until(moment: f64) -> Timespec {
    let seconds = (moment - now()).max(0.0);
    Timespec {
        tv_sec: seconds as i64,
        tv_nsec: (seconds.fract() * 1e9) as _,
    }
}
