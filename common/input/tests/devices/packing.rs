//! One simulated hand, whose motion is packed in different ways.

use evdev::AbsoluteAxisCode as Abs;
use mousedyn_input::Signal;
use mousedyn_lab::simulate::Person;
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::{Movement, Point, Sample};
use mousedyn_model::run::{Input, Run};
use mousedyn_model::signals::Reach;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::Verifier;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::hardware::*;
use crate::stream::*;

const OWNER: u64 = 3;

/// What a mouse sends for a movement, without the axes that did not move.
fn frames(movement: &Movement, shown: f64) -> Vec<Frame> {
    let time = |sample: &Sample| 1000.0 * (shown + sample.time);
    let step = |pair: &[Sample]| {
        let (from, to) = (pair[0].at, pair[1].at);
        let events = [across((to.x - from.x) as i32), down((to.y - from.y) as i32)];
        let moved = events.into_iter().filter(|event| event.2 != 0);
        (time(&pair[1]), moved.collect())
    };
    let clicks = movement.presses.iter().zip(&movement.releases);
    let clicks = clicks.flat_map(|(press, release)| [(press, 1), (release, 0)]);
    let clicks = clicks.map(|(sample, value)| (time(sample), vec![left(value)]));
    movement.path.windows(2).map(step).chain(clicks).collect()
}

/// The owner's score, with each movement's frames repacked on their way to the task.
fn score(template: &Template, repack: impl Fn(Vec<Frame>) -> Vec<Frame>) -> f64 {
    let (mut at, mut shown) = (Point::new(600.0, 300.0), 1.0);
    let mut rng = StdRng::seed_from_u64(2);
    let mut run = Run::new(StdRng::seed_from_u64(3), at, shown);
    let mut verifier = Verifier::new(template, Strictness::default(), &[]);
    for _ in 0..20 {
        let movement = Person::new(OWNER).movement(&mut rng, at, run.target().unwrap());
        let frames = repack(frames(&movement, shown)).into_iter();
        let frames: Vec<_> = frames.map(|frame| (0, frame)).collect();
        for report in play(&[remapper()], &frames) {
            let input = match report.signal {
                Signal::Motion(by) => {
                    at = Point::new(at.x + by.x, at.y + by.y);
                    Input::Moved(at)
                }
                DOWN => Input::Pressed,
                _ => Input::Released,
            };
            if let Some(movement) = run.feed(report.time, input) {
                let look = None;
                verifier.add(Reach { movement, look });
            }
        }
        shown += movement.seconds();
    }
    verifier.into_whole_score().unwrap()
}

/// Gives each event a frame of its own, so many milliseconds after the one before.
fn apart(frames: Vec<Frame>, gap: f64, cut: fn(Vec<Raw>) -> Vec<Raw>) -> Vec<Frame> {
    let pieces = |(time, events): Frame| {
        let piece = move |(index, event)| (time + gap * f64::from(index), vec![event]);
        (0..).zip(cut(events)).map(piece)
    };
    frames.into_iter().flat_map(pieces).collect()
}

fn y_first(events: Vec<Raw>) -> Vec<Raw> {
    events.into_iter().rev().collect()
}

fn halves(events: Vec<Raw>) -> Vec<Raw> {
    let half = |&(kind, code, value): &Raw| match kind {
        2 => [(kind, code, value - value / 2), (kind, code, value / 2)],
        _ => [(kind, code, value); 2],
    };
    events.iter().flat_map(half).collect()
}

fn template() -> Template {
    let mut rng = StdRng::seed_from_u64(1);
    let rounds = (0..6).map(|_| Person::new(OWNER).attempt(&mut rng, 16));
    Template::train(&Journal::new(rounds.collect())).unwrap()
}

#[test]
fn the_owner_s_score_is_the_same_however_each_report_is_cut_up() {
    let template = template();
    let whole = score(&template, |frames| frames);
    assert!(whole > 3.0, "{whole}");
    let as_it_is: fn(_) -> _ = |events| events;
    for (gap, cut) in [
        (0.0, as_it_is),
        (0.03, as_it_is),
        (2.0, as_it_is),
        (0.3, y_first),
        (0.0, halves),
        (0.2, halves),
    ] {
        let cut_up = score(&template, |frames| apart(frames, gap, cut));
        assert!(
            (cut_up - whole).abs() < 1e-6,
            "{cut_up} for {whole} at {gap}"
        );
    }
}

#[test]
fn reports_that_are_handed_over_together_cost_the_owner_little() {
    let template = template();
    let whole = score(&template, |frames| frames);
    for period in [16.0, 24.0, 32.0, 40.0, 48.0, 64.0] {
        let batched = score(&template, |frames| {
            let press = frames.iter().find(|frame| frame.1 == [left(1)]).unwrap().0;
            let delayed = |(time, events): Frame| match time < press {
                true => (press.min((time / period - 1e-6).ceil() * period), events),
                false => (time, events),
            };
            frames.into_iter().map(delayed).collect()
        });
        assert!(batched > 0.7 * whole, "{batched} for {whole} at {period}");
    }
}

