//! A terminal that is no console, and the challenge that binds it to the machine.

use mousedyn_tests::order::{Hand, Order, Shape};
use mousedyn_tests::people::STRANGER;

use crate::hosts::{SSH, logged_in};
use crate::machine::{AS_ALICE, CHALLENGE, GREETING, Machine, PROMPT, SHELL, challenge};

/// Alice has tmux on tty1, and sudo is guarded.
fn in_tmux() -> Machine {
    let mut machine = logged_in("sudo");
    machine.sh(
        "cp /root/pam.d/sudo /etc/pam.d; mousedyn setup --yes --service sudo
        echo 'set -g status off; set -s escape-time 0' >/etc/tmux.conf",
    );
    machine.type_text("clear\ntmux -u\n");
    machine.sh(&format!("until {AS_ALICE} tmux has; do sleep .3; done"));
    machine.wait_until("tmux", |screen| screen == SHELL);
    machine
}

/// Gives the digits of the challenge.
fn sudo(machine: &mut Machine, command: &str) -> String {
    machine.type_text(&format!("clear\nsudo -k {command}\n"));
    let is_asking = |screen: &str| screen.ends_with("for alice:") && !screen.contains("mousedyn:");
    machine.wait_until("sudo", is_asking);
    machine.type_text("secret\n");
    challenge(&machine.wait_for(CHALLENGE)).to_owned()
}

#[test]
fn sudo_in_tmux_shows_the_task_only_after_the_challenge_and_takes_a_code_without_it() {
    let mut machine = in_tmux();
    let digits = sudo(&mut machine, "id");
    assert!(machine.is_device_free());
    machine.type_text(&digits);
    machine.play_to("uid=0(root)");
    assert!(machine.screen().contains("password for alice"));

    // From elsewhere, the right digits prove nothing.
    let digits = sudo(&mut machine, "mousedyn setup --undo");
    machine.sh(&format!("{AS_ALICE} tmux send-keys {digits}"));
    machine.wait_for("another keyboard");
    machine.wait_for(PROMPT);
    assert!(machine.is_device_free());
    let code = machine.codes[0].clone();
    machine.answer(PROMPT, &code);
    machine.answer("Make this change?", "y");
    machine.wait_for(&format!("[y/N] y\n{SHELL}"));
    machine.sh("diff -r -x '*.before-mousedyn' /root/pam.d /etc/pam.d");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn sudo_in_tmux_refuses_a_stranger() {
    let mut machine = in_tmux();
    let digits = sudo(&mut machine, "id");
    machine.type_text(&digits);
    machine.play(Hand::of(STRANGER));
    assert!(!machine.wait_for("Sorry, try again").contains("uid=0"));
    assert_eq!(machine.failed_tries(), 1);
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_tmux_that_is_attached_over_ssh_never_gets_the_hand_of_whoever_types_here() {
    let mut machine = in_tmux();
    machine.sh(&format!(
        r"{AS_ALICE} tmux new -d -s far; /usr/sbin/sshd; mkfifo /run/keys
        TERM=xterm {SSH} -tt 'stty cols 80 rows 24; tmux attach -t far' 0<>/run/keys >/dev/null 2>&1 &
        until {AS_ALICE} tmux lsc | grep far; do sleep .3; done"
    ));
    let see = |machine: &mut Machine, words: &str| {
        machine.sh(&format!(
            r#"timeout 90 sh -c "until {AS_ALICE} tmux capturep -pJt far | grep -B9 '{words}'; do sleep .3; done""#
        ))
    };
    machine.sh(r"printf 'sudo id\r' >/run/keys");
    see(&mut machine, "password for");
    machine.sh(r"printf 'secret\r' >/run/keys");
    let screen = see(&mut machine, "own keyboard");
    machine.type_text("echo 5 6");
    machine.order(&Order::Nudge);
    machine.sh(&format!("printf {} >/run/keys", challenge(&screen)));
    assert!(see(&mut machine, "Recovery code").contains("another keyboard"));
    assert!(machine.is_device_free());
    assert_eq!(machine.failed_tries(), 0);
    machine.sh("pkill -x sshpass; rm /run/keys");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_receiver_is_grabbed_too_and_a_kill_leaves_the_terminal_as_it_was() {
    let mut machine = in_tmux();
    machine.plug(Shape::Receiver);
    let digits = sudo(&mut machine, "id");
    machine.type_text(&digits);
    machine.begin(1);
    assert!(!machine.is_device_free());
    machine.order(&Order::Escape);
    machine.wait_for(PROMPT);
    assert!(machine.is_device_free());
    machine.key(&["ctrl", "c"]);
    machine.sh("pkill -KILL -x sudo || true");

    let digits = sudo(&mut machine, "id");
    machine.type_text(&digits);
    machine.wait_for(GREETING);
    machine.sh("pkill -KILL -x mousedyn-auth");
    let screen = machine.wait_for("ended without an answer");
    assert!(
        screen.contains(CHALLENGE) && !screen.contains(GREETING),
        "{screen}"
    );
    assert!(machine.is_device_free());
}
