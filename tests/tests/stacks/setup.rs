//! What `setup` writes.

use std::fs;

use mousedyn_pamd::edit::Mode::*;
use mousedyn_pamd::simulate::Fault;

use crate::folder::Outcome::*;
use crate::folder::Who::*;
use crate::folder::{FAILLOCK, FAMILIES, Folder, fixture, shared_file};

const LINE: &str = "auth [success=ignore ignore=ignore default=bad] pam_mousedyn.so nouserok";

/// Sets up, sets up again to no effect, checks, and undoes to the last byte.
#[track_caller]
fn round_trip(folder: &Folder, service: &str, check: impl FnOnce()) {
    let before = folder.contents();
    folder.setup(service, Enforce);
    let after = folder.contents();
    folder.setup(service, Enforce);
    assert_eq!((folder.upgrade(), folder.contents()), (vec![], after));
    folder.assert_guarded(service);
    check();
    folder.undo(Some(service));
    assert_eq!(folder.contents(), before);
}

#[test]
fn each_family_is_guarded_and_lockers_that_include_login_keep_working() {
    for family in FAMILIES {
        let folder = Folder::new(family);
        folder.write("swaylock", "auth include login\n");
        round_trip(&folder, "login", || {
            folder.unlock();
            assert!(folder.read("login").contains(&format!("\n{LINE}\n")));
            assert_eq!(folder.right_password("swaylock", Stranger), InWithoutTask);
            assert_eq!(folder.wrong_password("swaylock", Owner), Refused);
            assert_eq!(folder.session("login", Owner), InAfterTask);
        });
    }
}

#[test]
fn a_locked_account_reaches_no_task_wherever_and_whenever_faillock_was_put_in() {
    let check = |folder: &Folder| {
        folder.assert_guarded("login");
        assert_eq!(folder.right_password("login", Owner), Refused);
        assert_eq!(folder.right_password("login", NotEnrolled), Refused);
    };
    for layout in FAILLOCK.map(fixture) {
        for family in FAMILIES {
            let (early, late) = (Folder::new(family), Folder::new(family));
            early.write(shared_file(family), &layout);
            round_trip(&early, "login", || check(&early));
            late.setup("login", Enforce);
            late.write(shared_file(family), &layout);
            check(&late);
        }
        let inline = Folder::new("debian");
        inline.edit("login", "@include common-auth\n", &layout);
        round_trip(&inline, "login", || check(&inline));
    }
}

#[test]
fn the_gate_lets_nobody_in_where_no_line_counts_a_wrong_password() {
    let folder = Folder::new("debian");
    folder.write("swaylock", "auth include login\n");
    folder.setup("login", Enforce);
    folder.write("common-auth", "auth sufficient pam_unix.so\n");
    assert_eq!(folder.wrong_password("login", NotEnrolled), Refused);
    assert_eq!(folder.wrong_password("swaylock", Owner), Refused);
    assert_eq!(folder.wrong_password("login", Owner), RefusedAtTask);
    // No line can tell such a stack from one that has passed, so the task is shown in vain.
    let faults = folder.report("login").faults;
    assert!(faults.contains(&Fault::WrongPasswordReaches));
    folder.setup("login", Enforce);
    folder.assert_guarded("login");
}

#[test]
fn unusual_stacks_are_guarded_too() {
    for stack in [
        "auth required pam_unix.so",
        "auth sufficient pam_unix.so\n",
        "auth sufficient pam_unix.so\n# A comment.\nsession required pam_env.so\nauth required pam_deny.so",
        "auth [success=1 default=ignore] \\\n pam_unix.so\nauth requisite pam_deny.so\nAUTH Required pam_permit.so # end",
        "auth sufficient pam_unheard_of.so\n@include common-auth\n",
        "auth sufficient pam_unix.so\n@include common-auth\n",
        "auth [success=2 default=ignore] pam_sss.so\n@include common-auth\n",
        "@include common-auth\nauth required pam_faillock.so authsucc\nauth optional pam_group.so\n",
        "auth include sufficient\nauth required pam_deny.so\n",
        "session required pam_env.so\n",
    ] {
        let folder = Folder::new("debian");
        folder.write("login", stack);
        folder.write("sufficient", "auth sufficient pam_unix.so\n");
        folder.write("other", "@include common-auth\n");
        round_trip(&folder, "login", || {});
    }
}

