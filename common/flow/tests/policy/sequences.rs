//! What must hold whatever happens: seeded sequences of visits, with a store that fails.

use std::collections::BTreeSet;

use mousedyn_flow::login::Door;
use mousedyn_flow::seat::Key;
use mousedyn_model::device::Kind;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::fake::{Act, Failing, OWNER, STRANGER, Visit, Visitor, World};

/// Follows a world from outside.
struct Witness {
    world: World,
    /// Every code that was ever shown.
    shown: Vec<String>,
    used: BTreeSet<String>,
    /// The seeds of the matches that were admitted.
    played: BTreeSet<u64>,
}

impl Witness {
    fn new() -> Self {
        let world = World::new();
        Self {
            shown: world.codes.clone(),
            used: BTreeSet::new(),
            played: BTreeSet::new(),
            world,
        }
    }

    fn visit(&mut self, visitor: Visitor, failing: Failing) -> Visit {
        let typed = visitor.codes.front().cloned();
        let (person, seed) = (visitor.person, visitor.seed);
        let before = self.world.kept().clone();
        self.world.store.failing.set(failing);
        let visit = self.world.visit(visitor);
        self.world.store.failing.set(Failing::Never);
        let context = format!("{failing:?}: {:?}", visit.said);

        let has_used_code = visit.heard("recovery code accepted");
        if has_used_code {
            let code = typed.unwrap();
            assert!(self.shown.contains(&code), "{context}");
            assert!(self.used.insert(code), "a code worked twice; {context}");
        }
        if visit.is_admitted && visit.outcome.starts_with("matched") {
            assert_eq!(person, OWNER, "{context}");
            assert!(
                seed.is_none_or(|seed| self.played.insert(seed)),
                "a replay; {context}"
            );
        } else {
            assert!(!visit.is_admitted || has_used_code, "{context}");
        }
        let after = self.world.kept().clone();
        if visit.outcome.contains("did not match") {
            assert_eq!(
                after.tries.counted(),
                before.tries.counted() + 1,
                "{context}"
            );
        }
        let date = after.enrollments[&Kind::Mouse.into()].enrolled;
        if !has_used_code {
            assert_eq!(
                date,
                before.enrollments[&Kind::Mouse.into()].enrolled,
                "{context}"
            );
            assert!(
                after.codes.left() <= before.codes.left() && !visit.saw("codes"),
                "{context}"
            );
        }
        // New codes are in force only if their owner has seen them.
        if after.codes.left() > before.codes.left() {
            assert!(self.world.takes(&visit.visitor.codes_shown[0]), "{context}");
        }
        self.shown.extend(visit.visitor.codes_shown.iter().cloned());
        visit
    }

    /// No template was lost, and no wait is without end.
    fn assert_owner_gets_in(&mut self) {
        (self.world.is_local, self.world.does_finish) = (true, false);
        self.world.date += 86_400;
        let mut tries = (0..3).map(|_| self.world.visit(Visitor::new(OWNER)));
        assert!(tries.any(|visit| visit.is_admitted));
    }
}

#[test]
fn a_failure_at_any_call_to_the_store_breaks_no_promise() {
    let code = World::new().codes[0].clone();
    let owner = || Visitor {
        seed: Some(99),
        ..Visitor::new(OWNER)
    };
    let by_code = || owner().escaping("greeting").typing(&code);
    for visitor in [
        owner(),
        Visitor::new(STRANGER),
        by_code().pressing("menu", '2'),
        by_code().pressing("menu", '3'),
        by_code().pressing("menu", '1').escaping("not saved"),
    ] {
        let mut whole = Witness::new();
        whole.visit(visitor.clone(), Failing::Never);
        for call in 0..whole.world.store.calls.get().max(40) {
            for failing in [
                Failing::Once(call),
                Failing::TooLate(call),
                Failing::From(call),
            ] {
                let mut witness = Witness::new();
                witness.visit(visitor.clone(), failing);
                witness.world.does_finish = false;
                witness.visit(visitor.clone(), Failing::Never);
                witness.assert_owner_gets_in();
            }
        }
    }
}

#[test]
fn no_sequence_of_visits_and_failures_breaks_a_promise() {
    let mut outcomes = BTreeSet::new();
    for seed in 0..24 {
        let rng = &mut StdRng::seed_from_u64(seed);
        let mut witness = Witness::new();
        for _ in 0..16 {
            witness.world.date += [0, 200, 86_400].choose(rng).unwrap();
            witness.world.is_local = rng.random_bool(0.85);
            witness.world.does_finish = rng.random_bool(0.6);
            let call = rng.random_range(0..30);
            let failings = [
                Failing::Never,
                Failing::Once(call),
                Failing::TooLate(call),
                Failing::From(call),
            ];
            let visitor = anyone(rng, &witness.shown);
            let visit = witness.visit(visitor, *failings.choose(rng).unwrap());
            let kinds = [
                "matched",
                "accepted",
                "wrong",
                "unlike",
                "repeats",
                "failed tries",
                "set_",
            ];
            outcomes.extend(
                kinds
                    .into_iter()
                    .filter(|kind| visit.outcome.contains(kind)),
            );
        }
        witness.assert_owner_gets_in();
    }
    assert_eq!(outcomes.len(), 7, "only {outcomes:?} came up");
}

