//! Feeds an 8 kHz mouse to the seat that login uses, and then lets it rest.
//!
//! Run it as root on a text console. It reads every pointer, so keep your hands off the mouse.

use std::thread::{self, sleep};
use std::time::Duration;

use evdev::uinput::VirtualDevice;
use evdev::{AttributeSet, InputEvent, KeyCode, RelativeAxisCode as Rel};
use mousedyn_console::local::Local;
use mousedyn_console::paint::Palette;
use mousedyn_console::surface::Site;
use mousedyn_console::vt::Vt;
use mousedyn_flow::screen::{Escape, Facts, Part, Progress, Screen};
use mousedyn_flow::seat::{Event, Seat, Signal};
use mousedyn_model::movement::Point;
use mousedyn_model::run::Slip;
use mousedyn_system::clock::now;
use rustix::time::{ClockId, clock_gettime};

const SECONDS: f64 = 10.0;
const RATE: f64 = 8000.0;
/// USB hands over a millisecond's reports at a time.
const BATCH: usize = 8;

fn main() -> anyhow::Result<()> {
    let mouse = VirtualDevice::builder()?
        .name("benchmark")
        .with_keys(&AttributeSet::from_iter([KeyCode::BTN_LEFT]))?
        .with_relative_axes(&AttributeSet::from_iter([Rel::REL_X, Rel::REL_Y]))?
        .build()?;
    let mut seat = Local::open(
        Site::Console(Vt::find()?),
        "benchmark".to_owned(),
        Palette::Colours,
        None,
    )?;
    // As at login, the screen has been cleared and drawn before the hand sets out.
    seat.next(&field(0), Escape::Stop, now() + 0.5)?;
    let began = now();
    let feeder = thread::spawn(move || feed(mouse));
    let (mut received, mut overruns, mut frames, mut drawn) = (0, 0, 0, began);
    let mut ended = began;
    while let Some(event) = seat.next(&field(received), Escape::Stop, now() + 1.0)? {
        let Event::Pointer(report) = event else {
            continue;
        };
        // Reports wait together while a frame is drawn, so a newer one shows that one was.
        if report.time > drawn {
            (frames, drawn) = (frames + 1, now());
        }
        // Each report is one count, and those that arrive together are passed on as their sum.
        if let Signal::Motion(by) = report.signal {
            received += by.x as u32;
        }
        overruns += u32::from(report.signal == Signal::Lost);
        ended = report.time;
    }
    let _mouse = feeder.join().expect("the feeder")?;
    let before = cpu_seconds();
    seat.next(&field(received), Escape::Stop, now() + SECONDS)?;
    let resting = 1e3 * (cpu_seconds() - before);
    drop(seat);
    let (sent, seconds) = (SECONDS * RATE, ended - began);
    println!("{received} of {sent} reports in {seconds:.1} s, {overruns} overruns");
    println!("{:.0} frames a second", f64::from(frames) / seconds);
    println!("{resting:.1} ms of CPU in {SECONDS} s of rest");
    Ok(())
}

fn feed(mut mouse: VirtualDevice) -> std::io::Result<VirtualDevice> {
    // Hardware is not held up by drawing either.
    rustix::process::setpriority_process(None, -10)?;
    let report = [
        InputEvent::new(2, Rel::REL_X.0, 1),
        InputEvent::new(0, 0, 0),
    ];
    // This thread may start long after it was spawned. Reports for that time would come in one
    // burst, which no mouse sends and the kernel's queue cannot hold.
    let began = now();
    for sent in (0..(SECONDS * RATE) as u32).step_by(BATCH) {
        let early = began + f64::from(sent) / RATE - now();
        sleep(Duration::from_secs_f64(early.max(1e-5)));
        mouse.emit(&report.repeat(BATCH)[..2 * BATCH - 1])?;
    }
    Ok(mouse)
}

fn field(received: u32) -> Screen {
    Screen::Field {
        unclicked: None,
        target: Err(Slip::Missed),
        pointer: Point::new(f64::from(received / 4 % 1280), 300.0),
        part: Part::Login,
        progress: Progress { done: 0, of: 0 },
        facts: Facts {
            speed: 1.0,
            tries_left: None,
            seconds_left: None,
        },
    }
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}
