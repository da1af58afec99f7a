//! From one device's kernel events to signals. It touches no device itself.

use evdev::{
    AbsoluteAxisCode as Abs, EventSummary, InputEvent, KeyCode, RelativeAxisCode as Rel,
    SynchronizationCode as Sync,
};
use mousedyn_model::movement::Point;
use mousedyn_system::input::time;

use super::shape::{Axis, Shape};
use super::switch::Switch;
use super::touch::Pad;
use mousedyn_flow::seat::Signal;

const MT_TOOL_PALM: i32 = 2;

pub struct Decoder {
    surface: Surface,
    /// Left and right, in the frame being read.
    buttons: [bool; 2],
    was_down: bool,
    switch: Switch,
    /// After an overrun, the rest of the frame means nothing.
    is_skipping: bool,
}

enum Surface {
    Relative(Point),
    Absolute { axes: [Axis; 2], has_moved: bool },
    OneFinger(Box<Pad>),
    Fingers(Box<Pad>),
}

impl Decoder {
    pub fn new(shape: Shape) -> Self {
        let surface = match shape {
            Shape::Mouse | Shape::Stick => Surface::Relative(Point::default()),
            Shape::Tablet { axes } => Surface::Absolute {
                axes,
                has_moved: false,
            },
            Shape::Touchpad { axes, slot } => match slot {
                Some(slot) => Surface::Fingers(Pad::new(axes, slot).into()),
                None => Surface::OneFinger(Pad::new(axes, 0).into()),
            },
        };
        Self {
            surface,
            buttons: [false; 2],
            was_down: false,
            switch: Switch::default(),
            is_skipping: false,
        }
    }

    /// Adds any signals, with their times. True if events were lost, which leaves us out of date.
    pub fn feed(&mut self, event: InputEvent, signals: &mut Vec<(f64, Signal)>) -> bool {
        let time = time(event);
        match event.destructure() {
            EventSummary::Synchronization(_, Sync::SYN_DROPPED, _) => {
                self.is_skipping = true;
                signals.push((time, Signal::Lost));
                return true;
            }
            EventSummary::Synchronization(_, Sync::SYN_REPORT, _) => {
                if !std::mem::take(&mut self.is_skipping) {
                    self.frame(time, signals);
                }
            }
            _ if self.is_skipping => {}
            EventSummary::Key(_, KeyCode::BTN_LEFT, value) => self.buttons[0] = value != 0,
            EventSummary::Key(_, KeyCode::BTN_RIGHT, value) => self.buttons[1] = value != 0,
            other => self.surface.feed(other),
        }
        false
    }

    /// When [`Self::settle`] next has something to say.
    pub fn due(&self) -> Option<f64> {
        self.switch.due()
    }

    pub fn settle(&mut self, now: f64, signals: &mut Vec<(f64, Signal)>) {
        self.switch.settle(now, signals);
    }

    fn frame(&mut self, time: f64, signals: &mut Vec<(f64, Signal)>) {
        let is_down = self.buttons.contains(&true);
        let mut emit = |time, signal| self.switch.feed(time, signal, signals);
        match &mut self.surface {
            Surface::Relative(moved) if *moved == Point::default() => {}
            Surface::Relative(moved) => emit(time, Signal::Motion(std::mem::take(moved))),
            Surface::Absolute { axes, has_moved } => {
                if std::mem::take(has_moved) {
                    let [x, y] = axes.map(Axis::share);
                    emit(time, Signal::Place(Point::new(x, y)));
                }
            }
            Surface::OneFinger(pad) | Surface::Fingers(pad) => pad.frame(time, is_down, &mut emit),
        }
        if is_down != std::mem::replace(&mut self.was_down, is_down) {
            emit(time, Signal::Button { is_down });
        }
    }
}

impl Surface {
    fn feed(&mut self, event: EventSummary) {
        use EventSummary::{AbsoluteAxis, Key, RelativeAxis};
        match (self, event) {
            (Self::Relative(moved), RelativeAxis(_, Rel::REL_X, by)) => moved.x += f64::from(by),
            (Self::Relative(moved), RelativeAxis(_, Rel::REL_Y, by)) => moved.y += f64::from(by),
            (Self::Absolute { axes, has_moved }, AbsoluteAxis(_, code, value)) => {
                if matches!(code, Abs::ABS_X | Abs::ABS_Y) {
                    axes[usize::from(code == Abs::ABS_Y)].value = value;
                    *has_moved = true;
                }
            }
            (Self::OneFinger(pad), Key(_, KeyCode::BTN_TOUCH, value)) => pad.touch(value != 0),
            (Self::OneFinger(pad), AbsoluteAxis(_, Abs::ABS_X, value)) => pad.place(0, value),
            (Self::OneFinger(pad), AbsoluteAxis(_, Abs::ABS_Y, value)) => pad.place(1, value),
            (Self::Fingers(pad), AbsoluteAxis(_, code, value)) => match code {
                Abs::ABS_MT_SLOT => pad.select(value),
                Abs::ABS_MT_TRACKING_ID => pad.touch(value >= 0),
                Abs::ABS_MT_TOOL_TYPE => pad.mark_palm(value == MT_TOOL_PALM),
                Abs::ABS_MT_POSITION_X => pad.place(0, value),
                Abs::ABS_MT_POSITION_Y => pad.place(1, value),
                _ => {}
            },
            _ => {}
        }
    }
}
