//! What runs as root and hears every key has nothing in it that only experiments need.

use std::process::Command;

fn linked_into(package: &str) -> String {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--frozen", "--edges=normal", "--prefix=none"])
        .args(["--format={lib}", "--package", package])
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_unit_starts_a_program_without_candle_or_the_lab() {
    let unit = include_str!("../../../etc/watch/mousedyn-watch.service");
    assert!(unit.contains("\nExecStart=mousedyn-watchd\n"));
    let [service, command] = ["mousedyn-watchd", "mousedyn-watch"].map(linked_into);
    for name in ["candle", "mousedyn_lab"] {
        assert!(command.contains(name), "{name} has another name");
        assert!(!service.contains(name), "the service links {name}");
    }
}

#[test]
fn the_service_links_no_screen_library() {
    let [service, command] = ["mousedyn-watchd", "mousedyn"].map(linked_into);
    for name in ["ratatui", "mousedyn_console"] {
        assert!(command.contains(name), "{name} has another name");
        assert!(!service.contains(name), "the service links {name}");
    }
}
