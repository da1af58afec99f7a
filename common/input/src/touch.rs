//! Fingers on a touchpad, as motion and taps.
//!
//! Brushes and palms are ignored. But a pad can be wrong about them, and a frozen pointer locks
//! its owner out, so a contact that behaves like the only finger there is comes to count as one.

use evdev::{AbsoluteAxisCode as Abs, EventSummary, KeyCode as Key};
use mousedyn_model::movement::Point;
use mousedyn_model::report::Signal;
use mousedyn_system::input::{Axis, Description};

use crate::contact::{Contact, Scales, Touch, length, sum};
use crate::quirks;

const SLOTS: usize = 16;
const MT_TOOL_PALM: i32 = 2;
/// The keys by which a pad counts its fingers.
const COUNTS: [Key; 5] = [
    Key::BTN_TOOL_FINGER,
    Key::BTN_TOOL_DOUBLETAP,
    Key::BTN_TOOL_TRIPLETAP,
    Key::BTN_TOOL_QUADTAP,
    Key::BTN_TOOL_QUINTTAP,
];

// In seconds.
const LONGEST_TAP: f64 = 0.18;
/// How long a finger's motion is remembered, to tell it from one that rests.
const MEMORY: f64 = 0.1;

// In millimetres.
const WIDEST_TAP: f64 = 1.5;
/// The width of a pad that does not give its resolution.
const USUAL_WIDTH: f64 = 100.0;
/// A finger that has come this far is steering.
const STEERING: f64 = 3.0;
/// A palm rests or rolls. One that glides this far, in [`GLIDE_FRAMES`] or more, was a finger.
const GLIDE: f64 = 10.0;
const GLIDE_FRAMES: u32 = 8;
/// This much travel in a row that moves nothing is someone trying to move the pointer.
const IN_VAIN: f64 = 200.0;

pub struct Pad {
    per_millimetre: [f64; 2],
    scales: Scales,
    fingers: [Finger; SLOTS],
    /// `None` on a pad that follows one finger, however many it counts.
    slot: Option<usize>,
    is_touched: bool,
    /// A node that a program makes may send slots and nothing else, not even `BTN_TOUCH`.
    sends_touch: bool,
    has_recounted: bool,
    last_frame: f64,
    /// Whether the pad has let a finger steer without flagging it.
    knows_fingers: bool,
    doubts_flags: bool,
    /// The travel of brushes and palms since a finger last steered.
    in_vain: f64,
}

#[derive(Clone, Copy, Default)]
struct Finger {
    contact: Contact,
    life: Life,
}

/// What is known of a touch since it began.
#[derive(Clone, Copy, Default)]
struct Life {
    /// Whether the touch counted as a finger in the last frame.
    counts: bool,
    /// Whether the touch was seen to begin, and has never been taken for a palm.
    may_tap: bool,
    /// How far the touch has come as a finger.
    steered: [f64; 2],
    has_steered: bool,
    /// Whether the touch looked like no finger while another was steering.
    is_bystander: bool,
    /// How far the touch has come while flagged, and in how many frames.
    glided: [f64; 2],
    glided_frames: u32,
    lately: [f64; 2],
    tap: Option<Tap>,
}

/// The most active of the undoubted fingers on the pad.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Company {
    None,
    Resting,
    Steering,
}

/// A touch that may yet be a tap.
#[derive(Clone, Copy)]
struct Tap {
    landed: f64,
    moved: [f64; 2],
}

impl Pad {
    pub fn new(node: &Description, axes: [Axis; 2], slot: Option<i32>) -> Self {
        let guess = axes[0].span() / USUAL_WIDTH;
        let (pressure, size) = match slot {
            Some(_) => (Abs::ABS_MT_PRESSURE, Abs::ABS_MT_TOUCH_MAJOR),
            None => (Abs::ABS_PRESSURE, Abs::ABS_TOOL_WIDTH),
        };
        Self {
            per_millimetre: axes.map(|axis| match axis.resolution {
                1.. => f64::from(axis.resolution),
                _ => guess,
            }),
            scales: Scales {
                pressure: quirks::pressure(node, pressure),
                size: quirks::size(node, size),
            },
            fingers: [Finger::default(); SLOTS],
            slot: slot.map(index),
            is_touched: node.pressed.contains(Key::BTN_TOUCH) || !node.has_key(Key::BTN_TOUCH),
            sends_touch: slot.is_none(),
            has_recounted: false,
            last_frame: 0.0,
            knows_fingers: false,
            doubts_flags: quirks::flags_fingers(node),
            in_vain: 0.0,
        }
    }

