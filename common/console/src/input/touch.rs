//! Fingers on a touchpad, as motion and taps.

use mousedyn_model::movement::Point;

use super::shape::Axis;
use mousedyn_flow::seat::Signal;

const FINGERS: usize = 16;
/// A touch that is shorter in seconds, and travels fewer millimetres, is a tap.
const TAP: (f64, f64) = (0.18, 1.5);
/// Seconds over which a finger's motion is remembered, to tell it from one that rests.
const MEMORY: f64 = 0.1;
/// For a pad that does not give its resolution, in millimetres.
const USUAL_WIDTH: f64 = 100.0;

pub struct Pad {
    per_millimetre: [f64; 2],
    fingers: [Finger; FINGERS],
    slot: usize,
    last_frame: f64,
}

#[derive(Clone, Copy, Default)]
struct Finger {
    /// The kernel leaves out a value that has not changed, even for a new touch.
    at: [Option<f64>; 2],
    moved: [f64; 2],
    lately: [f64; 2],
    has_landed: bool,
    has_lifted: bool,
    is_palm: bool,
    /// When it landed and how far it has gone, while it may yet be a tap.
    tap: Option<(f64, [f64; 2])>,
}

impl Pad {
    pub fn new(axes: [Axis; 2], slot: i32) -> Self {
        let guess = axes[0].span() / USUAL_WIDTH;
        let per_millimetre = axes.map(|axis| match axis.per_millimetre {
            1.. => f64::from(axis.per_millimetre),
            _ => guess,
        });
        let mut pad = Self {
            per_millimetre,
            fingers: [Finger::default(); FINGERS],
            slot: 0,
            last_frame: 0.0,
        };
        pad.select(slot);
        pad
    }

    pub fn select(&mut self, slot: i32) {
        self.slot = usize::try_from(slot).unwrap_or(FINGERS);
    }

    pub fn touch(&mut self, is_down: bool) {
        if let Some(finger) = self.fingers.get_mut(self.slot) {
            finger.has_landed |= is_down;
            finger.has_lifted = !is_down;
        }
    }

    pub fn mark_palm(&mut self, is_palm: bool) {
        if let Some(finger) = self.fingers.get_mut(self.slot) {
            finger.is_palm = is_palm;
        }
    }

    pub fn place(&mut self, axis: usize, value: i32) {
        if let Some(finger) = self.fingers.get_mut(self.slot) {
            let now = f64::from(value) / self.per_millimetre[axis];
            finger.moved[axis] += finger.at[axis].replace(now).map_or(0.0, |was| now - was);
        }
    }

    /// Ends a frame. A finger that pushes a click pad down is not also tapping it.
    pub fn frame(&mut self, time: f64, is_clicked: bool, mut emit: impl FnMut(f64, Signal)) {
        let fading = (-(time - self.last_frame).max(0.0) / MEMORY).exp();
        self.last_frame = time;
        let mut leader = (0.0, [0.0; 2]);
        for finger in &mut self.fingers {
            let moved = finger.step(time, is_clicked, &mut emit);
            finger.lately = [0, 1].map(|axis| finger.lately[axis] * fading + moved[axis]);
            if length(finger.lately) > leader.0 {
                leader = (length(finger.lately), moved);
            }
        }
        let [x, y] = leader.1;
        if (x, y) != (0.0, 0.0) {
            emit(time, Signal::Motion(Point::new(x, y)));
        }
    }
}

impl Finger {
    /// How far the finger has moved the pointer in this frame.
    fn step(
        &mut self,
        time: f64,
        is_clicked: bool,
        emit: &mut impl FnMut(f64, Signal),
    ) -> [f64; 2] {
        let mut moved = std::mem::take(&mut self.moved);
        // Coming down somewhere else is not motion.
        if std::mem::take(&mut self.has_landed) {
            moved = [0.0; 2];
            self.tap = Some((time, moved));
        }
        if let Some((landed, before)) = self.tap.take() {
            moved = [0, 1].map(|axis| before[axis] + moved[axis]);
            if time - landed <= TAP.0 && length(moved) < TAP.1 && !is_clicked && !self.is_palm {
                if self.has_lifted {
                    emit(landed, Signal::Tap { is_down: true });
                    emit(time, Signal::Tap { is_down: false });
                } else {
                    // Held back, so that a tap does not nudge the pointer off its target.
                    self.tap = Some((landed, std::mem::take(&mut moved)));
                }
            }
        }
        if self.has_lifted || self.is_palm {
            self.lately = [0.0; 2];
            return [0.0; 2];
        }
        moved
    }
}

fn length([x, y]: [f64; 2]) -> f64 {
    x.hypot(y)
}
