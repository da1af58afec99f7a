//! Accounts that Debian's own tools rename, delete and make again.

use crate::machine::{AUTH_ERR, Machine, PROMPT};

#[test]
fn after_usermod_a_code_is_needed_and_a_new_account_with_the_old_name_stays_out() {
    let mut machine = Machine::new();
    let code = machine.codes[0].clone();
    machine.sh("usermod -l alicia alice");
    machine.password("alicia");
    assert!(machine.wait_for(PROMPT).contains("rebind"));
    machine.answer(PROMPT, &code);
    assert!(machine.is_admitted());

    machine.log_out();
    machine.sh("userdel -f alicia; useradd -N -p $(grep ^bob: /etc/shadow | cut -d: -f2) alice");
    machine.password("alice");
    assert!(!machine.is_admitted());
    machine.assert_logged("mousedyn remove alice");
}

#[test]
fn other_spellings_and_wrong_owners_do_not_pass_for_not_enrolled() {
    let mut machine = Machine::new();
    machine.sh(r"for name in ALICE 'DOMAIN\\alice' ../x; do
            grep ^alice: /root/passwd | sed s,^alice,$name, >>/etc/passwd
        done
        echo 'auth required pam_mousedyn.so nouserok' >/etc/pam.d/alone");
    for name in ["ALICE", r"DOMAIN\alice", "../x"] {
        let output = machine.sh(&format!(
            "pam-client /etc/pam.d alone '{name}' rhost=far auth"
        ));
        assert!(output.ends_with(AUTH_ERR), "{name}: {output}");
    }
    for path in ["alice/mouse.template.toml", "alice", ""] {
        let path = format!("/var/lib/mousedyn/{path}");
        let output = machine.sh(&format!(
            "chown alice {path}; pam-client /etc/pam.d alone alice rhost=far auth; chown root {path}"
        ));
        assert!(
            output.contains("belongs to uid 1000") && output.ends_with("auth=4\n"),
            "{output}"
        );
    }
}
