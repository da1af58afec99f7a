//! A uinput device, whose events carry the exact times that the hand gave them.

use std::os::fd::AsFd;
use std::thread::sleep;
use std::time::Duration;

use anyhow::Context;
use evdev::uinput::VirtualDevice;
use evdev::{AbsoluteAxisCode as Abs, KeyCode as Key, RelativeAxisCode as Rel};
use mousedyn_model::movement::{Movement, Point, Sample};
use mousedyn_model::task::FIELD;
use mousedyn_system::clock;
use mousedyn_tests::order::{Hardware, Shape};

use crate::nodes::{self, Event, PAD, REPORT, TABLET, abs};
use crate::pad;

pub struct Device {
    hardware: Hardware,
    /// The buttons are on the last.
    nodes: Vec<VirtualDevice>,
    holder: Option<evdev::Device>,
    /// Where the pointer should be, in counts.
    counts: [i32; 2],
    finger: Option<[i32; 2]>,
    touches: i32,
}

impl Device {
    pub fn plug(hardware: Hardware) -> anyhow::Result<Self> {
        Ok(Self {
            nodes: nodes::of(&hardware)?,
            hardware,
            holder: None,
            counts: [0; 2],
            finger: None,
            touches: 0,
        })
    }

    pub fn at(&self) -> Point {
        let [x, y] = self
            .counts
            .map(|counts| f64::from(counts) / self.hardware.counts_per_pixel);
        Point::new(x, y)
    }

    pub fn hold(&mut self) -> anyhow::Result<()> {
        let path = self.nodes[0]
            .enumerate_dev_nodes_blocking()?
            .next()
            .context("no node")??;
        Ok(self.holder.insert(evdev::Device::open(path)?).grab()?)
    }

    pub fn release(&mut self) {
        self.holder = None;
    }

    /// Pushes the pointer into the top left corner, after which we know where it is.
    pub fn home(&mut self) -> anyhow::Result<()> {
        self.glide(Point::new(-FIELD.x, -FIELD.y))?;
        self.counts = [0; 2];
        Ok(())
    }

    pub fn nudge(&mut self) -> anyhow::Result<()> {
        self.counts = [0; 2];
        self.glide(Point::new(400.0, 0.0))
    }

    /// There and back, the width of the field each way.
    pub fn sweep(&mut self) -> anyhow::Result<()> {
        self.glide(Point::new(-FIELD.x, 0.0))?;
        self.glide(Point::new(FIELD.x, 0.0))
    }

    pub fn click(&mut self) -> anyhow::Result<()> {
        let now = clock::now();
        self.button(now, true)?;
        self.button(now + 0.08, false)
    }

    /// A click at the greeting, after which the pointer is in the middle of the field.
    pub fn click_to_begin(&mut self) -> anyhow::Result<()> {
        self.nudge()?;
        self.click()?;
        let counts = |pixels: f64| (pixels / 2.0 * self.hardware.counts_per_pixel) as _;
        self.counts = [FIELD.x, FIELD.y].map(counts);
        Ok(())
    }

    pub fn flood(&mut self) -> anyhow::Result<()> {
        let there_and_back = [(2, Rel::REL_X.0, 1), REPORT, (2, Rel::REL_X.0, -1), REPORT];
        self.send(0, clock::now(), &there_and_back.repeat(5000))
    }

    pub fn escape(&mut self) -> anyhow::Result<()> {
        self.send(
            0,
            clock::now(),
            &[(1, Key::KEY_ESC.0, 1), REPORT, (1, Key::KEY_ESC.0, 0)],
        )
    }

    /// Plays a movement whose target appeared at `shown`. Gives the time of its last event.
    pub fn perform(&mut self, movement: &Movement, shown: f64) -> anyhow::Result<f64> {
        if self.hardware.shape == Shape::TapPad {
            self.land(shown)?;
        }
        let path = resample(&movement.path, self.hardware.rate);
        let mut steps: Vec<_> = path.into_iter().map(|sample| (sample, None)).collect();
        let mut releases = movement.releases.clone();
        if self.hardware.shape == Shape::VirtualMouse
            && let Some(second) = movement.presses.get(1)
        {
            releases[0].time = second.time - 0.001;
        }
        steps.extend(movement.presses.iter().map(|sample| (*sample, Some(true))));
        steps.extend(releases.into_iter().map(|sample| (sample, Some(false))));
        steps.sort_by(|a, b| a.0.time.total_cmp(&b.0.time));
        let end = movement.releases.last().context("no click")?.time;
        for (Sample { time, at }, button) in steps.into_iter().filter(|step| step.0.time <= end) {
            let at = Point::new(
                at.x.clamp(0.0, FIELD.x - 1.0),
                at.y.clamp(0.0, FIELD.y - 1.0),
            );
            self.go(shown + time, at)?;
            if let Some(is_down) = button {
                self.button(shown + time, is_down)?;
            }
        }
        Ok(shown + end)
    }

