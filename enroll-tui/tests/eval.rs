//! `mousedyn eval` from outside, on a study of simulated people.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use mousedyn_command::recording::to_csv;
use mousedyn_lab::simulate::Person;
use mousedyn_model::recording::Recording;
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::Value;
use tempfile::TempDir;

struct Study {
    path: PathBuf,
    folder: TempDir,
}

impl Study {
    /// Everyone enrolls with 5 rounds, and has two probes of 16 movements.
    fn of(people: u64) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("<b> & \u{1b}co");
        let study = Self { path, folder };
        for person in 0..people {
            study.record(person, "enroll.csv", person, 5);
            study.record(person, "probe.csv", person, 2);
        }
        study
    }

    fn file(&self, account: u64, name: &str) -> PathBuf {
        self.path.join(format!("p{account}")).join(name)
    }

    fn record(&self, account: u64, name: &str, person: u64, attempts: u64) {
        let mut rng = StdRng::seed_from_u64(100 * account + attempts);
        let made = (0..attempts).map(|_| Person::new(person).attempt(&mut rng, 16));
        let text = to_csv(&Recording::from_movements(&made.collect::<Vec<_>>()));
        let path = self.file(account, name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, &*text).unwrap();
    }

    fn eval(&self, options: &str) -> Output {
        let mut command = self.command("eval", &self.path);
        command.args(options.split_whitespace()).output().unwrap()
    }

    fn report(&self, options: &str) -> Value {
        serde_json::from_str(&printed(self.eval(&format!("--json {options}")))).unwrap()
    }

    fn command(&self, name: &str, input: &Path) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mousedyn"));
        command.current_dir(&self.folder).arg(name).arg(input);
        command
    }
}

