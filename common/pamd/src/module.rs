//! A line that calls a module.

use crate::MODULE;
use crate::control::Control;

#[derive(Clone, Debug, Default)]
pub struct Module {
    pub(crate) control: Control,
    /// Without its folder. Empty for a malformed line, which libpam keeps as one that fails.
    pub name: String,
    pub arguments: Vec<String>,
}

impl Module {
    pub fn has(&self, argument: &str) -> bool {
        self.arguments.iter().any(|given| given == argument)
    }

    pub(crate) fn is_task(&self) -> bool {
        self.name == MODULE && !self.has("after-failure")
    }
}
