//! What becomes of the lines that an administrator has put among those that `setup` wrote.

use mousedyn_pamd::edit::Mode::Enforce;

use crate::folder::Outcome::*;
use crate::folder::Who::*;
use crate::folder::{FAMILIES, Folder, fixture};

const COMPANION: &str = "/etc/security/mousedyn.login.auth";
const STACK: &str = "auth sufficient pam_unix.so # first\n@include common-auth\n";
const OWN: &str = "auth requisite pam_succeed_if.so user != nobody\n";
const END: &str = "# END mousedyn\n";

fn guarded(stack: &str) -> Folder {
    let folder = Folder::new("debian");
    folder.write("login", stack);
    folder.setup("login", Enforce);
    folder
}

#[test]
fn edits_of_the_moved_lines_go_back_into_the_services_file_and_stay_in_force() {
    let folder = guarded(STACK);
    folder.edit(COMPANION, "auth suff", &format!("# Why.\n{OWN}auth suff"));
    folder.undo(None);
    assert_eq!(folder.read("login"), format!("# Why.\n{OWN}{STACK}"));
    assert_eq!(folder.right_password("login", Owner), Refused);
    assert!(!folder.path(COMPANION).exists());

    for (from, to, after) in [
        (
            "unix.so",
            "sss.so",
            "auth sufficient pam_sss.so\n@include common-auth\n",
        ),
        (
            "common-auth\n",
            &*format!("common-auth\n{OWN}"),
            &*format!("{STACK}{OWN}"),
        ),
        (
            "auth include common-auth\n",
            "",
            "auth sufficient pam_unix.so # first\naccount include common-auth\n\
             password include common-auth\nsession include common-auth\n",
        ),
    ] {
        let folder = guarded(STACK);
        folder.edit(COMPANION, from, to);
        folder.undo(Some("login"));
        assert_eq!(folder.read("login"), after);
    }
}

#[test]
fn mending_a_block_keeps_the_edits_of_the_moved_lines() {
    let folder = guarded(STACK);
    folder.edit(COMPANION, "auth suff", &format!("{OWN}auth suff"));
    folder.edit(
        "login",
        "session requisite pam_mousedyn.so",
        "session optional pam_env.so",
    );
    folder.setup("login", Enforce);
    assert_eq!(folder.right_password("login", Owner), Refused);
    assert!(
        folder
            .read("login")
            .contains("\nsession optional pam_env.so\n")
    );
}

#[test]
fn lines_in_a_block_stay_in_force_unless_they_led_around_the_task() {
    let exemption = "auth [success=2 default=ignore] pam_succeed_if.so user = nobody\n";
    let folder = guarded("@include common-auth\nauth optional pam_env.so\n");
    folder.edit(
        "login",
        "mousedyn.gate\n",
        &format!("mousedyn.gate\n{exemption}"),
    );
    folder.edit("login", "nouserok\n", &format!("nouserok\n# Why.\n{OWN}"));
    folder.edit(
        "login",
        "account include common-auth",
        "account include mine",
    );
    folder.undo(None);
    let text = folder.read("login");
    for kept in [exemption, "account include mine\n"] {
        assert!(text.contains(&format!("lines: {kept}")), "{text}");
    }
    assert!(text.contains("\n# Why.\n"), "{text}");
    assert_eq!(folder.right_password("login", Owner), Refused);
}

#[test]
fn a_line_from_a_block_never_comes_to_stand_in_for_the_password() {
    let folder = guarded("auth sufficient pam_unix.so\n");
    folder.edit(
        "login",
        "nouserok\n",
        "nouserok\nauth required pam_permit.so\n",
    );
    folder.undo(None);
    assert!(folder.read("login").contains("auth required pam_permit.so"));
    assert_eq!(folder.wrong_password("login", Stranger), Refused);
}

#[test]
fn edits_that_have_no_place_to_go_back_to_are_kept_in_a_copy() {
    for name in [
        COMPANION,
        "/etc/security/mousedyn.gate",
        "/etc/security/mousedyn.probe",
    ] {
        let folder = guarded(STACK);
        folder.write(name, &(folder.read(name) + OWN));
        folder.write("login", STACK);
        folder.undo(None);
        let left = folder.contents().into_iter();
        let left: Vec<_> = left.filter(|(name, _)| name.contains("mousedyn")).collect();
        assert!(
            matches!(&left[..], [(copy, text)] if *copy == format!("{name}.edited") && text.ends_with(OWN)),
            "{left:?}"
        );
    }
}

