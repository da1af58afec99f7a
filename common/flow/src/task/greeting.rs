//! The screen before the task, at which the device is picked.

use mousedyn_model::device::Kind;

use super::hand::{Hand, Picker};
use super::stage::{Stage, Stop};
use crate::records::enrollment::{Cache, additions};
use crate::screen::{Escape, Note, Screen, Trouble};
use crate::seat::{Device, Event, Key};
use crate::settings::Settings;

/// Seconds that a missing pointer is waited for.
const PLUG_IN: f64 = 10.0;
/// And one that is there. Many keyboards and touchpads bring a mouse that never moves.
const MOVE: f64 = 30.0;

#[derive(Default)]
pub struct Greeting {
    pub(crate) note: Option<Note>,
    pub(crate) wants_menu: bool,
}

impl Greeting {
    /// Waits until a kind of device that has a template is moved.
    pub fn show<'c>(
        &mut self,
        stage: &mut Stage<'_>,
        caches: &'c [Cache],
        settings: &Settings,
    ) -> Result<(Hand, &'c Cache), Stop> {
        if additions(caches).gaze {
            stage.watch_eyes(&settings.gaze_device)?;
        }
        let enrolled: Vec<_> = caches.iter().map(|cache| cache.summary.device).collect();
        let has_menu = stage.escape == Escape::Code;
        let (mut picker, began) = (Picker::default(), stage.seat.now());
        loop {
            let trouble = trouble(&stage.seat.devices(), &enrolled);
            let give_up = began + if trouble.is_some() { PLUG_IN } else { MOVE };
            if stage.seat.now() >= give_up {
                return Err(trouble.unwrap_or(Trouble::Still(enrolled)).into());
            }
            let screen = Screen::Greeting {
                enrolled: enrolled.clone(),
                trouble,
                is_secret: additions(caches).secret,
                note: self.note,
                has_menu,
            };
            match stage.next(&screen, Some(give_up))? {
                Some(Event::Pointer(report)) => {
                    let cache = caches.iter().find(|c| c.summary.device == report.kind);
                    let speed = cache.map_or(report.kind.usual_speed(), |c| c.summary.speed);
                    match (picker.feed(report, speed), cache) {
                        (Some(hand), Some(cache)) => return Ok((hand, cache)),
                        (Some(hand), None) => self.note = Some(Note::NotEnrolled(hand.kind)),
                        (None, _) => {}
                    }
                }
                Some(Event::Key(Key::Character('m' | 'M'))) if has_menu => {
                    (self.wants_menu, self.note) = (true, Some(Note::MenuWillOpen));
                }
                _ => {}
            }
        }
    }
}

fn trouble(devices: &[Device], enrolled: &[Kind]) -> Option<Trouble> {
    let mut fitting = devices.iter().filter(|d| enrolled.contains(&d.kind));
    if fitting.clone().any(|device| !device.is_held) {
        return None;
    }
    Some(match fitting.next() {
        Some(held) => Trouble::Held(held.name.clone()),
        None => Trouble::Absent(enrolled.to_vec()),
    })
}
