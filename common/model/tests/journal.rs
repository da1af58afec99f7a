//! What a journal keeps, and what a template learns from it, on simulated people.

use mousedyn_lab::judgement::Judgement;
use mousedyn_lab::simulate::Person;
use mousedyn_model::device::Speed;
use mousedyn_model::journal::{Journal, JournalError, MOST_MATCHES, MOST_TAUGHT, Sitting, Voucher};
use mousedyn_model::movement::Movement;
use mousedyn_model::task::{FEWEST, MOST, ROUND};
use mousedyn_model::template::{Strictness, Template};
use rand::SeedableRng;
use rand::rngs::StdRng;
use sha2::{Digest, Sha256};

/// The movements that teaching asks for.
const LESSON: usize = 24;

fn made(person: u64, seed: u64, length: usize) -> Vec<Movement> {
    Person::new(person).attempt(&mut StdRng::seed_from_u64(1000 * person + seed), length)
}

fn slowed(mut movements: Vec<Movement>, factor: f64) -> Vec<Movement> {
    for made in &mut movements {
        let clicks = made.presses.iter_mut().chain(&mut made.releases);
        clicks.chain(&mut made.path).for_each(|s| s.time *= factor);
    }
    movements
}

fn enrollment(person: u64) -> Journal {
    Journal::new((0..8).map(|round| made(person, round, ROUND)).collect())
}

fn dated(date: u64, voucher: Voucher, movements: Vec<Movement>) -> Sitting {
    Sitting {
        date,
        ..Sitting::undated(voucher, movements)
    }
}

fn judge(template: &Template, attempt: Vec<Movement>) -> Judgement {
    Judgement::of(
        template,
        &attempt.into_iter().collect(),
        Strictness::Balanced,
    )
}

/// How many of ten fresh attempts match.
fn matches(template: &Template, person: u64, slowness: f64) -> usize {
    let attempt = |seed| slowed(made(person, seed, MOST), slowness);
    let is_match = |&seed: &u64| judge(template, attempt(seed)).accepted;
    (900..910).filter(is_match).count()
}

fn train(journal: &Journal) -> Template {
    Template::train(journal).unwrap()
}

#[test]
fn one_taught_sitting_admits_another_way_of_working_and_still_no_strangers() {
    let (mut before, mut after, mut usual, mut strangers) = (0, 0, 0, 0);
    for owner in 1..=6 {
        // Nothing is farther from a hand than another person's, and a slower one is nearer.
        for (hand, slowness, voucher) in [
            (owner + 50, 1.0, Voucher::Code),
            (owner, 1.4, Voucher::Root),
        ] {
            let mut journal = enrollment(owner);
            before += matches(&train(&journal), hand, slowness);
            let lesson = slowed(made(hand, 100, LESSON), slowness);
            journal.learn(Sitting::undated(voucher, lesson));
            let template = train(&journal);
            after += matches(&template, hand, slowness);
            usual += matches(&template, owner, 1.0);
            let is_admitted = |&other: &u64| judge(&template, made(other, 1, MOST)).accepted;
            strangers += (20..40).filter(is_admitted).count();
        }
    }
    let counts = format!("{before}, {after} and {usual} of 120, {strangers} of 240");
    assert!(before <= 12 && after >= 110 && usual >= 114, "{counts}");
    assert!(strangers <= 2, "{counts}");
}

#[test]
fn the_space_between_two_ways_of_working_stays_outside() {
    let mut journal = enrollment(1);
    let lesson = slowed(made(1, 100, LESSON), 2.2);
    journal.learn(Sitting::undated(Voucher::Code, lesson));
    let template = train(&journal);
    let [usual, between, taught] = [1.0, 1.5, 2.2].map(|pace| matches(&template, 1, pace));
    assert!(usual >= 9 && taught >= 9, "{usual} and {taught}");
    assert_eq!(between, 0);
}

#[test]
fn three_lucky_matches_teach_nothing() {
    let mut journal = enrollment(1);
    let before = judge(&train(&journal), made(2, 9, MOST));
    for seed in 0..3 {
        journal.learn(Sitting::undated(Voucher::Match, made(2, seed, MOST)));
    }
    assert_eq!(judge(&train(&journal), made(2, 9, MOST)), before);
}

#[test]
fn matches_follow_an_owner_who_slows_down() {
    let mut journal = enrollment(1);
    assert!(matches(&train(&journal), 1, 1.4) <= 2);
    for login in 1..=40 {
        let slowness = 1.0 + 0.025 * login.min(16) as f64;
        let movements = slowed(made(1, 100 + login, 12), slowness);
        journal.learn(Sitting::undated(Voucher::Match, movements));
    }
    assert!(matches(&train(&journal), 1, 1.4) >= 8);
}

