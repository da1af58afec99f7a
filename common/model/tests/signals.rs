//! Typing and gaze beside the pointer, with simulated people.

use std::sync::LazyLock;

use mousedyn_command::recording::{from_csv, to_csv};
use mousedyn_lab::judgement::Judgement;
use mousedyn_lab::method::Method;
use mousedyn_lab::recognizer::Recognizer;
use mousedyn_lab::simulate::Person;
use mousedyn_model::gaze::Look;
use mousedyn_model::journal::{Journal, JournalError};
use mousedyn_model::keys::{ENROLLED, PHRASE, Stroke, Typing};
use mousedyn_model::replay::Fingerprint;
use mousedyn_model::signals::{Attempt, Signals};
use mousedyn_model::template::{Strictness, Template, TrainError};
use mousedyn_model::verifier::{MOST, Reason, Verdict, Verifier};
use mousedyn_simulated::{Looks, Types, recording};
use proptest::prelude::*;
use rand::SeedableRng;
use rand::rngs::StdRng;

const ALL: Signals = Signals {
    pointer: true,
    keys: true,
    gaze: true,
};
const POINTER: Signals = Signals {
    pointer: true,
    keys: false,
    gaze: false,
};
const KEYS: Signals = Signals { gaze: false, ..ALL };
const GAZE: Signals = Signals { keys: false, ..ALL };
const REPLAYED: Verdict = Verdict::Mismatched(Reason::Replayed);
const TOO_LITTLE: Verdict = Verdict::Mismatched(Reason::TooLittle);

/// Person 1's rounds, and then their typings.
static RECORDED: LazyLock<Vec<Attempt>> = LazyLock::new(|| {
    let round = |seed: u64| Attempt {
        typing: None,
        ..attempt([1; 3], 1000 + seed, 16)
    };
    let typed = |seed: u64| attempt([1; 3], 2000 + seed, 0);
    (0..8)
        .map(round)
        .chain((0..ENROLLED as u64).map(typed))
        .collect()
});
static FULL: LazyLock<Template> = LazyLock::new(|| template(ALL));

/// By the people who lend their hand, their typing and their eyes.
fn attempt(people: [u64; 3], seed: u64, movements: usize) -> Attempt {
    let [hand, typist, eyes] = people.map(Person::new);
    let rng = &mut StdRng::seed_from_u64(seed);
    let movements = hand.attempt(rng, movements);
    Attempt {
        typing: Some(typist.typing(rng, PHRASE)),
        looks: movements.iter().map(|made| eyes.look(rng, made)).collect(),
        movements,
        clicks: Vec::new(),
    }
}

fn template(signals: Signals) -> Template {
    Template::train(&Journal::of(&RECORDED, signals)).unwrap()
}

fn recognizer(signals: Signals) -> Recognizer {
    Recognizer::train(
        Method::Default,
        &Journal::of(&RECORDED, signals),
        None,
        None,
    )
    .unwrap()
}

fn score(template: &Template, attempt: &Attempt) -> Option<f64> {
    Judgement::of(template, attempt, Strictness::Balanced).score
}

/// As a secret path drives the verifier, which goes on after the verdict.
fn verify(
    template: &Template,
    attempt: &Attempt,
    earlier: &[Fingerprint],
) -> (Verdict, Vec<Fingerprint>) {
    let mut verifier = Verifier::new(template, Strictness::Balanced, earlier);
    if let Some(typing) = &attempt.typing {
        verifier.add_typing(typing.clone());
    }
    for reach in attempt.reaches() {
        verifier.add(reach);
    }
    (verifier.conclude(), verifier.fingerprints())
}

fn verdict(attempt: &Attempt) -> Verdict {
    verify(&FULL, attempt, &[]).0
}

fn passes(template: &Template, people: [u64; 3]) -> usize {
    let verdict = |seed| verify(template, &attempt(people, seed, MOST), &[]).0;
    (0..20)
        .map(verdict)
        .filter(|verdict| matches!(verdict, Verdict::Matched(_)))
        .count()
}

#[test]
fn the_owner_passes_with_either_signal_or_both() {
    for signals in [KEYS, GAZE, ALL] {
        let template = template(signals);
        assert_eq!(template.signals(), signals);
        assert!(passes(&template, [1; 3]) >= 19, "{signals:?}");
    }
}

#[test]
fn a_strangers_typing_or_eyes_lower_the_score_of_the_owners_hand() {
    for (signals, people) in [(KEYS, [1, 2, 1]), (GAZE, [1, 1, 2])] {
        let template = template(signals);
        for seed in 0..10 {
            let [own, mixed] = [[1; 3], people]
                .map(|people| score(&template, &attempt(people, seed, 16)).unwrap());
            assert!(mixed < own - 3.0, "{signals:?}: {mixed} against {own}");
        }
    }
}

#[test]
fn the_owners_typing_and_eyes_add_only_so_much_to_a_strangers_hand() {
    let attempt = attempt([2, 1, 1], 0, 16);
    let gain = score(&FULL, &attempt).unwrap() - score(&template(POINTER), &attempt).unwrap();
    assert!((0.1..3.001).contains(&gain), "{gain}");
    assert_eq!(passes(&FULL, [2, 1, 1]), 0);
}

