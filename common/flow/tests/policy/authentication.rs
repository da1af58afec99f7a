//! Every outcome, and what each costs.

use mousedyn_flow::seat::Key;
use mousedyn_flow::store::{Cause, Fault};
use mousedyn_model::device::Kind;

use crate::fake::{Act, OWNER, STRANGER, Visitor, World};

fn owner() -> Visitor {
    Visitor::new(OWNER)
}

fn stranger() -> Visitor {
    Visitor::new(STRANGER)
}

#[test]
fn the_owner_is_admitted_and_a_stranger_is_counted_and_told_no_score() {
    let mut world = World::new();
    let visit = world.visit(owner());
    assert!(visit.is_admitted && visit.outcome.starts_with("matched with the mouse after"));
    let visit = world.visit(stranger());
    assert_eq!(
        visit.said,
        [
            "log refused: did not match: the movements are unlike the owner's",
            "told Missed { is_trial: false }"
        ]
    );
    assert_eq!(world.counted(), 1);
    let day = world.kept().history.days[0];
    assert_eq!((day.passed, day.failed), (1, 1));
}

#[test]
fn ending_before_a_match_was_possible_costs_no_try() {
    let mut world = World::new();
    for screen in ["greeting", "movement 0", "movement 7"] {
        for (act, outcome) in [
            (
                Act::Press(Key::Escape),
                "the task was cancelled; no recovery code",
            ),
            (Act::Press(Key::Interrupt), "cancelled"),
            (Act::SwitchAway, "switched away"),
            (
                Act::WalkAway,
                if screen == "greeting" {
                    "no mouse was used"
                } else {
                    "timed out"
                },
            ),
            (Act::Unplug, "unplugged"),
        ] {
            // Before a device is picked, another can simply take its place.
            if screen == "greeting" && matches!(act, Act::Unplug) {
                continue;
            }
            let visit = world.visit(owner().at(screen, act));
            assert!(
                visit.outcome.contains(outcome),
                "{screen}: {}",
                visit.outcome
            );
            assert!(!visit.is_admitted);
            assert_eq!(world.kept().tries.unreported().0, 0);
        }
    }
}

#[test]
fn a_try_that_cannot_be_written_cannot_match() {
    let mut world = World::new();
    world.spoil("set_tries", Cause::Disk);
    let visit = world.visit(owner());
    assert!(!visit.is_admitted && visit.heard("asked for a code"));
}

#[test]
fn leaving_an_undecided_attempt_costs_the_try_which_was_counted_by_then() {
    // A few movements by someone else leave the evidence unclear.
    let undecided = (3..200).find_map(|person| {
        let mut world = World::new();
        let mixed = owner().at(&format!("movement {}", person % 8), Act::HandTo(person));
        let visit = world.visit(mixed.at("movement 8", Act::SwitchAway));
        visit
            .saw("movement 8")
            .then(|| (world.counted(), visit.visitor.counts))
    });
    let (counted, counts) = undecided.unwrap();
    assert_eq!((counted, &counts[counts.len() - 2..]), (1, &[0, 1][..]));
}

#[test]
fn three_misses_bring_a_wait_that_time_or_a_code_ends() {
    let mut world = World::new();
    for _ in 0..3 {
        world.visit(stranger());
    }
    let visit = world.visit(owner());
    assert!(visit.heard("after 3 failed tries, the next can start in 2 minutes"));
    assert!(visit.visitor.screens.is_empty() && !visit.is_admitted);
    world.date += 120;
    assert!(world.visit(stranger()).saw("movement 0"));
    world.does_finish = false;
    let code = world.codes[0].clone();
    assert!(world.visit(owner().typing(&code)).is_admitted);
    assert!(world.visit(owner()).is_admitted);
}

#[test]
fn misses_do_not_add_up_across_matches_in_a_host_that_never_reports_success() {
    let mut world = World::new();
    world.does_finish = false;
    for _ in 0..6 {
        assert!(world.visit(stranger()).saw("movement 0"));
        assert!(world.visit(owner()).is_admitted);
        assert_eq!(world.counted(), 0);
    }
    world.does_finish = true;
    assert!(world.visit(owner()).heard("told of 6 FailedTries"));
}

#[test]
fn wherever_there_can_be_no_task_a_code_works_once() {
    type Obstruct = fn(&mut World, &mut Visitor);
    let obstacles: [(&str, Obstruct); 7] = [
        ("no screen of this machine", |world, _| {
            world.is_local = false
        }),
        ("no mouse is connected", |_, visitor| visitor.device = None),
        ("no mouse is connected", |_, visitor| {
            visitor.device = Some(Kind::Touchpad)
        }),
        ("a typo", |world, _| {
            let (cause, text) = (Cause::Damaged, "a typo".to_owned());
            world.settings_fault = Some(Fault { cause, text });
        }),
        ("tries failed", |world, _| {
            world.spoil("tries", Cause::Damaged)
        }),
        ("seen failed", |world, _| {
            world.spoil("seen", Cause::Damaged)
        }),
        ("enrollment failed", |world, _| {
            world.store.kept.borrow_mut().caches.clear();
            world.spoil("enrollment", Cause::Damaged);
        }),
    ];
    for (why, obstruct) in obstacles {
        let mut world = World::new();
        let code = world.codes[0].clone();
        let mut visit = |code: &str| {
            let mut visitor = owner().typing(code);
            obstruct(&mut world, &mut visitor);
            world.visit(visitor)
        };
        let wrong = visit("wrong");
        assert!(
            wrong.heard(&format!("told no task: {why}")),
            "{:?}",
            wrong.said
        );
        assert!(!wrong.is_admitted && wrong.heard("WrongCode"));
        assert!(
            visit(&code)
                .outcome
                .ends_with("recovery code accepted, 7 left")
        );
        assert!(!visit(&code).is_admitted);
        assert_eq!(world.counted(), 0);
    }
}

