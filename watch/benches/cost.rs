//! Processor time to read and judge a 1 kHz mouse, and memory over a simulated month.
//!
//! A pipe stands in for the device, and the seat answers at no cost. Questions to logind are left
//! out: `make guest-watch` prints what the whole unit takes.

use std::fs::Permissions;
use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_model::recording::{Event, Row};
use mousedyn_system::clock;
use mousedyn_system::logind::Session;
use mousedyn_tests::worker::{Worker, mouse, reports};
use mousedyn_watchd::action::actions;
use mousedyn_watchd::service::{
    BATCH, Interpreter, Monitor, Now, Pace, Profiles, Sessions, Settings,
};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::time::ClockId;

const LIVE_SECONDS: u32 = 30;
/// The size of the kernel's `input_event`. A report is two axes and their end.
const EVENT: usize = 24;

struct Root;

impl Sessions for Root {
    fn in_front(&mut self) -> anyhow::Result<Option<Session>> {
        Ok(Some(Session {
            id: "1".into(),
            uid: 0,
            began: 0.0,
            is_desktop: true,
            is_locked: false,
        }))
    }

    fn lock(&mut self, _: &Session) -> anyhow::Result<()> {
        Ok(())
    }

    fn latest_unlock(&mut self, _: u32) -> Option<f64> {
        None
    }

    fn end_held(&mut self, _: u32) -> anyhow::Result<()> {
        Ok(())
    }
}

fn main() -> anyhow::Result<()> {
    let folder = tempfile::Builder::new()
        .permissions(Permissions::from_mode(0o700))
        .tempdir()?;
    let settings = Settings {
        users: vec!["root".into()],
        ..Settings::default()
    };
    let mut monitor = Monitor::new(settings, Root, Profiles::open(folder.path())?);
    let (began, mut now) = (thread_seconds(), 0.0);
    for day in 1..=30 {
        while now < f64::from(day) * 8.0 * 3600.0 {
            now = work(&mut monitor, now);
        }
        if day == 1 || day % 5 == 0 {
            let file = folder.path().join("root.toml").metadata()?.len() >> 10;
            let (resident, peak) = (memory("VmRSS:")?, memory("VmHWM:")?);
            println!(
                "day {day:2}: {resident:.1} MB in memory, {peak:.1} at the peak, {file} KiB on disk"
            );
        }
    }
    let learning = 100.0 * (thread_seconds() - began) / now;
    println!("judging, learning and simulating: {learning:.3} % of a core");
    println!(
        "reading a 1 kHz mouse that never rests, without logind: {:.3} %",
        live(&mut monitor, now)?
    );
    Ok(())
}

/// A few minutes of pointing and then of typing. Gives the time at their end.
fn work(monitor: &mut Monitor<Root>, mut now: f64) -> f64 {
    let (owner, sitting) = (Worker::new(1), now as u64);
    for rows in [owner.point(sitting, 200), owner.write(sitting, 500)] {
        let batch: Vec<_> = actions(&rows)
            .into_iter()
            .map(|a| (Kind::Mouse, a))
            .collect();
        now += rows[rows.len() - 1].time;
        monitor.credit(&batch, never_asleep(now));
    }
    now
}

/// The share of a core that reading and judging take, in percent.
fn live(monitor: &mut Monitor<Root>, now: f64) -> anyhow::Result<f64> {
    let circling = (0..1000 * LIVE_SECONDS).map(|tick| {
        let time = f64::from(tick) / 1000.0;
        let event = Event::Move(Point::new(2000.0 * time.cos(), 2000.0 * time.sin()));
        Row { time, event }
    });
    let mut events = reports(&circling.collect::<Vec<_>>(), 0.0).into_iter();
    let (mut reader, mut writer) = std::io::pipe()?;
    let start = Instant::now();
    std::thread::spawn(move || {
        (0..1000 * LIVE_SECONDS).try_for_each(|tick| {
            std::thread::sleep(Duration::from_millis(tick.into()).saturating_sub(start.elapsed()));
            writer.write_all(&[0; 3 * EVENT])
        })
    });
    let (mut interpreter, mut pace) = (Interpreter::new(mouse()), Pace::default());
    let (began, mut batch, mut due) = (thread_seconds(), Vec::new(), BATCH);
    while events.len() > 0 {
        poll(&mut [PollFd::new(&reader, PollFlags::IN)], None)?;
        let count = reader.read(&mut [0; 128 * EVENT])? / EVENT;
        for event in events.by_ref().take(count) {
            interpreter.feed(event, &mut batch);
        }
        if start.elapsed().as_secs_f64() >= due {
            monitor.credit(&std::mem::take(&mut batch), never_asleep(now + due));
            std::hint::black_box(monitor.status(Vec::new()));
            due += BATCH;
        }
        pace.rest(false);
    }
    Ok(100.0 * (thread_seconds() - began) / start.elapsed().as_secs_f64())
}

fn never_asleep(time: f64) -> Now {
    Now {
        awake: time,
        since_boot: time,
    }
}

fn thread_seconds() -> f64 {
    clock::read(ClockId::ThreadCPUTime)
}

fn memory(field: &str) -> anyhow::Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let value = status
        .lines()
        .find_map(|line| line.strip_prefix(field)?.strip_suffix("kB"));
    Ok(value.unwrap_or_default().trim().parse::<f64>()? * 1.024e-3)
}
