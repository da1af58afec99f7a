//! A first enrollment at login, and a secret path.

use mousedyn_flow::records::enrollment::{Enrollment, Sealable};
use mousedyn_flow::records::sealed::{Content, PathKey, Sealed};
use mousedyn_flow::store::Cause;
use mousedyn_model::device::Kind;
use mousedyn_model::movement::Click::{self, Double, Single};
use mousedyn_model::secret::Path;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::fake::{Act, OWNER, STRANGER, Visitor, World, enrollment};

const PATH: [(u8, Click); 8] = [
    (1, Double),
    (8, Single),
    (3, Double),
    (4, Single),
    (9, Single),
    (2, Double),
    (7, Single),
    (5, Single),
];

fn requiring() -> World {
    let mut world = World::empty();
    world.settings.require_enrollment = vec!["alice".to_owned()];
    world
}

#[test]
fn someone_who_is_not_named_sees_nothing() {
    let visit = World::empty().visit(Visitor::new(OWNER));
    assert_eq!(visit.said, ["log not enrolled"]);
    assert!(visit.has_session && !visit.is_admitted && visit.visitor.screens.is_empty());
}

#[test]
fn a_requirement_is_only_an_offer_to_root_and_in_a_trial_period() {
    type Soften = fn(&mut World);
    let cases: [Soften; 3] = [
        |world| world.account.uid = 0,
        |world| world.is_audit = true,
        |world| {
            world.settings.offer_enrollment = std::mem::take(&mut world.settings.require_enrollment)
        },
    ];
    for soften in cases {
        let mut world = requiring();
        soften(&mut world);
        let visit = world.visit(Visitor::new(OWNER).escaping("offer"));
        assert!(visit.saw("offer") && visit.has_session && !visit.heard("overdue"));
        world.is_local = false;
        assert_eq!(world.visit(Visitor::new(OWNER)).said.len(), 1);
    }
}

#[test]
fn someone_who_must_enroll_gets_no_session_until_they_have() {
    let mut world = requiring();
    let owner = || Visitor::new(OWNER);
    for visitor in [
        owner().escaping("offer"),
        owner().at("offer", Act::WalkAway),
        owner().at("round", Act::SwitchAway),
        owner().escaping("trial").escaping("paused"),
        Visitor {
            tester: Some(STRANGER),
            ..owner()
        },
    ] {
        let visit = world.visit(visitor);
        assert!(!visit.has_session && visit.heard("MustEnroll") && visit.heard("overdue"));
        assert!(world.kept().account.is_none());
    }
    world.is_local = false;
    assert!(!world.visit(owner()).has_session && !world.resume(owner()).has_session);
    world.is_local = true;
    let visit = world.visit(owner().escaping("trial"));
    assert!(visit.has_session && world.takes(&visit.visitor.codes_shown[0]));
    let resumed = world.resume(owner());
    assert!(resumed.has_session && resumed.visitor.screens.is_empty());
    let next = world.visit(owner());
    assert!(next.is_admitted && !next.heard("told"));
}

#[test]
fn nobody_enrolls_before_the_whole_stack_has_succeeded() {
    let mut world = requiring();
    world.does_finish = false;
    assert!(world.visit(Visitor::new(OWNER)).visitor.screens.is_empty());
}

#[test]
fn an_enrollment_that_could_not_be_saved_does_not_begin() {
    let mut world = requiring();
    world.spoil("reserve", Cause::Disk);
    let visit = world.visit(Visitor::new(OWNER));
    assert!(visit.visitor.screens.is_empty() && visit.heard("reserve failed"));
}

#[test]
fn an_enrollment_outlasts_a_fault_that_is_mended_meanwhile() {
    let mut world = requiring();
    world.spoil("add", Cause::Disk);
    let visit = world.visit(Visitor::new(OWNER));
    assert!(visit.saw("not saved") && visit.has_session);
}

#[test]
fn first_codes_that_were_not_confirmed_come_again_after_the_next_match() {
    let mut world = requiring();
    assert!(
        world
            .visit(Visitor::new(OWNER).escaping("codes"))
            .has_session
    );
    let visit = world.visit(Visitor::new(OWNER));
    assert!(world.takes(&visit.visitor.codes_shown[0]));
}

