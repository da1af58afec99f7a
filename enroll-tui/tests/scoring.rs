//! Training and scoring, on simulated people.

use std::path::Path;
use std::process::{Command, Output};

use mousedyn_lab::bundle;
use mousedyn_lab::fit::{Sittings, fit};
use mousedyn_lab::judgement::Judgement;
use mousedyn_lab::method::Method;
use mousedyn_lab::recognizer::Recognizer;
use mousedyn_lab::simulate::Person;
use mousedyn_model::journal::{Journal, JournalError, Sitting, Voucher};
use mousedyn_model::movement::{Movement, Point, Sample};
use mousedyn_model::pointer::{Population, is_usable};
use mousedyn_model::recording::Recording;
use mousedyn_model::task::ROUND;
use mousedyn_model::template::{Strictness, Template, TemplateError, TrainError, file};
use mousedyn_model::verifier::{FEWEST, MOST, Reason, Verdict, Verifier};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

fn attempts(person: u64, seed: u64, count: usize, length: usize) -> Vec<Vec<Movement>> {
    let mut rng = StdRng::seed_from_u64(1000 * person + seed);
    let attempt = |_| Person::new(person).attempt(&mut rng, length);
    (0..count).map(attempt).collect()
}

fn enrollment(person: u64) -> Journal {
    Journal::new(attempts(person, 0, 8, ROUND))
}

fn template(person: u64) -> Template {
    Template::train(&enrollment(person)).unwrap()
}

fn judge(template: &Template, attempt: &[Movement], strictness: Strictness) -> Judgement {
    Judgement::of(template, &attempt.iter().cloned().collect(), strictness)
}

fn accepted(template: &Template, attempts: &[Vec<Movement>]) -> usize {
    let is_accepted = |attempt: &&Vec<_>| judge(template, attempt, Strictness::Balanced).accepted;
    attempts.iter().filter(is_accepted).count()
}

#[test]
fn simulated_owners_pass_and_simulated_strangers_do_not() {
    let (mut owners, mut strangers) = (0, 0);
    for owner in 1..=10 {
        let template = Template::from_toml(&template(owner).to_toml()).unwrap();
        owners += accepted(&template, &attempts(owner, 1, 10, MOST));
        for stranger in (1..=11).filter(|&stranger| stranger != owner) {
            strangers += accepted(&template, &attempts(stranger, 1, 1, MOST));
        }
    }
    assert!(owners >= 97, "{owners} of 100 owners passed");
    assert!(strangers <= 2, "{strangers} of 100 strangers passed");
}

#[test]
fn three_rounds_are_enough_for_a_demonstration_and_one_is_not() {
    let train = |rounds| Template::train(&Journal::new(attempts(1, 0, rounds, ROUND)));
    let template = train(3).unwrap();
    assert!(accepted(&template, &attempts(1, 1, 10, MOST)) >= 9);
    assert_eq!(accepted(&template, &attempts(2, 1, 10, MOST)), 0);
    assert_eq!(train(1), Err(TrainError::TooFew(ROUND)));
    assert_eq!(train(0), Err(TrainError::TooFew(0)));
}

#[test]
fn a_match_takes_eight_usable_movements_and_a_verdict_stands() {
    let template = template(1);
    let own = attempts(1, 1, 1, MOST).concat();
    let mut verifier = Verifier::new(&template, Strictness::Lenient, &[]);
    let mut unusable = own[0].clone();
    unusable.presses.clear();
    assert_eq!(verifier.add(unusable.into()), None);
    for movement in &own[..FEWEST - 1] {
        assert!(!verifier.could_match_next());
        assert_eq!(verifier.add(movement.clone().into()), None);
        assert_eq!(verifier.conclude(), Verdict::Mismatched(Reason::TooLittle));
    }
    assert!(verifier.could_match_next());
    let _ = verifier.add(own[FEWEST].clone().into());
    assert!(matches!(verifier.conclude(), Verdict::Matched(_)));

    let mut verifier = Verifier::new(&template, Strictness::Lenient, &[]);
    let stranger = attempts(2, 1, 1, MOST).concat();
    assert!(
        stranger
            .into_iter()
            .find_map(|made| verifier.add(made.into()))
            .is_some()
    );
    for movement in own {
        assert_eq!(
            verifier.add(movement.into()),
            Some(Verdict::Mismatched(Reason::Unlike))
        );
    }
}

