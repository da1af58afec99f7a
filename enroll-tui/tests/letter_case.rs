//! The values of options are taken in any letter case. The person is simulated.

use std::fs;
use std::process::Command;

use mousedyn_command::recording::to_csv;
use mousedyn_flow::records::slot::Slot;
use mousedyn_lab::simulate::Person;
use mousedyn_model::recording::Recording;
use rand::SeedableRng;
use rand::rngs::StdRng;

#[test]
fn capitals_in_a_value_change_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let rng = &mut StdRng::seed_from_u64(1);
    let rounds: Vec<_> = (0..4).map(|_| Person::new(1).attempt(rng, 16)).collect();
    let recording = to_csv(&Recording::from_movements(&rounds));
    fs::write(folder.path().join("r.csv"), &*recording).unwrap();
    let run = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mousedyn"));
        let output = command
            .args(line.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        output.stdout
    };
    for line in [
        "train r.csv --output t.toml --method Default --signals POINTER",
        "score t.toml r.csv --json --strictness Strict",
        "completions Bash",
    ] {
        assert_eq!(run(line), run(&line.to_lowercase()));
    }
    assert_eq!("Mouse-2".parse::<Slot>().unwrap().to_string(), "mouse-2");
}
