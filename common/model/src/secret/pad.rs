//! A path being entered. The right path is unknown here, so the screen cannot hint at it.

use super::path::{Button, LONGEST, Path};
use crate::movement::{Click, Movement, Point, Sample};
use crate::run::{Input, LONGEST_APPROACH, LONGEST_GAP, blank, extend};

pub struct PadRun {
    pointer: Point,
    clock: f64,
    /// The buttons clicked since the start, with when each movement began.
    steps: Vec<(Button, f64, Movement)>,
    /// The movement under way, once the start has been clicked.
    current: Option<(f64, Movement)>,
    pressed: Option<(Button, f64)>,
}

pub struct Entered {
    pub path: Path,
    /// Each with the time that it began. The last is the way to the finish.
    pub movements: Vec<(f64, Movement)>,
}

impl PadRun {
    pub fn new(pointer: Point) -> Self {
        Self {
            pointer,
            clock: 0.0,
            steps: Vec::new(),
            current: None,
            pressed: None,
        }
    }

    /// How many digits have been clicked. `None` before the start.
    pub fn clicked(&self) -> Option<usize> {
        self.current.as_ref().map(|_| self.steps.len())
    }

    pub fn feed(&mut self, time: f64, input: Input) -> Option<Entered> {
        self.clock = self.clock.max(time);
        match input {
            Input::Moved(to) => {
                self.pointer = to;
                if let Some((began, movement)) = &mut self.current
                    && self.clock - *began < LONGEST_APPROACH
                {
                    let time = self.clock - *began;
                    extend(&mut movement.path, Sample { time, at: to });
                }
            }
            Input::Pressed => {
                let button = Button::all().find(|button| button.target().contains(self.pointer));
                self.pressed = button.map(|button| (button, self.clock));
            }
            Input::Released => return self.pressed.take().and_then(|press| self.click(press)),
            Input::Lost => *self = Self::new(self.pointer),
        }
        None
    }

    fn click(&mut self, (button, pressed): (Button, f64)) -> Option<Entered> {
        let next = (self.clock, blank(button.target(), self.pointer));
        if button == Button::Start {
            self.steps.clear();
            self.current = Some(next);
            return None;
        }
        let (began, mut movement) = self.current.take()?;
        self.current = Some(next);
        let before = movement
            .path
            .iter()
            .rfind(|sample| began + sample.time <= pressed);
        let press = (pressed, before.map_or(self.pointer, |sample| sample.at));
        let add_click = |movement: &mut Movement, began: f64| {
            let sample = |(time, at): (f64, Point)| Sample {
                time: time - began,
                at,
            };
            movement.presses.push(sample(press));
            movement.releases.push(sample((self.clock, self.pointer)));
        };
        if let Some((last, first_began, first)) = self.steps.last_mut()
            && *last == button
        {
            // A late second click, or a third, counts for nothing.
            if first.click == Click::Single && pressed - began <= LONGEST_GAP {
                let shift = began - *first_began;
                let shifted = |sample: &Sample| Sample {
                    time: sample.time + shift,
                    ..*sample
                };
                first.path.extend(movement.path.iter().skip(1).map(shifted));
                first.click = Click::Double;
                add_click(first, *first_began);
            }
            return None;
        }
        movement.target = Some(button.target().centre);
        add_click(&mut movement, began);
        if self.steps.len() <= LONGEST || button == Button::Finish {
            self.steps.push((button, began, movement));
        }
        (button == Button::Finish).then(|| self.finish())
    }

    fn finish(&mut self) -> Entered {
        let Self { steps, .. } = std::mem::replace(self, Self::new(self.pointer));
        let digits = steps
            .iter()
            .filter_map(|(button, _, movement)| match button {
                Button::Digit(digit) => Some((*digit, movement.click)),
                Button::Start | Button::Finish => None,
            });
        Entered {
            path: Path::new(digits),
            movements: steps
                .into_iter()
                .map(|(_, began, movement)| (began, movement))
                .collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Button::{Digit, Finish, Start};
    use super::*;

    /// Takes each button with the seconds before its press.
    fn enter(clicks: &[(Option<Button>, f64)]) -> Entered {
        let (mut run, mut now) = (PadRun::new(Point::default()), 50.0);
        let mut click = |&(button, after): &(Option<Button>, f64)| {
            let at = button.map_or(Point::default(), |button| button.target().centre);
            run.feed(now + after / 2.0, Input::Moved(at));
            run.feed(now + after, Input::Pressed);
            now += after + 0.125;
            run.feed(now, Input::Released)
        };
        clicks.iter().find_map(&mut click).unwrap()
    }

    #[test]
    fn a_quick_second_click_makes_a_double_and_belongs_to_the_same_movement() {
        let clicks = [
            (Start, 1.0),
            (Digit(3), 1.0),
            (Digit(3), 0.25),
            (Digit(7), 0.5),
            (Finish, 1.0),
        ];
        let entered = enter(&clicks.map(|(button, after)| (Some(button), after)));
        assert!(entered.path == Path::new([(3, Click::Double), (7, Click::Single)]));
        let presses = |(_, made): &(f64, Movement)| made.presses.iter().map(|s| s.time).collect();
        let presses: Vec<Vec<_>> = entered.movements.iter().map(presses).collect();
        assert_eq!(presses, [vec![1.0, 1.375], vec![0.5], vec![1.0]]);
    }

    #[test]
    fn misses_late_clicks_and_all_before_the_last_start_count_for_nothing() {
        let before = [Digit(1), Finish, Start, Digit(2), Start, Digit(5), Digit(5)].map(Some);
        let clicks = before
            .into_iter()
            .chain([None, Some(Digit(9)), Some(Finish)]);
        let entered = enter(&clicks.map(|button| (button, 1.0)).collect::<Vec<_>>());
        assert!(entered.path == Path::new([(5, Click::Single), (9, Click::Single)]));
    }
}
