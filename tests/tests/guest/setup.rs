//! `setup` and `doctor`, against what libpam really does.

use std::fs;

use mousedyn_model::device::Kind;
use mousedyn_tests::order::Shape;
use mousedyn_tests::repository;

use crate::machine::{MODULE, Machine, PROMPT, SUCCESS};

/// The stack's verdict, and whether it came to our module. With broken settings, the module asks
/// for a code in place of the task.
fn verdict(machine: &mut Machine, service: &str, user: &str, answers: &str) -> (bool, bool) {
    let answers = answers.split(' ').map(|answer| format!("answer={answer} "));
    machine.sh("echo broken >/etc/security/mousedyn.toml");
    machine.start_service(service, user, &(answers.collect::<String>() + "auth"));
    let result = machine.result();
    machine.sh("rm /etc/security/mousedyn.toml");
    (result.ends_with(SUCCESS), result.contains(PROMPT))
}

#[test]
fn on_each_family_the_task_follows_only_a_right_password_and_lockers_keep_working() {
    for family in ["debian", "fedora", "arch"] {
        let mut machine = Machine::installed();
        machine.import(&[Kind::Mouse]);
        machine.plug(Shape::Mouse);
        machine.copy(&format!("tests/stacks/{family}"), "/etc/pam.d");
        machine.sh(
            "cd /etc/pam.d; echo 'auth include login' >swaylock; cp login /run/before
            mousedyn setup --dry-run; cmp login /run/before",
        );
        let said =
            machine.sh("mousedyn setup --yes; cmp /etc/pam.d/login.before-mousedyn /run/before");
        assert!(
            said.contains("+auth required pam_mousedyn.so nouserok")
                && said.contains("still opens: ssh, su, sudo"),
            "{said}"
        );
        assert_eq!(machine.sh("mousedyn setup --yes"), "Nothing to change.\n");
        machine.sh("mousedyn doctor");
        let code = machine.codes[0].clone();
        for (service, user, answers, expected) in [
            ("login", "alice", format!("wrong {code}"), (false, false)),
            ("login", "alice", "secret wrong".to_owned(), (false, true)),
            ("login", "alice", format!("secret {code}"), (true, true)),
            ("login", "bob", "secret".to_owned(), (true, false)),
            ("login", "bob", "wrong".to_owned(), (false, false)),
            ("swaylock", "alice", "secret".to_owned(), (true, false)),
            ("swaylock", "alice", "wrong".to_owned(), (false, false)),
        ] {
            assert_eq!(
                verdict(&mut machine, service, user, &answers),
                expected,
                "{family} {service} {user} {answers}"
            );
        }
        machine.sh("mousedyn setup --undo --yes; cmp /etc/pam.d/login /run/before; test ! -e /etc/security/mousedyn.gate");
    }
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
    machine.import(&[Kind::Mouse]);
    for (command, reason) in [
        ("mousedyn setup", "add --yes"),
        ("mousedyn setup --yes --service sudo", "--force"),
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
    machine.sh("mousedyn setup --yes --force --service sudo; grep pam_mousedyn /etc/pam.d/sudo");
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
            "swaylock includes the task",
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
    let selinux =
        "mount -t tmpfs none /sys/fs; mkdir /sys/fs/selinux; echo 1 >/sys/fs/selinux/enforce";
    let output = machine
        .run(&format!(
            "mkdir -m700 /var/lib/mousedyn; unshare -m sh -c '{selinux}; mousedyn doctor'"
        ))
        .1;
    assert!(output.contains("semanage fcontext"), "{output}");
}

#[test]
fn the_examples_in_the_man_page_do_what_they_say() {
    let page = fs::read_to_string(repository().join("etc/man/pam_mousedyn.8")).unwrap();
    let examples = page.split(".EX\n").filter(|rest| rest.starts_with("auth"));
    let examples: Vec<_> = examples
        .map(|rest| rest.split(".EE").next().unwrap())
        .collect();
    let [plain, key, group, own] = examples[..] else {
        panic!("the examples have changed");
    };
    let (task, past, refused) = ((false, true), (true, false), (false, false));
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    machine.sh("groupadd -f nomouse");
    // The guest has no security key, so pam_permit and pam_deny stand in for one.
    for (stack, before, service, user, expected) in [
        (plain.to_owned(), "true", "login", "alice", task),
        (plain.to_owned(), "true", "login", "bob", past),
        (key.replace("u2f", "permit"), "true", "login", "alice", past),
        (key.replace("u2f", "deny"), "true", "login", "alice", task),
        (key.replace("u2f", "deny"), "true", "login", "bob", refused),
        (
            group.to_owned(),
            "gpasswd -M '' nomouse",
            "login",
            "alice",
            task,
        ),
        (
            group.to_owned(),
            "gpasswd -M alice nomouse",
            "login",
            "alice",
            past,
        ),
        (own.to_owned(), "true", "login", "alice", task),
        (own.to_owned(), "true", "swaylock", "alice", past),
    ] {
        machine.sh(&format!("{before}; echo '{stack}' >/etc/pam.d/{service}"));
        assert_eq!(
            verdict(&mut machine, service, user, "secret"),
            expected,
            "{stack}{user}"
        );
        if expected == past {
            assert_eq!(
                verdict(&mut machine, service, user, "wrong"),
                refused,
                "{stack}{user}"
            );
        }
    }
}

#[test]
fn export_carries_templates_and_leaves_codes_and_counts_behind() {
    let mut machine = Machine::enrolled(&[Kind::Mouse, Kind::Touchpad]);
    let exported = machine
        .sh("mousedyn export --output /run/all.toml; stat -c %a /run/all.toml; cat /run/all.toml");
    assert!(
        exported.starts_with("600\n")
            && !exported.contains("salt")
            && !exported.contains("counted")
    );
    assert!(
        machine
            .sh("mousedyn import /run/all.toml")
            .starts_with("Kept")
    );
    machine
        .sh("cp /var/lib/mousedyn/alice/mouse.template.toml /run/template; mousedyn remove alice");
    let (status, output) = machine.run("sed '0,/\"alice\"/!s/\"alice\"/\"carol\"/' /run/all.toml >/run/bad.toml; mousedyn import /run/bad.toml");
    assert!(status == 2 && output.contains("carol"), "{output}");
    assert_eq!(machine.sh("mousedyn list"), "");
    let imported = machine.sh("mousedyn import /run/all.toml; cmp /var/lib/mousedyn/alice/mouse.template.toml /run/template");
    assert!(imported.contains("Recovery codes") && !imported.contains(&machine.codes[0]));
    let listed = machine.sh("mousedyn remove alice --device mouse >/dev/null; mousedyn list");
    assert_eq!(
        listed.split_whitespace().collect::<Vec<_>>(),
        ["alice", "touchpad"]
    );
    assert_eq!(machine.run("mousedyn remove alice --device touchpad").0, 2);

    let quiet =
        machine.sh("mousedyn remove alice >/dev/null; mousedyn import --no-codes /run/all.toml");
    assert!(
        quiet.lines().all(|line| line.starts_with("Imported")),
        "{quiet}"
    );
    assert_eq!(machine.status()["recovery_codes_left"], 0);
}
