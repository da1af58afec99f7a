//! Whether the task turns anyone away on this machine.

use crate::files::Files;
use crate::{MODULE, Stack};

/// In doubt the answer is yes: a line that no stack reaches counts, and so does one in a file that
/// cannot be followed.
pub fn is_enforcing(files: &Files) -> bool {
    let lacks_module = |text: Option<String>| !text.unwrap_or_default().contains(MODULE);
    let enforces = |service: &String| match Stack::auth(files, service) {
        Ok(stack) => !stack.is_on_trial(),
        Err(_) => !files.read(service).is_ok_and(lacks_module),
    };
    files.services().iter().any(enforces)
}
