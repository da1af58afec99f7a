//! Where the targets stand: the same 16 legs in every round, in a fresh order from a fresh start.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use crate::movement::Click::{self, Double, Single};
use crate::movement::Point;

/// The field's width and height in logical pixels, whatever the console's size.
pub const FIELD: Point = Point::new(1280.0, 704.0);
pub const TARGET_WIDTH: f64 = 64.0;
/// Movements in a round.
pub const ROUND: usize = 16;
/// Usable movements that a match at login needs.
pub const FEWEST: usize = 8;
/// Movements after which a login has a verdict, however close.
pub const MOST: usize = 48;

/// Targets stand on the cells of an 80x25 console, so that they are drawn exactly there.
const GRID: Point = Point::new(16.0, 32.0);

/// Three distance bands, near 190, 370 and 580 pixels. Each half has all 8 directions and
/// 4 double clicks, because a login may end after one half.
const HALVES: [[Leg; ROUND / 2]; 2] = [
    [
        Leg::new(576.0, 0.0, Single),
        Leg::new(128.0, -128.0, Double),
        Leg::new(0.0, -384.0, Double),
        Leg::new(-256.0, -256.0, Single),
        Leg::new(-576.0, 0.0, Double),
        Leg::new(-128.0, 128.0, Single),
        Leg::new(0.0, 192.0, Single),
        Leg::new(416.0, 416.0, Double),
    ],
    [
        Leg::new(384.0, 0.0, Double),
        Leg::new(416.0, -416.0, Single),
        Leg::new(0.0, -192.0, Single),
        Leg::new(-416.0, -416.0, Double),
        Leg::new(-384.0, 0.0, Single),
        Leg::new(-416.0, 416.0, Double),
        Leg::new(0.0, 384.0, Double),
        Leg::new(256.0, 256.0, Single),
    ],
];

/// A square of [`TARGET_WIDTH`] to click.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub centre: Point,
    pub click: Click,
    /// A start point only brings the pointer into place; the way to it is not recorded.
    pub is_start: bool,
}

/// An endless series of targets. Every 16 that are completed make a round.
pub struct Task<R> {
    rng: R,
    /// What is left of this half, the next leg last.
    legs: Vec<Leg>,
    next_half: usize,
    target: Target,
}

#[derive(Clone, Copy)]
struct Leg {
    by: Point,
    click: Click,
}

impl Target {
    pub fn contains(&self, point: Point) -> bool {
        let reach = -TARGET_WIDTH / 2.0..TARGET_WIDTH / 2.0;
        reach.contains(&(point.x - self.centre.x)) && reach.contains(&(point.y - self.centre.y))
    }

    fn start(centre: Point) -> Self {
        Self {
            centre,
            click: Single,
            is_start: true,
        }
    }
}

impl<R: Rng> Task<R> {
    /// Begins with a start point.
    pub fn new(mut rng: R) -> Self {
        let first = rng.random_range(0..HALVES.len());
        let mut legs = HALVES[first].to_vec();
        let target = fresh_start(&mut rng, &mut legs);
        Self {
            rng,
            legs,
            next_half: 1 - first,
            target,
        }
    }

    pub fn target(&self) -> Target {
        self.target
    }

    /// Goes on to the next target.
    pub fn complete(&mut self) {
        if !self.target.is_start {
            self.legs.pop();
        }
        if self.legs.is_empty() {
            self.legs = HALVES[self.next_half].to_vec();
            self.next_half = 1 - self.next_half;
        }
        self.redo(self.target.centre);
    }

    /// Puts the current leg back among those to come, and goes on from the pointer.
    pub fn redo(&mut self, pointer: Point) {
        let from = snap(pointer);
        self.legs.shuffle(&mut self.rng);
        self.target = match (arrange(from, &mut self.legs), self.legs.last()) {
            (true, Some(leg)) => Target {
                centre: leg.from(from),
                click: leg.click,
                is_start: false,
            },
            _ => fresh_start(&mut self.rng, &mut self.legs),
        };
    }
}