    fn glide(&mut self, by: Point) -> anyhow::Result<()> {
        let (from, now) = (self.at(), clock::now());
        (1..=16)
            .map(|step| f64::from(step) / 16.0)
            .try_for_each(|share| {
                self.go(
                    now + 0.15 * share,
                    Point::new(from.x + share * by.x, from.y + share * by.y),
                )
            })
    }

    fn go(&mut self, time: f64, to: Point) -> anyhow::Result<()> {
        let counts = [to.x, to.y].map(|at| (at * self.hardware.counts_per_pixel).round() as i32);
        let [x, y] = [0, 1].map(|axis| counts[axis] - self.counts[axis]);
        self.counts = counts;
        match self.hardware.shape {
            _ if (x, y) == (0, 0) => Ok(()),
            Shape::Remapper => {
                self.send(0, time, &[(2, Rel::REL_X.0, x)])?;
                self.send(0, time + 4e-5, &[(2, Rel::REL_Y.0, y)])
            }
            Shape::Tablet | Shape::SplitTablet => {
                let place = |at: f64, whole: f64| (at / whole * f64::from(TABLET)).round() as i32;
                self.send(
                    0,
                    time,
                    &[
                        abs(Abs::ABS_X, place(to.x, FIELD.x)),
                        abs(Abs::ABS_Y, place(to.y, FIELD.y)),
                    ],
                )
            }
            shape if shape.is_pad() => {
                let moved = |from: [i32; 2]| [from[0] + x, from[1] + y];
                let has_room = |from: &[i32; 2]| {
                    (0..2).all(|axis| (0..PAD[axis]).contains(&moved(*from)[axis]))
                };
                let from = match self.finger.filter(has_room) {
                    Some(from) => from,
                    None => self.land(time)?,
                };
                let at = *self.finger.insert(moved(from));
                self.send(0, time, &pad::moved(shape, at))
            }
            _ => self.send(0, time, &[(2, Rel::REL_X.0, x), (2, Rel::REL_Y.0, y)]),
        }
    }

    fn button(&mut self, time: f64, is_down: bool) -> anyhow::Result<()> {
        if self.hardware.shape == Shape::TapPad {
            return if is_down {
                self.land(time).map(drop)
            } else {
                self.lift(time)
            };
        }
        let key = match self.hardware.shape {
            Shape::WiredStick => Key::BTN_0,
            _ if self.hardware.is_left_handed => Key::BTN_RIGHT,
            _ => Key::BTN_LEFT,
        };
        let edge = |is_down: bool| (1, key.0, is_down.into());
        let bounce = [edge(is_down), REPORT, edge(!is_down), REPORT, edge(is_down)];
        let events = if self.hardware.is_bouncing {
            &bounce[..]
        } else {
            &bounce[..1]
        };
        self.send(self.nodes.len() - 1, time, events)
    }

    /// Puts the finger down in the middle.
    fn land(&mut self, time: f64) -> anyhow::Result<[i32; 2]> {
        self.lift(time)?;
        self.touches += 1;
        let at = *self.finger.insert(PAD.map(|size| size / 2));
        let events = pad::landed(self.hardware.shape, at, self.touches);
        self.send(0, time, &events).map(|()| at)
    }

    fn lift(&mut self, time: f64) -> anyhow::Result<()> {
        self.finger = None;
        self.send(0, time, &pad::lifted(self.hardware.shape))
    }

    fn send(&self, node: usize, time: f64, events: &[Event]) -> anyhow::Result<()> {
        send(&self.nodes[node], time, events)
    }
}

/// Waits until `time`. The kernel keeps a timestamp that is a few seconds old at most.
pub fn send(node: &VirtualDevice, time: f64, events: &[Event]) -> anyhow::Result<()> {
    // When we are behind, the reader still gets its turn on the guest's one CPU.
    sleep(Duration::from_secs_f64((time - clock::now()).max(2e-5)));
    let mut bytes = Vec::new();
    for (kind, code, value) in events.iter().chain([&REPORT]) {
        bytes.extend((time as i64).to_ne_bytes());
        bytes.extend(((time.fract() * 1e6) as i64).to_ne_bytes());
        bytes.extend([kind.to_ne_bytes(), code.to_ne_bytes()].concat());
        bytes.extend(value.to_ne_bytes());
    }
    rustix::io::write(node.as_fd(), &bytes)?;
    Ok(())
}

/// A simulated hand reports every 8 ms while it moves, so only that last stretch is filled in.
fn resample(path: &[Sample], rate: Option<f64>) -> Vec<Sample> {
    let steps = rate.map_or(1, |rate| (rate * 0.008) as u32);
    let fill = |pair: &[Sample]| {
        let (from, to) = (pair[0].at, pair[1]);
        (1..=steps).map(move |step| {
            let left = 1.0 - f64::from(step) / f64::from(steps);
            Sample {
                time: to.time - 0.008 * left,
                at: Point::new(
                    to.at.x + left * (from.x - to.at.x),
                    to.at.y + left * (from.y - to.at.y),
                ),
            }
        })
    };
    path.windows(2).flat_map(fill).collect()
}
