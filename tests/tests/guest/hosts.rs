//! Programs other than `login`.

use mousedyn_model::device::Kind;
use mousedyn_tests::order::Hand;
use mousedyn_tests::people::{OWNER, STRANGER};

use crate::machine::{AS_ALICE, GREETING, Machine, SHELL, is_sudo_rs, sudo_prompt};

pub const SSH: &str = "sshpass -p secret ssh -o StrictHostKeyChecking=no -o NumberOfPasswordPrompts=1 alice@localhost";

/// Alice is logged in on tty1, and only the service has our line.
pub fn logged_in(service: &str) -> Machine {
    let mut machine = Machine::new();
    machine.sh("cp /root/pam.d/login /etc/pam.d");
    machine.guard(service, "max-tries=3");
    machine.password("alice");
    machine.wait_for(SHELL);
    machine
}

#[test]
fn sudo_over_ssh_or_a_serial_line_takes_a_code_and_never_the_mouse_of_whoever_sits_there() {
    let mut machine = logged_in("sudo");
    let codes = machine.codes.clone();
    let sudo = |code: &str| format!("(echo secret; echo {code}) | sudo -S id");
    machine.sh(r"printf '#!/bin/sh\necho secret\n' >/run/ask; chmod 755 /run/ask; /usr/sbin/sshd");
    for (command, place) in [
        (format!("{SSH} -tt '{}'", sudo(&codes[0])), "remote session"),
        (
            format!(
                "setsid -wc {AS_ALICE} sh -c '{}' </dev/ttyS0",
                sudo(&codes[1])
            ),
            "serial console",
        ),
    ] {
        let output = machine.sh(&command);
        assert!(
            output.contains(place) && output.contains("uid=0"),
            "{output}"
        );
    }
    // Alice owns tty1, since she is logged in there, and can make it sudo's input.
    let borrowed = "-tt 'SUDO_ASKPASS=/run/ask sudo -kA id </dev/tty1'";
    let (status, output) = machine.run(&format!(": >/var/log/messages; {SSH} {borrowed}"));
    // With an askpass program, sudo-rs shows no module's messages.
    let is_told = is_sudo_rs() || output.contains("remote session");
    assert!(status == 1 && is_told, "{output}");
    machine.assert_logged("remote session");
    machine.guard("sshd", "nouserok");
    assert_ne!(machine.run(&format!("{SSH} true")).0, 0);
    machine.assert_logged("(sshd:auth): user alice: refused: no screen of this machine");
    assert_eq!(machine.failed_tries(), 0);
}

#[test]
fn sudo_runs_nothing_for_someone_who_must_enroll_even_on_a_remembered_password() {
    let mut machine = Machine::enrolled(&[Kind::Mouse]);
    machine.sh(
        r#"mousedyn setup --yes --force --service sudo; mousedyn remove alice
        echo 'require-enrollment = ["alice"]' >/etc/security/mousedyn.toml"#,
    );
    // With no terminal, sudo remembers a password for the commands of one shell.
    let commands = "echo secret | sudo -Sv; sudo -n id; sudo -ni id
        sudo -K; echo secret | sudo -S id; sudo -n id; true";
    machine.sh("/usr/sbin/sshd");
    let run = format!("{SSH} '{commands}'");
    let output = machine.sh(&run);
    assert!(!output.contains("uid=0"), "{output}");
    // With no terminal, sudo-rs shows a module's messages only under -S.
    let refusal = match is_sudo_rs() {
        true => "PAM error: Permission denied",
        false => "You must enroll",
    };
    assert!(
        output.contains("You must enroll") && output.matches(refusal).count() >= 4,
        "{output}"
    );
    machine.sh("rm /etc/security/mousedyn.toml");
    assert_eq!(machine.sh(&run).matches("uid=0").count(), 4);
}

#[test]
fn sudo_on_the_console_shows_the_task_and_learns_for_its_caller() {
    let mut machine = logged_in("sudo");
    machine.type_text("sudo id\n");
    machine.answer(sudo_prompt(), "secret");
    machine.play_to("uid=0(root)");
    // This one is cached, so nobody has authenticated.
    machine.type_text("sudo id bob\n");
    machine.wait_for("(bob)");
    assert_eq!(machine.status()["devices"][0]["logins_learned"], 1);
}

