//! A terminal that is no console, and the challenge that binds it to the machine.

use mousedyn_tests::order::{Hand, Order, Shape};
use mousedyn_tests::people::STRANGER;

use crate::hosts::{SSH, logged_in};
use crate::machine::{
    AS_ALICE, CHALLENGE, GREETING, Machine, PROMPT, SHELL, asks_again, challenge, sudo_prompt,
};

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

fn give_password(machine: &mut Machine, command: &str) {
    machine.type_text(&format!("clear\n{command}\n"));
    let is_asking = |screen: &str| screen.ends_with(sudo_prompt()) && !screen.contains("mousedyn:");
    machine.wait_until("sudo", is_asking);
    machine.type_text("secret\n");
}

/// Gives the arrows of the challenge.
fn sudo(machine: &mut Machine, command: &str) -> Vec<String> {
    give_password(machine, &format!("sudo -k {command}"));
    challenge(&machine.wait_for(CHALLENGE))
}

#[track_caller]
fn assert_freed(machine: &mut Machine) {
    assert!(
        (0..40).any(|_| machine.is_device_free()),
        "{}",
        machine.screen()
    );
}

#[test]
fn sudo_in_tmux_shows_the_task_only_after_the_challenge_and_takes_a_code_without_it() {
    let mut machine = in_tmux();
    let arrows = sudo(&mut machine, "id");
    assert!(machine.is_device_free());
    // A slip, its correction, and keys that type nothing.
    let slip = if arrows[1] == "up" { "down" } else { "up" };
    let noise = [slip, "backspace", "kp_5", "shift", "x"].map(str::to_owned);
    machine.press(&[&arrows[..1], &noise, &arrows[1..]].concat());
    machine.play_to("uid=0(root)");
    assert!(machine.screen().contains(sudo_prompt()));

    // From elsewhere, the right arrows prove nothing.
    let arrows = sudo(&mut machine, "mousedyn setup --undo");
    machine.sh(&format!("{AS_ALICE} tmux send-keys {}", arrows.join(" ")));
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
    let arrows = sudo(&mut machine, "id");
    machine.press(&arrows);
    machine.play(Hand::of(STRANGER));
    assert!(!machine.wait_for(", try again").contains("uid=0"));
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
    let screen = see(&mut machine, "arrow keys");
    machine.type_text("echo 5 6");
    machine.order(&Order::Nudge);
    let sequence = |arrow: &String| match &**arrow {
        "up" => r"\033[A",
        "down" => r"\033[B",
        "right" => r"\033[C",
        _ => r"\033[D",
    };
    let keys: String = challenge(&screen).iter().map(sequence).collect();
    machine.sh(&format!("printf '{keys}' >/run/keys"));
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
    let arrows = sudo(&mut machine, "id");
    machine.press(&arrows);
    machine.begin(1);
    assert!(!machine.is_device_free());
    machine.order(&Order::Escape);
    machine.wait_for(PROMPT);
    assert!(machine.is_device_free());
    machine.key(&["ctrl", "c"]);
    machine.sh("pkill -KILL -x sudo || true");

    let arrows = sudo(&mut machine, "id");
    machine.press(&arrows);
    machine.wait_for(GREETING);
    machine.sh("pkill -KILL -x mousedyn-auth");
    let screen = machine.wait_for("ended without an answer");
    assert!(
        screen.contains(CHALLENGE) && !screen.contains(GREETING),
        "{screen}"
    );
    assert!(machine.is_device_free());
}

