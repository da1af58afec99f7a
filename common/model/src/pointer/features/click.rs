//! The clicks.

use super::definition::{Feature, Words, feature, log};
use super::shift;
use crate::pointer::trace::Trace;

const HOLD: Words = ["lets go of the button sooner", "holds the button longer"];
const SLIP: Words = ["keeps stiller while clicking", "moves more while clicking"];

pub const FEATURES: &[Feature] = &[
    feature("single_hold", HOLD, |t| {
        hold(t, 0).filter(|_| !is_double(t))
    })
    .click(),
    feature("first_hold", HOLD, |t| hold(t, 0).filter(|_| is_double(t)))
        .click()
        .folded(),
    feature("second_hold", HOLD, |t| hold(t, 1))
        .click()
        .folded(),
    feature(
        "click_gap",
        ["double-clicks faster", "double-clicks more slowly"],
        |t| {
            log(
                t.movement.presses.get(1)?.time - t.movement.releases.first()?.time,
                shift::CLICK,
            )
        },
    )
    .click()
    .folded(),
    feature("first_slip", SLIP, |t| slip(t, 0)),
    feature("second_slip", SLIP, |t| slip(t, 1)),
];

fn is_double(t: &Trace) -> bool {
    t.movement.presses.len() > 1
}

fn hold(t: &Trace, click: usize) -> Option<f64> {
    let (press, release) = (
        t.movement.presses.get(click)?,
        t.movement.releases.get(click)?,
    );
    log(release.time - press.time, shift::CLICK)
}

/// How far the pointer went from the first press to a release.
fn slip(t: &Trace, click: usize) -> Option<f64> {
    let (press, release) = (t.movement.presses.first()?, t.movement.releases.get(click)?);
    log(press.at.distance(release.at), shift::SLIP)
}
