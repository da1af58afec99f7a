//! The administrator's commands on the store.

use crate::sandbox::run;

/// `answer TEXT COMMAND` runs it on a terminal.
const TERMINAL: &str = "answer() { echo \"$1\" | SHELL=/bin/sh script -qec \"$2\" /dev/null; }\n";

#[test]
fn on_a_terminal_nothing_is_lost_without_a_yes() {
    let script = "fails answer n 'mousedyn remove alice'; fails answer '' 'mousedyn enroll alice'
        fails answer '' 'mousedyn codes alice'; pam alice answer=$(code 1) auth
        answer y 'mousedyn codes alice'; pam alice answer=$(code 2) auth
        answer y 'mousedyn remove alice'; pam alice auth";
    run("", &(TERMINAL.to_owned() + script))
        .assert_codes(&["SUCCESS", "AUTH_ERR", "AUTHINFO_UNAVAIL"])
        .assert_said("Enrolling with the same pointer again replaces");
}

#[test]
fn codes_that_could_not_be_printed_replace_none() {
    let script = "fails mousedyn codes alice >/dev/full; pam alice answer=$(code 1) auth
        mousedyn codes alice; mousedyn status";
    run("", script)
        .assert_codes(&["SUCCESS"])
        .assert_said("1 recovery code used")
        .assert_said("1 change of recovery codes");
}

#[test]
fn on_a_full_disk_no_enrollment_begins_and_a_code_still_works() {
    let script = "cd /var/lib; mv mousedyn old; mkdir mousedyn; mount -t tmpfs -o size=2M,mode=700 none mousedyn
        cp -a old/. mousedyn; fails cat /dev/zero >mousedyn/.filler
        fails mousedyn enroll bob 2>&1; fails mousedyn record --output mousedyn/round.csv 2>&1; fails mousedyn doctor
        pam alice answer=$(code 1) auth setcred answer=$(code 1) auth";
    let ran = run("", script);
    ran.assert_codes(&["SUCCESS", "SUCCESS", "AUTH_ERR"]);
    assert_eq!(ran.output.matches("No space left").count(), 3, "{ran:?}");
}

#[test]
fn an_emptied_template_is_trained_again() {
    let script = "cd /var/lib/mousedyn/alice; cp mouse.template.toml /tmp; : >mouse.template.toml
        mousedyn status; cmp mouse.template.toml /tmp/mouse.template.toml";
    assert!(!run("", script).output.contains("problem"));
}

#[test]
fn export_carries_templates_and_leaves_codes_and_counts_behind() {
    let script = "sed s/mouse/touchpad/ /opt/alice.toml >pad.toml; mousedyn import pad.toml
        mousedyn export --output all.toml; test $(stat -c %a all.toml) = 600
        fails grep -Eq '^(salt|counted|uid) =' all.toml
        mousedyn import all.toml; cp /var/lib/mousedyn/alice/mouse.template.toml .
        mousedyn remove alice; mousedyn import --no-codes all.toml; mousedyn status
        diff -I '^enrolled' -I '^bytes' mouse.template.toml /var/lib/mousedyn/alice/mouse.template.toml
        mousedyn remove alice --device mouse; mousedyn list
        fails mousedyn remove alice --device touchpad";
    let ran = run("", script);
    ran.assert_said("Kept alice's touchpad template")
        .assert_said("recovery codes  0 left")
        .assert_said("alice            touchpad\n");
    assert!(!ran.output.contains("Recovery codes for"));
}

#[test]
fn named_mice_are_imported_side_by_side_and_each_only_once() {
    let script = r#"named() { sed "s/^speed/name = \"$1\"\nspeed/; s/^enrolled.*/enrolled = $2/" /opt/alice.toml; }
        named home 1700000000 >home.toml; named work 5 >work.toml
        mousedyn import --replace home.toml
        for time in 1 2; do for file in work.toml home.toml /opt/alice.toml; do mousedyn import $file; done; done
        mousedyn list; mousedyn status; mousedyn export --output all.toml
        mousedyn remove alice; mousedyn import all.toml; mousedyn remove alice --device mouse; mousedyn list
        for date in 60 70 80; do named $date $date | mousedyn import /dev/stdin; done
        named e 90 | fails mousedyn import /dev/stdin 2>&1"#;
    let ran = run("", script);
    ran.assert_said("alice            mouse mouse-2\n")
        .assert_said("\"work\"")
        .assert_said("alice            mouse-2\n")
        .assert_said("only 4 times");
    assert_eq!(ran.output.matches("Kept alice's").count(), 5, "{ran:?}");
}

#[test]
fn what_was_learned_is_taken_back_only_with_a_yes_and_a_date() {
    let script = "fails answer n 'mousedyn teach alice --forget-since 2027-01-31'
        fails mousedyn teach alice --forget-since yesterday 2>&1
        mousedyn teach alice --forget-since 2027-01-31";
    run("", &(TERMINAL.to_owned() + script))
        .assert_said("Nothing was changed")
        .assert_said("invalid value 'yesterday'")
        .assert_said("has forgotten 0 sittings");
}

#[test]
fn an_import_skips_a_departed_user_and_stores_nothing_from_a_damaged_file() {
    let script = "mousedyn remove alice
        for name in carol bob; do sed \"1d; s/alice/$name/\" /opt/alice.toml; done >more
        head -c-999 more | cat /opt/alice.toml - >cut.toml; fails mousedyn import cut.toml 2>&1
        test -z \"$(mousedyn list)\"
        cat /opt/alice.toml more | mousedyn import --no-codes /dev/stdin; mousedyn list";
    run("", script)
        .assert_said("nothing was imported")
        .assert_said("Skipped carol's mouse template: there is no such user.")
        .assert_said("alice            mouse\nbob              mouse\n");
}

#[test]
fn export_and_import_hold_one_user_at_a_time() {
    // The file is larger than all the memory that the commands may use.
    let script = "for n in $(seq 400); do
            mkdir -m700 /var/lib/mousedyn/gone$n
            ln /var/lib/mousedyn/alice/mouse.movements.toml /var/lib/mousedyn/gone$n
        done
        (ulimit -d 16000; mousedyn export --output all.toml; mousedyn import all.toml | grep -c Skipped)
        test $(stat -c %s all.toml) -gt 24000000";
    run("", script).assert_said("400\n");
}

#[test]
fn one_damaged_user_keeps_no_other_from_being_exported_or_imported() {
    let script = "sed '1d; s/alice/bob/' /opt/alice.toml | cat /opt/alice.toml - >both.toml
        chmod 644 /var/lib/mousedyn/alice/seen.toml; fails mousedyn import --no-codes both.toml 2>&1
        fails mousedyn export --output some.toml 2>&1; grep ^user some.toml";
    run("", script)
        .assert_said("Imported bob's")
        .assert_said("alice is left out")
        .assert_said("user = \"bob\"");
}
