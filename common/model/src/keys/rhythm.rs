//! The owner's way of typing one phrase, and the ways in which a typing departs from it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::timings::{Digraph, TIMINGS, Timing};
use super::typing::{FEWEST_STROKES, Typing};
use crate::average::{mean, median, weighted_median};
use crate::weights::Term;

/// Usable typings that training needs.
pub const FEWEST_TYPINGS: usize = 5;

/// People go on getting quicker, so only the latest typings count, and the later the more.
const LATEST: usize = 100;
/// A typing's weight halves over half the enrollment, or over this many typings if that is less.
const HALF_LIFE: f64 = 25.0;
/// A digraph that is in less than this share of the typings was a slip.
const USUAL: f64 = 0.3;
/// A key's spread starts as that of all keys, with the weight of this many typings.
const PRIOR: f64 = 4.0;
/// The width of the kernel around each enrolled value, in spreads.
const BANDWIDTH: f64 = 0.5;
/// A longer phrase says more. Terms have weights for these two lengths, and are shared between them.
const SHORT_PHRASE: f64 = 11.0;
const LONG_PHRASE: f64 = 40.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rhythm {
    /// For each of [`TIMINGS`], in the order of their digraphs.
    slots: [Vec<Slot>; TIMINGS.len()],
    /// Every key that the owner used, with the share of typings that had it.
    habits: Vec<(String, f64)>,
    /// How many of the phrase's digraphs the shortest enrolled typing had.
    shortest: usize,
}

/// One timing at one digraph.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Slot {
    digraph: [String; 2],
    centre: f64,
    /// The mean absolute deviation.
    spread: f64,
    /// Values and their weights.
    seen: Vec<(f64, f64)>,
}

impl Rhythm {
    /// Takes the typings in the order in which they were made. `None` if too few are usable.
    pub fn train(typings: &[Typing]) -> Option<Self> {
        let usable = typings.iter().rev().filter(|typing| typing.is_usable());
        let latest: Vec<_> = usable.take(LATEST).collect();
        let keys: Vec<_> = latest.iter().map(|typing| typing.keys()).collect();
        let habit = |key: &str| {
            let has = keys.iter().map(|typed| f64::from(typed.contains(key)));
            (key.to_owned(), mean(has).unwrap_or(0.0))
        };
        let used: BTreeSet<_> = keys.iter().flatten().copied().collect();
        let mut rhythm = Self {
            slots: TIMINGS.map(|timing| slots(&timing, &latest)),
            habits: used.into_iter().map(habit).collect(),
            shortest: 0,
        };
        let lengths = latest.iter().map(|typing| rhythm.length(typing));
        let whole: Vec<_> = lengths.filter(|&length| length >= FEWEST_STROKES).collect();
        rhythm.shortest = *whole.iter().min()?;
        (whole.len() >= FEWEST_TYPINGS).then_some(rhythm)
    }

    /// `None` for a typing that is not usable, or has too little of the phrase.
    pub fn terms(&self, typing: &Typing) -> Option<Vec<Term>> {
        let length = typing.is_usable().then(|| self.length(typing))?;
        if length < FEWEST_STROKES.max(self.shortest / 2) {
            return None;
        }
        let mut terms = vec![
            Term::context("bias", 1.0),
            Term::distance("habits", self.strangeness(typing)),
        ];
        for (index, timing) in TIMINGS.iter().enumerate() {
            let pairs: Vec<_> = self.pairs(index, typing).collect();
            let name = |name| format!("{}_{name}", timing.name);
            let distances = distances(timing, &pairs)?;
            terms.extend(distances.map(|(which, value)| Term::distance(&name(which), value)));
        }
        let long = (length as f64 / SHORT_PHRASE)
            .log(LONG_PHRASE / SHORT_PHRASE)
            .clamp(0.0, 1.0);
        let share = |term: Term| [term.part("short", 1.0 - long), term.part("long", long)];
        Some(terms.into_iter().flat_map(share).collect())
    }

    /// Each of a typing's values that has a slot.
    fn pairs(&self, timing: usize, typing: &Typing) -> impl Iterator<Item = (&Slot, f64)> {
        let slots = &self.slots[timing];
        typing
            .timings(&TIMINGS[timing])
            .filter_map(|(digraph, value)| {
                let order = |slot: &Slot| slot.digraph.each_ref().map(String::as_str).cmp(&digraph);
                Some((&slots[slots.binary_search_by(order).ok()?], value))
            })
    }

    /// How many different digraphs of the phrase were typed.
    fn length(&self, typing: &Typing) -> usize {
        let digraphs = self.pairs(0, typing).map(|(slot, _)| &slot.digraph);
        digraphs.collect::<BTreeSet<_>>().len()
    }

