//! `setup` and `doctor`, with the real module and the real programs.

use mousedyn_model::device::Kind;
use mousedyn_tests::order::Shape;

use crate::machine::{AS_ALICE, GREETING, MODULE, Machine, sudo_prompt};

/// Runs a command to which SELinux looks permissive, with 0, or enforcing.
fn with_selinux(mode: u8, command: &str) -> String {
    format!(
        "unshare -m sh -ec 'mount -t tmpfs none /sys/fs; mkdir /sys/fs/selinux
        echo {mode} >/sys/fs/selinux/enforce; {command}'"
    )
}

#[test]
fn under_selinux_a_door_enforces_only_after_the_task_has_worked_there() {
    let mut machine = Machine::installed();
    machine.import(&[Kind::Mouse]);
    machine.plug(Shape::Mouse);
    machine.sh(&with_selinux(0, "mousedyn setup --dry-run"));
    for before in ["true", "mousedyn setup --audit --yes"] {
        let (status, said) =
            machine.run(&with_selinux(1, &format!("{before}; mousedyn setup --yes")));
        assert!(
            status == 2 && said.contains("not yet worked at login"),
            "{said}"
        );
    }
    machine.sh("mousedyn setup --audit --yes --service su");
    machine.admit_owner();
    let said = machine.sh(&with_selinux(1, "mousedyn setup --yes"));
    assert!(said.contains("su is left out: SELinux"), "{said}");
    machine.sh("cd /etc/pam.d; grep 'nouserok$' login; grep 'audit$' su");
}

