//! All the signals of one attempt, from the rows of a recording.

use crate::gaze::{Look, Sight};
use crate::keys::Typing;
use crate::movement::{Click, Movement, Sample};
use crate::recording::{Button, Event, Recording, Row};

/// One movement to a target, and the eyes meanwhile if they are watched.
#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    pub movement: Movement,
    pub look: Option<Look>,
}

/// One recorded go at the task.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attempt {
    pub typing: Option<Typing>,
    pub movements: Vec<Movement>,
    /// Each belongs to the movement of the same index, if there are movements.
    pub looks: Vec<Look>,
    /// Only in an attempt without targets, such as filling in a form. No login uses them.
    pub clicks: Vec<Movement>,
}

impl From<Movement> for Reach {
    fn from(movement: Movement) -> Self {
        Self {
            movement,
            look: None,
        }
    }
}

impl FromIterator<Movement> for Attempt {
    fn from_iter<I: IntoIterator<Item = Movement>>(movements: I) -> Self {
        Self {
            movements: movements.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl Attempt {
    /// Each movement with its look, as a login would get them.
    pub fn reaches(&self) -> impl Iterator<Item = Reach> {
        let reach = |(index, movement): (usize, &Movement)| Reach {
            movement: movement.clone(),
            look: self.looks.get(index).cloned(),
        };
        self.movements.iter().enumerate().map(reach)
    }

    /// Each attempt of a recording, in order.
    pub fn all(recording: &Recording) -> Vec<Self> {
        let attempt = |(rows, movements): (&Vec<Row>, Vec<Movement>)| Self {
            typing: Typing::from_rows(rows),
            looks: looks(rows, !movements.is_empty()),
            clicks: clicks(rows),
            movements,
        };
        let attempts = recording.attempts().iter().zip(recording.movements());
        attempts.map(attempt).collect()
    }
}

/// None at all if no row is of gaze.
fn looks(rows: &[Row], has_movements: bool) -> Vec<Look> {
    let mut looks = Vec::new();
    if !rows.iter().any(|row| matches!(row.event, Event::Gaze(_))) {
        return looks;
    }
    let mut before = None;
    for rows in rows.chunk_by(|_, next| !matches!(next.event, Event::Target { .. })) {
        let Event::Target { centre, click, .. } = rows[0].event else {
            continue;
        };
        let sight = |row: &Row| match row.event {
            Event::Gaze(at) => Some(Sight {
                time: ((row.time - rows[0].time) * 1e6).round() / 1e6,
                at,
            }),
            _ => None,
        };
        let mut pointer = rows.iter().filter_map(|row| match row.event {
            Event::Move(at) | Event::Press(_, at) => Some(at),
            _ => None,
        });
        if click.is_some() == has_movements {
            looks.push(Look {
                // The way to a start point is not recorded, but the pointer shows where it was.
                from: pointer.next().or(before),
                target: centre.or(pointer.next_back()).unwrap_or_default(),
                samples: rows.iter().filter_map(sight).collect(),
            });
        }
        before = centre;
    }
    looks
}

/// Cuts an attempt that has no targets into movements, each of which ends with one click.
fn clicks(rows: &[Row]) -> Vec<Movement> {
    let mut clicks: Vec<Movement> = Vec::new();
    let mut path = Vec::new();
    for &Row { time, ref event } in rows {
        match *event {
            Event::Target { .. } => return Vec::new(),
            Event::Move(at) => path.push(Sample { time, at }),
            Event::Press(Button::Left, at) => clicks.push(Movement {
                click: Click::Single,
                target: None,
                width: None,
                path: std::mem::take(&mut path),
                presses: vec![Sample { time, at }],
                releases: Vec::new(),
            }),
            Event::Release(Button::Left, at) => {
                if let Some(held) = clicks.last_mut().filter(|last| last.releases.is_empty()) {
                    held.releases.push(Sample { time, at });
                    path = held.releases.clone();
                }
            }
            _ => {}
        }
    }
    clicks
}
