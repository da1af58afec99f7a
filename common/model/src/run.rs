//! A task being carried out: live input goes in, and finished movements come out.

use rand::Rng;

use crate::movement::{Movement, Point, Sample};
use crate::pointer;
use crate::task::{TARGET_WIDTH, Target, Task};

// All in seconds.
/// How long a slip's message stands before the next target appears.
const PAUSE: f64 = 0.9;
const LONGEST_HOLD: f64 = 1.2;
pub(crate) const LONGEST_GAP: f64 = 0.8;
pub(crate) const LONGEST_APPROACH: f64 = 10.0;
/// A press this soon after a target appears still belongs to the one before.
const AFTER_CLICK: f64 = 0.25;
/// Faster reports add size to a recording and nothing else.
const FINEST_STEP: f64 = 0.004;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Moved(Point),
    Pressed,
    Released,
    /// The kernel dropped events.
    Lost,
}

/// Why a movement is done again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Slip {
    #[error("Missed")]
    Missed,
    #[error("One click too many")]
    ExtraClick,
    #[error("Two clicks on that one")]
    NoSecondClick,
    #[error("Held too long")]
    Held,
    #[error("Keep your usual pace")]
    Unusable,
    #[error("Some input was lost")]
    Lost,
}

pub struct Run<R> {
    task: Task<R>,
    pointer: Point,
    /// The latest time seen. Two devices' reports may arrive slightly out of order.
    clock: f64,
    phase: Phase,
}

enum Phase {
    Aiming { shown: f64, movement: Movement },
    Paused { until: f64, slip: Slip },
}

impl<R: Rng> Run<R> {
    pub fn new(rng: R, pointer: Point, now: f64) -> Self {
        let task = Task::new(rng);
        Self {
            phase: aim(task.target(), pointer, now),
            task,
            pointer,
            clock: now,
        }
    }

    /// Begins where the pointer is, unless no order of the targets fits from there.
    pub fn begin_here(&mut self, now: f64) {
        self.clock = self.clock.max(now);
        self.task.redo(self.pointer);
        self.phase = aim(self.task.target(), self.pointer, self.clock);
    }

    /// The target on screen, or the slip that is being explained instead.
    pub fn target(&self) -> Result<Target, Slip> {
        match self.phase {
            Phase::Aiming { .. } => Ok(self.task.target()),
            Phase::Paused { slip, .. } => Err(slip),
        }
    }

    /// When [`Self::tick`] next has something to do.
    pub fn due(&self) -> Option<f64> {
        match &self.phase {
            Phase::Paused { until, .. } => Some(*until),
            Phase::Aiming { shown, movement } => limit(movement).map(|(time, _)| shown + time),
        }
    }

    /// Lets time pass. Feed all input up to `now` first.
    pub fn tick(&mut self, now: f64) {
        if self.due().is_none_or(|due| now < due) {
            return;
        }
        self.clock = self.clock.max(now);
        match &self.phase {
            Phase::Paused { .. } => {
                self.task.redo(self.pointer);
                self.phase = aim(self.task.target(), self.pointer, self.clock);
            }
            Phase::Aiming { movement, .. } => {
                let slip = limit(movement).map_or(Slip::Held, |(_, slip)| slip);
                self.slip(slip);
            }
        }
    }

    pub fn feed(&mut self, time: f64, input: Input) -> Option<Movement> {
        self.tick(time);
        self.clock = self.clock.max(time);
        if let Input::Moved(to) = input {
            self.pointer = to;
        }
        let target = self.task.target();
        let Phase::Aiming { shown, movement } = &mut self.phase else {
            return None;
        };
        let sample = Sample {
            time: self.clock - *shown,
            at: self.pointer,
        };
        let is_down = movement.presses.len() > movement.releases.len();
        let is_aiming = movement.presses.is_empty();
        match input {
            Input::Moved(_) if is_aiming && sample.time > LONGEST_APPROACH => {}
            Input::Moved(_) => extend(&mut movement.path, sample),
            Input::Pressed if is_down => {}
            Input::Pressed if !is_aiming || target.contains(sample.at) => {
                movement.presses.push(sample);
            }
            Input::Pressed | Input::Lost if target.is_start => {}
            Input::Pressed if sample.time < AFTER_CLICK => self.slip(Slip::ExtraClick),
            Input::Pressed => self.slip(Slip::Missed),
            Input::Lost => self.slip(Slip::Lost),
            Input::Released if !is_down => {}
            Input::Released => {
                movement.releases.push(sample);
                if movement.releases.len() == target.click.presses() {
                    let movement = movement.clone();
                    return self.finish(target, movement);
                }
            }
        }
        None
    }

    fn finish(&mut self, target: Target, movement: Movement) -> Option<Movement> {
        let is_usable = movement.seconds() < LONGEST_APPROACH && pointer::is_usable(&movement);
        if !target.is_start && !is_usable {
            self.slip(Slip::Unusable);
            return None;
        }
        self.task.complete();
        self.phase = aim(self.task.target(), self.pointer, self.clock);
        (!target.is_start).then_some(movement)
    }

    fn slip(&mut self, slip: Slip) {
        let until = self.clock + PAUSE;
        self.phase = Phase::Paused { until, slip };
    }
}