    /// Keys that the owner never uses, and usual ones that are missing: Caps Lock for Shift, say.
    fn strangeness(&self, typing: &Typing) -> f64 {
        let typed = typing.keys();
        let (known, missing): (Vec<_>, Vec<_>) =
            (self.habits.iter()).partition(|(key, _)| typed.contains(&**key));
        let missed: f64 = missing.iter().map(|(_, share)| share * share).sum();
        (typed.len().saturating_sub(known.len()) as f64).min(2.0) + missed.min(2.0)
    }
}

impl Slot {
    /// How seldom the owner comes near the value, which allows for two ways of typing one key.
    fn surprise(&self, value: f64) -> f64 {
        let kernel = |&(seen, weight): &(f64, f64)| {
            let apart = (value - seen) / (BANDWIDTH * self.spread);
            weight / (1.0 + apart * apart / 3.0).powi(2)
        };
        -(self.seen.iter().map(kernel).sum::<f64>() / total(&self.seen) + 0.003).ln()
    }
}

fn total(seen: &[(f64, f64)]) -> f64 {
    seen.iter().map(|(_, weight)| weight).sum()
}

/// Takes the typings, the latest first.
fn slots(timing: &Timing, typings: &[&Typing]) -> Vec<Slot> {
    let half_life = HALF_LIFE.min(typings.len() as f64 / 2.0);
    let mut digraphs: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (age, typing) in typings.iter().enumerate() {
        let weight = (-(age as f64) / half_life).exp2();
        for (digraph, value) in typing.timings(timing) {
            digraphs.entry(digraph).or_default().push((value, weight));
        }
    }
    digraphs.retain(|_, seen| seen.len() as f64 >= USUAL * typings.len() as f64);
    let deviation = |slot: &Slot| -> f64 {
        let off = |(value, weight): &(f64, f64)| weight * (value - slot.centre).abs();
        slot.seen.iter().map(off).sum()
    };
    let freedom = |slot: &Slot| (total(&slot.seen) - 1.0).max(0.0);
    let around_median = |(digraph, seen): (Digraph, Vec<_>)| {
        Some(Slot {
            digraph: digraph.map(str::to_owned),
            centre: weighted_median(seen.clone())?,
            spread: 0.0,
            seen,
        })
    };
    let mut slots: Vec<_> = digraphs.into_iter().filter_map(around_median).collect();
    let sum = |part: &dyn Fn(&Slot) -> f64| slots.iter().map(part).sum::<f64>();
    let pooled = sum(&deviation) / sum(&freedom).max(1.0) + timing.least_spread;
    for slot in &mut slots {
        let spread = (deviation(slot) + PRIOR * pooled) / (freedom(slot) + PRIOR);
        let pull =
            |(value, weight): &(f64, f64)| weight * (value - slot.centre).clamp(-spread, spread);
        slot.centre += slot.seen.iter().map(pull).sum::<f64>() / total(&slot.seen);
        slot.spread = spread;
    }
    slots
}

/// Each of these can only count against a typing.
fn distances(timing: &Timing, pairs: &[(&Slot, f64)]) -> Option<[(&'static str, f64); 7]> {
    let over = |part: &dyn Fn(&Slot, f64) -> f64| {
        mean(pairs.iter().map(|&(slot, value)| part(slot, value)))
    };
    let off = |slot: &Slot, value: f64| value - slot.centre;
    let shift = median(pairs.iter().map(|&(slot, value)| off(slot, value)))?;
    let heavy = |slot: &Slot, off: f64| ((off / slot.spread).powi(2) / 2.0).ln_1p();

    // The pattern is what is left of the keys' values without their common level, in spreads.
    let level = over(&|slot, _| slot.centre)?;
    let usual = |slot: &Slot| (slot.centre - level) / slot.spread;
    let change = |slot: &Slot, value| ((off(slot, value) - shift) / slot.spread).clamp(-3.0, 3.0);
    let found = |slot: &Slot, value| usual(slot) + change(slot, value);
    let power = over(&|slot, _| usual(slot).powi(2))? + 5.0 / pairs.len() as f64;
    let found_power = over(&|slot, value| found(slot, value).powi(2))? + 1e-9;
    let common = over(&|slot, value| usual(slot) * found(slot, value))?;
    let growth = over(&|slot, value| usual(slot) * change(slot, value))? / power;
    let capped = |slot: &Slot, value| off(slot, value).abs().min(timing.most_distance);
    Some([
        ("surprise", over(&Slot::surprise)?),
        ("distance", over(&capped)?),
        // Owners get quicker with practice, and strangers are seldom quicker than they.
        ("slowness", shift.max(0.0)),
        ("unevenness", over(&|s, v| heavy(s, off(s, v) - shift))?),
        ("flatness", (-growth).max(0.0)),
        ("discord", 1.0 - common / (power * found_power).sqrt()),
        // A careless enrollment must not make it easier for strangers.
        ("looseness", over(&|slot, _| slot.spread.ln())?),
    ])
}
