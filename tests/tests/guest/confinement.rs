//! What the root processes can still do once they have confined themselves, as tried from inside.

use std::process::Command;

use mousedyn_model::device::Kind;
use mousedyn_tests::{built, repository};

use crate::machine::{Machine, SUCCESS};

const EVERYTHING: &str = "read-shadow chmod-shadow chmod-folder write-pam.d add-to-pam.d read-disk \
    write-input read-memory shell ptrace socket signal signal-by-file chown read-input see-processes ";
const PROBE: &str = "REPORTS=/run/mousedyn-auth LD_PRELOAD=/tmp/probe.so";
const ITS_WORK: &str = "read-input see-processes ";

#[test]
fn it_reads_no_shadow_writes_no_pam_d_and_starts_no_shell() {
    let mut machine = with_probe();
    assert_eq!(left_after_a_login(&mut machine, "", ""), ITS_WORK);
    let said = machine.run("mousedyn doctor").1;
    assert!(said.contains("mousedyn-auth confines itself"), "{said}");
}

#[test]
fn it_still_sees_its_callers_where_proc_hides_processes() {
    let mut machine = with_probe();
    let hide = |how| format!("mount -t proc -o gid=26,hidepid={how} proc /proc");
    let left = left_after_a_login(&mut machine, &hide("invisible"), "");
    assert_eq!(left, ITS_WORK);
    let left = left_after_a_login(&mut machine, &hide("ptraceable"), "");
    assert!(
        left.ends_with(ITS_WORK) && !left.contains("shell"),
        "{left}"
    );
}

#[test]
fn without_landlock_and_seccomp_login_works_and_doctor_says_so() {
    let mut machine = with_probe();
    let left = left_after_a_login(&mut machine, "", "LACKING=1");
    assert!(left.contains("shell") && !left.contains("chown"), "{left}");
    let (_, said) = machine.run(&format!("LACKING=1 {PROBE} mousedyn doctor"));
    for gap in ["open any file: Landlock is missing", "make any system call"] {
        let note = format!("note     mousedyn-auth can {gap}");
        assert!(said.contains(&note), "{said}");
    }
}

/// With no unit around it, which would hide /etc/shadow and the disks too.
#[test]
fn the_watch_can_read_and_start_programs_but_changes_nothing_of_the_system() {
    let mut machine = with_probe();
    let service = built("mousedyn-watchd");
    std::fs::copy(service, machine.share().join("mousedyn-watchd")).unwrap();
    machine.sh(
        r#"install /host/mousedyn-watchd /tmp; mkdir -m700 /run/mousedyn-watch /var/lib/mousedyn-watch
        echo 'users = ["alice"]' >/etc/security/mousedyn-watch.toml
        REPORTS=/run/mousedyn-watch LD_PRELOAD=/tmp/probe.so /tmp/mousedyn-watchd >/tmp/said &
        until test -e /run/mousedyn-watch/status.toml; do kill -0 $!; sleep .2; done
        kill -USR1 $!; wait $! || true"#,
    );
    assert_eq!(machine.sh("cat /run/mousedyn-watch/before"), EVERYTHING);
    let left = machine.sh("cat /run/mousedyn-watch/after");
    assert_eq!(
        left,
        format!("read-shadow read-disk shell socket {ITS_WORK}")
    );
}

fn with_probe() -> Machine {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o"]);
    compiler.arg(machine.share().join("probe.so"));
    compiler.arg(repository().join("tests/tests/guest/probe.c"));
    assert!(compiler.status().unwrap().success());
    machine.sh("cp /host/probe.so /usr/libexec/mousedyn-auth /tmp
        mkdir -pm700 /run/mousedyn-auth; touch /run/mousedyn-auth/spare
        echo 'auth required pam_mousedyn.so' >/etc/pam.d/alone");
    machine
}

/// Admits alice with a code, and gives the probe's attempts that succeeded at the end.
fn left_after_a_login(machine: &mut Machine, mounts: &str, variables: &str) -> String {
    let code = machine.codes.pop().unwrap();
    let start = format!("#!/bin/sh\n{variables} {PROBE} exec /tmp/mousedyn-auth");
    machine.put("probed", &start);
    let said = machine.sh(&format!(
        "install /host/probed /tmp; rm -f /run/mousedyn-auth/before /run/mousedyn-auth/after
        unshare --mount sh -ec '{mounts}
            mount --bind /tmp/probed /usr/libexec/mousedyn-auth
            pam-client /etc/pam.d alone alice rhost=far answer={code} auth'"
    ));
    assert!(said.contains(SUCCESS), "{said}");
    assert_eq!(machine.sh("cat /run/mousedyn-auth/before"), EVERYTHING);
    machine.sh("cat /run/mousedyn-auth/after")
}
