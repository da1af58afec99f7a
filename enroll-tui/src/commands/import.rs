//! `mousedyn import`

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mousedyn_flow::enroll::Error;
use mousedyn_flow::enroll::codes::issue;
use mousedyn_flow::keeping;
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::records::enrollment::Enrollment;
use mousedyn_flow::records::slot::Slot;
use mousedyn_flow::store::{Found, Records, Store as _};
use mousedyn_store::export::{self, Writer};
use mousedyn_store::{PATH, Store};
use mousedyn_system::account::{self, Account};
use mousedyn_system::clock;
use rand::rngs::StdRng;

use crate::output::{self, Answer, say};
use crate::users;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `mousedyn export`
    file: PathBuf,
    /// Also replace a template that was enrolled at the same time or later
    #[arg(long)]
    replace: bool,
    /// Make no recovery codes; each user is offered theirs after their first match
    #[arg(long)]
    no_codes: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let file = checked(&arguments.file).context("nothing was imported")?;
    let (mut is_any_placed, mut answer) = (false, Answer::Yes);
    export::read(BufReader::new(file), &arguments.file, |exported| {
        let (user, device) = (&exported.user, exported.enrollment.device);
        let placed = match Account::find(user) {
            // People leave, and that must not fail a roll-out.
            Err(why @ account::Error::Unknown) => {
                return say(format!("Skipped {user}'s {device} template: {why}."));
            }
            found => import(&store, &found?, exported.enrollment, arguments),
        };
        is_any_placed |= placed.is_ok();
        if let Err(fault) = placed {
            output::complain(
                "mousedyn",
                &format!("{user}'s {device} is left out: {fault:#}"),
            );
            answer = Answer::No;
        }
        Ok(())
    })?;
    ensure!(
        is_any_placed,
        "nothing in the file could be given to a user of this machine"
    );
    Ok(answer)
}

/// Reads the file through once, so that a damaged one changes nothing. Gives it back at its start.
fn checked(path: &Path) -> anyhow::Result<File> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    // A pipe can be read only once, so it is copied to a file that has no name.
    let is_pipe = !file.metadata()?.is_file();
    let copy = is_pipe.then(|| tempfile::tempfile_in(PATH)).transpose()?;
    let mut writer = copy.as_ref().map(Writer::new).transpose()?;
    export::read(BufReader::new(&file), path, |exported| {
        anyhow::Ok(writer.iter_mut().try_for_each(|w| w.add(&exported))?)
    })?;
    let mut file = copy.unwrap_or(file);
    file.rewind()?;
    Ok(file)
}

fn import(
    store: &Store,
    account: &Account,
    mut enrollment: Enrollment,
    arguments: &Arguments,
) -> anyhow::Result<()> {
    let (name, device) = (account.name(), enrollment.device);
    let (rng, date) = (&mut rand::make_rng::<StdRng>(), clock::date());
    let imported = format!("Imported {name}'s {device} template.");
    let local = match store.find(users::key(account))? {
        Found::Enrolled(local) => local,
        Found::Renamed(_, misfit) | Found::Namesake(_, misfit) => return Err(misfit.into()),
        Found::Nobody => {
            let cache = enrollment.train()?;
            let (codes, shown) = (!arguments.no_codes).then(|| Codes::issue(rng)).unzip();
            shown.map_or(Ok(()), |shown| output::recovery_codes(name, &shown))?;
            let codes = codes.unwrap_or_default();
            store.add(users::key(account), &enrollment, &cache, &codes)?;
            return say(imported);
        }
    };
    let (slot, kept) = place(&*local.lock()?, &enrollment)?;
    enrollment.index = slot.index;
    if !arguments.replace && kept.is_some_and(|kept| kept >= enrollment.enrolled) {
        return say(format!(
            "Kept {name}'s {device} template, which is no older."
        ));
    }
    let cache = enrollment.train()?;
    keeping::replace(&*local.lock()?, &enrollment, &cache, date)?;
    say(imported)?;
    if arguments.no_codes || local.lock()?.codes().is_ok_and(|codes| codes.left() > 0) {
        return Ok(());
    }
    issue(&*local, rng, Some(date), |codes| {
        output::recovery_codes(name, &codes)
    })
}

/// The place of the same pointer's enrollment with that one's date, or else a free place.
fn place(records: &dyn Records, new: &Enrollment) -> anyhow::Result<(Slot, Option<u64>)> {
    let (mut whole, mut damaged, mut nameless) = (Vec::new(), Vec::new(), None);
    let slots = records.slots()?.into_iter();
    for slot in slots.filter(|slot| slot.kind == new.device) {
        let Ok(old) = records.enrollment(slot) else {
            damaged.push(slot);
            continue;
        };
        if old.name == new.name {
            return Ok((slot, Some(old.enrolled)));
        }
        // Format 1 has no names, and only one enrollment of a kind.
        if old.name.is_none() || (new.name.is_none() && slot.index == 0) {
            nameless = Some((slot, Some(old.enrolled)));
        }
        whole.push(slot);
    }
    let is_same = |(_, date): &(Slot, _)| new.name.is_none() || *date == Some(new.enrolled);
    let free = Slot::free(new.device, &whole, &damaged).map(|slot| (slot, None));
    Ok(nameless
        .filter(is_same)
        .or(free)
        .ok_or(Error::Full(new.device))?)
}