#[test]
fn blocks_that_have_lost_their_ends_are_undone_with_all_the_others() {
    for family in FAMILIES {
        for is_kept in [[false, true], [true, false], [false, false]] {
            let folder = Folder::new(family);
            folder.write("second", &folder.read("login"));
            let before = folder.contents();
            folder.setup("login", Enforce);
            folder.setup("second", Enforce);
            let text = folder.read("login");
            let parts: Vec<_> = text.split(END).collect();
            let ends = is_kept.map(|is_kept| if is_kept { END } else { "" });
            let damaged = [parts[0], ends[0], parts[1], ends[1], parts[2]].concat();
            folder.write("login", &damaged);
            folder.undo(None);
            assert_eq!(folder.contents(), before, "{damaged}");
            folder.write("login", &damaged);
            let refusal = folder.try_setup("login", Enforce).unwrap_err();
            assert!(refusal.to_string().contains("is missing"), "{refusal}");
        }
    }
}

#[test]
fn whatever_is_left_of_a_block_with_no_end_is_undone() {
    let released = fixture("released/debian");
    let start = |part| released.find(part).unwrap();
    let rest = &released[start(END) + END.len()..];
    for cut in [END, "session requisite", "auth required pam_m", "# Screen"] {
        let folder = Folder::new("debian");
        folder.write("login", &[&released[..start(cut)], rest].concat());
        folder.undo(None);
        assert_eq!(folder.read("login"), fixture("debian/login"), "{cut}");
    }
    let folder = Folder::new("debian");
    folder.write("login", released[..start(END)].trim_end());
    folder.undo(None);
    assert_eq!(folder.read("login"), released[..start("# BEGIN")]);
}

#[test]
fn a_lost_end_is_asked_for_where_a_guess_would_admit_a_wrong_password() {
    let folder = guarded("auth sufficient pam_unix.so\n");
    let end = format!("nouserok\n{END}");
    folder.edit("login", &end, "nouserok\nauth required pam_permit.so\n");
    let refusal = folder.try_undo(None).unwrap_err().to_string();
    assert!(
        refusal.contains("pam.d/login: the line `# END"),
        "{refusal}"
    );
    assert_eq!(folder.wrong_password("login", Stranger), Refused);
}

#[test]
fn a_lost_end_is_asked_for_where_a_guess_would_leave_su_to_root_alone() {
    let folder = guarded("auth sufficient pam_rootok.so\n@include common-auth\n");
    let text = folder.read("login");
    let begin = text
        .lines()
        .find(|line| line.starts_with("# BEGIN"))
        .unwrap();
    let is_kept = |line: &&str| !line.contains("mousedyn") || line.starts_with("auth");
    let kept: String = text.split_inclusive('\n').filter(is_kept).collect();
    folder.write("login", &kept.replacen('\n', &format!("\n{begin}\n"), 1));
    let before = folder.contents();
    let refusal = folder.try_undo(None).unwrap_err().to_string();
    assert!(refusal.contains("the line `# END"), "{refusal}");
    assert_eq!(folder.contents(), before);
}

#[test]
fn a_session_block_with_no_end_takes_its_fallback_with_it() {
    let folder = Folder::new("debian");
    folder.write("other", "session required pam_permit.so\n");
    folder.write("login", "auth include common-auth\n");
    folder.setup("login", Enforce);
    folder.edit("login", &format!("include other\n{END}"), "include other\n");
    folder.undo(None);
    assert_eq!(folder.read("login"), "auth include common-auth\n");
}

#[test]
fn a_session_block_with_no_end_leaves_the_administrators_next_line() {
    for first in [
        "session include other\n",
        "session [success=1 default=ignore] pam_succeed_if.so quiet service != sshd\n",
    ] {
        let stack = format!("auth include common-auth\n{first}session optional pam_env.so\n");
        let folder = guarded(&stack);
        folder.edit("login", &format!("{END}{first}"), first);
        folder.undo(None);
        assert_eq!(folder.read("login"), stack);
    }
}

#[test]
fn a_block_with_no_end_is_undone_where_everyone_needs_a_key() {
    let stack = "@include common-auth\nauth [success=ok default=die] pam_u2f.so\n";
    let folder = guarded(stack);
    folder.write("login", &folder.read("login").replace(END, ""));
    folder.undo(None);
    assert_eq!(folder.read("login"), stack);
}