#[test]
fn after_an_upgrade_faillock_skips_no_task_and_a_locked_account_sees_none() {
    let mut machine = Machine::installed();
    machine.import(&[Kind::Mouse]);
    machine.plug(Shape::Mouse);
    machine.copy("tests/stacks/released", "/run/released");
    machine.copy("tests/stacks/faillock", "/run/faillock-layouts");
    machine.sh("cd /etc/pam.d; cat /run/released/debian >login
        sed 's/faillock.so/& deny=1 nodelay/' /run/faillock-layouts/authsucc >common-auth");
    let (status, output) = machine.run("mousedyn doctor");
    assert!(status == 1 && output.contains("password alone"), "{output}");
    machine.sh("mousedyn upgrade; mousedyn doctor");
    assert_eq!(machine.sh("mousedyn upgrade"), "");

    machine.password("bob");
    assert!(machine.is_admitted());
    machine.password("alice");
    machine.wait_for(GREETING);
    machine.log_out();
    machine.sh("faillock --user alice --reset");
    machine.start_service("login", "alice", "answer=wrong auth");
    machine.result();
    machine.password("alice");
    let is_admitted = machine.is_admitted();
    machine.sh("faillock --user alice --reset");
    assert!(!is_admitted);
    machine.assert_logged("no task");
}

#[test]
fn the_login_forms_of_sudo_and_su_get_the_task_too_and_are_given_back() {
    let mut machine = Machine::installed();
    machine.import(&[Kind::Mouse]);
    machine.plug(Shape::Mouse);
    machine.guard("sudo", "nouserok");
    let (status, output) = machine.run("mousedyn doctor");
    assert!(status == 1 && output.contains("opens sudo-i"), "{output}");
    machine.sh("cp /root/pam.d/sudo /etc/pam.d
        for name in sudo su; do mousedyn setup --yes --force --service $name; done
        mousedyn doctor");
    for (command, prompt) in [("sudo -ki", sudo_prompt()), ("su -l alice", "Password:")] {
        machine.log_out();
        machine.password("alice");
        assert!(machine.is_admitted());
        machine.type_text(&format!("clear\n{command}\n"));
        machine.wait_until("a clear screen", |screen| !screen.contains("login:"));
        machine.answer(prompt, "secret");
        machine.wait_for(GREETING);
        machine.key(&["ctrl", "c"]);
    }
    machine.sh(
        "for name in sudo su; do mousedyn setup --undo --yes --service $name; done
        diff -r -x '*.before-mousedyn' /root/pam.d /etc/pam.d
        test ! -e /etc/security/mousedyn.gate",
    );
}

#[test]
fn repeating_the_roll_out_weakens_nothing() {
    let mut machine = Machine::installed();
    machine.import(&[Kind::Mouse]);
    machine.sh("mousedyn setup --dry-run; diff -r /root/pam.d /etc/pam.d");
    let said = machine.sh("mousedyn setup --yes --diff");
    assert!(
        said.contains("] pam_mousedyn.so nouserok")
            && said.contains("still opens: physlock, su, su -l, sudo"),
        "{said}"
    );
    assert_eq!(machine.sh("mousedyn setup --yes"), "Nothing to change.\n");
    let said = machine.sh("mousedyn setup --audit --yes; grep 'nouserok$' /etc/pam.d/login");
    assert!(said.contains("add --weaken"), "{said}");
    machine.sh("mousedyn setup --audit --weaken --yes; grep 'nouserok audit$' /etc/pam.d/login");
}

#[test]
fn setup_refuses_what_would_lock_someone_out() {
    let mut machine = Machine::installed();
    let refuses = |machine: &mut Machine, command: &str, reason: &str| {
        let (status, output) = machine.run(command);
        assert!(status == 2 && output.contains(reason), "{output}");
        machine.sh("diff -r /root/pam.d /etc/pam.d");
    };
    refuses(&mut machine, "mousedyn setup --yes", "nobody has enrolled");
    machine.sh(
        r#"echo 'require-enrollment = ["bob"]' >/etc/security/mousedyn.toml
        mousedyn setup --dry-run | grep 'whoever enrolls'"#,
    );
    machine.import(&[Kind::Mouse]);
    for (command, reason) in [
        ("mousedyn setup", "add --yes"),
        ("mousedyn setup --yes --service chsh", "--force"),
        ("mousedyn setup --yes --service sshd", "over ssh"),
        (
            "mousedyn setup --yes --force --service common-auth",
            "shared with",
        ),
        (
            "mousedyn setup --yes --force --service ../passwd",
            "no such service",
        ),
        ("setpriv --reuid alice mousedyn setup --yes", "needs root"),
        // With processes of its own, it sees no getty.
        (
            "unshare --pid --fork --mount-proc mousedyn setup --yes",
            "no getty",
        ),
        (
            &format!(
                "mv {MODULE} /run; mousedyn setup --yes; status=$?; mv /run/pam_mousedyn.so {MODULE}; exit $status"
            ),
            "not installed",
        ),
    ] {
        refuses(&mut machine, command, reason);
    }
    machine.sh("mousedyn setup --yes --service sudo; grep pam_mousedyn /etc/pam.d/sudo");
}

#[test]
fn doctor_names_each_fault() {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    let stack = |lines: &str| format!("printf '{lines}\n' >/etc/pam.d/login");
    for (fault, words) in [
        ("true".to_owned(), "no pointer is connected"),
        (stack("@include common-auth"), "no line in /etc/pam.d"),
        (
            stack("auth sufficient pam_unix.so\nauth required pam_mousedyn.so"),
            "never runs",
        ),
        (
            stack("auth sufficient pam_mousedyn.so\n@include common-auth"),
            "the only factor",
        ),
        (
            stack("@include common-auth\nauth optional pam_mousedyn.so"),
            "turns nobody away",
        ),
        (
            stack("auth required pam_unix.so\nauth required pam_mousedyn.so"),
            "a wrong password reaches",
        ),
        (
            stack("@include common-auth\nauth required pam_mousedyn.so nouserokay"),
            "`nouserokay`",
        ),
        (
            "echo 'auth include login' >/etc/pam.d/swaylock".to_owned(),
            "swaylock gets the task from",
        ),
        (
            "echo timeout >/etc/security/mousedyn.toml".to_owned(),
            "mousedyn.toml cannot be used",
        ),
        ("chmod 755 /var/lib/mousedyn".to_owned(), "chmod 700"),
        ("rm -r /var/lib/mousedyn".to_owned(), "mkdir -m 700"),
    ] {
        machine.sh(&fault);
        let (status, output) = machine.run("mousedyn doctor");
        let mut problems = output
            .lines()
            .filter(|line| !line.starts_with("ok") && !line.starts_with("note"));
        assert!(
            status == 1 && problems.any(|line| line.contains(words)),
            "{words}: {output}"
        );
    }
    machine.sh("mkdir -m700 /var/lib/mousedyn");
    let (_, output) = machine.run(&with_selinux(1, "mousedyn doctor"));
    assert!(
        output.contains("restorecon -R /var/lib/mousedyn`"),
        "{output}"
    );
}

#[test]
fn without_systemd_a_locker_that_uses_login_is_named_and_not_shut() {
    let mut machine = Machine::installed();
    machine.import(&[Kind::Mouse]);
    machine.plug(Shape::Mouse);
    let said = machine.sh("mousedyn setup --yes");
    assert!(said.contains("uses the service login"), "{said}");
    let unlock = |machine: &mut Machine, who: &str, steps: &str| {
        let said = machine.sh(&format!("{who} pam-client /etc/pam.d login {steps} auth"));
        said.ends_with("auth=0\n")
    };
    assert!(unlock(&mut machine, AS_ALICE, "alice answer=secret"));
    assert!(unlock(
        &mut machine,
        "setpriv --reuid bob",
        "bob answer=secret"
    ));
    assert!(!unlock(&mut machine, AS_ALICE, "alice answer=wrong"));
    machine.password("alice");
    machine.wait_for(GREETING);
    machine.log_out();
    // With systemd, a socket that is missing is an error like any other.
    let with_systemd = format!(
        "unshare -m sh -c 'mount -t tmpfs none /run; mkdir -p /run/systemd/system; exec \"$@\"' sh {AS_ALICE}"
    );
    assert!(!unlock(&mut machine, &with_systemd, "alice answer=secret"));
}