#[test]
fn broken_movements_never_match() {
    let template = template(1);
    let faults: [fn(&mut Movement); 9] = [
        |m| m.path[3].at.x = f64::NAN,
        |m| m.path[3].at.y = f64::INFINITY,
        |m| m.path[3].at.y = 1e300,
        |m| m.path[3].time = f64::NAN,
        |m| m.releases[0].time = f64::INFINITY,
        |m| m.width = Some(0.0),
        |m| m.path.reverse(),
        |m| m.path.clear(),
        |m| m.presses.clear(),
    ];
    for (number, fault) in faults.into_iter().enumerate() {
        let mut attempt = attempts(1, 1, 1, MOST).concat();
        attempt.iter_mut().for_each(fault);
        assert!(!attempt.iter().any(is_usable), "fault {number}");
        let judgement = judge(&template, &attempt, Strictness::Lenient);
        assert_eq!((judgement.score, judgement.accepted), (None, false));
        assert!(template.explain(&attempt).differences.is_empty());
    }
    assert!(!judge(&template, &[], Strictness::Lenient).accepted);
}

#[test]
fn the_report_rate_and_the_place_on_the_screen_do_not_move_the_score() {
    let template = template(1);
    let score = |attempt: &[Movement]| {
        judge(&template, attempt, Strictness::Balanced)
            .score
            .unwrap()
    };
    for person in [1, 2] {
        let attempt = attempts(person, 1, 1, 24).concat();
        for hertz in [250.0, 1000.0, 8000.0] {
            let faster: Vec<_> = attempt
                .iter()
                .map(|made| reported_at(made, hertz))
                .collect();
            let change = score(&faster) - score(&attempt);
            assert!(change.abs() < 1.5, "{change} at {hertz} Hz");
        }
        let mut moved = attempt.clone();
        for movement in &mut moved {
            samples(movement).for_each(|sample| sample.at.x += 4096.0);
            movement
                .target
                .iter_mut()
                .for_each(|centre| centre.x += 4096.0);
        }
        assert!((score(&moved) - score(&attempt)).abs() < 1e-6);
    }
}

#[test]
fn an_attempt_pieced_together_from_strangers_fails() {
    for owner in 1..=10 {
        let pieced = |first: u64| {
            (first..first + 24)
                .flat_map(|person| attempts(person, 1, 1, 1).concat())
                .collect()
        };
        let pieced: Vec<_> = [100, 200, 300].map(pieced).into();
        assert_eq!(accepted(&template(owner), &pieced), 0);
    }
}

#[test]
fn what_either_side_lacks_is_left_out() {
    let bare = |mut attempts: Vec<Vec<Movement>>| {
        for movement in attempts.iter_mut().flatten() {
            movement.target = None;
            movement.releases.clear();
        }
        attempts
    };
    let lacking = Journal::new(bare(attempts(1, 0, 8, ROUND)));
    let lacking = Template::train(&lacking).unwrap();
    assert!(accepted(&lacking, &attempts(1, 1, 10, MOST)) >= 9);
    assert_eq!(accepted(&lacking, &attempts(2, 1, 10, MOST)), 0);
    assert_eq!(accepted(&template(1), &bare(attempts(2, 1, 10, MOST))), 0);

    let sitting = |person, seed| bare(attempts(person, seed, 3, ROUND));
    let study = (1..=4).map(|person| Sittings::new(&sitting(person, 0), &sitting(person, 1)));
    let population = Population::from_toml(&fit(&[study.collect()]).unwrap().to_toml()).unwrap();
    assert!(population.is_known.contains(&false));
    assert!(Template::train_with(&enrollment(1), Some(&population), None).is_ok());
}

#[test]
fn slow_opening_rounds_are_left_out() {
    assert_eq!(enrollment(1).quality().skipped_rounds, 0);
    let mut rounds = attempts(1, 0, 8, ROUND);
    rounds[..2]
        .iter_mut()
        .flatten()
        .for_each(|made| slow(made, 1.6));
    let practised = Journal::new(rounds[2..].to_vec()).quality();
    let quality = Journal::new(rounds).quality();
    assert_eq!(
        (quality.skipped_rounds, quality.looseness),
        (2, practised.looseness)
    );
    assert!(quality.is_enough() && quality.grade() == "good");
}

