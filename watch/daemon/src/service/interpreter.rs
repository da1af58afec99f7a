//! From one device's kernel events to actions. It touches no device itself.

use evdev::{EventSummary, InputEvent, PropType, SynchronizationCode};
use mousedyn_input::keys::Edge;
use mousedyn_input::{Desk, Report, Signal, Socket};
use mousedyn_model::device::Kind;
use mousedyn_model::movement::Point;
use mousedyn_system::input::{Description, time};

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
    /// Profiles hold a stick that the kernel does not call one as a mouse.
    is_called_stick: bool,
    /// With this device alone on it.
    desk: Desk,
    socket: Socket,
    reports: Vec<Report>,
    at: Point,
    cutter: Cutter,
    /// The time of the latest signal of a stroke that lost events, while it lasts.
    broken: Option<f64>,
    typist: Typist<u16>,
}

impl Interpreter {
    pub fn new(description: Description) -> Self {
        let mut desk = Desk::default();
        Self {
            kind: Kind::Mouse,
            is_called_stick: description.has_property(PropType::POINTING_STICK),
            socket: desk.plug(description, false, 0.0),
            desk,
            reports: Vec::new(),
            at: Point::default(),
            cutter: Cutter::default(),
            broken: None,
            typist: Typist::default(),
        }
    }

    pub fn feed(&mut self, event: InputEvent, actions: &mut Vec<(Kind, Action)>) {
        if let Some(Edge { time, key, is_down }) = Edge::of(event) {
            match is_down {
                true => self.typist.pressed(time, key, KeyClass::of_key(key)),
                false => self.typist.released(time, key),
            }
            let typed = self.typist.finished(time);
            actions.extend(typed.map(|typed| (self.kind, Action::Typed(typed))));
            return;
        }
        self.desk.feed(self.socket, event);
        if let EventSummary::Synchronization(_, code, _) = event.destructure() {
            if code == SynchronizationCode::SYN_DROPPED {
                // A stroke or a keystroke with a hole in it would be held against its owner.
                (self.cutter, self.typist) = Default::default();
                self.broken = Some(time(event));
            }
            self.settle(time(event), actions);
        }
    }

    /// Takes the device as it is after an overrun, since the lost events may have changed it.
    pub fn catch_up(&mut self, description: &Description) {
        self.desk.catch_up(self.socket, description);
    }

    /// Lets through what was held back in case the button bounced, or more of a report came.
    pub fn settle(&mut self, now: f64, actions: &mut Vec<(Kind, Action)>) {
        self.desk.settle(now, &mut self.reports);
        for report in self.reports.drain(..) {
            let Report { time, signal, .. } = report;
            let scale;
            (self.kind, scale) = match report.kind {
                Kind::Touchpad => (Kind::Touchpad, TOUCHPAD),
                Kind::Stick if !self.is_called_stick => (Kind::Mouse, 1.0),
                kind => (kind, 1.0),
            };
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
