//! What `doctor` finds in pam.d.

use mousedyn_store::arguments::Arguments;

use super::Findings;
use crate::pam::{self, FOLDER, MODULE, Stack};

impl Findings {
    pub(super) fn stacks(&mut self) {
        let mut is_used = false;
        for service in pam::services() {
            match Stack::load(&service) {
                Ok(stack) if !stack.module_arguments().is_empty() => {
                    is_used = true;
                    self.stack(&service, &stack);
                }
                Err(error) if service == "login" => {
                    is_used = true;
                    self.problem(
                        format!("{FOLDER}/login: {error:#}"),
                        "Mend it, or run `sudo mousedyn setup --undo`.",
                    );
                }
                _ => {}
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

    fn stack(&mut self, service: &str, stack: &Stack) {
        const REDO: &str = "Run `sudo mousedyn setup --undo`, and then `sudo mousedyn setup`.";
        let path = format!("{FOLDER}/{service}");
        let arguments = stack.module_arguments().concat();
        let has = |wanted: &str| arguments.iter().any(|argument| argument == wanted);
        let is_own = pam::read(service).is_ok_and(|text| text.contains(MODULE));
        if !is_own {
            if stack.reaches_module() && !has("audit") && !matches!(service, "su-l" | "sudo-i") {
                self.problem(
                    format!("{path} includes the task, which works only as root on a text console"),
                    REDO,
                );
            }
            return;
        }
        if !stack.reaches_module() {
            self.problem(format!("the line in {path} never runs"), REDO);
        } else if stack.admits_the_mouse_alone() {
            self.problem(format!("{path} makes the mouse the only factor"), REDO);
        } else if has("audit") {
            self.note(format!(
                "{path} is in its trial period, and turns nobody away"
            ));
        } else if stack.admits_the_password_alone() {
            self.problem(
                format!("in {path}, failing the task turns nobody away"),
                REDO,
            );
        } else if stack.shows_the_task_after_a_wrong_password() {
            self.problem(
                format!("in {path}, a wrong password reaches the task and runs up the count"),
                REDO,
            );
        } else {
            self.fine(format!("{path} asks for the password and then the task"));
        }
        if !has("nouserok") && !has("audit") {
            self.note(format!(
                "{path} has no `nouserok`, so it refuses users who are not enrolled"
            ));
        }
        match Arguments::parse(arguments.iter().map(String::as_str)) {
            Ok(Arguments { conf, .. }) => {
                self.settings(conf.as_deref(), pam::has_session_line(service))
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
}
