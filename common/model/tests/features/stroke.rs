//! Bell-shaped speeds, which smoothing only widens, and even ones with a wave on them.

use std::f64::consts::{LN_2, PI, TAU};

use crate::made::{DOWN, Measured, RIGHT, SMOOTHING, bell, damping, sawtooth};

#[test]
fn a_bell_has_the_height_widths_and_slopes_of_the_normal_curve() {
    let (length, deviation) = (600.0, 0.15);
    let stroke = Measured::moving(1.6, |time| RIGHT * length * bell(time, 0.8, deviation));
    let wide = deviation.hypot(SMOOTHING);
    let down_to = |share: f64| wide * (-2.0 * share.ln()).sqrt();
    stroke.is_log("top_speed", length * bell(0.0, 0.0, wide), 10.0);
    stroke.is("top_place", 0.5, 0.01);
    stroke.is_log("rise_time", down_to(0.1), 0.02);
    stroke.is_log("fall_time", down_to(0.03), 0.02);
    stroke.is_log("time_above_half", 2.0 * wide * (2.0 * LN_2).sqrt(), 0.01);
    // These are the normal curve's quantiles at 85 and 60 %.
    stroke.is_log("third_quarter", deviation * (1.036 - 0.253), 0.01);
    stroke.is_log("acceleration", (-0.5f64).exp() / wide, 0.1);
    stroke.is_log("braking", (-0.5f64).exp() / wide, 0.1);
    stroke.is_log(
        "jerk",
        (0.01 * 0.75 * PI.sqrt() / wide.powi(3)).sqrt(),
        0.01,
    );
    stroke.is("skew", 0.0, 0.01);
    let [coarse, broad] = [0.04, 0.08].map(|smoothing| deviation.hypot(smoothing));
    let apart = |time| (bell(time, 0.0, coarse) - bell(time, 0.0, broad)).abs();
    let area = (-1000..1000).map(|tick| apart(f64::from(tick) / 1000.0) / 1000.0);
    stroke.is_log("surges", area.sum(), 0.01);
}

#[test]
fn a_late_small_stroke_skews_the_speed_like_a_coin_that_seldom_comes_up() {
    let (late, apart, deviation) = (0.2, 0.6, 0.05);
    let stroke = Measured::moving(1.4, |time| {
        let bells =
            (1.0 - late) * bell(time, 0.4, deviation) + late * bell(time, 0.4 + apart, deviation);
        RIGHT * 500.0 * bells
    });
    let spread = late * (1.0 - late);
    let variance = spread * apart.powi(2) + deviation.hypot(SMOOTHING).powi(2);
    let third_moment = spread * (1.0 - 2.0 * late) * apart.powi(3);
    stroke.is_signed_log("skew", third_moment, variance.powf(1.5));
    stroke.is("top_place", (1.0 - late) / 2.0, 0.01);
}

#[test]
fn the_sharpest_stop_is_the_rate_at_which_the_speed_dies_away() {
    let speed = |time: f64| 20.0 * ((4.0 - 5.0 * (time - 0.5).max(0.0)).max(0.0).exp() - 1.0);
    let dying = Measured::moving(1.5, |time| RIGHT * speed(time));
    dying.is_log("sharpest_stop", 5.0 * 0.01, 0.03);
}

#[test]
fn the_speed_s_logarithm_has_the_mean_spread_and_lean_of_its_wave() {
    let waving = |wave: fn(f64) -> f64| {
        Measured::moving(5.8, |time| RIGHT * ((5.5 + wave(time)).exp() - 20.0))
    };
    let even = waving(|time| 0.8 * (TAU * time / 0.5).sin());
    even.is("mean_log_speed", 5.5, 0.05);
    even.is_log("log_speed_spread", 0.8 / 2f64.sqrt(), 0.1);
    waving(|time| -2.5 * (TAU * time / 0.29).cos()).is("log_speed_lean", 0.0, 0.03);
    // A rise four times as steep as the fall has four times its squares.
    // Smoothing, and the cuts at the onset and the press, take a little of that away.
    waving(|time| 3.0 * sawtooth(time, 1.0)).is("log_speed_lean", 0.6, 0.15);
    waving(|time| 3.0 - 3.0 * sawtooth(time, 1.0)).is("log_speed_lean", -0.6, 0.15);
}

#[test]
fn a_wave_along_the_stroke_is_ripple_and_one_across_it_is_wobble() {
    let (speed, height, period) = (150.0, 60.0, 0.12);
    let waving = |direction| {
        let wave = move |time: f64| direction * height * (TAU * time / period).sin();
        Measured::moving(5.88, |time| RIGHT * speed + wave(time))
    };
    // A central difference flattens a wave a little more.
    let sampled = (TAU * 0.01 / period).sin() / (TAU * 0.01 / period);
    let mean = 2.0 / PI * height / speed * sampled;
    let lost = |finer, coarser| mean * (damping(period, finer) - damping(period, coarser));
    let (along, across) = (waving(RIGHT), waving(DOWN));
    for (ripple, wobble) in [
        ("fast_ripple", "fast_wobble"),
        ("slow_ripple", "slow_wobble"),
    ] {
        along.is_log(ripple, lost(SMOOTHING, 0.04), 0.01);
        along.is_log(wobble, 0.0, 0.005);
        across.is_log(wobble, lost(SMOOTHING, 0.04), 0.005);
    }
    along.is_log("fast_tremor", 0.0, 0.002);
    across.is("fast_tremor", (lost(0.008, SMOOTHING) + 0.002).ln(), 0.1);
}
