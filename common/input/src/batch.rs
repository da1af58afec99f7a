//! Gives reports that were held up on their way the times at which they were most likely made.
//!
//! A device reports on a steady clock while it moves, and is silent while it rests. So a batch with
//! fewer reports than its time allows had silences, and those lie where the motion was slowest.

use mousedyn_model::movement::Point;
use mousedyn_model::report::Signal;

// In seconds.
/// Reports that arrive at once were held up only if nothing had arrived for this long.
pub const STALL: f64 = 0.015;
/// A plain mouse's time between reports, which is assumed until a batch shows a shorter one.
const USUAL_PERIOD: f64 = 0.008;
/// A longer pause before a batch is a rest of the hand, and not the time between batches.
const LONGEST_BEAT: f64 = 0.13;

/// Batches may come this factor sooner or later than their beat.
const JITTER: f64 = 1.5;
/// A device that moves this many of its finest steps in every report is never silent.
const BRISK: f64 = 4.0;
/// The power of the speed by which a silence gets less likely.
const SHARPNESS: i32 = 3;
/// The speed before a silence counts to this further power, as a hand stops more gently than it starts.
const GENTLENESS: i32 = 3;

#[derive(Default)]
pub struct Batches {
    /// When the latest motion arrived, and when it is taken to have been made.
    arrived: f64,
    made: f64,
    /// How far the latest report moved, and the least that any did.
    step: f64,
    finest: Option<f64>,
    /// Where a tablet last pointed.
    place: Point,
    /// Known only while reports come in batches.
    rhythm: Option<Rhythm>,
}

#[derive(Clone, Copy)]
struct Rhythm {
    /// Seconds from one batch to the next.
    beat: f64,
    /// Seconds from one report to the next.
    period: f64,
}

impl Batches {
    /// The time of each of the motions that arrived together.
    pub fn times(&mut self, arrived: f64, motions: &[Signal]) -> Vec<f64> {
        if motions.is_empty() {
            return Vec::new();
        }
        let (last, left) = (self.step, std::mem::replace(&mut self.arrived, arrived));
        let steps: Vec<_> = motions.iter().map(|&motion| self.measure(motion)).collect();
        self.learn(arrived - left, steps.len());
        let times = match self.rhythm {
            Some(rhythm) if arrived - left <= JITTER * rhythm.beat => {
                self.following(last, left, &steps, rhythm.period)
            }
            rhythm => self.after_rest(steps.len(), rhythm.map_or(USUAL_PERIOD, |one| one.period)),
        };
        self.made = times[times.len() - 1];
        times
    }

    /// Motion that begins after a rest is still going on when its batch leaves.
    fn after_rest(&self, count: usize, period: f64) -> Vec<f64> {
        let period = ((self.arrived - self.made) / count as f64).clamp(0.0, period);
        let time = |later| self.arrived - period * later as f64;
        (0..count).rev().map(time).collect()
    }

    /// Goes on with the clock of the batch before, which left at `left` with a step of `last`.
    fn following(&self, last: f64, left: f64, steps: &[f64], period: f64) -> Vec<f64> {
        // The first report came too late for the batch before, or it would have been in it.
        let start = self.made.max(left - period).min(self.arrived);
        let (room, count) = (self.arrived - start, steps.len() as f64);
        let mut silences = (room / period - count + 1e-3).floor().max(0.0);
        let mut period = period.min(room / count);
        // Speeds are in finest steps for each report, before the batch, within it and after it.
        let finest = self.finest.unwrap_or(1.0);
        let fading = last / (1.0 + (left - self.made) / USUAL_PERIOD);
        let speeds = [fading].into_iter().chain(steps.iter().copied());
        let mut speeds: Vec<_> = speeds.map(|step| step / finest).collect();
        if silences > 0.0 && speeds.iter().all(|speed| *speed > BRISK) {
            (silences, period) = (0.0, room / count);
        }
        speeds.push(0.0);
        let chance = |pair: &[f64]| (pair[0].powi(GENTLENESS) + pair[1] + 1e-6).powi(-SHARPNESS);
        let chances: Vec<_> = speeds.windows(2).map(chance).collect();
        let (all, mut passed) = (chances.iter().sum::<f64>(), 0.0);
        let time = |index: usize| {
            passed += chances[index] / all;
            let ticks = (index + 1) as f64 + (silences * passed).round();
            (start + period * ticks).min(self.arrived)
        };
        (0..steps.len()).map(time).collect()
    }

    fn learn(&mut self, pause: f64, count: usize) {
        if count == 1 {
            // A report that comes by itself between two beats shows that the batches have ended.
            self.rhythm.take_if(|rhythm| JITTER * pause < rhythm.beat);
        } else if (STALL..=LONGEST_BEAT).contains(&pause) {
            let (beat, period) = (pause, USUAL_PERIOD);
            let rhythm = self.rhythm.get_or_insert(Rhythm { beat, period });
            rhythm.beat = rhythm.beat.min(pause);
            rhythm.period = rhythm.period.min(pause / (count - 1) as f64);
        }
    }

    fn measure(&mut self, motion: Signal) -> f64 {
        self.step = match motion {
            Signal::Place(at) => at.distance(std::mem::replace(&mut self.place, at)),
            Signal::Motion(by) => by.distance(Point::default()),
            _ => 0.0,
        };
        if self.step > 0.0 {
            self.finest = Some(self.finest.map_or(self.step, |old| old.min(self.step)));
        }
        self.step
    }
}
