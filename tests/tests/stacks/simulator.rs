//! What `doctor` and `setup` believe about a stack.

use std::fs;

use mousedyn_pamd::Stack;
use mousedyn_pamd::dispatch::Impression;
use mousedyn_pamd::edit::Mode;
use mousedyn_pamd::simulate::Fault::{self, *};
use mousedyn_tests::repository;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::folder::{Folder, Outcome, Who, fixture, libpam};

const TASK: &str = "auth required pam_mousedyn.so nouserok\n";
const PASSWORD: &str = "auth requisite pam_unix.so\n";
const CODES: [&str; 6] = [
    "success",
    "ignore",
    "auth_err",
    "user_unknown",
    "new_authtok_reqd",
    "module_unknown",
];

fn faults(stack: &str) -> Vec<Fault> {
    let folder = Folder::new("debian");
    folder.write("login", stack);
    folder.report("login").faults.into_iter().collect()
}

fn random_control(rng: &mut StdRng) -> String {
    let keywords = [
        "required",
        "Requisite",
        "sufficient",
        "optional",
        "[optional]",
    ];
    let malformed = [
        "[success=0]",
        "[SUCCESS=ok]",
        "[success=ok default]",
        "need",
    ];
    let actions = [
        "ok", "ok", "done", "ignore", "bad", "die", "reset", "1", "2",
    ];
    match rng.random_range(0..20) {
        0 => malformed.choose(rng).unwrap().to_string(),
        1..10 => keywords.choose(rng).unwrap().to_string(),
        _ => {
            let names = [&CODES[..], &["success", "default", "default", "default"]].concat();
            let pairs = (0..rng.random_range(1..5)).map(|_| {
                let (name, action) = (names.choose(rng), actions.choose(rng));
                format!("{} ={}", name.unwrap(), action.unwrap())
            });
            format!("[{}]", pairs.collect::<Vec<_>>().join(" "))
        }
    }
}

/// Each module prints `auth=CODE` when it is called, and returns that code.
fn write_random_file(folder: &Folder, name: &str, depth: usize, rng: &mut StdRng) {
    let mut text = String::new();
    for index in 0..rng.random_range(0..6) {
        let control = random_control(rng);
        let code = [&CODES[..], &["success"; 6]].concat();
        let code = code.choose(rng).unwrap();
        // Absolute, and the same file for libpam as for the simulator.
        let inner = format!("{name}-{index}");
        let path = folder.path(&inner).display().to_string();
        let nested = *["substack", "substack", "include"].choose(rng).unwrap();
        text += &match rng.random_range(0..40) {
            0 => format!("-auth {control} pam_missing.so\n"),
            1 => format!("auht {control} pam_permit.so\n"),
            2 => format!("auth {control}\n"),
            3 => format!("auth {nested} {path}\n"),
            4 => "session required pam_deny.so # \\\n\n".to_owned(),
            5..14 if depth < 3 => {
                write_random_file(folder, &inner, depth + 1, rng);
                format!("auth {nested} {path}\n")
            }
            _ => format!("AUTH\t{control} \\\n pam_debug.so [auth={code}] # a comment\n"),
        };
    }
    folder.write(name, &text);
}

#[test]
fn on_random_stacks_the_simulator_calls_the_same_modules_as_libpam_and_ends_alike() {
    let mut admitted = 0;
    for seed in 0..500 {
        let (folder, rng) = (Folder::new("fedora"), &mut StdRng::seed_from_u64(seed));
        write_random_file(&folder, "test", 0, rng);
        write_random_file(&folder, "other", 3, rng);
        // The includes name the folder by its whole path, so it must be found under itself too.
        let (root, etc) = (folder.path("/"), folder.path("/etc"));
        let mirror = folder.path(root.to_str().unwrap());
        fs::create_dir_all(&mirror).unwrap();
        std::os::unix::fs::symlink(etc, mirror.join("etc")).unwrap();

        let stack = Stack::auth(&folder.files(), "test").unwrap();
        let (mut pass, mut called) = (stack.start(), String::new());
        while let Some(module) = stack.module(&pass) {
            let asked = |code: &&str| module.has(&format!("auth={code}"));
            let code = match module.name.as_str() {
                "" => "perm_denied",
                "pam_missing.so" => "module_unknown",
                _ => {
                    called += &format!("{}\n", module.arguments[0]);
                    CODES.into_iter().find(asked).unwrap()
                }
            };
            pass = stack.advance(&pass, code);
        }
        let output = libpam(&folder.path("/etc/pam.d"), "test", "auth");
        let (calls, result) = output.rsplit_once("auth=").unwrap();
        let is_admitted = pass.impression == Impression::Positive;
        assert_eq!(
            (calls, result == "0\n"),
            (called.as_str(), is_admitted),
            "seed {seed}: {:#?}",
            folder.contents()
        );
        admitted += usize::from(is_admitted);
    }
    assert!((50..450).contains(&admitted), "{admitted}");
}

