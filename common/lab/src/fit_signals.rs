//! Fitting the statistics of typing, free clicks and gaze on studies.

mod gaze;
mod logistic;

use mousedyn_model::keys::{Rhythm, Typing};
use mousedyn_model::signals::{Attempt, Statistics};

use self::logistic::Examples;
use crate::clicks::Clicking;
use crate::study::Subject;

/// How hard the weights of typing are pulled toward zero.
const KEYS_RIDGE: f64 = 1e-3;
/// Harder for clicks, which have fewer examples to go by.
const CLICKS_RIDGE: f64 = 1e-2;
/// Enrollments are also cut to their last so many typings, so that the weights suit any number.
const ENROLLMENTS: [usize; 3] = [6, 20, usize::MAX];
/// Typings that are twice this long are also cut to it, the length of the login's phrase.
const STROKES: usize = 22;
/// Of each person's later typings, about this many are examples.
const PROBES: usize = 50;

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("fitting needs a study of {0}, with several people who have enough in both recordings")]
pub struct Lacking(&'static str);

/// Each study is a list of people on one kind of set-up, and gives what signals it has.
pub fn fit(studies: &[Vec<Subject<Attempt>>]) -> Result<Statistics, Lacking> {
    let (mut keys, mut clicks) = (Examples::default(), Examples::default());
    for study in studies {
        for (index, person) in study.iter().enumerate() {
            let strangers = strangers(study, index);
            try_keys(person, &strangers, &mut keys);
            try_clicks(person, &strangers, &mut clicks);
        }
    }
    let (eyes, gaze) = gaze::fit(studies).ok_or(Lacking("gaze"))?;
    Ok(Statistics {
        keys: keys.fit(KEYS_RIDGE).ok_or(Lacking("typing"))?,
        clicks: clicks.fit(CLICKS_RIDGE).ok_or(Lacking("free clicks"))?,
        gaze,
        eyes,
    })
}

/// Of each other person, two of the first attempts and one that is practised.
fn strangers(study: &[Subject<Attempt>], owner: usize) -> Vec<&Attempt> {
    if let Some(attacks) = &study[owner].impostor {
        return attacks.iter().collect();
    }
    let others = study
        .iter()
        .enumerate()
        .filter(|&(other, _)| other != owner);
    let drawn = others.flat_map(|(other, person)| {
        let turn = owner + other;
        let practised = person.probe.get(turn * 7 % person.probe.len().max(1));
        let first = [turn, turn + 2].map(|turn| person.enroll.get(turn % 5));
        [first[0], first[1], practised]
    });
    drawn.flatten().collect()
}

fn try_keys(person: &Subject<Attempt>, strangers: &[&Attempt], examples: &mut Examples) {
    let probes = person.probe.iter().step_by(person.probe.len() / PROBES + 1);
    let lists = [
        person.enroll.iter().collect(),
        probes.collect(),
        strangers.to_vec(),
    ];
    for strokes in [usize::MAX, STROKES] {
        let cut = |attempt: &&Attempt| {
            let all = attempt.typing.as_ref()?.strokes();
            let is_wanted = strokes == usize::MAX || all.len() >= 2 * STROKES;
            is_wanted.then(|| Typing::new(all[..strokes.min(all.len())].to_vec()))
        };
        let [enrolled, own, foreign] =
            (lists.each_ref()).map(|list: &Vec<_>| list.iter().filter_map(cut).collect::<Vec<_>>());
        let mut firsts = ENROLLMENTS
            .map(|last| enrolled.len().saturating_sub(last))
            .to_vec();
        firsts.dedup();
        let share = 1.0 / firsts.len() as f64;
        for rhythm in firsts
            .iter()
            .filter_map(|&first| Rhythm::train(&enrolled[first..]))
        {
            let terms = |list: &[Typing]| list.iter().filter_map(|one| rhythm.terms(one)).collect();
            examples.add(terms(&own), terms(&foreign), share);
        }
    }
}

fn try_clicks(person: &Subject<Attempt>, strangers: &[&Attempt], examples: &mut Examples) {
    let enrolled: Vec<_> = person.enroll.iter().map(|one| one.clicks.clone()).collect();
    if let Some(clicking) = Clicking::train(&enrolled) {
        let terms = |attempt: &Attempt| clicking.terms(&attempt.clicks);
        let foreign = strangers.iter().copied().filter_map(terms).collect();
        examples.add(
            person.probe.iter().filter_map(terms).collect(),
            foreign,
            1.0,
        );
    }
}
