//! Either side is killed while the task is on the screen.

use crate::machine::{GREETING, Machine, SUCCESS};

/// The VGA card's register for the cursor's shape, which is how the kernel hides it.
const CURSOR: &str = r"printf '\n' | dd of=/dev/port bs=1 seek=980 status=none
    dd if=/dev/port bs=1 skip=981 count=1 status=none | od -An -tu1";
const GONE: &str = "timeout 90 sh -c 'while pgrep -x mousedyn-auth; do sleep .3; done'";

#[test]
fn a_kill_during_a_real_login_admits_nobody_and_gives_back_the_cursor_and_the_mouse() {
    let mut machine = Machine::new();
    let shown = machine.sh(CURSOR);
    for (kill, logged, sign) in [
        (
            "-KILL -x mousedyn-auth",
            "ended without an answer",
            "Login incorrect",
        ),
        (
            "-TERM -x mousedyn-auth",
            "user alice: refused",
            "Login incorrect",
        ),
        ("-KILL -x login", "the login has gone", "guest login:"),
    ] {
        machine.sh(": >/var/log/messages");
        machine.password("alice");
        machine.begin(1);
        assert!(!machine.is_device_free());
        assert_ne!(machine.sh(CURSOR), shown);
        machine.sh(&format!("pkill {kill}; {GONE}"));
        let screen = machine.wait_for(sign);
        assert!(!screen.contains("Esc recovery code"), "{kill}: {screen}");
        machine.assert_logged(logged);
        assert!(machine.is_device_free(), "{kill}");
        assert_eq!(machine.sh(CURSOR), shown, "{kill}");
        machine.log_out();
    }
}

/// With no getty, whose own settings would hide a mode that was not put back.
#[track_caller]
fn gives_the_mode_back(machine: &mut Machine, kill: &str) {
    let mode = machine.sh("stty -F /dev/tty2 -g");
    machine.start("", "auth");
    machine.wait_for(GREETING);
    assert_ne!(machine.sh("stty -F /dev/tty2 -g"), mode);
    machine.sh(&format!("pkill {kill}; {GONE}"));
    assert!(!machine.result().contains(SUCCESS), "{kill}");
    assert_eq!(machine.sh("stty -F /dev/tty2 -g"), mode, "{kill}");
    assert!(!machine.screen().contains(GREETING), "{kill}");
}

#[test]
fn whichever_side_is_left_puts_the_mode_back() {
    let mut machine = Machine::new();
    gives_the_mode_back(&mut machine, "-KILL -x mousedyn-auth");
    gives_the_mode_back(&mut machine, "-KILL -x pam-client");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_stopped_process_is_given_up_and_ended() {
    let mut machine = Machine::new();
    gives_the_mode_back(&mut machine, "-STOP -x mousedyn-auth");
    machine.assert_logged("refused: /usr/libexec/mousedyn-auth");
    assert!(machine.is_device_free());
}
