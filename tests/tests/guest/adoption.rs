//! From the package to a protected login, and the two ways to a first enrollment.

use std::fs;
use std::time::Instant;

use mousedyn_tests::guest::Display;
use mousedyn_tests::order::{Hand, Hardware, Shape};
use mousedyn_tests::people::{self, OWNER, STRANGER};
use mousedyn_tests::repository;

use crate::machine::{ALICE, AS_ALICE, Machine, SHELL};

#[test]
#[ignore = "slow: `make guest` runs it"]
fn the_readme_leads_from_the_package_to_a_protected_login() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let blocks = readme
        .split("```")
        .filter(|block| block.contains("sudo mousedyn setup"));
    let lines = blocks
        .filter_map(|block| block.strip_prefix("sh\n"))
        .flat_map(str::lines);
    let commands: Vec<_> = lines
        .filter_map(|line| line.split(" #").next())
        .map(str::trim)
        .collect();
    let ["make deb", install, enroll, trial, rates, enforce, undo] = commands[..] else {
        panic!("the README has changed: {commands:?}");
    };
    let mut machine = Machine::bare(Display::Text);
    machine.copy("target/tested/deb", "/home/alice/target/deb");
    machine.sh("chown -R alice /home/alice");
    // 3200 dpi, so that a login works only with the speed that the warm-up found.
    machine.plug(Hardware {
        counts_per_pixel: 4.0,
        ..Shape::Mouse.into()
    });

    machine.password("alice");
    machine.answer(SHELL, install);
    machine.answer("password for alice", "secret");
    machine.wait_until("the install", |screen| {
        screen.contains("Setting up mousedyn") && screen.ends_with(SHELL)
    });
    machine.sh("diff -r /root/pam.d /etc/pam.d; test $(stat -c %a /var/lib/mousedyn) = 700");

    machine.type_text(&format!("{enroll}\n"));
    machine.wait_for("Move the mouse");
    let began = Instant::now();
    machine.play_until(Hand::of(OWNER), "enough to begin");
    println!("{:.0?} to the offer to stop", began.elapsed());
    assert_ne!(machine.sh("fgconsole").trim(), "1");
    assert_eq!(machine.sh("mousedyn list"), "");
    machine.confirm("enough to begin");
    let screen = machine.wait_until("the codes", |screen| people::codes(screen).len() == 8);
    assert!(screen.contains("Enrolled alice with the mouse"), "{screen}");

    machine.wait_for("--audit");

    set_up(&mut machine, trial);
    let (status, said) = machine.run("mousedyn setup --yes");
    assert!(
        status != 0 && said.contains("enroll alice --rounds 8"),
        "{said}"
    );
    for _ in 0..3 {
        for _ in 0..4 {
            assert!(machine.admits(Hand::of(OWNER)));
        }
        machine.sh("date -s tomorrow");
    }
    machine.assert_logged("(audit only)");
    let status = machine.status();
    assert!(status["devices"][0]["progress"].is_null(), "{status}");
    assert!(
        status["devices"][0]["password_lessons"].as_u64() >= Some(9),
        "{status}"
    );
    machine.type_text(&format!("{rates}\n"));
    machine.answer("password for alice", "secret");
    machine.wait_for("Keep the trial going: it takes");

    set_up(&mut machine, enforce);
    assert!(!machine.admits(Hand::of(STRANGER)));
    machine.sh("mousedyn reset alice");
    machine.admit_owner();
    machine.assert_logged("user alice: matched with the mouse");

    machine.type_text("sudo -v\n");
    machine.answer("password for alice", "secret");
    set_up(&mut machine, undo);
    machine.password("alice");
    assert!(machine.is_admitted());
}

/// sudo remembers the password by now.
fn set_up(machine: &mut Machine, command: &str) {
    machine.wait_until("the shell", |screen| screen.ends_with(SHELL));
    machine.type_text(&format!("clear\n{command}\n"));
    machine.answer("Make this change?", "y");
    machine.wait_until("the change", |screen| screen.ends_with(SHELL));
}

