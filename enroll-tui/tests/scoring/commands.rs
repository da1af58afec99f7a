//! `fit`, `train` and `score` from outside.

use std::path::Path;
use std::process::{Command, Output};

use mousedyn_command::recording::to_csv;
use mousedyn_model::movement::Movement;
use mousedyn_model::pointer::Population;
use mousedyn_model::recording::Recording;
use mousedyn_model::task::ROUND;
use mousedyn_model::verifier::{FEWEST, MOST};

use crate::people::attempts;

#[test]
fn the_commands_fit_train_and_score() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    for person in 1..=6 {
        write(
            &folder.join(format!("study/{person}/enroll.csv")),
            &attempts(person, 0, 6, ROUND),
        );
        write(
            &folder.join(format!("study/{person}/probe.csv")),
            &attempts(person, 1, 2, ROUND),
        );
    }
    let tries = [
        attempts(1, 2, 1, MOST),
        attempts(2, 2, 1, MOST),
        attempts(1, 2, 1, 3),
    ];
    write(&folder.join("tries.csv"), &tries.concat());
    succeed(folder, "fit study --output population");
    let fitted = std::fs::read_to_string(folder.join("population")).unwrap();
    assert_ne!(
        Population::from_toml(&fitted).unwrap().scale,
        Population::shipped().scale
    );
    let train = "train study/1/enroll.csv --output template --signals pointer --cohort tries.csv";
    succeed(folder, train);
    let shipped = succeed(folder, "score template tries.csv --json");
    let lines: Vec<serde_json::Value> = shipped
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(
        lines
            .iter()
            .map(|line| &line["accepted"])
            .collect::<Vec<_>>(),
        [true, false, false]
    );
    assert!(lines[0]["score"].as_f64() > lines[1]["score"].as_f64() && lines[2]["score"].is_null());
    let plain = succeed(folder, "score template tries.csv --strictness strict");
    assert!(plain.ends_with("attempt 3: rejected, too little to score\n"));

    succeed(folder, &format!("{train} --population population"));
    assert_ne!(succeed(folder, "score template tries.csv --json"), shipped);
    for (line, complaint) in [
        ("train tries.csv --output x --signals gaze", "has no gaze"),
        (
            "train tries.csv --output x --population template",
            "mousedyn fit",
        ),
        ("score tries.csv tries.csv", "tries.csv"),
    ] {
        let output = run(folder, line);
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && errors.contains(complaint),
            "{errors}"
        );
    }
}

#[test]
fn train_learns_a_later_day_as_login_would() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    write(&folder.join("enroll.csv"), &attempts(1, 0, 8, ROUND));
    write(&folder.join("changed.csv"), &attempts(2, 1, 1, 24));
    write(&folder.join("usual.csv"), &attempts(1, 1, 30, FEWEST));
    let tries = [1, 2, 3].map(|person| attempts(person, 2, 1, MOST));
    write(&folder.join("tries.csv"), &tries.concat());
    let verdicts = |later: &str| {
        succeed(
            folder,
            &format!("train enroll.csv --output template{later}"),
        );
        let lines = succeed(folder, "score template tries.csv");
        Vec::from_iter(lines.lines().map(|line| line.contains("accepted")))
    };
    assert_eq!(verdicts(" --later usual.csv"), [true, false, false]);
    let both = " --later changed.csv --later usual.csv";
    assert_eq!(verdicts(both), [true, true, false]);
    let onto_input = run(
        folder,
        "train enroll.csv --output usual.csv --later usual.csv",
    );
    assert!(!onto_input.status.success());
}

fn write(path: &Path, attempts: &[Vec<Movement>]) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, to_csv(&Recording::from_movements(attempts))).unwrap();
}

fn run(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mousedyn"));
    command
        .current_dir(folder)
        .args(line.split(' '))
        .output()
        .unwrap()
}

fn succeed(folder: &Path, line: &str) -> String {
    let output = run(folder, line);
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}