#[test]
fn signals_that_were_not_enrolled_change_nothing() {
    let (template, attempt) = (template(POINTER), attempt([1, 2, 2], 0, MOST));
    assert_eq!(
        Judgement::of(&template, &attempt, Strictness::Balanced),
        Judgement::of(
            &template,
            &attempt.movements.iter().cloned().collect(),
            Strictness::Balanced
        )
    );
}

#[test]
fn an_enrolled_signal_that_is_withheld_or_unusable_never_matches() {
    let whole = attempt([1; 3], 0, MOST);
    assert!(matches!(verdict(&whole), Verdict::Matched(_)));
    fn retype(attempt: &mut Attempt, change: fn(&mut Vec<Stroke>)) {
        let mut strokes = attempt.typing.take().unwrap().strokes().to_vec();
        change(&mut strokes);
        attempt.typing = Some(Typing::new(strokes));
    }
    let spoilers: [fn(&mut Attempt); 8] = [
        |attempt| attempt.typing = None,
        |attempt| retype(attempt, |strokes| strokes.truncate(9)),
        |attempt| retype(attempt, |strokes| strokes[3].up = f64::NAN),
        |attempt| {
            retype(attempt, |strokes| {
                strokes.iter_mut().for_each(|s| s.key.push('x'))
            })
        },
        |attempt| attempt.looks.clear(),
        |attempt| attempt.looks.truncate(5),
        |attempt| {
            (attempt.looks.iter_mut().flat_map(|look| &mut look.samples))
                .for_each(|sight| sight.at = None)
        },
        |attempt| {
            for look in &mut attempt.looks {
                look.samples
                    .iter_mut()
                    .for_each(|sight| sight.at = look.from);
            }
        },
    ];
    for (number, spoil) in spoilers.iter().enumerate() {
        let mut attempt = whole.clone();
        spoil(&mut attempt);
        assert_eq!(verdict(&attempt), TOO_LITTLE, "{number}");
        assert_eq!(score(&FULL, &attempt), None, "{number}");
    }
}

#[test]
fn a_typing_or_looks_from_the_enrollment_are_a_replay() {
    let fresh = attempt([1; 3], 0, MOST);
    let shifted = |stroke: &Stroke| Stroke {
        key: stroke.key.clone(),
        down: stroke.down + 7.0,
        up: stroke.up + 7.0005,
    };
    let strokes = RECORDED[20].typing.as_ref().unwrap().strokes();
    let typing = Some(Typing::new(strokes.iter().map(shifted).collect()));
    assert_eq!(
        verdict(&Attempt {
            typing,
            ..fresh.clone()
        }),
        REPLAYED
    );
    let mut looks = fresh.looks.clone();
    looks[..3].clone_from_slice(&RECORDED[2].looks[..3]);
    assert_eq!(verdict(&Attempt { looks, ..fresh }), REPLAYED);
}

#[test]
fn a_typing_or_looks_from_an_earlier_login_are_a_replay() {
    let [old, fresh] = [0, 1].map(|seed| attempt([1; 3], seed, MOST));
    let (_, earlier) = verify(&FULL, &old, &[]);
    assert!(matches!(
        verify(&FULL, &fresh, &earlier).0,
        Verdict::Matched(_)
    ));
    let retyped = Attempt {
        typing: old.typing,
        ..fresh.clone()
    };
    let mut relooked = fresh;
    relooked.looks[..3].clone_from_slice(&old.looks[..3]);
    for attempt in [retyped, relooked] {
        assert_eq!(verify(&FULL, &attempt, &earlier).0, REPLAYED);
    }
}

#[test]
fn movements_or_looks_that_came_after_an_earlier_verdict_are_a_replay() {
    let [old, fresh] = [0, 1].map(|seed| attempt([1; 3], seed, MOST));
    let late = MOST - 3..;
    assert!(Judgement::of(&FULL, &old, Strictness::Balanced).movements <= late.start);
    let (_, earlier) = verify(&FULL, &old, &[]);
    let [mut moved, mut looked] = [fresh.clone(), fresh];
    moved.movements[..3].clone_from_slice(&old.movements[late.clone()]);
    looked.looks[..3].clone_from_slice(&old.looks[late]);
    for attempt in [moved, looked] {
        assert!(matches!(verdict(&attempt), Verdict::Matched(_)));
        assert_eq!(verify(&FULL, &attempt, &earlier).0, REPLAYED);
    }
}

#[test]
fn a_journal_without_the_pointer_judges_recordings_and_makes_no_template() {
    for signals in [KEYS, GAZE].map(|signals| Signals {
        pointer: false,
        ..signals
    }) {
        let template = recognizer(signals);
        let is_accepted = |person| {
            template
                .judge(&attempt([person; 3], 0, 16), Strictness::Balanced)
                .accepted
        };
        assert!(is_accepted(1) && !is_accepted(2), "{signals:?}");
        assert_eq!(
            Template::train(&Journal::of(&RECORDED, signals)),
            Err(TrainError::TooFew(0))
        );
    }
}

