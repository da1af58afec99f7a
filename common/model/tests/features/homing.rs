//! A stroke to the right, a halt, an even creep, and a rest before the press.

use mousedyn_model::movement::{Movement, Point};

use crate::made::{DOWN, Measured, RIGHT, SMOOTHING, Vector, bell, even, movement};

const STROKE: f64 = 400.0;
/// In pixels a second.
const CREEP: f64 = 30.0;
// In seconds.
const HALT: f64 = 0.5;
const CREEPING: f64 = 3.0;
const REST: f64 = 0.07;

fn creeping(direction: Vector) -> Movement {
    let from = 0.3 + HALT;
    movement(from + CREEPING + REST, |time| {
        let creep = CREEP * CREEPING * even(time, from, from + CREEPING);
        RIGHT * STROKE * even(time, 0.1, 0.3) + direction * creep
    })
}

#[test]
fn an_even_creep_spends_time_near_the_press_in_proportion_to_the_distance() {
    let homing = Measured::of(&creeping(DOWN));
    for (name, radius, shift) in [
        ("time_within_40_px", 40.0, 0.03),
        ("time_within_20_px", 20.0, 0.03),
        ("time_within_10_px", 10.0, 0.03),
        ("time_within_5_px", 5.0, 0.03),
        ("time_within_2_px", 2.5, 0.03),
        ("time_at_rest", 0.5, 0.02),
    ] {
        homing.is_log(name, REST + radius / CREEP, shift);
    }
    homing.is_log("last_2_px", 2.0 / CREEP, 0.01);
    for (name, before) in [
        ("left_50_ms_before", 0.05),
        ("left_100_ms_before", 0.1),
        ("left_200_ms_before", 0.2),
        ("left_450_ms_before", 0.45),
    ] {
        homing.is_log(name, CREEP * f64::max(before - REST, 0.0), 0.7);
    }
    homing.is_log("speed_200_ms_before", CREEP, 10.0);
    homing.is_log("last_speed", CREEP, 10.0);
    homing.is_log("correction_speed", CREEP, 20.0);
    homing.is_log("time_creeping", CREEPING, 0.03);
    // Smoothing carries the fast stroke about three deviations into the halt.
    homing.is_log("time_halted", HALT - 3.0 * SMOOTHING, 0.03);
}

#[test]
fn the_side_of_entry_and_the_creep_s_direction_are_those_of_the_last_pixels() {
    for direction in [RIGHT, -RIGHT, DOWN, Vector::new(0.6, -0.8)] {
        let homing = Measured::of(&creeping(direction));
        let way = RIGHT * STROKE + direction * CREEP * CREEPING;
        let ahead = (direction * way.conj()).re / way.norm();
        // The mean over the creep's 300 samples has three zeros added.
        let steadied = 300.0 / 303.0;
        for (name, expected) in [
            ("entry_30_px_ahead", ahead),
            ("entry_30_px_right", direction.re),
            ("entry_30_px_down", direction.im),
            ("entry_8_px_ahead", ahead),
            ("entry_8_px_right", direction.re),
            ("entry_8_px_down", direction.im),
            ("creep_right", steadied * direction.re),
            ("creep_down", steadied * direction.im),
        ] {
            homing.is(name, expected, 0.03);
        }
    }
}

#[test]
fn a_second_push_has_its_time_and_gains_its_top_speed_over_its_length() {
    let (length, deviation) = (60.0, 0.06);
    let corrected = Measured::moving(1.4, |time| {
        RIGHT * (STROKE * bell(time, 0.3, 0.05) + length * bell(time, 0.9, deviation))
    });
    corrected.is_log("time_to_second_push", 0.6, 0.02);
    let top = length * bell(0.0, 0.0, deviation.hypot(SMOOTHING));
    corrected.is_log("correction_bursts", top / (length + 3.0), 0.3);
}

#[test]
fn the_aim_is_in_widths_from_the_centre_and_needs_a_known_target() {
    let mut movement = creeping(DOWN);
    assert_eq!(Measured::of(&movement).get("aim_error"), None);
    let press = movement.presses[0].at;
    movement.target = Some(Point::new(press.x - 12.0, press.y + 9.0));
    movement.width = Some(40.0);
    let aimed = Measured::of(&movement);
    aimed.is("aim_right", 0.3, 1e-6);
    aimed.is("aim_down", -0.225, 1e-6);
    aimed.is_log("aim_error", 15.0 / 40.0, 0.1);
    // The creep passes 12 pixels beside the centre, and so meets the circle 16 above it.
    aimed.is_log("time_on_target", REST + 7.0 / CREEP, 0.05);
}

#[test]
fn the_first_touch_of_the_target_is_on_the_way_past_it() {
    let mut movement = movement(2.0, |time| {
        RIGHT * (500.0 * even(time, 0.0, 0.5) - 100.0 * even(time, 1.0, 1.5))
    });
    (movement.target, movement.width) = (Some(movement.presses[0].at), Some(40.0));
    let overshot = Measured::of(&movement);
    overshot.is_log("time_since_first_touch", 2.0 - 0.38, 0.05);
    overshot.is_log("time_on_target", 2.0 - 1.4, 0.05);
}