#[test]
fn ctrl_c_ends_the_command_at_once_and_a_pipelines_output_is_painted_over() {
    let mut machine = in_tmux();
    machine.sh(
        "echo '(until [ -e /run/now ]; do sleep 1; done; seq -f noise%g 40 >&2; touch /tmp/done) | sudo -k id' >/run/pipe",
    );
    for has_task in [false, true] {
        give_password(
            &mut machine,
            if has_task {
                "sh /run/pipe"
            } else {
                "sudo -k id"
            },
        );
        let arrows = challenge(&machine.wait_for(CHALLENGE));
        if has_task {
            machine.press(&arrows);
            machine.wait_for(GREETING);
            machine.sh("touch /run/now; until [ -e /tmp/done ]; do sleep .2; done; sleep 1; rm /run/now /tmp/done");
            let is_whole =
                |screen: &str| screen.contains("alice at sudo") && !screen.contains("noise");
            machine.wait_until("the page", is_whole);
        }
        machine.key(&["ctrl", "c"]);
        let screen = machine.wait_until("the shell", |screen| screen.ends_with(SHELL));
        assert!(
            !screen.contains("try again") && !screen.contains(PROMPT),
            "{screen}"
        );
    }
}

#[test]
fn a_task_that_nobody_can_see_lets_go_of_the_pointer() {
    let mut machine = in_tmux();
    for is_by_keys in [true, false] {
        let arrows = sudo(&mut machine, "id");
        machine.press(&arrows);
        machine.begin(1);
        if is_by_keys {
            machine.key(&["ctrl", "b"]);
            machine.type_text("d");
        } else {
            machine.sh(&format!("{AS_ALICE} tmux detach -s 0"));
            for _ in 0..10 {
                machine.order(&Order::Click);
            }
        }
        assert_freed(&mut machine);
        machine.type_text("tmux -u attach\n");
        machine.wait_until("a second prompt", asks_again);
        machine.key(&["ctrl", "c"]);
        machine.wait_until("the shell", |screen| screen.ends_with(SHELL));
    }
}

#[test]
fn a_job_that_is_not_in_front_waits_until_it_is() {
    let mut machine = in_tmux();
    machine.sh("echo 'echo secret | sudo -kS id &' >/run/job");
    machine.type_text("clear\nset -b\n. /run/job\n");
    machine.wait_for("Stopped");
    machine.type_text("expr 6000 / 4\n");
    assert!(!machine.wait_for("1500").contains(CHALLENGE));
    machine.type_text("fg\n");
    let arrows = challenge(&machine.wait_for(CHALLENGE));
    machine.press(&arrows);
    machine.wait_for(GREETING);
}

/// The confined process is granted only the consoles that exist, and the first spare one.
#[test]
#[ignore = "slow: `make guest` runs it"]
fn a_second_spare_console_shows_the_task_too_and_is_freed() {
    let mut machine = in_tmux();
    machine.sh(&format!("{AS_ALICE} tmux resizew -x 60 -y 15"));
    machine.sh("sleep 600 </dev/tty63 & echo $! >/run/holder; sleep 1");
    machine.type_text("sudo -k id\n");
    machine.answer(sudo_prompt(), "secret");
    machine.wait_for(GREETING);
    assert_eq!(machine.sh("fgconsole; kill $(cat /run/holder)"), "62\n");
    machine.play_to("uid=0(root)");
    assert_eq!(machine.sh("fgconsole"), "1\n");
    machine.sh("test ! -e /sys/class/vc/vcs62");
}

#[test]
fn a_small_pane_gets_the_spare_console_and_physlock_its_own() {
    let mut machine = in_tmux();
    machine.sh(&format!("{AS_ALICE} tmux resizew -x 60 -y 15"));
    machine.type_text("sudo -k id\n");
    machine.answer(sudo_prompt(), "secret");
    assert!(
        machine
            .wait_for(GREETING)
            .contains("This is for: sudo -k id")
    );
    assert_eq!(machine.sh("fgconsole"), "63\n");
    machine.key(&["ctrl", "c"]);
    machine.sh("while pgrep -x sudo; do sleep .3; done; test $(fgconsole) = 1");

    machine.sh(&format!(
        "{AS_ALICE} tmux resizew -A; echo '@include common-auth' >/etc/pam.d/physlock
        mousedyn setup --service physlock --yes"
    ));
    machine.type_text("physlock\n");
    machine.answer("Password:", "secret");
    assert!(machine.wait_for(GREETING).contains("alice at physlock"));
    let code = machine.codes[0].clone();
    machine.give_code(&code);
    machine.sh("while pgrep -x physlock; do sleep .3; done");
}
