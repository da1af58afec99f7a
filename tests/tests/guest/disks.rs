//! The store on ext4: full, read-only, and cut off in the middle of a write.

use mousedyn_model::device::Kind;
use mousedyn_tests::order::Hand;

use crate::machine::{AUTH_ERR, Machine, SUCCESS};

/// The store on a small disk of its own, which writes nothing back unless asked to.
const OWN_DISK: &str = "cp -a /var/lib/mousedyn /run/store; rm -f /run/disk; truncate -s 12M /run/disk
    mkfs.ext4 -q -m0 /run/disk; mount -o loop,commit=600 /run/disk /var/lib/mousedyn
    rmdir /var/lib/mousedyn/lost+found; cp -a /run/store/. /var/lib/mousedyn; rm -r /run/store; sync";

pub fn fill_the_disk(machine: &mut Machine) {
    machine.sh(OWN_DISK);
    machine.sh("cd /var/lib/mousedyn; cat /dev/zero >.filler || true; sync
        for n in $(seq 9999); do echo >.filler$n || break; done");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_kill_at_any_point_of_saving_leaves_a_whole_enrollment_or_none() {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    for (before, check) in [
        ("true", "test -e /var/lib/mousedyn/alice"),
        ("rm -rf /var/lib/mousedyn/alice", "true"),
    ] {
        let kills = machine.sh(&format!(
            "for call in pwrite64 renameat; do for n in $(seq 20); do
                {before}
                strace -qq -o /dev/null -e trace=$call -e inject=$call:signal=KILL:when=$n \
                    mousedyn import --replace /host/alice.toml >/dev/null && break
                echo killed; {check}
                mousedyn status >/run/status; grep -Eq 'Nobody|8 left' /run/status
                if grep problem /run/status; then exit 1; fi
            done; done 2>/dev/null"
        ));
        assert!(kills.lines().count() >= 4, "{kills}");
    }
}

#[test]
fn a_kill_at_any_point_of_spending_never_lets_a_code_work_twice() {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    assert!(machine.try_code(7).ends_with(SUCCESS));
    let points = [
        ("pwrite64", 1),
        ("fdatasync", 1),
        ("pwrite64", 2),
        ("fdatasync", 2),
    ];
    for (index, (call, n)) in points.into_iter().enumerate() {
        let code = machine.codes[index].clone();
        let output = machine.sh(&format!(
            "strace -f -qq -o /dev/null -e inject={call}:signal=KILL:when={n} \
             pam-client /etc/pam.d alone alice rhost=far answer={code} auth"
        ));
        assert!(output.ends_with("auth=4\n"), "{call} {n}: {output}");
        // Only a kill before the first write leaves the code unspent.
        assert_eq!(machine.try_code(index).ends_with(SUCCESS), index == 0);
        assert!(machine.try_code(index).ends_with(AUTH_ERR));
    }
}

#[test]
fn a_power_cut_loses_no_template_no_try_and_no_spent_code() {
    let mut machine = Machine::new();
    machine.sh(OWN_DISK);
    machine.sh("mousedyn import --replace /host/alice.toml");
    assert!(machine.try_code(0).ends_with(SUCCESS));
    machine.start("", "auth");
    machine.spend_a_try();
    // The copy has only what the kernel has been made to write to the disk.
    machine.sh("cp /run/disk /run/cut");
    machine.key(&["ctrl", "c"]);
    machine.result();
    machine.sh("umount /var/lib/mousedyn; mount -o loop /run/cut /var/lib/mousedyn");
    let status = machine.status();
    assert_eq!(
        (&status["failed_tries"], &status["recovery_codes_left"]),
        (&1.into(), &7.into())
    );
    assert_eq!(status["problems"], serde_json::json!([]));
}

#[test]
fn a_full_disk_admits_the_owner_or_a_code_but_no_replay_and_a_read_only_one_nobody() {
    let mut machine = Machine::new();
    fill_the_disk(&mut machine);
    machine.start("max-tries=3", "auth setcred");
    machine.finish_as_owner();
    machine.assert_logged("No space left");
    machine.start("", "auth");
    machine.play(Hand::Again);
    assert!(machine.result().ends_with(AUTH_ERR));
    machine.assert_logged("refused: did not match");
    assert!(machine.try_code(0).ends_with(SUCCESS));
    assert!(machine.try_code(0).ends_with(AUTH_ERR));
    assert_eq!(machine.status()["problems"], serde_json::json!([]));

    machine.sh("mount -o remount,ro /var/lib/mousedyn");
    let result = machine.try_code(1);
    assert!(
        result.contains("boot prompt") && result.ends_with(AUTH_ERR),
        "{result}"
    );
}
