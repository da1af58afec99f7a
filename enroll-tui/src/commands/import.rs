//! `mousedyn import`

use std::fs::File;
use std::io::{BufReader, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use mousedyn_flow::enroll::codes::issue;
use mousedyn_flow::merging::{Merged, merge};
use mousedyn_flow::records::codes::Codes;
use mousedyn_flow::store::{Found, Records, Store as _, User};
use mousedyn_store::export::{self, Exported, Writer};
use mousedyn_store::removals::{Mark, Removal, Removals};
use mousedyn_store::{PATH, Store};
use mousedyn_system::account::{self, Account};
use mousedyn_system::clock;
use rand::rngs::StdRng;

use super::remove::{marks, remove_device};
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

struct Import<'a> {
    store: &'a Store,
    arguments: &'a Arguments,
    carried: &'a Removals,
    /// This machine's and the file's.
    removals: Removals,
    /// Whether the file may bring back what was removed, as this machine's own backup may.
    restores: bool,
    has_changed: bool,
    answer: Answer,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let (file, carried) = checked(&arguments.file).context("nothing was imported")?;
    store.change_removals(|own| carried.removed.iter().cloned().for_each(|one| own.add(one)))?;
    let removals = store.removals()?;
    let mut import = Import {
        restores: arguments.replace
            || carried.origin.is_none()
            || carried.origin == removals.origin,
        store: &store,
        arguments,
        carried: &carried,
        removals,
        has_changed: false,
        answer: Answer::Yes,
    };
    let (mut is_any_placed, mut failed) = (!carried.removed.is_empty(), Vec::new());
    export::read(BufReader::new(file), &arguments.file, |exported| {
        let what = format!("{}'s {}", exported.user, exported.enrollment.device);
        let user = exported.user.clone();
        let placed = match Account::find(&user) {
            // People leave, and that must not fail a roll-out.
            Err(why @ account::Error::Unknown) => {
                return say(format!("Skipped {what} template: {why}."));
            }
            found => import.place(&found?, exported),
        };
        is_any_placed |= placed.is_ok();
        failed.extend(placed.is_err().then_some(user));
        import.note(&what, placed);
        Ok(())
    })?;
    // Last, so that someone who has enrolled again is never left with only the password.
    for removal in carried
        .removed
        .iter()
        .filter(|one| !failed.contains(&one.user))
    {
        let removed = import.remove(removal);
        import.note(&format!("the removal of {}", removal.user), removed);
    }
    ensure!(
        is_any_placed,
        "nothing in the file could be given to a user of this machine"
    );
    if !import.has_changed {
        say("Nothing to change.")?;
    }
    Ok(import.answer)
}

/// Reads the file through once, so that a damaged one changes nothing. Gives it back at its start.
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
    let mut file = copy.unwrap_or(file);
    file.rewind()?;
    Ok((file, removals))
}

