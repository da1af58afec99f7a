//! What the puppet has besides a hand: a secret path, a keyboard and eyes.

use std::thread;

use anyhow::Context;
use evdev::uinput::VirtualDevice;
use evdev::{AbsInfo, AbsoluteAxisCode as Abs, AttributeSet, KeyCode, UinputAbsSetup};
use mousedyn_console::view::Grid;
use mousedyn_lab::simulate::Person;
use mousedyn_model::gaze::Look;
use mousedyn_model::keys::PHRASE;
use mousedyn_model::movement::{Click, Movement, Point};
use mousedyn_model::secret::Button;
use mousedyn_model::task::Target;
use mousedyn_simulated::{Looks, Types};
use mousedyn_system::clock;
use mousedyn_tests::order::Talents;
use rand::SeedableRng;
use rand::rngs::{StdRng, SysRng};

use crate::device::{Device, send};
use crate::nodes::abs;

/// Each row's first key code, and its letters.
const ROWS: [(u16, &str); 4] = [
    (16, "qwertyuiop"),
    (30, "asdfghjkl"),
    (44, "bxcvznm"),
    (57, " "),
];
const RANGE: i32 = 32_767;

#[derive(Default)]
pub struct Body {
    path: String,
    keyboard: Option<(Person, VirtualDevice)>,
    tracker: Option<(Person, VirtualDevice)>,
}

impl Body {
    pub fn new(talents: Talents) -> anyhow::Result<Self> {
        let keyboard = |person| {
            let keys = AttributeSet::from_iter((1..=57).map(KeyCode));
            let device = VirtualDevice::builder()?
                .name("keys")
                .with_keys(&keys)?
                .build()?;
            anyhow::Ok((Person::new(person), device))
        };
        let tracker = |person| {
            let mut builder = VirtualDevice::builder()?.name("eyes");
            for code in [Abs::ABS_X, Abs::ABS_Y, Abs::ABS_PRESSURE, Abs::ABS_MISC] {
                let axis = UinputAbsSetup::new(code, AbsInfo::new(0, 0, RANGE, 0, 0, 0));
                builder = builder.with_absolute_axis(&axis)?;
            }
            anyhow::Ok((Person::new(person), builder.build()?))
        };
        Ok(Self {
            path: talents.path,
            keyboard: talents.typist.map(keyboard).transpose()?,
            tracker: talents.eyes.map(tracker).transpose()?,
        })
    }

    /// The buttons of the path, from the start to the finish.
    pub fn path(&self) -> Vec<Target> {
        let step = |step: &str| Target {
            click: if step.ends_with(':') {
                Click::Double
            } else {
                Click::Single
            },
            ..Button::Digit(step.as_bytes()[0] - b'0').target()
        };
        let steps = self.path.split_whitespace().map(step);
        [Button::Start.target()]
            .into_iter()
            .chain(steps)
            .chain([Button::Finish.target()])
            .collect()
    }

    pub fn type_phrase(&self) -> anyhow::Result<()> {
        let (person, keyboard) = self.keyboard.as_ref().context("no keyboard")?;
        let typing = person.typing(&mut StdRng::try_from_rng(&mut SysRng)?, PHRASE);
        let first = &typing.strokes()[0];
        let mut edges = vec![(first.down - 0.4, "x", 1), (first.down - 0.3, "x", 0)];
        edges.push((first.down.midpoint(first.up), &first.key, 2));
        for stroke in typing.strokes() {
            edges.extend([(stroke.down, &*stroke.key, 1), (stroke.up, &stroke.key, 0)]);
        }
        edges.sort_by(|a, b| a.0.total_cmp(&b.0));
        let began = clock::now() - edges[0].0;
        for (time, letter, value) in edges {
            let code = |(first, letters): (u16, &str)| {
                Some(first + letters.find(&letter.replace("space", " "))? as u16)
            };
            let code = ROWS.into_iter().find_map(code).context("no such key")?;
            send(keyboard, began + time, &[(1, code, value)])?;
        }
        Ok(())
    }

    /// Plays a movement, with the eyes leading it if there are any.
    pub fn perform(
        &self,
        device: &mut Device,
        movement: &Movement,
        shown: f64,
        size: (u16, u16),
    ) -> anyhow::Result<f64> {
        let Some((person, tracker)) = &self.tracker else {
            return device.perform(movement, shown);
        };
        let look = person.look(&mut StdRng::try_from_rng(&mut SysRng)?, movement);
        thread::scope(|scope| {
            let eyes = scope.spawn(|| gaze(tracker, &look, shown, size));
            let ended = device.perform(movement, shown);
            eyes.join().expect("the eyes").and(ended)
        })
    }
}

fn gaze(tracker: &VirtualDevice, look: &Look, shown: f64, size: (u16, u16)) -> anyhow::Result<()> {
    let [low, high] = [0.0, 1.0].map(|share| Grid::point(size, Point::new(share, share)));
    let value =
        |at: f64, low: f64, high: f64| ((at - low) / (high - low) * f64::from(RANGE)) as i32;
    for (count, sight) in (1..).zip(&look.samples) {
        let mut events = vec![
            abs(Abs::ABS_MISC, count),
            abs(Abs::ABS_PRESSURE, sight.at.is_some().into()),
        ];
        if let Some(at) = sight.at {
            events.push(abs(Abs::ABS_X, value(at.x, low.x, high.x)));
            events.push(abs(Abs::ABS_Y, value(at.y, low.y, high.y)));
        }
        send(tracker, shown + sight.time, &events)?;
    }
    Ok(())
}
