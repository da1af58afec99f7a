//! Real people's recorded days, lived through the policy of login. It is a measurement and no test
//! of the build: `make accuracy-days STUDY=FOLDER` runs it.

use std::fs;
use std::path::Path;

use mousedyn_command::recording::from_csv;
use mousedyn_flow::records::enrollment::{Enrollment, Sealable};
use mousedyn_flow::records::learning::Learning;
use mousedyn_flow::store::Store;
use mousedyn_model::journal::Journal;
use mousedyn_model::movement::Movement;
use mousedyn_model::task::{MOST, ROUND};

use crate::fake::{Act, OWNER, Visit, Visitor, World, enrollment};

type Attempt = Vec<Movement>;

struct Person {
    enrolled: Vec<Movement>,
    days: Vec<Vec<Attempt>>,
}

#[derive(Clone, Copy, Default)]
struct Share {
    part: usize,
    all: usize,
}

#[derive(Default)]
struct Rates {
    refused_tries: Share,
    codes: Share,
    /// Passwords whose tries all failed, on a day with fewer than three left.
    cut_short: usize,
    passed_tries: Share,
    passed_passwords: Share,
    weakest: f64,
    movements: Share,
    ready: Share,
}

#[test]
#[ignore = "`make accuracy-days` runs it"]
fn days_of_trial_and_then_of_enforcement() {
    let study = std::env::var("MOUSEDYN_STUDY").expect("MOUSEDYN_STUDY names a study with days");
    let mut folders: Vec<_> = fs::read_dir(study)
        .unwrap()
        .map(|e| e.unwrap().path())
        .collect();
    folders.sort();
    let people: Vec<_> = folders
        .iter()
        .filter(|f| f.is_dir())
        .map(|f| Person::read(f))
        .collect();
    println!(
        "Enrolled, days of trial: FAR, FRR; of passwords: FAR, codes, cut short; weakest; movements; ready"
    );
    // With no number of days, the trial goes on until the template is ready.
    for (enrolled, trial) in [
        (32, Some(1)),
        (32, Some(2)),
        (32, Some(3)),
        (32, None),
        (128, Some(0)),
        (128, Some(3)),
    ] {
        let mut rates = Rates::default();
        for owner in 0..people.len() {
            live(&people, owner, (enrolled, trial), &mut rates);
        }
        assert!(rates.refused_tries.all > 0, "nobody has so many days");
        println!(
            "{enrolled}, {trial:?}: {}, {}; {}, {}, {}; {:.1}; {:.1}; {}",
            rates.passed_tries,
            rates.refused_tries,
            rates.passed_passwords,
            rates.codes,
            rates.cut_short,
            rates.weakest,
            rates.movements.percent() / 100.0,
            rates.ready,
        );
    }
}

/// In the trial each attempt is a login. Afterwards a day's attempts are the tries of one password,
/// and of a further one once a try has matched. If all of a password's tries fail, the owner gives
/// a code and says that they were theirs.
fn live(
    people: &[Person],
    owner: usize,
    (enrolled, trial): (usize, Option<usize>),
    rates: &mut Rates,
) {
    let Person {
        enrolled: all,
        days,
    } = &people[owner];
    let (mut world, mut strangers) = (enroll(&all[..enrolled.min(all.len())]), Share::default());
    for (number, day) in days.iter().enumerate() {
        world.date += 86_400;
        let was_audit = world.is_audit || number == 0;
        world.is_audit = trial.map_or(world.mouse().learning.is_some(), |days| number < days);
        if world.is_audit {
            day.iter()
                .for_each(|attempt| drop(visit(&mut world, std::slice::from_ref(attempt), None)));
            continue;
        }
        if was_audit {
            rates.ready.add(world.mouse().learning.is_none());
        }
        let others = people
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != owner);
        for day in others.flat_map(|(_, other)| &other.days) {
            let passes: Vec<_> = day
                .iter()
                .map(|attempt| probe(&mut world, attempt))
                .collect();
            passes
                .iter()
                .for_each(|has_passed| strangers.add(*has_passed));
            rates.passed_passwords.add(passes.contains(&true));
        }
        let mut left = &day[..];
        while !left.is_empty() {
            let code = world.codes[8 - world.kept().codes.left()].clone();
            let visit = visit(&mut world, left, Some(&code));
            let misses = visit
                .said
                .iter()
                .filter(|line| line.contains("refused: did not match"))
                .count();
            let has_matched = visit.outcome.starts_with("matched");
            (0..misses).for_each(|_| rates.refused_tries.add(true));
            if has_matched {
                rates.refused_tries.add(false);
                let made = visit
                    .outcome
                    .split(' ')
                    .find_map(|word| word.parse::<usize>().ok());
                rates.movements.part += made.unwrap();
                rates.movements.all += 1;
            }
            match has_matched || misses == 3 {
                true => rates.codes.add(!has_matched),
                false => rates.cut_short += 1,
            }
            left = &left[(misses + usize::from(has_matched)).max(1)..];
            world.store.kept.borrow_mut().tries = Default::default();
        }
    }
    rates.passed_tries.part += strangers.part;
    rates.passed_tries.all += strangers.all;
    rates.weakest = rates.weakest.max(strangers.percent());
}

