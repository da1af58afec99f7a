//! `mousedyn import`

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mousedyn_flow::importing::{Change, Import, Options};
use mousedyn_flow::merging::Merged;
use mousedyn_flow::records::removals::Removals;
use mousedyn_pamd::files::Files;
use mousedyn_pamd::is_enforcing;
use mousedyn_store::PATH;
use mousedyn_store::export::{self, Writer};
use mousedyn_system::account::{self, Account};
use mousedyn_system::clock;
use rand::rngs::StdRng;

use crate::output::{self, Answer, say};
use crate::users;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file from `mousedyn export`
    file: PathBuf,
    /// Take the file's templates and codes as they are, even over later or removed ones
    #[arg(long)]
    replace: bool,
    /// Make no recovery codes; a user who has none is offered theirs after their first match
    #[arg(long)]
    no_codes: bool,
}

#[derive(Default)]
struct Tally {
    is_any_placed: bool,
    has_changed: bool,
    has_left_out: bool,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let (file, carried) = checked(&arguments.file).context("nothing was imported")?;
    let options = Options {
        replace: arguments.replace,
        no_codes: arguments.no_codes,
        is_enforcing: is_enforcing(&Files::installed()),
    };
    let mut import = Import::new(&store, &carried, options, clock::date())?;
    let (mut tally, rng) = (Tally::default(), &mut rand::make_rng::<StdRng>());
    export::read_by_user(BufReader::new(file), &arguments.file, |user, theirs| {
        let account = match Account::find(user) {
            // People leave, and that must not fail a roll-out.
            Err(why @ account::Error::Unknown) => {
                let skip = |kind| say(format!("Skipped {user}'s {kind} template: {why}."));
                return (theirs.enrollments.iter()).try_for_each(|one| skip(one.device));
            }
            found => found?,
        };
        let show = |codes: &[String]| output::recovery_codes(account.name(), codes);
        let taken = import.take(users::key(&account), theirs, rng, show);
        tally.report(&mut import)?;
        taken.unwrap_or_else(|fault| tally.leave_out(user, &fault));
        Ok(())
    })?;
    let finished = import.finish();
    tally.report(&mut import)?;
    finished?;
    ensure!(
        tally.is_any_placed || !carried.removed.is_empty(),
        "nothing in the file could be given to a user of this machine"
    );
    if !tally.has_changed && !tally.has_left_out {
        say("Nothing to change.")?;
    }
    Ok(Answer::yes_if(!tally.has_left_out))
}

/// Reads the file through once, so that a damaged one changes nothing. Gives the file back at its start.
fn checked(path: &Path) -> anyhow::Result<(File, Removals)> {
    let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
    // A pipe can be read only once, so it is copied to a file that has no name.
    let is_pipe = !file.metadata()?.is_file();
    let copy = is_pipe.then(|| tempfile::tempfile_in(PATH)).transpose()?;
    let mut writer = copy
        .as_ref()
        .map(|copy| Writer::new(copy, &Removals::default()))
        .transpose()?;
    let removals = export::read(BufReader::new(&file), path, |exported| {
        anyhow::Ok(writer.iter_mut().try_for_each(|w| w.add(&exported))?)
    })?;
    writer.map(Writer::finish).transpose()?;
    let mut file = copy.unwrap_or(file);
    file.rewind()?;
    Ok((file, removals))
}

impl Tally {
    fn report(&mut self, import: &mut Import<'_>) -> anyhow::Result<()> {
        for (name, change) in import.changes() {
            let is_idle = matches!(
                change,
                Change::Merged(_, Merged::Unchanged) | Change::Skipped(_)
            );
            let line = match change {
                Change::Merged(kind, Merged::Stored) => {
                    format!("Imported {name}'s {kind} template.")
                }
                Change::Merged(kind, Merged::Updated) => {
                    format!("Merged the sittings of {name}'s {kind} template.")
                }
                Change::Merged(kind, Merged::Unchanged) => {
                    format!("Kept {name}'s {kind} template, which is no older.")
                }
                Change::Skipped(kind) => format!(
                    "Skipped {name}'s {kind} template, which was removed; --replace brings it back."
                ),
                Change::Codes { left } => {
                    format!("Updated {name}'s recovery codes; {left} are left.")
                }
                Change::RemovedDevice(slot) => format!("Removed {name}'s template for the {slot}."),
                Change::RemovedUser => format!("Removed {name}'s templates and recovery codes."),
                Change::Ousted => format!(
                    "Removed {name}'s templates and recovery codes, which began here with only the password; root's take their place."
                ),
                Change::LeftOut(kind, why) => {
                    self.leave_out(&format!("{name}'s {kind}"), &why.into());
                    continue;
                }
                Change::NotRemoved(why) => {
                    self.leave_out(&format!("the removal of {name}"), &why.into());
                    continue;
                }
            };
            self.is_any_placed = true;
            self.has_changed |= !is_idle;
            say(line)?;
        }
        Ok(())
    }

    fn leave_out(&mut self, what: &str, fault: &anyhow::Error) {
        output::complain(format!("{what} is left out: {fault:#}"));
        self.has_left_out = true;
    }
}