#[test]
fn a_match_lets_in_nobody_whom_the_stack_would_have_left_out() {
    let folder = Folder::new("debian");
    folder.write(
        "login",
        "auth [success=1 default=die] pam_unix.so\nauth required pam_deny.so\n\
         auth optional pam_succeed_if.so user = nobody-at-all\n",
    );
    folder.try_setup("login", Enforce).unwrap();
    assert_eq!(folder.right_password("login", Owner), RefusedAtTask);
}

#[test]
fn a_stack_that_cannot_be_guarded_is_refused_with_the_reason() {
    for (stack, reason) in [
        ("auth required pam_permit.so\n", "no password module"),
        ("auth optional pam_unix.so\n", "too unusual"),
        (
            "auth optional pam_unix.so\nauth required pam_permit.so\n",
            "too unusual",
        ),
        (
            "@include common-auth\nauth required pam_mousedyn.so\n",
            "by hand",
        ),
        (
            "@include common-auth\nauth include nothing\n",
            "nothing, which is missing",
        ),
        (
            "@include common-auth\nauth optional pam_env.so \\\n",
            "backslash",
        ),
        ("@include login\n", "without end"),
        (
            &fixture("released/debian").replace("# END", "#"),
            "is missing",
        ),
    ] {
        let folder = Folder::new("debian");
        folder.write("login", stack);
        let refusal = format!("{:#}", folder.try_setup("login", Enforce).expect_err(stack));
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn nothing_skips_the_session_line_and_other_types_of_line_are_kept() {
    let folder = Folder::new("debian");
    folder.write("login", "@include common-auth\n");
    folder.write("other", "session required pam_deny.so\n");
    round_trip(&folder, "login", || {
        assert_eq!(folder.session("login", Owner), RefusedAtTask);
    });
    folder.write("other", "");
    folder.setup("login", Enforce);
    for (session, who, outcome) in [
        ("sufficient pam_permit.so", Stranger, RefusedAtTask),
        ("sufficient pam_permit.so", Owner, InAfterTask),
        ("required pam_deny.so", Owner, RefusedAtTask),
    ] {
        folder.write("common-auth", &format!("session {session}\n"));
        assert_eq!(folder.session("login", who), outcome);
    }
}

#[test]
fn either_name_of_su_or_sudo_guards_both_however_the_files_are_arranged() {
    let arrangements: [fn(&Folder, &str, &str); 7] = [
        |folder, _, twin| folder.write(twin, "@include common-auth\n"),
        |folder, name, twin| folder.write(twin, &format!("@include {name}\n")),
        |folder, name, twin| folder.write(twin, &format!("auth substack {name}\n")),
        |folder, name, twin| folder.write(name, &format!("auth include {twin}\n")),
        |folder, name, twin| {
            fs::remove_file(folder.path(twin)).unwrap();
            std::os::unix::fs::symlink(name, folder.path(twin)).unwrap();
        },
        |folder, name, twin| {
            for name in [name, twin] {
                let vendors = folder.path(&format!("/usr/lib/pam.d/{name}"));
                fs::rename(folder.path(name), vendors).unwrap();
            }
        },
        |folder, _, twin| {
            fs::remove_file(folder.path(twin)).unwrap();
            folder.write("other", "@include common-auth\n");
        },
    ];
    for arrange in arrangements {
        for (name, twin, named) in [("su", "su-l", "su"), ("sudo", "sudo-i", "sudo-i")] {
            let folder = Folder::new("debian");
            folder.write(twin, &folder.read(name));
            arrange(&folder, name, twin);
            round_trip(&folder, named, || {
                for service in [name, twin] {
                    folder.assert_guarded(service);
                    assert_eq!(folder.session(service, Stranger), RefusedAtTask);
                }
            });
        }
    }
}

#[test]
fn root_still_passes_su_and_undoing_one_service_leaves_the_others() {
    let folder = Folder::new("debian");
    folder.setup("su", Enforce);
    folder.setup("sudo", Enforce);
    folder.undo(Some("sudo"));
    folder.assert_guarded("su-l");
    folder.edit("su", "pam_rootok.so", "pam_permit.so");
    assert_eq!(folder.wrong_password("su-l", Stranger), InWithoutTask);
}

#[test]
fn only_an_explicit_word_weakens_and_added_arguments_stay() {
    let folder = Folder::new("debian");
    folder.setup("login", Trial);
    folder.edit("login", "audit", "audit strictness=strict");
    for (mode, audit) in [
        (Trial, " audit"),
        (Enforce, ""),
        (Trial, ""),
        (Weaken, " audit"),
        (Keep, " audit"),
    ] {
        folder.setup("login", mode);
        let (text, line) = (
            folder.read("login"),
            format!("{LINE}{audit} strictness=strict\n"),
        );
        assert!(text.contains(&line), "{text}");
    }
}

#[test]
fn removing_a_line_written_by_hand_leaves_jumps_right() {
    let folder = Folder::new("debian");
    let stack = "@include common-auth\n\
                 auth [success=1 default=ignore] pam_succeed_if.so service != login\n\
                 auth required pam_mousedyn.so \\\n nouserok\n";
    folder.write("login", stack);
    folder.write("swaylock", stack);
    folder.undo(None);
    for service in ["login", "swaylock"] {
        assert_eq!(folder.right_password(service, Stranger), InWithoutTask);
    }
}

#[test]
fn removing_a_line_by_hand_that_led_past_a_refusal_shuts_nobody_out() {
    for task in [
        "auth sufficient pam_mousedyn.so\nauth required pam_deny.so\n",
        "auth [success=1 default=ignore] /opt/pam_mousedyn.so \\\n nouserok\n\
         auth requisite pam_deny.so\nauth required pam_permit.so\n",
    ] {
        let folder = Folder::new("debian");
        folder.write("login", &format!("@include common-auth\n{task}"));
        folder.undo(None);
        assert_eq!(folder.right_password("login", Stranger), InWithoutTask);
        assert_eq!(folder.wrong_password("login", Stranger), Refused);
    }
}

#[test]
fn removing_a_line_by_hand_shuts_nobody_out_where_everyone_needs_a_key() {
    let folder = Folder::new("debian");
    let stack = "@include common-auth\nauth [success=ok default=die] pam_u2f.so\n\
                 auth sufficient pam_mousedyn.so\nauth required pam_deny.so\n";
    folder.write("login", stack);
    folder.undo(None);
    // Stand-ins for a key that is there, and then for one that is not.
    folder.edit("login", "pam_u2f.so", "pam_permit.so");
    assert_eq!(folder.right_password("login", Stranger), InWithoutTask);
    assert_eq!(folder.wrong_password("login", Stranger), Refused);
    folder.edit("login", "die] pam_permit.so", "die] pam_deny.so");
    assert_eq!(folder.right_password("login", Stranger), Refused);
}

#[test]
fn removing_a_line_by_hand_that_was_enough_alone_admits_no_wrong_password() {
    let folder = Folder::new("debian");
    let stack = "auth optional pam_unix.so\n\
                 auth sufficient pam_mousedyn.so\nauth required pam_deny.so\n";
    folder.write("login", stack);
    folder.undo(None);
    assert_eq!(folder.wrong_password("login", Stranger), Refused);
}
