//! Who has given their password while they must enroll.
//!
//! sudo remembers a password, and opens later sessions without authenticating. So the last
//! request is kept by its caller's name, until the machine restarts and sudo forgets too.

use mousedyn_pamd::doors::{self, Way};
use mousedyn_protocol::{OVERDUE, Parties};
use mousedyn_store::folder::Folder;
use mousedyn_store::{Error, folder_name};

/// Makes the folder, which a confined process cannot. While there is one, the module starts this
/// program for every session that was opened with no password, so it is made only when needed.
pub fn prepare(parties: &Parties) {
    if may_resume(parties) {
        // If this fails, so does `note`.
        drop(Folder::create(OVERDUE.as_ref()));
    }
}

pub fn note(parties: &Parties, arguments: &[String]) -> Result<(), Error> {
    if !may_resume(parties) {
        return Ok(());
    }
    let request = [std::slice::from_ref(&parties.user), arguments].concat();
    let folder = Folder::create(OVERDUE.as_ref())?;
    folder.lock()?.replace(&name(parties), &request.join("\n"))
}

/// The user who had to enroll, and the module's arguments at the time.
pub fn recall(parties: &Parties) -> Result<Option<(String, Vec<String>)>, Error> {
    let text = match Folder::open(OVERDUE.as_ref())?.read(&name(parties)) {
        Err(Error::Missing(_)) => return Ok(None),
        read => read?,
    };
    let mut lines = text.lines().map(str::to_owned);
    Ok(lines.next().map(|user| (user, lines.collect())))
}

/// polkit remembers only a whole success, and the unit that serves its helper cannot write here.
fn may_resume(parties: &Parties) -> bool {
    !parties.caller.is_empty() && doors::way(&parties.service) != Some(Way::Polkit)
}

/// `sudo` and `sudo -i` are two services with one memory.
fn name(parties: &Parties) -> String {
    let program = parties.service.split('-').next().unwrap_or_default();
    folder_name(&format!("{program}:{}", parties.caller))
}
