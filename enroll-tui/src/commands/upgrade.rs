//! `mousedyn upgrade`

use anyhow::bail;
use mousedyn_flow::keeping;
use mousedyn_flow::store::{self, Records};
use mousedyn_pamd::edit;
use mousedyn_pamd::files::Files;
use mousedyn_store::Store;
use mousedyn_system::account::{self, Account};

use crate::output::{Answer, complain, say};
use crate::{changes, users};

/// No account can have this uid.
const NOBODY: u32 = u32::MAX;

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
    if user.uid()?.is_none() {
        match Account::find(name) {
            Ok(account) => store.rebind(name, users::key(&account))?,
            // Or the next account with this name would inherit it.
            Err(account::Error::Unknown) if account::are_all_local() => {
                store.rebind(name, store::Account { name, uid: NOBODY })?;
            }
            Err(_) => {}
        }
        if let Some(stray) = users::stray(store, name, &user) {
            bail!(stray);
        }
    }
    let files = user.files()?;
    files.set_seen(&files.seen()?)?;
    for slot in files.slots()? {
        if keeping::cache(&files, slot)?.summary.additions.secret {
            files.set_enrollment(&files.enrollment(slot)?)?;
        }
    }
    Ok(())
}

/// Mends every stack that it can, and gives what is still wrong.
fn stacks() -> anyhow::Result<Vec<mousedyn_pamd::Error>> {
    let mut files = Files::installed();
    let troubles = edit::upgrade(&mut files)?;
    for change in files.changes()? {
        changes::make(&change)?;
        if change.is_service() {
            say(format!("Updated {}.", change.path.display()))?;
        }
    }
    Ok(troubles)
}
