//! From one device's kernel events to actions. It touches no device itself.

use evdev::{EventSummary, InputEvent, SynchronizationCode};
use mousedyn_console::input::{Decoder, Shape, Signal};
use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_system::input::time;

use crate::action::Action;
use crate::keys::{KeyClass, Typist};
use crate::pointer::Cutter;

/// What a tablet's surface stands for, in pixels.
const SCREEN: Point = Point::new(1920.0, 1080.0);
/// Pixels for each millimetre of a touchpad.
const TOUCHPAD: f64 = 16.0;
/// Seconds without a signal, after which a stroke that lost events is surely over.
const REST: f64 = 0.5;

/// A device may point, type, or both.
pub struct Interpreter {
    kind: Kind,
    decoder: Option<Decoder>,
    signals: Vec<(f64, Signal)>,
    at: Point,
    cutter: Cutter,
    /// The time of the latest signal of a stroke that lost events, while it lasts.
    broken: Option<f64>,
    typist: Typist,
}

impl Interpreter {
    /// `None` for a device that only types.
    pub fn new(shape: Option<Shape>) -> Self {
        Self {
            kind: shape.map_or(Kind::Mouse, Shape::kind),
            decoder: shape.map(Decoder::new),
            signals: Vec::new(),
            at: Point::default(),
            cutter: Cutter::default(),
            broken: None,
            typist: Typist::default(),
        }
    }

    /// True if the kernel's queue has run over, which calls for [`Self::catch_up`].
    pub fn feed(&mut self, event: InputEvent, actions: &mut Vec<(Kind, Action)>) -> bool {
        let has_lost = matches!(
            event.destructure(),
            EventSummary::Synchronization(_, SynchronizationCode::SYN_DROPPED, _)
        );
        if has_lost {
            // A stroke or a keystroke with a hole in it would be held against its owner.
            (self.cutter, self.typist) = Default::default();
            self.broken = Some(time(event));
        }
        if let EventSummary::Key(_, key, value @ (0 | 1)) = event.destructure()
            && let Some(class) = KeyClass::of_key(key)
        {
            let time = time(event);
            match value {
                1 => self.typist.pressed(time, key.0.into(), class),
                _ => self.typist.released(time, key.0.into()),
            }
            let typed = self.typist.finished(time);
            actions.extend(typed.map(|typed| (self.kind, Action::Typed(typed))));
        } else if let Some(decoder) = &mut self.decoder {
            decoder.feed(event, &mut self.signals);
            self.follow(actions);
        }
        has_lost
    }

    /// Takes the device as it is now, since the lost events may have changed it.
    pub fn catch_up(&mut self, shape: Option<Shape>) {
        self.decoder = shape.map(Decoder::new);
    }

    /// Lets through a release that was held back in case the button bounced.
    pub fn settle(&mut self, now: f64, actions: &mut Vec<(Kind, Action)>) {
        if let Some(decoder) = &mut self.decoder {
            decoder.settle(now, &mut self.signals);
            self.follow(actions);
        }
    }

    fn follow(&mut self, actions: &mut Vec<(Kind, Action)>) {
        let scale = if self.kind == Kind::Touchpad {
            TOUCHPAD
        } else {
            1.0
        };
        for (time, signal) in self.signals.drain(..) {
            if let Some(latest) = self.broken.take().filter(|at| time - at <= REST) {
                let is_release = matches!(
                    signal,
                    Signal::Button { is_down: false } | Signal::Tap { is_down: false }
                );
                // An earlier release was held back from before the loss.
                let is_over = is_release && time > latest;
                self.broken = (!is_over).then_some(latest.max(time));
                continue;
            }
            let stroke = match signal {
                Signal::Motion(by) => {
                    self.at = Point::new(self.at.x + scale * by.x, self.at.y + scale * by.y);
                    self.cutter.moved(time, self.at)
                }
                Signal::Place(share) => {
                    self.at = Point::new(share.x * SCREEN.x, share.y * SCREEN.y);
                    self.cutter.moved(time, self.at)
                }
                Signal::Button { is_down } | Signal::Tap { is_down } => match is_down {
                    true => self.cutter.pressed(time, self.at),
                    false => self.cutter.released(time, self.at),
                },
                Signal::Lost | Signal::Plugged | Signal::Unplugged => None,
            };
            actions.extend(stroke.map(|stroke| (self.kind, Action::Stroke(stroke))));
        }
    }
}
