//! Swings about a slow drift: round a circle, along a line, and in jolts.

use std::f64::consts::TAU;

use crate::made::{DOWN, Measured, RIGHT, Vector};

const PERIOD: f64 = 0.12;
const WITHIN: f64 = 0.05;
const LEVELS: [(&str, &str, f64); 6] = [
    ("swing_level", "swing_slant", 0.0),
    ("swing_level_40_ms", "swing_slant_40_ms", 0.04),
    ("swing_level_70_ms", "swing_slant_70_ms", 0.07),
    ("slow_swing_level", "slow_swing_slant", 0.0),
    ("slow_swing_level_40_ms", "slow_swing_slant_40_ms", 0.04),
    ("slow_swing_level_70_ms", "slow_swing_slant_70_ms", 0.07),
];

/// `swing` takes the phase. No feature of this group may depend on the `heading`.
fn swinging(heading: Vector, swing: impl Fn(f64) -> Vector) -> Measured {
    Measured::moving(48.0 * PERIOD, |time| {
        heading * 20.0 + swing(TAU * time / PERIOD) * 40.0
    })
}

#[test]
fn swings_round_a_circle_turn_by_their_phase_and_have_no_axis() {
    // With y pointing down, a growing angle turns clockwise.
    for (heading, clockwise) in [(RIGHT, 1.0), (RIGHT, -1.0), (-DOWN, 1.0)] {
        let circling = swinging(heading, |phase| Vector::from_polar(1.0, clockwise * phase));
        for (name, lag) in [
            ("swing_echo_20_ms", 0.02),
            ("swing_echo_40_ms", 0.04),
            ("swing_echo_70_ms", 0.07),
            ("slow_swing_echo_40_ms", 0.04),
            ("slow_swing_echo_70_ms", 0.07),
        ] {
            circling.is(name, (TAU * lag / PERIOD).cos(), WITHIN);
        }
        for (name, lag) in [
            ("swing_spin_20_ms", 0.02),
            ("swing_spin_70_ms", 0.07),
            ("slow_swing_spin_20_ms", 0.02),
            ("slow_swing_spin_70_ms", 0.07),
        ] {
            circling.is(name, clockwise * (TAU * lag / PERIOD).sin(), WITHIN);
        }
        circling.is("swing_level", 0.0, WITHIN);
        circling.is("swing_slant", 0.0, WITHIN);
    }
}

#[test]
fn swings_along_a_line_have_its_axis_on_the_screen_and_no_spin() {
    for heading in [RIGHT, DOWN, Vector::new(-0.6, 0.8)] {
        for degrees in [0.0f64, 30.0, 90.0, 135.0] {
            let line = Vector::from_polar(1.0, degrees.to_radians());
            let rocking = swinging(heading, |phase| line * phase.sin());
            for (level, slant, lag) in LEVELS {
                let axis = line * line * (TAU * lag / PERIOD).cos();
                rocking.is(level, axis.re, WITHIN);
                rocking.is(slant, axis.im, WITHIN);
            }
            rocking.is("swing_spin_20_ms", 0.0, WITHIN);
        }
    }
}

#[test]
fn swings_and_jolts_lean_the_way_in_which_they_are_sharper() {
    for (along, swing, jolt) in [
        (RIGHT, "swing_lean_right", "jolt_lean_right"),
        (DOWN, "swing_lean_down", "jolt_lean_down"),
    ] {
        for sign in [1.0, -1.0] {
            // An octave in phase with a wave sharpens its crests, or else its rises.
            let peaked = swinging(RIGHT, |at| {
                along * sign * (at.cos() + (2.0 * at).cos()) * 3.0
            });
            let steep = swinging(RIGHT, |at| {
                along * sign * (at.sin() + (2.0 * at).sin()) * 3.0
            });
            assert!(sign * peaked.get(swing).unwrap() > 0.4);
            assert!(sign * steep.get(jolt).unwrap() > 0.4);
            peaked.is(jolt, 0.0, WITHIN);
            steep.is(swing, 0.0, WITHIN);
        }
    }
}
