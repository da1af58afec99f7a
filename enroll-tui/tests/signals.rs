//! The commands on typing, free clicks and gaze, from outside, with simulated people.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Output};

use mousedyn_command::recording::to_csv;
use mousedyn_lab::simulate::Person;
use mousedyn_model::keys::PHRASE;
use mousedyn_model::signals::Attempt;
use mousedyn_simulated::{Looks, Types, recording};
use rand::SeedableRng;
use rand::rngs::StdRng;
use serde_json::Value;
use tempfile::TempDir;

type Activity = fn(&Person, &mut StdRng) -> Attempt;

/// Typing and a few clicks, with no targets.
fn form(person: &Person, rng: &mut StdRng) -> Attempt {
    let mut clicks = person.attempt(rng, 5);
    for (start, click) in (0..).step_by(4).zip(&mut clicks) {
        click.presses.truncate(1);
        click.releases.truncate(1);
        let buttons = click.presses.iter_mut().chain(&mut click.releases);
        buttons
            .chain(&mut click.path)
            .for_each(|sample| sample.time += f64::from(start));
    }
    Attempt {
        typing: Some(person.typing(rng, PHRASE)),
        clicks,
        ..Attempt::default()
    }
}

/// Looks, with no pointer.
fn watching(person: &Person, rng: &mut StdRng) -> Attempt {
    let movements = person.attempt(rng, 12);
    Attempt {
        looks: movements
            .iter()
            .map(|made| person.look(rng, made))
            .collect(),
        ..Attempt::default()
    }
}

fn record(path: &Path, activity: Activity, people: &[u64]) {
    let seed = people.iter().sum::<u64>() * 100 + people.len() as u64;
    let rng = &mut StdRng::seed_from_u64(seed);
    let attempts: Vec<_> = people
        .iter()
        .map(|&one| activity(&Person::new(one), rng))
        .collect();
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, to_csv(&recording(&attempts))).unwrap();
}

fn run(folder: &Path, line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mousedyn"));
    command.current_dir(folder).args(line.split(' '));
    command.output().unwrap()
}

/// Each line of the output, as JSON.
fn succeed(folder: &Path, line: &str) -> Vec<Value> {
    let output = run(folder, line);
    assert!(output.status.success(), "{line}: {output:?}");
    let lines = output.stdout.lines();
    lines
        .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
        .collect()
}

fn complaint(folder: &Path, line: &str) -> String {
    let output = run(folder, line);
    assert_eq!(output.status.code(), Some(2), "{line}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn train_uses_the_signals_that_are_recorded_or_named() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    for (name, activity) in [("form", form as Activity), ("eyes", watching)] {
        record(&folder.join(name), activity, &[1; 8]);
        record(&folder.join(format!("{name}-tries")), activity, &[1, 2]);
    }
    let mut scores = Vec::new();
    for (train, own, other) in [
        ("form", "form", "eyes"),
        ("form --signals keys", "form", "eyes"),
        ("form --signals pointer", "form", "eyes"),
        ("eyes", "eyes", "form"),
    ] {
        succeed(folder, &format!("train {train} --output t"));
        let judged = succeed(folder, &format!("score t {own}-tries --json"));
        assert!(
            judged[0]["accepted"] == true && judged[1]["accepted"] == false,
            "{train}: {judged:?}"
        );
        assert!(!scores.contains(&judged[0]["score"]), "{train}");
        scores.push(judged[0]["score"].clone());
        let lacking = &succeed(folder, &format!("score t {other}-tries --json"))[0];
        assert!(lacking["score"].is_null() && lacking["accepted"] == false);
    }
    for (train, words) in [
        ("eyes --signals keys", "has no keys"),
        ("eyes --signals gaze --method knn", "does not use gaze"),
        ("form-tries", "whole typings"),
        ("form --statistics form", "fit-signals"),
    ] {
        let said = complaint(folder, &format!("train {train} --output t"));
        assert!(said.contains(words), "{train}: {said}");
    }
}

#[test]
fn identify_puts_each_attempts_author_first_by_either_method() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    record(&folder.join("tries"), form, &[3, 1, 2]);
    for method in ["default", "knn"] {
        for person in 1..=3 {
            record(&folder.join("enroll"), form, &[person; 8]);
            succeed(
                folder,
                &format!("train enroll --method {method} --output {method}{person}"),
            );
        }
        let all = format!("--template {method}1 --template {method}2 --template {method}3");
        let rankings = succeed(folder, &format!("identify tries {all} --json"));
        assert_eq!(rankings.len(), 3);
        for (ranking, author) in rankings.iter().zip([3, 1, 2]) {
            assert_eq!(ranking.as_array().unwrap().len(), 3);
            assert_eq!(ranking[0]["name"], format!("{method}{author}"));
            assert_eq!(ranking[0]["votes"].as_u64(), (method == "knn").then_some(3));
        }
    }
    let mixed = complaint(folder, "identify tries --template default1 --template knn2");
    assert!(mixed.contains("different methods"));
}

#[test]
fn fitted_statistics_tell_apart_people_whom_they_have_not_seen() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    let studies = [("form", form as Activity, 6), ("eyes", watching, 4)];
    for (study, activity, attempts) in studies {
        for person in 11..19 {
            let home = folder.join(format!("{study}/{person}"));
            record(&home.join("enroll.csv"), activity, &vec![person; attempts]);
            record(&home.join("probe.csv"), activity, &[person; 3]);
        }
    }
    assert!(complaint(folder, "fit-signals form --output s").contains("gaze"));
    succeed(folder, "fit-signals form eyes --output s");
    for (study, activity, attempts) in studies {
        record(&folder.join("enroll"), activity, &vec![1; attempts]);
        record(&folder.join("tries"), activity, &[1, 2]);
        let scores = ["", " --statistics s"].map(|option| {
            succeed(folder, &format!("train enroll --output t{option}"));
            let judged = succeed(folder, "score t tries --json");
            [0, 1].map(|attempt| judged[attempt]["score"].as_f64().unwrap())
        });
        assert!(
            scores[0] != scores[1] && scores[1][0] > scores[1][1] + 3.0,
            "{study}: {scores:?}"
        );
    }
}

#[test]
fn the_bridge_ends_with_an_error_when_a_mock_tracker_refuses() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let mock = std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        assert_eq!(BufReader::new(&stream).lines().take(3).count(), 3);
        stream
            .write_all(b"<NACK ID=\"ENABLE_SEND_DATA\" />\r\n")
            .unwrap();
    });
    let said = complaint(Path::new("."), &format!("gaze-bridge --tracker {address}"));
    assert!(said.contains("refused ENABLE_SEND_DATA"), "{said}");
    mock.join().unwrap();
}
