//! What a person did, as timed events.

use crate::movement::{Click, Movement, Point, Sample};

/// Attempts whose numbers are finite and whose clocks never run backward.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Recording {
    attempts: Vec<Vec<Row>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// Seconds since the attempt's start.
    pub time: f64,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Target {
        centre: Option<Point>,
        /// `None` for a target that is only looked at.
        click: Option<Click>,
        width: Option<f64>,
    },
    Move(Point),
    Press(Button, Point),
    Release(Button, Point),
    /// The key's label, which may be any text.
    KeyDown(String),
    KeyUp(String),
    /// `None` while the eyes are lost.
    Gaze(Option<Point>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Middle,
    Other,
}

impl Recording {
    /// Puts each attempt's rows in the order of their times, which must be finite.
    pub fn from_attempts(mut attempts: Vec<Vec<Row>>) -> Self {
        for rows in &mut attempts {
            // Sorting would take memory for nothing, and put a time of -0 before one of 0.
            if !rows.is_sorted_by_key(|row| row.time) {
                rows.sort_by(|a, b| a.time.total_cmp(&b.time));
            }
        }
        Self { attempts }
    }

    /// Each attempt's events, in order.
    pub fn attempts(&self) -> &[Vec<Row>] {
        &self.attempts
    }

    /// Joins each list of movements into an attempt, each movement starting as the last ends.
    pub fn from_movements(attempts: &[Vec<Movement>]) -> Self {
        Self {
            attempts: attempts.iter().map(|attempt| join(attempt)).collect(),
        }
    }

    /// Each attempt's movements, in order.
    pub fn movements(&self) -> Vec<Vec<Movement>> {
        self.attempts.iter().map(|rows| split(rows)).collect()
    }
}

fn join(movements: &[Movement]) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut shown = 0.0;
    for movement in movements {
        let event = Event::Target {
            centre: movement.target,
            click: Some(movement.click),
            width: movement.width,
        };
        rows.push(Row { time: shown, event });
        let first = rows.len();
        let mut add = |samples: &[Sample], event: fn(Point) -> Event| {
            rows.extend(samples.iter().map(|sample| Row {
                time: shown + sample.time,
                event: event(sample.at),
            }));
        };
        add(&movement.path, Event::Move);
        add(&movement.presses, |at| Event::Press(Button::Left, at));
        add(&movement.releases, |at| Event::Release(Button::Left, at));
        rows[first..].sort_by(|a, b| a.time.total_cmp(&b.time));
        shown += movement.seconds();
    }
    rows
}

fn split(rows: &[Row]) -> Vec<Movement> {
    rows.chunk_by(|_, next| !matches!(next.event, Event::Target { .. }))
        .filter_map(movement)
        .collect()
}

fn movement(rows: &[Row]) -> Option<Movement> {
    let (first, rest) = rows.split_first()?;
    let Event::Target {
        centre,
        click,
        width,
    } = first.event
    else {
        return None;
    };
    let mut movement = Movement {
        click: click?,
        target: centre,
        width,
        path: Vec::with_capacity(rest.len()),
        presses: Vec::new(),
        releases: Vec::new(),
    };
    for row in rest {
        // Whole microseconds, so that a movement reads the same wherever it stands in a file.
        let time = ((row.time - first.time) * 1e6).round() / 1e6;
        match row.event {
            Event::Move(at) => movement.path.push(Sample { time, at }),
            Event::Press(Button::Left, at) => movement.presses.push(Sample { time, at }),
            // The release of a press that belongs to an earlier target.
            Event::Release(..) if movement.releases.len() == movement.presses.len() => {}
            Event::Release(Button::Left, at) => movement.releases.push(Sample { time, at }),
            _ => {}
        }
    }
    Some(movement)
}
