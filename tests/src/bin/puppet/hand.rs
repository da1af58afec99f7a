//! Where the movements come from: a simulated person, or a recording.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use anyhow::Context;
use mousedyn_command::recording::from_csv;
use mousedyn_lab::simulate::Person;
use mousedyn_model::movement::{Click, Movement, Point, Sample};
use mousedyn_model::pointer::is_usable;
use mousedyn_model::task::Target;
use mousedyn_tests::order::Hand;
use rand::rngs::{StdRng, SysRng};
use rand::{RngExt, SeedableRng};

#[derive(Default)]
pub struct Memory {
    /// The unused movements of each recording.
    pools: HashMap<String, Vec<Movement>>,
    played: Vec<Movement>,
}

pub struct Player<'a> {
    source: Source<'a>,
    played: &'a mut Vec<Movement>,
    rng: StdRng,
}

enum Source<'a> {
    Simulated(Person, f64),
    Recorded(&'a mut Vec<Movement>),
    Again(Vec<Movement>),
}

impl Memory {
    pub fn hand(&mut self, hand: Hand) -> anyhow::Result<Player<'_>> {
        let before = std::mem::take(&mut self.played);
        let source = match hand {
            Hand::Simulated { person, slowness } => {
                Source::Simulated(Person::new(person), slowness)
            }
            Hand::Again => Source::Again(before),
            Hand::Recorded(path) => Source::Recorded(match self.pools.entry(path) {
                Entry::Occupied(pool) => pool.into_mut(),
                Entry::Vacant(place) => {
                    let all = from_csv(&std::fs::read(place.key())?)?.movements().concat();
                    let is_whole = |made: &Movement| {
                        is_usable(made) && made.releases.len() == made.click.presses()
                    };
                    place.insert(all.into_iter().filter(is_whole).collect())
                }
            }),
        };
        Ok(Player {
            source,
            played: &mut self.played,
            rng: StdRng::try_from_rng(&mut SysRng)?,
        })
    }
}

impl Player<'_> {
    pub fn movement(&mut self, from: Point, target: Target) -> anyhow::Result<Movement> {
        let mut off_centre = || self.rng.random_range(-12.0..12.0);
        let to = Point::new(
            target.centre.x + off_centre(),
            target.centre.y + off_centre(),
        );
        let movement = match &mut self.source {
            Source::Simulated(person, slowness) => {
                slow(person.movement(&mut self.rng, from, target), *slowness)
            }
            Source::Recorded(pool) => {
                let index = nearest(pool, from, to, target.click)?;
                let chosen = pool.swap_remove(index);
                fit(with_clicks(chosen, target.click, pool), from, to)
            }
            Source::Again(pool) => fit(
                pool[nearest(pool, from, to, target.click)?].clone(),
                from,
                to,
            ),
        };
        self.played.push(movement.clone());
        Ok(movement)
    }
}

fn slow(mut movement: Movement, slowness: f64) -> Movement {
    let press = movement.presses[0].time;
    samples(&mut movement)
        .for_each(|sample| sample.time += sample.time.min(press) * (slowness - 1.0));
    movement
}

/// The movement that needs the least turning and scaling.
fn nearest(pool: &[Movement], from: Point, to: Point, click: Click) -> anyhow::Result<usize> {
    let cost = |movement: &Movement| {
        let change = change(movement, from, to);
        let other_click = if movement.click == click { 0.0 } else { 2.0 };
        2.0 * change.x.hypot(change.y).ln().abs() + change.y.atan2(change.x).abs() + other_click
    };
    let best = (0..pool.len()).min_by(|&a, &b| cost(&pool[a]).total_cmp(&cost(&pool[b])));
    best.context("the recording is used up")
}

/// Drops a second click, or adds one with the rhythm of another of the person's.
fn with_clicks(mut movement: Movement, click: Click, pool: &[Movement]) -> Movement {
    let first = movement.releases[0];
    if movement.click != click {
        movement.path.retain(|sample| sample.time <= first.time);
        movement.presses.truncate(1);
        movement.releases.truncate(1);
    }
    if movement.presses.len() < click.presses() {
        let hold = first.time - movement.presses[0].time;
        let (press, release) =
            pool.iter()
                .find(|other| other.click == click)
                .map_or((hold, 2.0 * hold), |other| {
                    let since = |sample: Sample| sample.time - other.releases[0].time;
                    (since(other.presses[1]), since(other.releases[1]))
                });
        let after = |seconds| Sample {
            time: first.time + seconds,
            ..first
        };
        movement.presses.push(after(press));
        movement.releases.push(after(release));
    }
    movement.click = click;
    movement
}

fn fit(mut movement: Movement, from: Point, to: Point) -> Movement {
    let (by, origin) = (change(&movement, from, to), movement.path[0].at);
    for Sample { at, .. } in samples(&mut movement) {
        let (x, y) = (at.x - origin.x, at.y - origin.y);
        *at = Point::new(from.x + x * by.x - y * by.y, from.y + x * by.y + y * by.x);
    }
    movement
}

/// The complex number that turns and scales a movement's way into the one wanted.
fn change(movement: &Movement, from: Point, to: Point) -> Point {
    let (start, end) = (movement.path[0].at, movement.presses[0].at);
    let (x, y) = (end.x - start.x, end.y - start.y);
    let (u, v, squared) = (to.x - from.x, to.y - from.y, x * x + y * y);
    Point::new((u * x + v * y) / squared, (v * x - u * y) / squared)
}

fn samples(movement: &mut Movement) -> impl Iterator<Item = &mut Sample> {
    movement
        .path
        .iter_mut()
        .chain(&mut movement.presses)
        .chain(&mut movement.releases)
}
