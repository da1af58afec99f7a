//! What `doctor` has to say.

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Findings(Vec<Finding>);

#[derive(PartialEq, Serialize)]
struct Finding {
    level: Level,
    fact: String,
    /// Only a problem has one.
    cure: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Ok,
    Note,
    Problem,
}

impl Findings {
    pub fn fine(&mut self, fact: impl ToString) {
        self.add(Level::Ok, &fact, None);
    }

    pub fn note(&mut self, fact: impl ToString) {
        self.add(Level::Note, &fact, None);
    }

    pub fn problem(&mut self, fact: impl ToString, cure: impl ToString) {
        self.add(Level::Problem, &fact, Some(cure.to_string()));
    }

    pub fn has_problem(&self) -> bool {
        self.0.iter().any(|finding| finding.level == Level::Problem)
    }

    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for Finding { level, fact, cure } in &self.0 {
            let label = match level {
                Level::Ok => "ok",
                Level::Note => "note",
                Level::Problem => "PROBLEM",
            };
            lines.push(format!("{label:<8} {fact}"));
            lines.extend(cure.iter().map(|cure| format!("{:8} {cure}", "")));
        }
        lines
    }

    fn add(&mut self, level: Level, fact: &dyn ToString, cure: Option<String>) {
        let fact = fact.to_string();
        let finding = Finding { level, fact, cure };
        // Many stacks share one settings file, and each of them finds its faults.
        if level != Level::Problem || !self.0.contains(&finding) {
            self.0.push(finding);
        }
    }
}
