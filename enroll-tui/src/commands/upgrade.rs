//! `mousedyn upgrade`

use mousedyn_flow::keeping;
use mousedyn_flow::store::Records;
use mousedyn_store::Store;

use crate::output::{Answer, complain, say};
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
    let (store, mut is_whole) = (users::store()?, troubles.is_empty());
    for name in store.names()? {
        if let Err(fault) = user(&store, &name) {
            complain("mousedyn", &format!("WARNING: {fault}"));
            is_whole = false;
        }
    }
    Ok(match is_whole {
        true => Answer::Yes,
        false => Answer::No,
    })
}

/// Each step would also happen at the user's next login, which may be too late: after a
/// renaming, or on a full disk.
fn user(store: &Store, name: &str) -> anyhow::Result<()> {
    let user = users::enrolled(store, name)?;
    let files = user.files()?;
    files.set_seen(&files.seen()?)?;
    for device in files.devices()? {
        if keeping::cache(&files, device)?.summary.additions.secret {
            files.set_enrollment(&files.enrollment(device)?)?;
        }
    }
    Ok(())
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
