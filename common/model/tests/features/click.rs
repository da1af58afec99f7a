//! Clicks at given times and places.

use mousedyn_model::movement::{Point, Sample};

use crate::made::{Measured, RIGHT, movement};

/// Each edge is so many seconds after the first press, and so many pixels below it.
fn clicked(presses: &[(f64, f64)], releases: &[(f64, f64)]) -> Measured {
    let mut movement = movement(1.0, |_| RIGHT * 200.0);
    let first = movement.presses[0];
    let edge = |&(later, lower): &(f64, f64)| Sample {
        time: first.time + later,
        at: Point::new(first.at.x, first.at.y + lower),
    };
    movement.presses.extend(presses.iter().map(edge));
    movement.releases.extend(releases.iter().map(edge));
    Measured::of(&movement)
}

#[test]
fn a_single_click_has_one_hold_and_one_slip() {
    let single = clicked(&[], &[(0.09, 2.0)]);
    single.is_log("single_hold", 0.09, 0.005);
    single.is_log("first_slip", 2.0, 0.5);
    for name in ["first_hold", "second_hold", "click_gap", "second_slip"] {
        assert_eq!(single.get(name), None, "{name}");
    }
}

#[test]
fn a_double_click_has_two_of_each_and_a_gap() {
    let double = clicked(&[(0.19, 1.0)], &[(0.07, 0.0), (0.24, 3.0)]);
    double.is_log("first_hold", 0.07, 0.005);
    double.is_log("click_gap", 0.12, 0.005);
    double.is_log("second_hold", 0.05, 0.005);
    double.is_log("first_slip", 0.0, 0.5);
    double.is_log("second_slip", 3.0, 0.5);
    assert_eq!(double.get("single_hold"), None);
}

#[test]
fn a_recording_without_releases_has_no_click_features() {
    let unreleased = clicked(&[], &[]);
    assert_eq!(
        ["single_hold", "first_slip"].map(|name| unreleased.get(name)),
        [None; 2]
    );
}