#[test]
fn any_module_that_can_skip_the_task_is_a_fault() {
    for skipping in [
        "auth sufficient pam_faillock.so authsucc",
        "auth sufficient pam_unheard_of.so",
        "auth [success=1 default=ignore] pam_exec.so /bin/check",
        "auth [success=ok default=1] pam_localuser.so",
        "auth [ignore=1 default=ignore] pam_env.so",
        "-auth [module_unknown=1 default=ignore] pam_missing.so",
        "auth [success=1 default=ignore] pam_succeed_if.so uid >= 1000",
        "auth [success=1 default=ignore] pam_u2f.so nouserok",
        "auth [success=1 default=ignore] pam_succeed_if.so user ingroup a\nauth sufficient pam_sss.so",
        "auth requisite pam_succeed_if.so user != root\nauth sufficient pam_permit.so",
    ] {
        let stack = format!("{PASSWORD}{skipping}\n{TASK}");
        assert!(faults(&stack).contains(&Skipped), "{stack}");
        let on_trial = stack.replace(TASK, "auth required pam_mousedyn.so audit\n");
        assert!(faults(&on_trial).contains(&Skipped), "{on_trial}");
    }
}

#[test]
fn each_other_kind_of_fault_is_named() {
    let (lock, unix) = ("auth required pam_faillock.so", "pam_unix.so\n");
    for (stack, fault) in [
        (
            format!("{lock} preauth\n{PASSWORD}{TASK}"),
            FailedStackReaches,
        ),
        (
            format!("{PASSWORD}auth [default=ok] pam_time.so\n{TASK}"),
            FailedStackReaches,
        ),
        (
            format!("{PASSWORD}{TASK}{lock} authsucc\n"),
            LockedAccountReaches,
        ),
        (format!("auth required {unix}{TASK}"), WrongPasswordReaches),
        (format!("auth optional {unix}{TASK}"), MouseAlone),
        (
            format!("{PASSWORD}auth optional pam_mousedyn.so\n"),
            Toothless,
        ),
        (
            format!("{PASSWORD}{TASK}auth [default=reset] pam_env.so\n{PASSWORD}"),
            Toothless,
        ),
        (fixture("faillock/authsucc") + TASK, Skipped),
        (format!("auth sufficient {unix}{TASK}"), NeverRuns),
        (format!("auth substack missing\n{PASSWORD}{TASK}"), Shut),
    ] {
        assert!(
            faults(&stack).contains(&fault),
            "{stack}{:?}",
            faults(&stack)
        );
    }
}

#[test]
fn a_way_around_that_is_meant_is_no_fault() {
    for (before, between, name) in [
        ("auth sufficient pam_rootok.so\n", "", "pam_rootok.so"),
        ("auth sufficient pam_wheel.so trust\n", "", "pam_wheel.so"),
        ("", "auth sufficient pam_u2f.so cue\n", "pam_u2f.so"),
        (
            "",
            "auth [success=ok default=1] pam_succeed_if.so quiet user ingroup mouse\n",
            "pam_succeed_if.so",
        ),
    ] {
        let folder = Folder::new("debian");
        folder.write(
            "su",
            &format!("{before}@include common-auth\n{between}{TASK}"),
        );
        let report = folder.report("su");
        assert!(report.faults.is_empty(), "{report:?}");
        assert_eq!(Vec::from_iter(report.ways_around), [name]);
    }
}

#[test]
fn a_stack_with_more_paths_than_could_be_counted_is_still_judged() {
    let forks = "auth [success=1 ignore=ok default=ignore] pam_a.so\nauth optional pam_b.so\n";
    let stack = format!("{PASSWORD}{}{TASK}", forks.repeat(200));
    assert_eq!(faults(&stack), [FailedStackReaches]);
}

#[test]
fn the_examples_in_the_man_page_are_sound_and_do_what_they_say() {
    let page = fs::read_to_string(repository().join("etc/man/pam_mousedyn.8")).unwrap();
    let examples = page.split(".EX\n").filter(|rest| rest.starts_with("auth"));
    let examples: Vec<_> = examples
        .map(|rest| rest.split(".EE").next().unwrap())
        .collect();
    let [_, key, group, own] = examples[..] else {
        panic!("the examples have changed");
    };
    let folder = Folder::new("debian");
    for example in &examples {
        folder.write("login", example);
        folder.assert_guarded("login");
    }
    for past in [
        key.replace("u2f", "permit"),
        group.replace("ingroup nomouse", "= nobody"),
        own.to_owned(),
    ] {
        folder.write("swaylock", &past);
        let right = folder.right_password("swaylock", Who::Stranger);
        let wrong = folder.wrong_password("swaylock", Who::Owner);
        assert_eq!((right, wrong), (Outcome::InWithoutTask, Outcome::Refused));
    }
}

#[test]
fn only_the_whole_arguments_of_a_task_that_the_service_reaches_are_its_own() {
    let folder = Folder::new("debian");
    folder.setup("login", Mode::Trial);
    folder.write("swaylock", "auth include login\n");
    folder.write("login.old", "auth required pam_mousedyn.so audit\n");
    folder.write(
        "locker",
        "# auth required pam_mousedyn.so audit\n@include part\n",
    );
    let part = "auth required pam_mousedyn.so \\\n nouserok [timeout=9] # audit\n\
                session requisite pam_mousedyn.so debug\n";
    folder.write("part", part);
    let reaches = |service, words: &str| {
        let words: Vec<_> = words.split(' ').map(str::to_owned).collect();
        Stack::reaches_task_with(&folder.files(), service, &words)
    };
    assert!(reaches("login", "nouserok audit") && reaches("locker", "nouserok timeout=9"));
    for (service, words) in [
        ("swaylock", "nouserok audit"),
        ("login", "after-failure"),
        ("login.old", "audit"),
        ("/etc/pam.d/login", "nouserok audit"),
        ("", "audit"),
        ("locker", "audit"),
        ("locker", "nouserok"),
        ("locker", "debug"),
    ] {
        assert!(!reaches(service, words), "{service} {words}");
    }
}