#[test]
fn a_careless_enrollment_admits_few_and_a_wild_one_is_refused() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut rounds = attempts(1, 0, 8, ROUND);
    for movement in rounds.iter_mut().flatten() {
        slow(movement, 2_f64.powf(rng.random_range(-1.5..1.5)));
    }
    let careless = Template::train(&Journal::new(rounds.clone())).unwrap();
    let strangers: Vec<_> = (2..42)
        .flat_map(|person| attempts(person, 1, 1, MOST))
        .collect();
    assert!(accepted(&careless, &strangers) <= 4);

    for movement in rounds.iter_mut().flatten().step_by(2) {
        slow(movement, 2_f64.powf(rng.random_range(-1.0..1.0)));
        for sample in &mut movement.path {
            sample.at.x += rng.random_range(-80.0..80.0);
            sample.at.y += rng.random_range(-80.0..80.0);
        }
        for release in &mut movement.releases {
            release.at.x += rng.random_range(-80.0..80.0);
        }
    }
    let wild = Journal::new(rounds);
    assert!(!wild.quality().is_enough());
    assert_eq!(
        Template::train(&wild),
        Err(TrainError::TooLoose),
        "{:?}",
        wild.quality()
    );
}

#[test]
fn an_uneven_pace_at_enrollment_is_graded_loose_and_leaves_little_room_for_another_pace() {
    let mut admitted = 0;
    for owner in 1..=5 {
        let mut rng = StdRng::seed_from_u64(owner);
        let mut rounds = attempts(owner, 0, 8, ROUND);
        for movement in rounds.iter_mut().flatten() {
            slow(movement, 2_f64.powf(rng.random_range(-1.0..1.0)));
        }
        let rounds = Journal::new(rounds);
        let quality = rounds.quality();
        assert!(quality.looseness < 1.2 && !quality.is_enough() && quality.grade() == "loose");
        let uneven = Template::train(&rounds).unwrap();
        let mut later = attempts(owner, 1, 10, MOST);
        assert!(accepted(&uneven, &later) >= 9);
        later.iter_mut().flatten().for_each(|made| slow(made, 1.6));
        admitted += accepted(&uneven, &later);
    }
    assert!(admitted <= 10, "{admitted} of 50");
}

#[test]
fn an_undecided_attempt_goes_on_to_the_most_movements_and_a_clear_one_stops_at_the_fewest() {
    let template = template(1);
    let length = |pace: f64| {
        let mut attempt = attempts(1, 1, 1, 2 * MOST).concat();
        attempt.iter_mut().for_each(|made| slow(made, pace));
        judge(&template, &attempt, Strictness::Balanced).movements
    };
    assert_eq!([length(1.0), length(2.5)], [FEWEST; 2]);
    let longest = (0..30).map(|step| length(1.1 + 0.01 * f64::from(step)));
    assert!((MOST - 4..=MOST).contains(&longest.max().unwrap()));
}

#[test]
fn the_explanation_names_what_changed() {
    let mut attempt = attempts(1, 1, 1, MOST).concat();
    for movement in &mut attempt {
        for (click, release) in movement.releases.iter_mut().enumerate() {
            release.time += 0.1 * (click + 1) as f64;
            movement.presses[click].time += 0.1 * click as f64;
        }
    }
    let explanation = template(1).explain(&attempt);
    assert_eq!(explanation.differences[0].words, "holds the button longer");
    assert_eq!(explanation.speed.len(), explanation.usual_speed.len());
    let way = explanation.usual_speed.iter().sum::<f64>() * explanation.seconds
        / explanation.speed.len() as f64;
    assert!(
        (350.0..550.0).contains(&way),
        "{way} pixels under the curve"
    );
}