#[test]
fn too_little_of_a_signal_makes_no_template() {
    let enrollment = || Journal::of(&RECORDED, POINTER);
    let train = |enrollment| Template::train(&enrollment).unwrap_err();
    let typings = RECORDED[8..12].iter().filter_map(|one| one.typing.clone());
    assert_eq!(
        train(enrollment().with_typing(typings.collect())),
        TrainError::FewTypings
    );
    assert_eq!(
        train(enrollment().with_looks(vec![Vec::new(); 8])),
        TrainError::FewLooks
    );
}

#[test]
fn a_corrected_slip_costs_little() {
    let template = recognizer(Signals {
        pointer: false,
        ..KEYS
    });
    let mut attempt = attempt([1; 3], 0, 0);
    let mut strokes = attempt.typing.take().unwrap().strokes().to_vec();
    let down = strokes[7].down;
    for stroke in &mut strokes[7..] {
        (stroke.down, stroke.up) = (stroke.down + 2.0, stroke.up + 2.0);
    }
    strokes.insert(
        7,
        Stroke {
            key: "w".into(),
            down,
            up: down + 0.1,
        },
    );
    attempt.typing = Some(Typing::new(strokes));
    assert!(
        template
            .judge(&attempt, Strictness::Balanced)
            .score
            .unwrap()
            > 0.0
    );
}

#[test]
fn looks_are_usable_at_60_hz_and_around_a_blink_but_not_if_it_hides_the_jump() {
    let lost = |look: &Look, seconds: std::ops::Range<f64>| {
        let mut look = look.clone();
        for sight in look
            .samples
            .iter_mut()
            .filter(|sight| seconds.contains(&sight.time))
        {
            sight.at = None;
        }
        look
    };
    for look in attempt([1; 3], 0, 8).looks {
        let mut slow = look.clone();
        slow.samples = look.samples.iter().copied().step_by(2).collect();
        assert!(is_usable(&slow) && is_usable(&lost(&look, 0.5..0.7)));
        assert!(!is_usable(&lost(&look, 0.1..0.4)));
    }
}

#[test]
fn stored_enrollments_and_templates_score_as_before() {
    let attempt = attempt([1, 2, 2], 0, 16);
    let expected = score(&FULL, &attempt).unwrap();
    assert_eq!(Template::from_toml(&FULL.to_toml()).unwrap(), *FULL);
    let stored = Journal::from_toml(&Journal::of(&RECORDED, ALL).to_toml()).unwrap();
    let retrained = Template::train(&stored).unwrap();
    assert!((score(&retrained, &attempt).unwrap() - expected).abs() < 0.1);
}

#[test]
fn an_attempt_reads_back_from_its_recording() {
    let made = [attempt([1; 3], 0, 16)];
    let text = to_csv(&recording(&made));
    let read = Attempt::all(&from_csv(text.as_bytes()).unwrap());
    let stored = |attempts: &[Attempt]| {
        let signals = Signals { keys: false, ..ALL };
        Journal::of(attempts, signals).to_toml()
    };
    assert!(stored(&read) == stored(&made));
    let [made, read] = [&made[0], &read[0]].map(|one| one.typing.as_ref().unwrap());
    assert_eq!(made.strokes().len(), read.strokes().len());
    for (made, read) in made.strokes().iter().zip(read.strokes()) {
        let error = (made.down - read.down).abs() + (made.up - read.up).abs();
        assert!(made.key == read.key && error < 2e-6);
    }
}

#[test]
fn an_enrollment_that_has_lost_a_signal_is_damaged() {
    for signal in ["typings", "looks"] {
        let mut table: toml::Table = Journal::of(&RECORDED, ALL).to_toml().parse().unwrap();
        table.remove(signal).unwrap();
        assert_eq!(
            Journal::from_toml(&table.to_string()),
            Err(JournalError::Damaged)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn no_number_in_a_typing_or_a_look_causes_a_panic_or_a_score_that_is_not_finite(
        changes in prop::collection::vec((0..400_usize, prop_oneof![prop::num::f64::ANY, -2e3..2e3]), 1..60),
    ) {
        let mut attempt = attempt([1; 3], 0, 12);
        let mut strokes = attempt.typing.take().unwrap().strokes().to_vec();
        strokes[changes[0].0 % PHRASE.len()].up += changes[0].1.abs();
        attempt.typing = Some(Typing::new(strokes));
        for (place, value) in changes {
            let look = &mut attempt.looks[place % 12];
            match (look.samples.get_mut(place / 7), place % 7) {
                (Some(sight), 0) => sight.time = value,
                (Some(sight), 1) => sight.at = None,
                (_, 2) => look.target.x = value,
                (_, 3) => look.samples.truncate(place / 7),
                (Some(sight), _) => sight.at.iter_mut().for_each(|at| at.y = value),
                (None, _) => {}
            }
        }
        prop_assert!(score(&FULL, &attempt).is_none_or(f64::is_finite));
    }
}

fn is_usable(look: &Look) -> bool {
    mousedyn_model::gaze::Observation::of(look, None).is_some()
}
