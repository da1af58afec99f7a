//! Plays simulated people through uinput, in real time. The guest tests run it inside the guest.

use std::os::fd::AsFd;
use std::thread::{self, sleep};
use std::time::Duration;

use clap::Parser;
use evdev::uinput::VirtualDevice;
use evdev::{AttributeSet, KeyCode, RelativeAxisCode as Rel};
use mousedyn_model::recording::Row;
use mousedyn_system::clock;
use mousedyn_tests::worker::{Worker, reports};
use mousedyn_watchd::service::BATCH;

/// The service cuts each device's strokes apart, so several mice at once shorten a test.
const MICE: u64 = 6;

#[derive(Parser)]
enum Order {
    /// Makes so many movements with each mouse
    Point { person: u64, movements: usize },
    /// Types lower-case letters, digits and spaces
    Type { person: u64, text: String },
}

fn main() -> anyhow::Result<()> {
    let parts = match Order::parse() {
        Order::Point { person, movements } => {
            let first = clock::now() as u64 * MICE;
            let part = |sitting| Worker::new(person).point_sparsely(sitting, movements);
            (first..first + MICE).map(part).collect()
        }
        Order::Type { person, text } => vec![Worker::new(person).type_in(1, &text)],
    };
    let players: Vec<_> = parts
        .into_iter()
        .map(|rows| thread::spawn(move || play(&rows)))
        .collect();
    players
        .into_iter()
        .try_for_each(|player| player.join().expect("no panic"))
}

fn play(rows: &[Row]) -> anyhow::Result<()> {
    let keys = (KeyCode::KEY_ESC.0..=KeyCode::KEY_SPACE.0).map(KeyCode);
    let device = VirtualDevice::builder()?
        .name("player")
        .with_keys(&AttributeSet::from_iter(keys.chain([KeyCode::BTN_LEFT])))?
        .with_relative_axes(&AttributeSet::from_iter([Rel::REL_X, Rel::REL_Y]))?
        .build()?;
    // The service looks for new devices once a batch.
    let events = reports(rows, clock::now() + BATCH + 0.5);
    for report in events.chunk_by(|event, _| event.event_type().0 != 0) {
        let time = report[0].as_ref().time;
        let seconds = time.tv_sec as f64 + time.tv_usec as f64 * 1e-6;
        let is_late = clock::now() - seconds > 9.0;
        anyhow::ensure!(
            !is_late,
            "too far behind: the kernel would not keep this time"
        );
        sleep(Duration::from_secs_f64((seconds - clock::now()).max(1e-3)));
        // `emit` would let the kernel stamp them, and an emulated machine's clock jitters.
        let mut bytes = Vec::new();
        for event in report {
            bytes.extend([time.tv_sec.to_ne_bytes(), time.tv_usec.to_ne_bytes()].concat());
            bytes.extend(
                [
                    event.event_type().0.to_ne_bytes(),
                    event.code().to_ne_bytes(),
                ]
                .concat(),
            );
            bytes.extend(event.value().to_ne_bytes());
        }
        rustix::io::write(device.as_fd(), &bytes)?;
    }
    sleep(Duration::from_secs_f64(BATCH + 0.5));
    Ok(())
}
