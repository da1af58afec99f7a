//! `mousedyn export`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use mousedyn_flow::store::Records;
use mousedyn_store::Store;
use mousedyn_store::export::{Exported, Writer};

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
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Answer> {
    let store = users::store()?;
    let names = users::chosen(&store, &arguments.users)?;
    ensure!(!names.is_empty(), "nobody is enrolled");
    let mut left_out = 0;
    let mut write = |to: &mut dyn Write| {
        let mut writer = Writer::new(to).context("cannot write the export")?;
        for name in &names {
            match enrollments(&store, name) {
                Ok(all) => all.iter().try_for_each(|one| writer.add(one))?,
                // Someone who is named by mistake must not cost an earlier export.
                Err(fault) if !arguments.users.is_empty() => return Err(fault),
                Err(fault) => {
                    complain("mousedyn", &format!("{name} is left out: {fault}"));
                    left_out += 1;
                }
            }
        }
        ensure!(left_out < names.len(), "nobody could be exported");
        Ok(())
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
    Ok(if left_out == 0 {
        Answer::Yes
    } else {
        Answer::No
    })
}

fn enrollments(store: &Store, name: &str) -> anyhow::Result<Vec<Exported>> {
    // An export has only names, so another machine would give a namesake's enrollment away.
    let user = users::enrolled(store, name)?;
    let files = user.files()?;
    let exported = |slot| {
        let (user, enrollment) = (name.to_owned(), files.enrollment(slot)?);
        Ok(Exported { user, enrollment })
    };
    files.slots()?.into_iter().map(exported).collect()
}
