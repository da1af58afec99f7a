//! How often the people of one machine would get into each other's accounts.

use std::collections::BTreeSet;
use std::num::NonZero;
use std::thread;

use mousedyn_model::device::Kind;
use mousedyn_model::movement::Movement;
use mousedyn_model::template::{Strictness, Template};
use mousedyn_model::verifier::{FEWEST, MOST, Verdict, Verifier};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use serde::Serialize;

use super::rates::{Actor, Estimate, Trial, Trials};
use crate::judgement::Judgement;
use crate::study::cut;

/// Attempts at each strictness, over all accounts. More would narrow no interval, since those
/// depend on the number of people.
const BUDGET: usize = 20_000;
/// Two people with no accept between them are no proof. This is the rule of three, in percent.
const UNSEEN: f64 = 300.0;

/// One enrollment. People are numbered from zero, and one may have several.
pub struct Member {
    pub person: usize,
    pub kind: Kind,
    /// `None` where it needs more than the hand, which others' movements cannot give.
    pub template: Option<Template>,
    /// With which they try the other accounts.
    pub movements: Vec<Movement>,
}

#[derive(Serialize)]
pub struct Rates {
    pub strictness: Strictness,
    pub attempts: usize,
    /// `None` if no two people have the same kind of pointer.
    #[serde(rename = "percent")]
    pub far: Option<Estimate>,
    /// Those who tried another's account.
    #[serde(skip)]
    pub strangers: usize,
    /// The percentage of attempts that each member admitted, if it met any.
    #[serde(skip)]
    pub by_member: Vec<Option<f64>>,
}

/// `done` is called once for each member and strictness.
pub fn cross(members: &[Member], strictness: Strictness, done: &(impl Fn() + Sync)) -> Rates {
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let one = |member: &Member| {
        let trials = attack(member, members, strictness);
        done();
        trials
    };
    let each: Vec<Vec<Trial>> = thread::scope(|scope| {
        let shares = members.chunks(members.len().div_ceil(cores).max(1));
        let spawn = |share: &'_ [Member]| share.iter().map(one).collect::<Vec<_>>();
        let threads: Vec<_> = shares
            .map(|share| scope.spawn(move || spawn(share)))
            .collect();
        let joined = threads
            .into_iter()
            .map(|thread| thread.join().expect("judging does not panic"));
        joined.flatten().collect()
    });
    let share = |trials: &Vec<Trial>| {
        let accepted = trials.iter().filter(|trial| trial.judgement.accepted);
        (!trials.is_empty()).then(|| 100.0 * accepted.count() as f64 / trials.len() as f64)
    };
    let mut all = each.concat();
    let pairs: BTreeSet<_> = all.iter().map(|trial| (trial.owner, trial.actor)).collect();
    let strangers: BTreeSet<_> = all.iter().map(|trial| trial.actor).collect();
    let (people, attempts) = (members.iter().map(|one| one.person + 1).max(), all.len());
    let far = (attempts > 0).then(|| {
        let far = Trials::new(&mut all, people.unwrap_or(0)).estimate(|trials| trials.far());
        let high = far.high.max(UNSEEN / pairs.len() as f64).min(100.0);
        Estimate { high, ..far }
    });
    Rates {
        strictness,
        far,
        attempts,
        strangers: strangers.len(),
        by_member: each.iter().map(share).collect(),
    }
}

/// Stored logins are joined, since a login that ended early would have gone on at another's account.
fn attack(owner: &Member, members: &[Member], strictness: Strictness) -> Vec<Trial> {
    let Some(template) = &owner.template else {
        return Vec::new();
    };
    let is_stranger = |other: &&Member| {
        other.person != owner.person && other.kind == owner.kind && other.movements.len() >= FEWEST
    };
    let mut attempts = Vec::new();
    for other in members.iter().filter(is_stranger) {
        attempts.extend(cut(&other.movements, MOST).map(|attempt| (other.person, attempt)));
    }
    attempts.shuffle(&mut StdRng::seed_from_u64(owner.person as u64));
    attempts.truncate(BUDGET.div_ceil(members.len()));
    let trial = |(actor, attempt)| Trial {
        owner: owner.person,
        actor: Actor::Other(actor),
        judgement: judge(template, attempt, strictness),
    };
    attempts.into_iter().map(trial).collect()
}

/// It stops at the verdict, as login does, and so has no score of the whole.
fn judge(template: &Template, attempt: &[Movement], strictness: Strictness) -> Judgement {
    let mut verifier = Verifier::new(template, strictness, &[]);
    let early = (attempt.iter()).find_map(|made| verifier.add(made.clone().into()));
    let verdict = early.unwrap_or_else(|| verifier.conclude());
    Judgement {
        score: None,
        accepted: matches!(verdict, Verdict::Matched(_)),
        movements: verifier.movements().len(),
        is_replay: false,
    }
}

#[cfg(test)]
mod tests {
    use mousedyn_model::journal::Journal;

    use super::*;
    use crate::simulate::Person;

    fn member(person: usize, hand: u64, kind: Kind) -> Member {
        let (hand, mut rng) = (Person::new(hand), StdRng::seed_from_u64(person as u64));
        let rounds = (0..8).map(|_| hand.attempt(&mut rng, 16)).collect();
        Member {
            person,
            kind,
            template: Template::train(&Journal::new(rounds)).ok(),
            movements: hand.attempt(&mut rng, 64),
        }
    }

    #[test]
    fn two_people_with_one_hand_admit_each_other_and_nobody_meets_another_kind() {
        let members = [
            member(0, 1, Kind::Mouse),
            member(1, 1, Kind::Mouse),
            member(2, 2, Kind::Mouse),
            member(2, 1, Kind::Touchpad),
        ];
        let rates = cross(&members, Strictness::Balanced, &|| ());
        assert_eq!(rates.by_member, [Some(50.0), Some(50.0), Some(0.0), None]);
        assert_eq!((rates.attempts, rates.strangers), (18, 3));
        assert_eq!(rates.far.unwrap().value.round(), 33.0);

        let unlike = cross(&members[1..], Strictness::Balanced, &|| ())
            .far
            .unwrap();
        assert_eq!((unlike.value, unlike.high), (0.0, 100.0));
        assert!(
            cross(&members[2..], Strictness::Balanced, &|| ())
                .far
                .is_none()
        );
    }
}
