//! The pad's buttons, a path over them, and what makes one too easy to guess.

use crate::movement::{Click, Point};
use crate::task::Target;

pub const SHORTEST: usize = 8;
pub const LONGEST: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Begins the path, and begins it again.
    Start,
    /// From 1 to 9, in rows.
    Digit(u8),
    Finish,
}

/// Each step is a digit, with [`DOUBLE`] added for a double click.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Path(Vec<u8>);

const DOUBLE: u8 = 0x10;

/// Why a path may not be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Weakness {
    #[error("It needs {SHORTEST} to {LONGEST} buttons.")]
    Length,
    #[error("It needs at least 2 single and 2 double clicks.")]
    OneClick,
    #[error("It needs at least 5 different buttons.")]
    FewButtons,
    #[error("It repeats or mirrors itself.")]
    Repeats,
    #[error("It follows the digits or the shape of the pad. Jump about more.")]
    Pattern,
}

impl Button {
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::Start, Self::Finish]
            .into_iter()
            .chain((1..=9).map(Self::Digit))
    }

    pub fn target(self) -> Target {
        let (column, row) = match self {
            Self::Start => (0, 1),
            Self::Digit(digit) => (1 + (digit - 1) % 3, (digit - 1) / 3),
            Self::Finish => (4, 1),
        };
        Target {
            centre: Point::new(
                128.0 + 256.0 * f64::from(column),
                128.0 + 224.0 * f64::from(row),
            ),
            click: Click::Single,
            is_start: self == Self::Start,
        }
    }
}

impl Path {
    pub fn new(steps: impl IntoIterator<Item = (u8, Click)>) -> Self {
        let step = |(digit, click)| {
            if click == Click::Double {
                digit | DOUBLE
            } else {
                digit
            }
        };
        Self(steps.into_iter().map(step).collect())
    }

    /// What the key is derived from. Stored paths depend on it, so it never changes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn weakness(&self) -> Option<Weakness> {
        let length = self.0.len();
        let doubles = self.0.iter().filter(|step| *step & DOUBLE != 0).count();
        let digits: Vec<_> = self.0.iter().map(|step| step & !DOUBLE).collect();
        let moves = || digits.windows(2).map(|pair| (pair[0], pair[1]));
        let is_mostly = |count: usize| 3 * count >= 2 * (length - 1);
        let is_beside = |&(a, b): &(u8, u8)| {
            let [a, b] = [a, b].map(|digit| Button::Digit(digit).target().centre);
            a.distance(b) < 300.0
        };
        let counts_by = |by: u8| moves().filter(|(a, b)| (9 + b - a) % 9 == by).count();
        if !(SHORTEST..=LONGEST).contains(&length) {
            Some(Weakness::Length)
        } else if doubles.min(length - doubles) < 2 {
            Some(Weakness::OneClick)
        } else if (1..=9).filter(|digit| digits.contains(digit)).count() < 5 {
            Some(Weakness::FewButtons)
        } else if digits.iter().eq(digits.iter().rev())
            || (1..=length - 3).any(|period| digits.starts_with(&digits[period..]))
        {
            Some(Weakness::Repeats)
        } else if is_mostly(moves().filter(is_beside).count())
            || (1..9).map(counts_by).any(is_mostly)
        {
            Some(Weakness::Pattern)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// A digit with a colon after it is double-clicked.
    fn weakness(written: &str) -> Option<Weakness> {
        let step = |step: &str| {
            let click = if step.ends_with(':') {
                Click::Double
            } else {
                Click::Single
            };
            (step[..1].parse().unwrap(), click)
        };
        Path::new(written.split(' ').map(step)).weakness()
    }

    #[test]
    fn short_and_obvious_paths_are_refused() {
        for (written, expected) in [
            ("1: 8 3: 4 9 2 7", Weakness::Length),
            ("1 8 3: 4 9 2 7 5", Weakness::OneClick),
            ("1: 9 3: 7 1 3 9 7", Weakness::FewButtons),
            ("1: 8 3: 4 9 1 8 3", Weakness::Repeats),
            ("1: 8 3: 4 9 4 3 8 1", Weakness::Repeats),
            ("1: 2 3: 4 5 6 7 8", Weakness::Pattern),
            ("9: 8 7: 6 5 4 3 2", Weakness::Pattern),
            ("1: 4 7: 2 5 8 3 6", Weakness::Pattern),
            ("1: 2 3: 6 9 8 7 4", Weakness::Pattern),
            ("1: 3 5: 7 9 2 4 6", Weakness::Pattern),
        ] {
            assert_eq!(weakness(written), Some(expected), "{written}");
        }
        assert_eq!(weakness("1: 8 3: 4 9 2 7 5"), None);
    }

    #[test]
    fn more_than_three_thousand_million_of_the_shortest_paths_are_allowed() {
        let mut rng = StdRng::seed_from_u64(1);
        let mut draw = || {
            let mut digit = rng.random_range(0..9);
            Path::new((0..SHORTEST).map(|_| {
                digit = (digit + rng.random_range(1..9)) % 9;
                (
                    digit + 1,
                    if rng.random() {
                        Click::Double
                    } else {
                        Click::Single
                    },
                )
            }))
        };
        let allowed = (0..20_000).filter(|_| draw().weakness().is_none()).count();
        let all = 9.0 * 8_f64.powi(7) * 2_f64.powi(8);
        assert!(all * allowed as f64 / 20_000.0 > 3e9);
    }
}
