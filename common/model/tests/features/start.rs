//! Setting off at an even acceleration, and after a false start.

use crate::made::{DOWN, Measured, RIGHT, even};

#[test]
fn an_even_acceleration_gives_the_times_and_speeds_of_a_falling_stone() {
    let (waited, push, seconds) = (0.05, 1000.0, 1.05);
    let falling = Measured::moving(seconds, |time| DOWN * push * (time - waited).max(0.0));
    let gone = |time: f64| push / 2.0 * (time - waited).powi(2);
    let time = |pixels: f64| waited + (2.0 * pixels / push).sqrt();
    let onset = time(0.05 * gone(seconds));
    falling.is_log("duration", seconds, 0.0);
    falling.is_log("reaction", onset, 0.05);
    falling.is_log("first_stir", time(2.5), 0.03);
    falling.is_log("stir_to_onset", onset - time(2.5), 0.02);
    falling.is_log("first_5_px", time(5.0) - time(0.5), 0.01);
    falling.is_log("gone_at_100_ms", gone(0.1), 1.0);
    falling.is_log("gone_at_200_ms", gone(0.2), 1.0);
    falling.is_log("gone_at_350_ms", gone(0.35), 1.0);
    falling.is_log("speed_at_3_px", push * (time(3.0) - waited), 15.0);
    falling.is_log("speed_at_10_px", push * (time(10.0) - waited), 15.0);
    falling.is_log("backswing", 0.0, 1.0);
    falling.is("first_step_ahead", 1.0, 1e-6);
    falling.is("first_step_right", 0.0, 1e-6);
    falling.is("first_step_down", 1.0, 1e-6);
}

#[test]
fn a_false_start_is_a_backswing_and_a_path_before_the_onset() {
    let astray = RIGHT * -12.0 + DOWN * -9.0;
    let false_start = Measured::moving(1.6, |time| {
        astray * (even(time, 0.1, 0.3) - even(time, 0.5, 0.7))
            + RIGHT * 400.0 * even(time, 1.0, 1.4)
    });
    false_start.is_log("backswing", 12.0, 1.0);
    false_start.is_log("path_before_onset", 30.0, 1.0);
    false_start.is("first_step_ahead", -0.8, 1e-6);
    false_start.is("first_step_right", -0.8, 1e-6);
    false_start.is("first_step_down", -0.6, 1e-6);
}

#[test]
fn the_sharpest_start_is_the_rate_at_which_the_speed_multiplies() {
    for rate in [3.0, 6.0] {
        let speed = |time: f64| 20.0 * ((rate * (time - 0.2).max(0.0)).exp() - 1.0);
        let growing = Measured::moving(0.2 + 4.0 / rate, |time| RIGHT * speed(time));
        growing.is_log("sharpest_start", rate * 0.01, 0.03);
    }
}
