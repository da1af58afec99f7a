//! `mousedyn gaze-bridge`

mod clock;
mod device;
mod tracker;

use std::time::Duration;

use anyhow::Context;
use mousedyn_system::clock::now;

use self::clock::Clock;
use self::device::{Device, NAME};
use self::tracker::Tracker;
use crate::output::say;

/// A tracker that sends no sample for this long is lost. It goes on sending while it sees no eyes.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Arguments {
    /// Where the tracker's Open Gaze API server listens
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:4242")]
    tracker: String,
}

/// The device exists only while samples come, so that a login can tell when the tracker is lost.
pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let address = &arguments.tracker;
    let mut tracker = Tracker::connect(address, PATIENCE)
        .with_context(|| format!("cannot reach a tracker at {address}; is its server running?"))?;
    let mut next = || {
        tracker
            .sample()
            .with_context(|| format!("lost the tracker at {address}"))
    };
    next()?;
    let mut device = Device::create()
        .context("cannot make the device; this needs root and the uinput kernel module")?;
    say(format!(
        "The tracker at {address} is now the input device \"{NAME}\"."
    ))?;
    let mut clock = Clock::default();
    loop {
        let sample = next()?;
        let time = clock.convert(sample.time, now());
        device
            .send(time, sample.at)
            .context("cannot write to the device")?;
    }
}
