//! Any bytes as a recording: what reads can be written and read again, and can be judged.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use mousedyn_command::recording::{from_csv, to_csv};
use mousedyn_fuzz::{TEMPLATE, attempt, judge};
use mousedyn_model::movement::Movement;

/// One short of a verdict, so that a single movement from the input reaches the scorer.
static OPENING: LazyLock<Vec<Movement>> = LazyLock::new(|| attempt(9, 7));

fuzz_target!(|bytes: &[u8]| {
    let Ok(recording) = from_csv(bytes) else {
        return;
    };
    let again = from_csv(to_csv(&recording).as_bytes()).expect("it was just written");
    let movements = recording.movements().concat();
    assert_eq!(again.movements().concat().len(), movements.len());
    judge(&TEMPLATE, &[&OPENING[..], &movements].concat());
});