#[test]
fn a_secret_path_needs_the_path_and_the_hand_and_does_not_say_which_failed() {
    let mut world = World::new();
    let (open, rng) = (enrollment(), &mut StdRng::seed_from_u64(0));
    let Sealable::Open(journal) = open.journal.clone() else {
        panic!("it is sealed already");
    };
    let key = PathKey::new(&Path::new(PATH), rng);
    let seen = Vec::new();
    let journal = Sealable::Sealed(Sealed::new(&Content { journal, seen }, &key, rng));
    let mut kept = world.store.kept.borrow_mut();
    kept.enrollments.insert(
        Kind::Touchpad.into(),
        Enrollment {
            device: Kind::Touchpad,
            speed: Kind::Touchpad.usual_speed(),
            journal,
            ..open
        },
    );
    drop(kept);
    let knowing = |person, path: &[_], seed| Visitor {
        device: Some(Kind::Touchpad),
        path: path.to_vec(),
        seed: Some(seed),
        ..Visitor::new(person)
    };
    // The mouse has no secret path, and would be a way around it.
    assert!(!world.visit(Visitor::new(OWNER)).saw("movement 0"));

    // Enrolling again at the menu keeps the addition.
    let enrolling = knowing(OWNER, &PATH, 1)
        .escaping("greeting")
        .pressing("menu", '1');
    world.visit(enrolling.typing(&world.codes[0]));
    world.does_finish = false;
    world.visit(knowing(OWNER, &PATH, 2).at("pad 2", Act::Unplug));
    assert_eq!(world.counted(), 0);
    assert!(world.visit(knowing(OWNER, &PATH, 3)).is_admitted);
    assert!(world.kept().seen.all().is_empty());
    let replayed = world.visit(knowing(OWNER, &PATH, 3));
    assert!(!replayed.is_admitted);
    assert_eq!(world.visit(knowing(STRANGER, &PATH, 4)).said, replayed.said);
    world.store.kept.borrow_mut().tries.end_wait();
    assert_eq!(
        world.visit(knowing(OWNER, &PATH[1..], 5)).said,
        replayed.said
    );
    assert_eq!(world.counted(), 1);

    // A lesson needs the path too.
    world.does_finish = true;
    let guessing = knowing(STRANGER, &PATH[1..], 6).escaping("greeting");
    let guessing = guessing.typing(&world.codes[1]);
    let wrong = guessing
        .pressing("menu", '3')
        .at("other path", Act::SwitchAway);
    assert!(!world.visit(wrong).heard("told Taught"));
    let right = knowing(STRANGER, &PATH, 8).escaping("greeting");
    let right = right.typing(&world.codes[2]).pressing("menu", '3');
    assert!(world.visit(right).heard("told Taught"));
    assert!(world.visit(knowing(STRANGER, &PATH, 7)).is_admitted);
}

#[test]
fn enrolling_again_never_makes_a_password_made_enrollment_pass_for_roots() {
    for is_unreadable in [false, true] {
        let mut world = World::new();
        let slot = Kind::Mouse.into();
        let mut kept = world.store.kept.borrow_mut();
        kept.enrollments.get_mut(&slot).unwrap().lineage.founded = Some(7);
        drop(kept);
        if is_unreadable {
            world.spoil("enrollment", Cause::Disk);
        }
        let visitor = Visitor::new(OWNER)
            .escaping("greeting")
            .pressing("menu", '1');
        let visit = world.visit(visitor.typing(&world.codes[0]));
        assert!(visit.is_admitted && visit.saw("menu"));
        let after = world.mouse();
        assert_eq!(after.lineage.founded, Some(7));
        assert_eq!(after.lineage.replaced.is_empty(), is_unreadable);
        assert_eq!(visit.heard("Unchanged"), is_unreadable);
    }
}

#[test]
fn no_code_is_spent_at_the_menu_while_the_old_enrollment_cannot_be_read() {
    for (key, cause) in [
        ('1', Cause::Disk),
        ('3', Cause::Disk),
        ('3', Cause::Damaged),
    ] {
        let mut world = World::new();
        world.spoil("enrollment", cause);
        let visitor = Visitor::new(OWNER)
            .pressing("greeting", 'm')
            .pressing("menu", key);
        let visit = world.visit(visitor.typing(&world.codes[0]));
        assert!(visit.heard("Unchanged") && !visit.heard("asked"), "{key}");
    }
}