    pub fn feed(&mut self, event: EventSummary) {
        match event {
            EventSummary::Key(_, Key::BTN_TOUCH, value) => {
                (self.is_touched, self.sends_touch) = (value != 0, true);
                if self.slot.is_none() {
                    self.fingers[0].contact.set_open(value != 0);
                }
            }
            EventSummary::Key(_, key, _) if COUNTS.contains(&key) => {
                (self.has_recounted, self.sends_touch) = (true, true);
            }
            EventSummary::AbsoluteAxis(_, Abs::ABS_MT_SLOT, value) => {
                self.slot = self.slot.and(Some(index(value)));
            }
            EventSummary::AbsoluteAxis(_, code, value) => self.measure(code, value),
            _ => {}
        }
    }

    /// Ends a frame.
    pub fn frame(&mut self, time: f64, is_clicked: bool, mut emit: impl FnMut(f64, Signal)) {
        let seconds = (time - std::mem::replace(&mut self.last_frame, time)).max(0.0);
        let fading = (-seconds / MEMORY).exp();
        let steps = self.steps(time, seconds, is_clicked);
        let company = |(finger, (touch, _)): (&Finger, &(Touch, _))| match touch {
            Touch::Finger if finger.life.has_steered => Company::Steering,
            Touch::Finger if finger.life.may_tap => Company::Resting,
            _ => Company::None,
        };
        let company = self.fingers.iter().zip(&steps).map(company);
        let company = company.fold(Company::None, Ord::max);
        let mut leader = (0.0, [0.0; 2]);
        for (slot, (touch, moved)) in steps.into_iter().enumerate() {
            let counted = self.count(slot, touch, moved, company);
            let life = &mut self.fingers[slot].life;
            let has_lifted = matches!(touch, Touch::None | Touch::Brush);
            life.may_tap &= has_lifted || counted.is_some();
            let moved = match counted {
                Some(moved) => life.go(time, moved, is_clicked),
                None => life.end(time, moved, has_lifted && !is_clicked, &mut emit),
            };
            life.lately = sum(life.lately.map(|lately| lately * fading), moved);
            if length(life.lately) > leader.0 {
                leader = (length(life.lately), moved);
            }
        }
        let [x, y] = leader.1;
        if (x, y) != (0.0, 0.0) {
            emit(time, Signal::Motion(Point::new(x, y)));
        }
    }

    fn measure(&mut self, code: Abs, value: i32) {
        self.sends_touch |= matches!(code, Abs::ABS_X | Abs::ABS_Y | Abs::ABS_PRESSURE);
        let Some(Finger { contact, .. }) = self.fingers.get_mut(self.slot.unwrap_or(0)) else {
            return;
        };
        let amount = f64::from(value);
        match (self.slot.is_some(), code) {
            (false, Abs::ABS_X) | (true, Abs::ABS_MT_POSITION_X) => {
                contact.place(0, amount / self.per_millimetre[0]);
            }
            (false, Abs::ABS_Y) | (true, Abs::ABS_MT_POSITION_Y) => {
                contact.place(1, amount / self.per_millimetre[1]);
            }
            (false, Abs::ABS_PRESSURE) | (true, Abs::ABS_MT_PRESSURE) => {
                contact.pressure = Some(amount);
            }
            (false, Abs::ABS_TOOL_WIDTH) | (true, Abs::ABS_MT_TOUCH_MAJOR) => {
                contact.size[0] = Some(amount);
            }
            (true, Abs::ABS_MT_TOUCH_MINOR) => contact.size[1] = Some(amount),
            (true, Abs::ABS_MT_TRACKING_ID) => contact.set_open(value >= 0),
            (true, Abs::ABS_MT_TOOL_TYPE) => contact.is_flagged = value == MT_TOOL_PALM,
            (true, Abs::ABS_MT_DISTANCE) => contact.is_above = value > 0,
            _ => {}
        }
    }

