//! Puts together a report that came in pieces, and tells those from reports that came at once.
//!
//! A remapper may send X and Y as frames of their own, and a radio or a hypervisor several reports
//! at once. Taken singly, the pieces would look like a hand that moves in jerks.

use mousedyn_model::movement::Point;
use mousedyn_model::report::Signal;

use crate::batch::{Batches, STALL};

// All in seconds.
/// Frames this close can be one report. Those of a 1 kHz mouse are not.
pub const TOGETHER: f64 = 0.000_75;
/// How late the Y of an X may be, from a device that never sends the two in one frame.
const LATEST_Y: f64 = 0.002_5;
/// Whole reports this close, after a pause of [`STALL`], were held up on their way.
const AT_ONCE: f64 = 0.000_1;
/// How long more pieces are waited for.
const WAIT: f64 = 0.004;

#[derive(Default)]
pub struct Bursts {
    open: Option<Burst>,
    /// The time of the latest piece.
    latest: f64,
    place: Point,
    has_sent_both_axes: bool,
    batches: Batches,
}

struct Burst {
    time: f64,
    /// Pieces up to this time belong to the burst.
    end: f64,
    /// When to stop waiting for pieces, counted from the reading, since a stamp may be older.
    due: f64,
    /// Seconds since the piece before the burst.
    pause: f64,
    /// Motions, each with the seconds since the signal before it.
    pieces: Vec<(f64, Signal)>,
    axes: [bool; 2],
    /// Clicks and the like, which follow the motion as they do within a frame.
    others: Vec<(f64, Signal)>,
}

impl Bursts {
    /// Takes a signal that is stamped `time` and was read at `now`.
    pub fn feed(&mut self, time: f64, signal: Signal, now: f64, emit: impl FnMut(f64, Signal)) {
        let axes = match signal {
            Signal::Motion(by) => Some([by.x != 0.0, by.y != 0.0]),
            Signal::Place(at) => {
                let was = std::mem::replace(&mut self.place, at);
                Some([at.x != was.x, at.y != was.y])
            }
            _ => None,
        };
        // A tablet's first place differs from nothing in both axes, however it was sent.
        self.has_sent_both_axes |= axes == Some([true; 2]) && self.latest > 0.0;
        let may_be_y = axes == Some([false, true]) && !self.has_sent_both_axes;
        let belongs = |burst: &Burst| {
            let is_its_y = may_be_y && burst.axes == [true, false];
            let end = burst
                .end
                .max(burst.time + if is_its_y { LATEST_Y } else { 0.0 });
            // Motion after a whole click must not carry that click away from its place.
            (burst.time..=end).contains(&time) && (axes.is_none() || burst.others.len() < 2)
        };
        if !self.open.as_ref().is_some_and(belongs) {
            self.settle(f64::INFINITY, emit);
        }
        let pause = time - std::mem::replace(&mut self.latest, time);
        let burst = self.open.get_or_insert_with(|| Burst {
            time,
            // Pieces are closer to each other than to the last report. An 8 kHz stream is even.
            end: time + (pause / 2.0).clamp(0.0, TOGETHER),
            due: now + WAIT,
            pause,
            pieces: Vec::new(),
            axes: [false; 2],
            others: Vec::new(),
        });
        let Some(axes) = axes else {
            return burst.others.push((time, signal));
        };
        burst.axes = [0, 1].map(|axis| burst.axes[axis] || axes[axis]);
        burst.pieces.push((pause, signal));
    }

    pub fn due(&self) -> Option<f64> {
        self.open.as_ref().map(|burst| burst.due)
    }

    /// The time of the oldest signal that is held back.
    pub fn oldest(&self) -> Option<f64> {
        self.open.as_ref().map(|burst| burst.time)
    }

    pub fn settle(&mut self, now: f64, mut emit: impl FnMut(f64, Signal)) {
        if let Some(burst) = self.open.take_if(|burst| now >= burst.due) {
            let motions = burst.motions(self.has_sent_both_axes);
            let times = self.batches.times(burst.time, &motions);
            for (time, signal) in times.into_iter().zip(motions).chain(burst.others) {
                emit(time, signal);
            }
        }
    }
}

impl Burst {
    /// One motion for each report. Only a device that `sends_whole` reports can have a batch of them.
    fn motions(&self, sends_whole: bool) -> Vec<Signal> {
        let mut motions = Vec::new();
        for &(gap, signal) in &self.pieces {
            let is_held_up = sends_whole && self.pause >= STALL && gap <= AT_ONCE;
            let piece = motions.pop_if(|_| !is_held_up);
            motions.push(match (piece, signal) {
                (Some(Signal::Motion(a)), Signal::Motion(b)) => {
                    Signal::Motion(Point::new(a.x + b.x, a.y + b.y))
                }
                _ => signal,
            });
        }
        motions
    }
}
