//! Simulated people at work, for the tests and the benchmark of the watch. They say nothing of accuracy.

use evdev::{AttributeSet, EventType, InputEvent, KeyCode, RelativeAxisCode as Rel};
use mousedyn_lab::simulate::{Person, motion};
use mousedyn_model::movement::Point;
use mousedyn_model::recording::{Event, Row};
use mousedyn_system::input::Description;
use mousedyn_watchd::keys::KeyClass;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const TEXT: &str = "a simulated person writes plain words about nothing much, over and over ";

pub struct Worker {
    hand: Person,
    /// Seconds that each class of key is held, and from each class to each other.
    holds: [f64; KeyClass::COUNT],
    paces: [[f64; KeyClass::COUNT]; KeyClass::COUNT],
}

impl Worker {
    /// The same seed gives the same person.
    pub fn new(seed: u64) -> Self {
        let mut rng = StdRng::seed_from_u64(seed);
        Self {
            hand: Person::new(seed),
            holds: std::array::from_fn(|_| rng.random_range(0.05..0.13)),
            paces: [(); KeyClass::COUNT]
                .map(|()| [(); KeyClass::COUNT].map(|()| rng.random_range(0.1..0.3))),
        }
    }

    pub fn point(&self, sitting: u64, movements: usize) -> Vec<Row> {
        self.hand.work(sitting, movements)
    }

    /// As [`Self::point`], with a mouse that reports 25 times a second: an emulator keeps up.
    pub fn point_sparsely(&self, sitting: u64, movements: usize) -> Vec<Row> {
        let (mut rows, mut latest) = (self.point(sitting, movements), f64::MIN);
        rows.retain(|row| {
            let is_kept = !matches!(row.event, Event::Move(_)) || row.time - latest > 0.039;
            latest = if is_kept { row.time } else { latest };
            is_kept
        });
        rows
    }

    pub fn write(&self, sitting: u64, keys: usize) -> Vec<Row> {
        self.type_in(
            sitting,
            &TEXT.chars().cycle().take(keys).collect::<String>(),
        )
    }

    pub fn type_in(&self, sitting: u64, text: &str) -> Vec<Row> {
        let mut rng = self.hand.chance(sitting);
        let mut vary = |usual: f64| motion::vary(&mut rng, usual, 0.2);
        let (mut rows, mut time, mut before) = (Vec::new(), 0.0, KeyClass::Other as usize);
        for character in text.chars() {
            let label = character.to_string().replace(' ', "space");
            let class = KeyClass::of_label(&label) as usize;
            time += vary(self.paces[before][class]);
            before = class;
            let release = (time + vary(self.holds[class]), Event::KeyUp(label.clone()));
            let events = [(time, Event::KeyDown(label)), release];
            rows.extend(events.map(|(time, event)| Row { time, event }));
        }
        rows.sort_by(|a, b| a.time.total_cmp(&b.time));
        rows
    }
}

/// What a mouse and a keyboard would report to the kernel for these rows.
pub fn reports(rows: &[Row], start: f64) -> Vec<InputEvent> {
    let (mut events, mut latest) = (Vec::new(), None::<Point>);
    for row in rows {
        let mut add = |kind: EventType, code: u16, value: i32| {
            let mut event = *InputEvent::new(kind.0, code, value).as_ref();
            let micros = ((start + row.time) * 1e6).round() as i64;
            (event.time.tv_sec, event.time.tv_usec) =
                ((micros / 1_000_000) as _, (micros % 1_000_000) as _);
            events.push(InputEvent::from(event));
        };
        let key = |label: &str| {
            let name = format!("KEY_{}", label.to_uppercase());
            name.parse().unwrap_or(KeyCode::KEY_COMMA).0
        };
        match &row.event {
            Event::Move(at) => {
                let from = latest.replace(*at).unwrap_or(*at);
                add(
                    EventType::RELATIVE,
                    Rel::REL_X.0,
                    (at.x.round() - from.x.round()) as i32,
                );
                add(
                    EventType::RELATIVE,
                    Rel::REL_Y.0,
                    (at.y.round() - from.y.round()) as i32,
                );
            }
            Event::Press(..) => add(EventType::KEY, KeyCode::BTN_LEFT.0, 1),
            Event::Release(..) => add(EventType::KEY, KeyCode::BTN_LEFT.0, 0),
            Event::KeyDown(label) => add(EventType::KEY, key(label), 1),
            Event::KeyUp(label) => add(EventType::KEY, key(label), 0),
            Event::Target { .. } | Event::Gaze(_) => continue,
        }
        add(EventType::SYNCHRONIZATION, 0, 0);
    }
    events
}

/// The device that [`reports`] come from.
pub fn mouse() -> Description {
    Description {
        keys: AttributeSet::from_iter([KeyCode::BTN_LEFT]),
        relative: AttributeSet::from_iter([Rel::REL_X, Rel::REL_Y]),
        ..Description::default()
    }
}
