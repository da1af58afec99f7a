//! What becomes of the blocks in tests/stacks/released, which version 0.1.0 wrote.

use mousedyn_pamd::edit::Mode;
use mousedyn_pamd::simulate::Fault;

use crate::folder::Outcome::*;
use crate::folder::Who::*;
use crate::folder::{FAILLOCK, FAMILIES, Folder, fixture, shared_file};

const EXEMPTION: &str = "default=ignore] pam_succeed_if.so quiet user = nobody\n";

fn released(family: &str) -> Folder {
    let folder = Folder::new(family);
    folder.write("login", &fixture(&format!("released/{family}")));
    if family == "fedora" {
        let gate = fixture("released/mousedyn.gate");
        folder.write("/etc/security/mousedyn.gate", &gate);
    }
    folder
}

/// Debian's released block, for another service.
fn released_block(test: &str) -> String {
    let text = fixture("released/debian").replace("!= login", test);
    let (start, end) = (text.find("# BEGIN"), text.find("auth optional pam_group"));
    text[start.unwrap()..end.unwrap()].to_owned()
}

#[test]
fn a_released_block_that_faillock_skips_is_found_and_mended() {
    let folder = released("debian");
    folder.write("common-auth", &fixture("faillock/authsucc"));
    assert_eq!(folder.right_password("login", Stranger), InWithoutTask);
    assert!(folder.report("login").faults.contains(&Fault::Skipped));
    folder.setup("login", Mode::Trial);
    folder.assert_guarded("login");
}

#[test]
fn a_released_block_that_shows_a_locked_account_the_task_is_found_and_mended() {
    let folder = released("arch");
    for _ in 0..3 {
        folder.wrong_password("login", Stranger);
    }
    assert_eq!(folder.right_password("login", Owner), RefusedAtTask);
    let faults = folder.report("login").faults;
    assert!(faults.contains(&Fault::FailedStackReaches));
    assert_eq!(folder.upgrade(), [""; 0]);
    assert_eq!(folder.right_password("login", Owner), Refused);
}

#[test]
fn an_upgraded_block_survives_later_edits_and_can_be_undone() {
    for family in FAMILIES {
        let folder = released(family);
        folder.write("swaylock", "auth include login\n");
        assert_eq!(folder.upgrade(), [""; 0]);
        let upgraded = folder.contents();
        assert_eq!((folder.upgrade(), folder.contents()), (vec![], upgraded));
        for layout in FAILLOCK {
            folder.write(shared_file(family), &fixture(layout));
            folder.unlock();
            assert_eq!(folder.right_password("swaylock", Stranger), InWithoutTask);
            folder.assert_guarded("login");
        }
        for folder in [folder, released(family)] {
            folder.undo(None);
            assert_eq!(folder.read("login"), fixture(&format!("{family}/login")));
            assert!(
                !folder
                    .contents()
                    .keys()
                    .any(|name| name.contains("mousedyn"))
            );
        }
    }
}

#[test]
fn a_missing_twin_is_added_with_the_same_mode_and_arguments() {
    let folder = Folder::new("debian");
    let arguments = "nouserok audit strictness=strict";
    let block = released_block("notin sudo:sudo-i").replace("nouserok", arguments);
    folder.edit("sudo", "account", &(block + "account"));
    assert_eq!(folder.upgrade(), [""; 0]);
    for service in ["sudo", "sudo-i"] {
        assert!(folder.read(service).contains(&format!(".so {arguments}\n")));
    }
    assert_eq!(folder.read("login"), fixture("debian/login"));
}

#[test]
fn a_twin_that_had_the_only_block_does_not_get_two_tasks() {
    let folder = Folder::new("debian");
    folder.edit("su-l", "session", &(released_block("!= su-l") + "session"));
    assert_eq!(folder.upgrade(), [""; 0]);
    folder.assert_guarded("su");
    folder.assert_guarded("su-l");
}

#[test]
fn an_exemption_in_the_block_or_just_above_it_is_kept() {
    for (before, length) in [("# BEGIN", 2), ("auth required pam_mousedyn", 1)] {
        let folder = released("debian");
        let exemption = format!("auth [success={length} {EXEMPTION}{before}");
        folder.edit("login", before, &exemption);
        assert_eq!(folder.upgrade(), [""; 0]);
        assert_eq!(folder.right_password("login", Stranger), InWithoutTask);
        assert_eq!(folder.wrong_password("login", Owner), Refused);
        folder.edit("login", "= nobody", "= somebody");
        folder.assert_guarded("login");
    }
}

#[test]
fn what_cannot_be_mended_is_left_alone_and_reported_while_the_rest_is_mended() {
    let far = format!("auth [success=3 {EXEMPTION}auth optional pam_env.so\n# BEGIN");
    for (from, to, reason) in [
        ("# END", "#", "is missing"),
        ("# BEGIN", far.as_str(), "further up"),
        (
            "@include common-auth",
            "auth optional pam_unix.so",
            "too unusual",
        ),
    ] {
        let folder = released("debian");
        folder.edit("login", from, to);
        folder.edit("sudo", "account", &(released_block("!= sudo") + "account"));
        let (before, troubles) = (folder.read("login"), folder.upgrade());
        assert!(
            troubles.len() == 1 && troubles[0].contains(reason),
            "{troubles:?}"
        );
        assert_eq!(folder.read("login"), before);
        folder.assert_guarded("sudo-i");
    }
}

#[test]
fn lines_written_by_hand_are_only_reported_and_an_unused_machine_is_not_touched() {
    let folder = Folder::new("debian");
    let before = folder.contents();
    assert_eq!((folder.upgrade(), folder.contents()), (vec![], before));
    let stack = fixture("faillock/authsucc") + "auth required pam_mousedyn.so\n";
    folder.write("login", &stack);
    assert_eq!((folder.upgrade().len(), folder.read("login")), (1, stack));
}
