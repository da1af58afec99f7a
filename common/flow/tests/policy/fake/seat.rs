//! A seat at which a simulated person does what the screen asks, on a clock of their own.

use std::cell::RefCell;
use std::collections::VecDeque;

use mousedyn_flow::screen::{Escape, Part, Screen};
use mousedyn_flow::seat::{Device, Error, Event, Key, Report, Seat, Signal};
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Kind;
use mousedyn_model::movement::{Click, Point};
use mousedyn_model::secret::Button;
use mousedyn_model::task::Target;
use rand::SeedableRng;
use rand::rngs::StdRng;

use super::store::Memory;

/// Someone at the machine. By default they do the task, and pass every page with Enter.
#[derive(Clone)]
pub struct Visitor {
    pub person: u64,
    /// Who does the trial logins of an enrollment, if someone else.
    pub tester: Option<u64>,
    /// `None` if nothing is plugged in.
    pub device: Option<Kind>,
    pub path: Vec<(u8, Click)>,
    /// The same seed brings the same targets and movements, which makes a replay.
    pub seed: Option<u64>,
    /// Each is done once, in order, when the screen of that name comes.
    pub acts: VecDeque<(String, Act)>,
    pub codes: VecDeque<String>,
    /// The names of the screens so far.
    pub screens: Vec<String>,
    pub codes_shown: Vec<String>,
    /// The tries that were counted when each screen came.
    pub counts: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
pub enum Act {
    /// A key that is pressed as the screen appears.
    Press(Key),
    Unplug,
    SwitchAway,
    WalkAway,
    /// Someone else takes the mouse.
    HandTo(u64),
}

pub struct Desk<'a> {
    visitor: &'a RefCell<Visitor>,
    store: &'a Memory,
    rng: StdRng,
    now: f64,
    planned: VecDeque<(f64, Event)>,
}

impl Visitor {
    pub fn new(person: u64) -> Self {
        Self {
            person,
            tester: None,
            device: Some(Kind::Mouse),
            path: Vec::new(),
            seed: None,
            acts: VecDeque::new(),
            codes: VecDeque::new(),
            screens: Vec::new(),
            codes_shown: Vec::new(),
            counts: Vec::new(),
        }
    }

    pub fn at(mut self, screen: &str, act: Act) -> Self {
        self.acts.push_back((screen.to_owned(), act));
        self
    }

    pub fn pressing(self, screen: &str, letter: char) -> Self {
        self.at(screen, Act::Press(Key::Character(letter)))
    }

    pub fn escaping(self, screen: &str) -> Self {
        self.at(screen, Act::Press(Key::Escape))
    }

    pub fn typing(mut self, code: &str) -> Self {
        self.codes.push_back(code.to_owned());
        self
    }
}

impl<'a> Desk<'a> {
    pub fn new(visitor: &'a RefCell<Visitor>, store: &'a Memory, seed: u64) -> Self {
        Self {
            visitor,
            store,
            rng: StdRng::seed_from_u64(seed),
            now: 0.0,
            planned: VecDeque::new(),
        }
    }

    fn plan(&mut self, screen: &Screen) -> Result<(), Error> {
        let mut visitor = self.visitor.borrow_mut();
        let name = name(screen);
        self.store.assert_unlocked();
        if visitor.screens.last() != Some(&name) {
            visitor.screens.push(name.clone());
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
        let (device, path) = (visitor.device, visitor.path.clone());
        drop(visitor);
        let (soon, later) = (self.now + 0.1, self.now + 2.0);
        let key = |time, key| (time, Event::Key(key));
        match (act.map(|(_, act)| act), screen) {
            (Some(Act::Press(pressed)), _) => self.planned.push_back(key(soon, pressed)),
            (Some(Act::Unplug), _) => self.report(soon, Signal::Unplugged),
            (Some(Act::HandTo(other)), _) => {
                self.visitor.borrow_mut().person = other;
                return self.plan(screen);
            }
            (Some(Act::SwitchAway), _) => return Err(Error::SwitchedAway),
            (Some(Act::WalkAway), _) => self.planned.push_back(key(f64::INFINITY, Key::Enter)),
            (None, Screen::Greeting { .. } | Screen::Welcome(_)) if device.is_some() => {
                self.report(later, Signal::Motion(Point::new(200.0, 0.0)));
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
            (None, Screen::Field { .. } | Screen::Greeting { .. } | Screen::Checking) => {}
            (None, Screen::Codes(_) | Screen::Replace(_)) => {
                self.planned.push_back(key(later, Key::Character('y')));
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
        let mut shown = self.now;
        for target in targets {
            let made = person.movement(&mut self.rng, at, target);
            for sample in &made.path[1..] {
                let by = Point::new(sample.at.x - at.x, sample.at.y - at.y);
                self.report(shown + sample.time, Signal::Motion(by));
                at = sample.at;
            }
            for (press, release) in made.presses.iter().zip(&made.releases) {
                self.report(shown + press.time, Signal::Button { is_down: true });
                self.report(shown + release.time, Signal::Button { is_down: false });
            }
            shown += made.seconds();
        }
    }

    fn report(&mut self, time: f64, signal: Signal) {
        let kind = self.visitor.borrow().device.unwrap_or(Kind::Mouse);
        let gain = kind.usual_speed().pixels_per_unit();
        let signal = match signal {
            Signal::Motion(by) => Signal::Motion(Point::new(by.x / gain, by.y / gain)),
            other => other,
        };
        let report = Report {
            device: 0,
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
        let device = |kind| Device {
            kind,
            name: "simulated".to_owned(),
            is_held: false,
        };
        self.visitor
            .borrow()
            .device
            .map(device)
            .into_iter()
            .collect()
    }

    fn next(&mut self, screen: &Screen, _: Escape, until: f64) -> Result<Option<Event>, Error> {
        assert!(self.now < 3600.0, "stuck at {}", name(screen));
        if self.planned.is_empty() {
            self.plan(screen)?;
        }
        let is_due = self.planned.front().is_some_and(|(time, _)| *time <= until);
        let due = is_due.then(|| self.planned.pop_front()).flatten();
        self.now = self.now.max(due.map_or(until, |(time, _)| time));
        Ok(due.map(|(_, event)| event))
    }
}

/// "movement 3" is the screen on which three have been made, and the fourth is asked for.
fn name(screen: &Screen) -> String {
    match screen {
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
        Screen::Field { .. } => "round",
        Screen::Greeting { .. } => "greeting",
        Screen::Pad {
            part: Part::Entering(time),
            ..
        } => return format!("pad {time}"),
        Screen::Welcome(_) => "welcome",
        Screen::Trial => "trial",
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
