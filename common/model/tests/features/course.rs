//! A straight line, an arc of a circle, and a stroke that is corrected.

use std::f64::consts::{PI, TAU};

use crate::made::{DOWN, Measured, RIGHT, Vector, bell, even};

#[test]
fn a_straight_line_has_no_shape() {
    let straight = Measured::moving(1.0, |time| (RIGHT + DOWN) * 300.0 * bell(time, 0.5, 0.08));
    straight.is_log("detour", 0.0, 0.005);
    straight.is_log("widest", 0.0, 0.01);
    straight.is_log("overshoot", 0.0, 0.005);
    straight.is_log("turn_change", 0.0, 0.001);
    straight.is_log("sideways_force", 0.0, 0.05);
    for name in ["bow", "early_side", "arc", "net_turn"] {
        straight.is(name, 0.0, 1e-6);
    }
}

#[test]
fn an_arc_has_the_measures_of_its_circle_on_either_side_and_in_any_direction() {
    let (half, radius, seconds): (f64, f64, f64) = (0.6, 800.0, 2.0);
    let (chord, speed) = (2.0 * radius * half.sin(), 2.0 * half * radius / seconds);
    let side = |share: f64| {
        let from_middle = (share - 0.5) * chord;
        ((radius.powi(2) - from_middle.powi(2)).sqrt() - radius * half.cos()) / chord
    };
    for (heading, right) in [(RIGHT, 1.0), (RIGHT, -1.0), (-DOWN, 1.0)] {
        let angle = |time| right * half * (1.0 - 2.0 * time / seconds);
        let arc = Measured::moving(seconds, |time| {
            heading * Vector::from_polar(speed, angle(time))
        });
        arc.is("detour", (half / half.sin() - 1.0 + 0.005).ln(), 0.15);
        arc.is_log("widest", side(0.5), 0.01);
        let bow = radius * (half.sin() / half - half.cos()) / chord;
        arc.is_signed_log("bow", right * bow, 0.05);
        arc.is_signed_log("early_side", right * side(0.15), 0.03);
        arc.is_signed_log("arc", right * (side(0.45) - side(0.9) / 2.0), 0.033);
        arc.is_signed_log("net_turn", -right * 2.0 * half, 0.33);
        arc.is_log(
            "sideways_force",
            speed / radius * speed / (speed + 20.0),
            0.05,
        );
    }
}

#[test]
fn the_turn_of_a_winding_way_changes_by_the_second_derivative_of_its_angle() {
    let (height, period) = (0.4, 0.5);
    let angle = |time: f64| height * (TAU * time / period).sin();
    let winding = Measured::moving(5.0, |time| Vector::from_polar(300.0, angle(time)));
    let change = 2.0 / PI * height * (TAU * 0.01 / period).powi(2);
    winding.is_log("turn_change", change, 0.001);
}

#[test]
fn a_first_stroke_that_is_too_long_or_too_short_shows_in_its_reach() {
    for miss in [0.15, -0.2] {
        let corrected = Measured::moving(1.6, |time| {
            RIGHT * 400.0 * ((1.0 + miss) * bell(time, 0.4, 0.07) - miss * bell(time, 1.2, 0.07))
        });
        corrected.is_signed_log("stroke_reach", miss, 0.1);
        corrected.is_log("overshoot", f64::max(miss, 0.0), 0.005);
    }
}

#[test]
fn slow_corrections_have_their_axis_on_the_screen() {
    for degrees in [0.0f64, 45.0, 90.0, 120.0] {
        let line = Vector::from_polar(1.0, degrees.to_radians());
        let corrected = Measured::moving(4.5, |time| {
            DOWN * 500.0 * even(time, 0.1, 0.3) + line * 200.0 * even(time, 0.5, 4.5)
        });
        corrected.is("corrections_level", (line * line).re, 0.03);
        corrected.is("corrections_slant", (line * line).im, 0.03);
    }
}
