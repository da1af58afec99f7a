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
fn reports_that_are_handed_over_together_cost_little_in_short_batches_and_match_in_long_ones() {
    let template = template();
    let whole = score(&template, |frames| frames);
    // A batch hides the swings within it, which the score looks at.
    let (most, matching) = (0.7 * whole, Strictness::default().threshold());
    for (period, least) in [
        (16.0, most),
        (24.0, most),
        (32.0, matching),
        (48.0, matching),
    ] {
        let batched = score(&template, |frames| {
            let press = frames.iter().find(|frame| frame.1 == [left(1)]).unwrap().0;
            let delayed = |(time, events): Frame| match time < press {
                true => (press.min((time / period - 1e-6).ceil() * period), events),
                false => (time, events),
            };
            frames.into_iter().map(delayed).collect()
        });
        assert!(batched > least, "{batched} for {whole} at {period}");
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