fn aim(target: Target, pointer: Point, shown: f64) -> Phase {
    let movement = blank(target, pointer);
    Phase::Aiming { shown, movement }
}

/// A movement that has only just begun.
pub(crate) fn blank(target: Target, pointer: Point) -> Movement {
    Movement {
        click: target.click,
        target: Some(target.centre),
        width: Some(TARGET_WIDTH),
        path: vec![Sample {
            time: 0.0,
            at: pointer,
        }],
        presses: Vec::new(),
        releases: Vec::new(),
    }
}

/// By when a click that has begun must go on, and what it is called if it does not.
fn limit(movement: &Movement) -> Option<(f64, Slip)> {
    let press = movement.presses.last()?;
    Some(match movement.releases.get(movement.presses.len() - 1) {
        Some(release) => (release.time + LONGEST_GAP, Slip::NoSecondClick),
        None => (press.time + LONGEST_HOLD, Slip::Held),
    })
}

pub(crate) fn extend(path: &mut Vec<Sample>, sample: Sample) {
    match path.as_mut_slice() {
        [.., before, last] if sample.time - before.time <= FINEST_STEP => *last = sample,
        _ => path.push(sample),
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;
    use crate::movement::Click;
    use crate::task::ROUND;

    struct Hand {
        run: Run<StdRng>,
        now: f64,
        rate: u32,
    }

    impl Hand {
        /// A hand that has clicked the start point.
        fn new(rate: u32) -> Self {
            let run = Run::new(StdRng::seed_from_u64(1), Point::default(), 100.0);
            let mut hand = Self {
                run,
                now: 100.0,
                rate,
            };
            assert_eq!(hand.obey(), None);
            hand
        }

        fn after(&mut self, seconds: f64, input: Input) -> Option<Movement> {
            self.now += seconds;
            self.run.feed(self.now, input)
        }

        fn reach(&mut self) -> Target {
            let (from, target) = (self.run.pointer, self.run.target().unwrap());
            self.now += 0.2;
            let steps = self.rate / 2;
            for step in 1..=steps {
                let share = f64::from(step) / f64::from(steps);
                let to = Point::new(
                    from.x + share * (target.centre.x - from.x),
                    from.y + share * (target.centre.y - from.y),
                );
                self.after(1.0 / f64::from(self.rate), Input::Moved(to));
            }
            target
        }

        fn click(&mut self) -> Option<Movement> {
            self.after(0.1, Input::Pressed);
            self.after(0.1, Input::Released)
        }

        fn obey(&mut self) -> Option<Movement> {
            let presses = self.reach().click.presses();
            (0..presses).fold(None, |_, _| self.click())
        }

        fn rest(&mut self, seconds: f64) {
            self.now += seconds;
            self.run.tick(self.now);
        }
    }

    #[test]
    fn a_round_with_a_miss_before_every_movement_is_still_a_whole_round() {
        let mut hand = Hand::new(125);
        let mut made = Vec::new();
        while made.len() < ROUND {
            if !hand.run.target().unwrap().is_start {
                hand.rest(0.5);
                hand.click();
                assert_eq!(hand.run.target(), Err(Slip::Missed));
                hand.rest(PAUSE);
            }
            made.extend(hand.obey());
        }
        let doubles = made.iter().filter(|made| made.click == Click::Double);
        assert_eq!(doubles.count(), ROUND / 2);
    }

    #[test]
    fn times_count_from_the_click_that_brought_the_target() {
        let movement = Hand::new(100).obey().unwrap();
        assert!((movement.path[1].time - 0.21).abs() < 1e-9);
        assert!((movement.presses[0].time - 0.8).abs() < 1e-9);
    }

    #[test]
    fn an_8_khz_mouse_gives_a_small_recording_that_ends_where_it_did() {
        let movement = Hand::new(8000).obey().unwrap();
        assert!((100..150).contains(&movement.path.len()));
        assert_eq!(movement.path.last().unwrap().at, movement.presses[0].at);
    }

    #[test]
    fn one_click_on_a_double_target_is_a_slip() {
        let mut hand = Hand::new(125);
        while hand.run.target().unwrap().click == Click::Single {
            hand.obey();
        }
        hand.reach();
        assert_eq!(hand.click(), None);
        hand.rest(LONGEST_GAP + 0.01);
        assert_eq!(hand.run.target(), Err(Slip::NoSecondClick));
    }

    #[test]
    fn each_kind_of_slip_is_named() {
        let slip = |act: fn(&mut Hand)| {
            let mut hand = Hand::new(125);
            act(&mut hand);
            hand.run.target().unwrap_err()
        };
        assert_eq!(slip(|hand| drop(hand.click())), Slip::ExtraClick);
        assert_eq!(slip(|hand| drop(hand.after(0.3, Input::Lost))), Slip::Lost);
        let held = slip(|hand| {
            hand.reach();
            hand.after(0.1, Input::Pressed);
            hand.after(LONGEST_HOLD + 0.1, Input::Released);
        });
        assert_eq!(held, Slip::Held);
        let dawdled = slip(|hand| {
            hand.rest(60.0);
            hand.obey();
        });
        assert_eq!(dawdled, Slip::Unusable);
    }

    #[test]
    fn nothing_is_due_while_the_hand_rests() {
        assert_eq!(Hand::new(125).run.due(), None);
    }
}
