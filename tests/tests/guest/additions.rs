//! A secret path, typing and gaze: each is enrolled with the command, and meets `login`.

use mousedyn_model::device::Kind;
use mousedyn_tests::order::{Hand, Order, Shape, Talents};
use mousedyn_tests::people::{self, OWNER, STRANGER};

use crate::disks::fill_the_disk;
use crate::machine::{AUTH_ERR, Machine, PROMPT};

const PATH: &str = "1: 8 3: 4 9 2: 7 5";

/// Alice had a touchpad with no additions, and now enrolls a mouse with these.
fn enrolled(options: &str, talents: &Talents, prepare: &str) -> Machine {
    let mut machine = Machine::enrolled(&[Kind::Touchpad]);
    machine.plug(Shape::Mouse);
    machine.order(&Order::Become(talents.clone()));
    machine.sh(prepare);
    machine.start_command(&format!("mousedyn enroll alice --rounds 3 {options}"));
    machine.play(Hand::of(OWNER));
    let result = machine.result();
    assert!(
        result.contains("The touchpad template has less than that")
            && result.ends_with("status=0\n"),
        "{result}"
    );
    assert!(people::codes(&result).is_empty());
    machine
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_secret_path_admits_its_owner_on_a_full_disk_too_and_is_not_taken_twice() {
    let knowing = Talents {
        path: PATH.to_owned(),
        ..Talents::default()
    };
    let mut machine = enrolled("--secret", &knowing, "true");
    machine.admit_owner();

    fill_the_disk(&mut machine);
    machine.match_owner();
    machine.start("", "auth");
    machine.play(Hand::Again);
    assert!(machine.result().ends_with(AUTH_ERR));
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn typing_and_gaze_admit_the_owner_and_not_a_stranger_and_a_lost_tracker_leads_to_a_code() {
    let talents = |typist, eyes| Talents {
        path: String::new(),
        typist,
        eyes,
    };
    let owner = talents(Some(OWNER), Some(OWNER));
    let prepare = r#"echo 'gaze-device = "eyes"' >/etc/security/mousedyn.toml
        printf 'keycode 44 = b\nkeycode 48 = z\n' | loadkeys -C /dev/tty1"#;
    let mut machine = enrolled("--typing --gaze", &owner, prepare);
    machine.admit_owner();
    assert!(
        machine.screen().ends_with("alice@guest:~$"),
        "the phrase reached the shell"
    );

    machine.order(&Order::Become(talents(Some(STRANGER), Some(STRANGER))));
    assert!(!machine.admits(Hand::of(STRANGER)));
    machine.sh("mousedyn reset alice");

    machine.order(&Order::Become(owner));
    machine.password("alice");
    machine.begin(1);
    machine.order(&Order::Become(talents(Some(OWNER), None)));
    machine.wait_for("cannot read the gaze tracker");
    machine.answer(PROMPT, "");
    assert!(!machine.is_admitted());
    machine.password("alice");
    machine.wait_for("cannot find the gaze tracker");
    assert_eq!(machine.failed_tries(), 0);
    machine.sh(r"printf 'keycode 44 = z\nkeycode 48 = b\n' | loadkeys -C /dev/tty1");
}

#[test]
fn the_bridge_makes_a_device_that_is_no_pointer_and_goes_with_the_tracker() {
    let mut machine = Machine::installed();
    // A mock tracker on the guest's own loopback.
    machine.sh(r#"(for n in $(seq 600); do
            printf '<REC TIME="%s" BPOGX="0.25" BPOGY="0.5" BPOGV="1"/>\r\n' $n; sleep .1
        done | busybox nc -l -p 14242 >/dev/null) &
        until grep -q :37A2 /proc/net/tcp*; do sleep .2; done"#);
    machine.start_command("mousedyn gaze-bridge --tracker 127.0.0.1:14242");
    let sample = machine.sh(r#"until grep -q 'mousedyn gaze' /proc/bus/input/devices; do test ! -e /run/result; sleep .2; done
        node=$(grep -A4 'mousedyn gaze' /proc/bus/input/devices | grep -o 'event[0-9]*')
        head -c240 /dev/input/$node | od -An -v -w24 -tu2 | cut -c49- | tr -s ' '"#);
    assert!(sample.contains(" 3 40 "), "no sample counter in {sample}");
    assert!(
        machine
            .run("mousedyn doctor")
            .1
            .contains("no pointer is connected")
    );
    machine.sh("pkill -f '^busybox nc'");
    assert!(machine.result().ends_with("status=2\n"));
    machine.sh("! grep 'mousedyn gaze' /proc/bus/input/devices");
}
