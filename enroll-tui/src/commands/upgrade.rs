//! `mousedyn upgrade`

use super::Answer;
use crate::output::{complain, say};
use crate::pam::edit;
use crate::pam::files::Files;
use crate::users;

pub fn run() -> anyhow::Result<Answer> {
    users::require_root()?;
    let troubles = stacks()?;
    for trouble in &troubles {
        complain(
            "mousedyn",
            &format!(
                "WARNING: {trouble:#}\nIt is left as it was, and the password alone may open it."
            ),
        );
    }
    Ok(match troubles.is_empty() {
        true => Answer::Yes,
        false => Answer::No,
    })
}

/// Mends every stack that it can, and gives what is still wrong.
fn stacks() -> anyhow::Result<Vec<anyhow::Error>> {
    let mut files = Files::installed();
    let troubles = edit::upgrade(&mut files)?;
    for change in files.changes()? {
        change.make()?;
        if change.is_service() {
            say(format!("Updated {}.", change.path.display()))?;
        }
    }
    Ok(troubles)
}
