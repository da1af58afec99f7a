//! `mousedyn export`

use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use mousedyn_flow::store::Records;
use mousedyn_store::Store;
use mousedyn_store::export::{Exported, Writer};
use mousedyn_system::account::Account;

use crate::{files, output, users};

#[derive(clap::Args)]
pub struct Arguments {
    /// By default, everyone who is enrolled
    #[arg(value_name = "USER")]
    users: Vec<String>,
    /// Where to write them, instead of standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let store = users::store()?;
    let mut names = users::chosen(&store, &arguments.users)?;
    // An export has only names, so another machine would give such an enrollment to the namesake.
    names.retain(|name| {
        let user = store.user(name).ok().flatten();
        let uid = user.and_then(|user| user.uid().ok()?);
        let fits = |account: Account| uid.is_none_or(|uid| uid == account.uid());
        let misfit = Account::find(name).is_ok_and(|account| !fits(account));
        let misfit = misfit.then(|| users::misfit(&store, name)).flatten();
        misfit
            .inspect(|why| output::complain("mousedyn", &format!("left out, since {why}")))
            .is_none()
    });
    ensure!(!names.is_empty(), "nobody is enrolled");
    match &arguments.output {
        Some(path) => files::write_with(path, |file| write(&store, &names, file)),
        None => {
            ensure!(
                !std::io::stdout().is_terminal(),
                "name a file with --output, or redirect"
            );
            write(&store, &names, std::io::stdout().lock())
        }
    }
}

fn write(store: &Store, names: &[String], to: impl Write) -> anyhow::Result<()> {
    let mut writer = Writer::new(to).context("cannot write the export")?;
    for name in names {
        let user = users::stored(store, name)?;
        let devices = user.files()?.devices()?;
        for device in devices {
            // The lock is not held while writing, since a slow reader would hold up a login.
            let enrollment = user.files()?.enrollment(device)?;
            let user = name.clone();
            let written = writer.add(&Exported { user, enrollment });
            written.context("cannot write the export")?;
        }
    }
    Ok(())
}
