//! A line that calls a module.

use super::MODULE;
use super::control::Control;

#[derive(Clone, Debug)]
pub struct Module {
    pub(super) control: Control,
    /// Without its folder. Empty for a malformed line, which libpam keeps as one that fails.
    pub name: String,
    pub arguments: Vec<String>,
}

impl Module {
    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|given| given == argument)
    }

    pub(super) fn is_task(&self) -> bool {
        self.name == MODULE && !self.has("after-failure")
    }

    pub(super) fn malformed(control: Control) -> Self {
        Self {
            control,
            name: String::new(),
            arguments: Vec::new(),
        }
    }
}
