//! A seat at which a simulated person does what the screen asks, on a clock of their own.

use std::cell::RefCell;
use std::collections::VecDeque;

use mousedyn_flow::screen::{Escape, Note, Part, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Key, Report, Seat, Signal};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::movement::{Movement, Point};
use mousedyn_model::secret::Button;
use mousedyn_model::task::{FIELD, Target};
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::store::Memory;
use super::visitor::{Act, Visitor};

const BRISK: Signal = Signal::Motion(Point::new(400.0, 0.0));
const SPARE: u32 = 100;
/// Seconds between a drift's reports.
const DRIFT_STEP: f64 = 0.05;

pub struct Desk<'a> {
    visitor: &'a RefCell<Visitor>,
    store: &'a Memory,
    rng: StdRng,
    now: f64,
    planned: VecDeque<(f64, Event)>,
    /// The number of the visitor's own pointer, which changes when it is plugged in again.
    own: u32,
    is_plugged: bool,
    in_hand: u32,
    /// The pointer's speed on screen, as a share of the usual.
    speed: f64,
    drifted: f64,
    is_window: bool,
}

impl<'a> Desk<'a> {
    pub fn new(
        visitor: &'a RefCell<Visitor>,
        store: &'a Memory,
        seed: u64,
        is_window: bool,
    ) -> Self {
        visitor.borrow_mut().seats_taken += 1;
        Self {
            visitor,
            store,
            rng: StdRng::seed_from_u64(seed),
            now: 0.0,
            planned: VecDeque::new(),
            own: 0,
            is_plugged: true,
            in_hand: 0,
            speed: 1.0,
            drifted: 0.0,
            is_window,
        }
    }

    fn look(&mut self, screen: &Screen) {
        if let Screen::Field { facts, .. } | Screen::Pad { facts, .. } = screen {
            self.speed = facts.speed;
        }
        if let Screen::Field {
            progress, facts, ..
        } = *screen
        {
            let shown = &mut self.visitor.borrow_mut().shown;
            if shown.last() != Some(&(progress, facts)) {
                shown.push((progress, facts));
            }
        }
        let name = name(screen);
        let screens = &mut self.visitor.borrow_mut().screens;
        // Nobody acts on this one, so it would not be noted otherwise.
        if ["unplugged", "hint"].contains(&&*name) && screens.last() != Some(&name) {
            screens.push(name);
        }
    }

    /// The spare pointer's next report, if it comes by then.
    fn drift(&mut self, by: f64) -> Option<Event> {
        let (kind, rate) = self
            .visitor
            .borrow()
            .spare
            .filter(|(_, rate)| *rate > 0.0)?;
        let time = Some(self.drifted + DRIFT_STEP).filter(|time| *time <= by)?;
        (self.drifted, self.now) = (time, self.now.max(time));
        Some(Event::Pointer(Report {
            device: SPARE,
            kind,
            time,
            signal: Signal::Motion(Point::new(rate * DRIFT_STEP, 0.0)),
        }))
    }