#[test]
fn the_match_of_a_login_holds_for_its_sudo_and_for_no_other_session() {
    let mut machine = Machine::new();
    machine.sh(
        "rm /etc/security/mousedyn.toml; cp /root/pam.d/login /etc/pam.d
        mousedyn setup --all --yes; /usr/sbin/sshd",
    );
    machine.admit_owner();
    machine.type_text("sudo -k id\n");
    machine.answer(sudo_prompt(), "secret");
    machine.wait_for("uid=0(root)");
    machine.assert_logged("(sudo:auth): user alice: an earlier match or code still holds");
    let (status, output) = machine.run(&format!("{SSH} 'echo secret | sudo -kS id'"));
    assert!(status == 1 && output.contains("remote session"), "{output}");

    machine.sh("mousedyn setup --undo --yes --service login");
    machine.password("alice");
    machine.wait_for(SHELL);
    machine.type_text("sudo -k id\n");
    machine.answer(sudo_prompt(), "secret");
    assert!(
        machine
            .wait_for(GREETING)
            .contains("This is for: sudo -k id")
    );
}

#[test]
fn under_su_the_callers_signals_and_hard_limits_bring_no_free_try_and_no_crash() {
    let mut machine = logged_in("su");
    machine.sh("echo 'ulimit -f 0 -t 2 -u 1; exec su alice -c id' >/run/limited");
    let start = |machine: &mut Machine| {
        machine.type_text("clear\nbash /run/limited\n");
        machine.wait_until("su", |screen| screen.ends_with("limited\nPassword:"));
        machine.type_text("secret\n");
    };
    start(&mut machine);
    machine.wait_for(GREETING);
    let (_, output) = machine.run(&format!("{AS_ALICE} kill -STOP $(pgrep -x mousedyn-auth)"));
    assert!(output.contains("not permitted"), "{output}");
    machine.spend_a_try();
    machine.wait_for("Esc recovery code");
    machine.key(&["ctrl", "c"]);
    let screen = machine.wait_until("the shell", |screen| screen.ends_with(SHELL));
    assert!(!screen.contains("uid="), "{screen}");
    assert_eq!(machine.failed_tries(), 1);

    machine.sh("mousedyn reset alice");
    start(&mut machine);
    machine.play_to("uid=1000(alice)");
}

#[test]
#[ignore = "slow: `make guest` runs it"]
fn physlock_opens_for_the_owner_and_not_for_a_stranger() {
    let mut machine = logged_in("sudo");
    machine.sh(r"printf '@include common-auth\n' >/etc/pam.d/physlock; mousedyn setup --service physlock --yes");
    machine.type_text("physlock\n");
    let is_locked = |machine: &mut Machine| machine.run("pgrep -x physlock").0 == 0;
    for (failures, person) in [STRANGER, OWNER, OWNER, OWNER].into_iter().enumerate() {
        // The old prompt is back on screen for a moment after the task.
        let is_asking = |screen: &str| {
            screen.ends_with("Password:")
                && screen.matches("Authentication failed").count() == failures
        };
        if machine
            .wait_until("a prompt", |screen| {
                is_asking(screen) || (person == OWNER && screen.ends_with(SHELL))
            })
            .ends_with(SHELL)
        {
            break;
        }
        assert!(is_locked(&mut machine));
        // Three misses would bring a wait.
        machine.sh("mousedyn reset alice");
        machine.type_text("secret\n");
        machine.play(Hand::of(person));
    }
    machine.wait_until("the shell", |screen| screen.ends_with(SHELL));
    machine.assert_logged("(physlock:auth): user alice: refused: did not match");
    machine.assert_logged("(physlock:auth): user alice: matched");
}

#[test]
fn an_unprivileged_locker_is_told_why_where_there_is_no_socket() {
    let mut machine = Machine::new();
    machine.sh("echo 'auth required pam_mousedyn.so nouserok' >/etc/pam.d/alone");
    let client = "pam-client /etc/pam.d alone alice tty=/dev/tty1 auth";
    let output = machine.sh(&format!("setpriv --reuid alice {client} </dev/tty1"));
    assert!(
        output.contains("this program is not root") && output.ends_with("auth=4\n"),
        "{output}"
    );
}
