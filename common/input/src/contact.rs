//! One slot of a touchpad: what is in it, and how that has moved.

use crate::burst::TOGETHER;
use crate::quirks::Scale;

/// A step of more millimetres than this, at more a second than [`FASTEST`], is no finger's: the
/// pad has taken one finger for another.
const LONGEST_STEP: f64 = 20.0;
const FASTEST: f64 = 1600.0;
/// A finger that is steering may flatten by this factor beyond what is otherwise a palm.
const FLATTENING: f64 = 1.25;

/// The kernel leaves out a value that has not changed, even for a new touch. So values outlive
/// their touch, and one that has never been sent is unknown.
#[derive(Clone, Copy, Default)]
pub struct Contact {
    pub pressure: Option<f64>,
    /// The contact's length and width.
    pub size: [Option<f64>; 2],
    pub is_flagged: bool,
    pub is_above: bool,
    at: [Option<f64>; 2],
    moved: [f64; 2],
    has_opened: bool,
    is_closed: bool,
    /// When the touch began, if that frame gave no Y.
    awaits_y: Option<f64>,
    is_firm: bool,
    is_heavy: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// Nothing, or a finger that hovers.
    None,
    /// Too light or too small.
    Brush,
    Finger,
    /// Like a finger, but the pad calls it a palm.
    Flagged,
    /// Too heavy or too large.
    Palm,
}

#[derive(Clone, Copy)]
pub struct Scales {
    pub pressure: Scale,
    pub size: Scale,
}

impl Contact {
    pub fn set_open(&mut self, is_open: bool) {
        self.has_opened |= is_open;
        self.is_closed = !is_open;
    }

    pub fn place(&mut self, axis: usize, millimetres: f64) {
        let was = self.at[axis].replace(millimetres);
        self.moved[axis] += was.map_or(0.0, |was| millimetres - was);
    }

    /// Whether a new touch has begun in this frame, and how far the contact has moved in it.
    pub fn step(&mut self, time: f64, seconds: f64) -> (bool, [f64; 2]) {
        let moved = std::mem::take(&mut self.moved);
        if std::mem::take(&mut self.has_opened) {
            (self.is_firm, self.is_heavy) = (false, false);
            self.awaits_y = (moved[1] == 0.0).then_some(time);
            // Coming down somewhere else is not motion.
            return (true, [0.0; 2]);
        }
        let is_landing = self.awaits_y.is_some_and(|since| time - since <= TOGETHER);
        let is_jump = length(moved) > LONGEST_STEP.max(FASTEST * seconds);
        if is_jump || is_landing && moved[0] == 0.0 {
            return (false, [0.0; 2]);
        }
        (false, moved)
    }

    /// A palm gets lighter as it rolls or lifts, so it stays one unless it `may_be_finger`.
    pub fn touch(&mut self, scales: Scales, may_be_finger: bool) -> Touch {
        if self.is_closed || self.is_above {
            self.is_firm = false;
            return Touch::None;
        }
        let sizes = self.size.into_iter().flatten();
        let (shortest, longest) = (sizes.clone().reduce(f64::min), sizes.reduce(f64::max));
        let measures = [
            (self.pressure, self.pressure, scales.pressure),
            (shortest, longest, scales.size),
        ];
        let room = if may_be_finger { FLATTENING } else { 1.0 };
        self.is_heavy &= !may_be_finger;
        let was_firm = std::mem::replace(&mut self.is_firm, true);
        for (least, most, scale) in measures {
            if let Some((least, most)) = least.zip(most) {
                self.is_firm &= least >= scale.lifts && (was_firm || most >= scale.lands);
                self.is_heavy |= most > room * scale.palm;
            }
        }
        match (self.is_heavy, self.is_firm, self.is_flagged) {
            (true, ..) => Touch::Palm,
            (_, false, _) => Touch::Brush,
            (_, _, true) => Touch::Flagged,
            _ => Touch::Finger,
        }
    }
}

pub fn length([x, y]: [f64; 2]) -> f64 {
    x.hypot(y)
}

pub fn sum(a: [f64; 2], b: [f64; 2]) -> [f64; 2] {
    [a[0] + b[0], a[1] + b[1]]
}
