//! From one node's kernel events to what happened on it, frame by frame.

use evdev::{
    AbsoluteAxisCode as Abs, EventSummary, InputEvent, KeyCode as Key, RelativeAxisCode as Rel,
    SynchronizationCode as Sync,
};
use mousedyn_model::movement::Point;
use mousedyn_model::report::Signal;
use mousedyn_system::input::{Axis, Description, time};

use crate::shape::Shape;
use crate::touch::Pad;

pub struct Decoder {
    surfaces: Vec<Surface>,
    /// Left and right, of the main buttons and of the spare ones.
    buttons: [[bool; 2]; 2],
    /// The presses and releases in the frame being read.
    edges: Vec<Act>,
    /// After an overrun, the rest of the frame means nothing.
    is_skipping: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Act {
    /// A signal of one of the node's shapes, with that shape's index.
    Surface(usize, Signal),
    Button {
        set: Buttons,
        is_down: bool,
    },
    Lost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buttons {
    Main,
    /// On a touchpad, these are a pointing stick's.
    Spare,
}

enum Surface {
    Relative(Point),
    Absolute { axes: [Axis; 2], has_moved: bool },
    Touch(Box<Pad>),
}

impl Decoder {
    pub fn new(node: &Description, shapes: &[Shape]) -> Self {
        let surface = |&shape| match shape {
            Shape::Mouse | Shape::Stick => Surface::Relative(Point::default()),
            Shape::Tablet { axes } => Surface::Absolute {
                axes,
                has_moved: false,
            },
            Shape::Touchpad { axes, slot } => Surface::Touch(Pad::new(node, axes, slot).into()),
        };
        Self {
            surfaces: shapes.iter().map(surface).collect(),
            buttons: [[false; 2]; 2],
            edges: Vec::new(),
            is_skipping: false,
        }
    }

    pub fn feed(&mut self, event: InputEvent, mut emit: impl FnMut(f64, Act)) {
        match event.destructure() {
            EventSummary::Synchronization(_, Sync::SYN_DROPPED, _) => {
                self.is_skipping = true;
                emit(time(event), Act::Lost);
            }
            EventSummary::Synchronization(_, Sync::SYN_REPORT, _) => {
                if !std::mem::take(&mut self.is_skipping) {
                    self.frame(time(event), emit);
                }
            }
            _ if self.is_skipping => {}
            EventSummary::Key(_, Key::BTN_LEFT, value) => self.press(Buttons::Main, 0, value),
            EventSummary::Key(_, Key::BTN_RIGHT, value) => self.press(Buttons::Main, 1, value),
            EventSummary::Key(_, Key::BTN_0, value) => self.press(Buttons::Spare, 0, value),
            EventSummary::Key(_, Key::BTN_1, value) => self.press(Buttons::Spare, 1, value),
            _ => self.surfaces.iter_mut().for_each(|s| s.feed(event)),
        }
    }

    fn press(&mut self, set: Buttons, side: usize, value: i32) {
        let pair = &mut self.buttons[set as usize];
        let was_down = pair.contains(&true);
        pair[side] = value != 0;
        let is_down = pair.contains(&true);
        if is_down != was_down {
            self.edges.push(Act::Button { set, is_down });
        }
    }

    fn frame(&mut self, time: f64, mut emit: impl FnMut(f64, Act)) {
        let is_clicked = self.buttons[Buttons::Main as usize].contains(&true);
        for (index, surface) in self.surfaces.iter_mut().enumerate() {
            let emit = |time, signal| emit(time, Act::Surface(index, signal));
            surface.frame(time, is_clicked, emit);
        }
        self.edges.drain(..).for_each(|edge| emit(time, edge));
    }
}

impl Surface {
    fn feed(&mut self, event: InputEvent) {
        use EventSummary::{AbsoluteAxis, RelativeAxis};
        match (self, event.destructure()) {
            (Self::Relative(moved), RelativeAxis(_, Rel::REL_X, by)) => moved.x += f64::from(by),
            (Self::Relative(moved), RelativeAxis(_, Rel::REL_Y, by)) => moved.y += f64::from(by),
            (Self::Absolute { axes, has_moved }, AbsoluteAxis(_, code, value)) => {
                if matches!(code, Abs::ABS_X | Abs::ABS_Y) {
                    axes[usize::from(code == Abs::ABS_Y)].value = value;
                    *has_moved = true;
                }
            }
            (Self::Touch(pad), event) => pad.feed(event),
            _ => {}
        }
    }

    fn frame(&mut self, time: f64, is_clicked: bool, mut emit: impl FnMut(f64, Signal)) {
        match self {
            Self::Relative(moved) if *moved == Point::default() => {}
            Self::Relative(moved) => emit(time, Signal::Motion(std::mem::take(moved))),
            Self::Absolute { axes, has_moved } => {
                if std::mem::take(has_moved) {
                    let [x, y] = axes.map(Axis::share);
                    emit(time, Signal::Place(Point::new(x, y)));
                }
            }
            Self::Touch(pad) => pad.frame(time, is_clicked, emit),
        }
    }
}