    fn plan(&mut self, screen: &Screen) -> Result<(), Error> {
        let mut visitor = self.visitor.borrow_mut();
        let name = name(screen);
        self.store.assert_unlocked();
        if visitor.screens.last() != Some(&name) {
            visitor.screens.push(name.clone());
            visitor.seconds.push((name.clone(), self.now));
            visitor
                .counts
                .push(self.store.kept.borrow().tries.counted());
        }
        if let Screen::Codes(codes) = screen {
            visitor.codes_shown = codes.to_vec();
        }
        let is_due = visitor.acts.front().is_some_and(|(due, _)| *due == name);
        let act = is_due.then(|| visitor.acts.pop_front()).flatten();
        let is_trial = visitor
            .screens
            .iter()
            .rev()
            .find(|s| !s.starts_with("movement"));
        let tester = visitor
            .tester
            .filter(|_| is_trial.is_some_and(|s| s == "trial" || s == "go"));
        let person = Person::new(tester.unwrap_or(visitor.person));
        let (device, path, resolution) = (visitor.device, visitor.path.clone(), visitor.resolution);
        drop(visitor);
        let (soon, later) = (self.now + 0.1, self.now + 2.0);
        let key = |time, key| (time, Event::Key(key));
        match (act.map(|(_, act)| act), screen) {
            (Some(Act::Press(pressed)), _) => self.planned.push_back(key(soon, pressed)),
            (Some(Act::Answer(letter)), _) => {
                self.planned.push_back(key(later, Key::Character(letter)));
            }
            (Some(Act::Unplug), _) => self.report(soon, Signal::Unplugged),
            (Some(Act::Replug), _) => {
                self.report(soon, Signal::Unplugged);
                self.in_hand += 1;
                self.report(soon + 3.0, Signal::Plugged);
            }
            (Some(Act::BumpSpare), _) => {
                self.in_hand = SPARE;
                self.report(later, BRISK);
                self.in_hand = self.own;
            }
            (Some(Act::TakeSpare), _) => {
                self.in_hand = SPARE;
                self.report(later, BRISK);
            }
            (Some(Act::HandTo(other)), _) => {
                self.visitor.borrow_mut().person = other;
                return self.plan(screen);
            }
            (Some(Act::SwitchAway), _) => return Err(Error::SwitchedAway),
            (Some(Act::WalkAway), _) => self.planned.push_back(key(f64::INFINITY, Key::Enter)),
            (None, Screen::Welcome(_)) if device.is_some() => self.report(later, BRISK),
            (None, Screen::Greeting { .. }) if device.is_some() => self.click(later),
            (Some(Act::TakeAttempt), _) => {
                let mut visitor = self.visitor.borrow_mut();
                visitor.recorded = visitor.attempts.pop_front().unwrap_or_default().into();
                drop(visitor);
                self.click(later);
            }
            (Some(Act::Click), _) => self.click(soon),
            (Some(Act::ClickBlindly(times)), _) => {
                (0..times).for_each(|second| self.click(soon + f64::from(second)));
            }
            (
                Some(Act::Hover),
                Screen::Field {
                    target: Ok(Target { centre, .. }),
                    pointer,
                    ..
                },
            ) => {
                let by = Point::new(centre.x - pointer.x, centre.y - pointer.y);
                self.report(soon, Signal::Motion(by));
                self.report(soon + 6.0, Signal::Motion(Point::new(-by.x, -by.y)));
            }
            (Some(Act::Hover), _) => panic!("there is no target"),
            (Some(Act::Move), _) => self.report(later, BRISK),
            (Some(Act::Wait(seconds)), _) => {
                self.report(self.now + seconds, Signal::Motion(Point::default()))
            }
            (None, Screen::Sweeps(..) | Screen::NewPointer(..)) => {
                self.speed = 1.0;
                for (time, way) in [(soon, -FIELD.x), (later, FIELD.x)] {
                    self.report(time, Signal::Motion(Point::new(way * resolution, 0.0)));
                }
            }
            (
                None,
                Screen::Field {
                    target: Ok(target),
                    pointer,
                    ..
                },
            ) => {
                self.reach(&person, *pointer, [*target]);
            }
            (None, Screen::Pad { pointer, .. }) => {
                let digit = |(digit, click)| Target {
                    click,
                    ..Button::Digit(digit).target()
                };
                let targets = [Button::Start.target()]
                    .into_iter()
                    .chain(path.into_iter().map(digit));
                self.reach(&person, *pointer, targets.chain([Button::Finish.target()]));
            }
            (None, Screen::Field { .. } | Screen::Greeting { .. }) => {}
            (None, Screen::Checking | Screen::Unplugged(_)) => {}
            (None, Screen::Codes(_) | Screen::Replace(_) | Screen::SameOrAnother(_)) => {
                self.planned.push_back(key(later, Key::Character('y')));
            }
            (None, Screen::WereTheyYours(_) | Screen::MayStop) => {
                self.planned.push_back(key(later, Key::Character('n')));
            }
            (None, Screen::NotSaved(_)) => {
                self.store.broken.borrow_mut().clear();
                self.planned.push_back(key(later, Key::Enter));
            }
            (None, _) => self.planned.push_back(key(later, Key::Enter)),
        }
        Ok(())
    }

    fn reach(&mut self, person: &Person, mut at: Point, targets: impl IntoIterator<Item = Target>) {
        let (mut shown, slowness) = (self.now, self.visitor.borrow().slowness);
        for target in targets {
            let made = person.movement(&mut self.rng, at, target);
            for sample in &made.path[1..] {
                let by = Point::new(sample.at.x - at.x, sample.at.y - at.y);
                self.report(shown + sample.time * slowness, Signal::Motion(by));
                at = sample.at;
            }
            shown += made.presses[0].time * (slowness - 1.0);
            for (press, release) in made.presses.iter().zip(&made.releases) {
                self.report(shown + press.time, Signal::Button { is_down: true });
                self.report(shown + release.time, Signal::Button { is_down: false });
            }
            shown += made.seconds();
        }
    }

