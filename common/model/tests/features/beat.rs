//! A wave is like itself a period later, and its opposite after half a period.

use std::f64::consts::TAU;

use crate::made::{DOWN, Measured, RIGHT, sawtooth};

const SECONDS: f64 = 5.8;

#[track_caller]
fn assert_echoes(measured: &Measured, period: f64, echoes: &[(&str, f64)]) {
    for (name, lag) in echoes {
        measured.is(name, (TAU * lag / period).cos(), 0.12);
    }
}

#[test]
fn the_echoes_of_the_pace_follow_a_wave_in_the_speed_s_logarithm() {
    for period in [0.24, 0.32] {
        let speed = |time: f64| (5.5 + 1.2 * (TAU * time / period).sin()).exp() - 20.0;
        let echoes = [
            ("pace_echo_40_ms", 0.04),
            ("pace_echo_80_ms", 0.08),
            ("pace_echo_140_ms", 0.14),
            ("pace_echo_190_ms", 0.19),
            ("pace_change_echo", 0.03),
        ];
        let waving = Measured::moving(SECONDS, |time| RIGHT * speed(time));
        assert_echoes(&waving, period, &echoes);
    }
}

#[test]
fn the_echoes_of_the_push_follow_a_wave_in_the_speed() {
    for period in [0.2, 0.29] {
        let speed = |time: f64| 300.0 * (1.0 - (TAU * time / period).cos());
        let echoes = [
            ("push_echo_60_ms", 0.06),
            ("push_echo_100_ms", 0.1),
            ("push_echo_160_ms", 0.16),
            ("jerk_echo", 0.03),
        ];
        let waving = Measured::moving(SECONDS, |time| RIGHT * speed(time));
        assert_echoes(&waving, period, &echoes);
    }
}

#[test]
fn the_echoes_of_the_sway_follow_a_wave_across_the_stroke() {
    for period in [0.1, 0.16] {
        let swaying = Measured::moving(SECONDS, |time| {
            RIGHT * 300.0 + DOWN * 60.0 * (TAU * time / period).sin()
        });
        let echoes = [
            ("sway_echo_30_ms", 0.03),
            ("sway_echo_60_ms", 0.06),
            ("fast_sway_echo", 0.03),
        ];
        assert_echoes(&swaying, period, &echoes);
    }
}

#[test]
fn a_sudden_rise_and_a_slow_fall_lean_the_push_upward() {
    // Four times as steep for a quarter as long gives sixteen times the cubes.
    for (sign, base) in [(1.0, 0.0), (-1.0, 30.0)] {
        let root = |time| base + sign * 30.0 * sawtooth(time, 1.0);
        let pushing = Measured::moving(5.0, |time| {
            RIGHT * (root(time) * f64::from(time < 4.99)).powi(2)
        });
        pushing.is("push_lean", sign * 15.0 / 17.0, 0.2);
    }
}

#[test]
fn sharp_dips_of_speed_lean_the_pace_s_change_upward_and_sharp_peaks_downward() {
    for sign in [1.0, -1.0] {
        let arches = |time: f64| sign * 3.0 * (TAU * time / 0.8).sin().abs();
        let speed = |time| (7.0 + arches(time)).exp() - 20.0;
        let arching = Measured::moving(SECONDS, |time| RIGHT * speed(time));
        assert!(sign * arching.get("pace_change_lean").unwrap() > 0.7);
    }
}

#[test]
fn the_push_at_each_speed_is_the_acceleration_there() {
    let (brisk, slow) = (900.0, 100.0);
    let speed = |time: f64| {
        (1050.0 - brisk * time)
            .max(150.0 - slow * (time - 1.0))
            .max(0.0)
    };
    let braking = Measured::moving(2.8, |time| RIGHT * speed(time));
    braking.is_log("push_when_brisk", brisk, 200.0);
    braking.is_log("push_when_slow", slow, 50.0);
}
