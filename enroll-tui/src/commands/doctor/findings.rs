//! What `doctor` has to say.

#[derive(Default)]
pub struct Findings {
    pub lines: Vec<String>,
    pub has_problem: bool,
}

impl Findings {
    pub fn fine(&mut self, fact: impl ToString) {
        self.lines.push(format!("ok       {}", fact.to_string()));
    }

    pub fn note(&mut self, fact: impl ToString) {
        self.lines.push(format!("note     {}", fact.to_string()));
    }

    pub fn problem(&mut self, fact: impl ToString, cure: impl ToString) {
        self.has_problem = true;
        self.lines.push(format!("PROBLEM  {}", fact.to_string()));
        self.lines.push(format!("         {}", cure.to_string()));
    }
}
