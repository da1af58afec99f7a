//! What `doctor` finds in pam.d.

use std::collections::BTreeMap;

use mousedyn_flow::settings::Settings;
use mousedyn_pamd::doors::{self, Way};
use mousedyn_pamd::files::Files;
use mousedyn_pamd::{FOLDER, MODULE, Stack, edit};
use mousedyn_protocol::Arguments;

use super::findings::Findings;
use crate::machine;

impl Findings {
    pub(super) fn stacks(&mut self) {
        let files = Files::installed();
        let (mut stacks, mut is_used) = (BTreeMap::new(), false);
        for service in files.services() {
            match Stack::auth(&files, &service) {
                Ok(stack) => drop(stacks.insert(service, stack)),
                Err(error) if has_terminal(&service) || names_module(&files, &service) => {
                    is_used = true;
                    self.problem(
                        format!("{FOLDER}/{service}: {error:#}"),
                        "Mend it, or run `sudo mousedyn setup --undo`.",
                    );
                }
                Err(_) => {}
            }
        }
        for (service, stack) in &stacks {
            if stack.tasks().next().is_none() {
                continue;
            }
            is_used = true;
            let is_part = |other: &Stack| other.included.contains(service);
            if has_terminal(service) {
                self.stack(&files, service, stack);
                self.twin(&files, service, stack);
            } else if !names_module(&files, service) {
                self.includer(service, stack);
            } else if edit::has_block(&files, service) || !stacks.values().any(is_part) {
                // A file that others include is no whole stack, and is judged as part of theirs.
                self.stack(&files, service, stack);
            }
        }
        if !is_used {
            self.settings(None, true);
            self.problem(
                format!("no line in {FOLDER} names {MODULE}"),
                "Run `sudo mousedyn setup`.",
            );
        }
    }

    fn stack(&mut self, files: &Files, service: &str, stack: &Stack) {
        let (path, report) = (format!("{FOLDER}/{service}"), stack.simulate());
        for name in &stack.missing {
            let fact = format!("{path} includes {name}, which is missing");
            self.problem(fact, cure(files, service));
        }
        for fault in &report.faults {
            self.problem(format!("in {path}, {fault}"), cure(files, service));
        }
        if edit::is_on_trial(files, service, stack) {
            self.note(format!(
                "{path} is in its trial period, and turns nobody away"
            ));
        } else if report.faults.is_empty() {
            self.fine(format!("{path} asks for the password and then the task"));
        }
        for name in &report.ways_around {
            self.note(format!("in {path}, {name} can take the place of the task"));
        }
        if report.faults.is_empty() && edit::needs_upgrade(files, service) {
            self.note(format!(
                "an edit of a file that {path} includes could skip the task; run `sudo mousedyn upgrade`"
            ));
        }
        if !stack.is_on_trial() && stack.tasks().any(|task| !task.has("nouserok")) {
            self.note(format!(
                "{path} has no `nouserok`, so it refuses users who are not enrolled"
            ));
        }
        let words: Vec<_> = stack.tasks().flat_map(|t| t.arguments.clone()).collect();
        let parsed = Arguments::parse(&words).and_then(|parsed| {
            Settings::default().overridden(&parsed.settings)?;
            Ok(parsed.conf)
        });
        match parsed {
            Ok(conf) => {
                let session = Stack::session(files, service);
                let has_session_line = session.is_ok_and(|session| session.depends_on_module());
                self.settings(conf.as_deref(), has_session_line);
            }
            Err(fault) => {
                self.problem(
                    format!("{path}: {fault}"),
                    "Correct it: until then, the line refuses everyone.",
                );
                self.settings(None, true);
            }
        }
    }

    /// A twin that has our line is judged as a stack of its own.
    fn twin(&mut self, files: &Files, service: &str, stack: &Stack) {
        let twin = mousedyn_pamd::twin(service).map(|twin| (twin, Stack::auth(files, twin)));
        let Some((twin, Ok(other))) = twin else {
            return;
        };
        let opens = format!("{service} has the task, but the password alone opens {twin}");
        if other.tasks().next().is_none() && other.simulate().admits_anyone {
            self.problem(opens, cure(files, service));
        } else if other.tasks().next().is_some() && other.is_on_trial() && !stack.is_on_trial() {
            self.problem(format!("{opens}, which is on trial"), cure(files, twin));
        }
    }

    fn includer(&mut self, service: &str, stack: &Stack) {
        if stack.simulate().reaches_task && !stack.is_on_trial() {
            self.problem(
                format!("{FOLDER}/{service} gets the task from a file that it includes, and may not be able to show it"),
                "Run `sudo mousedyn setup --undo`, and then `sudo mousedyn setup`.",
            );
        }
    }
}

/// Greeters and lockers are not among these, since they include login's file and skip its task.
fn has_terminal(service: &str) -> bool {
    matches!(doors::way(service), Some(Way::Login | Way::Terminal))
}

fn names_module(files: &Files, service: &str) -> bool {
    let text = files.read(service).ok().flatten();
    text.is_some_and(|text| text.contains(MODULE))
}

fn cure(files: &Files, service: &str) -> String {
    let named = match service {
        "login" => String::new(),
        _ => format!(" --service {service}"),
    };
    let setup = machine::setup_command(service);
    match edit::has_block(files, service) {
        true => format!("Run {setup}."),
        false => format!("Run `sudo mousedyn setup --undo{named}`, and then {setup}."),
    }
}
