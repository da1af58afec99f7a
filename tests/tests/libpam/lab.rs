//! Several machines, each a store that takes its turn in the one place.

use crate::sandbox::{Ran, run};

/// `at NAME` goes to that machine. The first is `hub`, on which alice is enrolled.
#[track_caller]
fn in_lab(script: &str) -> Ran {
    let machines = "here=hub
        at() { mv /var/lib/mousedyn /var/lib/$here; here=$1; mkdir -pm700 /var/lib/$1; mv /var/lib/$1 /var/lib/mousedyn; }
        share() { mousedyn export --codes --output $here.toml; }
        take() { mousedyn import --no-codes $1.toml; }
        use() { pam alice answer=$(code $1) auth; }\n";
    run("", &(machines.to_owned() + script))
}

#[test]
fn one_sheet_works_on_every_machine_and_no_code_twice_on_one() {
    let script = "share; at pc; take hub; use 1; take hub; use 1
        mousedyn import --replace hub.toml; use 1
        share; at hub; use 2; take pc; use 1
        cp hub.toml old.toml; mousedyn codes alice >new; share
        at pc; take hub; take old; use 3; cp new codes; use 3
        mousedyn remove alice; mousedyn import --no-codes --replace hub.toml; take hub; use 3";
    in_lab(script).assert_codes(&[
        "SUCCESS", "AUTH_ERR", "AUTH_ERR", "SUCCESS", "AUTH_ERR", "AUTH_ERR", "SUCCESS", "AUTH_ERR",
    ]);
}

#[test]
fn a_removal_is_carried_and_no_stale_file_from_elsewhere_undoes_it() {
    let script = "sed s/mouse/touchpad/ /opt/alice.toml | mousedyn import /dev/stdin
        share; at pc; take hub; share
        at hub; mousedyn remove alice --device touchpad; take pc; share
        at pc; take hub; echo one: $(mousedyn list)
        at hub; mousedyn remove alice; take pc; share
        at pc; take hub; echo two: $(mousedyn list).; take hub";
    let ran = in_lab(script);
    ran.assert_said("one: alice mouse\n")
        .assert_said("which was removed")
        .assert_said("two: .\nNothing to change.\n");
}

#[test]
fn someone_who_is_brought_back_outlasts_the_removal_that_other_machines_know() {
    let script = "share; cp hub.toml backup.toml; at pc; take hub
        at hub; mousedyn remove alice; share; at pc; take hub; share
        at hub; take backup; take pc; share; echo one: $(mousedyn list)
        at pc; take hub; echo two: $(mousedyn list)
        at hub; mousedyn remove alice; share; at pc2; take backup; take hub; echo three: $(mousedyn list).";
    in_lab(script)
        .assert_said("one: alice mouse\n")
        .assert_said("two: alice mouse\n")
        .assert_said("three: .\n");
}

#[test]
fn a_carried_removal_ends_the_machines_own_sheet_for_good() {
    let script = "mousedyn export --output hub.toml; at pc; mousedyn import hub.toml >codes
        share; use 1; at hub; mousedyn remove alice; share; at pc; take hub; take pc; use 1";
    in_lab(script).assert_codes(&["SUCCESS", "AUTH_ERR"]);
}

#[test]
fn someone_who_enrolls_again_after_a_removal_wins_with_an_earlier_date_and_the_old_codes_end() {
    let script = "share; at pc; take hub; at hub; mousedyn remove alice
        sed 's/^enrolled.*/enrolled = 86400/' /opt/alice.toml | mousedyn import --no-codes /dev/stdin
        share; at pc; take hub; mousedyn status; use 1; take hub";
    in_lab(script)
        .assert_codes(&["AUTH_ERR"])
        .assert_said("enrolled 1970-01-02")
        .assert_said("Nothing to change.");
}

#[test]
fn rates_say_when_there_is_too_little_and_a_study_has_numbers_for_names() {
    let script = "mousedyn status --rates; fails mousedyn export --study none 2>&1
        mousedyn remove alice; mousedyn import released/1.export.toml
        sed s/alice/bob/ released/1.export.toml | mousedyn import /dev/stdin
        mousedyn status --rates; mousedyn status --rates --json
        mousedyn export --study study; ls study study/0001; fails grep -r -e alice -e bob study
        fails mousedyn doctor --json";
    in_lab(&script.replace("released", "/opt/released"))
        .assert_said("Let a friend try")
        .assert_said("nothing to measure")
        .assert_said("With 2 people, that is too little to tell.")
        .assert_said("\"advice\": \"too-few-logins\"")
        .assert_said("0001\n0002\n\nstudy/0001:\ndays.txt\nenroll.csv\nprobe.csv\n")
        .assert_said("\"level\": \"problem\"");
}

#[test]
fn a_removed_user_does_not_come_back_with_a_device_that_was_added_meanwhile() {
    let script =
        "share; at pc; take hub; sed s/mouse/touchpad/ /opt/alice.toml >pad.toml; take pad; share
        at hub; mousedyn remove alice; take pc; share; echo one: $(mousedyn list).
        at pc; take hub; share; echo two: $(mousedyn list).
        at hub; take pc; echo three: $(mousedyn list).";
    in_lab(script)
        .assert_said("one: .\n")
        .assert_said("two: .\n")
        .assert_said("three: .\n");
}

#[test]
fn roots_enrollment_takes_the_place_of_a_later_one_that_only_a_password_made() {
    let script = r#"share; cp codes own; at pc
        sed 's/^enrolled.*/enrolled = 1750000000\nlineage.founded = 1750000000/' /opt/alice.toml >first.toml
        mousedyn import first.toml >codes; use 1; take hub; use 2; cp own codes; use 3
        mousedyn status; take hub"#;
    in_lab(script)
        .assert_codes(&["SUCCESS", "AUTH_ERR", "SUCCESS"])
        .assert_said("began here with only the password")
        .assert_said("enrolled 2023-11-14")
        .assert_said("Nothing to change.");
}