#[test]
fn a_package_guards_login_with_the_first_releases_store_through_an_upgrade_until_it_is_removed() {
    let mut machine = Machine::bare(Display::Text);
    machine.copy("target/tested/deb", "/tmp/deb");
    machine.sh(
        "dpkg -i /tmp/deb/mousedyn_*.deb; diff -r /root/pam.d /etc/pam.d
        mkdir -m700 /var/lib/mousedyn/alice",
    );
    machine.copy("common/store/tests/formats/1", ALICE);
    machine.sh(&format!(
        "rm {ALICE}/touchpad.*; mousedyn setup --yes; cp /etc/pam.d/login /tmp/guarded
        dpkg -i /tmp/deb/mousedyn_*.deb; cmp /tmp/guarded /etc/pam.d/login"
    ));
    // That store has a pointer speed of 0.5.
    machine.plug(Hardware {
        counts_per_pixel: 2.0,
        ..Shape::Mouse.into()
    });
    machine.admit_owner();
    machine.assert_logged("user alice: matched with the mouse");

    machine
        .sh("dpkg -r mousedyn; cmp /root/pam.d/login /etc/pam.d/login; ls /var/lib/mousedyn/alice");
    machine.password("alice");
    assert!(machine.is_admitted());
    machine.sh("dpkg -P mousedyn; diff -r /root/pam.d /etc/pam.d; test ! -e /var/lib/mousedyn");
}

#[test]
fn another_packages_upgrade_tells_of_a_lost_guard_and_removal_opens_a_running_locker() {
    let mut machine = Machine::bare(Display::Text);
    machine.copy("target/tested/deb", "/tmp/deb");
    machine.sh("dpkg -i /tmp/deb/mousedyn_*.deb");
    machine.import(&[mousedyn_model::device::Kind::Mouse]);
    let install = |machine: &mut Machine, version: u32, folder: &str, conffiles: &str| {
        machine.sh(&format!(
            "cd /tmp; rm -rf p; mkdir -p p/DEBIAN p{folder}
            printf '# {version}\\n@include common-auth\\n' >p{folder}/locker; echo {conffiles} >p/DEBIAN/conffiles
            printf '%s\\n' 'Package: locker' 'Version: {version}' 'Architecture: all' 'Maintainer: x' 'Description: x' >p/DEBIAN/control
            dpkg-deb -b p p.deb; dpkg --force-confnew -i p.deb 2>&1"
        ))
    };
    let (path, guard) = (
        "/etc/pam.d/locker",
        "mousedyn setup --yes --force --service locker",
    );
    let said = install(&mut machine, 1, "/etc/pam.d", path);
    assert!(!said.contains("WARNING"), "{said}");
    let moved = format!("remove-on-upgrade {path}");
    for (version, folder, conffiles) in [(2, "/etc/pam.d", path), (3, "/usr/lib/pam.d", &moved)] {
        machine.sh(guard);
        let said = install(&mut machine, version, folder, conffiles);
        assert!(said.contains("WARNING: locker was guarded"), "{said}");
    }

    let said = machine.sh(&format!(
        "{guard}; mkfifo -m666 /tmp/locked /tmp/removed
        {AS_ALICE} pam-client /etc/pam.d locker alice answer=secret auth \
            'run=echo >/tmp/locked; cat /tmp/removed' answer=wrong auth answer=secret auth >/tmp/said &
        cat /tmp/locked; dpkg -P mousedyn; echo >/tmp/removed; wait $!; grep ^auth= /tmp/said"
    ));
    assert!(said.ends_with("auth=4\nauth=7\nauth=0\n"), "{said}");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_user_who_must_enroll_does_so_at_first_login_in_spite_of_the_alarm() {
    let mut machine = Machine::installed();
    machine.import(&[mousedyn_model::device::Kind::Tablet]);
    machine.plug(Shape::Mouse);
    machine.sh(r#"mousedyn setup --yes; echo 'require-enrollment = ["@bob"]' >/etc/security/mousedyn.toml"#);

    machine.password("bob");
    machine.wait_for("requires a second factor");
    machine.key(&["esc"]);
    machine.wait_until("a fresh prompt", |screen| {
        screen.contains("You must enroll") && screen.ends_with("guest login:")
    });

    machine.password("bob");
    machine.answer("requires a second factor", "");
    machine.play_to("Your recovery codes");
    let codes = people::codes(&machine.wait_for("I have written them down"));
    machine.confirm("I have written them down");
    assert!(machine.is_admitted());

    machine.password("bob");
    machine.give_code(&codes[0]);
    machine.pass_menu();
}