/// Off a terminal there is no progress bar, so success leaves standard error empty.
fn printed(output: Output) -> String {
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

fn refusal(output: Output) -> String {
    assert!(!output.status.success() && output.stdout.is_empty());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_rates_are_those_of_train_and_score() {
    let study = Study::of(3);
    // One stranger who is a twin, and one owner who is not themselves: errors of both kinds.
    study.record(1, "probe.csv", 0, 3);
    let (mut rejected, mut admitted) = (0, 0);
    for owner in 0..3 {
        let mut train = study.command("train", &study.file(owner, "enroll.csv"));
        printed(train.args(["--output", "template"]).output().unwrap());
        for actor in 0..3 {
            let mut score = study.command("score", "template".as_ref());
            let lines = printed(score.arg(study.file(actor, "probe.csv")).output().unwrap());
            if actor == owner {
                rejected += lines.matches("rejected").count();
            } else {
                admitted += lines.matches("accepted").count();
            }
        }
    }
    assert!(rejected > 0 && admitted > 0);
    let result = &study.report("--movements recorded")["results"][0];
    let (far, frr) = (
        100.0 * admitted as f64 / 14.0,
        100.0 * rejected as f64 / 7.0,
    );
    for (name, expected) in [("far", far), ("frr", frr), ("hter", (far + frr) / 2.0)] {
        let found = result[name]["value"].as_f64().unwrap();
        assert!((found - expected).abs() < 1e-9, "{name} {found}");
    }
}

#[test]
fn each_method_length_and_strictness_gets_a_result_and_the_same_one_every_time() {
    let (study, options) = (
        Study::of(2),
        "--movements 16,24 --strictness lenient,strict",
    );
    let report = study.report(options);
    let name = |r: &Value| format!("{} {} {}", r["movements"], r["strictness"], r["genuine"]);
    let names: Vec<_> = report["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(name)
        .collect();
    let expected = [
        "16 \"lenient\" 6",
        "16 \"strict\" 6",
        "24 \"lenient\" 4",
        "24 \"strict\" 4",
    ];
    assert_eq!(names, expected);
    assert_eq!(report, study.report(options));
}

#[test]
fn folds_keep_the_people_who_were_fitted_on_out_of_the_trials() {
    let study = Study::of(8);
    let result = &study.report("--movements recorded --folds 2")["results"][0];
    assert_eq!(result["impostor"], 8 * 3 * 2);
    // The only other study has these very people, so nobody is left to fit on.
    let mut command = study.command("eval", &study.path);
    command
        .args(["--folds", "1", "--fit-also"])
        .arg(&study.path);
    assert!(refusal(command.output().unwrap()).contains("fitting needs"));
}

#[test]
fn recorded_attacks_take_the_place_of_the_other_people() {
    let study = Study::of(2);
    study.record(0, "impostor.csv", 9, 7);
    let report = study.report("--movements recorded");
    assert_eq!(report["results"][0]["impostor"], 7 + 2);
}

#[test]
fn someone_who_cannot_enroll_is_named_and_stays_an_impostor() {
    let study = Study::of(3);
    study.record(2, "enroll.csv", 2, 1);
    let report = study.report("--movements recorded");
    assert_eq!(report["results"][0]["impostor"], 2 * 2 * 2);
    assert_eq!(report["unenrolled"][0]["person"], "p2");
    assert!(printed(study.eval("")).contains("p2 has no default template"));
}

#[test]
fn replays_pass_the_scorer_and_fail_the_checks() {
    let report = Study::of(2).report("--movements 24 --forgeries 3");
    let forgeries = report["results"][0]["forgeries"].as_array().unwrap();
    let replay = forgeries.iter().find(|f| f["kind"] == "replay").unwrap();
    assert_eq!(replay["attempts"], 6);
    assert!(replay["scorer_alone"].as_f64().unwrap() > 50.0);
    assert_eq!(replay["accepted"]["value"], 0.0);
}

#[test]
fn the_plot_has_a_curve_for_each_length_and_the_name_as_text() {
    let study = Study::of(2);
    printed(study.eval("--movements 8,16 --strictness lenient,strict --plot det.svg"));
    let plot = fs::read_to_string(study.folder.path().join("det.svg")).unwrap();
    assert!(plot.contains("&lt;b&gt; &amp; \u{fffd}co") && !plot.contains("<b>"));
    assert_eq!(plot.matches("<polyline").count(), 2);
    assert_eq!(plot.matches("<circle").count(), 4);
}

#[test]
fn what_cannot_be_measured_is_refused_with_the_reason() {
    let study = Study::of(1);
    for (options, reason) in [
        ("", "two people"),
        ("--enroll 1", "nobody could enroll"),
        ("--folds 2", "cannot make 2 folds"),
        ("--movements 0", "above zero"),
        ("--slow nan", "between 0.1 and 10"),
    ] {
        assert!(refusal(study.eval(options)).contains(reason), "{options}");
    }
    fs::remove_file(study.file(0, "probe.csv")).unwrap();
    assert!(refusal(study.eval("")).contains("p0/probe.csv"));
    fs::remove_dir_all(study.file(0, "")).unwrap();
    assert!(refusal(study.eval("")).contains("is no study"));
}

#[test]
fn tries_and_learning_are_measured_on_long_probes() {
    let study = Study::of(2);
    for person in 0..2 {
        study.record(person, "probe.csv", person, 6);
    }
    let result = |options| study.report(&format!("--movements 16 {options}"))["results"][0].clone();
    let tries = &result("")["tries"];
    assert_eq!(
        (&tries[1]["count"], &tries[1]["far"], &tries[1]["frr"]),
        (&5.into(), &0.0.into(), &0.0.into())
    );
    // Half of 96 movements hold 5 overlapping attempts, and only 3 that share nothing.
    for options in ["--learn 2", "--lucky 1"] {
        let result = result(options);
        assert_eq!(result["genuine"], 10);
        assert_eq!(result["tries"].as_array().unwrap().len(), 1);
        assert_eq!(result["frr"]["value"], 0.0);
    }
}

#[test]
fn going_by_days_learns_a_changed_hand_from_the_day_that_refused_it() {
    let study = Study::of(2);
    study.record(0, "probe.csv", 5, 4);
    assert!(refusal(study.eval("--days 2")).contains("days.txt"));
    fs::write(study.file(1, "days.txt"), "1 2").unwrap();
    fs::write(study.file(0, "days.txt"), "1 1 2").unwrap();
    assert!(refusal(study.eval("--days 2")).contains("3 days for the 4 attempts"));
    fs::write(study.file(0, "days.txt"), "1 1 1 2").unwrap();
    for (options, frr) in [("--days 2", 50.0), ("--days 2 --learn", 0.0)] {
        let result = &study.report(options)["results"][0];
        assert_eq!(
            (&result["genuine"], &result["impostor"]),
            (&2.into(), &6.into())
        );
        assert_eq!(result["frr"]["value"], frr, "{options}");
        assert_eq!(result["far"]["value"], 0.0, "{options}");
    }
}