#[test]
fn the_explanation_names_unevenness_and_another_response_to_the_targets() {
    let names = |attempt: &[Movement], start: &str| {
        let differences = template(1).explain(attempt).differences;
        differences.iter().any(|one| one.words.starts_with(start))
    };
    let patchwork: Vec<_> = (2..26)
        .flat_map(|by| attempts(by, 1, 1, 1).concat())
        .collect();
    assert!(names(&patchwork, "varies more"));
    assert!(!names(&attempts(1, 1, 1, MOST).concat(), "varies more"));

    // A simulated hand is alike in all directions, so this one is made to bend up or down.
    let bent = |seed, count, bend: f64| {
        let mut made = attempts(1, seed, count, ROUND);
        for movement in made.iter_mut().flatten() {
            let (from, to) = (movement.path[0].at.x, movement.presses[0].at.x);
            for Sample { at, .. } in &mut movement.path {
                at.y += bend * (at.x - from) * (to - at.x) / (to - from).abs().max(100.0);
            }
        }
        made
    };
    let template = Template::train(&Journal::new(bent(0, 8, 1.0))).unwrap();
    let adapts = |bend| {
        let differences = template.explain(&bent(1, 3, bend).concat()).differences;
        (differences.iter()).any(|one| one.words.starts_with("adapts differently"))
    };
    assert!(adapts(-1.0) && !adapts(1.0));
}

#[test]
fn stored_files_read_back_and_any_change_to_them_is_noticed() {
    let mut enrollment = enrollment(1);
    enrollment.learn(Sitting::undated(
        Voucher::Code,
        attempts(1, 1, 1, MOST).concat(),
    ));
    let template = Template::train(&enrollment).unwrap();
    assert!(template == Template::train(&enrollment).unwrap());
    assert!(Template::from_toml(&template.to_toml()).unwrap() == template);
    let read = Journal::from_toml(&enrollment.to_toml()).unwrap();
    assert!(read.to_toml() == enrollment.to_toml() && read.learned() == 1);
    let ends = |e: &Journal| {
        [&e.rounds()[7], &e.sittings()[0].movements].map(|made| made[15].presses[0].at)
    };
    assert_eq!(ends(&read), ends(&enrollment));

    for changed in changes(&template.to_toml()) {
        assert!(matches!(
            Template::from_toml(&changed),
            Err(TemplateError::Damaged | TemplateError::Version(_))
        ));
    }
    for changed in changes(&enrollment.to_toml()) {
        assert!(matches!(
            Journal::from_toml(&changed),
            Err(JournalError::Damaged | JournalError::Version(_))
        ));
    }
}

#[test]
fn a_template_of_the_papers_method_judges_but_never_admits() {
    let paper = Recognizer::train(Method::Paper, &enrollment(1), None, None).unwrap();
    let paper = bundle::read(&bundle::write(&paper, &enrollment(1), true).unwrap()).unwrap();
    assert_eq!(paper.method(), Method::Paper);
    let round = attempts(1, 1, 1, ROUND).concat().into_iter().collect();
    assert!(paper.judge(&round, Strictness::Balanced).score.is_some());
    assert_eq!(
        Template::from_toml(&file::write(&paper, true)),
        Err(TemplateError::Damaged)
    );
}

#[test]
fn the_commands_fit_train_and_score() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for person in 1..=6 {
        write(
            &folder.join(format!("study/{person}/enroll.csv")),
            &attempts(person, 0, 6, ROUND),
        );
        write(
            &folder.join(format!("study/{person}/probe.csv")),
            &attempts(person, 1, 2, ROUND),
        );
    }
    let tries = [
        attempts(1, 2, 1, MOST),
        attempts(2, 2, 1, MOST),
        attempts(1, 2, 1, 3),
    ];
    write(&folder.join("tries.csv"), &tries.concat());
    succeed(folder, "fit study --output population");
    let fitted = std::fs::read_to_string(folder.join("population")).unwrap();
    assert_ne!(
        Population::from_toml(&fitted).unwrap().scale,
        Population::shipped().scale
    );
    let train = "train study/1/enroll.csv --output template --signals pointer --cohort tries.csv";
    succeed(folder, train);
    let shipped = succeed(folder, "score template tries.csv --json");
    let lines: Vec<serde_json::Value> = shipped
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        lines
            .iter()
            .map(|line| &line["accepted"])
            .collect::<Vec<_>>(),
        [true, false, false]
    );
    assert!(lines[0]["score"].as_f64() > lines[1]["score"].as_f64() && lines[2]["score"].is_null());
    let plain = succeed(folder, "score template tries.csv --strictness strict");
    assert!(plain.ends_with("attempt 3: rejected, too little to score\n"));

    succeed(folder, &format!("{train} --population population"));
    assert_ne!(succeed(folder, "score template tries.csv --json"), shipped);
    for (line, complaint) in [
        ("train tries.csv --output x --signals gaze", "has no gaze"),
        (
            "train tries.csv --output x --population template",
            "mousedyn fit",
        ),
        ("score tries.csv tries.csv", "tries.csv"),
    ] {
        let output = run(folder, line);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && errors.contains(complaint),
            "{errors}"
        );
    }
}

