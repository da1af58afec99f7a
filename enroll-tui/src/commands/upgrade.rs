//! `mousedyn upgrade`

use anyhow::bail;
use mousedyn_flow::keeping;
use mousedyn_flow::store::{self, Records};
use mousedyn_pamd::files::Files;
use mousedyn_pamd::survey::{Found, State, Survey};
use mousedyn_pamd::{doors, edit, memory};
use mousedyn_store::Store;
use mousedyn_system::account::{self, Account};

use crate::output::{Answer, complain, say};
use crate::{changes, greeter, lockers, machine, service, users};

/// No account can have this uid.
const NOBODY: u32 = u32::MAX;

#[derive(clap::Args)]
pub struct Arguments {
    /// Change nothing, and only warn of doors that have lost their guard
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    users::require_root()?;
    let troubles = if arguments.check { vec![] } else { stacks()? };
    let mut is_whole = true;
    let mut warn = |text: String| {
        complain(format!("WARNING: {text}"));
        is_whole = false;
    };
    let survey = Survey::of(&Files::installed());
    let lost = survey.doors().filter(|door| door.state == State::Lost);
    for (fact, cure) in lost.map(machine::loss) {
        warn(format!("{fact}.\n{cure}"));
    }
    let effect = "It is left as it was, and the password alone may open it.";
    for trouble in troubles {
        warn(format!("{trouble:#}\n{effect}"));
    }
    if !arguments.check {
        let store = users::store()?;
        for name in store.names()? {
            user(&store, &name).unwrap_or_else(|fault| warn(fault.to_string()));
        }
    }
    Ok(Answer::yes_if(is_whole))
}

/// Each step would also happen at the user's next login, which may be too late: after a
/// renaming, or on a full disk.
fn user(store: &Store, name: &str) -> anyhow::Result<()> {
    let user = users::enrolled(store, name)?;
    if user.uid()?.is_none() {
        match Account::find(name) {
            Ok(account) => store.rebind(name, users::key(&account))?,
            // Bound to no uid, so that the next account with this name cannot inherit it.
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
    let is_first = memory::read(&files).is_empty();
    let troubles = edit::upgrade(&mut files)?;
    lockers::plan_exemption(&mut files)?;
    let changes = files.changes()?;
    changes::make_all(&changes)?;
    for change in changes.iter().filter(|change| change.is_service()) {
        say(format!("Updated {}.", change.path.display()))?;
    }
    greeter::tend();
    // Version 0.1.0 guarded login and left the socket off. Later on, off is root's own choice.
    let needs_socket = |door: &Found| doors::needs_socket(&door.service);
    let needs_socket = is_first && Survey::of(&files).with_task().any(needs_socket);
    if needs_socket && service::has_systemd() && !service::is_on() {
        match service::turn(true) {
            Ok(()) => say(format!("Turned on {}, for screen lockers.", service::UNIT))?,
            Err(error) => complain(format!("WARNING: {error:#}")),
        }
    }
    Ok(troubles)
}
