//! What `verify` tells simulated people.

use mousedyn_console::view::Blocks;

use crate::samples::verdict;
use crate::{draw, text};

fn told(person: u64, pace: f64) -> Vec<String> {
    let text = text(&draw(&verdict(person, pace), (80, 22), Blocks::Whole));
    let reasons = text.lines().filter_map(|row| row.trim().strip_prefix("• "));
    reasons.map(str::to_owned).collect()
}

#[test]
fn a_change_of_pace_is_told_first() {
    for person in 1..=8 {
        let fast = told(person, 2.0);
        assert_eq!(fast[0], "moves faster overall", "{person}: {fast:?}");
    }
    assert_eq!(told(1, 0.7)[0], "moves more slowly overall");
}

#[test]
fn the_owner_at_their_own_pace_is_told_nothing_of_it() {
    let told = told(1, 1.0);
    assert!(!told.concat().contains("overall"), "{told:?}");
}