#[test]
fn a_journal_is_bounded_and_matches_never_push_out_a_taught_sitting() {
    let mut journal = enrollment(1);
    let learn = |journal: &mut Journal, date, voucher| {
        journal.learn(dated(date, voucher, made(1, 100 + date, FEWEST)));
    };
    learn(&mut journal, 0, Voucher::Code);
    (1..=40).for_each(|date| learn(&mut journal, date, Voucher::Match));
    let dates = |journal: &Journal| Vec::from_iter(journal.sittings().iter().map(|s| s.date));
    assert_eq!(dates(&journal)[..2], [0, 17]);
    (41..=60).for_each(|date| learn(&mut journal, date, Voucher::Root));
    assert_eq!(dates(&journal), Vec::from_iter((17..=40).chain(49..=60)));
    assert_eq!(journal.sittings().len(), MOST_MATCHES + MOST_TAUGHT);

    journal.learn(dated(61, Voucher::Root, made(1, 0, FEWEST - 1)));
    assert_eq!(journal.learned(), 61);
    journal.learn(dated(62, Voucher::Root, made(1, 0, 500)));
    assert_eq!(journal.sittings().last().unwrap().movements.len(), 32);
}

#[test]
fn forgetting_since_a_date_gives_back_the_template_of_before() {
    let mut journal = enrollment(1);
    journal.learn(Sitting::undated(Voucher::Match, made(1, 100, 12)));
    journal.learn(dated(99, Voucher::Root, made(1, 101, LESSON)));
    let before = journal.clone();
    journal.learn(dated(100, Voucher::Code, made(2, 100, LESSON)));
    journal.learn(dated(200, Voucher::Match, made(2, 101, 12)));
    assert!(matches(&train(&journal), 2, 1.0) > 0);
    assert_eq!(journal.forget_since(100), 2);
    assert!(journal == before);
    assert_eq!(matches(&train(&journal), 2, 1.0), 0);
}

#[test]
fn a_sitting_reads_back_with_its_date_speed_and_voucher_and_a_change_to_them_is_noticed() {
    let mut journal = enrollment(1);
    journal.learn(Sitting {
        device: Some("a mouse".to_owned()),
        speed: Speed::try_from(1.25).ok(),
        ..dated(1234, Voucher::Match, made(1, 100, 12))
    });
    journal.learn(dated(u64::MAX, Voucher::Root, made(1, 101, 12)));
    let text = journal.to_toml();
    let read = Journal::from_toml(&text).unwrap();
    let facts = |s: &Sitting| (s.date, s.speed, s.voucher, s.movements[11].presses[0].at);
    assert_eq!(facts(&read.sittings()[0]), facts(&journal.sittings()[0]));
    assert!(read.to_toml() == text && read.learned() == 2);
    for (good, bad) in [
        ("date = 1234", "date = 1235"),
        ("speed = 1.25", "speed = 1.5"),
        ("\"match\"", "\"code\""),
    ] {
        let changed = Journal::from_toml(&text.replace(good, bad));
        assert_eq!(changed.err(), Some(JournalError::Damaged), "{bad}");
    }
}

#[test]
fn the_logins_of_version_1_become_matches_of_unknown_date() {
    let lists = Journal::new(vec![made(1, 0, 128), made(1, 1, 24)]).to_toml();
    let lists: toml::Table = toml::from_str(&lists).unwrap();
    let [round, login] = [0, 1].map(|list| lists["rounds"][list].as_str().unwrap());
    let checksum = hex::encode(Sha256::digest(format!("7 1\n{round}\n{login}")));
    let head = format!("version = 1\nchecksum = '{checksum}'\nlearned = 7");
    let text = format!("{head}\nrounds = ['{round}']\nlogins = ['{login}']");

    let migrated = Journal::from_toml(&text).unwrap().to_toml();
    assert!(migrated.starts_with("version = 3\n"));
    let journal = Journal::from_toml(&migrated).unwrap();
    let facts = |s: &Sitting| (s.date, s.speed, s.voucher, s.movements.len());
    let sittings: Vec<_> = journal.sittings().iter().map(facts).collect();
    assert_eq!(sittings, [(0, None, Voucher::Match, 24)]);
    assert_eq!(journal.learned(), 7);
    assert!(matches(&train(&journal), 1, 1.0) >= 9);
}

/// A change here changes who gets in. Measure it, and raise `SCORER` so that templates are retrained.
#[test]
fn the_scores_of_a_fixed_simulated_recording_are_pinned() {
    let mut journal = enrollment(1);
    let judged = |journal: &Journal| {
        let template = train(journal);
        [1, 2, 3].map(|person| {
            let judgement = judge(&template, made(person, 900, MOST));
            format!(
                "{:.2} after {}",
                judgement.score.unwrap(),
                judgement.movements
            )
        })
    };
    assert_eq!(
        judged(&journal),
        ["24.11 after 8", "-42.51 after 8", "-39.96 after 8"]
    );
    journal.learn(Sitting::undated(Voucher::Code, made(2, 100, LESSON)));
    for seed in 100..106 {
        journal.learn(Sitting::undated(Voucher::Match, made(1, seed, 12)));
    }
    assert_eq!(
        judged(&journal),
        ["23.35 after 8", "28.45 after 10", "-23.52 after 8"]
    );
}
