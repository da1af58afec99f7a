//! Debian's own `login` on tty1, and the commands that show the task.

use mousedyn_tests::order::{Hand, Order};
use mousedyn_tests::people::{OWNER, STRANGER};

use crate::machine::{AUTH_ERR, GREETING, Machine};

#[test]
fn the_task_names_user_and_service_and_leaves_the_console_as_found() {
    let mut machine = Machine::new();
    let state = "stty -F /dev/tty2 -g; md5sum </dev/vcsa2";
    let before = machine.sh(&format!(
        r"printf 'one \033[31mtwo\033[0m\nthree' >/dev/tty2; {state}"
    ));
    machine.start("", "auth");
    assert!(machine.wait_for(GREETING).contains("alice at alone"));
    machine.type_text("typed ahead");
    machine.begin(1);
    machine.key(&["ctrl", "c"]);
    assert!(machine.result().ends_with(AUTH_ERR));
    assert_eq!(machine.sh(state), before);
    assert_eq!(
        machine.sh("stty -F /dev/tty2 -icanon min 0; cat /dev/tty2; stty -F /dev/tty2 sane"),
        ""
    );
    assert_eq!(machine.log().lines().count(), 1);
}

#[test]
fn a_user_who_is_not_enrolled_gets_in_with_the_password_unless_offered_more() {
    let mut machine = Machine::new();
    machine.password("bob");
    assert!(machine.is_admitted());
    machine.sh(r#"echo 'offer-enrollment = ["bob"]' >/etc/security/mousedyn.toml"#);
    machine.password("bob");
    machine.wait_for("Add a second factor");
    machine.key(&["esc"]);
    assert!(machine.is_admitted());
}

#[test]
fn switching_away_ends_the_task_and_that_early_costs_no_try() {
    let mut machine = Machine::new();
    machine.start("", "auth");
    machine.begin(1);
    machine.sh("chvt 3; chvt 2");
    let result = machine.result();
    assert!(
        result.contains("switched away") && result.ends_with(AUTH_ERR),
        "{result}"
    );
    assert_eq!(machine.failed_tries(), 0);
}

#[test]
fn lost_events_ctrl_z_arrow_keys_scroll_lock_and_a_resize_do_not_end_the_task() {
    let mut machine = Machine::new();
    machine.start("max-tries=3", "auth");
    machine.begin(2);
    machine.order(&Order::Flood);
    machine.sh("stty -F /dev/tty2 rows 24");
    for chord in [
        &["ctrl", "z"][..],
        &["ctrl", "backslash"],
        &["up"],
        &["scroll_lock"],
    ] {
        machine.key(chord);
    }
    machine.finish_as_owner();
    machine.sh("stty -F /dev/tty2 rows 25");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn verify_says_why_and_record_writes_a_round() {
    let mut machine = Machine::new();
    machine.start_command("mousedyn verify alice");
    machine.play(Hand::of(STRANGER));
    let result = machine.result();
    assert!(
        result.starts_with("Rejected")
            && result.contains("plainest first")
            && result.ends_with("status=1\n"),
        "{result}"
    );
    assert_eq!(machine.failed_tries(), 0);
    machine.start_command("mousedyn record --rounds 1 --output /run/round.csv");
    assert_eq!(machine.play(Hand::of(OWNER)), 16);
    assert_eq!(machine.result(), "status=0\n");
    assert_eq!(
        machine.sh("grep -c double /run/round.csv; fgconsole"),
        "8\n1\n"
    );
    assert!(
        machine
            .sh("mousedyn identify /run/round.csv")
            .contains("alice")
    );
}
