//! The one screen before the task. A click on it picks the pointer, and agrees to what is asked.

use mousedyn_model::device::{Kind, Speed};

use super::hand::{Hand, SPEED_STEP};
use super::moves::UNCLICKED;
use super::stage::{Stage, Stop};
use super::sweeps;
use crate::records::enrollment::{Cache, additions};
use crate::records::fit::{Fit, best_fit};
use crate::screen::{Note, Screen, Trouble};
use crate::seat::{Device, Event, Key, is_down};
use crate::settings::Settings;

/// Seconds that a pointer is waited for if there has been none since the screen appeared.
const PLUG_IN: f64 = 10.0;
const QUICK_SWEEPS: usize = 4;

#[derive(Default)]
pub struct Greeting {
    /// The command that asks, where a match gives it more than the person has already.
    pub(crate) asking: Option<String>,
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
        self.take_hand(stage, caches, settings.timeout.get().into())
    }

    /// The same without the eyes.
    pub(crate) fn take_hand<'c>(
        &mut self,
        stage: &mut Stage<'_>,
        caches: &'c [Cache],
        patience: f64,
    ) -> Result<(Hand, &'c Cache), Stop> {
        stage.allow(patience);
        let (device, cache, fit) = self.wait(stage, caches)?;
        let last = self.last.as_ref().map(|last| (&last.device, last.speed));
        let last = last.filter(|(last, _)| (last.kind, &last.name) == (device.kind, &device.name));
        let enrolled = cache.summary.speed;
        let stored = cache.summary.last_speed(&device.name);
        let known = last.map(|(_, speed)| speed).or(stored);
        let known = known.or((fit != Fit::Unknown).then_some(enrolled));
        let mut hand = Hand::take(stage, device, known.unwrap_or(enrolled), &kinds(caches));
        // The pointer starts in the middle of the field, but a tablet's is wherever its pen is.
        hand.is_poised = known.is_some() && hand.device.kind != Kind::Tablet;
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
        let mut give_up = Some(stage.seat.now() + PLUG_IN);
        // The pointer that was last used on purpose, and when a click of it is overdue.
        let mut in_use = None::<(Device, f64)>;
        // The pointer whose click has ended with the latest event.
        let mut released = None;
        loop {
            if let Some(device) = stage.picked() {
                let earlier = in_use.filter(|(earlier, _)| earlier.id == device.id);
                in_use = earlier.or(Some((device, stage.seat.now() + UNCLICKED)));
            }
            let (now, mut hint_due) = (stage.seat.now(), None);
            if let Some((device, due)) = &in_use {
                let has_clicked = released == Some(device.id);
                match best_fit(caches, device) {
                    Some((cache, fit)) if has_clicked => return Ok((device.clone(), cache, fit)),
                    Some(_) if now >= *due => self.note = Some(Note::Unclicked(device.kind)),
                    Some(_) => hint_due = Some(*due),
                    None => self.note = Some(Note::NotEnrolled(device.kind)),
                }
            }
            let trouble = trouble(&stage.seat.devices(), caches);
            give_up = give_up.filter(|_| trouble.is_some());
            let missing = trouble.clone().unwrap_or(Trouble::Still(kinds(caches)));
            if give_up.is_some_and(|give_up| now >= give_up) {
                return Err(missing.into());
            }
            let screen = Screen::Greeting {
                asking: self.asking.clone(),
                enrolled: kinds(caches),
                trouble,
                is_secret: additions(caches).secret,
                note: self.note,
                tries_left: stage.tries_left,
                has_menu: self.has_menu,
            };
            released = None;
            match stage.next(&screen, give_up.or(hint_due)) {
                Ok(Some(Event::Key(Key::Character('m' | 'M')))) if self.has_menu => {
                    (self.wants_menu, self.note) = (true, Some(Note::MenuWillOpen));
                }
                Ok(Some(Event::Pointer(report))) if is_down(report.signal) == Some(false) => {
                    released = Some(report.device);
                }
                Ok(_) => {}
                Err(Stop::TimedOut) => return Err(missing.into()),
                Err(stop) => return Err(stop),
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
