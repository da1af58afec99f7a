//! `mousedyn import`

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mousedyn_flow::enroll::codes::issue;
use mousedyn_flow::keeping;
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::store::{Found, Store as _};
use mousedyn_store::export::{self, Exported, Writer};
use mousedyn_store::{PATH, Store};
use mousedyn_system::account::{self, Account};
use mousedyn_system::clock;
use rand::rngs::StdRng;

use crate::output::{self, say};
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

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let store = users::store()?;
    let file = checked(&arguments.file).context("nothing was imported")?;
    let mut is_any_placed = false;
    export::read(BufReader::new(file), &arguments.file, |exported| {
        let skipped = import(&store, &exported, arguments)?;
        is_any_placed |= skipped.is_none();
        let (user, device) = (&exported.user, exported.enrollment.device);
        skipped.map_or(Ok(()), |why| {
            say(format!("Skipped {user}'s {device} template: {why}."))
        })
    })?;
    ensure!(
        is_any_placed,
        "nothing in the file is for a user of this machine"
    );
    Ok(())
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

/// Gives the reason if this machine has no place for it.
fn import(
    store: &Store,
    Exported { user, enrollment }: &Exported,
    arguments: &Arguments,
) -> anyhow::Result<Option<String>> {
    let account = match Account::find(user) {
        Err(unknown @ account::Error::Unknown) => return Ok(Some(unknown.to_string())),
        found => found?,
    };
    let (name, device) = (account.name(), enrollment.device);
    let local = match store.find(users::key(&account))? {
        Found::Nobody => None,
        Found::Enrolled(local) => Some(local),
        Found::Renamed(_, misfit) | Found::Namesake(misfit) => return Ok(Some(misfit.to_string())),
    };
    if let Some(local) = local.as_ref().filter(|_| !arguments.replace)
        && let Ok(kept) = local.lock()?.enrollment(device)
        && kept.enrolled >= enrollment.enrolled
    {
        say(format!(
            "Kept {name}'s {device} template, which is no older."
        ))?;
        return Ok(None);
    }
    let cache = match enrollment.train() {
        Ok(cache) => cache,
        Err(why) => return Ok(Some(why.to_string())),
    };
    let (rng, date) = (&mut rand::make_rng::<StdRng>(), clock::date());
    let imported = format!("Imported {name}'s {device} template.");
    let Some(local) = local else {
        let issued = (!arguments.no_codes).then(|| Codes::issue(rng));
        let (codes, shown) = issued.unzip();
        store.add(
            users::key(&account),
            enrollment,
            &cache,
            &codes.unwrap_or_default(),
        )?;
        say(imported)?;
        return shown
            .map_or(Ok(()), |shown| output::recovery_codes(name, &shown))
            .map(|()| None);
    };
    keeping::replace(&*local.lock()?, enrollment, &cache, date)?;
    say(imported)?;
    let has_codes = local.lock()?.codes().is_ok_and(|codes| codes.left() > 0);
    if !has_codes && !arguments.no_codes {
        issue(&*local, rng, Some(date), |c| {
            output::recovery_codes(name, &c)
        })?;
    }
    Ok(None)
}