impl Import<'_> {
    fn note(&mut self, what: &str, result: anyhow::Result<()>) {
        if let Err(fault) = result {
            output::complain("mousedyn", &format!("{what} is left out: {fault:#}"));
            self.answer = Answer::No;
        }
    }

    fn report(&mut self, change: String) -> anyhow::Result<()> {
        self.has_changed = true;
        say(change)
    }

    fn place(&mut self, account: &Account, exported: Exported) -> anyhow::Result<()> {
        let Exported {
            mut enrollment,
            codes,
            ..
        } = exported;
        let (name, device, enrolled) = (account.name(), enrollment.device, enrollment.enrolled);
        let (what, mark) = (
            format!("{name}'s {device} template"),
            Mark { device, enrolled },
        );
        if self.removals.has(name, mark) {
            if !self.restores {
                return say(format!(
                    "Skipped {what}, which was removed; --replace brings it back."
                ));
            }
            // Other machines may know of the removal, so it comes back as a successor to itself.
            let mut later = (enrolled..u64::MAX).map(|enrolled| Mark { device, enrolled });
            let fresh = later.find(|mark| !self.removals.has(name, *mark));
            enrollment.enrolled = fresh.map_or(enrolled, |mark| mark.enrolled);
            enrollment
                .lineage
                .add_replaced(enrolled..enrollment.enrolled);
        }
        // After all was removed, a new enrollment wins over the old ones whatever their dates.
        let removed = self
            .carried
            .of(name)
            .filter(|one| one.is_all)
            .flat_map(|one| &one.enrollments);
        enrollment
            .lineage
            .add_replaced(removed.map(|one| one.enrolled));
        let store = self.store;
        let local = match store.find(users::key(account))? {
            Found::Enrolled(local) => local,
            Found::Renamed(_, misfit) | Found::Namesake(_, misfit) => return Err(misfit.into()),
            Found::Nobody => {
                let cache = enrollment.train()?;
                let codes = self.first_codes(name, codes.as_ref())?;
                store.add(users::key(account), &enrollment, &cache, &codes)?;
                return self.report(format!("Imported {what}."));
            }
        };
        let merged = merge(
            &*local.lock()?,
            enrollment,
            self.arguments.replace,
            clock::date(),
        )?;
        match merged {
            Merged::Stored => self.report(format!("Imported {what}."))?,
            Merged::Updated => self.report(format!("Merged the sittings of {what}."))?,
            Merged::Unchanged => say(format!("Kept {what}, which is no older."))?,
        }
        self.merge_codes(&*local.lock()?, name, codes.as_ref())?;
        self.top_up(&*local, name, merged)
    }

    /// Removed sheets are retired first, so that the file cannot bring one back.
    fn with_carried(&self, mut codes: Codes, name: &str, carried: Option<&Codes>) -> Codes {
        codes.retire(&self.removals.sheets(name));
        if let Some(carried) = carried {
            codes.merge(carried, self.arguments.replace);
        }
        codes
    }

    fn first_codes(&self, name: &str, carried: Option<&Codes>) -> anyhow::Result<Codes> {
        let mut codes = self.with_carried(Codes::default(), name, carried);
        if codes.left() == 0 && !self.arguments.no_codes {
            let (fresh, shown) = Codes::issue(&mut rand::make_rng::<StdRng>());
            output::recovery_codes(name, &shown)?;
            codes.merge(&fresh, true);
        }
        Ok(codes)
    }

    /// Damaged codes stay as they are, since nobody knows which of them were spent.
    fn merge_codes(
        &mut self,
        records: &dyn Records,
        name: &str,
        carried: Option<&Codes>,
    ) -> anyhow::Result<()> {
        let Ok(before) = records.codes() else {
            return Ok(());
        };
        let codes = self.with_carried(before.clone(), name, carried);
        if codes == before {
            return Ok(());
        }
        records.set_codes(&codes)?;
        self.report(format!(
            "Updated {name}'s recovery codes; {} are left.",
            codes.left()
        ))
    }

    fn top_up(&self, user: &dyn User, name: &str, merged: Merged) -> anyhow::Result<()> {
        let has_codes = user.lock()?.codes().is_ok_and(|codes| codes.left() > 0);
        if has_codes || self.arguments.no_codes || merged != Merged::Stored {
            return Ok(());
        }
        issue(
            user,
            &mut rand::make_rng::<StdRng>(),
            Some(clock::date()),
            |codes| output::recovery_codes(name, &codes),
        )
    }

    fn remove(&mut self, removal: &Removal) -> anyhow::Result<()> {
        let name = &removal.user;
        let Some(user) = self.store.user(name)? else {
            return Ok(());
        };
        let files = user.files()?;
        let mut doomed = marks(&files);
        doomed.retain(|(_, mark)| removal.enrollments.contains(mark));
        if !doomed.is_empty() && doomed.len() == files.slots()?.len() {
            ensure!(removal.is_all, "it is their only device here");
            drop(files);
            // This machine may have had a sheet of its own.
            let own = super::remove::removal(self.store, name, None);
            self.store.change_removals(|removals| removals.add(own))?;
            self.store.remove(name)?;
            return self.report(format!("Removed {name}'s templates and recovery codes."));
        }
        for (slot, _) in doomed {
            remove_device(&files, slot)?;
            self.report(format!("Removed {name}'s template for the {slot}."))?;
        }
        self.merge_codes(&files, name, None)
    }
}
