//! A secret path, typing and gaze: each is enrolled with the command, and meets `login`.

use mousedyn_model::device::Kind;
use mousedyn_tests::order::{Hand, Order, Shape, Talents};
use mousedyn_tests::people::{self, OWNER, STRANGER};

use crate::machine::{ALICE, Machine, PROMPT};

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
        result.contains("The touchpad has less than that") && result.ends_with("status=0\n"),
        "{result}"
    );
    assert!(people::codes(&result).is_empty());
    machine
}

#[test]
fn a_secret_path_needs_both_the_path_and_the_hand_and_does_not_say_which_failed() {
    let knowing = |path: &str| Talents {
        path: path.to_owned(),
        ..Talents::default()
    };
    let mut machine = enrolled("--secret", &knowing(PATH), "true");
    machine.admit_owner();
    let stored = machine.sh(&format!(
        "cd {ALICE}; test ! -e seen.toml; cat mouse.* | cut -d' ' -f1"
    ));
    let keys: Vec<_> = stored.split_whitespace().collect();
    assert_eq!(
        keys,
        [
            "version",
            "device",
            "speed",
            "enrolled",
            "[movements]",
            "kdf",
            "typing",
            "gaze",
            "sealed",
            "sha256",
            "version",
            "speed",
            "sealed"
        ]
    );

    let mut refusal = |hand: Hand, path| {
        let case = format!("{hand:?} along {path}");
        machine.sh("mousedyn reset alice; : >/var/log/messages");
        machine.order(&Order::Become(knowing(path)));
        machine.start("debug", "auth");
        machine.play(hand);
        let said = machine.result();
        assert!(said.ends_with("auth=7\n"), "{case}: {said}");
        let log = machine.log();
        let lines = log.lines().filter_map(|line| line.split("alice: ").nth(1));
        lines
            .filter(|line| !line.starts_with("pointers"))
            .collect::<String>()
            + &said
    };
    let replayed = refusal(Hand::Again, PATH);
    assert_eq!(refusal(Hand::of(STRANGER), PATH), replayed);
    assert_eq!(refusal(Hand::of(OWNER), "1: 8 3: 4 9 2 7 5"), replayed);

    machine.plug(Shape::ClickPad);
    machine.start("", "auth");
    machine.wait_for("Move the mouse to begin");
    machine.order(&Order::Nudge);
    machine.wait_for("The touchpad is not enrolled");
}

#[test]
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
    assert_eq!(machine.failed_tries(), 1);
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