fn enroll(movements: &[Movement]) -> World {
    let rounds = movements.chunks(ROUND).map(<[_]>::to_vec).collect();
    let enrollment = Enrollment {
        journal: Sealable::Open(Journal::new(rounds).into()),
        learning: (movements.len() <= 2 * ROUND).then(Learning::default),
        ..enrollment()
    };
    let (mut world, whole) = (World::empty(), World::new());
    let (cache, codes) = (enrollment.train().unwrap(), whole.kept().codes.clone());
    world
        .store
        .add(world.account, &enrollment, &cache, &codes)
        .unwrap();
    (world.codes, world.settings) = (whole.codes.clone(), Default::default());
    world
}

/// One password. When the attempts run out, the person leaves, and gives no code unless three failed.
fn visit(world: &mut World, attempts: &[Attempt], code: Option<&str>) -> Visit {
    let mut visitor = Visitor::new(OWNER);
    visitor.attempts = attempts.iter().cloned().collect();
    let tries = attempts.len().min(3);
    for _ in 0..tries {
        visitor = visitor.at("greeting", Act::TakeAttempt);
    }
    match code.filter(|_| tries == 3) {
        Some(code) => world.visit(visitor.typing(code).answering("yours", 'y')),
        None => world.visit(visitor.at("greeting", Act::SwitchAway)),
    }
}

/// A stranger's try, which leaves no trace.
fn probe(world: &mut World, attempt: &Attempt) -> bool {
    let before = world.kept().clone();
    world.does_finish = false;
    let has_passed = visit(world, std::slice::from_ref(attempt), None).is_admitted;
    (*world.store.kept.borrow_mut(), world.does_finish) = (before, true);
    has_passed
}

impl Person {
    fn read(folder: &Path) -> Self {
        let read = |name| {
            let bytes = fs::read(folder.join(name)).unwrap();
            from_csv(&bytes).unwrap().movements()
        };
        let numbers = fs::read_to_string(folder.join("days.txt")).unwrap();
        let dated: Vec<_> = numbers.split_whitespace().zip(read("probe.csv")).collect();
        // Login goes on until it has a verdict, which a shorter attempt may never reach.
        let day = |day: &[(_, Attempt)]| {
            let whole = day.iter().filter(|(_, attempt)| attempt.len() >= MOST);
            whole.map(|(_, attempt)| attempt.clone()).collect()
        };
        Self {
            enrolled: read("enroll.csv").concat(),
            days: dated
                .chunk_by(|one, next| one.0 == next.0)
                .map(day)
                .collect(),
        }
    }
}

impl Share {
    fn add(&mut self, is_part: bool) {
        (self.part, self.all) = (self.part + usize::from(is_part), self.all + 1);
    }

    fn percent(self) -> f64 {
        100.0 * self.part as f64 / self.all.max(1) as f64
    }
}

impl std::fmt::Display for Share {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            formatter,
            "{:.1} ({} of {})",
            self.percent(),
            self.part,
            self.all
        )
    }
}