    fn click(&mut self, time: f64) {
        self.report(time, Signal::Button { is_down: true });
        self.report(time + 0.1, Signal::Button { is_down: false });
    }

    fn report(&mut self, time: f64, signal: Signal) {
        let visitor = self.visitor.borrow();
        let kind = match visitor.spare {
            Some((kind, _)) if self.in_hand == SPARE => kind,
            _ => visitor.device.unwrap_or(Kind::Mouse),
        };
        let gain = kind.usual_speed().pixels_per_unit() * self.speed;
        let signal = match signal {
            Signal::Motion(by) => Signal::Motion(Point::new(by.x / gain, by.y / gain)),
            other => other,
        };
        let report = Report {
            device: self.in_hand,
            kind,
            time,
            signal,
        };
        self.planned.push_back((time, Event::Pointer(report)));
    }
}

impl Seat for Desk<'_> {
    fn now(&self) -> f64 {
        self.now
    }

    fn devices(&self) -> Vec<Device> {
        let visitor = self.visitor.borrow();
        let own = visitor.device.filter(|_| self.is_plugged);
        let own = own.map(|kind| (self.own, kind, visitor.name));
        let spare = visitor.spare.map(|(kind, _)| (SPARE, kind, "spare"));
        let device = |(id, kind, name): (_, _, &str)| Device {
            id,
            kind,
            name: name.to_owned(),
            is_held: false,
        };
        own.into_iter().chain(spare).map(device).collect()
    }

    fn may_be_hidden(&self) -> bool {
        self.is_window
    }

    fn recorded(&mut self) -> Option<Movement> {
        self.visitor.borrow_mut().recorded.pop_front()
    }

    fn next(&mut self, screen: &Screen, _: Escape, until: f64) -> Result<Option<Event>, Error> {
        assert!(self.now < 3600.0, "stuck at {}", name(screen));
        self.look(screen);
        if self.planned.is_empty() {
            self.plan(screen)?;
        }
        let coming = self
            .planned
            .front()
            .map_or(f64::INFINITY, |(time, _)| *time);
        if let Some(drift) = self.drift(coming.min(until)) {
            return Ok(Some(drift));
        }
        self.now = self.now.max(coming.min(until));
        let due = (coming <= until)
            .then(|| self.planned.pop_front())
            .flatten();
        if let Some((_, Event::Pointer(report))) = due {
            match report.signal {
                Signal::Unplugged => self.is_plugged = false,
                Signal::Plugged => (self.own, self.is_plugged) = (report.device, true),
                _ => {}
            }
        }
        Ok(due.map(|(_, event)| event))
    }
}

/// "movement 3" is the screen on which three have been made, and the fourth is asked for.
fn name(screen: &Screen) -> String {
    match screen {
        Screen::Field {
            unclicked: Some(_), ..
        }
        | Screen::Greeting {
            note: Some(Note::Unclicked(_)),
            ..
        } => "hint",
        Screen::Field {
            target: Ok(target),
            part: Part::Login,
            progress,
            ..
        } => {
            if !target.is_start || progress.done > 0 {
                return format!("movement {}", progress.done);
            }
            "go"
        }
        Screen::Field {
            part: Part::Login, ..
        } => "movement again",
        Screen::Field {
            part: Part::Lesson,
            progress,
            ..
        } => return format!("lesson {}", progress.done),
        Screen::Field { .. } => "round",
        Screen::Greeting { .. } => "greeting",
        Screen::Pad {
            part: Part::Entering(time),
            ..
        } => return format!("pad {time}"),
        Screen::Welcome(_) => "welcome",
        Screen::Trial => "trial",
        Screen::Consent(_) => "consent",
        Screen::WereTheyYours(_) => "yours",
        Screen::MayStop => "may stop",
        Screen::NewPointer(..) => "sweeps",
        Screen::Lesson => "lesson",
        Screen::OtherPath => "other path",
        Screen::Unplugged(_) => "unplugged",
        Screen::SameOrAnother(_) => "same or another",
        Screen::AddAnother { .. } => "add another",
        Screen::Sweeps(..) => "warm-up",
        Screen::Offer { .. } => "offer",
        Screen::Menu { .. } => "menu",
        Screen::Replace(_) => "replace",
        Screen::NotSaved(_) => "not saved",
        Screen::Codes(_) => "codes",
        Screen::Paused => "paused",
        _ => "page",
    }
    .to_owned()
}