/// A grant must rest on a match or a code of the same uid, as seen from outside.
#[test]
fn no_sequence_of_doors_admits_anyone_without_a_match_or_a_code() {
    /// Where and when an admission took a task or a code.
    #[derive(Clone)]
    struct Proof {
        boots: u32,
        date: u64,
        service: &'static str,
        session: Option<String>,
        is_audit: bool,
    }
    let doors = [
        ("login", Door::Screen),
        ("sudo", Door::Command),
        ("polkit-1", Door::Command),
        ("gdm-password", Door::RestartingGreeter),
        ("gdm-smartcard", Door::RestartingGreeter),
    ];
    let mut spared = BTreeSet::new();
    for seed in 0..32 {
        let (rng, mut world) = (&mut StdRng::seed_from_u64(seed), World::new());
        (world.around.is_enforcing, world.settings.learn) = (true, false);
        // With no hold, a command is spared by its ticket alone.
        let hold: u64 = [900, 0][seed as usize % 2];
        world.settings.hold_minutes = (hold as i64 / 60).try_into().unwrap();
        let (mut holds, mut tickets) = (Vec::<Proof>::new(), Vec::<Proof>::new());
        for _ in 0..40 {
            world.date += [0, 5, 5, 29, 31, 500].choose(rng).unwrap();
            world.around.boots += u32::from(rng.random_bool(0.05));
            if rng.random_bool(0.5) {
                (world.service, world.door) = *doors.choose(rng).unwrap();
                world.around.session = [Some("one"), Some("one"), Some("two"), None]
                    .choose(rng)
                    .unwrap()
                    .map(str::to_owned);
            }
            (world.is_audit, world.is_local) = (rng.random_bool(0.15), rng.random_bool(0.9));
            world.around.has_caller_gone = world.service == "polkit-1" && rng.random();
            world.around.are_grants_unwritable = rng.random_bool(0.05);
            world.account.uid = if rng.random_bool(0.05) { 1001 } else { 1000 };
            let person = if rng.random_bool(0.75) {
                OWNER
            } else {
                STRANGER
            };
            let visitor = match rng.random_bool(0.15) {
                true => (Visitor::new(person).escaping("greeting"))
                    .typing(world.codes.choose(rng).unwrap()),
                false => Visitor::new(person),
            };
            let visit = world.visit(visitor);
            let here = Proof {
                boots: world.around.boots,
                date: world.date,
                service: world.service,
                session: world.around.session.clone(),
                is_audit: world.is_audit,
            };
            let covers = |proof: &Proof, seconds| {
                proof.boots == here.boots
                    && here.date < proof.date + seconds
                    && (here.is_audit || !proof.is_audit)
            };
            if visit.outcome.contains("still holds") {
                assert!(world.is_local && world.account.uid == 1000, "seed {seed}");
                let is_own = |one: &Proof| here.session.is_some() && one.session == here.session;
                let is_ticket = |one: &mut Proof| {
                    one.service == here.service && (world.door != Door::Command || is_own(one))
                };
                let used: Vec<_> = tickets
                    .extract_if(.., |one| is_ticket(one) && covers(one, 30))
                    .collect();
                let is_weak = used.iter().map(|ticket| ticket.is_audit).min();
                let is_held = holds.iter().any(|one| covers(one, hold) && is_own(one));
                spared.insert((world.service, is_weak.is_some()));
                match (world.door, is_weak) {
                    (Door::Command, _) => assert!(is_held || is_weak.is_some(), "seed {seed}"),
                    (Door::RestartingGreeter, Some(is_audit)) => {
                        holds.push(Proof { is_audit, ..here })
                    }
                    _ => panic!("seed {seed}: a screen was spared with no ticket"),
                }
                continue;
            }
            let has_code = visit.outcome.contains("recovery code accepted");
            assert!(
                !visit.is_admitted || person == OWNER || has_code,
                "seed {seed}"
            );
            let is_refusal = |words| visit.outcome.contains(words);
            let is_refused = ["did not match", "wrong recovery code"]
                .into_iter()
                .any(is_refusal);
            if is_refused && !world.around.are_grants_unwritable {
                (holds, tickets) = Default::default();
            }
            if !world.is_local {
                continue;
            }
            holds.extend(visit.is_admitted.then(|| here.clone()));
            let has_gone = world.around.has_caller_gone || world.door == Door::RestartingGreeter;
            tickets.extend((has_gone && (visit.is_admitted || here.is_audit)).then_some(here));
        }
    }
    // A hold at sudo and polkit, and a ticket at polkit and both greeters.
    assert_eq!(spared.len(), 5, "only {spared:?} came up");
}

fn anyone(rng: &mut StdRng, codes: &[String]) -> Visitor {
    let mut visitor = Visitor::new(*[OWNER, STRANGER].choose(rng).unwrap());
    visitor.seed = rng.random_bool(0.3).then(|| rng.random_range(100..102));
    let act = *[Act::Unplug, Act::WalkAway, Act::Press(Key::Escape)]
        .choose(rng)
        .unwrap();
    visitor = match rng.random_range(0..6) {
        0 => visitor.escaping("greeting"),
        1 => visitor.at(&format!("movement {}", rng.random_range(0..8)), act),
        2 => visitor.pressing("greeting", 'm'),
        _ => visitor,
    };
    if rng.random() {
        visitor = visitor.pressing("menu", '2');
    }
    // Few of the codes, so that each comes up more than once.
    let latest = &codes[codes.len() - 8..];
    match rng.random_range(0..4) {
        0 => visitor.typing("wrong"),
        1 => visitor.typing(&codes[0]),
        2 => visitor.typing(&latest[rng.random_range(0..3)]),
        _ => visitor,
    }
}
