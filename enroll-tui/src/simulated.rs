//! A seat at which a simulated person does whatever the screen asks, on a clock of their own.

use std::collections::VecDeque;

use mousedyn_flow::screen::{Escape, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Key, Report, Seat, Signal};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::movement::{Movement, Point, Sample};
use rand::SeedableRng;
use rand::rngs::StdRng;

/// How many times faster than life it plays on a screen.
const HASTE: f64 = 5.0;
// Simulated seconds.
const READING_PAGE: f64 = 5.0;
const READING_PICTURE: f64 = 25.0;

pub struct Simulated<'a> {
    person: Person,
    rng: StdRng,
    now: f64,
    planned: VecDeque<(f64, Event)>,
    /// Where it can be watched, and the time there when it began.
    screen: Option<(&'a mut dyn Seat, f64)>,
}

impl<'a> Simulated<'a> {
    /// The same person and seed always make the same movements for the same targets.
    pub fn new(person: Person, seed: u64, screen: Option<&'a mut dyn Seat>) -> Self {
        Self {
            person,
            rng: StdRng::seed_from_u64(seed),
            now: 0.0,
            planned: VecDeque::new(),
            screen: screen.map(|screen| {
                let began = screen.now();
                (screen, began)
            }),
        }
    }

    fn plan(&mut self, screen: &Screen) {
        let mut go_on = |after: f64| {
            let time = self.now + after;
            let nudge = report(time, Signal::Motion(Point::new(200.0, 0.0)));
            self.planned.extend([nudge, (time, Event::Key(Key::Enter))]);
        };
        match *screen {
            Screen::Verdict(_) => go_on(READING_PICTURE),
            Screen::Field {
                target, pointer, ..
            } => {
                if let Ok(target) = target {
                    let movement = self.person.movement(&mut self.rng, pointer, target);
                    self.planned.extend(reports(&movement, pointer, self.now));
                }
            }
            _ => go_on(READING_PAGE),
        }
    }

    /// Lets the screen catch up. Gives a key with which the watcher ends the show.
    fn show(&mut self, shown: &Screen, time: f64) -> Result<Option<Event>, Error> {
        let Some((screen, began)) = &mut self.screen else {
            return Ok(None);
        };
        let moment = *began + time / HASTE;
        while screen.now() < moment {
            if let stop @ Some(Event::Key(Key::Escape | Key::Interrupt)) =
                screen.next(shown, Escape::Stop, moment)?
            {
                return Ok(stop);
            }
        }
        Ok(None)
    }
}

impl Seat for Simulated<'_> {
    fn now(&self) -> f64 {
        self.now
    }

    fn devices(&self) -> Vec<Device> {
        vec![Device {
            id: 0,
            kind: Kind::Mouse,
            name: "simulated mouse".to_owned(),
            is_held: false,
        }]
    }

    fn next(&mut self, screen: &Screen, _: Escape, until: f64) -> Result<Option<Event>, Error> {
        if self.planned.is_empty() {
            self.plan(screen);
        }
        let coming = self.planned.front().map(|(time, _)| *time);
        let coming = coming.filter(|time| *time <= until);
        if let Some(stop) = self.show(screen, coming.unwrap_or(until))? {
            return Ok(Some(stop));
        }
        self.now = self.now.max(coming.unwrap_or(until));
        Ok(coming
            .and_then(|_| self.planned.pop_front())
            .map(|(_, event)| event))
    }
}

fn reports(movement: &Movement, mut at: Point, shown: f64) -> Vec<(f64, Event)> {
    let motion = |sample: &Sample| {
        let from = std::mem::replace(&mut at, sample.at);
        let by = Point::new(sample.at.x - from.x, sample.at.y - from.y);
        report(shown + sample.time, Signal::Motion(by))
    };
    let mut reports: Vec<_> = movement.path.iter().skip(1).map(motion).collect();
    for (samples, is_down) in [(&movement.presses, true), (&movement.releases, false)] {
        let button = |sample: &Sample| report(shown + sample.time, Signal::Button { is_down });
        reports.extend(samples.iter().map(button));
    }
    reports.sort_by(|a, b| a.0.total_cmp(&b.0));
    reports
}

fn report(time: f64, signal: Signal) -> (f64, Event) {
    let report = Report {
        device: 0,
        kind: Kind::Mouse,
        time,
        signal,
    };
    (time, Event::Pointer(report))
}
