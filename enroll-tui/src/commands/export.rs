//! `mousedyn export`

mod study;

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use mousedyn_flow::removing::Roster;
use mousedyn_flow::store::Records;
use mousedyn_store::Store;
use mousedyn_store::export::{Exported, Writer};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::output::{Answer, complain};
use crate::{files, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, everyone who is enrolled
    #[arg(value_name = "USER")]
    users: Vec<String>,
    /// Where to write them, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Add the hashes of the recovery codes, so that one sheet works on every machine
    #[arg(long)]
    codes: bool,
    /// Write a study for `mousedyn eval` into this new folder instead, with numbers for names
    #[arg(long, value_name = "FOLDER", conflicts_with_all = ["output", "codes"])]
    study: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let names = users::chosen(&store, &arguments.users)?;
    if let Some(folder) = &arguments.study {
        return study::write(&store, &names, folder).map(|()| Answer::Yes);
    }
    let origin = || format!("{:032x}", rand::make_rng::<StdRng>().random::<u128>());
    // A store that cannot be written is the one that most needs exporting.
    drop(store.change_removals(|own| _ = own.origin.get_or_insert_with(origin)));
    let mut removals = store.removals()?;
    removals.origin.get_or_insert_with(origin);
    (removals.removed).retain(|one| arguments.users.is_empty() || names.contains(&one.user));
    ensure!(
        !names.is_empty() || !removals.removed.is_empty(),
        "nobody is enrolled"
    );
    let mut left_out = 0;
    let mut write = |to: &mut dyn Write| {
        let mut writer = Writer::new(to, &removals).context("cannot write the export")?;
        for name in &names {
            match enrollments(&store, name, arguments.codes) {
                Ok(all) => all.iter().try_for_each(|one| writer.add(one))?,
                // Someone who is named by mistake must not cost an earlier export.
                Err(fault) if !arguments.users.is_empty() => return Err(fault),
                Err(fault) => {
                    complain(format!("{name} is left out: {fault}"));
                    left_out += 1;
                }
            }
        }
        ensure!(left_out < names.len().max(1), "nobody could be exported");
        Ok(writer.finish()?)
    };
    match &arguments.output {
        Some(path) => files::write_with(path, |file| write(file))?,
        None => {
            ensure!(
                !std::io::stdout().is_terminal(),
                "name a file with --output, or redirect"
            );
            write(&mut std::io::stdout().lock())?;
        }
    }
    Ok(Answer::yes_if(left_out == 0))
}

fn enrollments(store: &Store, name: &str, has_codes: bool) -> anyhow::Result<Vec<Exported>> {
    // An export has only names, so another machine would give a namesake's enrollment away.
    let user = users::enrolled(store, name)?;
    let files = user.files()?;
    let exported = |slot| {
        let (user, enrollment) = (name.to_owned(), files.enrollment(slot)?);
        let codes = has_codes.then(|| files.codes()).transpose()?;
        Ok(Exported {
            user,
            enrollment,
            codes,
        })
    };
    files.slots()?.into_iter().map(exported).collect()
}