impl Leg {
    const fn new(x: f64, y: f64, click: Click) -> Self {
        Self {
            by: Point::new(x, y),
            click,
        }
    }

    fn from(&self, start: Point) -> Point {
        Point::new(start.x + self.by.x, start.y + self.by.y)
    }
}

/// Any legs that are left fit from somewhere, as a test shows, so this ends.
fn fresh_start(rng: &mut impl Rng, legs: &mut [Leg]) -> Target {
    loop {
        let at = snap(Point::new(
            rng.random_range(0.0..FIELD.x),
            rng.random_range(0.0..FIELD.y),
        ));
        if fits(at) && arrange(at, legs) {
            return Target::start(at);
        }
    }
}

/// Reorders the legs so that, taken from the last, they all stay in the field.
fn arrange(from: Point, legs: &mut [Leg]) -> bool {
    let Some(last) = legs.len().checked_sub(1) else {
        return true;
    };
    (0..=last).rev().any(|choice| {
        legs.swap(choice, last);
        let to = legs[last].from(from);
        let works = fits(to) && arrange(to, &mut legs[..last]);
        if !works {
            legs.swap(choice, last);
        }
        works
    })
}

/// Keeps a target off the edges, where a pointer could be thrown without aiming.
fn fits(centre: Point) -> bool {
    let inside = |at, size| (TARGET_WIDTH..=size - TARGET_WIDTH).contains(&at);
    inside(centre.x, FIELD.x) && inside(centre.y, FIELD.y)
}

fn snap(point: Point) -> Point {
    Point::new(
        (point.x / GRID.x).round() * GRID.x,
        (point.y / GRID.y).round() * GRID.y,
    )
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    /// The legs of one round, slipping at every `slip`th target.
    fn round(seed: u64, slip: usize) -> Vec<(i32, i32, usize)> {
        let mut task = Task::new(StdRng::seed_from_u64(seed));
        let (mut at, mut legs, mut shown) = (Point::default(), Vec::new(), 0);
        while legs.len() < ROUND {
            let Target {
                centre,
                click,
                is_start,
            } = task.target();
            assert!(fits(centre));
            shown += 1;
            if shown % slip == 0 {
                task.redo(centre);
            } else {
                task.complete();
                if !is_start {
                    legs.push((
                        (centre.x - at.x) as i32,
                        (centre.y - at.y) as i32,
                        click.presses(),
                    ));
                }
            }
            at = centre;
        }
        legs
    }

    #[test]
    fn every_round_has_the_same_steps_in_a_fresh_order_slips_or_not() {
        let mut expected = round(0, usize::MAX);
        expected.sort();
        assert_eq!(expected.iter().filter(|leg| leg.2 == 2).count(), 8);
        let mut orders = std::collections::HashSet::new();
        for seed in 0..200 {
            let mut legs = round(seed, 3 + seed as usize % 20);
            orders.insert(legs.clone());
            legs.sort();
            assert_eq!(legs, expected);
        }
        assert_eq!(orders.len(), 200);
    }

    #[test]
    fn each_half_has_every_direction() {
        for half in round(1, usize::MAX).chunks(ROUND / 2) {
            let signs = half.iter().map(|leg| (leg.0.signum(), leg.1.signum()));
            assert_eq!(signs.collect::<std::collections::HashSet<_>>().len(), 8);
        }
    }

    #[test]
    fn whatever_steps_can_be_left_fit_from_some_start() {
        // A slip re-plans from anywhere, but only to an order that fits as a whole. So what is
        // left is always the tail of such an order, and the whole halves are the base case.
        for mut half in HALVES {
            let starts = (4..76).flat_map(|x| {
                (2..21).map(move |y| Point::new(x as f64 * GRID.x, y as f64 * GRID.y))
            });
            let fitting = starts.filter(|&start| arrange(start, &mut half)).count();
            assert!(fitting > 72 * 19 / 2, "only {fitting} starts fit");
        }
    }
}