    /// What each slot holds, and how far that has moved in this frame.
    fn steps(&mut self, time: f64, seconds: f64, is_clicked: bool) -> [(Touch, [f64; 2]); SLOTS] {
        // A pad that follows one finger may change over to another when one lands or lifts.
        let may_jump = std::mem::take(&mut self.has_recounted) && self.slot.is_none();
        // Synaptics opens a slot for a finger that only hovers.
        let is_hovering = self.sends_touch && !self.is_touched;
        self.fingers.each_mut().map(|Finger { contact, life }| {
            let (has_opened, moved) = contact.step(time, seconds);
            if has_opened {
                *life = Life {
                    may_tap: true,
                    ..Life::default()
                };
            }
            let touch = contact.touch(self.scales, life.has_steered || is_clicked);
            let touch = if is_hovering { Touch::None } else { touch };
            (touch, if may_jump { [0.0; 2] } else { moved })
        })
    }

    /// The motion to take from a contact, if it counts as a finger.
    fn count(
        &mut self,
        slot: usize,
        touch: Touch,
        moved: [f64; 2],
        company: Company,
    ) -> Option<[f64; 2]> {
        let life = &mut self.fingers[slot].life;
        match touch {
            Touch::None => None,
            Touch::Finger => {
                life.is_bystander = false;
                if life.counts {
                    life.steered = sum(life.steered, moved);
                }
                life.has_steered |= length(life.steered) >= STEERING;
                self.knows_fingers |= life.has_steered;
                // The pad has taken its flag back.
                self.doubts_flags |= life.has_steered && life.glided_frames > 0;
                if life.has_steered && self.in_vain < IN_VAIN {
                    self.in_vain = 0.0;
                }
                Some(moved)
            }
            _ if company == Company::Steering || life.is_bystander => {
                life.is_bystander = true;
                None
            }
            Touch::Flagged => {
                let is_believed = !self.doubts_flags && !life.has_steered;
                if is_believed && self.knows_fingers && company == Company::Resting {
                    return None;
                }
                life.glided = sum(life.glided, moved);
                life.glided_frames += u32::from(moved != [0.0; 2] && !self.doubts_flags);
                self.doubts_flags |=
                    length(life.glided) >= GLIDE && life.glided_frames >= GLIDE_FRAMES;
                if !is_believed {
                    return Some(moved);
                }
                // The pointer catches up with the finger that was taken for a palm.
                (life.counts, life.tap) = (self.doubts_flags, None);
                self.doubts_flags.then_some(life.glided)
            }
            Touch::Brush | Touch::Palm => {
                life.may_tap &= self.in_vain >= IN_VAIN || self.in_vain + length(moved) < IN_VAIN;
                self.in_vain += length(moved);
                (self.in_vain >= IN_VAIN).then_some(moved)
            }
        }
    }
}

impl Life {
    /// How far a finger moves the pointer. One that pushes a click pad down is not also tapping it.
    fn go(&mut self, time: f64, mut moved: [f64; 2], is_clicked: bool) -> [f64; 2] {
        if !std::mem::replace(&mut self.counts, true) && !self.has_steered {
            moved = [0.0; 2];
            self.tap = self.may_tap.then_some(Tap {
                landed: time,
                moved,
            });
        }
        let Some(tap) = self.tap.take().map(|tap| tap.after(moved)) else {
            return moved;
        };
        if is_clicked || !tap.is_possible(time) {
            return tap.moved;
        }
        // Held back, so that a tap does not nudge the pointer off its target.
        self.tap = Some(tap);
        [0.0; 2]
    }

    /// Ends a tap, for a contact that is no finger or has ceased to be one. The pointer stays put.
    fn end(
        &mut self,
        time: f64,
        moved: [f64; 2],
        has_lifted: bool,
        emit: &mut impl FnMut(f64, Signal),
    ) -> [f64; 2] {
        if let Some(tap) = self.tap.take()
            && has_lifted
            && tap.after(moved).is_possible(time)
        {
            emit(tap.landed, Signal::Tap { is_down: true });
            emit(time, Signal::Tap { is_down: false });
        }
        if has_lifted {
            // The finger may come down again without leaving its slot.
            (self.steered, self.has_steered) = ([0.0; 2], false);
        }
        (self.counts, self.lately) = (false, [0.0; 2]);
        [0.0; 2]
    }
}

impl Tap {
    fn after(self, moved: [f64; 2]) -> Self {
        let moved = sum(self.moved, moved);
        Self { moved, ..self }
    }

    fn is_possible(self, time: f64) -> bool {
        time - self.landed <= LONGEST_TAP && length(self.moved) < WIDEST_TAP
    }
}

/// An index past the end stands for a slot that is not followed.
fn index(slot: i32) -> usize {
    usize::try_from(slot).unwrap_or(SLOTS)
}