/// The milliseconds that are given to reports, each made at a time with a step, in batches.
fn retimed(made: &[(f64, i32)], arrival: impl Fn(f64) -> f64) -> Vec<f64> {
    let frame = |&(time, step): &(f64, i32)| (0, (arrival(time), vec![across(step), down(step)]));
    let wake = [
        (0, (10.0, vec![across(1)])),
        (0, (18.0, vec![across(1), down(1)])),
    ];
    let frames: Vec<_> = wake.into_iter().chain(made.iter().map(frame)).collect();
    let reports = play(&[mouse()], &frames).into_iter().skip(2);
    reports.map(|report| report.time * 1000.0).collect()
}

#[test]
fn a_stroke_in_batches_gets_its_own_times_back_whatever_the_beat_and_the_rate() {
    let stroke = [
        1, 2, 4, 7, 9, 12, 14, 15, 16, 16, 15, 14, 12, 11, 9, 8, 6, 5, 4, 3, 2, 2, 1,
    ];
    for (period, each) in [(8.0, 1), (4.0, 2), (1.0, 8)] {
        for beat in [16.0, 24.0, 30.0, 32.0, 40.0, 48.0, 50.0, 64.0] {
            let steps = stroke.into_iter().flat_map(|step| [step].repeat(each));
            let made: Vec<_> = (1..)
                .map(|tick| 960.0 + period * f64::from(tick))
                .zip(steps)
                .collect();
            let times = retimed(&made, |time| (time / beat).ceil() * beat);
            assert_eq!(times.len(), made.len());
            // The first batch comes before the rate is known, and the last ends in a crawl.
            let inner = 961.0 + beat..made[made.len() - 1].0 - beat;
            for ((made, _), time) in made
                .iter()
                .zip(times)
                .filter(|(one, _)| inner.contains(&one.0))
            {
                assert!(
                    (time - made).abs() <= 8.0,
                    "{time} for {made} at {period} and {beat}"
                );
            }
        }
    }
}

#[test]
fn a_slow_device_s_brisk_reports_in_batches_are_spread_evenly() {
    let made: Vec<_> = (1..=30)
        .map(|tick| (960.0 + 16.0 * f64::from(tick), 20))
        .collect();
    let times = retimed(&made, |time| (time / 48.0).ceil() * 48.0);
    for ((made, _), time) in made.iter().zip(times).skip(3) {
        assert!((time - made).abs() < 1e-3, "{time} for {made}");
    }
}

#[test]
fn after_one_stall_reports_keep_their_own_times() {
    for period in [1.0, 8.0, 16.0] {
        let made: Vec<_> = (0..200)
            .map(|tick| (960.0 + period * f64::from(tick), 1))
            .collect();
        let is_held = |time| (1000.0..=1040.0).contains(&time);
        let times = retimed(&made, |time| if is_held(time) { 1040.0 } else { time });
        for ((made, _), time) in made.iter().zip(times).filter(|(one, _)| !is_held(one.0)) {
            assert!((time - made).abs() < 1e-3, "{time} for {made} at {period}");
        }
    }
}

#[test]
fn a_mouse_s_own_reports_stay_apart_at_any_rate() {
    for period in [8.0, 1.0, 0.125] {
        let events = |index: u32| match index % 3 {
            0 => vec![across(1), down(1)],
            1 => vec![across(1)],
            _ => vec![down(1)],
        };
        let frame = |index| (0, (period * f64::from(index), events(index)));
        let frames: Vec<_> = (3..100).map(frame).collect();
        // Only the start, which follows a rest, can look like one report in pieces.
        let reports = play(&[mouse()], &frames);
        let times = reports.iter().rev().map(|report| report.time * 1000.0);
        for (time, (_, frame)) in times.zip(frames.iter().rev()).take(90) {
            assert!((time - frame.0).abs() < 1e-6, "{time} at {period}");
        }
    }
}

#[test]
fn a_press_that_is_sent_ahead_of_its_report_s_motion_comes_after_it() {
    let frames = [(8.0, vec![left(1)]), (8.05, vec![across(3)])];
    assert_eq!(decode(mouse(), &frames), [(8, motion(3.0)), (8, DOWN)]);
}

#[test]
fn a_tablet_s_and_a_touchpad_s_axes_are_put_together_too() {
    let frames = [
        (8.0, vec![abs(Abs::ABS_X, 250)]),
        (8.1, vec![abs(Abs::ABS_Y, 500)]),
    ];
    let place = Signal::Place(Point::new(0.25, 0.5));
    assert_eq!(decode(tablet(), &frames), [(8, place)]);
    let y = |value| vec![abs(Abs::ABS_MT_POSITION_Y, value)];
    let frames = [
        (0.0, [land(0, 0), y(0)].concat()),
        (8.0, finger(0, 30)),
        (8.1, y(40)),
    ];
    assert_eq!(
        decode(pad(), &frames),
        [(8, Signal::Motion(Point::new(3.0, 4.0)))]
    );
}
