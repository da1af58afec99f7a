//! The commands that need no root.

use std::process::{Command, Output};

use mousedyn_command::recording::to_csv;
use mousedyn_model::recording::{Recording, Row};
use mousedyn_tests::worker::Worker;
use serde_json::Value;
use tempfile::TempDir;

use crate::{owner, stranger};

struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn record(&self, name: &str, attempts: Vec<Vec<Row>>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, to_csv(&Recording::from_attempts(attempts))).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn output(&self, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mousedyn-watch"));
        command
            .args(line.split(' '))
            .current_dir(self.0.path())
            .output()
            .unwrap()
    }

    fn run(&self, line: &str) -> String {
        let output = self.output(line);
        assert!(
            output.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    fn refusal(&self, line: &str) -> String {
        let output = self.output(line);
        assert_eq!(output.status.code(), Some(1), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// Trains on own.csv, and says which attempts of later.csv are accepted.
    fn accepted(&self, options: &str) -> Vec<Option<bool>> {
        self.run(format!("train own.csv --output model {options}").trim());
        let outcome = |line| {
            let line: Value = serde_json::from_str(line).unwrap();
            let accepted = line["accepted"].as_bool().unwrap();
            assert!(line["score"].is_f64() || !accepted);
            line["score"].as_f64().map(|_| accepted)
        };
        self.run("score model later.csv --json")
            .lines()
            .map(outcome)
            .collect()
    }
}

#[test]
fn each_signal_alone_tells_the_owner_from_a_stranger() {
    let desk = Desk::new();
    let work = |person: Worker, sitting, times: usize| {
        vec![
            person.point(sitting, 200 * times),
            person.write(sitting, 1000 * times),
        ]
    };
    desk.record("own.csv", work(owner(), 1, 5));
    desk.record("other.csv", work(stranger(), 1, 5));
    let later = [work(owner(), 2, 1), work(stranger(), 2, 1), vec![vec![]]];
    desk.record("later.csv", later.concat());
    let expected = [Some(true), Some(true), Some(false), Some(false), None];
    for method in ["habits", "mkl"] {
        for cohort in ["", "--cohort other.csv"] {
            let options = format!("--method {method} {cohort}");
            assert_eq!(desk.accepted(&options), expected, "{options}");
        }
    }
    assert!(
        desk.refusal("explain model later.csv --output why.svg")
            .contains("--method images")
    );
}

#[test]
fn images_tells_the_owner_from_a_stranger_and_draws_why() {
    let desk = Desk::new();
    desk.record("own.csv", vec![owner().point(1, 600)]);
    let later = vec![
        owner().point(2, 100),
        stranger().point(2, 100),
        owner().write(2, 50),
    ];
    desk.record("later.csv", later);
    assert_eq!(
        desk.accepted("--method images"),
        [Some(true), Some(false), None]
    );
    desk.run("explain model later.csv --attempt 2 --output why.svg");
    assert_eq!(desk.read("why.svg").matches("fill=\"red\"").count(), 3);
    let refusal = desk.refusal("explain model later.csv --attempt 4 --output why.svg");
    assert!(refusal.contains("ends at attempt 3"));
}

#[test]
fn too_little_input_and_a_wrong_model_are_refused() {
    let desk = Desk::new();
    desk.record("short.csv", vec![owner().point(1, 10)]);
    for method in ["habits", "mkl", "images"] {
        let refusal = desk.refusal(&format!("train short.csv --output model --method {method}"));
        assert!(refusal.contains("too little to learn from"), "{refusal}");
    }
    desk.record("own.csv", vec![owner().write(1, 300)]);
    desk.run("train own.csv --output model");
    let model = desk.read("model");
    for (good, bad, complaint) in [
        ("version = 1", "version = 2", "upgrade mousedyn-watch"),
        ("habits", "mkl", "damaged"),
        ("numbers = \"", "numbers = \"AAAA", "damaged"),
    ] {
        std::fs::write(desk.0.path().join("model"), model.replace(good, bad)).unwrap();
        assert!(
            desk.refusal("score model own.csv").contains(complaint),
            "{bad}"
        );
    }
}

#[test]
fn an_output_never_takes_the_place_of_an_input() {
    let desk = Desk::new();
    desk.record("own.csv", vec![owner().write(1, 300)]);
    let recording = desk.read("own.csv");
    let refusal = desk.refusal("train own.csv --output ./own.csv");
    assert!(refusal.contains("is also an input"), "{refusal}");
    assert_eq!(desk.read("own.csv"), recording);
}

#[test]
fn a_cohort_that_is_of_no_use_is_named() {
    let desk = Desk::new();
    desk.record("own.csv", vec![owner().write(1, 300)]);
    desk.record("empty.csv", vec![owner().write(1, 1)[..1].to_vec()]);
    desk.record("short.csv", vec![stranger().point(1, 5)]);
    let refusal = desk.refusal("train own.csv --output model --cohort empty.csv");
    assert!(refusal.contains("empty.csv has no pointing"), "{refusal}");
    let output = desk.output("train own.csv --output model --cohort short.csv");
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("short.csv is not used"));
}

#[test]
fn a_path_in_an_error_cannot_act_on_the_terminal() {
    let refusal = Desk::new().refusal("score \x1b[2J own.csv");
    assert!(refusal.contains(r"cannot read \u{1b}[2J"), "{refusal}");
}

#[test]
fn a_replay_counts_locks_of_owners_and_of_strangers() {
    let desk = Desk::new();
    desk.record("a/enroll.csv", vec![owner().write(1, 4000)]);
    desk.record("a/probe.csv", vec![owner().write(2, 4000)]);
    // Someone else uses this account for a while, which a replay must take for a false lock.
    desk.record("b/enroll.csv", vec![stranger().write(1, 4000)]);
    desk.record("b/probe.csv", vec![Worker::new(3).write(1, 4000)]);
    let figures: Value = serde_json::from_str(&desk.run("replay a b")).unwrap();
    assert_eq!(figures["false_locks"], 1);
    assert_eq!(figures["false_locks_by_half"], serde_json::json!([0, 1]));
    assert_eq!(figures["takeovers"], 4);
    assert_eq!(figures["percent_that_taught"], 0.0);
    let lasts = |case: &str| figures[case]["median_seconds_to_lock"].as_f64();
    let worst = lasts("again_after_a_quick_unlock").unwrap_or(f64::INFINITY);
    assert!(lasts("again_after_a_late_unlock").unwrap() < worst);
    assert_eq!(figures["percent_locked_in_30_minutes"], 100.0);
}

#[test]
fn help_lists_the_research_commands_last() {
    let help = Desk::new().run("--help");
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands = commands.take_while(|line| !line.starts_with("  help"));
    let is_research: Vec<_> = commands.map(|line| line.contains("Research:")).collect();
    assert!(is_research.is_sorted() && !is_research[0], "{help}");
    assert!(help.contains("  replay    Research:"), "{help}");
}

#[test]
fn a_model_is_refused_for_its_size_before_it_is_unpacked() {
    let desk = Desk::new();
    for (bytes, why) in [(16 << 20, "damaged"), ((16 << 20) + 1, "limit of 16 MiB")] {
        std::fs::write(desk.0.path().join("model"), "#".repeat(bytes)).unwrap();
        assert!(desk.refusal("score model later.csv").contains(why));
    }
}
