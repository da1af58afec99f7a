//! polkit with the agents of a terminal, and with a helper in a sandbox.

use mousedyn_tests::order::Hand;
use mousedyn_tests::people::OWNER;

use super::{assert_refused, await_return, guarded, visit};
use crate::desktop::{VISITORS, Visitor, act_on_spare, until};
use crate::machine::{AUTH_ERR, GREETING, Machine, SHELL, SUCCESS};

fn enter(machine: &mut Machine, command: &str) {
    machine.wait_until("the shell", |screen| screen.ends_with(SHELL));
    machine.type_text("clear\n");
    machine.wait_until("an empty screen", |screen| screen == SHELL);
    machine.type_text(&format!("{command}\n"));
}

#[test]
#[ignore = "`make guest-gnome` runs it"]
fn polkit_admits_the_owner_or_a_code_also_from_a_sandbox_and_after_its_client_gave_up() {
    let mut machine = guarded();
    machine.sh(include_str!("polkit.sh"));
    machine.admit_owner();
    for visitor in VISITORS {
        enter(&mut machine, "pkexec touch /root/done");
        machine.wait_for("Password:");
        visit(&mut machine, visitor, "polkit-1", true);
        if visitor == Visitor::Stranger {
            assert_refused(&mut machine, "polkit-1");
            machine.wait_for("Not authorized");
            machine.sh("test ! -e /root/done");
        } else {
            until(&mut machine, "rm /root/done");
        }
    }

    for visitor in VISITORS {
        enter(&mut machine, "agent");
        assert!(machine.wait_for(GREETING).contains("/usr/local/bin/agent"));
        act_on_spare(&mut machine, visitor, "polkit-1", true);
        let is_refused = visitor == Visitor::Stranger;
        machine.wait_for(if is_refused { AUTH_ERR } else { SUCCESS });
    }

    machine.sh("sed -i 's/^max-tries.*/max-tries = 3/' /etc/security/mousedyn.toml");
    enter(&mut machine, "agent");
    machine.wait_for(GREETING);
    machine.begin(1);
    machine.sh("pkill -USR1 -x agent");
    machine.play_until(Hand::of(OWNER), "Run it again");
    machine.wait_for("Run it again");
    await_return(&mut machine);
    machine.sh("pgrep -x agent; touch /tmp/over");
    enter(&mut machine, "agent");
    machine.wait_for(SUCCESS);

    for command in ["systemctl start done", "run0 touch /root/done"] {
        enter(&mut machine, command);
        machine.answer("Password:", "secret");
        assert!(machine.wait_for(GREETING).contains(command));
        machine.sh("sleep 8");
        machine.begin(1);
        until(&mut machine, &format!("! pgrep -fx '{command}'"));
        machine.play_until(Hand::of(OWNER), "Run it again");
        machine.wait_for("Run it again");
        await_return(&mut machine);
        machine.sh("test ! -e /root/done");
        enter(&mut machine, command);
        machine.answer("Password:", "secret");
        until(&mut machine, "rm /root/done");
    }
}
