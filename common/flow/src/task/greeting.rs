//! The screen before the task, at which a pointer is picked and its template is found.

use mousedyn_model::device::{Kind, Speed};

use super::hand::{Hand, SPEED_STEP};
use super::stage::{IDLE, Stage, Stop};
use super::sweeps;
use crate::records::enrollment::{Cache, additions};
use crate::records::fit::{Fit, best_fit};
use crate::screen::{Note, Screen, Trouble};
use crate::seat::{Device, Event, Key};
use crate::settings::Settings;

/// Seconds that a missing pointer is waited for.
const PLUG_IN: f64 = 10.0;
/// And one that is there. Many keyboards and touchpads bring a mouse that never moves.
const MOVE: f64 = 30.0;
const QUICK_SWEEPS: usize = 4;

#[derive(Default)]
pub struct Greeting {
    pub(crate) note: Option<Note>,
    pub(crate) has_menu: bool,
    pub(crate) wants_menu: bool,
    /// The hand of the try before, whose speed holds for the next.
    pub(crate) last: Option<Hand>,
}

impl Greeting {
    /// Waits for a pointer that has a template, with the eyes watched if those were enrolled too.
    /// Call it within [`Stage::with_any_pointer`].
    pub fn show<'c>(
        &mut self,
        stage: &mut Stage<'_>,
        caches: &'c [Cache],
        settings: &Settings,
    ) -> Result<(Hand, &'c Cache), Stop> {
        if additions(caches).gaze {
            stage.watch_eyes(&settings.gaze_device)?;
        }
        self.take_hand(stage, caches)
    }

    pub(crate) fn take_hand<'c>(
        &mut self,
        stage: &mut Stage<'_>,
        caches: &'c [Cache],
    ) -> Result<(Hand, &'c Cache), Stop> {
        stage.allow(IDLE);
        let (device, cache, fit) = self.wait(stage, caches)?;
        let last = self.last.as_ref().map(|last| (&last.device, last.speed));
        let last = last.filter(|(last, _)| (last.kind, &last.name) == (device.kind, &device.name));
        let enrolled = cache.summary.speed;
        let known = match fit {
            Fit::Enrolled(speed) | Fit::Used(speed) => Some(speed),
            Fit::Perhaps => Some(enrolled),
            Fit::Unknown => None,
        };
        let known = last.map(|(_, speed)| speed).or(known);
        let mut hand = Hand::take(stage, device, known.unwrap_or(enrolled), &kinds(caches));
        if known.is_none() {
            let swept = sweeps::measure(stage, &hand, QUICK_SWEEPS, Screen::NewPointer)?;
            // Many mice have the same resolution, and a few sweeps are no finer than one step.
            let differs = |swept: &Speed| !swept.is_within(SPEED_STEP, enrolled);
            hand.speed = swept.filter(differs).unwrap_or(enrolled);
        }
        Ok((hand, cache))
    }

    fn wait<'c>(
        &mut self,
        stage: &mut Stage<'_>,
        caches: &'c [Cache],
    ) -> Result<(Device, &'c Cache, Fit), Stop> {
        let (has_menu, began) = (self.has_menu, stage.seat.now());
        loop {
            if let Some(device) = stage.picked() {
                match best_fit(caches, &device) {
                    Some((cache, fit)) => return Ok((device, cache, fit)),
                    None => self.note = Some(Note::NotEnrolled(device.kind)),
                }
            }
            let trouble = trouble(&stage.seat.devices(), caches);
            let give_up = began + if trouble.is_some() { PLUG_IN } else { MOVE };
            if stage.seat.now() >= give_up {
                return Err(trouble.unwrap_or(Trouble::Still(kinds(caches))).into());
            }
            let screen = Screen::Greeting {
                enrolled: kinds(caches),
                trouble,
                is_secret: additions(caches).secret,
                note: self.note,
                tries_left: stage.tries_left,
                has_menu,
            };
            let event = stage.next(&screen, Some(give_up))?;
            if has_menu && matches!(event, Some(Event::Key(Key::Character('m' | 'M')))) {
                (self.wants_menu, self.note) = (true, Some(Note::MenuWillOpen));
            }
        }
    }
}

fn kinds(caches: &[Cache]) -> Vec<Kind> {
    let is_enrolled = |kind: &Kind| caches.iter().any(|cache| cache.summary.device == *kind);
    Kind::ALL.into_iter().filter(is_enrolled).collect()
}

fn trouble(devices: &[Device], caches: &[Cache]) -> Option<Trouble> {
    let mut fitting = devices.iter().filter(|d| best_fit(caches, d).is_some());
    if fitting.clone().any(|device| !device.is_held) {
        return None;
    }
    Some(match fitting.next() {
        Some(held) => Trouble::Held(held.name.clone()),
        None => Trouble::Absent(kinds(caches)),
    })
}