#[test]
fn train_learns_a_later_day_as_login_would() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write(&folder.join("enroll.csv"), &attempts(1, 0, 8, ROUND));
    write(&folder.join("changed.csv"), &attempts(2, 1, 1, 24));
    write(&folder.join("usual.csv"), &attempts(1, 1, 30, FEWEST));
    let tries = [1, 2, 3].map(|person| attempts(person, 2, 1, MOST));
    write(&folder.join("tries.csv"), &tries.concat());
    let verdicts = |later: &str| {
        succeed(
            folder,
            &format!("train enroll.csv --output template{later}"),
        );
        let lines = succeed(folder, "score template tries.csv");
        Vec::from_iter(lines.lines().map(|line| line.contains("accepted")))
    };
    assert_eq!(verdicts(" --later usual.csv"), [true, false, false]);
    let both = " --later changed.csv --later usual.csv";
    assert_eq!(verdicts(both), [true, true, false]);
    let onto_input = run(
        folder,
        "train enroll.csv --output usual.csv --later usual.csv",
    );
    assert!(!onto_input.status.success());
}

#[test]
fn a_template_of_version_1_from_another_scorer_is_retrained() {
    let template = bundle::read(include_str!("fixtures/template-1.toml")).unwrap();
    assert_eq!(template.method(), Method::Default);
    let is_accepted = |person| {
        let attempt = attempts(person, 1, 1, MOST).concat().into_iter().collect();
        template.judge(&attempt, Strictness::Balanced).accepted
    };
    assert!(is_accepted(1) && !is_accepted(2));
}

fn samples(movement: &mut Movement) -> impl Iterator<Item = &mut Sample> {
    [
        &mut movement.path,
        &mut movement.presses,
        &mut movement.releases,
    ]
    .into_iter()
    .flatten()
}

fn slow(movement: &mut Movement, factor: f64) {
    samples(movement).for_each(|sample| sample.time *= factor);
}

/// The same motion from a faster mouse, which also reports whole pixels, and only when they change.
fn reported_at(movement: &Movement, hertz: f64) -> Movement {
    let parts = (hertz / 125.0) as u32;
    let mut faster = movement.clone();
    faster.path.truncate(1);
    for pair in movement.path.windows(2) {
        for to_come in (0..parts)
            .rev()
            .map(|part| f64::from(part) / f64::from(parts))
        {
            let between = |from: f64, to: f64| (to + (from - to) * to_come).round();
            let at = Point::new(
                between(pair[0].at.x, pair[1].at.x),
                between(pair[0].at.y, pair[1].at.y),
            );
            if faster.path.last().is_some_and(|last| last.at != at) {
                faster.path.push(Sample {
                    time: pair[1].time - to_come / 125.0,
                    at,
                });
            }
        }
    }
    faster
}

/// The text with one letter or digit changed: each of the first, and some of the rest.
fn changes(text: &str) -> impl Iterator<Item = String> {
    let places = (0..200).chain((200..text.len()).step_by(997));
    places
        .filter(|&at| text.as_bytes()[at].is_ascii_alphanumeric())
        .map(|at| {
            let other = if &text[at..=at] == "7" { "8" } else { "7" };
            [&text[..at], other, &text[at + 1..]].concat()
        })
}

fn write(path: &Path, attempts: &[Vec<Movement>]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, Recording::from_movements(attempts).to_csv()).unwrap();
}

fn run(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mousedyn"));
    command
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap()
}

fn succeed(folder: &Path, line: &str) -> String {
    let output = run(folder, line);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