#[test]
fn a_code_mends_a_damaged_count_and_list_of_movements() {
    for record in ["tries", "seen"] {
        let mut world = World::new();
        world.spoil(record, Cause::Damaged);
        let code = world.codes[0].clone();
        world.visit(owner().typing(&code));
        assert!(world.visit(owner()).outcome.starts_with("matched"));
    }
}

#[test]
fn a_lost_template_is_trained_again_even_if_it_cannot_be_saved() {
    for is_full in [false, true] {
        let mut world = World::new();
        world.does_finish = false;
        world.store.kept.borrow_mut().caches.clear();
        if is_full {
            world.spoil("set_cache", Cause::Disk);
        }
        assert!(world.visit(owner()).is_admitted);
        assert_eq!(world.kept().caches.is_empty(), is_full);
    }
}

#[test]
fn a_store_that_cannot_be_trusted_or_written_takes_neither_task_nor_code() {
    for (call, cause) in [
        ("find", Cause::Untrusted),
        ("find", Cause::Denied),
        ("check_writable", Cause::Disk),
        ("tries", Cause::Untrusted),
    ] {
        let mut world = World::new();
        world.spoil(call, cause);
        let code = world.codes[0].clone();
        let visit = world.visit(owner().typing(&code));
        assert_eq!(visit.outcome, format!("refused: {call} failed"));
        assert!(visit.heard("told Fault") && !visit.heard("asked"));
    }
}

#[test]
fn a_login_played_again_is_refused_whatever_became_of_the_first() {
    let again = || Visitor {
        seed: Some(7),
        ..owner()
    };
    for first in [again(), again().at("movement 7", Act::Unplug)] {
        for is_audit in [false, true] {
            let mut world = World::new();
            (world.does_finish, world.is_audit) = (false, is_audit);
            world.visit(first.clone());
            world.is_audit = false;
            assert!(
                world
                    .visit(again())
                    .outcome
                    .contains("repeats an earlier one")
            );
        }
    }
}

#[test]
fn giving_up_for_free_pushes_no_login_out_of_memory() {
    let mut world = World::new();
    world.does_finish = false;
    let again = || Visitor {
        seed: Some(7000),
        ..owner()
    };
    assert!(world.visit(again()).is_admitted);
    for _ in 0..180 {
        world.visit(stranger().at("movement 7", Act::Unplug));
    }
    assert!(!world.visit(again()).is_admitted);
}

#[test]
fn a_match_that_cannot_be_remembered_admits_nobody_and_costs_no_try() {
    let mut world = World::new();
    world.spoil("set_seen", Cause::Disk);
    let visit = world.visit(owner());
    assert!(!visit.is_admitted && visit.heard("asked for a code"));
    assert_eq!(world.counted(), 0);
}

#[test]
fn a_renamed_account_needs_a_code_and_a_namesake_gets_nothing() {
    let mut world = World::new();
    let codes = world.codes.clone();
    world.account.name = "alicia";
    let visit = world.visit(owner());
    assert!(!visit.is_admitted && visit.heard("`mousedyn rebind alicia`"));
    let visit = world.visit(owner().typing(&codes[0]));
    assert!(visit.is_admitted && visit.visitor.screens.is_empty());

    (world.account.name, world.account.uid) = ("alice", 1005);
    let visit = world.visit(owner().typing(&codes[1]));
    assert!(visit.outcome.contains("`mousedyn remove alice`") && visit.heard("told Misfit"));
    assert!(!visit.is_admitted && !visit.heard("asked") && visit.visitor.screens.is_empty());
}

#[test]
fn a_mistyped_code_can_be_typed_again_but_a_program_that_repeats_itself_is_not_asked_on() {
    let mut world = World::new();
    world.is_local = false;
    let code = world.codes[0].clone();
    let mut is_admitted = |typed: &[&str]| {
        let visitor = typed.iter().copied().fold(owner(), Visitor::typing);
        world.visit(visitor).is_admitted
    };
    assert!(!is_admitted(&["a", "b", "c", &code]) && !is_admitted(&["secret", "secret", &code]));
    assert!(is_admitted(&["a", "b", &code]));
}

#[test]
fn ctrl_c_reaches_the_command_and_asks_for_nothing_more() {
    for is_audit in [false, true] {
        let mut world = World::new();
        world.is_audit = is_audit;
        let visit = world.visit(owner().at("greeting", Act::Press(Key::Interrupt)));
        assert!(
            visit.heard("interrupted the command") && !visit.heard("told") && !visit.heard("asked")
        );
    }
}
