//! One movement to a target, with the clicks that ended it.

/// What happened between one target's appearance and the next's.
///
/// Times are seconds since the target appeared. A recording may leave any list empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Movement {
    /// The click that the target asked for.
    pub click: Click,
    /// The target's centre, where known.
    pub target: Option<Point>,
    /// The target's width in pixels, where known.
    pub width: Option<f64>,
    /// The pointer's reported positions, also during the clicks. The first is the start.
    pub path: Vec<Sample>,
    /// When and where the button went down.
    pub presses: Vec<Sample>,
    /// When and where it came up.
    pub releases: Vec<Sample>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Click {
    Single,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub time: f64,
    pub at: Point,
}

/// A position in logical pixels, y pointing down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Movement {
    /// The way to the target: the path up to the first press, and then that press.
    ///
    /// Empty if the button never went down.
    pub fn approach(&self) -> impl Iterator<Item = Sample> + '_ {
        let press = self.presses.first();
        let is_before = |sample: &&Sample| press.is_some_and(|press| sample.time <= press.time);
        let before = &self.path[..self.path.iter().take_while(is_before).count()];
        before.iter().chain(press).copied()
    }

    /// Seconds from the target's appearance to the last thing that happened.
    pub fn seconds(&self) -> f64 {
        [&self.path, &self.presses, &self.releases]
            .into_iter()
            .filter_map(|samples| samples.last())
            .fold(0.0, |latest, sample| sample.time.max(latest))
    }
}

impl Click {
    pub fn presses(self) -> usize {
        match self {
            Self::Single => 1,
            Self::Double => 2,
        }
    }
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    pub fn distance(self, other: Self) -> f64 {
        (self.x - other.x).hypot(self.y - other.y)
    }
}
